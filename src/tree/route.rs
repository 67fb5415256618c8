//! How a split sends rows to its children, for each way of storing a column.

use std::ops::Range;

use super::bitmap_partition::{CodeSet, mark};
use super::{BLOCK_ROWS, Branch};

pub enum Router<'a> {
    /// A column's bins, and those that go against the way of missing values.
    Bytes {
        codes: &'a [u8],
        deviating: CodeSet,
    },
    Wide {
        codes: &'a [u16],
        deviates: Vec<bool>,
    },
    Values {
        values: &'a [f32],
        branch: &'a Branch,
    },
    /// A sparse column's rows, in rising order, and their values.
    Stored {
        rows: &'a [u32],
        values: &'a [f32],
        branch: &'a Branch,
    },
}

impl Router<'_> {
    /// Sets a bit for each of these offsets into `block` that goes against the way of missing values.
    pub(super) fn mark(&self, block: Range<usize>, offsets: &[u16], marks: &mut [u8]) {
        let deviates = |branch: &Branch, value| branch.goes_left(value) != branch.missing_left;
        match self {
            _ if offsets.is_empty() => {}
            Self::Bytes { codes, deviating } => deviating.mark(&codes[block], offsets, marks),
            Self::Wide { codes, deviates } => {
                let codes = &codes[block];
                mark(offsets, marks, |offset| deviates[usize::from(codes[offset])]);
            }
            Self::Values { values, branch } => {
                let values = &values[block];
                mark(offsets, marks, |offset| deviates(branch, values[offset]));
            }
            Self::Stored { rows, values, branch } => {
                let mut bits = [0; BLOCK_ROWS / 8];
                let [first, end] = [block.start, block.end]
                    .map(|edge| rows.partition_point(|&row| (row as usize) < edge));
                for (&row, &value) in rows[first..end].iter().zip(&values[first..end]) {
                    let offset = row as usize - block.start;
                    bits[offset / 8] |= u8::from(deviates(branch, value)) << (offset % 8);
                }
                mark(offsets, marks, |offset| bits[offset / 8] >> (offset % 8) & 1 == 1);
            }
        }
    }
}
