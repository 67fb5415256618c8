//! A user's training options, besides the parameters in [`ParamOptions`].

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value;

use super::Labelled;
use crate::base::compact::SortShort;
use crate::base::error::{Result, quote};
use crate::base::options::{Cancellable, Given, Options, Reader, bad_parameter, options};
use crate::base::string_enum::{StringEnum, string_enum};
use crate::base::typescript;
use crate::model::params::{ParamOptions, read_cutoff};
use crate::model::{Feature, Model, Objective};

string_enum! {
    /// What a model predicts: a quantity, a class, an order within queries, how long rows last, or a yes or
    /// no for each of several targets.
    pub enum Task {
        Regression = "regression",
        Classification = "classification",
        Ranking = "ranking",
        Survival = "survival",
        Multilabel = "multilabel",
    }
}

string_enum! {
    /// How hard automatic training works: one forest, a small blend, or a large one with derived features.
    pub enum Effort {
        Fast = "fast",
        Good = "good",
        Best = "best",
    }
}

typescript! {
    "/** A column's name, or one value for each row of the table. */
export type Labels = string | ArrayLike<Cell>;
/** By name, or by position among the model's columns, also as XGBoost's `'(1,0,-1)'`. */
export type Trends = Record<string, number | 'increasing' | 'decreasing'> | number[] | string;
/** Which rows a function of yours is called on. */
export interface CalledRows {
    /** Each one's index in its table, which for validation rows may be the validation table. */
    readonly rows: Uint32Array;
    /** Absent if all are 1. */
    readonly weights?: Float32Array;
}
/**
 * Your own loss. It gives the first and second derivative by each margin, before weights. With three
 * classes or more, each row has a margin for each, and a label is a class's index.
 */
export type ObjectiveFunction = (margins: Float32Array, labels: Float32Array, on: CalledRows) => { gradient: ArrayLike<number>; hessian: ArrayLike<number> };
/** Your own score of some rows' predictions. Less is better, unless `maximize` is set. */
export type MetricFunction = (predictions: Float32Array, labels: Float32Array, on: CalledRows) => number;"
}

