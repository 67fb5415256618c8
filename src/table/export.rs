//! Writing cells as CSV that a spreadsheet will not run.

use std::fmt::Write;

use super::infer::number::strip_limit;
use super::read::written::WrittenCells;
use super::{Cell, Column, Values, is_missing_number, read_number};

/// Appends a cell of text. One that a spreadsheet would take for a formula gets a quote in front.
pub fn write_text(csv: &mut String, text: &str, delimiter: char) {
    let is_formula = text
        .trim_start_matches(' ')
        .starts_with(['=', '+', '-', '@', '\t', '\r', '\n', '＝', '＋', '－', '＠']);
    match is_formula && read_number(text).is_none() {
        true => write_quoted(csv, &format!("'{text}"), delimiter),
        false => write_quoted(csv, text, delimiter),
    }
}

/// Appends a cell, in quotes if it needs them.
pub fn write_quoted(csv: &mut String, text: &str, delimiter: char) {
    // A spreadsheet may split at any of these, whichever the file was meant to have.
    if text.contains([delimiter, ',', ';', '\t', '"', '\n', '\r']) {
        csv.extend(["\"", &text.replace('"', "\"\""), "\""]);
    } else {
        csv.push_str(text);
    }
}

/// A cell goes out with its own text wherever its value would say less.
fn write_cell(csv: &mut String, column: &Column, row: usize) {
    if let Values::Labels { codes, levels } = &column.values {
        let level = levels.get(codes[row] as usize);
        return write_text(
            csv,
            level.map_or("", |level| column.written(row).unwrap_or(level)),
            ',',
        );
    }
    match (column.cell(row), column.written(row)) {
        (Cell::Missing, Some(word)) if !is_missing_number(word) => write_text(csv, word, ','),
        (_, Some(limit)) if strip_limit(limit).is_some() && !column.is_missing(row) => {
            write_text(csv, limit, ',')
        }
        (Cell::Number(number), _) if number != 0.0 && number.abs() < 1e-20 => {
            write!(csv, "{number:e}").expect("a string takes any text")
        }
        (Cell::Number(number), _) => write!(csv, "{number}").expect("a string takes any text"),
        _ => {}
    }
}

/// Appends the columns' names, or else their cells in a row, as `written` where it has them.
pub fn write_line(
    csv: &mut String,
    columns: &[&Column],
    written: &[WrittenCells],
    row: Option<usize>,
) {
    for (position, column) in columns.iter().enumerate() {
        csv.extend((position > 0).then_some(','));
        match row {
            None => write_text(csv, &column.name, ','),
            Some(row) => match written.get(position).and_then(|it| it.get(row)) {
                Some(text) => write_text(csv, text, ','),
                None => write_cell(csv, column, row),
            },
        }
    }
}

/// About a megabyte of lines, and how many of the rows they hold. With no rows, it is the header.
pub fn write_lines(columns: &[&Column], rows: &[u32]) -> (String, usize) {
    let (mut csv, mut count) = (String::new(), 0);
    while csv.is_empty() || (csv.len() < 1 << 20 && count < rows.len()) {
        write_line(&mut csv, columns, &[], rows.get(count).map(|&row| row as usize));
        csv.push('\n');
        count += 1;
    }
    (csv, count.min(rows.len()))
}
