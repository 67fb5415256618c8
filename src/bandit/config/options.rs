//! A learner's options object, and the settings that it stands for.

use serde_json::Value;

use super::adaptation::read_half_life;
use super::keys::*;
use super::settings::{Key, Settings};
use super::vw_string::all_keys;
use crate::bandit::explore::{Explorer, cover, first, regcb, softmax, squarecb};
use crate::bandit::linear::loss::{Link, Loss};
use crate::bandit::reductions::cb_adf::CostType;
use crate::base::error::{Code, Error, Result, quote};
use crate::base::options::{Given, Options, bad_parameter, options};
use crate::base::string_enum::{StringEnum, string_enum};
use crate::vw::{Format, LabelKind, Sniffed};

string_enum! {
    /// A part of the linear learner's update.
    pub enum UpdatePart {
        Adaptive = "adaptive",
        Normalized = "normalized",
        Invariant = "invariant",
    }
}

string_enum! {
    /// Tells a `Bandit` from a `LinearModel`.
    pub enum LearnerKind {
        Bandit = "bandit",
        Linear = "linear",
    }
}

options! {
    /// Settings of the linear learner under every model. Each names its option in Vowpal Wabbit.
    pub struct LinearOptions("a learner") {
        /// `-b`: the table has 2^bits weights. The default is 18, and the most is 26.
        bits: Option<f64> = |it| BITS.read(it),
        /// `-l`. The default is 0.5, or 10 unless the update is both adaptive and normalized.
        learning_rate: Option<f64> = |it| LEARNING_RATE.read(it),
        /// `--power_t`: how fast the learning rate decays. The default is 0.5.
        power_t: Option<f64> = |it| POWER_T.read(it),
        /// `--initial_t`. The default is 0, or 1 if the update is neither adaptive nor normalized.
        initial_t: Option<f64> = |it| INITIAL_T.read(it),
        /// `--l1`: a penalty that drives small weights to 0. The default is 0.
        l1: Option<f64> = |it| L1.read(it),
        /// `--l2`: a penalty that shrinks all weights. The default is 0.
        l2: Option<f64> = |it| L2.read(it),
        /// `--loss_function`. The default is `'squared'`. `'logistic'` takes labels of -1 and 1.
        loss: Option<Loss> = Given::choice::<Loss>,
        /// `--link`: `'logistic'` turns a score into a probability. The default is `'identity'`.
        link: Option<Link> = Given::choice::<Link>,
        /// `--adaptive` and so on: the parts of the update to use. The default is all three.
        update: Option<Vec<UpdatePart>> = read_update,
        /// `--interactions`, such as `['UA']`. A bandit's default crosses context with actions.
        interactions: Option<Vec<String>> = |it| it.strings("an array of strings"),
        /// `--ignore`: the first letters of namespaces to leave out. The default is none.
        ignore: Vec<String> = read_ignore,
        /// Whether there is an intercept. The default is true, and false is `--noconstant`.
        constant: Option<bool> = Given::flag,
        /// `--ngram`: adds runs of up to this many features. The default is 1, which adds none.
        ngram: Option<f64> = |it| NGRAM.read(it),
        /// `--skips`: how many features an n-gram may pass over. The default is 0.
        skips: Option<f64> = |it| SKIPS.read(it),
        /// `--hash_seed`: changes the slots that features hash to. The default is 0.
        hash_seed: Option<f64> = |it| HASH_SEED.read(it),
        /// `--random_seed`: makes `choose` repeatable. By default `Math.random` seeds its draws.
        seed: Option<f64> = |it| SEED.read(it),
    }
}

