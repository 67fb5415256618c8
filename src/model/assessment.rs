//! What a model was measured to score on rows that it did not learn from.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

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
    pub fn is_share(self) -> bool {
        matches!(self, Self::Accuracy | Self::Auc | Self::AveragePrecision)
    }

    /// 1 if more is better, and otherwise -1.
    pub fn direction(self) -> f64 {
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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SplitKind {
    Random,
    Group,
    Time,
    #[default]
    Given,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Split {
    pub kind: SplitKind,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column: Option<String>,
    pub groups: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<String>,
    pub reason: String,
}

/// Evenly spaced rows, to plot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    pub actual: Vec<f64>,
    pub predicted: Vec<f64>,
}

/// What comes of calling every row at or above a probability positive.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Point {
    pub threshold: f32,
    pub true_positives: f64,
    pub false_positives: f64,
    pub true_positive_rate: f64,
    pub false_positive_rate: f64,
    pub precision: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CalibrationBin {
    pub predicted: f64,
    pub observed: f64,
    pub weight: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Ranking {
    pub class_index: usize,
    pub positives: f64,
    pub negatives: f64,
    pub auc: f64,
    pub average_precision: f64,
    /// From the highest threshold down.
    pub points: Vec<Point>,
    /// Bins of about equal weight, from the lowest probability up.
    pub calibration: Vec<CalibrationBin>,
}
