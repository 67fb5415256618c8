//! Which rows are in which node.
//!
//! Rows never leave their block: each block keeps its own order, in which every node is one range.
//! So threads partition blocks with nothing to merge, and a block's data stays in the cache.

use std::ops::Range;

use super::bitmap_partition::{mark, partition_by_marks};
use super::route::Router;
use super::{Gradient, OpenNode, Sums};
use crate::base::random::Draws;
use crate::base::{parallel, unrolled};

pub const BLOCK_ROWS: usize = 1 << 14;

/// The rows that a tree learns from: those whose draw is below the share.
#[derive(Clone, Copy)]
pub struct RowSample {
    pub draws: Draws,
    pub share: f64,
}

impl RowSample {
    #[inline(always)]
    pub fn has(self, row: usize) -> bool {
        self.draws.uniform(row) < self.share
    }
}

/// Offsets into a block.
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

/// A training row's place among the open nodes, beside its gradient so that one load brings both.
#[derive(Clone, Copy)]
pub(super) struct RowPosition {
    pub node: u32,
    pub gradient: Gradient,
}

impl RowPosition {
    pub const NONE: Self = Self { node: u32::MAX, gradient: Gradient { g: 0.0, h: 0.0 } };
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
    #[inline(never)]
    pub fn reset(&mut self, gradients: &[Gradient], sampled: Option<RowSample>) -> Sums {
        let totals = parallel::map(self.blocks.iter_mut(), |block| {
            block.reset(gradients.len(), sampled);
            block.gather(0, gradients);
            sum(block.node(0).1)
        });
        totals.into_iter().fold(Sums::default(), |a, b| a + b)
    }

    /// Lines up the gradients of these nodes' rows, as histograms need them.
    pub(super) fn gather(&mut self, nodes: &[usize], gradients: &[Gradient]) {
        parallel::for_each(self.blocks.iter_mut(), |block| {
            nodes.iter().for_each(|&node| block.gather(node, gradients));
        });
    }

    /// Moves the rows of each `(node, missing_left, router)` to two new nodes, numbered next, and
    /// keeps their order.
    pub fn partition(&mut self, routes: &[(usize, bool, Router)]) {
        parallel::for_each(
            self.blocks.iter_mut(),
            |Block { rows, learners, followers, spill, .. }| {
                let mut marks = [0; BLOCK_ROWS / 8];
                for &(node, missing_left, ref router) in routes {
                    for lane in [&mut *learners, &mut *followers] {
                        let offsets = &lane.order[lane.range(node)];
                        let marks = &mut marks[..offsets.len().div_ceil(8)];
                        router.mark(rows.clone(), offsets, marks);
                        lane.part(node, missing_left, marks, spill);
                    }
                }
            },
        );
    }

    /// A bit for each row of each node, set if it goes against the way of missing values. Bits follow
    /// the rows' present order, which is the same on every worker.
    #[inline(never)]
    pub fn marks(&self, routes: &[(usize, Option<Router>)]) -> Vec<u8> {
        let mut marks = Vec::new();
        for block in &self.blocks {
            for &(node, ref router) in routes {
                for lane in [&block.learners, &block.followers] {
                    let (offsets, start) = (&lane.order[lane.range(node)], marks.len());
                    marks.resize(start + offsets.len().div_ceil(8), 0);
                    if let Some(router) = router {
                        router.mark(block.rows.clone(), offsets, &mut marks[start..]);
                    }
                }
            }
        }
        marks
    }

    /// As [`Rows::partition`], by the marks of each `(node, missing_left)`.
    #[inline(never)]
    pub fn partition_marked(&mut self, nodes: &[(usize, bool)], mut marks: &[u8]) {
        for Block { learners, followers, spill, .. } in &mut self.blocks {
            for &(node, missing_left) in nodes {
                for lane in [&mut *learners, &mut *followers] {
                    let own;
                    (own, marks) = marks.split_at(lane.range(node).len().div_ceil(8));
                    lane.part(node, missing_left, own, spill);
                }
            }
        }
    }

    /// Finds each training row's node among the `open` ones.
    pub(super) fn fill_positions(
        &self,
        open: &[OpenNode],
        gradients: &[Gradient],
        positions: &mut Vec<RowPosition>,
    ) {
        positions.resize(gradients.len(), RowPosition::NONE);
        parallel::for_each(
            self.blocks.iter().zip(positions.chunks_mut(BLOCK_ROWS)),
            |(block, positions)| {
                positions.fill(RowPosition::NONE);
                for (node, open) in (0..).zip(open) {
                    for offset in block.learners.offsets(open.id) {
                        positions[offset] =
                            RowPosition { node, gradient: gradients[block.rows.start + offset] };
                    }
                }
            },
        );
    }

