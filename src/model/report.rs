//! What a model remembers of its training.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::Metric;

/// How the first forest's search for its rounds went, as the mean over its folds. It is saved with the model.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct TrainingReport {
    pub metric: Metric,
    /// The metric after each round that ran, those after the best one included.
    pub train: Vec<f64>,
    /// Empty when no rows were held out.
    pub validation: Vec<f64>,
    /// The metric before any tree, on the held-out rows if there are any.
    pub baseline: f64,
    /// How many rows the first fit learned from.
    pub train_rows: usize,
    /// How many rows the first fit held out.
    pub validation_rows: usize,
    /// What a blended model is made of, in the order of its rounds. Empty for one plain forest.
    #[serde(default)]
    pub parts: Vec<ModelPart>,
}

/// A run of a blended model's rounds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct ModelPart {
    /// Whether each of its trees is one feature's whole effect. If not, they were boosted.
    pub additive: bool,
    pub rounds: usize,
    /// What its leaves have been multiplied by.
    pub weight: f32,
}

impl TrainingReport {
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
