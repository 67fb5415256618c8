//! The first rows of a file, and the delimiter that splits them best.

use super::records::{ANY_SPACES, Cursor, Field, Records, WIDE_SPACES};
use super::text::{is_comment, is_number, is_rule};
use crate::base::error::Error;
use crate::table::infer::number::Spelling;

pub(crate) const SAMPLE_ROWS: usize = 64;
/// Rarest in ordinary text first, since that settles a tie.
const DELIMITERS: [u8; 4] = *b"\t;|,";

pub(crate) struct Row {
    /// Trimmed.
    pub cells: Vec<String>,
    /// How many cells are not empty; at least one.
    pub filled: usize,
    pub start: Cursor,
    pub end: Cursor,
    pub opens_with_quote: bool,
    /// Whether a space follows a delimiter, as it does a comma in prose.
    pub has_padding: bool,
}

impl Row {
    /// Empty beyond the row's end.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell)
    }

    /// The first cell that is not empty.
    pub fn opening(&self) -> &str {
        self.cells.iter().find(|cell| !cell.is_empty()).map_or("", |cell| cell)
    }
}

/// Whether a record has only empty cells and drawn lines.
pub(crate) fn is_void(fields: &[Field]) -> bool {
    fields.iter().all(|field| field.is_blank() || is_rule(field.raw_text()))
}

pub(crate) struct Sample {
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
            let fields = &records.fields;
            if !is_void(fields) {
                rows.push(Row {
                    cells: fields.iter().copied().map(Field::to_trimmed).collect(),
                    filled: fields.iter().filter(|field| !field.is_blank()).count(),
                    start,
                    end: records.next,
                    opens_with_quote: fields[0].is_quoted,
                    has_padding: fields[1..].iter().any(Field::has_padding),
                });
                records.width = fields.len();
            }
        }
        // Comments and notes may outnumber the rows of a small table.
        let has_table =
            rows.iter().filter(|row| row.cells.len() > 1).count() > 2.max(rows.len() / 8);
        let is_counted = |row: &&Row| !has_table || row.cells.len() > 1;
        let widths = || rows.iter().filter(is_counted).map(|row| row.cells.len());
        let width = widths().rev().max_by_key(|&width| widths().filter(|&it| it == width).count());
        Self { delimiter, width: width.unwrap_or(0), rows, end: records.next, error }
    }

    /// The sample under the likeliest delimiter.
    pub fn detect(text: &str, line: usize, is_last: bool) -> Self {
        let samples = DELIMITERS.into_iter().map(|it| Self::take(text, line, it, is_last));
        let scored = samples.map(|sample| (sample.score(), sample));
        let best = scored.reduce(|best, next| if next.0 > best.0 { next } else { best });
        let (is_even, delimited) = match best {
            Some((score, sample)) if score > Score::default() => (score.splits_every_row, sample),
            _ => (false, Self::take(text, line, b',', is_last)),
        };
        // A tab may be one gap among others that are spaces.
        let is_run = |cell: &String| cell.split_whitespace().filter(|it| is_number(it)).count() > 2;
        let has_runs = || delimited.rows.iter().skip(1).all(|row| row.cells.iter().any(is_run));
        let is_settled = is_even || delimited.rows.first().is_some_and(|row| row.cells.len() > 1);
        if is_settled && delimited.width > 1 && !(delimited.delimiter == b'\t' && has_runs()) {
            return delimited;
        }
        let aligned = [ANY_SPACES, WIDE_SPACES].map(|gap| Self::take(text, line, gap, is_last));
        let is_better = |it: &Self| it.width >= delimited.width && it.is_aligned_table();
        aligned.into_iter().find(is_better).unwrap_or(delimited)
    }

    /// Spaces are in most text, so they separate cells only in an even run of rows that has a
    /// column of numbers, below a header that is as wide.
    fn is_aligned_table(&self) -> bool {
        let mut rows: Vec<&Row> =
            self.rows.iter().filter(|row| !is_comment(&row.cells[0])).collect();
        // Below a full header, a few rows that lack a cell are faults in a table, and no sign of prose.
        let has_gap = |row: &&Row| {
            (2..self.width).contains(&row.cells.len()) && row.cells.iter().any(|it| is_number(it))
        };
        if rows.first().is_some_and(|row| row.cells.len() == self.width)
            && 3 * rows.iter().copied().filter(has_gap).count() < rows.len()
        {
            rows.retain(|row| !has_gap(row));
        }
        let fits = |row: &&&Row| row.cells.len() == self.width;
        let start = rows.iter().position(|row| fits(&row)).unwrap_or(0);
        let run: Vec<&Row> = rows[start..].iter().take_while(fits).copied().collect();
        let is_numeric = |column: usize| {
            run[1..].iter().filter(|row| is_number(&row.cells[column])).count() * 2 >= run.len()
        };
        let has_quotes = || run.iter().all(|row| row.opens_with_quote);
        // With a lone name above them, the rows are cells such as `12 High Street`.
        let is_one_column = start == 1 && rows[0].end.line == rows[1].start.line && {
            let has_words = !run[0].cells.iter().all(|cell| !is_number(cell));
            has_words && (self.width < 3 || rows[0].cells.len() + 1 != self.width) && !has_quotes()
        };
        let is_set_wide = self.delimiter == WIDE_SPACES && run.len() == rows.len() && run.len() > 2;
        let is_split_cell = |row: &&Row| row.cells.iter().any(|cell| cell.ends_with([',', ';']));
        self.width > 1
            && run.len() > 1.max(rows.len() / 2)
            && !is_one_column
            && !run.iter().all(is_split_cell)
            && ((0..self.width).any(is_numeric) || has_quotes() || is_set_wide)
            && rows[start + run.len()..].iter().filter(fits).count() == 0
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
