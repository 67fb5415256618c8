//! What a learner's settings mean.

pub(super) mod adaptation;
mod construction;
mod crossing;
pub(super) mod keys;
pub(super) mod options;
pub(super) mod settings;
mod vw_string;

use super::explore::Exploration;
use super::linear::UpdateRule;
use super::linear::interactions::{MAX_ORDER, Pattern, read_groups};
use super::linear::loss::{Link, Loss, power};
use super::reductions::cb_adf::CostType;
use crate::base::error::{Code, Error, Result, quote};
use crate::base::options::bad_parameter;
use crate::vw::{Format, LabelKind, ParseOptions, Rules};
use adaptation::Adaptation;
use keys::*;
use settings::Settings;

/// A slot takes 16 bytes, so this is a table of 1 GB.
const MAX_BITS: u64 = 26;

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

impl Task {
    /// Whether each action has terms of its own, which one model ranks.
    pub(super) fn ranks_actions(self) -> bool {
        matches!(self, Self::ActionLines | Self::ActionCopies(_))
    }
}

pub struct Config {
    /// What the other fields were read from. It is kept to be printed, saved and added to.
    pub(super) settings: Settings,
    pub rules: Rules,
    /// Whether each new pair of a shared and an action's namespace becomes an interaction.
    pub auto_interactions: bool,
    /// `None` in a learner that does only what VW can.
    pub(super) adaptation: Option<Adaptation>,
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
    /// How many models share the table.
    pub(super) models: usize,
    pub(super) is_test_only: bool,
    /// Whether a prediction lists every action, and not only the best.
    pub(super) ranks_all: bool,
    pub(super) chain_hash: bool,
    format: Option<Format>,
    hash_seed: u32,
    hash_all: bool,
    /// See [`ParseOptions::hashes_as_json`].
    pub(super) hashes_as_json: bool,
}

impl Config {
    pub(super) fn new(settings: Settings, rules: Rules, auto_interactions: bool) -> Result<Self> {
        let given = &settings;
        let task = read_task(given)?;
        let bits = given.whole(&BITS)?.unwrap_or(18);
        if bits > MAX_BITS {
            let message = format!(
                "-b {bits} needs {} GB for its weights, which a tab cannot hold. Use {MAX_BITS} or less.",
                (16_u128 << bits) / 1_000_000_000
            );
            return Err(Error::new(Code::TooLarge, message));
        }
        let is_legacy = matches!(task, Task::Legacy(_) | Task::Evaluation(_));
        let usual_type = if is_legacy { CostType::Dr } else { CostType::Mtr };
        let cost_type = given.choice(&COST_TYPE)?.unwrap_or(usual_type);
        let exploration = Exploration::read(given)?;
        let explorer = exploration.as_ref().map(|it| &it.explorer);
        match (task, cost_type) {
            (_, CostType::Mtr) if is_legacy => {
                return Err(bad_parameter("Legacy --cb and --eval have no --cb_type mtr."));
            }
            (Task::Evaluation(_), CostType::Dm) => {
                return Err(bad_parameter("--eval needs --cb_type ips or dr."));
            }
            _ => explorer.map_or(Ok(()), |it| it.check_cost_type(cost_type))?,
        }
        if given.word(&CSOAA_LDF)?.is_some() && !task.ranks_actions() {
            return Err(bad_parameter("--csoaa_ldf is supported only beneath --cb_adf."));
        }
        if given.has(&SKIPS) && !given.has(&NGRAM) {
            return Err(bad_parameter("--skips needs --ngram."));
        }
        let mut rule = read_rule(given, rules)?;
        // Only then is the labels' range that of the costs, and a step in proportion to the rate.
        let learns_costs =
            cost_type == CostType::Mtr && explorer.is_some_and(|it| it.learns_costs());
        rule.is_relative = !rules.absolute_cost_scale
            && learns_costs
            && rule.adaptive
            && rule.loss == Loss::Squared;
        let models = match task {
            Task::Regression => 1,
            Task::Classes(count) => count,
            Task::Legacy(count) | Task::Evaluation(count) => count * cost_type.models(),
            _ => explorer.map_or(cost_type.models(), |it| it.models(cost_type)),
        };
        let json = given.has(&JSON).then_some(Format::Json);
        Ok(Self {
            rules,
            auto_interactions,
            adaptation: None,
            task,
            bits: bits as u32,
            rule,
            cost_type,
            min_probability: given.number(&CLIP_P)?.unwrap_or(0.0),
            patterns: read_patterns(given)?,
            ignored: read_ignored(given),
            has_constant: !given.has(&NO_CONSTANT),
            ngram: given.whole(&NGRAM)?.unwrap_or(1) as usize,
            skips: given.whole(&SKIPS)?.unwrap_or(0) as usize,
            seed: given.whole(&SEED)?,
            models,
            is_test_only: given.has(&TEST_ONLY),
            ranks_all: exploration.is_some() || given.has(&RANK_ALL),
            chain_hash: given.has(&CHAIN_HASH),
            format: given.has(&DSJSON).then_some(Format::Dsjson).or(json),
            hash_seed: given.whole(&HASH_SEED)?.unwrap_or(0) as u32,
            hash_all: given.word(&HASH)? == Some("all"),
            hashes_as_json: false,
            exploration,
            settings,
        })
    }

    /// The settings as VW's option string.
    pub fn vw_string(&self) -> String {
        self.settings.to_string()
    }

