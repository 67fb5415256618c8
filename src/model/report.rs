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

impl Report {
    /// Over the rounds that all of them ran. There is at least one, and the rows are the first's.
    pub(crate) fn mean(reports: &[Self]) -> Self {
        let mean =
            |of: &dyn Fn(&Self) -> f64| reports.iter().map(of).sum::<f64>() / reports.len() as f64;
        let curve = |of: fn(&Self) -> &[f64]| {
            let rounds = reports.iter().map(|it| of(it).len()).min().unwrap_or(0);
            (0..rounds).map(|round| mean(&|it| of(it)[round])).collect()
        };
        Self {
            train: curve(|it| &it.train),
            validation: curve(|it| &it.validation),
            baseline: mean(&|it| it.baseline),
            ..reports[0].clone()
        }
    }
}
