//! From the options that a user gave to the settings that a run really uses.

use std::collections::BTreeMap;

use super::TrainOptions;
use super::booster::Labels;
use super::dataset::Dataset;
use super::loss::Loss;
use super::options::Monotone;
use crate::base::error::{Code, Error, Result, closest, plural, quote};
use crate::base::variant_names::name_of;
use crate::model::features::columns::by_column;
use crate::model::params::{GrowPolicy, MIN_GAIN, TreeMethod, UNWATCHED_ROUNDS};
use crate::model::{Encoding, Feature, Metric, Model, Objective, Params};
use crate::tree::{MAX_DEPTH, TreeParams};

/// `rounds: 'auto'` runs at most this many rounds, and waits this many for a better score.
const AUTO_ROUNDS: usize = 2000;
const AUTO_PATIENCE: usize = 30;
/// With fewer, a node would too often be left with no useful feature.
const MIN_FEATURES_TO_SAMPLE: usize = 6;

impl Params {
    pub(super) fn resolve(given: &TrainOptions, data: &Dataset) -> Result<Self> {
        let is_watched = data.labels.validation_rows() > 0;
        let stops_by_itself = given.rounds.is_none() && is_watched;
        let earlier = given.from.as_deref();
        let base = earlier
            .and_then(|model| model.params.clone())
            .unwrap_or_else(|| Self::suited_to(given, data));
        let params = Self {
            objective: data.objective,
            rounds: given.rounds.unwrap_or(if is_watched { AUTO_ROUNDS } else { UNWATCHED_ROUNDS }),
            eta: given.eta.unwrap_or(base.eta),
            tree_method: given.tree_method.unwrap_or(base.tree_method),
            grow_policy: given.grow_policy.unwrap_or(base.grow_policy),
            max_depth: given.max_depth.unwrap_or(base.max_depth),
            max_leaves: given.max_leaves.unwrap_or(base.max_leaves),
            min_child_weight: given.min_child_weight.unwrap_or(base.min_child_weight),
            lambda: given.lambda.unwrap_or(base.lambda),
            alpha: given.alpha.unwrap_or(base.alpha),
            gamma: given.gamma.unwrap_or(base.gamma),
            min_gain: given.min_gain.unwrap_or(base.min_gain),
            neutral_missing: given.neutral_missing.unwrap_or(base.neutral_missing),
            max_delta_step: given.max_delta_step.unwrap_or(base.max_delta_step),
            scale_pos_weight: given.scale_pos_weight.unwrap_or(base.scale_pos_weight),
            subsample: given.subsample.unwrap_or(base.subsample),
            colsample_bytree: given.colsample_bytree.unwrap_or(base.colsample_bytree),
            colsample_bylevel: given.colsample_bylevel.unwrap_or(base.colsample_bylevel),
            colsample_bynode: given.colsample_bynode.unwrap_or(base.colsample_bynode),
            max_bin: given.max_bin.unwrap_or(base.max_bin),
            max_cat_to_onehot: given.max_cat_to_onehot.unwrap_or(base.max_cat_to_onehot),
            max_cat_threshold: given.max_cat_threshold.unwrap_or(base.max_cat_threshold),
            cat_smoothing: given.cat_smoothing.unwrap_or(base.cat_smoothing),
            monotone_constraints: match &given.monotone_constraints {
                Some(trends) => by_name(trends, &data.features)?,
                None => base.monotone_constraints,
            },
            quantile_alpha: given.quantile_alpha.clone().or(base.quantile_alpha),
            tweedie_variance_power: given.tweedie_variance_power.or(base.tweedie_variance_power),
            seed: given.seed.unwrap_or(base.seed),
            eval_metric: given.eval_metric.unwrap_or(base.eval_metric),
            early_stopping_rounds: given
                .early_stopping_rounds
                .or(stops_by_itself.then_some(AUTO_PATIENCE)),
            refit: false,
            base_score: given.base_score.or(base.base_score),
        };
        let held_out = &data.labels.values[data.labels.training_rows..];
        let conflict = params.misfit(earlier).or_else(|| params.unwatchable(held_out));
        conflict.map_or(Ok(params), |message| Err(Error::new(Code::BadParameter, message)))
    }

