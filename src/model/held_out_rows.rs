//! What was predicted for a table's rows while each was held out of training.

use serde::{Deserialize, Serialize};

use crate::table::{Filtered, Table};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HeldOutRows {
    /// Rows of the training table's source, which is that table before any filter.
    pub rows: Vec<u32>,
    /// Row by row.
    pub margins: Vec<f32>,
    pub labels: Vec<f32>,
    pub source_fingerprint: u32,
    /// A bit for each row of the source, set if the training table had it. Empty if it had all.
    pub passed_filter: Vec<u8>,
}

impl HeldOutRows {
    pub fn new(table: &Table, mut rows: Vec<u32>, margins: Vec<f32>, labels: Vec<f32>) -> Self {
        rows.iter_mut().for_each(|row| *row = table.source_row(*row));
        let mut passed_filter = Vec::new();
        if let Some(Filtered { source_size, source_rows, .. }) = &table.filtered {
            passed_filter.resize(source_size.div_ceil(8), 0);
            source_rows.iter().for_each(|&row| passed_filter[row as usize / 8] |= 1 << (row % 8));
        }
        Self {
            rows,
            margins,
            labels,
            source_fingerprint: table.source_fingerprint(),
            passed_filter,
        }
    }

    /// Whether a filter kept this row of the source from the training table.
    pub fn was_filtered_out(&self, row: u32) -> bool {
        self.passed_filter.get(row as usize / 8).is_some_and(|bits| bits >> (row % 8) & 1 == 0)
    }
}
