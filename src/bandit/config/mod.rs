//! What a list of arguments means.

pub(crate) mod arguments;
pub(crate) mod construction;
pub(crate) mod crossing;
pub(crate) mod objects;

use super::explore::{Exploration, Strategy};
use super::linear::UpdateRule;
use super::linear::interactions::{Pattern, read_groups};
use super::linear::loss::Loss;
use super::reductions::cb_adf::CostType;
use crate::base::error::{Code, Error, Result};
use crate::vw::{Format, LabelKind, ParseOptions, Rules};
use arguments::{Arguments, bad};

/// A slot takes 16 bytes, so this is a table of 1 GB.
const MAX_BITS: u64 = 26;
pub(super) const MAX_ACTIONS: u64 = 1 << 16;
const MAX_POLICIES: u64 = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    Regression,
    /// `--csoaa`: one regressor for each class's cost.
    Classes(usize),
    /// `--cb_adf`: each action has a line of its own.
    ActionLines,
    /// `--cb` and `--cb_explore`: one line, copied for each action.
    ActionCopies(usize),
    /// `--cb_force_legacy`: one regressor for each action.
    Legacy(usize),
    /// `--eval`: scores the choices that the labels name.
    Evaluation(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Config {
    pub arguments: Arguments,
    pub rules: Rules,
    /// Whether each new pair of a shared and an action's namespace becomes an interaction.
    pub auto_interactions: bool,
    pub task: Task,
    pub bits: u32,
    pub(super) rule: UpdateRule,
    pub(super) cost_type: CostType,
    pub(super) min_probability: f32,
    pub(super) exploration: Option<Exploration>,
    pub(super) patterns: Vec<Pattern>,
    pub(super) ignored: Vec<bool>,
    pub(super) has_constant: bool,
    pub(super) ngram: usize,
    pub(super) skips: usize,
    pub(super) seed: Option<u64>,
    hash_seed: u32,
    hash_all: bool,
    /// See [`ParseOptions::hashes_as_json`].
    pub(super) hashes_as_json: bool,
}

impl Config {
    /// From VW's option string, computing what VW would.
    pub fn parse(options: &str) -> Result<Self> {
        Self::new(Arguments::parse(options)?, Rules::VW, false)
    }

    pub fn new(arguments: Arguments, rules: Rules, auto_interactions: bool) -> Result<Self> {
        let given = &arguments;
        let task = read_task(given)?;
        let bits = given.whole("bit_precision", 1, 64)?.unwrap_or(18);
        if bits > MAX_BITS {
            let message = format!(
                "-b {bits} needs {} GB for its weights, which a tab cannot hold. Use {MAX_BITS} or less.",
                1u64 << (bits - MAX_BITS)
            );
            return Err(Error::new(Code::TooLarge, message));
        }
        let types = [
            ("mtr", CostType::Mtr),
            ("ips", CostType::Ips),
            ("dm", CostType::Dm),
            ("dr", CostType::Dr),
        ];
        let is_legacy = matches!(task, Task::Legacy(_) | Task::Evaluation(_));
        let cost_type = given.choice("cb_type", &types)?.unwrap_or(if is_legacy {
            CostType::Dr
        } else {
            CostType::Mtr
        });
        let exploration = read_exploration(given)?;
        let needs_mtr = exploration.is_some_and(|it| it.strategy.is_regression_based());
        match (task, cost_type) {
            (_, CostType::Mtr) if is_legacy => {
                return Err(bad("Legacy --cb and --eval have no --cb_type mtr."));
            }
            (Task::Evaluation(_), CostType::Dm) => {
                return Err(bad("--eval needs --cb_type ips or dr."));
            }
            _ if needs_mtr && cost_type != CostType::Mtr => {
                return Err(bad("--squarecb and --regcb need --cb_type mtr."));
            }
            (_, CostType::Dm) if given.has("cover") => {
                return Err(bad("--cover has no --cb_type dm."));
            }
            _ => {}
        }
        given.choice("csoaa_ldf", &[("multiline", ())])?;
        if given.has("csoaa_ldf") && !matches!(task, Task::ActionLines | Task::ActionCopies(_)) {
            return Err(bad("--csoaa_ldf is supported only beneath --cb_adf."));
        }
        if given.has("skips") && !given.has("ngram") {
            return Err(bad("--skips needs --ngram."));
        }
        let mut rule = read_rule(given, rules)?;
        // Only then is the labels' range that of the costs, and a step in proportion to the rate.
        let learns_costs =
            exploration.is_some() && cost_type == CostType::Mtr && !given.has("cover");
        rule.is_relative = !rules.absolute_cost_scale
            && learns_costs
            && rule.adaptive
            && rule.loss == Loss::Squared;
        Ok(Self {
            rules,
            auto_interactions,
            task,
            bits: bits as u32,
            rule,
            cost_type,
            min_probability: given.number("clip_p", 0.0, 1.0)?.unwrap_or(0.0),
            exploration,
            patterns: Pattern::read_all(given)?,
            ignored: read_ignored(given),
            has_constant: !given.has("noconstant"),
            ngram: given.whole("ngram", 1, 16)?.unwrap_or(1) as usize,
            skips: given.whole("skips", 0, 64)?.unwrap_or(0) as usize,
            seed: given.whole("random_seed", 0, u64::MAX)?,
            hash_seed: given.whole("hash_seed", 0, u32::MAX.into())?.unwrap_or(0) as u32,
            hash_all: given.choice("hash", &[("strings", false), ("all", true)])?.unwrap_or(false),
            hashes_as_json: false,
            arguments,
        })
    }

    pub fn is_bandit(&self) -> bool {
        !matches!(self.task, Task::Regression | Task::Classes(_))
    }

    /// Whether it must pick one of VW's two hashes of the default namespace.
    pub(super) fn picks_default_hash(&self) -> bool {
        !self.rules.default_hash_by_format && (self.hash_all || self.hash_seed != 0)
    }

    /// The memory that its weights take.
    pub fn table_bytes(&self) -> usize {
        16 << self.bits
    }

    /// How many models share the table.
    pub(super) fn models(&self) -> usize {
        let each = self.cost_type.models();
        match (self.task, self.exploration.map(|it| it.strategy)) {
            (Task::Regression, _) => 1,
            (Task::Classes(count), _) => count,
            (Task::Legacy(count) | Task::Evaluation(count), _) => count * each,
            (_, Some(Strategy::Bag { policies, .. })) => policies * each,
            (_, Some(Strategy::Cover { policies, .. })) => {
                (policies + 1) * if self.cost_type == CostType::Ips { 1 } else { 2 }
            }
            _ => each,
        }
    }

    /// What a hash is multiplied by to make room for the models, and which of its bits then stay.
    /// The others take the action's number, where one line is copied for each action.
    pub(super) fn layout(&self) -> (u32, u32) {
        let models = self.models() as u32;
        let cleared = match self.task {
            Task::ActionCopies(actions) => (actions as u32 * models).ilog2() + 1,
            _ => 0,
        };
        (models.next_power_of_two(), u32::MAX << cleared)
    }

    /// Two configurations can share weights only if these are equal.
    pub(super) fn weight_meaning(&self) -> impl PartialEq + use<> {
        let (hashing, grams) =
            ((self.bits, self.hash_seed, self.hash_all), (self.ngram, self.skips));
        (self.task, self.models(), hashing, grams, self.rule.adaptive, self.rule.normalized)
    }

    pub fn parse_options(&self) -> ParseOptions {
        let has = |name| self.arguments.has(name);
        ParseOptions {
            format: has("dsjson").then_some(Format::Dsjson).or(has("json").then_some(Format::Json)),
            label: match self.task {
                Task::Regression => LabelKind::Simple,
                Task::Classes(_) => LabelKind::CostSensitive,
                Task::Evaluation(_) => LabelKind::Evaluation,
                _ => LabelKind::Bandit,
            },
            multiline: self.task == Task::ActionLines,
            hash_seed: self.hash_seed,
            hash_all: self.hash_all,
            chain_hash: has("chain_hash"),
            rules: self.rules,
            hashes_as_json: self.hashes_as_json,
            ..ParseOptions::default()
        }
    }
}

/// A model file lists the reductions beneath the one that was asked for, so the outermost counts.
fn read_task(given: &Arguments) -> Result<Task> {
    let count = |name| Ok(given.whole(name, 1, MAX_ACTIONS)?.map(|count| count as usize));
    let has_lines = given.has("cb_adf") || given.has("cb_explore_adf");
    let (is_legacy, evaluates) = (given.has("cb_force_legacy"), given.has("eval"));
    let task = match (count("cb_explore")?, count("cb")?, count("csoaa")?) {
        (Some(_), ..) if is_legacy || evaluates => {
            return Err(bad("--cb_explore has no legacy mode here."));
        }
        (Some(actions), _, None) => Task::ActionCopies(actions),
        (None, Some(actions), classes)
            if (is_legacy || evaluates) && !has_lines && classes.is_none_or(|k| k == actions) =>
        {
            if evaluates {
                Task::Evaluation(actions)
            } else {
                Task::Legacy(actions)
            }
        }
        (None, None, _) if is_legacy || evaluates => {
            return Err(bad("--eval and --cb_force_legacy need --cb."));
        }
        (None, Some(actions), None) if !is_legacy && !evaluates => Task::ActionCopies(actions),
        (None, None, None) if has_lines => Task::ActionLines,
        (None, None, None) => Task::Regression,
        (None, None, Some(classes)) if !has_lines => Task::Classes(classes),
        _ => return Err(bad("The options name more than one kind of learner. Keep one.")),
    };
    let for_bandits = ["cb_type", "clip_p", "rank_all"].into_iter().find(|name| given.has(name));
    match (task, for_bandits) {
        (Task::Regression | Task::Classes(_), Some(name)) => {
            Err(bad(format!("--{name} needs a bandit, such as --cb_adf.")))
        }
        _ => Ok(task),
    }
}

fn read_exploration(given: &Arguments) -> Result<Option<Exploration>> {
    let names = ["first", "softmax", "bag", "cover", "squarecb", "regcb", "regcbopt"];
    let mut named = names.into_iter().filter(|name| given.has(name));
    let name = named.next();
    if let (Some(first), Some(second)) =
        (name, named.find(|&next| (name, next) != (Some("regcb"), "regcbopt")))
    {
        return Err(bad(format!("--{first} and --{second} are two explorers. Keep one.")));
    }
    if !given.has("cb_explore_adf") && !given.has("cb_explore") {
        return match name.or(["epsilon", "cb_sample"].into_iter().find(|name| given.has(name))) {
            Some(name) => Err(bad(format!("--{name} needs --cb_explore_adf or --cb_explore."))),
            None => Ok(None),
        };
    }
    let any = |name, default| Ok(given.number(name, f32::MIN, f32::MAX)?.unwrap_or(default));
    let size = |name, default| Ok(given.number(name, 0.0, f32::MAX)?.unwrap_or(default));
    let policies = |name| Ok(given.whole(name, 1, MAX_POLICIES)?.unwrap_or(1) as usize);
    let strategy = match name {
        None => Strategy::Greedy,
        Some("first") => {
            Strategy::First { events: given.whole("first", 0, u64::MAX)?.unwrap_or(0) }
        }
        Some("softmax") => Strategy::Softmax { lambda: any("lambda", 1.0)?.abs() },
        Some("bag") => {
            Strategy::Bag { policies: policies("bag")?, greedify: given.has("greedify") }
        }
        Some("cover") => Strategy::Cover {
            policies: policies("cover")?,
            psi: size("psi", 1.0)?,
            floors_all: !given.has("nounif"),
        },
        Some("squarecb") => Strategy::SquareCb {
            scale: size("gamma_scale", 10.0)?,
            exponent: size("gamma_exponent", 0.5)?,
        },
        Some(_) => {
            let (low, high) = (any("cb_min_cost", 0.0)?, any("cb_max_cost", 1.0)?);
            if low >= high {
                return Err(bad("--cb_min_cost must be below --cb_max_cost."));
            }
            Strategy::RegCb {
                mellowness: size("mellowness", 0.1)?,
                low,
                high,
                is_optimistic: given.has("regcbopt"),
            }
        }
    };
    let epsilon = given.number("epsilon", 0.0, 1.0)?;
    Ok(Some(Exploration { strategy, epsilon, shares_ties: !given.has("first_only") }))
}

fn read_rule(given: &Arguments, rules: Rules) -> Result<UpdateRule> {
    let switches = ["adaptive", "normalized", "invariant"];
    let is_chosen = given.has("sgd") || switches.iter().any(|name| given.has(name));
    let [adaptive, normalized, invariant] = switches.map(|name| !is_chosen || given.has(name));
    let size = |name| given.number(name, 0.0, f32::MAX);
    let is_plain = !adaptive && !normalized;
    let power_t = given.number("power_t", 0.0, 1.0)?.unwrap_or(0.5);
    let initial_t = size("initial_t")?.unwrap_or(if is_plain { 1.0 } else { 0.0 });
    let rate = size("learning_rate")?.unwrap_or(if adaptive && normalized { 0.5 } else { 10.0 });
    let loss = given
        .choice("loss_function", &[("squared", Loss::Squared), ("logistic", Loss::Logistic)])?;
    let loss = loss.unwrap_or(Loss::Squared);
    let [low, high] =
        ["min_prediction", "max_prediction"].map(|name| given.number(name, f32::MIN, f32::MAX));
    let (low, high) = (low?, high?);
    let is_range_fixed = low.is_some() || high.is_some();
    let reach = if loss == Loss::Logistic && !is_range_fixed { 50.0 } else { 0.0 };
    let range = [low.unwrap_or(0.0 - reach), high.unwrap_or(reach)];
    if range[0] > range[1] {
        return Err(bad(
            "--min_prediction must not be above --max_prediction, which is 0 unless given.",
        ));
    }
    Ok(UpdateRule {
        adaptive,
        normalized,
        invariant,
        rate: if is_plain { rate * super::linear::loss::power(initial_t, power_t) } else { rate },
        power_t,
        norm_power: if adaptive || rules.adaptive_norm_power { power_t - 1.0 } else { -1.0 },
        initial_t,
        l1: size("l1")?.unwrap_or(0.0),
        l2: size("l2")?.unwrap_or(0.0),
        loss,
        has_logistic_link: given
            .choice("link", &[("identity", false), ("logistic", true)])?
            .unwrap_or(false),
        range,
        is_range_fixed,
        is_relative: false,
    })
}

/// Whether each of the 256 groups is left out.
fn read_ignored(given: &Arguments) -> Vec<bool> {
    let mut ignored = vec![given.has("keep"); 256];
    for (name, is_ignored) in [("keep", false), ("ignore", true)] {
        given
            .values(name)
            .flat_map(read_groups)
            .for_each(|id| ignored[usize::from(id)] = is_ignored);
    }
    ignored
}
