//! A learner's two files: ours, which keeps all its state, and VW's.

mod offload;
mod sherwood;
mod vw;

use super::config::Config;
use super::config::settings::Settings;
use super::learner::Learner;
use super::linear::bayes::Posterior;
use crate::base::error::{Code, Error, Result};
use crate::base::options::bad_parameter;

fn damaged(problem: impl std::fmt::Display) -> Error {
    Error::new(
        Code::BadModel,
        format!("This is not a valid model of a bandit or linear learner: {problem}."),
    )
}

/// One slot that learning has touched, with its weight, its squared gradients and its scale. The
/// Bayesian update has no scale, and stores its quick learner's weight in that place.
type Record = (u32, f32, f32, f32);

impl Learner {
    /// Reads either kind of file.
    pub fn load(bytes: &[u8]) -> Result<Self> {
        let learner = if bytes.starts_with(sherwood::MAGIC) {
            sherwood::read(bytes)
        } else {
            vw::read(bytes)
        }?;
        let linear = &learner.policies.linear;
        let totals = linear.totals.iter().flat_map(|totals| [totals.weight, totals.norm]);
        let Posterior { mean_cost, noise, memory, evidence, suspect_events } =
            linear.posterior.unwrap_or_default();
        let mut sizes = totals
            .chain([linear.gravity, linear.contraction, linear.time, -linear.retained])
            .chain([mean_cost.abs(), noise, memory, evidence, suspect_events]);
        let [low, high] = linear.range;
        if sizes.all(|size| size.is_finite() && size >= 0.0)
            && low.is_finite()
            && high.is_finite()
            && low <= high
        {
            return Ok(learner);
        }
        Err(damaged("its totals or its range of labels are impossible"))
    }

    /// Applies more options, such as `-t` or another learning rate, to a learner that exists.
    pub(super) fn reconfigure(&mut self, more: Settings) -> Result<()> {
        let old = &self.config;
        let mut settings = old.settings.clone();
        settings.overlay(more);
        let mut new =
            Config::new(settings, old.rules, old.auto_interactions)?.adapting(old.adaptation);
        new.hashes_as_json = old.hashes_as_json;
        if new.weight_meaning() != old.weight_meaning() {
            return Err(bad_parameter(format!(
                "These options would change what the learner's weights mean. It was made with \"{}\".",
                old.settings
            )));
        }
        let linear = &mut self.policies.linear;
        if old.rule.is_bayesian && !new.rule.is_bayesian {
            (0..linear.states.len())
                .for_each(|slot| linear.states[slot] = linear.gradient_state(linear.states[slot]));
            linear.posterior = None;
        }
        if new.rule.range != old.rule.range {
            self.policies.linear.range = new.rule.range;
        }
        self.policies.linear.rule = new.rule.clone();
        (self.policies.cost_type, self.policies.min_probability) =
            (new.cost_type, new.min_probability);
        self.terms.invalidate_interactions();
        self.config = new;
        Ok(())
    }

    fn records(&self) -> impl Iterator<Item = Record> {
        let linear = &self.policies.linear;
        let slots = (0..).zip(linear.weights.iter().zip(&linear.states));
        slots.map(|(slot, (&weight, state))| {
            let last = if linear.rule.is_bayesian { state.rate } else { state.scale };
            (slot, weight, state.squared_gradients, last)
        })
    }

    fn touched_records(&self) -> impl Iterator<Item = Record> {
        let fresh = (0.0, self.config.rule.initial_state().squared_gradients, 0.0);
        self.records().filter(move |&(_, weight, sum, scale)| (weight, sum, scale) != fresh)
    }

    /// About the most memory that `save` takes: its records, and their bytes in a growing buffer.
    pub fn saving_bytes(&self) -> f64 {
        (3 * size_of::<Record>()) as f64 * self.touched_records().count() as f64
    }

    /// The options of a file that `save` wrote, read with no room taken for its weights.
    pub(super) fn saved_config(bytes: &[u8]) -> Result<Config> {
        sherwood::open(bytes).map(|opened| opened.0)
    }

    fn restore(&mut self, (slot, weight, squared_gradients, scale): Record) -> Result<()> {
        let linear = &mut self.policies.linear;
        let state = linear
            .states
            .get_mut(slot as usize)
            .ok_or_else(|| damaged(format_args!("slot {slot} is outside its table")))?;
        if !(weight.is_finite()
            && squared_gradients >= 0.0
            && scale.is_finite()
            && (scale >= 0.0 || linear.rule.is_bayesian))
        {
            return Err(damaged(format_args!("slot {slot} holds an impossible number")));
        }
        (state.squared_gradients, linear.weights[slot as usize]) = (squared_gradients, weight);
        *(if linear.rule.is_bayesian { &mut state.rate } else { &mut state.scale }) = scale;
        Ok(())
    }
}
