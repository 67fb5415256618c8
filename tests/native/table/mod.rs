//! Reading tables from files and from memory.

mod bad_input;
mod corpus;
mod dates;
mod exact;
mod folding;
mod in_memory;
mod layout;
mod libsvm;
mod properties;
mod reports;
mod typing;

use sherwood::base::options::Options;
use sherwood::base::string_enum::StringEnum;
use sherwood::table::{Column, CsvReader, ReadOptions, Table, Values};
use sherwood::{Code, Error, Result};

fn options(json: &str) -> ReadOptions {
    ReadOptions::from_json(json).unwrap()
}

fn read_with(bytes: impl AsRef<[u8]>, json: &str) -> Result<Table> {
    let mut reader = CsvReader::new(ReadOptions::from_json(json)?)?;
    reader.push(bytes.as_ref())?;
    reader.finish()
}

fn read(bytes: impl AsRef<[u8]>) -> Table {
    read_with(bytes, "{}").unwrap()
}

/// A file with these cells in its first column, `x`, the first of them on line 2.
fn column_file<T: std::fmt::Display>(cells: impl IntoIterator<Item = T>) -> String {
    let rows: String = cells.into_iter().map(|cell| format!("\"{cell}\",1\n")).collect();
    format!("x,one\n{rows}")
}

/// Labels are in quotes, and a missing cell is `_`.
fn cells(column: &Column) -> String {
    let show = |row| match &column.values {
        _ if column.is_missing(row) => "_".to_owned(),
        Values::Numbers(numbers) => numbers[row].to_string(),
        Values::Sparse { rows, numbers, .. } => {
            numbers[rows.binary_search(&(row as u32)).unwrap()].to_string()
        }
        Values::Labels { codes, levels } => format!("'{}'", levels[codes[row] as usize]),
    };
    (0..column.len()).map(show).collect::<Vec<_>>().join(" ")
}

fn contents(table: &Table) -> String {
    let show = |column: &Column| format!("{}: {}", column.name, cells(column));
    table.columns().iter().map(show).collect::<Vec<_>>().join("; ")
}

fn warning_codes(table: &Table) -> Vec<&str> {
    table.warnings().iter().map(|warning| warning.code.name()).collect()
}

#[track_caller]
fn assert_fails(result: Result<Table>, code: Code, line: Option<usize>, mention: &str) -> Error {
    let error = result.map(|table| contents(&table)).unwrap_err();
    assert_eq!((error.code, error.line), (code, line), "{error}");
    assert!(error.message.contains(mention), "{error}");
    error
}
