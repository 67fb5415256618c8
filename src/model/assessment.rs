//! What a model was measured to score on rows that it did not learn from.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::base::string_enum::string_enum;

string_enum! {
    /// A score in an assessment. `auc` and `averagePrecision` are the positive class's, or else means
    /// over classes.
    #[derive(Default)]
    pub enum MetricName {
        #[default]
        Rmse = "rmse",
        Mae = "mae",
        R2 = "r2",
        Pinball = "pinball",
        Logloss = "logloss",
        Accuracy = "accuracy",
        Auc = "auc",
        AveragePrecision = "averagePrecision",
        Rmsle = "rmsle",
        Ndcg = "ndcg",
        Map = "map",
        Concordance = "concordance",
    }
}

impl MetricName {
    pub fn is_share(self) -> bool {
        use MetricName::*;
        matches!(self, Accuracy | Auc | AveragePrecision | Ndcg | Map | Concordance)
    }

    /// 1 if more is better, and otherwise -1.
    pub fn direction(self) -> f64 {
        if self.is_share() || self == Self::R2 { 1.0 } else { -1.0 }
    }
}

/// A metric's value, beside what it would be with no model.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Score {
    pub value: f64,
    /// The ends of its 95% interval, which counts groups or stretches of time where rows have them.
    pub low: f64,
    pub high: f64,
    /// What the assessment's `baseline` scores on the same rows.
    pub baseline: f64,
}

pub type Metrics = BTreeMap<MetricName, Score>;

crate::base::typescript! {
    "/** Those that suit the model. `r2` needs a target that varies, and `auc` rows of two classes. */
export type Metrics = { readonly [Name in MetricName]?: Score };"
}

string_enum! {
    /// `'better'` and `'worse'` need a 95% interval that excludes no difference.
    #[derive(Default)]
    pub enum Verdict {
        Better = "better",
        #[default]
        CannotTell = "cannot-tell",
        Worse = "worse",
    }
}

string_enum! {
    /// What a model is held against: the best constant, the last value seen, or its offset alone.
    #[derive(Default)]
    pub enum Baseline {
        #[default]
        Constant = "constant",
        LastValue = "last-value",
        Offset = "offset",
    }
}

string_enum! {
    /// Why a model was scored in a second way.
    pub enum AlternativeKind {
        Random = "random",
        WithoutLeak = "without-leak",
    }
}

/// The same kind of model, scored in another way than the headline.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Alternative {
    /// A random split beside a cautious one, or the model without the columns that seem to leak.
    pub kind: AlternativeKind,
    /// Words to follow a score: "on customers it knows", or `without "refund"`.
    pub description: String,
    pub rows: usize,
    pub metrics: Metrics,
    pub verdict: Verdict,
}

/// A model's scores on some rows, with data for plots. With weights, counts are sums of them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Assessment {
    /// How many rows had a target.
    pub rows: usize,
    /// Words to follow a score, such as "on customers it has not seen".
    pub description: String,
    pub split: Split,
    pub metrics: Metrics,
    /// Whether it beats every baseline beyond chance.
    pub verdict: Verdict,
    /// The metric that gave the verdict.
    pub metric: MetricName,
    /// What each metric's `baseline` is the score of. A constant puts rows in a random order.
    pub baseline: Baseline,
    pub alternatives: Vec<Alternative>,
    /// By true class, then by predicted class.
    pub confusion: Option<Vec<Vec<f64>>>,
    /// For each class that occurs, or of two classes only the positive one.
    pub curves: Option<Vec<ClassCurves>>,
    /// Of a regression, up to 1,000 evenly spaced rows. Model files leave these targets out.
    pub sample: Option<Sample>,
    /// In ranking, how many of each query's first rows are scored. 0 is all of them.
    pub at: Option<usize>,
    /// Of several targets, each one's own. The metrics above are then their means, and the verdict is
    /// the worst of theirs.
    pub targets: Option<Vec<Assessment>>,
}

string_enum! {
    /// What keeps scored rows apart from those that trained.
    #[derive(Default)]
    pub enum SplitKind {
        Random = "random",
        Group = "group",
        Time = "time",
        #[default]
        Given = "given",
    }
}

/// How the scored rows were kept apart from those that trained.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Split {
    /// `'given'` is a table or folds of your own. Under `'time'`, groups may be kept whole too.
    pub kind: SplitKind,
    /// The column that decides a `'group'` or `'time'` split.
    pub column: Option<String>,
    /// Every column whose groups were kept whole.
    pub groups: Vec<String>,
    /// The column that put the rows in order, if one did.
    pub time: Option<String>,
    /// Why this split, in whole sentences.
    pub reason: String,
}

/// Evenly spaced rows, to plot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Sample {
    pub actual: Vec<f64>,
    pub predicted: Vec<f64>,
}

/// What comes of giving a class to every row with at least some probability of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct CurvePoint {
    /// The least probability at which a row is given the class.
    pub threshold: f32,
    pub true_positives: f64,
    pub false_positives: f64,
    /// Also called recall.
    pub true_positive_rate: f64,
    pub false_positive_rate: f64,
    pub precision: f64,
}

/// Rows of like probability: its mean, and the class's true share among them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
pub struct CalibrationBin {
    pub predicted: f64,
    pub observed: f64,
    pub weight: f64,
}

/// One class against the rest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ClassCurves {
    /// Its position in `model.classes`.
    pub class_index: usize,
    /// How many rows have the class, or the sum of their weights.
    pub positives: f64,
    /// How many rows have another class, or the sum of their weights.
    pub negatives: f64,
    pub auc: f64,
    pub average_precision: f64,
    /// About 200 at most, from the highest threshold down, for ROC and precision-recall plots.
    pub points: Vec<CurvePoint>,
    /// Up to ten bins of about equal weight: the mean probability, and the class's true share.
    pub calibration: Vec<CalibrationBin>,
}