options! {
    /// What `ws.train` predicts, and how. Most tables need only `target`.
    pub struct TrainOptions("training") {
        ..xgboost: XGBoostOptions,
        ..params: ParamOptions,
        ..control: Cancellable,
        /// What to predict, or several columns' names. It may be left out for a LIBSVM file, or if `from`
        /// knows it.
        #[tsify(type = "Labels")]
        target: Option<String> = |it| read_targets(it).map(|mut names| names.swap_remove(0)),
        /// For survival: whether each row's event has come. The target is then how long the row lasted.
        event: Option<String> = Given::column,
        /// For survival, in place of `target` and `event`: the event came from this time on.
        lower_bound (label_lower_bound): Option<String> = Given::column,
        /// The time that the event came by. A missing one means that it has not come.
        upper_bound (label_upper_bound): Option<String> = Given::column,
        /// A column to add to each row's margin, in training and in every prediction.
        offset (base_margin): Option<String> = Given::column,
        /// How much each row counts, from 0 up. The default is 1, or a LIBSVM file's weights.
        #[tsify(type = "Labels")]
        weight: Option<String> = |it| it.string("a column's name or an array of numbers"),
        /// The default is `'good'`, or `'fast'` if you give settings of the trees or `validation`.
        effort: Option<Effort> = Given::choice::<Effort>,
        /// Whether to learn from the words of text and of labels, where they help. The default is true.
        text: Option<bool> = Given::flag,
        /// Columns to leave out. Every other one is used, except identifiers.
        ignore: Vec<String> = read_sorted,
        /// Columns to use even though they look like identifiers, or their words seem not to help.
        keep: Vec<String> = read_sorted,
        /// Columns whose rows stay on one side of a split. They are found by default; `false` is none.
        /// In ranking the first is the column of queries.
        #[tsify(type = "string | string[] | false")]
        group: Option<Vec<String>> = read_groups,
        /// The column by which only later rows are scored. It is found by default; `false` is none.
        #[tsify(type = "string | false")]
        time: Option<Vec<String>> = read_time,
        /// The class that matters. Of two, the default is 1, true or yes, and otherwise the rarer.
        /// In survival it is the label of `event` that means that the event came.
        #[tsify(type = "ClassLabel | boolean")]
        positive: Option<String> = read_label,
        /// A share, such as 0.9. Each regression prediction then has a `low` and a `high`.
        interval: Option<f64> =
            |it| it.number("a share above 0 and below 1, such as 0.9", |x| x > 0.0 && x < 1.0),
        /// The default is classification for a text or two-valued target, and otherwise regression.
        task: Option<Task> = Given::choice::<Task>,
        /// Columns that predictions may only rise (1) or fall (-1) with. The default is none.
        #[tsify(type = "Trends")]
        monotone_constraints (monotone_constraints): Option<Monotone> = read_trends,
        /// Groups of columns that may meet in a tree's path. A column in no group meets no other.
        #[tsify(type = "(string | number)[][] | string")]
        interaction_constraints (interaction_constraints): Option<Value> = |it| Ok(it.value.clone()),
        /// Whether more is better by a function given as `evalMetric`. The default is false.
        maximize: Option<bool> = Given::flag,
        /// Called after each round. If it throws, training stops and the call rejects with that.
        #[tsify(type = "(progress: TrainProgress) => void")]
        on_progress: () = Given::ignore,
        /// Called with the assessed model of each lower effort, while training goes on.
        #[tsify(type = "(model: Model, effort: Effort) => void")]
        on_model: bool = |_| Ok(true),
        /// A share of the rows to hold out, or another table, with arrays if training has them. The
        /// default is none, or under `'auto'` rounds some folds.
        #[tsify(type = "number | Table | { table: Table; target?: ArrayLike<Cell>; weight?: ArrayLike<Cell> }")]
        validation: Option<f64> =
            |it| it.number("a table, or a share above 0 and below 1", |x| x > 0.0 && x < 1.0),
        /// A model to add rounds to, whose settings are the defaults. It is copied, and not changed.
        #[tsify(type = "Predictor")]
        from (xgb_model): Option<Arc<Model>> = |_| Ok(None),
        #[serde(skip)]
        has_validation_table: bool,
        #[serde(skip)]
        has_own_search: bool,
        /// Set for a call that [`TrainOptions::is_plain`] is false of.
        #[serde(skip)]
        needs_extras: bool,
        #[serde(skip)]
        read: Readers,
        /// Which of how many targets these train.
        #[serde(skip)]
        part: Option<(usize, usize)>,
    }
}

/// How the columns of those options are read.
#[derive(Clone, Debug, Default)]
pub struct Readers {
    pub event: Option<Feature>,
    pub upper_bound: Option<Feature>,
    pub offset: Option<Feature>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Monotone {
    Named(BTreeMap<String, i8>),
    Listed(Vec<i8>),
}

impl TrainOptions {
    /// Options that the engine itself has written.
    pub fn fixed(options: Value) -> Self {
        Self::from_value(&options).expect("our own options are valid")
    }

    /// Whether the core module can train it. Otherwise it needs what is [on demand](super::OnDemand).
    pub fn is_plain(&self, input: &Labelled) -> bool {
        let params = &self.params;
        let columns = [&self.event, &self.lower_bound, &self.upper_bound, &self.offset];
        let numbers = [
            params.base_score,
            params.tweedie_variance_power,
            params.huber_slope,
            params.aft_loss_distribution_scale,
        ];
        let counts =
            [params.num_parallel_tree, params.lambdarank_num_pair_per_sample, params.eval_at];
        let is_rare = columns.iter().any(|it| it.is_some())
            | numbers.iter().any(Option::is_some)
            | counts.iter().any(Option::is_some)
            | params.objective.is_some_and(|it| it.common_loss().is_none())
            | params.eval_metric.is_some()
            | params.quantile_alpha.is_some()
            | params.scale_pos_weight.is_some()
            | params.aft_loss_distribution.is_some()
            | params.ndcg_exp_gain.is_some()
            | params.custom_objective.is_some()
            | self.maximize.is_some()
            | self.monotone_constraints.is_some()
            | self.interaction_constraints.is_some()
            | self.from.is_some();
        let is_usual = matches!(self.task, None | Some(Task::Regression | Task::Classification));
        !is_rare && is_usual && !self.has_several_targets() && input.table.query_column().is_none()
    }

    pub fn has_several_targets(&self) -> bool {
        self.xgboost.targets.len() > 1
            || self.from.as_ref().is_some_and(|it| it.has_several_targets())
    }

