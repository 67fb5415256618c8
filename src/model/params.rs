//! The parameters of training. Each is declared once, here.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{Metric, Objective};
use crate::base::error::Result;
use crate::base::options::{Given, options};
use crate::base::string_enum::string_enum;
use crate::tree::{MAX_DEPTH, TreeParams};

const MAX_ROUNDS: usize = 100_000;
/// What `rounds: 'auto'` runs on a table too small to hold rows out.
pub const UNWATCHED_ROUNDS: usize = 100;
/// XGBoost's.
pub const MIN_GAIN: f64 = 1e-6;

string_enum! {
    /// Where a split may fall: on the edge of a bin, or between any two values.
    pub enum TreeMethod {
        Hist = "hist" | "auto",
        Exact = "exact",
    }
}

string_enum! {
    /// Which node is split next: each of a level, or the leaf that gains most.
    pub enum GrowPolicy {
        Depthwise = "depthwise",
        Lossguide = "lossguide",
    }
}

string_enum! {
    /// The noise in the logarithm of a time, under `survival:aft`. `'extreme'` gives Weibull's times.
    pub enum AftDistribution {
        Normal = "normal",
        Logistic = "logistic",
        Extreme = "extreme",
    }
}

/// Declares [`Params`], which a model keeps, and [`ParamOptions`], which a user gives. An entry is
/// `name (aliases): type = XGBoost's default => as #[the option's attribute] how to read it;`.
macro_rules! params {
    ($(
        $(#[$doc:meta])*
        $name:ident $(($($alias:ident),+))?: $type:ty = $default:expr => $(as #[$meta:meta])? $($read:expr)?;
    )+) => {
        /// The settings that a model was trained with. In defaults, `'auto'` means `rounds: 'auto'`.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
        #[serde(rename_all = "camelCase", default = "Params::default")]
        pub struct Params {
            $($(#[$doc])* pub $name: $type,)+
        }

        impl Default for Params {
            fn default() -> Self {
                Self { $($name: $default,)+ }
            }
        }

        options! {
            /// The settings of the trees and of boosting, in our spelling or XGBoost's.
            pub struct ParamOptions("train") {
                $($(#[$doc])* $(#[$meta])? $name $(($($alias),+))?: Option<$type> $(= $read)?,)+
            }
        }

        impl Params {
            /// These, with what the user gave in their place.
            pub(crate) fn overridden_by(self, given: &ParamOptions) -> Self {
                Self { $($name: given.$name.clone().unwrap_or(self.$name),)+ }
            }
        }
    };
}

params! {
    /// The loss to minimise, by name or as a function. The default suits the task.
    objective: Objective = Objective::SquaredError
        => as #[tsify(type = "Objective | ObjectiveFunction")] Given::choice::<Objective>;
    /// How many rounds a model holds. As an option it is `'auto'` by default, which holds rows out
    /// and stops early. A number uses XGBoost's defaults.
    rounds (n_estimators, nEstimators, num_boost_round, num_round): usize = UNWATCHED_ROUNDS
        => as #[tsify(type = "'auto' | number")] read_rounds;
    /// Shrinks each tree's effect. The default is 0.3, or under `'auto'` rounds 0.05 or 0.1.
    eta (learning_rate, learningRate): f64 = 0.3 => Given::positive;
    /// `'exact'` tries every value of a column, and `'hist'`, the default, only its bins' edges.
    tree_method (tree_method): TreeMethod = TreeMethod::Hist
        => as #[tsify(type = "TreeMethod | 'auto'")] Given::choice::<TreeMethod>;
    /// `'lossguide'` makes the best split of any leaf next. The default is `'depthwise'`.
    grow_policy (grow_policy): GrowPolicy = GrowPolicy::Depthwise => Given::choice::<GrowPolicy>;
    /// 0 is the limit of 512. The default is 6, or 3 for quantiles under `'auto'` rounds.
    max_depth (max_depth): usize = 6 => |it| it.whole(0, 1 << 20);
    /// 0, the default, is unlimited.
    max_leaves (max_leaves): usize = 0 => |it| it.whole(0, 1 << 20);
    /// The least hessian sum in a child. The default is 1, or under `'auto'` one row's weight.
    min_child_weight (min_child_weight): f64 = 1.0 => Given::non_negative;
    /// L2 penalty on leaf values. The default is 1, or under `'auto'` one row's weight.
    lambda (reg_lambda, regLambda): f64 = 1.0 => Given::non_negative;
    /// L1 penalty on leaf values. The default is 0.
    alpha (reg_alpha, regAlpha): f64 = 0.0 => Given::non_negative;
    /// The least gain that a split needs. The default is 0.
    gamma (min_split_loss, minSplitLoss): f64 = 0.0 => Given::non_negative;
    /// A split must gain more than this too. The default is 1e-6, under `'auto'` in the data's units.
    min_gain: f64 = MIN_GAIN => Given::non_negative;
    /// Whether a new category or a column's first gap is predicted neutrally. True under `'auto'`.
    neutral_missing: bool = false => Given::flag;
    /// The most that a leaf may weigh before `eta`. The default is 0 (no limit); Poisson's is 0.7.
    max_delta_step (max_delta_step): f64 = 0.0 => Given::non_negative;
    /// Multiplies the weight of the rows of the positive class. The default is 1.
    scale_pos_weight (scale_pos_weight): f64 = 1.0 => Given::positive;
    /// The share of rows that each tree learns from. The default is 1, or 0.8 under `'auto'`.
    subsample: f64 = 1.0 => Given::share;
    /// The share of columns that each tree may split on. The default is 1.
    colsample_bytree (colsample_bytree, colsampleByTree): f64 = 1.0 => Given::share;
    /// The share of a tree's columns for each level. The default is 1.
    colsample_bylevel (colsample_bylevel, colsampleByLevel): f64 = 1.0 => Given::share;
    /// The share of a level's columns for each node. The default is 1; `'auto'` may use 0.5.
    colsample_bynode (colsample_bynode, colsampleByNode): f64 = 1.0 => Given::share;
    /// Whether a node tries one random threshold on each binned column, not all. The default is false.
    extra_trees (extra_trees): bool = false => Given::flag;
    /// The most bins in a column of numbers. The default is 256.
    max_bin (max_bin): usize = 256 => |it| it.whole(2, 65_535);
    /// A category with fewer levels is split one level against the rest. The default is 4.
    max_cat_to_onehot (max_cat_to_onehot): usize = 4 => |it| it.whole(1, 1 << 30);
    /// A split takes fewer than this many levels from one end of their order. The default is 64.
    max_cat_threshold (max_cat_threshold): usize = 64 => |it| it.whole(1, 1 << 28);
    /// Discounts categories for chance. The default is 0, XGBoost's rule, or 1 under `'auto'`.
    cat_smoothing: f64 = 0.0 => Given::non_negative;
    /// By column: 1 if predictions may only rise with it, and -1 if only fall.
    monotone_constraints: BTreeMap<String, i8> = BTreeMap::new() => as #[serde(skip)];
    /// The share, or up to 100 shares, that `reg:quantileerror` predicts. It has no default.
    quantile_alpha (quantile_alpha): Option<Vec<f64>> = None
        => as #[tsify(type = "number | number[]")] read_quantiles;
    /// From 1 to below 2, for `reg:tweedie`. The default is 1.5.
    tweedie_variance_power (tweedie_variance_power): Option<f64> = None
        => |it| it.number("from 1 to below 2", |x| (1.0..2.0).contains(&(x as f32))).map(Some);
    /// Decides which rows and columns are sampled, and which rows are held out. The default is 0.
    seed (random_state, randomState): i64 = 0 => Given::seed;
    /// What progress reports and early stopping watches. The default follows the objective.
    eval_metric (eval_metric): Metric = Metric::Rmse
        => as #[tsify(type = "Metric | `${'ndcg' | 'map'}@${number}` | Metric[] | MetricFunction")] read_metric;
    /// Stop after this many rounds with no better validation score, and keep the best round. The
    /// default is none, or 30 under `'auto'` rounds.
    early_stopping_rounds (early_stopping_rounds): Option<usize> = None
        => |it| it.whole(1, MAX_ROUNDS).map(Some);
    /// Whether the rounds that were kept are trained again, with the held-out rows too. The default is
    /// false, or true under `'auto'` rounds with under 100,000 rows and no `validation` given.
    refit: bool = false => Given::flag;
    /// The starting prediction, in place of the target's mean.
    base_score (base_score): Option<f64> = None
        => |it| it.number("a finite number", |_| true).map(Some);
    /// How many trees each round averages, as in a random forest. The default is 1.
    num_parallel_tree (num_parallel_tree): Option<usize> = None => |it| it.whole(1, 10_000).map(Some);
    /// The groups of columns that may meet in a tree's path, if those were limited.
    interaction_constraints: Option<Vec<Vec<String>>> = None => as #[serde(skip)];
    /// Where `reg:pseudohubererror` turns from squared to absolute error. The default is 1, or under
    /// `'auto'` the target's median distance from its median.
    huber_slope (huber_slope): Option<f64> = None => |it| it.positive().map(Some);
    /// For `survival:aft`. The default is `'normal'`.
    aft_loss_distribution (aft_loss_distribution): Option<AftDistribution> = None
        => as #[tsify(type = "AftDistribution")] |it| it.choice::<AftDistribution>().map(Some);
    /// The size of that noise. The default is 1, or under `'auto'` the one that fits the times.
    aft_loss_distribution_scale (aft_loss_distribution_scale): Option<f64> = None
        => |it| it.positive().map(Some);
    /// Ranking learns from the pairs that have one of so many highest rows. The default is 32.
    lambdarank_num_pair_per_sample (lambdarank_num_pair_per_sample): Option<usize> = None
        => |it| it.whole(1, 10_000).map(Some);
    /// Whether NDCG counts a label of x as 2^x - 1, and not as x. The default is true, or under
    /// `'auto'` true for whole labels up to 5.
    ndcg_exp_gain (ndcg_exp_gain): Option<bool> = None => |it| it.flag().map(Some);
    /// How many of a query's first rows NDCG and MAP count, or 0 for all. The default is 32, or 10
    /// under `'auto'`.
    eval_at: Option<usize> = None => |it| it.count("rows").map(Some);
    /// True if a function gave the gradients. `objective` then says only how margins become predictions.
    custom_objective: Option<bool> = None => |it| it.flag().map(Some);
}

impl ParamOptions {
    /// Whether any says how trees grow or stop. The others say what they are to predict.
    pub fn shapes_boosting(&self) -> bool {
        self.shapes_trees()
            || self.eta.is_some()
            || self.early_stopping_rounds.is_some()
            || self.refit.is_some()
    }

    /// Whether any is one that the trees of an additive model would not keep to.
    pub fn shapes_trees(&self) -> bool {
        let sizes = [
            self.max_depth,
            self.max_leaves,
            self.max_bin,
            self.max_cat_to_onehot,
            self.max_cat_threshold,
            self.num_parallel_tree.flatten().filter(|&it| it > 1),
        ];
        let penalties = [
            self.min_child_weight,
            self.lambda,
            self.alpha,
            self.gamma,
            self.min_gain,
            self.max_delta_step,
            self.cat_smoothing,
        ];
        let shares =
            [self.subsample, self.colsample_bytree, self.colsample_bylevel, self.colsample_bynode];
        sizes.iter().any(Option::is_some)
            || penalties.iter().chain(&shares).any(Option::is_some)
            || self.tree_method.is_some()
            || self.grow_policy.is_some()
            || self.extra_trees.is_some()
    }
}

fn read_rounds(given: Given) -> Result<Option<usize>> {
    let refuse = |_| given.refuse(&format!("'auto' or a whole number from 1 to {MAX_ROUNDS}"));
    (given.value != "auto").then(|| given.whole(1, MAX_ROUNDS).map_err(refuse)).transpose()
}

fn read_quantiles(given: Given) -> Result<Option<Vec<f64>>> {
    let expected = "a share above 0 and below 1, or an array of up to 100";
    let items = given.items(expected).unwrap_or(vec![given]);
    if !(1..=100).contains(&items.len()) {
        return Err(given.refuse(expected));
    }
    items.iter().map(|it| it.number(expected, |x| x > 0.0 && x < 1.0).map(Some)).collect()
}

/// Of a list of metrics, the last is the one that XGBoost stops on.
fn last_item(given: Given) -> Given {
    given.items("").ok().and_then(|items| items.last().copied()).unwrap_or(given)
}

fn read_metric(given: Given) -> Result<Metric> {
    let last = last_item(given);
    match last.text().split_once('@') {
        // XGBoost wants the power after the name, and we take the objective's.
        Some(("tweedie-nloglik", _)) => Ok(Metric::TweedieNloglik),
        Some(("ndcg", _)) => Ok(Metric::Ndcg),
        Some(("map", _)) => Ok(Metric::Map),
        _ => last.choice(),
    }
}

/// The number in `ndcg@10` or `map@10`, or 0 where those have none.
pub fn read_cutoff(given: Given) -> Result<Option<usize>> {
    let text = last_item(given).text();
    match text.split_once('@').unwrap_or((&text, "0")) {
        ("ndcg" | "map", count) => {
            count.parse().map(Some).map_err(|_| given.refuse("like ndcg@10"))
        }
        _ => Ok(None),
    }
}

impl Params {
    pub(crate) fn parallel_trees(&self) -> usize {
        self.num_parallel_tree.unwrap_or(1)
    }

    pub(crate) fn has_custom_objective(&self) -> bool {
        self.custom_objective == Some(true)
    }

    pub(crate) fn has_callbacks(&self) -> bool {
        self.has_custom_objective() || self.eval_metric.is_custom()
    }

    pub(crate) fn for_trees(&self, monotone: Vec<i8>) -> TreeParams {
        // XGBoost holds these as 32-bit floats.
        let narrow = |value: f64| f64::from(value as f32);
        TreeParams {
            prunes: self.tree_method == TreeMethod::Exact,
            is_leaf_wise: self.grow_policy == GrowPolicy::Lossguide,
            max_leaves: self.max_leaves,
            max_delta_step: self.max_delta_step as f32,
            monotone,
            extra_trees: self.extra_trees,
            min_gain: self.min_gain as f32,
            cat_smoothing: self.cat_smoothing,
            eta: self.eta as f32 / self.parallel_trees() as f32,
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
