//! Our own file.

use serde::{Deserialize, Serialize};

use super::{Record, damaged};
use crate::bandit::linear::Totals;
use crate::bandit::policy::Counts;
use crate::bandit::random::Random;
use crate::bandit::span::Span;
use crate::bandit::{Arguments, Config, Learner, Trail};
use crate::envelope::Envelope;
use crate::error::Result;

pub const MAGIC: &[u8] = b"SHWDLRN";
const FILE: Envelope = Envelope { magic: MAGIC, version: 1, noun: "model" };

/// Fields go by position, so any change here needs a new version.
#[derive(Serialize, Deserialize)]
struct Version1 {
    options: String,
    corrected: bool,
    crosses: bool,
    joins_strings: bool,
    range: [f32; 2],
    gravity: f64,
    contraction: f64,
    time: f64,
    /// For each model: its total weight and norm, and its counts of events and actions.
    models: Vec<(f64, f64, u64, u64)>,
    explored_events: u64,
    random: u64,
    chooser: Option<u64>,
    records: Vec<Record>,
    names: Vec<(u32, String)>,
    span: Span,
    trail: Trail,
}

impl Learner {
    /// Everything, so that the loaded learner goes on bit for bit.
    pub fn save(&self) -> Vec<u8> {
        let (config, linear) = (&self.config, &self.policies.linear);
        let mut arguments = config.arguments.clone();
        arguments.keep_model_options();
        let fresh = (0.0, linear.rule.fresh_history().squared_gradients, 0.0);
        let models = linear.totals.iter().zip(&self.policies.counts);
        let state = Version1 {
            options: arguments.to_string(),
            corrected: config.corrected,
            crosses: config.crosses,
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
            chooser: self.chooser.map(|random| random.0),
            records: self
                .records()
                .filter(|&(_, weight, sum, scale)| (weight, sum, scale) != fresh)
                .collect(),
            names: self.names.iter().map(|(&slot, name)| (slot, name.clone())).collect(),
            span: linear.span.clone(),
            trail: self.trail,
        };
        FILE.seal(&state)
    }
}

pub fn read(bytes: &[u8]) -> Result<Learner> {
    let state: Version1 = FILE.open(bytes)?;
    let mut learner = Learner::new(Config::new(
        Arguments::parse(&state.options)?,
        state.corrected,
        state.crosses,
    )?)?;
    if state.models.len() != learner.policies.counts.len() {
        return Err(damaged("its options and its count of models disagree"));
    }
    let linear = &mut learner.policies.linear;
    (linear.range, linear.gravity, linear.contraction, linear.time) =
        (state.range, state.gravity, state.contraction, state.time);
    linear.span = state.span;
    (linear.totals, learner.policies.counts) = state
        .models
        .into_iter()
        .map(|(weight, norm, events, actions)| {
            (Totals { weight, norm }, Counts { events, actions })
        })
        .unzip();
    (learner.explorer.events, learner.explorer.random) =
        (state.explored_events, Random(state.random));
    (learner.chooser, learner.joins_strings) = (state.chooser.map(Random), state.joins_strings);
    learner.trail = state.trail;
    learner.names.extend(state.names);
    state.records.into_iter().try_for_each(|record| learner.restore(record))?;
    Ok(learner)
}
