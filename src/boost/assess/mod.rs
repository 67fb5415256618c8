//! How good predictions are, beside the best constant for the same rows.

mod amounts;
mod classes;
mod job;
mod ranking;

pub use amounts::Sample;
pub use job::Assessing;
pub use ranking::{Ranking, Tier, rank};
use serde::Serialize;

use super::Model;
use super::objective::Link;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Score {
    pub value: f64,
    pub baseline: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Metrics {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rmse: Option<Score>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mae: Option<Score>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub r2: Option<Score>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pinball: Option<Score>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub logloss: Option<Score>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub accuracy: Option<Score>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub auc: Option<Score>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub average_precision: Option<Score>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Assessment {
    pub rows: usize,
    pub metrics: Metrics,
    /// By true class, then by predicted class.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confusion: Option<Vec<Vec<f64>>>,
    /// Each class against the rest, or of two classes only the second.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub curves: Option<Vec<Ranking>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sample: Option<Sample>,
}

/// What must be known of a model to judge its margins.
pub struct Judge {
    pub(super) link: Link,
    pub(super) outputs: usize,
    classes: Option<usize>,
    /// The quantiles that the outputs aim at, if they do.
    alphas: Option<Vec<f64>>,
}

/// Rows' labels and weights.
#[derive(Clone, Copy)]
struct Truth<'a> {
    labels: &'a [f32],
    weights: Option<&'a [f32]>,
}

impl Judge {
    pub fn of(model: &Model) -> Self {
        Self {
            link: model.objective.link(),
            outputs: model.outputs(),
            classes: model.classes.as_ref().map(|classes| classes.count()),
            alphas: model
                .setting("quantile_alpha")
                .filter(|alphas| alphas.len() == model.outputs()),
        }
    }

    /// `margins` are row by row. There is at least one row.
    pub fn assess(&self, margins: &[f32], labels: &[f32], weights: Option<&[f32]>) -> Assessment {
        let truth = Truth { labels, weights };
        let assessment = match self.classes {
            Some(classes) => classes::assess(self, classes, margins, truth),
            None => amounts::assess(self, margins, truth),
        };
        Assessment { rows: labels.len(), ..assessment }
    }

    fn predictions(&self, margins: &[f32]) -> Vec<f32> {
        let mut predictions = margins.to_vec();
        predictions.chunks_mut(self.outputs).for_each(|row| self.link.transform(row));
        predictions
    }
}

impl Truth<'_> {
    fn weight(self, row: usize) -> f32 {
        self.weights.map_or(1.0, |weights| weights[row])
    }

    /// The weighted mean of a term of each row and its label.
    fn mean(self, term: impl Fn(usize, f64) -> f64) -> f64 {
        let (sum, total) =
            self.labels.iter().enumerate().fold((0.0, 0.0), |(sum, total), (row, &label)| {
                let weight = f64::from(self.weight(row));
                (sum + weight * term(row, label.into()), total + weight)
            });
        sum / total
    }
}
