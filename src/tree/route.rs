//! How a split sends rows to its children, for each way of storing a column.

use std::ops::Range;

use super::Branch;
use super::bins::Codes;

pub enum Router<'a> {
    /// A column's bins, and for each whether it goes left.
    Codes {
        codes: &'a Codes,
        goes_left: Vec<bool>,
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

/// Sets the bit of each row of `block` that does not go the way of missing values.
pub(super) fn mark_stored(
    rows: &[u32],
    values: &[f32],
    branch: &Branch,
    block: Range<usize>,
    marks: &mut [u8],
) {
    let [first, end] =
        [block.start, block.end].map(|edge| rows.partition_point(|&row| (row as usize) < edge));
    for (&row, &value) in rows[first..end].iter().zip(&values[first..end]) {
        let offset = row as usize - block.start;
        marks[offset / 8] |=
            u8::from(branch.goes_left(value) != branch.missing_left) << (offset % 8);
    }
}
