//! Finds where the table starts in a file's first rows, and what its columns are called.

use super::header;
use super::header::{cells_at, is_clear_header, is_split_header};
use super::records::{Cursor, is_aligned};
use super::sample::{Row, Sample};
use super::text::{is_comment, is_name, is_number, is_value, is_word};
use crate::base::error::{Place, Result, Warning, WarningCode, plural, quote};

/// A survey's export has its questions and their ids below the names.
const MAX_UNITS_ROWS: usize = 2;

#[derive(Clone)]
pub(crate) struct Layout {
    pub delimiter: u8,
    /// Empty for a column that has none.
    pub names: Vec<String>,
    pub has_header: bool,
    /// The line of the header, or of the first row without one.
    pub first_line: usize,
    /// The cells in each row. Any beyond `names` are empty.
    pub width: usize,
    /// The titles and header rows, which a report may repeat on each page.
    pub heading: Vec<Vec<String>>,
    /// By column, whether the first rows have mostly numbers or dates.
    pub has_values: Vec<bool>,
    /// The most words in a cell that opens one of those rows.
    pub max_opening_words: usize,
    /// Where the rows of data start.
    pub body: Cursor,
    pub warnings: Vec<Warning>,
}

impl Layout {
    /// The sample has at least one row.
    pub fn find(sample: &Sample, header: Option<bool>, may_skip_titles: bool) -> Result<Self> {
        let (rows, mut warnings) = (&sample.rows, Vec::new());
        let titles = if may_skip_titles { count_titles(sample) } else { 0 };
        let (first, below) = (&rows[titles], &rows[titles + 1..]);
        let first_line = first.start.line;
        let mut warn = |code, line, count, finding: String, (options, advice)| {
            let warning = Warning::new(code, finding).at(Place::Line(line)).counting(count);
            warnings.push(warning.advising(options, advice));
        };
        if titles > 0 {
            let message = format!(
                "The table starts on line {first_line}. Passed over {} above it, first {}.",
                plural(titles, "row"),
                quote(rows[0].opening())
            );
            warn(
                WarningCode::TitleRows,
                rows[0].start.line,
                titles,
                message,
                ("skipLines", "Set `skipLines` if it starts elsewhere."),
            );
        }
        let has_row_names = header != Some(false) && header::has_row_names(first, below);
        let is_split = header.is_none()
            && matches!(below, [second, rest @ ..] if is_split_header(first, second, rest));
        let has_header = match header {
            None => has_row_names || is_split || header::is_header(first, below)?,
            Some(given) => given,
        };
        let (mut names, mut start) = (first.cells.clone(), titles + 1);
        if !has_header {
            (names, start) = (vec![String::new(); names.len()], titles);
            if header.is_none() {
                let message = format!(
                    "Line {first_line} looks like data, so the columns are named f0, f1 and so on."
                );
                warn(
                    WarningCode::NoHeader,
                    first_line,
                    1,
                    message,
                    ("header=true", "Set `header` to true if it holds their names."),
                );
            }
        } else if has_row_names {
            names.insert(0, String::new());
        } else if is_split {
            (names, start) = (header::join(first, &below[0]), start + 1);
            if let Some(row) = rows.get(start).filter(|it| header::names_only_the_rest(it, &names))
            {
                names.iter_mut().zip(&row.cells).for_each(|(name, cell)| name.push_str(cell));
                start += 1;
            }
            let message = format!(
                "The columns are named from {} rows, from line {first_line} on.",
                start - titles
            );
            warn(
                WarningCode::JoinedHeader,
                first_line,
                start - titles,
                message,
                ("header=true", "Set `header` to true if only the first holds names."),
            );
        } else if is_aligned(sample.delimiter) && names[0] == "#" && names.len() > sample.width {
            // As NumPy writes a header.
            names.remove(0);
        }
        let is_units = |row| row < rows.len() && header::is_units(&rows[row], &rows[row + 1..]);
        let units = (start..start + MAX_UNITS_ROWS)
            .take_while(|&row| header.is_none() && has_header && is_units(row))
            .count();
        if units > 0 {
            let line = rows[start].start.line;
            let message = format!(
                "Left out {} of units or descriptions below the names, from line {line}.",
                plural(units, "row")
            );
            warn(
                WarningCode::UnitsRow,
                line,
                units,
                message,
                ("header=true", "Set `header` to true to read such rows as data."),
            );
        }
        let (heading, data) = rows.split_at(start + units);
        let width = if has_header { body_width(&names, data) } else { names.len() };
        names.truncate(width);
        warnings.extend(explain_single_column(sample));
        let full = || data.iter().filter(|row| row.filled > 1 || width == 1);
        let has_values = |column| {
            let cells = || full().map(|row| row.cell(column)).filter(|it| !it.is_empty());
            cells().filter(|it| is_value(it)).count() * 2 > cells().count()
        };
        let words = full().map(|row| row.opening().split_whitespace().count());
        Ok(Self {
            delimiter: sample.delimiter,
            names,
            has_header,
            first_line,
            width,
            heading: heading.iter().map(|row| row.cells.clone()).collect(),
            has_values: (0..width).map(has_values).collect(),
            max_opening_words: words.max().unwrap_or(0),
            body: heading.last().filter(|_| has_header).map_or(first.start, |row| row.end),
            warnings,
        })
    }
}

