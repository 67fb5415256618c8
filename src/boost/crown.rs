//! The top of a tree, whose splits are all tested at once.
//!
//! Near the root, comparing a strip of rows with every threshold is cheaper than walking each row.
//! Going right rules out the exits on the left, and a row leaves by the first exit not ruled out
//! (Lucchese and others, QuickScorer, 2015).

use wide::{bytemuck::cast, f32x4, u32x4};

use crate::tree::{Branch, Rule, Tree};

/// The rows in a strip.
pub(super) const LANES: usize = 16;

/// A level below these would cost more to test whole than to walk.
const LEVELS: usize = 5;

struct Test {
    slot: u32,
    threshold: f32,
    /// A bit for each exit on the left.
    ruled_out: u32,
}

#[derive(Default)]
pub(super) struct Crown {
    tests: Vec<Test>,
    /// The nodes just below the crown, from left to right.
    exits: Vec<u32>,
}

impl Crown {
    /// It ends early at leaves, and at splits on categories.
    pub fn new(tree: &Tree, slot_of: &mut impl FnMut(&Branch) -> u32) -> Self {
        let mut crown = Self::default();
        crown.take(tree, 0, LEVELS, slot_of);
        crown
    }

    fn take(
        &mut self,
        tree: &Tree,
        node: usize,
        levels: usize,
        slot_of: &mut impl FnMut(&Branch) -> u32,
    ) {
        let (Some(branch @ &Branch { rule: Rule::Below(threshold), left, .. }), 1..) =
            (tree.nodes[node].branch.as_ref(), levels)
        else {
            return self.exits.push(node as u32);
        };
        let first = self.exits.len();
        self.take(tree, left, levels - 1, slot_of);
        let ruled_out = (1 << self.exits.len()) - (1 << first);
        self.tests.push(Test { slot: slot_of(branch), threshold, ruled_out });
        self.take(tree, left + 1, levels - 1, slot_of);
    }

    pub fn exits(&self) -> &[u32] {
        &self.exits
    }

    /// The node by which a row leaves, from its bits in [`Crown::pass`].
    #[inline(always)]
    pub fn exit(&self, ruled_out: u32) -> u32 {
        self.exits[ruled_out.trailing_ones() as usize]
    }

    /// For each of a strip's rows, in fours, a bit for each exit that it cannot take.
    #[inline(always)]
    pub fn pass(&self, strip: &[[f32; LANES]]) -> [[u32; 4]; LANES / 4] {
        let mut ruled_out = [u32x4::ZERO; LANES / 4];
        for test in &self.tests {
            let (threshold, left) = (f32x4::splat(test.threshold), u32x4::splat(test.ruled_out));
            let values: [f32x4; LANES / 4] = cast(strip[test.slot as usize]);
            for (bits, values) in ruled_out.iter_mut().zip(values) {
                *bits |= left & cast::<_, u32x4>(values.simd_ge(threshold));
            }
        }
        cast(ruled_out)
    }
}
