//! What was predicted for a table's rows while each was held out of training.

use serde::{Deserialize, Serialize};

use crate::base::checksum::crc32;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HeldOutRows {
    /// Rows of the training table.
    pub rows: Vec<u32>,
    /// Row by row.
    pub margins: Vec<f32>,
    /// Of those rows' labels, which tells that table from any other.
    pub checksum: u32,
}

impl HeldOutRows {
    pub fn checksum_of(labels: &[f32]) -> u32 {
        labels.iter().fold(0, |sum, label| crc32(sum, &label.to_le_bytes()))
    }
}
