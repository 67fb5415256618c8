//! Finds where the table starts in a file's first rows, and what its columns are called.

use super::records::Cursor;
use super::sample::{Row, Sample};
use crate::error::{Code, Error, Place, Result, Warning, plural, quote};
use crate::table::number::Spelling;
use crate::table::{is_missing_number, is_missing_word};

pub(super) struct Layout {
    pub delimiter: u8,
    /// Empty for a column that has none.
    pub names: Vec<String>,
    pub has_header: bool,
    /// The line of the header, or of the first row without one.
    pub first_line: usize,
    /// The cells in each row. Any beyond `names` are empty.
    pub width: usize,
    /// Where the rows of data start.
    pub body: Cursor,
    pub warnings: Vec<Warning>,
}

impl Layout {
    /// The sample has at least one row.
    pub fn find(sample: &Sample, header: Option<bool>, may_skip_titles: bool) -> Result<Self> {
        let mut warnings = Vec::new();
        let titles = if may_skip_titles { count_titles(sample) } else { 0 };
        let (first, below) = (&sample.rows[titles], &sample.rows[titles + 1..]);
        let first_line = first.start.line;
        if titles > 0 {
            let title = &sample.rows[0];
            let message = format!(
                "The table starts on line {first_line}. Passed over {} above it, first {}. Set \
                 `skipLines` if it starts elsewhere.",
                plural(titles, "row"),
                quote(title.cells.iter().find(|cell| !cell.is_empty()).map_or("", |cell| cell))
            );
            let place = Place::Line(title.start.line);
            warnings.push(Warning::new("title-rows", message).at(place).counting(titles));
        }
        let has_header = header.map_or_else(|| is_header(first, below), Ok)?;
        if header.is_none() && !has_header {
            let message = format!(
                "Line {first_line} looks like data, so the columns are named f0, f1 and so on. Set \
                 `header` to true if it holds their names."
            );
            warnings.push(Warning::new("no-header", message).at(Place::Line(first_line)));
        }
        let (mut names, width, mut body) = match has_header {
            true => (first.cells.clone(), body_width(first, below), first.end),
            false => (vec![String::new(); first.cells.len()], first.cells.len(), first.start),
        };
        names.truncate(width);
        if let [second, rest @ ..] = below
            && header.is_none()
            && has_header
            && is_units(second, rest)
        {
            let line = second.start.line;
            let message = format!(
                "Left out line {line}, which looks like units or a second row of names. Set \
                 `header` to true to read it as data."
            );
            warnings.push(Warning::new("units-row", message).at(Place::Line(line)));
            body = second.end;
        }
        warnings.extend(explain_single_column(sample));
        let delimiter = sample.delimiter;
        Ok(Self { delimiter, names, has_header, first_line, width, body, warnings })
    }
}

fn is_number(cell: &str) -> bool {
    Spelling::read(cell, None).is_some()
}

fn is_word(cell: &str) -> bool {
    !is_number(cell) && !is_missing_number(cell)
}

fn cells_at(column: usize, rows: &[Row]) -> impl Iterator<Item = &str> {
    rows.iter().filter_map(move |row| row.cells.get(column)).map(String::as_str)
}

/// A word above numbers is the surest sign of a header.
fn has_word_above_numbers(row: &Row, below: &[Row]) -> bool {
    row.cells.iter().enumerate().any(|(column, cell)| {
        let count =
            |is_kind: fn(&str) -> bool| cells_at(column, below).filter(|it| is_kind(it)).count();
        is_word(cell) && count(is_number) > count(is_word)
    })
}

/// Titles and notes are the mostly empty rows above the first full one. A header with few names
/// looks the same, so they are passed over only on some further sign.
fn count_titles(sample: &Sample) -> usize {
    let rows = &sample.rows;
    let fitting = rows.iter().filter(|row| row.cells.len() >= sample.width);
    let fullest = fitting.map(|row| row.filled).max().unwrap_or(0);
    let is_comment = |row: &Row| row.cells[0].starts_with('#') && row.cells.len() != sample.width;
    let is_title = |row: &Row| row.filled * 2 <= fullest || is_comment(row);
    let titles = rows.iter().take_while(|row| is_title(row)).count();
    let ([.., last_title], [first, below @ ..]) = rows.split_at(titles) else { return 0 };
    if first.cells.len() < sample.width {
        return 0;
    }
    let has_only_words = first.cells.iter().all(|cell| cell.is_empty() || is_word(cell));
    let is_set_apart = first.start.line > last_title.end.line
        && below.first().is_some_and(|next| next.start.line == first.end.line);
    // Years are the numbers that often name columns.
    let is_name =
        |cell: &String| cell.is_empty() || is_word(cell) || matches!(cell.parse(), Ok(1800..2200));
    let is_clear_header = first.cells.iter().all(is_name) && has_word_above_numbers(first, below);
    let is_header_set_apart =
        is_set_apart && (has_only_words || last_title.cells.len() < sample.width);
    if is_clear_header || is_header_set_apart || is_comment(last_title) { titles } else { 0 }
}

