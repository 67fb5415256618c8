//! The top six levels of a tree, through which a block's rows pass all at once.
//!
//! With one bit for each row, an instruction serves 128 rows. Looking at every split in that way is
//! cheaper than walking each row, down to this depth.

use wide::{bytemuck::cast, u16x8};

use super::row_masks::{Mask, NO_ROWS, RowMasks, STRIPS};
use crate::tree::{Branch, STRIP, Tree};

const LEVELS: usize = 6;

/// The ways out of a full array layout.
pub(crate) const EXITS: usize = 1 << LEVELS;

/// Where a tree's nodes lie in a full array layout, in which place `i` has the children `2i` and `2i + 1`.
/// A leaf, or a split that has no mask, also takes every place below its own.
pub(crate) struct Places([usize; 2 * EXITS]);

impl Places {
    pub fn new(tree: &Tree) -> Self {
        let mut nodes = [0; 2 * EXITS];
        for place in 2..2 * EXITS {
            let parent = nodes[place / 2];
            nodes[place] = split(tree, parent).map_or(parent, |it| it.left + place % 2);
        }
        Self(nodes)
    }

    /// The place and branch of each split in the array layout.
    pub fn splits<'a>(&self, tree: &'a Tree) -> impl Iterator<Item = (usize, &'a Branch)> {
        (1..EXITS).filter_map(|at| Some((at, split(tree, self.0[at])?)))
    }

    /// The nodes just below the array layout, from left to right.
    pub fn exits(&self) -> [u32; EXITS] {
        std::array::from_fn(|exit| self.0[EXITS + exit] as u32)
    }
}

fn split(tree: &Tree, node: usize) -> Option<&Branch> {
    tree.nodes[node].branch.as_ref().filter(|it| RowMasks::suit(&it.rule))
}

/// The way out that a row took. It is stored as the offset of a 32-bit item, which saves a shift.
#[derive(Clone, Copy)]
pub(crate) struct Exit(u8);

impl Exit {
    #[inline(always)]
    pub fn index(self) -> usize {
        usize::from(self.0 / 4)
    }
}

pub(crate) struct ArrayLayout {
    /// By place, the position of the mask of the rows that go right.
    masks: [u32; EXITS],
    /// How many have any split.
    levels: usize,
}

impl ArrayLayout {
    pub fn new(masks: [u32; EXITS]) -> Self {
        let last = masks.iter().rposition(|&it| it != NO_ROWS);
        Self { masks, levels: last.map_or(0, |place| place.ilog2() as usize + 1) }
    }

    #[inline(never)]
    pub fn pass(&self, masks: &[Mask]) -> [[Exit; STRIP]; STRIPS] {
        // The turns that the rows take at each level are the bits of their exits, from the highest.
        let mut turns = [Mask::ZERO; 8];
        turns[7] = self.turns::<1>(masks, &turns);
        turns[6] = self.turns::<2>(masks, &turns);
        turns[5] = self.turns::<4>(masks, &turns);
        turns[4] = self.turns::<8>(masks, &turns);
        turns[3] = self.turns::<16>(masks, &turns);
        turns[2] = self.turns::<32>(masks, &turns);
        cast::<_, [[u8; STRIP]; STRIPS]>(transpose(cast(turns))).map(|strip| strip.map(Exit))
    }

    /// The rows that go right at the level of so many places, given their `turns` above it.
    #[inline(always)]
    fn turns<const PLACES: usize>(&self, masks: &[Mask], turns: &[Mask; 8]) -> Mask {
        let level = PLACES.ilog2() as usize;
        if level >= self.levels {
            return Mask::ZERO;
        }
        let mut choices = [Mask::ZERO; PLACES];
        (0..PLACES).for_each(|at| choices[at] = masks[self.masks[PLACES + at] as usize]);
        for step in 0..level {
            let went_right = turns[8 - level + step];
            for at in 0..PLACES >> (step + 1) {
                let (left, right) = (choices[2 * at], choices[2 * at + 1]);
                choices[at] = left ^ ((left ^ right) & went_right);
            }
        }
        choices[0]
    }
}

/// Bit `j` of each byte of vector `i` becomes bit `i` of that byte of vector `j`.
#[inline(always)]
fn transpose(mut rows: [u16x8; 8]) -> [u16x8; 8] {
    for (distance, low_bits) in [(1, 0x5555), (2, 0x3333), (4, 0x0f0f)] {
        for at in 0..8 {
            if at & distance == 0 {
                let swapped =
                    (rows[at] >> distance as u32 ^ rows[at + distance]) & u16x8::splat(low_bits);
                rows[at + distance] ^= swapped;
                rows[at] ^= swapped << distance as u32;
            }
        }
    }
    rows
}
