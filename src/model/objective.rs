//! What a model was trained for, which says how its margins become predictions.

use crate::base::math::{exp_negative, sigmoid};
use crate::base::string_enum::string_enum;

string_enum! {
    /// A loss that can be trained, by XGBoost's name.
    #[derive(Default)]
    pub enum Objective {
        #[default]
        SquaredError = "reg:squarederror" | "reg:linear",
        LogisticRegression = "reg:logistic",
        Logistic = "binary:logistic",
        Softprob = "multi:softprob",
        Softmax = "multi:softmax",
        AbsoluteError = "reg:absoluteerror",
        Quantile = "reg:quantileerror",
        Poisson = "count:poisson",
        Tweedie = "reg:tweedie",
        Gamma = "reg:gamma",
        // These two are only scored, and TypeScript knows them as `ScoredObjective`.
        #[serde(skip)] LogitRaw = "binary:logitraw",
        #[serde(skip)] Hinge = "binary:hinge",
        Cox = "survival:cox",
        FailureTime = "survival:aft",
        PseudoHuber = "reg:pseudohubererror",
        SquaredLogError = "reg:squaredlogerror",
        RankPairwise = "rank:pairwise",
        RankNdcg = "rank:ndcg",
        RankMap = "rank:map",
    }
}

crate::base::typescript! {
    "/** A loss that a loaded model may have, and that cannot be trained. */\n",
    "export type ScoredObjective = 'binary:logitraw' | 'binary:hinge';"
}

/// The scale of an objective's margins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    Identity,
    Logit,
    Log,
    Softmax,
    /// 1 above 0, and otherwise 0.
    Step,
}

impl Objective {
    pub fn link(self) -> Link {
        match self {
            Self::LogisticRegression | Self::Logistic => Link::Logit,
            Self::Poisson | Self::Tweedie | Self::Gamma | Self::Cox | Self::FailureTime => {
                Link::Log
            }
            Self::Softprob | Self::Softmax => Link::Softmax,
            Self::Hinge => Link::Step,
            _ => Link::Identity,
        }
    }

    pub fn classifies(self) -> bool {
        matches!(self, Self::Logistic | Self::Softprob | Self::Softmax | Self::Hinge)
    }

    pub fn is_ranking(self) -> bool {
        matches!(self, Self::RankPairwise | Self::RankNdcg | Self::RankMap)
    }

    pub fn is_survival(self) -> bool {
        matches!(self, Self::Cox | Self::FailureTime)
    }

    /// Whether its predictions are judged by their order, and are no estimates of the labels.
    pub fn orders_rows(self) -> bool {
        self.is_ranking() || self.is_survival()
    }

    /// In survival, numbers that are higher for the rows whose events should come sooner.
    pub fn risks(self, margins: &[f32]) -> Vec<f64> {
        let sign = if self == Self::Cox { 1.0 } else { -1.0 };
        margins.iter().map(|&margin| sign * f64::from(margin) + 0.0).collect()
    }
}

impl Link {
    pub fn starting_margin(self, base_score: f32) -> f32 {
        match self {
            // In single precision, as XGBoost does it: near 1, doubles give another margin.
            Self::Logit => -libm::logf(1.0 / clamp_probability(base_score) - 1.0),
            Self::Log => libm::logf(base_score),
            Self::Identity | Self::Softmax | Self::Step => base_score,
        }
    }

    /// Turns one row's margins into its predictions.
    pub fn transform(self, margins: &mut [f32]) {
        match self {
            Self::Identity => {}
            Self::Logit => margins.iter_mut().for_each(|margin| *margin = sigmoid(*margin)),
            Self::Log => margins.iter_mut().for_each(|margin| *margin = libm::expf(*margin)),
            Self::Step => margins.iter_mut().for_each(|margin| *margin = (*margin > 0.0).into()),
            Self::Softmax => {
                let max = margins.iter().copied().fold(f32::MIN, f32::max);
                margins.iter_mut().for_each(|margin| *margin = exp_negative(*margin - max));
                let sum: f32 = margins.iter().sum();
                margins.iter_mut().for_each(|margin| *margin /= sum);
            }
        }
    }
}

pub fn clamp_probability(probability: f32) -> f32 {
    probability.clamp(1e-6, 1.0 - 1e-6)
}