    /// Those that say what is to be learned, and so are no features.
    pub fn role_columns(&self) -> impl Iterator<Item = &String> {
        [&self.target, &self.weight, &self.event, &self.upper_bound, &self.offset]
            .into_iter()
            .flatten()
    }

    /// In ranking, once the objective is settled.
    pub fn query(&self) -> Option<&String> {
        self.group
            .as_ref()?
            .first()
            .filter(|_| self.params.objective.is_some_and(Objective::is_ranking))
    }

    pub fn has_custom_objective(&self) -> bool {
        self.params.custom_objective == Some(Some(true))
    }

    pub fn has_callbacks(&self) -> bool {
        self.has_custom_objective() || self.params.eval_metric.is_some_and(|it| it.is_custom())
    }

    /// Whether the user has settings for one forest, and so expects that forest as it grows.
    fn describes_a_forest(&self) -> bool {
        self.params.shapes_boosting()
            || self.validation.is_some()
            || self.has_validation_table
            || self.has_own_search
    }

    pub fn effort(&self) -> Effort {
        self.effort.unwrap_or(if self.blends() { Effort::Good } else { Effort::Fast })
    }

    /// Whether the model's members are weighed on held-out rows, even if there is only one.
    pub fn blends(&self) -> bool {
        let is_automatic = self.params.rounds.is_none() && self.from.is_none();
        is_automatic && (self.effort.is_some() || !self.describes_a_forest())
    }

    pub fn blending(&self) -> Option<Effort> {
        self.blends().then(|| self.effort())
    }

    pub(super) fn check_effort(&self) -> Result<()> {
        let Some(effort) = self.effort.filter(|&it| it != Effort::Fast && !self.blends()) else {
            return Ok(());
        };
        let other = if self.from.is_some() { "from" } else { "a number of rounds" };
        Err(bad_parameter(format!(
            "effort '{effort}' blends new forests of its own lengths, so it cannot go with {other}. Leave one of the two out."
        )))
    }

    pub fn keeps(&self, name: &str) -> bool {
        self.keep.binary_search_by(|kept| kept.as_str().cmp(name)).is_ok()
    }

    pub fn ignores(&self, name: &str) -> bool {
        self.ignore.binary_search_by(|ignored| ignored.as_str().cmp(name)).is_ok()
    }

    pub(super) fn check_objective(&self) -> Result<()> {
        let is_trained = |objective: &Objective| objective.loss().is_some();
        let Some(given) = self.params.objective.filter(|it| !is_trained(it)) else { return Ok(()) };
        let trained = Objective::ALL.iter().filter(|it| is_trained(it)).map(|it| it.name());
        let trained = Vec::from_iter(trained).join(", ");
        Err(bad_parameter(format!("objective must be one of {trained}, not \"{given}\".")))
    }

    /// Whether the user has asked for a column as a feature, whatever it looks like.
    pub fn insists_on(&self, name: &str) -> bool {
        let is_constrained = matches!(&self.monotone_constraints, Some(Monotone::Named(trends)) if trends.contains_key(name));
        self.keeps(name) || self.from.is_some() || is_constrained || self.lists_constraints()
    }

    /// A list by position counts on the model's columns being those of XGBoost's.
    pub fn lists_constraints(&self) -> bool {
        matches!(&self.monotone_constraints, Some(Monotone::Listed(trends)) if !trends.is_empty())
    }

