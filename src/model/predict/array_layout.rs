//! The top six levels of a tree, whose splits are all tested at once.
//!
//! With values and thresholds as ranks of one byte, an instruction compares sixteen rows. Testing
//! every split in that way is cheaper than walking each row, down to this depth.

use wide::{bytemuck::cast, i8x16};

use super::rank_tables::{Ranks, STRIPS, Test};
use crate::tree::{Branch, Rule, Tree};

/// The ways out of a full array layout.
pub(crate) const EXITS: usize = 64;

/// Three levels of tests, from the top and then from the left.
type Subtree = [Test; 7];

/// Where a tree's nodes lie in a full array layout, in which place `i` has the children `2i` and `2i + 1`.
/// A leaf, or a split on categories, also takes every place below its own.
pub(crate) struct Places([usize; 2 * EXITS]);

impl Places {
    pub fn new(tree: &Tree) -> Self {
        let mut nodes = [0; 2 * EXITS];
        for place in 2..2 * EXITS {
            let parent = nodes[place / 2];
            nodes[place] = threshold(tree, parent).map_or(parent, |it| it.0.left + place % 2);
        }
        Self(nodes)
    }

    /// The place, branch and threshold of each split in the array layout.
    pub fn splits<'a>(&self, tree: &'a Tree) -> impl Iterator<Item = (usize, &'a Branch, f32)> {
        (1..EXITS).filter_map(|at| threshold(tree, self.0[at]).map(|it| (at, it.0, it.1)))
    }

    /// The nodes just below the array layout, from left to right.
    pub fn exits(&self) -> [u32; EXITS] {
        std::array::from_fn(|exit| self.0[EXITS + exit] as u32)
    }
}

fn threshold(tree: &Tree, node: usize) -> Option<(&Branch, f32)> {
    match tree.nodes[node].branch.as_ref()? {
        branch @ &Branch { rule: Rule::Below(threshold), .. } => Some((branch, threshold)),
        _ => None,
    }
}

pub(crate) struct ArrayLayout {
    top: Subtree,
    /// Those of the eight subtrees below the top one that have any split, each with its position.
    lower: Vec<(usize, Subtree)>,
}

impl ArrayLayout {
    /// `tests` go by place.
    pub fn new(tests: &[Test; EXITS]) -> Self {
        let subtree = |at: usize| {
            [at, 2 * at, 2 * at + 1, 4 * at, 4 * at + 1, 4 * at + 2, 4 * at + 3].map(|it| tests[it])
        };
        let lower =
            (0..8).filter(|at| tests[8 + at] != Test::NEVER).map(|at| (at, subtree(8 + at)));
        Self { top: subtree(1), lower: lower.collect() }
    }

    /// The exit of each row in the first `strips` strips.
    #[inline(always)]
    pub fn pass(&self, ranks: &[Ranks], strips: usize) -> [[u8; 16]; STRIPS] {
        let (mut lower, mut exits) = ([[i8x16::ZERO; STRIPS]; 8], [i8x16::ZERO; STRIPS]);
        for (at, subtree) in &self.lower {
            choose::<1>(subtree, ranks, |_, _| i8x16::ZERO, &mut lower[*at][..strips]);
        }
        choose::<8>(&self.top, ranks, |at, strip| lower[at][strip], &mut exits[..strips]);
        exits.iter_mut().for_each(|exits| *exits = -*exits);
        cast(exits)
    }
}

/// Each row's exit from a subtree over eight parts of `WIDTH` exits each, given its exit from each part.
/// Exits count down from 0, as a comparison's "true" is -1, so going right gives the lesser number.
#[inline(always)]
fn choose<const WIDTH: i8>(
    subtree: &Subtree,
    ranks: &[Ranks],
    below: impl Fn(usize, usize) -> i8x16,
    exits: &mut [i8x16],
) {
    let mut tests = [(&ranks[0], i8x16::ZERO); 7];
    for (ready, test) in tests.iter_mut().zip(subtree) {
        *ready = (&ranks[test.rank_table as usize], i8x16::splat(test.above));
    }
    for (strip, exit) in (0..STRIPS).zip(exits) {
        let fork = |test: usize, width: i8, left: i8x16, right: i8x16| {
            let (ranks, above) = tests[test];
            left.min((right - i8x16::splat(width)) & ranks[strip].simd_gt(above))
        };
        let pair = |at: usize| fork(3 + at, WIDTH, below(2 * at, strip), below(2 * at + 1, strip));
        let half = |at: usize| fork(1 + at, 2 * WIDTH, pair(2 * at), pair(2 * at + 1));
        *exit = fork(0, 4 * WIDTH, half(0), half(1));
    }
}