options! {
    /// How a bandit explores and learns. The defaults are an object's; a string has VW's.
    pub struct BanditOptions("a learner") {
        ..linear: LinearOptions,
        /// The default is `'squarecb'`, unless another option, such as `epsilon`, implies another.
        explorer: Option<Explorer> = Given::choice::<Explorer>,
        /// After how many more decisions one counts half, or `Infinity`. By default the bandit forgets
        /// slowly, and at once when it sees that rewards have changed.
        half_life: Option<f32> = read_half_life,
        /// Learns only as VW can, so that `save('vw')` carries all of it. Numbers are then not binned,
        /// and nothing is forgotten. The default is false.
        vw_compatible: bool = Given::flag,
        /// `--cb_type`: how a cost is turned into updates. The default is `'mtr'`.
        cost_type: Option<CostType> = Given::choice::<CostType>,
        /// The share of uniform choices, 0.05 by default. For other explorers, an optional floor.
        epsilon: Option<f64> = |it| EPSILON.read(it),
        /// `--first`: how many events are explored uniformly. The default is 500.
        first: Option<f64> = |it| first::FIRST.read(it),
        /// `--lambda`: how sharply softmax prefers the best. The default is 20.
        lambda: Option<f64> = |it| softmax::LAMBDA.read(it),
        /// `--bag` and `--cover`: how many policies vote. The default is 5 for bag and 3 for cover.
        policies: Option<f64> = |it| cover::COVER.read(it),
        /// `--psi`: how strongly cover's policies are pushed to disagree. The default is 0.1.
        psi: Option<f64> = |it| cover::PSI.read(it),
        /// `--gamma_scale`: the larger, the less SquareCB explores. The default is 10.
        gamma_scale: Option<f64> = |it| squarecb::GAMMA_SCALE.read(it),
        /// `--gamma_exponent`: how fast SquareCB stops exploring. The default is 0.5.
        gamma_exponent: Option<f64> = |it| squarecb::GAMMA_EXPONENT.read(it),
        /// `--mellowness`: the larger, the more RegCB explores. The default is 0.001.
        mellowness: Option<f64> = |it| regcb::MELLOWNESS.read(it),
        /// `--cb_min_cost`: the lowest cost that RegCB expects. The default is -1.
        min_cost: Option<f64> = |it| regcb::MIN_COST.read(it),
        /// `--cb_max_cost`: the highest cost that RegCB expects. The default is 1.
        max_cost: Option<f64> = |it| regcb::MAX_COST.read(it),
        /// `--clip_p`: a floor under logged probabilities. The default is 0.
        clip_probability: Option<f64> = |it| CLIP_P.read(it),
    }
}

options! {
    /// What to learn from a log. Whatever is left out follows from the log's first lines.
    pub struct LearnerOptions("a learner") {
        ..bandit: BanditOptions,
        /// Whether to train a `Bandit` or a `LinearModel`. By default it follows from the log.
        kind: Option<LearnerKind> = Given::choice::<LearnerKind>,
        /// `--cb_explore`: how many actions a single-line bandit log has. By default, as it shows.
        actions: Option<f64> = |it| CB_EXPLORE.read(it),
        /// `--csoaa`: how many classes a linear model has. By default, as the log shows. With `from`
        /// it may be more than that learner has.
        classes: Option<f64> = |it| CSOAA.read(it),
        /// `--passes`: the most times to go through the log. The default is 1.
        passes: Option<f64> = |it| PASSES.read(it),
        /// Whether several passes hold out every tenth event, and stop early. The default is true.
        holdout: Option<bool> = Given::flag,
        /// `-t`: predict and score, but do not learn. The default is false.
        test_only: bool = Given::flag,
        /// `--json` and `--dsjson`. The default is detected from the log.
        #[tsify(type = "'text' | 'json' | 'dsjson'")]
        format: Option<Format> = Format::read,
    }
}

fn read_update(given: Given) -> Result<Vec<UpdatePart>> {
    given.items("an array of strings")?.into_iter().map(Given::choice).collect()
}

fn read_ignore(given: Given) -> Result<Vec<String>> {
    let letters = given.strings("an array of strings")?;
    let Some(word) = letters.iter().find(|it| it.len() != 1) else { return Ok(letters) };
    Err(bad_parameter(format!(
        "ignore lists the first letters of namespaces, such as ['U'], not {}. To leave out one \
         feature, do not pass it.",
        quote(word)
    )))
}

