//! Reading a user's training options, in our spelling or XGBoost's.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Metric, Objective};
use crate::error::{Code, Error, Result, closest, quote};

pub const MOST_ROUNDS: usize = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Task {
    Regression,
    Classification,
}

/// What the user gave, checked one by one. [`Params`](super::Params) fills in the rest.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TrainOptions {
    pub target: Option<String>,
    pub weight: Option<String>,
    pub ignore: Vec<String>,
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
    pub base_score: Option<f64>,
}

type Setter = fn(&mut TrainOptions, Given) -> Result<()>;

/// Each option's spellings, ours first, and how to read it.
#[rustfmt::skip]
const OPTIONS: &[(&[&str], Setter)] = &[
    (&["target"], |o, v| set(&mut o.target, v.parse("a column's name or an array of labels"))),
    (&["weight"], |o, v| set(&mut o.weight, v.parse("a column's name or an array of numbers"))),
    (&["ignore"], |o, v| v.parse("an array of column names").map(|names| o.ignore = names)),
    (&["task"], |o, v| set(&mut o.task, v.parse("'regression' or 'classification'"))),
    (&["validation"], |o, v| set(&mut o.validation, v.number("a table, or a share above 0 and below 1", |x| x > 0.0 && x < 1.0))),
    (&["objective"], |o, v| set(&mut o.objective, v.parse("reg:squarederror, reg:logistic, binary:logistic, multi:softprob or multi:softmax"))),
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
    (&["earlyStoppingRounds", "early_stopping_rounds"], |o, v| set(&mut o.early_stopping_rounds, v.whole(1, MOST_ROUNDS))),
    (&["baseScore", "base_score"], |o, v| set(&mut o.base_score, v.number("a finite number", |_| true))),
    // The package handles these two. They are here so that a slip on them gets a suggestion.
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
    (&["treeMethod", "tree_method"], |_, v| v.only(&["hist", "auto"])),
    (&["growPolicy", "grow_policy"], |_, v| v.only(&["depthwise"])),
    (&["maxLeaves", "max_leaves"], |_, v| v.only(&["0"])),
    (&["maxDeltaStep", "max_delta_step"], |_, v| v.only(&["0"])),
    (&["scalePosWeight", "scale_pos_weight"], |_, v| v.only(&["1"])),
    (&["colsampleBylevel", "colsample_bylevel"], |_, v| v.only(&["1"])),
    (&["colsampleBynode", "colsample_bynode"], |_, v| v.only(&["1"])),
    (&["num_parallel_tree"], |_, v| v.only(&["1"])),
    (&["sampling_method"], |_, v| v.only(&["uniform"])),
    (&["multi_strategy"], |_, v| v.only(&["one_output_per_tree"])),
    (&["missing"], |_, v| v.only(&["NaN"])),
    (&["monotoneConstraints", "monotone_constraints"], |_, v| v.only(&[])),
    (&["interaction_constraints"], |_, v| v.only(&[])),
    (&["feature_types"], |_, v| v.only(&[])),
    (&["feature_weights"], |_, v| v.only(&[])),
    (&["callbacks"], |_, v| v.only(&[])),
];

impl TrainOptions {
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
            setter(&mut parsed, Given { name, value })?;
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

#[derive(Clone, Copy)]
struct Given<'a> {
    name: &'a str,
    value: &'a Value,
}

impl Given<'_> {
    fn text(self) -> String {
        match (self.value.as_str(), self.value.as_f64()) {
            (Some(text), _) => text.to_owned(),
            (_, Some(number)) if number.abs() < 1e15 => number.to_string(),
            _ => self.value.to_string(),
        }
    }

    fn refuse(self, expected: &str) -> Error {
        let message = format!("{} must be {expected}, not {}.", self.name, quote(&self.text()));
        Error::new(Code::BadParameter, message)
    }

    fn parse<T: DeserializeOwned>(self, expected: &str) -> Result<T> {
        T::deserialize(self.value).map_err(|_| self.refuse(expected))
    }

    /// XGBoost takes numbers in strings too, and holds them as 32-bit floats.
    fn number(self, expected: &str, allowed: impl Fn(f64) -> bool) -> Result<f64> {
        let number = self.value.as_f64().or_else(|| fast_float2::parse(self.value.as_str()?).ok());
        let fits = |&number: &f64| (number as f32).is_finite() && allowed(number);
        number.filter(fits).ok_or_else(|| self.refuse(expected))
    }

    fn size(self) -> Result<f64> {
        self.number("a number from 0 up", |number| number >= 0.0)
    }

    fn share(self) -> Result<f64> {
        self.number("a share above 0 and at most 1", |number| number > 0.0 && number <= 1.0)
    }

    fn whole(self, least: usize, most: usize) -> Result<usize> {
        let fits = |x: f64| x.fract() == 0.0 && (least as f64..=most as f64).contains(&x);
        Ok(self.number(&format!("a whole number from {least} to {most}"), fits)? as usize)
    }

    fn seed(self) -> Result<i64> {
        Ok(self.number("a whole number", |x| x.fract() == 0.0 && x.abs() < 9e15)? as i64)
    }

    fn rounds(self) -> Result<Option<usize>> {
        if self.value == "auto" {
            return Ok(None);
        }
        let expected = format!("'auto' or a whole number from 1 to {MOST_ROUNDS}");
        self.whole(1, MOST_ROUNDS).map(Some).map_err(|_| self.refuse(&expected))
    }

    /// Of a list, the last is the one that XGBoost stops on.
    fn metric(self) -> Result<Metric> {
        let value = self.value.as_array().and_then(|list| list.last()).unwrap_or(self.value);
        Given { value, ..self }.parse("rmse, mae, logloss, mlogloss, error, merror or auc")
    }

    fn only(self, neutral: &[&str]) -> Result<()> {
        if neutral.contains(&self.text().as_str()) {
            return Ok(());
        }
        let (name, text) = (self.name, quote(&self.text()));
        let message = format!("Sherwood does not support {name} = {text}. Leave it out.");
        Err(Error::new(Code::BadParameter, message))
    }
}

/// An objective's or a metric's name, as users write it.
pub fn name_of(variant: impl Serialize) -> String {
    serde_json::to_string(&variant).unwrap_or_default().replace('"', "")
}
