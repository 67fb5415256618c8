//! Reading a user's training options, in our spelling or XGBoost's.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::user_params::UserParam;
use crate::base::error::{Code, Error, Result, closest, quote};
use crate::model::params::{GrowPolicy, TreeMethod};
use crate::model::{Metric, Model, Objective};

pub const MAX_ROUNDS: usize = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Task {
    Regression,
    Classification,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Monotone {
    Named(BTreeMap<String, i8>),
    Listed(Vec<i8>),
}

/// What the user gave, checked one by one. [`Params`](crate::model::Params) fills in the rest.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TrainOptions {
    pub target: Option<String>,
    pub weight: Option<String>,
    pub ignore: BTreeSet<String>,
    pub keep: BTreeSet<String>,
    /// `None` leaves them to be found, and an empty list is none.
    pub group: Option<Vec<String>>,
    /// Likewise, with one at most.
    pub time: Option<Vec<String>>,
    pub positive: Option<String>,
    pub interval: Option<f64>,
    pub task: Option<Task>,
    /// The share of rows to hold out.
    pub validation: Option<f64>,
    pub objective: Option<Objective>,
    pub num_class: Option<usize>,
    /// `None` is `'auto'`.
    pub rounds: Option<usize>,
    pub eta: Option<f64>,
    pub max_depth: Option<usize>,
    pub min_child_weight: Option<f64>,
    pub lambda: Option<f64>,
    pub alpha: Option<f64>,
    pub gamma: Option<f64>,
    pub subsample: Option<f64>,
    pub colsample_bytree: Option<f64>,
    pub max_bin: Option<usize>,
    pub max_cat_to_onehot: Option<usize>,
    pub max_cat_threshold: Option<usize>,
    pub seed: Option<i64>,
    pub eval_metric: Option<Metric>,
    pub early_stopping_rounds: Option<usize>,
    pub refit: Option<bool>,
    pub base_score: Option<f64>,
    pub tree_method: Option<TreeMethod>,
    pub grow_policy: Option<GrowPolicy>,
    pub max_leaves: Option<usize>,
    pub min_gain: Option<f64>,
    pub neutral_missing: Option<bool>,
    pub max_delta_step: Option<f64>,
    pub scale_pos_weight: Option<f64>,
    pub colsample_bylevel: Option<f64>,
    pub colsample_bynode: Option<f64>,
    pub cat_smoothing: Option<f64>,
    pub monotone_constraints: Option<Monotone>,
    pub quantile_alpha: Option<Vec<f64>>,
    pub tweedie_variance_power: Option<f64>,
    /// The model to continue.
    pub from: Option<Arc<Model>>,
}

type Setter = fn(&mut TrainOptions, UserParam) -> Result<()>;

