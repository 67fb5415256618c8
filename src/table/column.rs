//! One typed column.

use serde::{Deserialize, Serialize};

/// Stands for a missing cell among a column's codes.
pub const MISSING_CODE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ColumnType {
    Number,
    /// Labels that repeat; at most [`Column::MAX_LEVELS`] of them.
    Category,
    /// Identifiers and prose: kept, but nothing for a tree to learn from.
    Text,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Values {
    /// Finite, or NaN where missing. Trees compare 32-bit floats, so more would be wasted.
    Numbers(Vec<f32>),
    /// Indices into `levels`, which are distinct and sorted by code point, or [`MISSING_CODE`].
    Labels { codes: Vec<u32>, levels: Vec<String> },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    pub name: String,
    pub kind: ColumnType,
    pub values: Values,
}

impl Column {
    /// One 16-bit bin is kept for missing values.
    pub const MAX_LEVELS: usize = u16::MAX as usize;

    pub fn len(&self) -> usize {
        match &self.values {
            Values::Numbers(numbers) => numbers.len(),
            Values::Labels { codes, .. } => codes.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn is_missing(&self, row: usize) -> bool {
        match &self.values {
            Values::Numbers(numbers) => numbers[row].is_nan(),
            Values::Labels { codes, .. } => codes[row] == MISSING_CODE,
        }
    }

    pub fn missing(&self) -> usize {
        (0..self.len()).filter(|&row| self.is_missing(row)).count()
    }
}
