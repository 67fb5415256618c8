//! Reading the plain rows of a text ahead of their turn, on threads that each take a range of it.
//!
//! What is found here changes nothing. A line that only looks like a row, as one inside quotes
//! may, is never asked for.

use std::ops::Range;

use super::layout::Layout;
use super::records::MAX_RECORD_BYTES;
use super::{notes, plain};
use crate::base::parallel;
use crate::table::TableBuilder;
use crate::table::infer::cells::Packed;
use crate::table::infer::fields::unquoted;
use crate::table::infer::words::trim;

/// The text that a thread takes at once. It stays in the cache while each column is read from it.
const TASK_BYTES: usize = 1 << 15;

/// Rows that follow each other, and are plain, of the right width and surely data.
pub(crate) struct PlainRows {
    width: usize,
    /// Where each field starts, and then the row after the last.
    starts: Vec<usize>,
    /// Column by column, what [`TableBuilder::preview`] made of them.
    cells: Vec<Packed>,
}

impl PlainRows {
    pub fn len(&self) -> usize {
        (self.starts.len() - 1) / self.width
    }

    /// Of a row, or of the line after the last.
    pub fn start(&self, row: usize) -> usize {
        self.starts[row * self.width]
    }

    /// The row that starts at an offset, if one does.
    pub fn row_at(&self, offset: usize) -> Option<usize> {
        let field = self.starts.binary_search(&offset).ok()?;
        Some(field / self.width).filter(|&row| field % self.width == 0 && row < self.len())
    }

    /// Gives where a column's field is, with any quotes, in each row counted from `first`.
    #[inline(always)]
    pub fn fields(&self, column: usize, first: usize) -> impl Fn(usize) -> Range<usize> {
        let (starts, width) = (&self.starts[first * self.width + column..], self.width);
        move |row| starts[row * width]..starts[row * width + 1] - 1
    }

    pub fn previewed(&self, column: usize) -> &[Packed] {
        &self.cells[column * self.len()..][..self.len()]
    }
}

/// Those from `start` on, in order.
pub(super) fn read(
    text: &str,
    start: usize,
    layout: &Layout,
    table: &TableBuilder,
) -> Vec<PlainRows> {
    let task = |from: usize| {
        let end = text.len().min(from + TASK_BYTES);
        // It has the lines that start in its range.
        let first = if from == start { from } else { next_line(&text.as_bytes()[..end], from - 1) };
        let mut found = split(text, first..end, layout);
        found.iter_mut().for_each(|rows| rows.cells = table.preview(text, rows));
        found
    };
    let mut all = Vec::new();
    for mut found in parallel::map((start..text.len()).step_by(TASK_BYTES), task) {
        all.append(&mut found);
    }
    all
}

fn next_line(text: &[u8], from: usize) -> usize {
    memchr::memchr(b'\n', &text[from..]).map_or(text.len(), |length| from + length + 1)
}

fn split(text: &str, Range { mut start, end }: Range<usize>, layout: &Layout) -> Vec<PlainRows> {
    let (&Layout { width, delimiter, .. }, mut found) = (layout, Vec::new());
    let mut starts = Vec::with_capacity(TASK_BYTES / 4);
    while start < end {
        starts.clear();
        starts.push(start);
        let mut kept = 1;
        while start < end
            && plain::split(text.as_bytes(), start, delimiter, width, &mut starts)
            && is_data(text, [start, starts[kept], starts[kept + width - 1]], layout)
        {
            (start, kept) = (starts[kept + width - 1], kept + width);
        }
        if kept > 1 {
            found.push(PlainRows { width, starts: starts[..kept].to_vec(), cells: Vec::new() });
        }
        start = next_line(&text.as_bytes()[..end], start.min(end));
    }
    found
}

/// Of a row, by where it, its second field and the next row start.
#[inline(always)]
fn is_data(text: &str, [start, second, next]: [usize; 3], layout: &Layout) -> bool {
    let first = trim(&text[unquoted(text, start..second - 1)]);
    let is_filler = |&byte: &u8| byte == layout.delimiter || byte == b'"' || byte <= b' ';
    let is_alone = layout.width > 1 && text.as_bytes()[second..next].iter().all(is_filler);
    let opens =
        |cells: &Vec<String>| first.trim_start_matches('\u{feff}').eq_ignore_ascii_case(&cells[0]);
    !(first.is_empty()
        || is_alone
        || notes::may_open(first)
        || layout.heading.iter().any(opens)
        || next - start > MAX_RECORD_BYTES)
}
