//! Following change: old events fade, and fade at once when the costs are seen to have changed.

use super::learner::Learner;
use super::linear::bayes::PRIOR_PRECISION;
use super::linear::loss::{ln, power};

/// With no `halfLife`, it is this many events for each action, and more where rewards are rare.
const EVENTS_PER_ACTION: f32 = 1500.0;
const AUTOMATIC_HALF_LIVES: [f32; 2] = [30_000.0, 3_000_000.0];
/// The share of each weight that outlasts a change.
const KEPT_AFTER_CHANGE: f32 = 0.25;
/// A slot with less precision than this is cleared.
const MIN_PRECISION: f32 = 1e-3;

impl Learner {
    /// To be called after each event that it learns from.
    pub(super) fn follow_change(&mut self) {
        let Some(adaptation) = self.config.adaptation else { return };
        let change = self.policies.linear.posterior.as_mut().and_then(|it| it.take_change());
        if let Some(share) = change.filter(|_| adaptation.half_life.is_none()) {
            self.start_afresh(share);
        }
        // A pass over the table is slow, so it is made for many events at once.
        let slots = self.policies.linear.weights.len() as f32;
        let period = adaptation.half_life.map_or(slots, |it| it / 8.0);
        let period = period.clamp(slots / 16384.0, slots / 128.0).max(1.0) as u64;
        if self.explorer.events.is_multiple_of(period) {
            let half_life = adaptation.half_life.unwrap_or_else(|| self.automatic_half_life());
            self.fade(power(0.5, period as f32 / half_life).max(1e-6));
        }
    }

    fn automatic_half_life(&self) -> f32 {
        let (linear, [min, max]) = (&self.policies.linear, AUTOMATIC_HALF_LIVES);
        let spread = linear.cost_range.width().zip(linear.posterior);
        let rarity =
            spread.map_or(4.0, |(width, it)| width / it.deviation().max(f32::MIN_POSITIVE));
        (EVENTS_PER_ACTION * self.terms.actions() as f32 * rarity * rarity).clamp(min, max)
    }

    /// Leaves `share` of what has been learned.
    fn fade(&mut self, share: f32) {
        let intercepts = self.intercepts();
        let linear = &mut self.policies.linear;
        linear.retained += f64::from(ln(share));
        let fresh = linear.rule.initial_state();
        let Some(posterior) = &mut linear.posterior else {
            for state in &mut linear.states {
                let learned = state.squared_gradients - fresh.squared_gradients;
                state.squared_gradients = fresh.squared_gradients + share * learned;
            }
            return;
        };
        posterior.memory *= f64::from(share);
        let kept: Vec<f32> = intercepts.iter().map(|&slot| linear.weights[slot]).collect();
        for (weight, state) in linear.weights.iter_mut().zip(&mut linear.states) {
            let precision = state.squared_gradients;
            if precision > 0.0 {
                // The prior pulls harder as the data fades.
                *weight *=
                    share * (PRIOR_PRECISION + precision) / (PRIOR_PRECISION + share * precision);
                state.squared_gradients *= share;
                if state.squared_gradients < MIN_PRECISION {
                    (*weight, *state) = (0.0, fresh);
                }
            }
        }
        intercepts.into_iter().zip(kept).for_each(|(slot, weight)| linear.weights[slot] = weight);
    }

    /// The intercept would take a fall in the reward for all actions, and leave their order as it
    /// was. So the weights shrink too.
    fn start_afresh(&mut self, share: f32) {
        let linear = &mut self.policies.linear;
        let Some(posterior) = &mut linear.posterior else { return };
        posterior.memory *= f64::from(share);
        linear.retained += f64::from(ln(share));
        let centre = posterior.mean_cost as f32;
        linear.weights.iter_mut().for_each(|weight| *weight *= KEPT_AFTER_CHANGE);
        for state in &mut linear.states {
            (state.squared_gradients, state.rate) = (share * state.squared_gradients, 0.0);
        }
        self.shift_intercept((1.0 - KEPT_AFTER_CHANGE) * centre);
    }
}
