//! The settings that belong to no one explorer.

use super::settings::Kind::{Choice, Flag, Text, Whole};
use super::settings::{FINITE, Key, Kind, NON_NEGATIVE, SHARE};
use crate::bandit::linear::loss::{Link, Loss};
use crate::bandit::reductions::cb_adf::CostType;
use crate::base::string_enum::StringEnum;

pub const MAX_ACTIONS: u64 = 1 << 16;
const ACTION_COUNT: Kind = Whole(1, MAX_ACTIONS);

/// Declares keys, and a list of them.
macro_rules! keys {
    ($(#[$doc:meta])* $list:ident: $($key:ident($name:literal, $kind:expr $(, $option:literal)?),)+) => {
        $(pub static $key: Key = Key::new($name, $kind)$(.option($option))?;)+
        $(#[$doc])*
        pub static $list: &[&Key] = &[$(&$key),+];
    };
}

keys! {
    /// Those that belong to a model, and are saved with it.
    MODEL_KEYS:
    BITS("bit_precision", Whole(1, 64), "bits"),
    LEARNING_RATE("learning_rate", NON_NEGATIVE, "learningRate"),
    POWER_T("power_t", SHARE, "powerT"),
    INITIAL_T("initial_t", NON_NEGATIVE, "initialT"),
    L1("l1", NON_NEGATIVE, "l1"),
    L2("l2", NON_NEGATIVE, "l2"),
    LOSS("loss_function", Choice(Loss::NAMES), "loss"),
    LINK("link", Choice(Link::NAMES), "link"),
    MIN_PREDICTION("min_prediction", FINITE),
    MAX_PREDICTION("max_prediction", FINITE),
    QUADRATIC("quadratic", Text),
    CUBIC("cubic", Text),
    INTERACTIONS("interactions", Text),
    IGNORE("ignore", Text),
    KEEP("keep", Text),
    NGRAM("ngram", Whole(1, 16), "ngram"),
    SKIPS("skips", Whole(0, 64), "skips"),
    HASH("hash", Choice(&["strings", "all"])),
    HASH_SEED("hash_seed", Whole(0, u32::MAX as u64), "hashSeed"),
    SEED("random_seed", Whole(0, u64::MAX), "seed"),
    CSOAA("csoaa", ACTION_COUNT),
    CB("cb", ACTION_COUNT),
    CB_EXPLORE("cb_explore", ACTION_COUNT),
    COST_TYPE("cb_type", Choice(CostType::NAMES), "costType"),
    CLIP_P("clip_p", SHARE, "clipProbability"),
    EPSILON("epsilon", SHARE, "epsilon"),
    CSOAA_LDF("csoaa_ldf", Choice(&["multiline"])),
    SGD("sgd", Flag),
    ADAPTIVE("adaptive", Flag),
    NORMALIZED("normalized", Flag),
    INVARIANT("invariant", Flag),
    NO_CONSTANT("noconstant", Flag),
    CHAIN_HASH("chain_hash", Flag),
    CB_ADF("cb_adf", Flag),
    CB_EXPLORE_ADF("cb_explore_adf", Flag),
    CB_FORCE_LEGACY("cb_force_legacy", Flag),
    EVAL("eval", Flag),
    RANK_ALL("rank_all", Flag),
    FIRST_ONLY("first_only", Flag),
    CB_SAMPLE("cb_sample", Flag),
    CSOAA_RANK("csoaa_rank", Flag),
}

keys! {
    /// Those that concern only one run.
    RUN_KEYS:
    PASSES("passes", Whole(1, 1 << 20), "passes"),
    HOLDOUT_PERIOD("holdout_period", Whole(2, 1 << 20)),
    EARLY_TERMINATE("early_terminate", Whole(1, 1 << 20)),
    RATE_DECAY("decay_learning_rate", SHARE),
    PROGRESS("progress", Text),
    TEST_ONLY("testonly", Flag),
    HOLDOUT_OFF("holdout_off", Flag),
    JSON("json", Flag),
    DSJSON("dsjson", Flag),
}
