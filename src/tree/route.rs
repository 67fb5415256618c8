//! How a split sends rows to its children, for each way of storing a column.

use std::ops::Range;

use super::bins::Codes;
use super::{BLOCK_ROWS, Branch};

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

/// A loop over a block's rows, compiled once for each kind of router.
pub(super) trait Sorter {
    fn run(self, goes_left: impl Fn(usize) -> bool + Copy);
}

impl Router<'_> {
    /// `goes_left` takes offsets into `block`.
    pub(super) fn drive(&self, block: Range<usize>, sorter: impl Sorter) {
        match self {
            Self::Codes { codes: Codes::Bytes(codes), goes_left } => {
                let (codes, goes_left) = (&codes[block], &goes_left[..256]);
                sorter.run(|offset| goes_left[usize::from(codes[offset])]);
            }
            Self::Codes { codes: Codes::Wide(codes), goes_left } => {
                let codes = &codes[block];
                sorter.run(|offset| goes_left[usize::from(codes[offset])]);
            }
            Self::Values { values, branch } => {
                let values = &values[block];
                sorter.run(|offset| branch.goes_left(values[offset]));
            }
            Self::Stored { rows, values, branch } => {
                let mut lefts = [if branch.missing_left { u8::MAX } else { 0 }; BLOCK_ROWS / 8];
                let [first, end] = [block.start, block.end]
                    .map(|edge| rows.partition_point(|&row| (row as usize) < edge));
                for (&row, &value) in rows[first..end].iter().zip(&values[first..end]) {
                    let offset = row as usize - block.start;
                    lefts[offset / 8] ^=
                        u8::from(branch.goes_left(value) != branch.missing_left) << (offset % 8);
                }
                let lefts = &lefts;
                sorter.run(|offset| is_set(lefts, offset));
            }
        }
    }
}

#[inline(always)]
pub(super) fn is_set(bits: &[u8], index: usize) -> bool {
    bits[index / 8] >> (index % 8) & 1 == 1
}

/// Sets a bit for each offset that does not go the way of missing values.
pub(super) struct Marking<'a> {
    pub offsets: &'a [u16],
    pub marks: &'a mut [u8],
    pub missing_left: bool,
}

impl Sorter for Marking<'_> {
    #[inline(always)]
    fn run(self, goes_left: impl Fn(usize) -> bool + Copy) {
        let flip = if self.missing_left { u8::MAX } else { 0 };
        let byte = |eight: &[u16]| {
            eight.iter().rfold(0, |byte, &offset| byte << 1 | u8::from(goes_left(offset.into())))
                ^ flip
        };
        let (eights, rest) = self.offsets.as_chunks::<8>();
        self.marks.iter_mut().zip(eights).for_each(|(mark, eight)| *mark = byte(eight));
        self.marks[eights.len()..].fill(byte(rest));
    }
}
