//! The first rows of a file, and the delimiter that splits them best.

use super::records::{Cursor, Field, Records};
use crate::error::Error;
use crate::table::number::Spelling;

pub(super) const SAMPLE_ROWS: usize = 64;
/// Rarest in ordinary text first, since that settles a tie.
const DELIMITERS: [u8; 4] = *b"\t;|,";

pub(super) struct Row {
    /// Trimmed.
    pub cells: Vec<String>,
    /// How many cells are not empty; at least one.
    pub filled: usize,
    pub start: Cursor,
    pub end: Cursor,
}

pub(super) struct Sample {
    pub delimiter: u8,
    pub rows: Vec<Row>,
    /// The commonest number of cells in a row; the earliest, in a tie.
    pub width: usize,
    /// Where the last record that was read ends.
    pub end: Cursor,
    /// What cut the sample short.
    pub error: Option<Error>,
}

impl Sample {
    pub fn take(text: &str, line: usize, delimiter: u8, is_last: bool) -> Self {
        let mut records = Records::new(text, line, delimiter, is_last);
        let mut rows = Vec::new();
        let mut error = None;
        while rows.len() < SAMPLE_ROWS {
            let start = records.next;
            if records.read().map_err(|found| error = Some(found)).ok().flatten().is_none() {
                break;
            }
            let filled = records.fields.iter().filter(|field| !field.is_blank()).count();
            if filled > 0 {
                let cells = records.fields.iter().copied().map(Field::to_trimmed).collect();
                rows.push(Row { cells, filled, start, end: records.next });
            }
        }
        let widths = || rows.iter().map(|row| row.cells.len());
        let width = widths().rev().max_by_key(|&width| widths().filter(|&it| it == width).count());
        Self { delimiter, width: width.unwrap_or(0), rows, end: records.next, error }
    }

    /// The sample under the likeliest delimiter.
    pub fn detect(text: &str, line: usize, is_last: bool) -> Self {
        let samples = DELIMITERS.into_iter().map(|it| Self::take(text, line, it, is_last));
        let scored = samples.map(|sample| (sample.score(), sample));
        let best = scored.reduce(|best, next| if next.0 > best.0 { next } else { best });
        match best {
            Some((score, sample)) if score > Score::default() => sample,
            _ => Self::take(text, line, b',', is_last),
        }
    }

    fn score(&self) -> Score {
        let fits = |row: &&Row| self.width > 1 && row.cells.len() == self.width;
        let is_tidy = |cell: &&String| {
            !cell.bytes().any(|byte| DELIMITERS.contains(&byte))
                || Spelling::read(cell, None).is_some()
        };
        let points = |row: &Row| 100 + 100 * row.cells.iter().filter(is_tidy).count() / self.width;
        let splits_all = self.error.is_none() && self.rows.iter().all(|row| fits(&row));
        Score {
            splits_every_row: splits_all && !self.rows.is_empty(),
            points: self.rows.iter().filter(fits).map(points).sum(),
            fails_in_first_row: self.rows.is_empty() && self.error.is_some(),
            splits_first_row: self.rows.first().is_some_and(|row| row.cells.len() > 1),
        }
    }
}

/// Compared in the order of its fields.
#[derive(Default, PartialEq, PartialOrd)]
struct Score {
    splits_every_row: bool,
    /// For each row of the usual width, and more the fewer of its cells hold another delimiter.
    points: usize,
    splits_first_row: bool,
    /// An error is better than reading a broken table as one column.
    fails_in_first_row: bool,
}
