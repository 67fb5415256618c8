//! From the options that a user gave to the settings that a run really uses.

use super::TrainOptions;
use super::dataset::Dataset;
use super::on_demand::OnDemand;
use crate::base::error::{Code, Error, Result};
use crate::model::params::{MIN_GAIN, UNWATCHED_ROUNDS};
use crate::model::{Feature, Objective, Params};

/// `rounds: 'auto'` runs at most this many rounds, and waits this many for a better score.
pub const AUTO_ROUNDS: usize = 2000;
const AUTO_PATIENCE: usize = 30;
/// With fewer, a node would too often be left with no useful feature.
const MIN_FEATURES_TO_SAMPLE: usize = 6;

impl Params {
    /// `vary` changes the defaults, and what the user gave then wins.
    pub(super) fn resolve(
        given: &TrainOptions,
        data: &Dataset,
        vary: &dyn Fn(Self) -> Self,
    ) -> Result<Self> {
        let is_watched = data.labels.validation_rows() > 0;
        let stops_by_itself = given.params.rounds.is_none() && is_watched;
        let earlier = given.from.as_deref();
        let base = earlier
            .and_then(|model| model.params.clone())
            .unwrap_or_else(|| Self::suited_to(given, data));
        let mut params = vary(Self {
            objective: data.objective,
            rounds: if is_watched { AUTO_ROUNDS } else { UNWATCHED_ROUNDS },
            early_stopping_rounds: stops_by_itself.then_some(AUTO_PATIENCE),
            ..base
        })
        .overridden_by(&given.params);
        // Whatever was asked for, it says whether this fit is the second one.
        params.refit = false;
        if params.early_stopping_rounds.is_some() && !is_watched {
            let message = "earlyStoppingRounds needs rows to watch. Give validation a table or a share such as 0.2.";
            return Err(Error::new(Code::BadParameter, message));
        }
        if given.needs_extras {
            (OnDemand::get().complete_params)(&mut params, given, data)?;
        }
        Ok(params)
    }

    /// For a linear model. It needs a likelihood, and so predicts the mean under any other loss.
    pub(super) fn for_linear(given: &TrainOptions, data: &Dataset) -> Self {
        let mut params = Self::suited_to(given, data).overridden_by(&given.params);
        params.objective = data.objective;
        if given.needs_extras {
            // Any error is met when the trees' settings are resolved.
            _ = (OnDemand::get().complete_params)(&mut params, given, data);
        }
        if !params.loss().is_likelihood() {
            (params.objective, params.quantile_alpha) = (Objective::SquaredError, None);
        }
        Self { eval_metric: params.loss().metrics(&params)[0], ..params }
    }

    /// The defaults, before any given setting.
    fn suited_to(given: &TrainOptions, data: &Dataset) -> Self {
        let objective = data.objective;
        let stored = |key: &str| given.from.as_ref().and_then(|model| model.setting(key));
        let number = |key: &str| stored(key)?.first().copied();
        let mut xgboosts = Self {
            objective,
            scale_pos_weight: number("scale_pos_weight").unwrap_or(1.0),
            quantile_alpha: stored("quantile_alpha"),
            ..Self::default()
        };
        let loss = xgboosts.loss();
        xgboosts.eval_metric = loss.metrics(&xgboosts)[0];
        loss.set_defaults(&mut xgboosts, &number);
        if given.params.rounds.is_some() {
            return xgboosts;
        }
        // Chosen on the tuning tables of benches/accuracy.
        let is_sampled = data.labels.validation_rows() > 0;
        if given.from.is_none() {
            xgboosts.aft_loss_distribution =
                given.params.aft_loss_distribution.unwrap_or(xgboosts.aft_loss_distribution);
            loss.suit(&mut xgboosts, &data.labels);
        }
        let (size, variance) =
            loss.units(&data.labels, &xgboosts.clone().overridden_by(&given.params));
        let hessian = data.labels.sum(&|_| 1.0) / data.labels.training_rows as f64 * size;
        Self {
            eta: if data.labels.training_rows < 10_000 { 0.05 } else { 0.1 },
            subsample: if is_sampled { 0.8 } else { 1.0 },
            colsample_bynode: if is_sampled && data.features.len() >= MIN_FEATURES_TO_SAMPLE {
                0.5
            } else {
                1.0
            },
            // A tail's quantile in a small leaf is mostly noise.
            max_depth: if objective == Objective::Quantile { 3 } else { xgboosts.max_depth },
            cat_smoothing: 1.0,
            neutral_missing: true,
            lambda: hessian,
            min_child_weight: hessian,
            min_gain: MIN_GAIN * hessian * variance,
            ..xgboosts
        }
    }

    pub(super) fn trends(&self, features: &[Feature]) -> Vec<i8> {
        features
            .iter()
            .map(|it| self.monotone_constraints.get(&it.name).copied().unwrap_or(0))
            .collect()
    }
}
