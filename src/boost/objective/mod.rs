//! What training minimises. Each loss is one file, behind [`Loss`].

mod absolute_error;
mod cox;
mod failure_time;
mod intercept;
mod lambda_rank;
mod logistic;
mod noise;
mod poisson;
mod pseudo_huber;
mod quantile_error;
mod softmax;
mod squared_error;
mod squared_log_error;
mod tweedie;

use std::collections::BTreeMap;

use super::booster::Labels;
use super::margins::Strip;
use super::on_demand::OnDemand;
use crate::model::{Metric, Objective, Params, Strings};
use crate::tree::Gradient;
pub use cox::{by_time, risk_sets};
pub use intercept::scores_after_offsets;
pub use noise::Noise;
pub use quantile_error::quantile;
pub use squared_log_error::log_miss;

const MIN_HESSIAN: f32 = 1e-16;

impl Objective {
    /// `None` for an objective that is only scored.
    pub(super) fn loss(self) -> Option<&'static dyn Loss> {
        self.common_loss().or_else(|| (OnDemand::get().loss)(self))
    }

    pub(super) fn common_loss(self) -> Option<&'static dyn Loss> {
        Some(match self {
            Self::SquaredError => &squared_error::SquaredError,
            Self::LogisticRegression | Self::Logistic => &logistic::Logistic,
            Self::Softprob | Self::Softmax => &softmax::Softmax,
            _ => return None,
        })
    }

    pub(super) fn rare_loss(self) -> Option<&'static dyn Loss> {
        Some(match self {
            Self::AbsoluteError => &absolute_error::AbsoluteError,
            Self::Quantile => &quantile_error::QuantileError,
            Self::Poisson => &poisson::Poisson,
            Self::Tweedie => &tweedie::Tweedie,
            Self::Gamma => &tweedie::Gamma,
            Self::PseudoHuber => &pseudo_huber::PseudoHuber,
            Self::SquaredLogError => &squared_log_error::SquaredLogError,
            Self::Cox => &cox::Cox,
            Self::FailureTime => &failure_time::FailureTime,
            Self::RankPairwise => &lambda_rank::LambdaRank(Self::RankPairwise),
            Self::RankNdcg => &lambda_rank::LambdaRank(Self::RankNdcg),
            Self::RankMap => &lambda_rank::LambdaRank(Self::RankMap),
            _ => return None,
        })
    }
}

pub(super) trait Loss: Sync {
    /// The metrics that suit it, the default first.
    fn metrics(&self, params: &Params) -> &'static [Metric];

    /// Fills in the first and second derivative for each row, before weights.
    fn gradients(&self, rows: Strip, output: usize, out: &mut [Gradient]);

    /// Whether a row's gradient depends on other rows. [`Loss::gradients`] then gets all of them at
    /// once, and applies their weights.
    fn couples_rows(&self) -> bool {
        false
    }

    /// Whether it is smooth and measures a fit, so that it can fit an additive model and weigh a blend.
    fn is_likelihood(&self) -> bool {
        true
    }

    /// What its labels must be, if this one is not.
    fn demands_of(&self, _label: f32) -> Option<&'static str> {
        None
    }

    /// The constant that each output starts from, on the scale that a model file stores it.
    fn base_scores(&self, labels: &Labels, _params: &Params, _outputs: usize) -> Vec<f32> {
        vec![labels.mean() as f32]
    }

    /// For a loss whose leaves are a quantile of their residuals, and no Newton step: which one.
    fn leaf_quantile(&self, _params: &Params, _output: usize) -> Option<f32> {
        None
    }

    /// Sets its own parameters to XGBoost's defaults, or to what a continued model has `stored`.
    fn set_defaults(&self, _params: &mut Params, _stored: &dyn Fn(&str) -> Option<f64>) {}

    /// Under automatic rounds, sets its own parameters to what suits the labels.
    fn suit(&self, _params: &mut Params, _labels: &Labels) {}

    /// The size of one row's hessian and of its squared step, by which automatic settings give the
    /// same model whatever the units of the target.
    fn units(&self, _labels: &Labels, _params: &Params) -> (f64, f64) {
        (1.0, 1.0)
    }

    /// The object, key and value of each of its parameters in XGBoost's file.
    fn settings(&self, params: &Params, _outputs: usize, _labels: &Labels) -> Vec<Setting> {
        vec![("reg_loss_param", "scale_pos_weight", params.scale_pos_weight.to_string())]
    }
}

pub(super) type Setting = (&'static str, &'static str, String);

impl Params {
    pub(super) fn loss(&self) -> &'static dyn Loss {
        self.objective.loss().expect("the options refuse an objective with no loss")
    }

    pub(super) fn starting_scores(&self, outputs: usize, labels: &Labels) -> Vec<f32> {
        match self.base_score {
            Some(score) => vec![score as f32; outputs],
            None if labels.info.offsets.is_empty() => {
                self.loss().base_scores(labels, self, outputs)
            }
            None => (OnDemand::get().scores_after_offsets)(labels, self, outputs),
        }
    }

    pub(super) fn has_likelihood(&self) -> bool {
        self.loss().is_likelihood() && !self.has_custom_objective()
    }

    pub(super) fn objective_settings(
        &self,
        outputs: usize,
        labels: &Labels,
    ) -> BTreeMap<String, Strings> {
        let mut settings = BTreeMap::<_, Strings>::new();
        for (object, key, value) in self.loss().settings(self, outputs, labels) {
            settings.entry(object.to_owned()).or_default().insert(key.to_owned(), value);
        }
        settings
    }
}

#[inline(always)]
fn floor_hessian(h: f32) -> f32 {
    if h < MIN_HESSIAN { MIN_HESSIAN } else { h }
}
