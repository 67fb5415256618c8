//! Summing a node's gradients by bin, for one group of columns.

use std::ops::Range;

use super::bins::{BinnedMatrix, Codes, Group, TILE_WIDTH, TileRow};
use super::partition::Block;
use super::{Gradient, Sums};
use crate::base::unrolled;

/// Slots for each column of a tile. At just 256, equal bins of different columns would lie 4 KB
/// apart, and processors take such addresses for the same one at first.
const STRIDE: usize = 256 + 4;

/// The blocks that several nodes take their rows from in turn. Their tile fits the second cache.
pub(super) const SPAN: usize = 2;

/// The rows of a node that are copied out of a tile at once.
const GATHERED_ROWS: usize = 256;

/// One group's sums in one node.
pub(super) struct Histogram(Vec<Sums>);

/// A group of columns with the matrix that it belongs to.
#[derive(Clone, Copy)]
pub(super) struct Layout<'a> {
    pub matrix: &'a BinnedMatrix,
    pub group: &'a Group,
}

impl Layout<'_> {
    pub fn len(&self) -> usize {
        (self.group.columns.len() * STRIDE).max(self.matrix.columns[self.group.columns[0]].slots)
    }

    /// Where each column's slots are. The rest of a histogram is never written.
    pub fn slots(&self) -> impl Iterator<Item = Range<usize>> {
        let columns = self.group.columns.iter().enumerate();
        columns.map(|(lane, &at)| lane * STRIDE..lane * STRIDE + self.matrix.columns[at].slots)
    }
}

impl Histogram {
    pub fn new(layout: Layout) -> Self {
        Self(vec![Sums::default(); layout.len()])
    }

    pub fn sums(&self) -> &[Sums] {
        &self.0
    }

    /// Turns a parent's sums into those of the sibling of `child`.
    pub fn subtract(&mut self, layout: Layout, child: &Histogram) {
        self.combine(layout, child, |a, b| a - b);
    }

    fn combine(
        &mut self,
        layout: Layout,
        other: &Histogram,
        operation: impl Fn(Sums, Sums) -> Sums,
    ) {
        for slots in layout.slots() {
            for (ours, &theirs) in self.0[slots.clone()].iter_mut().zip(&other.0[slots]) {
                *ours = operation(*ours, theirs);
            }
        }
    }
}

/// A node, and the histogram for its sums.
pub(super) type Target<'a> = (usize, &'a mut Histogram);

/// Replaces the targets' sums, sharing the blocks among up to `parts` threads.
pub(super) fn fill(layout: Layout, targets: &mut [Target], blocks: &[Block], parts: usize) {
    if parts <= 1 || blocks.len() <= 1 {
        return add_blocks(layout, targets, blocks);
    }
    let (front, back) = blocks.split_at(blocks.len() / 2);
    let mut others: Vec<_> = targets.iter().map(|_| Histogram::new(layout)).collect();
    let mut twins: Vec<_> = targets.iter().map(|it| it.0).zip(&mut others).collect();
    rayon::join(
        || fill(layout, targets, front, parts / 2),
        || fill(layout, &mut twins, back, parts - parts / 2),
    );
    for ((_, histogram), other) in targets.iter_mut().zip(&others) {
        histogram.combine(layout, other, |a, b| a + b);
    }
}

#[inline(never)]
fn add_blocks(layout: Layout, targets: &mut [Target], blocks: &[Block]) {
    let Group { columns, tile } = layout.group;
    let mut gathered = [[0; TILE_WIDTH]; GATHERED_ROWS];
    for (index, span) in blocks.chunks(SPAN).enumerate() {
        for (node, Histogram(sums)) in &mut *targets {
            if index == 0 {
                layout.slots().for_each(|slots| sums[slots].fill(Sums::default()));
            }
            for block in span {
                let (rows, (offsets, gradients)) = (block.rows.clone(), block.node(*node));
                let add = KERNELS[columns.len() - 1];
                match &layout.matrix.columns[columns[0]].codes {
                    Codes::Wide(codes) => add_column(sums, &codes[rows], offsets, gradients),
                    _ if offsets.len() == rows.len() => add(sums, &tile[rows], gradients),
                    _ => {
                        let runs = offsets.chunks(GATHERED_ROWS);
                        for (offsets, gradients) in runs.zip(gradients.chunks(GATHERED_ROWS)) {
                            gather(&tile[rows.clone()], offsets, &mut gathered);
                            add(sums, &gathered[..offsets.len()], gradients);
                        }
                    }
                }
            }
        }
    }
}

/// Wasm has no prefetch. In a loop of their own, the rows' cache misses overlap.
#[inline(never)]
fn gather(tile: &[TileRow], offsets: &[u16], gathered: &mut [TileRow]) {
    unrolled::update(gathered, offsets, |row, offset| *row = tile[usize::from(offset)]);
}

type Kernel = fn(&mut [Sums], &[TileRow], &[Gradient]);

const KERNELS: [Kernel; TILE_WIDTH] = [
    add_rows::<1>,
    add_rows::<2>,
    add_rows::<3>,
    add_rows::<4>,
    add_rows::<5>,
    add_rows::<6>,
    add_rows::<7>,
    add_rows::<8>,
];

/// Training spends most of its time here.
#[inline(never)]
fn add_rows<const WIDTH: usize>(sums: &mut [Sums], rows: &[TileRow], gradients: &[Gradient]) {
    let sums = &mut sums[..WIDTH * STRIDE];
    unrolled::zip(
        rows,
        gradients,
        #[inline(always)]
        |row, &gradient| {
            let gradient = Sums::from(gradient);
            for (column, &bin) in (0..WIDTH).zip(row) {
                // In this order the column's place is a constant in the instruction, and takes no register.
                sums[usize::from(bin)..][column * STRIDE] += gradient;
            }
        },
    );
}

#[inline(never)]
fn add_column(sums: &mut [Sums], codes: &[u16], offsets: &[u16], gradients: &[Gradient]) {
    unrolled::zip(
        offsets,
        gradients,
        #[inline(always)]
        |&offset, &gradient| {
            sums[usize::from(codes[usize::from(offset)])] += gradient.into();
        },
    );
}
