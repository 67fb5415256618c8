//! What training minimises, and where it starts.

use std::collections::BTreeMap;

use super::booster::Labels;
use crate::base::math::sigmoid;
use crate::model::objective::clamp_probability;
use crate::model::{Metric, Objective, Params, Strings};

/// Objectives that differ only in name or in a setting share a loss.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loss {
    Squared,
    Logistic,
    Softmax,
    Absolute,
    Quantile,
    Poisson,
    /// The gamma loss is this at a power of 2.
    Tweedie,
}

impl Objective {
    pub(super) const TRAINED: &str = "reg:squarederror, reg:absoluteerror, reg:quantileerror, \
        count:poisson, reg:tweedie, reg:gamma, reg:logistic, binary:logistic, multi:softprob or \
        multi:softmax";

    /// `None` for an objective that is only scored.
    pub(super) fn loss(self) -> Option<Loss> {
        Some(match self {
            Self::SquaredError => Loss::Squared,
            Self::LogisticRegression | Self::Logistic => Loss::Logistic,
            Self::Softprob | Self::Softmax => Loss::Softmax,
            Self::AbsoluteError => Loss::Absolute,
            Self::Quantile => Loss::Quantile,
            Self::Poisson => Loss::Poisson,
            Self::Tweedie | Self::Gamma => Loss::Tweedie,
            _ => return None,
        })
    }

    /// The metrics that suit it, the default first.
    pub(super) fn metrics(self) -> &'static [Metric] {
        use Metric::*;
        match self {
            Self::LogisticRegression => &[Rmse, Mae, Logloss],
            Self::Logistic => &[Logloss, Error, Auc, Aucpr, Rmse, Mae],
            Self::Softprob | Self::Softmax => &[Mlogloss, Merror],
            Self::AbsoluteError => &[Mae, Rmse],
            Self::Quantile => &[Quantile, Mae, Rmse],
            Self::Poisson => &[PoissonNloglik, Rmse, Mae],
            Self::Tweedie => &[TweedieNloglik, Rmse, Mae],
            Self::Gamma => &[GammaDeviance, Rmse, Mae],
            _ => &[Rmse, Mae],
        }
    }

    /// What its labels must be, if this one is not.
    pub(super) fn demands_of(self, label: f32) -> Option<&'static str> {
        match self {
            Self::LogisticRegression | Self::Logistic if !(0.0..=1.0).contains(&label) => {
                Some("0 to 1")
            }
            Self::Poisson | Self::Tweedie if label < 0.0 => Some("0 or more"),
            Self::Gamma if label <= 0.0 => Some("more than 0"),
            _ => None,
        }
    }
}

impl Params {
    pub(super) fn loss(&self) -> Loss {
        self.objective.loss().expect("the options refuse an objective with no loss")
    }

    /// The quantile that an output aims at, for the losses whose leaves are quantiles of residuals.
    pub(super) fn quantile(&self, output: usize) -> Option<f32> {
        let given = self.quantile_alpha.as_ref().map(|alphas| alphas[output] as f32);
        given.or((self.loss() == Loss::Absolute).then_some(0.5))
    }

    pub(super) fn power(&self) -> f32 {
        self.tweedie_variance_power.unwrap_or(2.0) as f32
    }