    /// The settings that are saved with a model.
    pub(super) fn model_settings(&self) -> Settings {
        let mut settings = self.settings.clone();
        settings.remove(RUN_KEYS);
        settings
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

    /// What a hash is multiplied by to make room for the models, and which of its bits then stay.
    /// The others take the action's number, where one line is copied for each action.
    pub(super) fn layout(&self) -> (u32, u32) {
        let models = self.models as u32;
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
        (self.task, self.models, hashing, grams, self.rule.adaptive, self.rule.normalized)
    }

    pub fn parse_options(&self) -> ParseOptions {
        ParseOptions {
            format: self.format,
            label: match self.task {
                Task::Regression => LabelKind::Simple,
                Task::Classes(_) => LabelKind::CostSensitive,
                Task::Evaluation(_) => LabelKind::Evaluation,
                _ => LabelKind::Bandit,
            },
            multiline: self.task == Task::ActionLines,
            hash_seed: self.hash_seed,
            hash_all: self.hash_all,
            chain_hash: self.chain_hash,
            rules: self.rules,
            hashes_as_json: self.hashes_as_json,
            ..ParseOptions::default()
        }
    }
}

/// A model file lists the reductions beneath the one that was asked for, so the outermost counts.
fn read_task(given: &Settings) -> Result<Task> {
    let count = |key| given.whole(key).map(|count| count.map(|count| count as usize));
    let has_lines = given.has(&CB_ADF) || given.has(&CB_EXPLORE_ADF);
    let (is_legacy, evaluates) = (given.has(&CB_FORCE_LEGACY), given.has(&EVAL));
    let task = match (count(&CB_EXPLORE)?, count(&CB)?, count(&CSOAA)?) {
        (Some(_), ..) if is_legacy || evaluates => {
            return Err(bad_parameter("--cb_explore has no legacy mode here."));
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
            return Err(bad_parameter("--eval and --cb_force_legacy need --cb."));
        }
        (None, Some(actions), None) if !is_legacy && !evaluates => Task::ActionCopies(actions),
        (None, None, None) if has_lines => Task::ActionLines,
        (None, None, None) => Task::Regression,
        (None, None, Some(classes)) if !has_lines => Task::Classes(classes),
        _ => {
            return Err(bad_parameter("The options name more than one kind of learner. Keep one."));
        }
    };
    match (task, given.first_of(&[&COST_TYPE, &CLIP_P, &RANK_ALL])) {
        (Task::Regression | Task::Classes(_), Some(name)) => {
            Err(bad_parameter(format!("--{name} needs a bandit, such as --cb_adf.")))
        }
        _ => Ok(task),
    }
}

fn read_rule(given: &Settings, rules: Rules) -> Result<UpdateRule> {
    let parts = [&ADAPTIVE, &NORMALIZED, &INVARIANT];
    let is_chosen = given.has(&SGD) || given.first_of(&parts).is_some();
    let [adaptive, normalized, invariant] = parts.map(|key| !is_chosen || given.has(key));
    let is_plain = !adaptive && !normalized;
    let power_t = given.number(&POWER_T)?.unwrap_or(0.5);
    let initial_t = given.number(&INITIAL_T)?.unwrap_or(if is_plain { 1.0 } else { 0.0 });
    let usual_rate = if adaptive && normalized { 0.5 } else { 10.0 };
    let rate = given.number(&LEARNING_RATE)?.unwrap_or(usual_rate);
    let loss = given.choice(&LOSS)?.unwrap_or(Loss::Squared);
    let (low, high) = (given.number(&MIN_PREDICTION)?, given.number(&MAX_PREDICTION)?);
    let is_range_fixed = low.is_some() || high.is_some();
    let reach = if loss == Loss::Logistic && !is_range_fixed { 50.0 } else { 0.0 };
    let range = [low.unwrap_or(0.0 - reach), high.unwrap_or(reach)];
    if range[0] > range[1] {
        return Err(bad_parameter(
            "--min_prediction must not be above --max_prediction, which is 0 unless given.",
        ));
    }
    Ok(UpdateRule {
        adaptive,
        normalized,
        invariant,
        rate: if is_plain { rate * power(initial_t, power_t) } else { rate },
        power_t,
        norm_power: if adaptive || rules.adaptive_norm_power { power_t - 1.0 } else { -1.0 },
        initial_t,
        l1: given.number(&L1)?.unwrap_or(0.0),
        l2: given.number(&L2)?.unwrap_or(0.0),
        loss,
        has_logistic_link: given.choice(&LINK)? == Some(Link::Logistic),
        range,
        is_range_fixed,
        is_relative: false,
        is_bayesian: false,
    })
}

fn read_patterns(given: &Settings) -> Result<Vec<Pattern>> {
    let mut patterns = Vec::new();
    for (key, lengths, expected) in
        [(&QUADRATIC, 2..=2, "2"), (&CUBIC, 3..=3, "3"), (&INTERACTIONS, 2..=MAX_ORDER, "2 to 16")]
    {
        for text in given.texts(key) {
            let groups = read_groups(text);
            if !lengths.contains(&groups.len()) {
                let (name, text) = (key.name, quote(text));
                return Err(bad_parameter(format!(
                    "--{name} takes the first letters of {expected} namespaces, such as UA, not {text}."
                )));
            }
            patterns.push(Pattern(groups));
        }
    }
    Ok(patterns)
}

/// Whether each of the 256 groups is left out.
fn read_ignored(given: &Settings) -> Vec<bool> {
    let mut ignored = vec![given.has(&KEEP); 256];
    for (key, is_ignored) in [(&KEEP, false), (&IGNORE, true)] {
        given.texts(key).flat_map(read_groups).for_each(|id| ignored[usize::from(id)] = is_ignored);
    }
    ignored
}
