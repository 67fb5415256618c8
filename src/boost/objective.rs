//! What training minimises: where it starts, and how margins become predictions.

use serde::{Deserialize, Serialize};

use super::Metric;
use super::math::{exp_negative, sigmoid};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Objective {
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
}

/// Objectives that differ only in name share a loss.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loss {
    Squared,
    Logistic,
    Softmax,
}

impl Objective {
    pub(super) fn loss(self) -> Loss {
        match self {
            Self::SquaredError => Loss::Squared,
            Self::LogisticRegression | Self::Logistic => Loss::Logistic,
            Self::Softprob | Self::Softmax => Loss::Softmax,
        }
    }

    pub fn classifies(self) -> bool {
        matches!(self, Self::Logistic | Self::Softprob | Self::Softmax)
    }

    /// The metrics that suit it, the default first.
    pub(super) fn metrics(self) -> &'static [Metric] {
        use Metric::{Auc, Error, Logloss, Mae, Merror, Mlogloss, Rmse};
        match self {
            Self::SquaredError => &[Rmse, Mae],
            Self::LogisticRegression => &[Rmse, Mae, Logloss],
            Self::Logistic => &[Logloss, Error, Auc, Rmse, Mae],
            Self::Softprob | Self::Softmax => &[Mlogloss, Merror],
        }
    }
}

impl Loss {
    /// The best constant for each output, on the scale that a model file stores it.
    pub fn base_score(self, outputs: usize, labels: &[f32], weights: Option<&[f32]>) -> Vec<f32> {
        let mut sums = vec![0.0; outputs];
        let mut total = 0.0;
        for (row, &label) in labels.iter().enumerate() {
            let weight = weights.map_or(1.0, |weights| f64::from(weights[row]));
            total += weight;
            match self {
                Self::Softmax => sums[label as usize] += weight,
                _ => sums[0] += weight * f64::from(label),
            }
        }
        match self {
            Self::Squared => vec![(sums[0] / total) as f32],
            Self::Logistic => vec![clamp_probability((sums[0] / total) as f32)],
            Self::Softmax => {
                let logs: Vec<f64> = sums.iter().map(|sum| libm::log(sum / total + 1e-6)).collect();
                let mean = logs.iter().sum::<f64>() / outputs as f64;
                logs.iter().map(|log| (log - mean) as f32).collect()
            }
        }
    }

    pub fn starting_margin(self, base_score: f32) -> f32 {
        match self {
            // In single precision, as XGBoost does it: near 1, doubles give another margin.
            Self::Logistic => -libm::logf(1.0 / clamp_probability(base_score) - 1.0),
            _ => base_score,
        }
    }

    /// Turns one row's margins into its predictions.
    pub fn transform(self, margins: &mut [f32]) {
        match self {
            Self::Squared => {}
            Self::Logistic => margins[0] = sigmoid(margins[0]),
            Self::Softmax => {
                let max = margins.iter().copied().fold(f32::MIN, f32::max);
                margins.iter_mut().for_each(|margin| *margin = exp_negative(*margin - max));
                let sum: f32 = margins.iter().sum();
                margins.iter_mut().for_each(|margin| *margin /= sum);
            }
        }
    }
}

fn clamp_probability(probability: f32) -> f32 {
    probability.clamp(1e-6, 1.0 - 1e-6)
}