fn is_header(first: &Row, below: &[Row]) -> Result<bool> {
    if has_word_above_numbers(first, below) {
        return Ok(true);
    }
    let others = || below.iter().filter(|row| row.cells != first.cells);
    let recurs =
        |(column, cell): (usize, &String)| others().any(|row| row.cells.get(column) == Some(cell));
    let words = || first.cells.iter().enumerate().filter(|(_, cell)| is_word(cell));
    let numbers = || first.cells.iter().filter(|cell| is_number(cell));
    let Some(number) = numbers().next() else {
        // A lone word can recur by chance. With no words, the row is all missing.
        let is_like_data = words().count() != 1 && words().all(recurs);
        return if is_like_data { Err(header_in_doubt(first, &first.cells[0])) } else { Ok(true) };
    };
    // pandas names columns 0, 1, 2 when it has nothing better.
    let counts_from_zero = numbers().count() > 2
        && numbers().enumerate().all(|(index, cell)| *cell == index.to_string());
    if !counts_from_zero && (words().next().is_none() || words().any(recurs)) {
        return Ok(false);
    }
    // A number above words is a name, and so are its neighbours.
    let is_above_words = |(column, cell): (usize, &String)| {
        is_number(cell)
            && cells_at(column, below).all(|it| !is_number(it))
            && cells_at(column, below).any(is_word)
    };
    if first.cells.iter().enumerate().any(is_above_words) {
        return Ok(true);
    }
    Err(header_in_doubt(first, number))
}

/// A row with no number, that has something else in several columns of numbers.
fn is_units(row: &Row, below: &[Row]) -> bool {
    let cells = || row.cells.iter().enumerate().filter(|(_, cell)| !is_missing_word(cell));
    let is_above_numbers =
        |column| cells_at(column, below).any(is_number) && !cells_at(column, below).any(is_word);
    let recurs = |column, cell: &str| cells_at(column, below).any(|it| it == cell);
    below.len() > 2
        && cells().all(|(column, cell)| !is_number(cell) && !recurs(column, cell))
        && cells().filter(|&(column, _)| is_above_numbers(column)).count() > 1
        && has_word_above_numbers(row, below)
}

/// Notices columns that are set apart by spaces, or rows that were quoted whole.
fn explain_single_column(sample: &Sample) -> Option<Warning> {
    fn parts(row: &Row) -> impl Iterator<Item = &str> {
        row.cells[0].split([' ', ',', ';', '\t']).filter(|part| !part.is_empty())
    }
    let [first, _, ..] = sample.rows.as_slice() else { return None };
    let count = parts(first).count();
    let splits_evenly = || sample.rows.iter().all(|row| parts(row).count() == count);
    let has_numbers = || sample.rows.iter().flat_map(parts).any(is_number);
    (sample.width == 1 && count > 1 && splits_evenly() && has_numbers()).then(|| {
        let message = format!(
            "The file is read as one column, though each row seems to have {count} parts. If they \
             are cells, set `delimiter`, or save the file without quotes around whole rows."
        );
        Warning::new("single-column", message).at(Place::Line(first.start.line))
    })
}

fn header_in_doubt(first: &Row, cell: &str) -> Error {
    let line = first.start.line;
    let message = format!(
        "Line {line} may hold column names or data, such as {}. Set `header` to true or false.",
        quote(cell)
    );
    Error::new(Code::AmbiguousInput, message).at(Place::Line(line))
}

/// Some programs end every row but the header with a delimiter, or only the header.
fn body_width(header: &Row, below: &[Row]) -> usize {
    let width = below.first().map_or(0, |row| row.cells.len());
    let is_empty_after = |row: &Row, kept| row.cells.iter().skip(kept).all(String::is_empty);
    let agrees = |row: &Row| row.cells.len() == width && is_empty_after(row, header.cells.len());
    if is_empty_after(header, width) && below.iter().all(agrees) {
        width
    } else {
        header.cells.len()
    }
}