    pub fn names_a_split(&self) -> bool {
        let group = self.group.iter().filter(|_| self.query().is_none());
        group.chain(&self.time).any(|names| !names.is_empty())
    }
}

/// What else a Python dict of XGBoost's parameters may hold.
#[derive(Clone, Debug, Default)]
pub struct XGBoostOptions {
    pub num_class: Option<usize>,
    /// All that `target` names.
    pub targets: Vec<String>,
    /// What `evalMetric` says of `evalAt`.
    pub cutoff: Option<usize>,
}

typescript! {
    "/** XGBoost's other parameters, so that a Python dict can be pasted. @options */
export interface XGBoostOptions {
    /** It may be left out. If given, it is checked against the target's classes. */
    num_class: number;
    /** It may be left out, since trees are the only booster. */
    booster: 'gbtree';
    /** It has no effect. The workspace sets the threads. */
    n_jobs: number;
    /** It has no effect. The workspace sets the threads. */
    nthread: number;
    /** It has no effect. Use `onProgress` to follow training. */
    verbosity: number;
    /** It has no effect. Training runs on the CPU. */
    device: string;
    /** It has no effect. Categories are always split natively. */
    enable_categorical: boolean;
}"
}

/// These never change the model.
const IGNORED: &str = "n_jobs nthread verbosity device enable_categorical \
    importance_type validate_parameters use_label_encoder";

/// Features that we lack pass only with the values, if any, that switch them off.
const UNSUPPORTED: [(&str, &str); 11] = [
    ("booster", "gbtree"),
    ("sampling_method", "uniform"),
    ("multi_strategy", "one_output_per_tree"),
    ("missing", "NaN"),
    ("lambdarank_pair_method", "topk"),
    ("lambdarank_unbiased", "false 0"),
    ("lambdarank_normalization", "true 1"),
    ("lambdarank_score_normalization", "true 1"),
    ("feature_types", ""),
    ("feature_weights", ""),
    ("callbacks", ""),
];

impl Options for XGBoostOptions {
    const CALL: &str = "training";

    fn read(&mut self, reader: &mut Reader) -> Result<()> {
        reader.takes_numbers_as_text = true;
        let classes = reader.take_spelt("numClass num_class")?;
        self.num_class = classes.map(|it| it.whole(1, 1 << 20)).transpose()?;
        self.targets = reader.take("target")?.map(read_targets).transpose()?.unwrap_or_default();
        self.cutoff = reader.take("eval_metric eval_metric")?.map_or(Ok(None), read_cutoff)?;
        IGNORED.split(' ').try_for_each(|name| reader.take_spelt(name).map(drop))?;
        for (name, neutral) in UNSUPPORTED {
            let text = reader.take_spelt(name)?.map(Given::text);
            if let Some(text) =
                text.filter(|text| !neutral.split_terminator(' ').any(|it| it == text))
            {
                let text = quote(&text);
                let message = format!("Sherwood does not support {name} = {text}. Leave it out.");
                return Err(bad_parameter(message));
            }
        }
        Ok(())
    }
}

pub(super) fn read_targets(given: Given) -> Result<Vec<String>> {
    let expected = "a column's name, several of them, or an array of labels";
    Some(read_columns(given, expected, usize::MAX)?)
        .filter(|it| !it.is_empty())
        .ok_or_else(|| given.refuse(expected))
}

fn read_sorted(given: Given) -> Result<Vec<String>> {
    let mut names = given.columns()?;
    names.sort_short_by(Ord::cmp);
    Ok(names)
}

/// One name or several, or `false` for none.
fn read_columns(given: Given, expected: &str, max: usize) -> Result<Vec<String>> {
    let names = match given.value {
        Value::Bool(false) => Vec::new(),
        Value::String(name) => vec![name.clone()],
        _ => given.strings(expected)?,
    };
    if names.len() <= max { Ok(names) } else { Err(given.refuse(expected)) }
}

pub(super) fn read_groups(given: Given) -> Result<Vec<String>> {
    read_columns(given, "a column's name, an array of up to 4, or false", 4)
}

pub(super) fn read_time(given: Given) -> Result<Vec<String>> {
    read_columns(given, "a column's name, or false", 1)
}

pub(super) fn read_label(given: Given) -> Result<String> {
    let is_list = given.value.is_array() || given.value.is_object();
    if is_list { Err(given.refuse("one of the target's classes")) } else { Ok(given.text()) }
}

/// By name, or by position in an array or in XGBoost's `(1,0,-1)`.
fn read_trends(given: Given) -> Result<Monotone> {
    let expected = "1, -1 or 0 for each column, as in { size: 1 }";
    let trend = |text: &str| match text.trim() {
        "1" | "+1" | "increasing" => Ok(1),
        "-1" | "decreasing" => Ok(-1),
        "0" => Ok(0),
        _ => Err(given.refuse(expected)),
    };
    if given.value.is_object() {
        return given.by_name(expected, |it| trend(&it.text())).map(Monotone::Named);
    }
    let text = given.text().replace('"', "");
    let items = text.trim_matches(['(', ')', '[', ']', ' ']).split_terminator(',');
    items.map(trend).collect::<Result<_>>().map(Monotone::Listed)
}
