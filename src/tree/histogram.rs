//! Summing a node's gradients by bin, for one group of columns.

use std::cell::RefCell;
use std::ops::Range;

use super::bins::{BinnedMatrix, Codes, Group, MOST_STRIPS, STRIP_WIDTH, strips_of};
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
        let Group { columns, tile } = layout.group;
        match &layout.matrix.columns[columns[0]].codes {
            Codes::Wide(codes) => {
                blocks
                    .iter()
                    .for_each(|it| add_column(&mut self.0, &codes[it.rows.clone()], it.node(node)));
            }
            Codes::Bytes(_) => {
                SCRATCH.with_borrow_mut(|it| add_tile(&mut self.0, tile, blocks, node, it))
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

type Strip = [u8; STRIP_WIDTH];
type Fetcher = fn(&[Strip], &[u16], &mut Fetched, usize);
type StripKernel = fn(&mut [Sums], &[Strip], &[Gradient]);

const FETCHERS: [Fetcher; MOST_STRIPS] = [fetch::<1>, fetch::<2>, fetch::<3>, fetch::<4>];

const STRIP_KERNELS: [StripKernel; STRIP_WIDTH] = [
    add_rows::<1>,
    add_rows::<2>,
    add_rows::<3>,
    add_rows::<4>,
    add_rows::<5>,
    add_rows::<6>,
    add_rows::<7>,
    add_rows::<8>,
];

/// Rows fetched before they are added: enough to pay for bringing a strip's sums into the cache.
const FETCHED: usize = 2000;

struct Fetched {
    strips: [[Strip; FETCHED]; MOST_STRIPS],
    gradients: [Gradient; FETCHED],
}

thread_local! {
    static SCRATCH: RefCell<Box<Fetched>> = RefCell::new(Box::new(Fetched {
        strips: [[[0; STRIP_WIDTH]; FETCHED]; MOST_STRIPS],
        gradients: [Gradient::default(); FETCHED],
    }));
}

fn add_tile(
    sums: &mut [Sums],
    tile: &[Strip],
    blocks: &[Block],
    node: usize,
    fetched: &mut Fetched,
) {
    let (strips, width) = strips_of(sums.len() / STRIDE);
    let mut flush = |fetched: &Fetched, rows: usize| {
        for (sums, strip) in sums.chunks_mut(width * STRIDE).zip(&fetched.strips) {
            STRIP_KERNELS[sums.len() / STRIDE - 1](sums, strip, &fetched.gradients[..rows]);
        }
    };
    let mut waiting = 0;
    for block in blocks {
        let tile = &tile[strips * block.rows.start..strips * block.rows.end];
        let (mut offsets, mut gradients) = block.node(node);
        while !offsets.is_empty() {
            let count = offsets.len().min(FETCHED - waiting);
            FETCHERS[strips - 1](tile, &offsets[..count], fetched, waiting);
            fetched.gradients[waiting..][..count].copy_from_slice(&gradients[..count]);
            (offsets, gradients) = (&offsets[count..], &gradients[count..]);
            waiting = (waiting + count) % FETCHED;
            if waiting == 0 {
                flush(fetched, FETCHED);
            }
        }
    }
    flush(fetched, waiting);
}

/// Fetching scattered rows in a loop of its own lets many cache misses overlap.
fn fetch<const STRIPS: usize>(
    tile: &[Strip],
    offsets: &[u16],
    fetched: &mut Fetched,
    first: usize,
) {
    let rows = tile.as_chunks::<STRIPS>().0;
    for (at, &offset) in (first..FETCHED).zip(offsets) {
        let row = &rows[usize::from(offset)];
        fetched.strips.iter_mut().zip(row).for_each(|(strip, &bytes)| strip[at] = bytes);
    }
}

/// Training spends most of its time here.
#[inline(never)]
fn add_rows<const WIDTH: usize>(sums: &mut [Sums], rows: &[Strip], gradients: &[Gradient]) {
    let columns = &mut sums.as_chunks_mut::<STRIDE>().0[..WIDTH];
    for (row, &gradient) in rows.iter().zip(gradients) {
        let gradient = Sums::from(gradient);
        for (column, &bin) in columns.iter_mut().zip(row) {
            column[usize::from(bin)] += gradient;
        }
    }
}

fn add_column(sums: &mut [Sums], codes: &[u16], (offsets, gradients): (&[u16], &[Gradient])) {
    for (&offset, &gradient) in offsets.iter().zip(gradients) {
        sums[usize::from(codes[usize::from(offset)])] += gradient.into();
    }
}