/// Comments, then titles and notes, then any row that numbers the columns.
fn count_titles(sample: &Sample) -> usize {
    let rows = &sample.rows;
    let is_remark = |&index: &usize| {
        let (row, next, rest) = (&rows[index], &rows[index + 1], &rows[index + 2..]);
        let marks = usize::from(is_aligned(sample.delimiter) && row.cells[0] == "#");
        let could_name = row.cells.len() - marks == sample.width && row.filled * 2 > sample.width;
        let is_marked = is_comment(&row.cells[0]);
        match could_name {
            true => is_marked && (is_comment(&next.cells[0]) || is_clear_header(next, rest)),
            false => is_marked || (row.cells[0].starts_with('#') && row.cells.len() < sample.width),
        }
    };
    let comments = (0..rows.len() - 1).take_while(is_remark).count();
    if rows[comments].cells[0] == "#" && is_aligned(sample.delimiter) {
        return comments;
    }
    let titles = comments + count_sparse_titles(&rows[comments..], sample.width);
    let is_numbering = |row: &Row| {
        let numbers = row.cells.iter().filter(|cell| is_number(cell));
        (1..).zip(numbers).map(|(count, cell)| *cell == count.to_string()).min() == Some(true)
    };
    match &rows[titles..] {
        [row, next, below @ ..]
            if is_numbering(row)
                && row.filled < next.filled
                && next.cells.iter().all(|cell| is_word(cell))
                && is_clear_header(next, below) =>
        {
            titles + 1
        }
        _ => titles,
    }
}

/// Titles and notes are the mostly empty rows above the first full one. A header with few names
/// looks the same, so they are passed over only on some further sign.
fn count_sparse_titles(rows: &[Row], width: usize) -> usize {
    let fitting = rows.iter().filter(|row| row.cells.len() >= width);
    let fullest = fitting.map(|row| row.filled).max().unwrap_or(0);
    let is_title = |&index: &usize| {
        let (row, below) = (&rows[index], &rows[index + 1..]);
        let is_misfit = row.cells[0].starts_with('#') && row.cells.len() != width;
        (row.filled * 2 <= fullest || is_misfit)
            && !is_split_header(row, &below[0], &below[1..])
            && !header::has_row_names(row, below)
    };
    let titles = (0..rows.len() - 1).take_while(is_title).count();
    let ([.., last_title], [first, below @ ..]) = rows.split_at(titles) else { return 0 };
    if matches!(below, [second, rest @ ..] if is_split_header(first, second, rest))
        || header::has_row_names(first, below)
    {
        return titles;
    }
    if first.cells.len() < width {
        return 0;
    }
    let has_only_words = first.cells.iter().all(|cell| cell.is_empty() || is_word(cell));
    let is_narrow = last_title.cells.len() < width;
    let is_set_apart = first.start.line > last_title.end.line
        && below.first().is_some_and(|next| next.start.line == first.end.line);
    // One name above rows of two cells may be a single column with a delimiter in its text.
    let is_lone_title = last_title.filled == 1 && width > 2;
    let is_header = is_clear_header(first, below)
        || (is_set_apart && (has_only_words || is_narrow))
        || (is_lone_title && first.filled == fullest && first.cells.iter().all(|it| is_name(it)))
        || (last_title.cells[0].starts_with('#') && last_title.cells.len() != width);
    if is_header { titles } else { 0 }
}

/// Notices rows that were quoted whole.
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
            "The file is read as one column, though each row seems to have {count} parts."
        );
        let advice = "If they are cells, set `delimiter`, or save the file without quotes around whole rows.";
        Warning::new(WarningCode::SingleColumn, message).at(Place::Line(first.start.line)).advising("delimiter", advice)
    })
}

/// Some programs end every row but the header with a delimiter, or only the header.
fn body_width(names: &[String], below: &[Row]) -> usize {
    let Some(width) = below.first().map(|row| row.cells.len()) else { return names.len() };
    let is_unused = |column| cells_at(column, below).all(str::is_empty);
    let is_padding = match names.get(width..) {
        Some(rest) => rest.iter().all(String::is_empty) && (width..names.len()).all(is_unused),
        None => (names.len()..width).all(is_unused),
    };
    let agrees = below.iter().all(|row| row.cells.len() == width || row.filled == 1);
    if is_padding && agrees { width } else { names.len() }
}
