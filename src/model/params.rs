//! The settings that a model was trained with.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Metric, Objective};

/// What `rounds: 'auto'` runs on a table too small to hold rows out.
pub const UNWATCHED_ROUNDS: usize = 100;
/// XGBoost's.
pub const MIN_GAIN: f64 = 1e-6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TreeMethod {
    #[serde(alias = "auto")]
    Hist,
    Exact,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum GrowPolicy {
    Depthwise,
    Lossguide,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Params {
    pub objective: Objective,
    pub rounds: usize,
    pub eta: f64,
    pub tree_method: TreeMethod,
    pub grow_policy: GrowPolicy,
    pub max_depth: usize,
    pub max_leaves: usize,
    pub min_child_weight: f64,
    pub lambda: f64,
    pub alpha: f64,
    pub gamma: f64,
    pub min_gain: f64,
    pub neutral_missing: bool,
    pub max_delta_step: f64,
    pub scale_pos_weight: f64,
    pub subsample: f64,
    pub colsample_bytree: f64,
    pub colsample_bylevel: f64,
    pub colsample_bynode: f64,
    pub max_bin: usize,
    pub max_cat_to_onehot: usize,
    pub max_cat_threshold: usize,
    pub cat_smoothing: f64,
    /// 1 or -1, by column.
    pub monotone_constraints: BTreeMap<String, i8>,
    pub quantile_alpha: Option<Vec<f64>>,
    pub tweedie_variance_power: Option<f64>,
    pub seed: i64,
    pub eval_metric: Metric,
    pub early_stopping_rounds: Option<usize>,
    /// Whether the rounds that were kept are trained again, with the held-out rows too.
    pub refit: bool,
    pub base_score: Option<f64>,
}

/// XGBoost's.
impl Default for Params {
    fn default() -> Self {
        Self {
            objective: Objective::SquaredError,
            rounds: UNWATCHED_ROUNDS,
            eta: 0.3,
            tree_method: TreeMethod::Hist,
            grow_policy: GrowPolicy::Depthwise,
            max_depth: 6,
            max_leaves: 0,
            min_child_weight: 1.0,
            lambda: 1.0,
            alpha: 0.0,
            gamma: 0.0,
            min_gain: MIN_GAIN,
            neutral_missing: false,
            max_delta_step: 0.0,
            scale_pos_weight: 1.0,
            subsample: 1.0,
            colsample_bytree: 1.0,
            colsample_bylevel: 1.0,
            colsample_bynode: 1.0,
            max_bin: 256,
            max_cat_to_onehot: 4,
            max_cat_threshold: 64,
            cat_smoothing: 0.0,
            monotone_constraints: BTreeMap::new(),
            quantile_alpha: None,
            tweedie_variance_power: None,
            seed: 0,
            eval_metric: Metric::Rmse,
            early_stopping_rounds: None,
            refit: false,
            base_score: None,
        }
    }
}
