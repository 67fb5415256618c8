//! From the options that a user gave to the settings that a run really uses.

use std::collections::BTreeMap;

use super::TrainOptions;
use super::dataset::Dataset;
use super::options::Monotone;
use crate::base::compact::CollectTree;
use crate::base::error::{Code, Error, Result, closest, plural, quote};
use crate::model::features::columns::by_column;
use crate::model::objective::Link;
use crate::model::params::{MIN_GAIN, UNWATCHED_ROUNDS};
use crate::model::{Encoding, Feature, Metric, Model, Objective, Params};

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
        if let Some(trends) = &given.monotone_constraints {
            params.monotone_constraints = by_name(trends, &data.features)?;
        }
        let held_out = &data.labels.values[data.labels.training_rows..];
        let conflict = params.misfit(earlier).or_else(|| params.unwatchable(held_out));
        conflict.map_or(Ok(params), |message| Err(Error::new(Code::BadParameter, message)))
    }

    /// For a linear model. It needs a smooth loss, and so predicts the mean in place of a quantile.
    pub(super) fn for_linear(given: &TrainOptions, data: &Dataset) -> Self {
        let mut params = Self::suited_to(given, data).overridden_by(&given.params);
        params.objective = data.objective;
        if matches!(params.objective, Objective::Quantile | Objective::AbsoluteError) {
            (params.objective, params.quantile_alpha) = (Objective::SquaredError, None);
        }
        let trends =
            given.monotone_constraints.as_ref().and_then(|it| by_name(it, &data.features).ok());
        Self {
            eval_metric: params.loss().metrics(&params)[0],
            monotone_constraints: trends.unwrap_or_default(),
            ..params
        }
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

    /// What does not go with the objective, or with the model to continue.
    fn misfit(&self, earlier: Option<&Model>) -> Option<String> {
        let (objective, link) = (self.objective, self.objective.link());
        let alphas = self.quantile_alpha.as_deref().unwrap_or_default();
        let suited = self.loss().metrics(self);
        let needs = |option: &str, owner: &str| {
            Some(format!("{option} goes with the objective {owner}, not {objective}."))
        };
        let score = self.base_score.map(|score| score as f32);
        if !suited.contains(&self.eval_metric) {
            let suited: Vec<String> = suited.iter().map(Metric::to_string).collect();
            let (metric, suited) = (self.eval_metric, suited.join(", "));
            Some(format!("evalMetric {metric} does not suit {objective}. Use one of {suited}."))
        } else if objective == Objective::Quantile && alphas.is_empty() {
            Some(format!("{objective} needs quantileAlpha, such as 0.9 or [0.1, 0.5, 0.9]."))
        } else if objective != Objective::Quantile && self.quantile_alpha.is_some() {
            needs("quantileAlpha", "reg:quantileerror")
        } else if self.objective != Objective::Tweedie && self.tweedie_variance_power.is_some() {
            needs("tweedieVariancePower", "reg:tweedie")
        } else if link != Link::Logit && self.scale_pos_weight != 1.0 {
            needs("scalePosWeight", "binary:logistic")
        } else if link == Link::Logit && score.is_some_and(|score| score <= 0.0 || score >= 1.0) {
            Some(format!("baseScore must be above 0 and below 1 for {objective}, not {}.", score?))
        } else if link == Link::Log && score.is_some_and(|score| score <= 0.0) {
            Some(format!("baseScore must be above 0 for {objective}, not {}.", score?))
        } else if link != Link::Softmax && earlier?.outputs() != alphas.len().max(1) {
            Some(format!(
                "The model to continue has {}, and this run would not.",
                plural(earlier?.outputs(), "output")
            ))
        } else {
            let differs = score? != earlier?.base_score[0];
            differs.then(|| {
                "baseScore cannot change when a model is continued. Leave it out.".to_owned()
            })
        }
    }

    fn unwatchable(&self, held_out: &[f32]) -> Option<String> {
        let is_all = |class: f32| held_out.iter().all(|&label| label == class);
        if held_out.is_empty() {
            let message = "earlyStoppingRounds needs rows to watch. Give validation a table or a share such as 0.2.";
            return self.early_stopping_rounds.map(|_| message.to_owned());
        }
        (self.eval_metric.ranks() && (is_all(0.0) || is_all(1.0))).then(|| {
            format!(
                "evalMetric {} ranks one class against the other, but the validation rows hold only \
                 one. Give validation rows of both, or use logloss.",
self.eval_metric
            )
        })
    }

    pub(super) fn trends(&self, features: &[Feature]) -> Vec<i8> {
        features
            .iter()
            .map(|it| self.monotone_constraints.get(&it.name).copied().unwrap_or(0))
            .collect()
    }
}

fn by_name(given: &Monotone, features: &[Feature]) -> Result<BTreeMap<String, i8>> {
    let columns: BTreeMap<&str, &Feature> =
        by_column(features).map(|group| &group[0]).map(|it| (it.name.as_str(), it)).collect_tree();
    let mut trends = match given {
        Monotone::Named(trends) => trends.clone(),
        Monotone::Listed(trends) if trends.len() == columns.len() || trends.is_empty() => {
            by_column(features)
                .map(|group| group[0].name.clone())
                .zip(trends.iter().copied())
                .collect_tree()
        }
        Monotone::Listed(trends) => {
            let message = format!(
                "monotoneConstraints lists {}, but the model reads {}. Name them instead, as in {{ size: 1 }}.",
                plural(trends.len(), "trend"),
                plural(columns.len(), "column")
            );
            return Err(Error::new(Code::BadParameter, message));
        }
    };
    for (name, &trend) in &trends {
        let (code, problem) = match columns.get(name.as_str()) {
            Some(feature) if trend == 0 || feature.encoding == Encoding::Number => continue,
            Some(_) => (Code::BadParameter, "which is no column of numbers.".to_owned()),
            None => {
                let close = closest(name, columns.keys().copied());
                let hint = close.map(|close| format!(" Did you mean {}?", quote(close)));
                (
                    Code::UnknownColumn,
                    format!("which the model does not read.{}", hint.unwrap_or_default()),
                )
            }
        };
        return Err(Error::new(
            code,
            format!("monotoneConstraints names {}, {problem}", quote(name)),
        )
        .in_column(name));
    }
    trends.retain(|_, trend| *trend != 0);
    Ok(trends)
}
