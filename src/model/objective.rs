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
        // These are only scored, and TypeScript knows them as `ScoredObjective`.
        #[serde(skip)] LogitRaw = "binary:logitraw",
        #[serde(skip)] Hinge = "binary:hinge",
        #[serde(skip)] Cox = "survival:cox",
        #[serde(skip)] FailureTime = "survival:aft",
        #[serde(skip)] PseudoHuber = "reg:pseudohubererror",
        #[serde(skip)] SquaredLogError = "reg:squaredlogerror",
        #[serde(skip)] RankPairwise = "rank:pairwise",
        #[serde(skip)] RankNdcg = "rank:ndcg",
        #[serde(skip)] RankMap = "rank:map",
    }
}

crate::base::typescript! {
    "/** A loss that a loaded model may have, and that cannot be trained. */\n",
    "export type ScoredObjective = 'binary:logitraw' | 'binary:hinge' | 'survival:cox' | 'survival:aft' ",
    "| 'reg:pseudohubererror' | 'reg:squaredlogerror' | 'rank:pairwise' | 'rank:ndcg' | 'rank:map';"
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