impl LearnerOptions {
    /// As [`Options::from_value`], but VW's name for an option is answered with ours.
    pub(super) fn from_object(object: &Value) -> Result<Self> {
        let misnamed = all_keys().find_map(|key| {
            let option = key.option.filter(|&it| it != key.name && object.get(key.name).is_some());
            option.map(|option| (quote(key.name), quote(option)))
        });
        let Some((theirs, ours)) = misnamed else { return Self::from_value(object) };
        let message = format!("{theirs} is not an option of a learner. Did you mean {ours}?");
        Err(Error::new(Code::UnknownParameter, message))
    }

    /// For a new learner. What the options leave open about its kind follows from `log`, and with
    /// no log it is a bandit.
    pub(super) fn new_settings(&self, log: Option<&Sniffed>) -> Result<Settings> {
        let given = self.given_settings();
        let mut settings = self.task_settings(log)?;
        let explores = settings.has(&CB_EXPLORE_ADF) || settings.has(&CB_EXPLORE);
        if explores {
            settings.overlay(self.bandit.explorer_settings(&given)?);
        }
        settings.flag(&CHAIN_HASH);
        if explores {
            // VW takes a name of digits for its slot, so long or padded ids would collide.
            settings.push(&HASH, "all");
        }
        settings.overlay(given);
        Ok(Settings { is_from_object: true, ..settings })
    }

    /// For going on with a learner that exists.
    pub(super) fn changed_settings(&self) -> Result<Settings> {
        let fixed = [
            ("kind", self.kind.is_some()),
            ("actions", self.actions.is_some()),
            ("vwCompatible", self.bandit.vw_compatible),
            ("explorer", self.bandit.explorer.is_some()),
            ("policies", self.bandit.policies.is_some()),
        ];
        let Some((name, _)) = fixed.iter().find(|it| it.1) else {
            return Ok(self.given_settings());
        };
        Err(bad_parameter(format!("{name} cannot change in a learner that exists. Leave it out.")))
    }

