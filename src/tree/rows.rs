//! Which rows are in which node.
//!
//! Rows never leave their block: each block keeps its own order, in which every node is one range.
//! So threads partition blocks with nothing to merge, and a block's data stays in the cache.

use std::ops::Range;

use rayon::prelude::*;

use super::bins::Codes;
use super::{Gradient, Router, Sums, Tree};

pub const BLOCK_ROWS: usize = 1 << 14;

/// Offsets into a block. Indexing it modulo its size needs no bounds check.
type Offsets = Box<[u16; BLOCK_ROWS]>;

struct Lane {
    order: Offsets,
    /// By node.
    ranges: Vec<Range<u16>>,
}

pub(super) struct Block {
    pub rows: Range<usize>,
    /// The rows that the tree learns from.
    learners: Lane,
    /// Held-out and unsampled rows, which only follow the splits to their leaves.
    followers: Lane,
    /// The learners' gradients in the learners' order, for the nodes last gathered.
    gradients: Vec<Gradient>,
    spill: Offsets,
}

pub struct Rows {
    pub(super) blocks: Vec<Block>,
}

impl Rows {
    pub fn new(count: usize) -> Self {
        let lane = || Lane { order: Box::new([0; BLOCK_ROWS]), ranges: Vec::new() };
        let block = |start: usize| {
            let rows = start..count.min(start + BLOCK_ROWS);
            let gradients = vec![Gradient::default(); rows.len()];
            let spill = Box::new([0; BLOCK_ROWS]);
            Block { rows, learners: lane(), followers: lane(), gradients, spill }
        };
        Self { blocks: (0..count).step_by(BLOCK_ROWS).map(block).collect() }
    }

    /// Puts every row in the root, and returns the sum of the learners' gradients. The learners are
    /// those rows that have a gradient and are `sampled`.
    pub fn reset(
        &mut self,
        gradients: &[Gradient],
        sampled: Option<&(dyn Fn(usize) -> bool + Sync)>,
    ) -> Sums {
        let totals = self.blocks.par_iter_mut().map(|block| {
            block.reset(gradients.len(), sampled);
            block.gather(0, gradients);
            sum(block.node(0).1)
        });
        totals.reduce(Sums::default, |a, b| a + b)
    }

    /// Lines up the gradients of these nodes' rows, as histograms need them.
    pub(super) fn gather(&mut self, nodes: &[usize], gradients: &[Gradient]) {
        self.blocks.par_iter_mut().for_each(|block| {
            nodes.iter().for_each(|&node| block.gather(node, gradients));
        });
    }

    /// Moves each listed node's rows to two new nodes, numbered next, and keeps their order.
    pub fn partition(&mut self, routes: &[(usize, Router)]) {
        self.blocks.par_iter_mut().for_each(|block| {
            for (node, Router { codes, goes_left }) in routes {
                let rows = block.rows.clone();
                match codes {
                    Codes::Bytes(codes) => block.split(*node, &codes[rows], &goes_left[..256]),
                    Codes::Wide(codes) => block.split(*node, &codes[rows], goes_left),
                }
            }
        });
    }

    /// How many learners a node has.
    pub fn count(&self, node: usize) -> usize {
        self.blocks.iter().map(|block| block.learners.ranges[node].len()).sum()
    }

    /// Adds to every row's margin the leaf that it has reached.
    pub fn add_leaves(&self, tree: &Tree, margins: &mut [f32]) {
        self.blocks.par_iter().zip(margins.par_chunks_mut(BLOCK_ROWS)).for_each(
            |(block, margins)| {
                for (id, leaf) in tree.nodes.iter().enumerate().filter(|(_, n)| n.branch.is_none())
                {
                    for lane in [&block.learners, &block.followers] {
                        add_at(&lane.order[lane.range(id)], leaf.value, margins);
                    }
                }
            },
        );
    }
}

impl Lane {
    fn range(&self, node: usize) -> Range<usize> {
        self.ranges[node].start.into()..self.ranges[node].end.into()
    }
}

impl Block {
    /// A node's learners, as offsets into the block, and their gathered gradients.
    pub fn node(&self, node: usize) -> (&[u16], &[Gradient]) {
        let range = self.learners.range(node);
        (&self.learners.order[range.clone()], &self.gradients[range])
    }

    fn reset(&mut self, training_rows: usize, sampled: Option<&(dyn Fn(usize) -> bool + Sync)>) {
        let start = self.rows.start;
        let training = training_rows.saturating_sub(start).min(self.rows.len());
        let (learners, followers) = (&mut self.learners.order, &mut self.followers.order);
        learners[..training].iter_mut().zip(0..).for_each(|(slot, offset)| *slot = offset);
        let learning = sampled.map_or(training, |sampled| {
            sift(&mut learners[..training], followers, |offset| sampled(start + offset))
        });
        let following = self.rows.len() - learning;
        let held_out = followers[training - learning..following].iter_mut();
        held_out.zip(training as u16..).for_each(|(slot, offset)| *slot = offset);
        for (lane, count) in [(&mut self.learners, learning), (&mut self.followers, following)] {
            lane.ranges.clear();
            lane.ranges.push(0..count as u16);
        }
    }

    fn gather(&mut self, node: usize, gradients: &[Gradient]) {
        let range = self.learners.range(node);
        let source = gradients.get(self.rows.start..).unwrap_or_default();
        let offsets = &self.learners.order[range.clone()];
        for (slot, &offset) in self.gradients[range].iter_mut().zip(offsets) {
            *slot = source[usize::from(offset)];
        }
    }

    #[inline(always)]
    fn split<Code: Copy + Into<usize>>(&mut self, node: usize, codes: &[Code], goes_left: &[bool]) {
        for lane in [&mut self.learners, &mut self.followers] {
            let range = lane.range(node);
            let offsets = &mut lane.order[range.clone()];
            let left = sift(offsets, &mut self.spill, |offset| goes_left[codes[offset].into()]);
            offsets[left..].copy_from_slice(&self.spill[..range.len() - left]);
            let middle = (range.start + left) as u16;
            lane.ranges.extend([range.start as u16..middle, middle..range.end as u16]);
        }
    }
}

/// Packs the offsets to `keep` at the front, writes the others to `spill`, and counts the former.
/// It writes each offset to both places, since a branch on the split would be mispredicted.
#[inline(always)]
fn sift(offsets: &mut [u16], spill: &mut Offsets, keep: impl Fn(usize) -> bool) -> usize {
    let mut kept = 0;
    for index in 0..offsets.len() {
        let offset = offsets[index];
        offsets[kept] = offset;
        spill[(index - kept) % BLOCK_ROWS] = offset;
        kept += usize::from(keep(offset.into()));
    }
    kept
}

fn add_at(offsets: &[u16], value: f32, margins: &mut [f32]) {
    offsets.iter().for_each(|&offset| margins[usize::from(offset)] += value);
}

fn sum(gradients: &[Gradient]) -> Sums {
    // Four running sums, so that no addition waits for the one before.
    let (fours, rest) = gradients.as_chunks::<4>();
    let mut lanes = [Sums::default(); 4];
    for four in fours {
        lanes.iter_mut().zip(four).for_each(|(lane, &gradient)| *lane += gradient.into());
    }
    rest.iter().fold(lanes[0] + lanes[1] + lanes[2] + lanes[3], |sum, &last| sum + last.into())
}
