//! How good predictions are, how sure that is, and whether they beat having no model.

mod amounts;
mod classes;
mod job;
mod judge;
mod ranking;
mod uncertainty;

use std::collections::BTreeMap;

pub use amounts::Sample;
pub use job::{Assessing, assess_given};
pub use judge::{Design, Judge, Truth};
pub use ranking::{Ranking, Tier, rank};
use serde::{Deserialize, Serialize};

use super::validation::Split;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum MetricName {
    #[default]
    Rmse,
    Mae,
    R2,
    Pinball,
    Logloss,
    Accuracy,
    Auc,
    AveragePrecision,
}

impl MetricName {
    fn is_share(self) -> bool {
        matches!(self, Self::Accuracy | Self::Auc | Self::AveragePrecision)
    }

    /// 1 if more is better, and otherwise -1.
    fn direction(self) -> f64 {
        if self.is_share() || self == Self::R2 { 1.0 } else { -1.0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Score {
    pub value: f64,
    pub low: f64,
    pub high: f64,
    pub baseline: f64,
}

pub type Metrics = BTreeMap<MetricName, Score>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Better,
    #[default]
    CannotTell,
    Worse,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Baseline {
    #[default]
    Constant,
    LastValue,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum AlternativeKind {
    Random,
    WithoutLeak,
}

/// The same kind of model, scored in another way than the headline.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Alternative {
    pub kind: AlternativeKind,
    pub description: String,
    pub rows: usize,
    pub metrics: Metrics,
    pub verdict: Verdict,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Assessment {
    pub rows: usize,
    pub description: String,
    pub split: Split,
    pub metrics: Metrics,
    pub verdict: Verdict,
    /// The one that gave the verdict.
    pub metric: MetricName,
    pub baseline: Baseline,
    pub alternatives: Vec<Alternative>,
    /// By true class, then by predicted class.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confusion: Option<Vec<Vec<f64>>>,
    /// Each class against the rest, or of two classes only the positive one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub curves: Option<Vec<Ranking>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sample: Option<Sample>,
}

impl Assessment {
    pub(super) fn on(self, split: Split) -> Self {
        Self { description: split.description(), split, ..self }
    }

    pub(super) fn into_alternative(
        self,
        kind: AlternativeKind,
        description: String,
    ) -> Alternative {
        let Self { rows, metrics, verdict, .. } = self;
        Alternative { kind, description, rows, metrics, verdict }
    }
}