    /// The rows of a node that the tree learns from, in rising order.
    pub fn learners(&self, node: usize) -> impl Iterator<Item = usize> {
        self.blocks.iter().flat_map(move |block| {
            block.learners.offsets(node).map(|offset| block.rows.start + offset)
        })
    }

    /// The sum of the squares of a node's gradients, added in one order at any thread count.
    pub fn squares(&self, node: usize, gradients: &[Gradient]) -> f64 {
        let of_block = |block: &Block| -> f64 {
            let own = gradients.get(block.rows.start..).unwrap_or_default();
            let square = |&offset: &u16| {
                let g = f64::from(own[usize::from(offset)].g);
                g * g
            };
            // Four running sums, so that no addition waits for the one before.
            let (fours, rest) = block.learners.order[block.learners.range(node)].as_chunks::<4>();
            let mut lanes = [0.0; 4];
            fours.iter().for_each(|four| (0..4).for_each(|at| lanes[at] += square(&four[at])));
            lanes.into_iter().chain(rest.iter().map(square)).sum()
        };
        parallel::map(self.blocks.iter(), of_block).iter().sum()
    }

    /// How many learners a node has.
    pub fn count(&self, node: usize) -> usize {
        self.blocks.iter().map(|block| block.learners.ranges[node].len()).sum()
    }

    /// Adds each `(node, value)` to the margins of the node's rows.
    pub fn add_values(&self, values: &[(usize, f32)], margins: &mut [f32]) {
        parallel::for_each(
            self.blocks.iter().zip(margins.chunks_mut(BLOCK_ROWS)),
            |(block, margins)| {
                for &(node, value) in values {
                    for lane in [&block.learners, &block.followers] {
                        add_at(&lane.order[lane.range(node)], value, margins);
                    }
                }
            },
        );
    }
}

impl Lane {
    fn offsets(&self, node: usize) -> impl Iterator<Item = usize> {
        self.order[self.range(node)].iter().map(|&offset| offset.into())
    }
    /// Parts a node into two new ones.
    fn part(&mut self, node: usize, missing_left: bool, marks: &[u8], spill: &mut Offsets) {
        let range = self.range(node);
        let offsets = &mut self.order[range.clone()];
        let mut left = 0;
        if !offsets.is_empty() {
            left = partition_by_marks(offsets, &mut spill[..], marks, !missing_left);
            offsets[left..].copy_from_slice(&spill[..range.len() - left]);
        }
        let middle = (range.start + left) as u16;
        self.ranges.extend([range.start as u16..middle, middle..range.end as u16]);
    }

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

    fn reset(&mut self, training_rows: usize, sampled: Option<RowSample>) {
        let start = self.rows.start;
        let training = training_rows.saturating_sub(start).min(self.rows.len());
        let (learners, followers) = (&mut self.learners.order, &mut self.followers.order);
        learners[..training].iter_mut().zip(0..).for_each(|(slot, offset)| *slot = offset);
        let learning = sampled.map_or(training, |sampled| {
            let mut marks = [0; BLOCK_ROWS / 8];
            mark(&learners[..training], &mut marks, |offset| sampled.has(start + offset));
            partition_by_marks(&mut learners[..training], &mut followers[..], &marks, true)
        });
        let following = self.rows.len() - learning;
        let held_out = followers[training - learning..following].iter_mut();
        held_out.zip(training as u16..).for_each(|(slot, offset)| *slot = offset);
        for (lane, count) in [(&mut self.learners, learning), (&mut self.followers, following)] {
            lane.ranges.clear();
            lane.ranges.push(0..count as u16);
        }
    }

    #[inline(never)]
    fn gather(&mut self, node: usize, gradients: &[Gradient]) {
        let range = self.learners.range(node);
        let source = gradients.get(self.rows.start..).unwrap_or_default();
        let offsets = &self.learners.order[range.clone()];
        if let Some(all) = source.get(..self.rows.len()).filter(|it| it.len() == offsets.len()) {
            return self.gradients.copy_from_slice(all);
        }
        unrolled::update(&mut self.gradients[range], offsets, |it, at| {
            *it = source[usize::from(at)]
        });
    }
}

fn add_at(offsets: &[u16], value: f32, margins: &mut [f32]) {
    unrolled::zip(offsets, offsets, |&offset, _| margins[usize::from(offset)] += value);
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