    /// The constant that each output starts from, on the scale that a model file stores it.
    pub(super) fn starting_scores(&self, outputs: usize, labels: &Labels) -> Vec<f32> {
        if let Some(score) = self.base_score {
            return vec![score as f32; outputs];
        }
        let rows = || (0..labels.training_rows).map(|row| (labels.values[row], labels.weight(row)));
        let sum = |term: &dyn Fn(f64) -> f64| -> f64 {
            rows().map(|(label, weight)| f64::from(weight) * term(label.into())).sum()
        };
        let total = sum(&|_| 1.0);
        match self.loss() {
            Loss::Absolute | Loss::Quantile => {
                let of = |alpha| quantile(rows().collect(), alpha, labels.weights.is_some());
                (0..outputs).filter_map(|output| self.quantile(output).map(of)).collect()
            }
            Loss::Softmax => {
                let mut sums = vec![0.0; outputs];
                rows().for_each(|(label, weight)| sums[label as usize] += f64::from(weight));
                let logs: Vec<f64> = sums.iter().map(|sum| libm::log(sum / total + 1e-6)).collect();
                let mean = logs.iter().sum::<f64>() / outputs as f64;
                logs.iter().map(|log| (log - mean) as f32).collect()
            }
            // As in XGBoost, one Newton step from an even chance.
            Loss::Logistic if self.scale_pos_weight != 1.0 => {
                let scale = |label| {
                    if label == f64::from(labels.positive) { self.scale_pos_weight } else { 1.0 }
                };
                let step =
                    sum(&|label| scale(label) * (label - 0.5)) / sum(&|label| scale(label) / 4.0);
                vec![sigmoid(step as f32)]
            }
            Loss::Logistic => vec![clamp_probability((sum(&|label| label) / total) as f32)],
            Loss::Squared => vec![(sum(&|label| label) / total) as f32],
            Loss::Poisson | Loss::Tweedie => {
                vec![((sum(&|label| label) / total) as f32).max(f32::MIN_POSITIVE)]
            }
        }
    }

    /// The objective's parameter object in XGBoost's file.
    pub(super) fn objective_settings(
        &self,
        outputs: usize,
        positive: f32,
    ) -> BTreeMap<String, Strings> {
        let (object, key, value) = match self.objective {
            Objective::AbsoluteError => return BTreeMap::new(),
            Objective::Softprob | Objective::Softmax => {
                ("softmax_multiclass_param", "num_class", outputs.to_string())
            }
            Objective::Quantile => {
                let alphas: Vec<String> =
                    self.quantile_alpha.iter().flatten().map(f64::to_string).collect();
                ("quantile_loss_param", "quantile_alpha", format!("[{}]", alphas.join(",")))
            }
            Objective::Poisson => {
                ("poisson_regression_param", "max_delta_step", self.max_delta_step.to_string())
            }
            Objective::Tweedie => {
                ("tweedie_regression_param", "tweedie_variance_power", self.power().to_string())
            }
            // XGBoost can only scale the second class.
            Objective::Logistic if positive == 0.0 => {
                ("reg_loss_param", "scale_pos_weight", self.scale_pos_weight.recip().to_string())
            }
            _ => ("reg_loss_param", "scale_pos_weight", self.scale_pos_weight.to_string()),
        };
        BTreeMap::from([(object.to_owned(), Strings::from([(key.to_owned(), value)]))])
    }
}

/// The quantile of at least one `(value, weight)`, by XGBoost's two rules: with weights it is one of
/// the values, and without it lies between two.
pub fn quantile(mut pairs: Vec<(f32, f32)>, alpha: f32, is_weighted: bool) -> f32 {
    let order = |a: &(f32, f32), b: &(f32, f32)| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1));
    if is_weighted {
        pairs.sort_unstable_by(order);
        let mut left = f64::from(alpha) * pairs.iter().map(|pair| f64::from(pair.1)).sum::<f64>();
        let reached = pairs.iter().position(|pair| {
            left -= f64::from(pair.1);
            left <= 0.0
        });
        return pairs[reached.unwrap_or(pairs.len() - 1)].0;
    }
    let position =
        (f64::from(alpha) * (pairs.len() + 1) as f64 - 1.0).clamp(0.0, (pairs.len() - 1) as f64);
    let (_, &mut (low, _), above) = pairs.select_nth_unstable_by(position as usize, order);
    let high = above.iter().map(|pair| pair.0).reduce(f32::min).unwrap_or(low);
    (f64::from(low) + position.fract() * (f64::from(high) - f64::from(low))) as f32
}