    /// All but those that choose the task and the explorer. Saved files hold them in this order.
    fn given_settings(&self) -> Settings {
        enum Entry {
            Number(Option<f64>),
            Word(Option<&'static str>),
            Flag(bool),
        }
        use Entry::{Flag, Number, Word};
        let (bandit, linear) = (&self.bandit, &self.bandit.linear);
        let mut settings = Settings::default();
        for (key, entry) in [
            (&BITS, Number(linear.bits)),
            (&LEARNING_RATE, Number(linear.learning_rate)),
            (&POWER_T, Number(linear.power_t)),
            (&INITIAL_T, Number(linear.initial_t)),
            (&L1, Number(linear.l1)),
            (&L2, Number(linear.l2)),
            (&LOSS, Word(linear.loss.map(Loss::name))),
            (&LINK, Word(linear.link.map(Link::name))),
            (&NGRAM, Number(linear.ngram)),
            (&SKIPS, Number(linear.skips)),
            (&HASH_SEED, Number(linear.hash_seed)),
            (&SEED, Number(linear.seed)),
            (&COST_TYPE, Word(bandit.cost_type.map(CostType::name))),
            (&EPSILON, Number(bandit.epsilon)),
            (&first::FIRST, Number(bandit.first)),
            (&softmax::LAMBDA, Number(bandit.lambda)),
            (&cover::PSI, Number(bandit.psi)),
            (&squarecb::GAMMA_SCALE, Number(bandit.gamma_scale)),
            (&squarecb::GAMMA_EXPONENT, Number(bandit.gamma_exponent)),
            (&regcb::MELLOWNESS, Number(bandit.mellowness)),
            (&regcb::MIN_COST, Number(bandit.min_cost)),
            (&regcb::MAX_COST, Number(bandit.max_cost)),
            (&CLIP_P, Number(bandit.clip_probability)),
            (&PASSES, Number(self.passes)),
            (&NO_CONSTANT, Flag(linear.constant == Some(false))),
            (&HOLDOUT_OFF, Flag(self.holdout == Some(false))),
            (&TEST_ONLY, Flag(self.test_only)),
            (&SGD, Flag(linear.update.is_some())),
        ] {
            match entry {
                Number(Some(number)) => settings.push_number(key, number),
                Word(Some(word)) => settings.push(key, word),
                Flag(true) => settings.flag(key),
                _ => {}
            }
        }
        for &part in linear.update.iter().flatten() {
            settings.flag([&ADAPTIVE, &NORMALIZED, &INVARIANT][part as usize]);
        }
        linear.interactions.iter().flatten().for_each(|it| settings.push(&INTERACTIONS, it));
        linear.ignore.iter().for_each(|it| settings.push(&IGNORE, it));
        match self.format {
            Some(Format::Json) => settings.flag(&JSON),
            Some(Format::Dsjson) => settings.flag(&DSJSON),
            _ => {}
        }
        settings
    }

    fn task_settings(&self, log: Option<&Sniffed>) -> Result<Settings> {
        let label = log.map_or(LabelKind::Bandit, |log| log.label);
        let for_bandits =
            self.actions.map(|_| "actions").or(self.bandit.explorer.map(|_| "explorer"));
        let has_bandit_labels = matches!(label, LabelKind::Bandit | LabelKind::Evaluation);
        let suggests_bandit =
            for_bandits.is_some() || (self.classes.is_none() && has_bandit_labels);
        // Past the limit, the label that names such an action is refused with its line.
        let count = |log: &Sniffed| u64::from(log.max_action).clamp(2, MAX_ACTIONS) as f64;
        let seen = log.filter(|log| !log.multiline).map(count);
        let mut settings = Settings::default();
        if self.kind.map_or(suggests_bandit, |kind| kind == LearnerKind::Bandit) {
            match self.actions.or(seen) {
                Some(count) if label == LabelKind::Evaluation => {
                    settings.push_number(&CB, count);
                    settings.flag(&EVAL);
                }
                Some(count) => settings.push_number(&CB_EXPLORE, count),
                None => settings.flag(&CB_EXPLORE_ADF),
            }
        } else if let Some(name) = for_bandits {
            let message = format!("{name} is an option of a bandit, not of a linear model.");
            return Err(bad_parameter(message));
        } else if let Some(count) =
            self.classes.or(seen.filter(|_| label == LabelKind::CostSensitive))
        {
            settings.push_number(&CSOAA, count);
        }
        Ok(settings)
    }
}

impl BanditOptions {
    /// The defaults of the explorer that is named, or else of the first that has all given options.
    fn explorer_settings(&self, given: &Settings) -> Result<Settings> {
        // Bag and cover share this option, so it has no key until one of them is chosen.
        let policies = |key: &Key| self.policies.filter(|_| key.option == Some("policies"));
        let keys = Explorer::ALL.iter().flat_map(|name| name.definition().keys());
        let used = keys.filter(|key| given.has(key) || policies(key).is_some());
        let used: Vec<&str> = used.filter_map(|key| key.option).collect();
        // With only these, users mean epsilon-greedy: SquareCB has no other cost type.
        let is_greedy = used.is_empty()
            && (self.epsilon.is_some() || self.cost_type.is_some_and(|it| it != CostType::Mtr));
        let wanted = self.explorer.or(is_greedy.then_some(Explorer::Epsilon));
        let candidates = Explorer::ALL.iter().filter(|&&name| wanted.is_none_or(|it| it == name));
        let explorer = candidates
            .map(|name| name.definition())
            .find(|it| used.iter().all(|&option| it.keys().any(|key| key.option == Some(option))))
            .ok_or_else(|| {
                let used = used.join(", ");
                bad_parameter(format!("{used} cannot all be options of the explorer in use."))
            })?;
        let mut settings = Settings::default();
        for &(key, default) in explorer.defaults {
            match default {
                Some(number) => settings.push_number(key, number),
                None => settings.flag(key),
            }
        }
        if let Some((key, count)) = explorer.keys().find_map(|key| Some((key, policies(key)?))) {
            settings.remove(&[key]);
            settings.push_number(key, count);
        }
        Ok(settings)
    }
}
