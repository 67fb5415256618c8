//! Summing a node's gradients by bin, for one group of columns.

use std::ops::Range;

use super::bins::{BinnedMatrix, Codes, Group, TILE_WIDTH};
use super::rows::Block;
use super::{Gradient, Sums};

/// Slots for each column of a tile. At just 256, equal bins of different columns would lie 4 KB
/// apart, and processors take such addresses for the same one at first.
const STRIDE: usize = 256 + 4;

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

    /// Replaces the sums by those of `node`, sharing its blocks among up to `parts` threads.
    pub fn fill(&mut self, layout: Layout, blocks: &[Block], node: usize, parts: usize) {
        if parts > 1 && blocks.len() > 1 {
            let (front, back) = blocks.split_at(blocks.len() / 2);
            let mut other = Histogram::new(layout);
            rayon::join(
                || self.fill(layout, front, node, parts / 2),
                || other.fill(layout, back, node, parts - parts / 2),
            );
            return self.combine(layout, &other, |a, b| a + b);
        }
        layout.slots().for_each(|slots| self.0[slots].fill(Sums::default()));
        for block in blocks {
            let (offsets, gradients) = block.node(node);
            let rows = block.rows.clone();
            match &layout.matrix.columns[layout.group.columns[0]].codes {
                Codes::Wide(codes) => add_column(&mut self.0, &codes[rows], offsets, gradients),
                Codes::Bytes(_) => {
                    let kernel = TILE_KERNELS[layout.group.columns.len() - 1];
                    kernel(&mut self.0, &layout.group.tile[rows], offsets, gradients);
                }
            }
        }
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

type TileKernel = fn(&mut [Sums], &[[u8; TILE_WIDTH]], &[u16], &[Gradient]);

const TILE_KERNELS: [TileKernel; TILE_WIDTH] = [
    add_tile::<1>,
    add_tile::<2>,
    add_tile::<3>,
    add_tile::<4>,
    add_tile::<5>,
    add_tile::<6>,
    add_tile::<7>,
    add_tile::<8>,
];

fn add_tile<const WIDTH: usize>(
    sums: &mut [Sums],
    tile: &[[u8; TILE_WIDTH]],
    offsets: &[u16],
    gradients: &[Gradient],
) {
    if offsets.len() == tile.len() {
        return add_rows::<WIDTH>(sums, tile, gradients);
    }
    // Fetching scattered rows in a loop of its own lets many cache misses overlap.
    const FETCHED: usize = 128;
    let mut fetched = [[0; TILE_WIDTH]; FETCHED];
    for (offsets, gradients) in offsets.chunks(FETCHED).zip(gradients.chunks(FETCHED)) {
        for (row, &offset) in fetched.iter_mut().zip(offsets) {
            *row = tile[usize::from(offset)];
        }
        add_rows::<WIDTH>(sums, &fetched, gradients);
    }
}

/// Training spends most of its time here.
#[inline(never)]
fn add_rows<const WIDTH: usize>(
    sums: &mut [Sums],
    rows: &[[u8; TILE_WIDTH]],
    gradients: &[Gradient],
) {
    let columns = &mut sums.as_chunks_mut::<STRIDE>().0[..WIDTH];
    for (row, &gradient) in rows.iter().zip(gradients) {
        let gradient = Sums::from(gradient);
        for (column, &bin) in columns.iter_mut().zip(row) {
            column[usize::from(bin)] += gradient;
        }
    }
}

fn add_column(sums: &mut [Sums], codes: &[u16], offsets: &[u16], gradients: &[Gradient]) {
    for (&offset, &gradient) in offsets.iter().zip(gradients) {
        sums[usize::from(codes[usize::from(offset)])] += gradient.into();
    }
}
