//! Writing cells as CSV that a spreadsheet will not run.

use std::fmt::Write;

use super::{Column, Values, read_number};

/// Appends a cell of text. One that a spreadsheet would take for a formula gets a quote in front.
pub fn write_text(csv: &mut String, text: &str) {
    let is_formula = text
        .trim_start_matches(' ')
        .starts_with(['=', '+', '-', '@', '\t', '\r', '\n', '＝', '＋', '－', '＠']);
    let guard = if is_formula && read_number(text).is_none() { "'" } else { "" };
    // A spreadsheet may split at any of these, whichever the file was meant to have.
    if text.contains([',', ';', '\t', '"', '\n', '\r']) {
        csv.extend(["\"", guard, &text.replace('"', "\"\""), "\""]);
    } else {
        csv.extend([guard, text]);
    }
}

/// Appends a line of the columns' names, or else of their cells in a row.
pub fn write_line(csv: &mut String, columns: &[&Column], row: Option<usize>) {
    for (position, column) in columns.iter().enumerate() {
        csv.extend((position > 0).then_some(','));
        match (row, &column.values) {
            (None, _) => write_text(csv, &column.name),
            (Some(row), Values::Labels { codes, levels }) => {
                write_text(csv, levels.get(codes[row] as usize).map_or("", String::as_str))
            }
            (Some(row), _) if column.is_missing(row) => {}
            (Some(row), _) => {
                write!(csv, "{}", column.number(row)).expect("a string takes any text")
            }
        }
    }
    csv.push('\n');
}
