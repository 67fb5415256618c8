//! What a model was trained for, which says how its margins become predictions.

use serde::{Deserialize, Serialize};

use crate::base::math::{exp_negative, sigmoid};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Objective {
    #[default]
    #[serde(rename = "reg:squarederror", alias = "reg:linear")]
    SquaredError,
    #[serde(rename = "reg:logistic")]
    LogisticRegression,
    #[serde(rename = "binary:logistic")]
    Logistic,
    #[serde(rename = "multi:softprob")]
    Softprob,
    #[serde(rename = "multi:softmax")]
    Softmax,
    #[serde(rename = "reg:absoluteerror")]
    AbsoluteError,
    #[serde(rename = "reg:quantileerror")]
    Quantile,
    #[serde(rename = "count:poisson")]
    Poisson,
    #[serde(rename = "reg:tweedie")]
    Tweedie,
    #[serde(rename = "reg:gamma")]
    Gamma,
    // The rest are scored, and not trained.
    #[serde(rename = "binary:logitraw")]
    LogitRaw,
    #[serde(rename = "binary:hinge")]
    Hinge,
    #[serde(rename = "survival:cox")]
    Cox,
    #[serde(rename = "survival:aft")]
    FailureTime,
    #[serde(rename = "reg:pseudohubererror")]
    PseudoHuber,
    #[serde(rename = "reg:squaredlogerror")]
    SquaredLogError,
    #[serde(rename = "rank:pairwise")]
    RankPairwise,
    #[serde(rename = "rank:ndcg")]
    RankNdcg,
    #[serde(rename = "rank:map")]
    RankMap,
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