/// Each option's spellings, ours first, and how to read it.
#[rustfmt::skip]
const OPTIONS: &[(&[&str], Setter)] = &[
    (&["target"], |o, v| set(&mut o.target, v.parse("a column's name or an array of labels"))),
    (&["weight"], |o, v| set(&mut o.weight, v.parse("a column's name or an array of numbers"))),
    (&["ignore"], |o, v| v.parse("an array of column names").map(|names| o.ignore = names)),
    (&["keep"], |o, v| v.parse("an array of column names").map(|names| o.keep = names)),
    (&["group"], |o, v| set(&mut o.group, v.columns("a column's name, an array of up to 4, or false", 4))),
    (&["time"], |o, v| set(&mut o.time, v.columns("a column's name, or false", 1))),
    (&["positive"], |o, v| set(&mut o.positive, v.label())),
    (&["interval"], |o, v| set(&mut o.interval, v.number("a share above 0 and below 1, such as 0.9", |x| x > 0.0 && x < 1.0))),
    (&["task"], |o, v| set(&mut o.task, v.parse("'regression' or 'classification'"))),
    (&["validation"], |o, v| set(&mut o.validation, v.number("a table, or a share above 0 and below 1", |x| x > 0.0 && x < 1.0))),
    (&["objective"], |o, v| set(&mut o.objective, v.objective())),
    (&["numClass", "num_class"], |o, v| set(&mut o.num_class, v.whole(1, 1 << 20))),
    (&["rounds", "n_estimators", "nEstimators", "num_boost_round", "num_round"], |o, v| v.rounds().map(|rounds| o.rounds = rounds)),
    (&["eta", "learning_rate", "learningRate"], |o, v| set(&mut o.eta, v.number("a number above 0", |x| x > 0.0))),
    (&["maxDepth", "max_depth"], |o, v| set(&mut o.max_depth, v.whole(0, 1 << 20))),
    (&["minChildWeight", "min_child_weight"], |o, v| set(&mut o.min_child_weight, v.size())),
    (&["lambda", "reg_lambda", "regLambda"], |o, v| set(&mut o.lambda, v.size())),
    (&["alpha", "reg_alpha", "regAlpha"], |o, v| set(&mut o.alpha, v.size())),
    (&["gamma", "min_split_loss", "minSplitLoss"], |o, v| set(&mut o.gamma, v.size())),
    (&["subsample"], |o, v| set(&mut o.subsample, v.share())),
    (&["colsampleBytree", "colsample_bytree", "colsampleByTree"], |o, v| set(&mut o.colsample_bytree, v.share())),
    (&["maxBin", "max_bin"], |o, v| set(&mut o.max_bin, v.whole(2, 65_535))),
    (&["maxCatToOnehot", "max_cat_to_onehot"], |o, v| set(&mut o.max_cat_to_onehot, v.whole(1, 1 << 30))),
    (&["maxCatThreshold", "max_cat_threshold"], |o, v| set(&mut o.max_cat_threshold, v.whole(1, 1 << 28))),
    (&["seed", "random_state", "randomState"], |o, v| set(&mut o.seed, v.seed())),
    (&["evalMetric", "eval_metric"], |o, v| set(&mut o.eval_metric, v.metric())),
    (&["earlyStoppingRounds", "early_stopping_rounds"], |o, v| set(&mut o.early_stopping_rounds, v.whole(1, MAX_ROUNDS))),
    (&["baseScore", "base_score"], |o, v| set(&mut o.base_score, v.number("a finite number", |_| true))),
    (&["treeMethod", "tree_method"], |o, v| set(&mut o.tree_method, v.parse("'hist' or 'exact'"))),
    (&["growPolicy", "grow_policy"], |o, v| set(&mut o.grow_policy, v.parse("'depthwise' or 'lossguide'"))),
    (&["maxLeaves", "max_leaves"], |o, v| set(&mut o.max_leaves, v.whole(0, 1 << 20))),
    (&["maxDeltaStep", "max_delta_step"], |o, v| set(&mut o.max_delta_step, v.size())),
    (&["scalePosWeight", "scale_pos_weight"], |o, v| set(&mut o.scale_pos_weight, v.number("a number above 0", |x| x > 0.0))),
    (&["colsampleBylevel", "colsample_bylevel", "colsampleByLevel"], |o, v| set(&mut o.colsample_bylevel, v.share())),
    (&["colsampleBynode", "colsample_bynode", "colsampleByNode"], |o, v| set(&mut o.colsample_bynode, v.share())),
    (&["refit"], |o, v| set(&mut o.refit, v.parse("true or false"))),
    (&["minGain"], |o, v| set(&mut o.min_gain, v.size())),
    (&["neutralMissing"], |o, v| set(&mut o.neutral_missing, v.parse("true or false"))),
    (&["catSmoothing"], |o, v| set(&mut o.cat_smoothing, v.size())),
    (&["monotoneConstraints", "monotone_constraints"], |o, v| set(&mut o.monotone_constraints, v.trends())),
    (&["quantileAlpha", "quantile_alpha"], |o, v| set(&mut o.quantile_alpha, v.quantiles())),
    (&["tweedieVariancePower", "tweedie_variance_power"], |o, v| set(&mut o.tweedie_variance_power, v.number("from 1 to below 2", |x| (1.0..2.0).contains(&(x as f32))))),
    // The package handles these. They are here so that a slip on them gets a suggestion.
    (&["from", "xgb_model"], |_, _| Ok(())),
    (&["onProgress"], |_, _| Ok(())),
    (&["signal"], |_, _| Ok(())),
    // These never change the model.
    (&["n_jobs", "nthread"], |_, _| Ok(())),
    (&["verbosity"], |_, _| Ok(())),
    (&["device"], |_, _| Ok(())),
    (&["enable_categorical"], |_, _| Ok(())),
    (&["importance_type"], |_, _| Ok(())),
    (&["validate_parameters"], |_, _| Ok(())),
    (&["use_label_encoder"], |_, _| Ok(())),
    // Features of XGBoost that we lack pass only with the value that switches them off.
    (&["booster"], |_, v| v.only(&["gbtree"])),
    (&["num_parallel_tree"], |_, v| v.only(&["1"])),
    (&["sampling_method"], |_, v| v.only(&["uniform"])),
    (&["multi_strategy"], |_, v| v.only(&["one_output_per_tree"])),
    (&["missing"], |_, v| v.only(&["NaN"])),
    (&["interaction_constraints"], |_, v| v.only(&[])),
    (&["feature_types"], |_, v| v.only(&[])),
    (&["feature_weights"], |_, v| v.only(&[])),
    (&["callbacks"], |_, v| v.only(&[])),
];

