//! Knowing a table's rows again after a filter. Its source is the table before any filter.

use serde::{Deserialize, Serialize};

use super::{Cell, Table};
use crate::base::checksum::crc32;

/// A fingerprint is of about so many rows, and of at most so many columns.
const SAMPLED: usize = 100;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Filtered {
    pub source_size: usize,
    source_fingerprint: u32,
    pub source_rows: Vec<u32>,
}

impl Filtered {
    pub(super) fn of(table: &Table, rows: &[usize]) -> Self {
        Self {
            source_size: table.filtered.as_ref().map_or(table.rows, |it| it.source_size),
            source_fingerprint: table.source_fingerprint(),
            source_rows: rows.iter().map(|&row| table.source_row(row as u32)).collect(),
        }
    }
}

impl Table {
    pub fn source_row(&self, row: u32) -> u32 {
        self.filtered.as_ref().map_or(row, |it| it.source_rows[row as usize])
    }

    /// Tells its source from other tables. Columns that formulas add do not count.
    pub fn source_fingerprint(&self) -> u32 {
        if let Some(filtered) = &self.filtered {
            return filtered.source_fingerprint;
        }
        let mut sum = self.rows as u32;
        for column in
            self.columns.iter().filter(|it| self.formula(&it.name).is_none()).take(SAMPLED)
        {
            for row in (0..self.rows).step_by(self.rows / SAMPLED + 1) {
                sum = match column.cell(row) {
                    Cell::Missing => crc32(sum, &[0]),
                    Cell::Number(number) => crc32(sum, &number.to_le_bytes()),
                    Cell::Text(text) => crc32(sum, text.as_bytes()),
                };
            }
        }
        sum
    }
}