    /// The defaults, before any given setting.
    fn suited_to(given: &TrainOptions, data: &Dataset) -> Self {
        let objective = data.objective;
        let stored = |key| given.from.as_ref().and_then(|model| model.setting(key));
        let number =
            |key, default| stored(key).and_then(|it| it.first().copied()).unwrap_or(default);
        let xgboosts = Self {
            eval_metric: objective.metrics()[0],
            max_delta_step: if objective == Objective::Poisson {
                number("max_delta_step", 0.7)
            } else {
                0.0
            },
            scale_pos_weight: number("scale_pos_weight", 1.0),
            quantile_alpha: stored("quantile_alpha"),
            tweedie_variance_power: (objective == Objective::Tweedie)
                .then(|| number("tweedie_variance_power", 1.5)),
            ..Self::default()
        };
        if given.rounds.is_some() {
            return xgboosts;
        }
        // Chosen on the tuning tables of benches/accuracy-tables.mjs.
        let is_sampled = data.labels.validation_rows() > 0;
        let power = given.tweedie_variance_power.or(xgboosts.tweedie_variance_power);
        let (hessian, variance) = units(objective, power, &data.labels);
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
        let (objective, loss) = (name_of(self.objective), self.loss());
        let alphas = self.quantile_alpha.as_deref().unwrap_or_default();
        let suited = if alphas.len() > 1 { &[Metric::Quantile] } else { self.objective.metrics() };
        let needs = |option: &str, owner: &str| {
            Some(format!("{option} goes with the objective {owner}, not {objective}."))
        };
        let score = self.base_score.map(|score| score as f32);
        if !suited.contains(&self.eval_metric) {
            let suited: Vec<String> = suited.iter().map(name_of).collect();
            let (metric, suited) = (name_of(self.eval_metric), suited.join(", "));
            Some(format!("evalMetric {metric} does not suit {objective}. Use one of {suited}."))
        } else if loss == Loss::Quantile && alphas.is_empty() {
            Some(format!("{objective} needs quantileAlpha, such as 0.9 or [0.1, 0.5, 0.9]."))
        } else if loss != Loss::Quantile && self.quantile_alpha.is_some() {
            needs("quantileAlpha", "reg:quantileerror")
        } else if self.objective != Objective::Tweedie && self.tweedie_variance_power.is_some() {
            needs("tweedieVariancePower", "reg:tweedie")
        } else if loss != Loss::Logistic && self.scale_pos_weight != 1.0 {
            needs("scalePosWeight", "binary:logistic")
        } else if loss == Loss::Logistic && score.is_some_and(|score| score <= 0.0 || score >= 1.0)
        {
            Some(format!("baseScore must be above 0 and below 1 for {objective}, not {}.", score?))
        } else if matches!(loss, Loss::Poisson | Loss::Tweedie)
            && score.is_some_and(|score| score <= 0.0)
        {
            Some(format!("baseScore must be above 0 for {objective}, not {}.", score?))
        } else if loss != Loss::Softmax && earlier?.outputs() != alphas.len().max(1) {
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
                name_of(self.eval_metric)
            )
        })
    }

    pub(super) fn trends(&self, features: &[Feature]) -> Vec<i8> {
        features
            .iter()
            .map(|it| self.monotone_constraints.get(&it.name).copied().unwrap_or(0))
            .collect()
    }

    pub(super) fn for_trees(&self, monotone: Vec<i8>) -> TreeParams {
        // XGBoost holds these as 32-bit floats.
        let narrow = |value: f64| f64::from(value as f32);
        TreeParams {
            prunes: self.tree_method == TreeMethod::Exact,
            is_leaf_wise: self.grow_policy == GrowPolicy::Lossguide,
            max_leaves: self.max_leaves,
            max_delta_step: self.max_delta_step as f32,
            monotone,
            min_gain: self.min_gain as f32,
            cat_smoothing: self.cat_smoothing,
            eta: self.eta as f32,
            lambda: narrow(self.lambda),
            alpha: narrow(self.alpha),
            gamma: self.gamma as f32,
            min_child_weight: narrow(self.min_child_weight),
            max_depth: if self.max_depth == 0 { MAX_DEPTH } else { self.max_depth.min(MAX_DEPTH) },
            max_cat_to_onehot: self.max_cat_to_onehot,
            max_cat_threshold: self.max_cat_threshold,
        }
    }
}

/// The size of one row's hessian and of its squared step. Penalties in these units give the same
/// model whatever the units of the weights and the target.
fn units(objective: Objective, power: Option<f64>, labels: &Labels) -> (f64, f64) {
    let rows = || {
        (0..labels.training_rows)
            .map(|row| (f64::from(labels.values[row]), f64::from(labels.weight(row))))
    };
    let total: f64 = rows().map(|it| it.1).sum();
    let mean = rows().map(|(label, weight)| label * weight).sum::<f64>() / total;
    let squares: f64 = rows().map(|(label, weight)| (label - mean) * (label - mean) * weight).sum();
    let weight = total / labels.training_rows as f64;
    match (objective, power) {
        (Objective::SquaredError, _) => (weight, (squares / total).min(1.0)),
        (Objective::Tweedie, Some(power)) if mean > 0.0 => {
            (weight * libm::pow(mean, 2.0 - power), 1.0)
        }
        // Counts have a unit of their own, but rates have none.
        (Objective::Poisson, _) if rows().any(|it| it.0.fract() != 0.0) => (weight * mean, 1.0),
        _ => (weight, 1.0),
    }
}

fn by_name(given: &Monotone, features: &[Feature]) -> Result<BTreeMap<String, i8>> {
    let columns: BTreeMap<&str, &Feature> =
        features.iter().map(|it| (it.name.as_str(), it)).collect();
    let mut trends = match given {
        Monotone::Named(trends) => trends.clone(),
        Monotone::Listed(trends) if trends.len() == columns.len() || trends.is_empty() => {
            by_column(features)
                .map(|group| group[0].name.clone())
                .zip(trends.iter().copied())
                .collect()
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
