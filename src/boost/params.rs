//! The settings that a run really uses.

use serde::{Deserialize, Serialize};

use super::dataset::Dataset;
use super::objective::Loss;
use super::options::name_of;
use super::{Metric, Objective, TrainOptions};
use crate::error::{Code, Error, Result};
use crate::tree::TreeParams;

/// `rounds: 'auto'` runs at most this many rounds, and waits this many for a better score.
const AUTO_ROUNDS: usize = 2000;
const AUTO_PATIENCE: usize = 30;
/// What it runs on a table too small to hold rows out.
const UNWATCHED_ROUNDS: usize = 100;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Params {
    pub objective: Objective,
    pub rounds: usize,
    pub eta: f64,
    pub max_depth: usize,
    pub min_child_weight: f64,
    pub lambda: f64,
    pub alpha: f64,
    pub gamma: f64,
    pub subsample: f64,
    pub colsample_bytree: f64,
    pub max_bin: usize,
    pub max_cat_to_onehot: usize,
    pub max_cat_threshold: usize,
    pub seed: i64,
    pub eval_metric: Metric,
    pub early_stopping_rounds: Option<usize>,
    pub base_score: Option<f64>,
}

impl Params {
    pub(super) fn resolve(given: &TrainOptions, data: &Dataset) -> Result<Self> {
        let objective = data.objective;
        let is_watched = data.validation_rows() > 0;
        let is_auto = given.rounds.is_none();
        let auto_eta = if data.training_rows < 10_000 { 0.05 } else { 0.1 };
        let auto_patience = (is_auto && is_watched).then_some(AUTO_PATIENCE);
        let params = Self {
            objective,
            rounds: given.rounds.unwrap_or(if is_watched { AUTO_ROUNDS } else { UNWATCHED_ROUNDS }),
            eta: given.eta.unwrap_or(if is_auto { auto_eta } else { 0.3 }),
            max_depth: given.max_depth.unwrap_or(6),
            min_child_weight: given.min_child_weight.unwrap_or(1.0),
            lambda: given.lambda.unwrap_or(1.0),
            alpha: given.alpha.unwrap_or(0.0),
            gamma: given.gamma.unwrap_or(0.0),
            subsample: given.subsample.unwrap_or(1.0),
            colsample_bytree: given.colsample_bytree.unwrap_or(1.0),
            max_bin: given.max_bin.unwrap_or(256),
            max_cat_to_onehot: given.max_cat_to_onehot.unwrap_or(4),
            max_cat_threshold: given.max_cat_threshold.unwrap_or(64),
            seed: given.seed.unwrap_or(0),
            eval_metric: given.eval_metric.unwrap_or(objective.metrics()[0]),
            early_stopping_rounds: given.early_stopping_rounds.or(auto_patience),
            base_score: given.base_score,
        };
        match params.conflict(&data.labels[data.training_rows..]) {
            Some(message) => Err(Error::new(Code::BadParameter, message)),
            None => Ok(params),
        }
    }

    fn conflict(&self, held_out: &[f32]) -> Option<String> {
        let objective = name_of(self.objective);
        if !self.objective.metrics().contains(&self.eval_metric) {
            let suited: Vec<String> = self.objective.metrics().iter().map(name_of).collect();
            let (metric, suited) = (name_of(self.eval_metric), suited.join(", "));
            return Some(format!(
                "evalMetric {metric} does not suit {objective}. Use one of {suited}."
            ));
        }
        let is_watched = !held_out.is_empty();
        let is_all = |class: f32| held_out.iter().all(|&label| label == class);
        if self.eval_metric == Metric::Auc && is_watched && (is_all(0.0) || is_all(1.0)) {
            return Some(
                "evalMetric auc ranks one class against the other, but the validation rows hold \
                 only one. Give validation rows of both, or use logloss."
                    .to_owned(),
            );
        }
        if self.early_stopping_rounds.is_some() && !is_watched {
            return Some(
                "earlyStoppingRounds needs rows to watch. Give validation a table or a share such \
                 as 0.2."
                    .to_owned(),
            );
        }
        let is_no_probability = |&score: &f64| score as f32 <= 0.0 || score as f32 >= 1.0;
        let score = self.base_score.filter(is_no_probability)?;
        (self.objective.loss() == Loss::Logistic)
            .then(|| format!("baseScore must be above 0 and below 1 for {objective}, not {score}."))
    }

    pub(super) fn for_trees(&self) -> TreeParams {
        // XGBoost holds these as 32-bit floats.
        let narrow = |value: f64| f64::from(value as f32);
        TreeParams {
            eta: self.eta as f32,
            lambda: narrow(self.lambda),
            alpha: narrow(self.alpha),
            gamma: self.gamma as f32,
            min_child_weight: narrow(self.min_child_weight),
            max_depth: if self.max_depth == 0 { usize::MAX } else { self.max_depth },
            max_cat_to_onehot: self.max_cat_to_onehot,
            max_cat_threshold: self.max_cat_threshold,
        }
    }
}
