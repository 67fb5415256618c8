//! What a model remembers of its training.

use serde::{Deserialize, Serialize};

use super::Metric;

/// How training went.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub metric: Metric,
    /// After each round that ran, those after the best one included.
    pub train: Vec<f64>,
    pub validation: Vec<f64>,
    /// Before any tree, on the validation rows if there are any.
    pub baseline: f64,
    pub train_rows: usize,
    pub validation_rows: usize,
}
