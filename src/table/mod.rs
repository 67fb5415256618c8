//! Typed columns, and the readers that make them.

mod column;

pub use column::{Column, ColumnType, MISSING_CODE, Values};

use crate::error::{Code, Error, Place, Result, Warning, closest, quote};

/// Columns of equal length with distinct names.
#[derive(Debug, PartialEq)]
pub struct Table {
    columns: Vec<Column>,
    rows: usize,
    warnings: Vec<Warning>,
    /// `(row, line)` wherever a row is not on the line after the row before. Empty without a file.
    line_jumps: Vec<(usize, usize)>,
}

impl Table {
    /// A table of columns that came from no file.
    pub fn new(columns: Vec<Column>) -> Self {
        let rows = columns.first().map_or(0, Column::len);
        Self { columns, rows, warnings: Vec::new(), line_jumps: Vec::new() }
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| column.name == name)
    }

    /// The position of the column that `option` names, or an error that suggests another name.
    pub fn require(&self, name: &str, option: &str) -> Result<usize> {
        self.position(name).ok_or_else(|| {
            let message = format!(
                "The {option} column {} is not in the table. {}",
                quote(name),
                self.hint(name)
            );
            Error::new(Code::UnknownColumn, message).in_column(name)
        })
    }

    /// A sentence for someone who asked for a column that is not here.
    pub fn hint(&self, name: &str) -> String {
        let names = || self.columns.iter().map(|column| column.name.as_str());
        match closest(name, names()) {
            Some(close) => format!("Did you mean {}?", quote(close)),
            None => {
                let listed: Vec<String> = names().take(12).map(quote).collect();
                let rest = if self.columns.len() > listed.len() { ", …" } else { "" };
                format!("Its columns are {}{rest}.", listed.join(", "))
            }
        }
    }

    pub fn place(&self, row: usize) -> Place {
        match self.line_jumps.partition_point(|&(first, _)| first <= row).checked_sub(1) {
            Some(jump) => Place::Line(self.line_jumps[jump].1 + row - self.line_jumps[jump].0),
            None => Place::Row(row),
        }
    }
}