impl TrainOptions {
    /// Options that the engine itself has written.
    pub fn fixed(options: Value) -> Self {
        options
            .as_object()
            .and_then(|options| Self::parse(options).ok())
            .expect("our own options are valid")
    }

    /// Whether the user has asked for a column as a feature, whatever it looks like.
    pub fn insists_on(&self, name: &str) -> bool {
        let is_constrained = match &self.monotone_constraints {
            Some(Monotone::Named(trends)) => trends.contains_key(name),
            // A list by position counts on every column being there.
            Some(Monotone::Listed(trends)) => !trends.is_empty(),
            None => false,
        };
        self.keep.contains(name) || self.from.is_some() || is_constrained
    }

    pub fn names_a_split(&self) -> bool {
        self.group.iter().chain(&self.time).any(|names| !names.is_empty())
    }

    /// A null, like Python's `None`, is the same as leaving the option out.
    pub fn parse(options: &Map<String, Value>) -> Result<Self> {
        let mut parsed = Self::default();
        for (name, value) in options {
            let (spellings, setter) = OPTIONS
                .iter()
                .find(|(spellings, _)| spellings.contains(&name.as_str()))
                .ok_or_else(|| unknown(name))?;
            if value.is_null() {
                continue;
            }
            let differs =
                |other: &&&str| options.get(**other).is_some_and(|v| !v.is_null() && v != value);
            if let Some(other) = spellings.iter().find(differs) {
                let message = format!(
                    "{name} and {other} are one option, given two values. Keep one of them."
                );
                return Err(Error::new(Code::BadParameter, message));
            }
            setter(&mut parsed, UserParam { name, value })?;
        }
        Ok(parsed)
    }
}

fn set<T>(option: &mut Option<T>, value: Result<T>) -> Result<()> {
    value.map(|value| *option = Some(value))
}

fn unknown(name: &str) -> Error {
    // Among spellings that are equally close, suggest the one in the style that was typed.
    let mut names: Vec<&str> =
        OPTIONS.iter().flat_map(|(names, _)| names.iter().copied()).collect();
    names.retain(|known| known.contains('_') == name.contains('_'));
    names.extend(OPTIONS.iter().flat_map(|(names, _)| names.iter().copied()));
    let advice = match closest(name, names) {
        Some(known) => format!("Did you mean {}?", quote(known)),
        None => "The usual ones are target, rounds, eta, maxDepth and subsample.".to_owned(),
    };
    Error::new(
        Code::UnknownParameter,
        format!("{} is not a training option. {advice}", quote(name)),
    )
}
