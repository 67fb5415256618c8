//! Sherwood's own file, which keeps all of a learner's state.

use serde::{Deserialize, Serialize};

use super::{Record, damaged};
use crate::bandit::bins::Bins;
use crate::bandit::config::adaptation::Adaptation;
use crate::bandit::config::settings::Settings;
use crate::bandit::linear::Totals;
use crate::bandit::linear::bayes::Posterior;
use crate::bandit::linear::cost_range::CostRange;
use crate::bandit::random::Random;
use crate::bandit::reductions::cb_adf::Counts;
use crate::bandit::{Config, LabelDigest, Learner};
use crate::base::envelope::Envelope;
use crate::base::error::Result;
use crate::vw::Rules;

pub const MAGIC: &[u8] = b"SHWDLRN";
const FILE: Envelope = Envelope { magic: MAGIC, version: 1, noun: "model" };
/// Version 2 is version 1 with the default namespace hashed as in JSON, and is written only for that.
const HASHED_AS_JSON: Envelope = Envelope { version: 2, ..FILE };
/// Version 3 is version 1 and then an [`Adaptive`], and is written only for a bandit that has that.
const ADAPTIVE: Envelope = Envelope { version: 3, ..FILE };

#[derive(Serialize, Deserialize)]
pub struct Adaptive {
    adaptation: Adaptation,
    hashes_as_json: bool,
    posterior: Option<Posterior>,
    retained: f64,
    bins: Bins,
}

/// Fields go by position, so any change here needs a new version.
#[derive(Serialize, Deserialize)]
pub struct Version1 {
    options: String,
    rules: Rules,
    auto_interactions: bool,
    joins_strings: bool,
    range: [f32; 2],
    gravity: f64,
    contraction: f64,
    time: f64,
    /// For each model: its total weight and norm, and its counts of events and actions.
    models: Vec<(f64, f64, u64, u64)>,
    explored_events: u64,
    random: u64,
    choice_random: Option<u64>,
    records: Vec<Record>,
    names: Vec<(u32, String)>,
    cost_range: CostRange,
    label_digest: LabelDigest,
}

impl Learner {
    /// All that it has learned, so that the loaded learner goes on bit for bit. The draws of
    /// `choose` are left out, or every copy of the file would explore in step.
    pub fn save(&self) -> Vec<u8> {
        let (config, linear) = (&self.config, &self.policies.linear);
        let models = linear.totals.iter().zip(&self.policies.counts);
        let state = Version1 {
            options: config.model_settings().to_string(),
            rules: config.rules,
            auto_interactions: config.auto_interactions,
            joins_strings: self.joins_strings,
            range: linear.range,
            gravity: linear.gravity,
            contraction: linear.contraction,
            time: linear.time,
            models: models
                .map(|(totals, counts)| (totals.weight, totals.norm, counts.events, counts.actions))
                .collect(),
            explored_events: self.explorer.events,
            random: self.explorer.random.0,
            choice_random: None,
            records: self.touched_records().collect(),
            names: self.names.iter().map(|(&slot, name)| (slot, name.clone())).collect(),
            cost_range: linear.cost_range.clone(),
            label_digest: self.label_digest,
        };
        let is_settled = config.hashes_as_json && !self.is_untrained();
        let Some(adaptation) = config.adaptation else {
            return if is_settled { HASHED_AS_JSON } else { FILE }.seal(&state);
        };
        let (posterior, retained, bins) = (linear.posterior, linear.retained, self.bins.clone());
        let rest = Adaptive { adaptation, hashes_as_json: is_settled, posterior, retained, bins };
        ADAPTIVE.seal(&(state, rest))
    }
}

pub fn open(bytes: &[u8]) -> Result<(Config, Version1, Option<Adaptive>)> {
    let version = FILE.version_of(bytes);
    let hashes_as_json = version == Some(HASHED_AS_JSON.version);
    let (state, rest): (Version1, Option<Adaptive>) = if version == Some(ADAPTIVE.version) {
        ADAPTIVE.open(bytes).map(|(state, rest)| (state, Some(rest)))?
    } else {
        (if hashes_as_json { HASHED_AS_JSON } else { FILE }.open(bytes)?, None)
    };
    let mut config =
        Config::new(Settings::parse(&state.options)?, state.rules, state.auto_interactions)?
            .adapting(rest.as_ref().map(|it| it.adaptation));
    config.hashes_as_json = rest.as_ref().map_or(hashes_as_json, |it| it.hashes_as_json);
    Ok((config, state, rest))
}

pub fn read(bytes: &[u8]) -> Result<Learner> {
    let (config, state, rest) = open(bytes)?;
    let mut learner = Learner::new(config)?;
    if state.models.len() != learner.policies.counts.len() {
        return Err(damaged("its options and its count of models disagree"));
    }
    let linear = &mut learner.policies.linear;
    (linear.range, linear.gravity, linear.contraction, linear.time) =
        (state.range, state.gravity, state.contraction, state.time);
    linear.cost_range = state.cost_range;
    if let Some(Adaptive { adaptation, posterior, retained, bins, .. }) = rest {
        if !bins.is_sound()
            || posterior.is_some() != linear.rule.is_bayesian
            || !adaptation.half_life.is_none_or(|it| it >= 1.0)
        {
            return Err(damaged("its bins or its way of learning are impossible"));
        }
        (linear.posterior, linear.retained, learner.bins) = (posterior, retained, bins);
    }
    (linear.totals, learner.policies.counts) = state
        .models
        .into_iter()
        .map(|(weight, norm, events, actions)| {
            (Totals { weight, norm }, Counts { events, actions })
        })
        .unzip();
    (learner.explorer.events, learner.explorer.random) =
        (state.explored_events, Random(state.random));
    // Only a seed was ever a promise that the draws would repeat.
    learner.choice_random = learner.config.seed.and(state.choice_random).map(Random);
    learner.joins_strings = state.joins_strings;
    learner.label_digest = state.label_digest;
    learner.names.extend(state.names);
    state.records.into_iter().try_for_each(|record| learner.restore(record))?;
    Ok(learner)
}
