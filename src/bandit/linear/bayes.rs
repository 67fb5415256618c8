//! Bayesian linear regression, in which each weight has a precision of its own: a Kalman filter
//! with a diagonal covariance. Variances are in units of the noise's, so no scale of cost is special.
//!
//! Beside it runs a quick learner of the errors. While nothing changes that only adds noise, so a
//! run of events on which it helps is evidence of a change.

use serde::{Deserialize, Serialize};

use super::terms::{Role, Terms};
use super::{Linear, SlotState};

/// The prior precision of a weight that tells actions apart.
pub const PRIOR_PRECISION: f32 = 10.0;
/// How many of the latest events the mean cost and the noise rest on.
const NOISE_EVENTS: f64 = 2000.0;
/// How many standard deviations an action is given the benefit of.
const OPTIMISM: f32 = 1.25;
/// The share of an error that the quick learner corrects.
const QUICK_RATE: f64 = 0.02;
/// The log-likelihood ratio at which a change is believed. One event may add at most 1.
const CHANGE_EVIDENCE: f64 = 8.0;
/// By how many standard deviations of the noise a watched rule's action is kept ahead.
const IMITATION_MARGIN: f32 = 0.25;
/// Watching explores nothing, so it counts for at most so many events of exploring.
const MAX_WATCHED_EVENTS: f64 = 100.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Posterior {
    pub mean_cost: f64,
    /// The mean squared error.
    pub noise: f64,
    /// How many events it remembers, less what has been forgotten.
    pub memory: f64,
    /// Page's cumulative sum, and for how many events it has been above 0.
    pub evidence: f64,
    pub suspect_events: f64,
}

impl Posterior {
    pub fn deviation(&self) -> f32 {
        self.noise.sqrt() as f32
    }

    /// If the costs have changed, the share of its memory that is from after that.
    pub fn take_change(&mut self) -> Option<f32> {
        (self.evidence > CHANGE_EVIDENCE).then(|| {
            self.evidence = 0.0;
            (std::mem::take(&mut self.suspect_events) / self.memory).min(0.5) as f32
        })
    }
}

impl SlotState {
    /// Of the weight. Under this update `squared_gradients` holds the precision that data has added.
    #[inline(always)]
    fn variance(&self, role: Role) -> f32 {
        let prior = match role {
            Role::Intercept => 0.1,
            // These only lower the noise, and would otherwise take what belongs to the actions.
            Role::Shared => 11.0 * PRIOR_PRECISION,
            Role::Own => PRIOR_PRECISION,
        };
        1.0 / (prior + self.squared_gradients)
    }
}

impl Linear {
    /// What an explorer measures gaps in. Under this update it is so many standard deviations of the
    /// noise, which is small where rewards are rare.
    pub fn unit_or_deviations(&self, count: f32) -> f32 {
        self.posterior.map_or(self.unit(), |it| (count * it.deviation()).max(f32::MIN_POSITIVE))
    }

    /// How much lower than its score an action's cost may well be.
    pub fn optimism(&self, terms: &Terms, action: usize) -> f32 {
        let deviation = self.posterior.map_or(0.0, |it| it.deviation());
        OPTIMISM * deviation * self.own_variance(terms, action).sqrt()
    }

    fn own_variance(&self, terms: &Terms, action: usize) -> f32 {
        let own = terms.own(action).into_iter().flatten();
        own.map(|it| it.value * it.value * self.states[self.slot(it.index, 0)].variance(Role::Own))
            .sum()
    }

    pub fn learn_bayesian(&mut self, terms: &Terms, action: usize, cost: f32, weight: f32) {
        let Some(mut posterior) = self.posterior else { return };
        self.range = [self.range[0].min(cost), self.range[1].max(cost)];
        let score = self.predict(terms.of(action), 0, 0.0).raw;
        // To overshoot the lowest or the highest cost is no error, as with classes.
        let is_beyond =
            |[low, high]: [f32; 2]| (cost == low && score < low) || (cost == high && score > high);
        let error =
            if self.cost_range.bounds(true).is_some_and(is_beyond) { 0.0 } else { cost - score };

        let (mut variance, mut quick, mut norm) = (1.0 / weight, 0.0, 0.0);
        for (term, role) in terms.with_roles(action) {
            let (state, square) = (&self.states[self.slot(term.index, 0)], term.value * term.value);
            variance += square * state.variance(role);
            quick += f64::from(term.value * state.rate);
            norm += f64::from(square);
        }
        let quick_error = f64::from(error) - quick;
        let quick_step = (QUICK_RATE * quick_error / norm.max(1.0)) as f32;
        for (term, role) in terms.with_roles(action) {
            let slot = self.slot(term.index, 0);
            let (state, square) = (&mut self.states[slot], term.value * term.value);
            let own = state.variance(role);
            self.weights[slot] += own * term.value / variance * error;
            state.squared_gradients += square / (variance - own * square).max(1.0 / weight);
            state.rate += quick_step * term.value;
        }

        let totals = &mut self.totals[0];
        totals.weight += 1.0;
        totals.norm += terms.of(action).len() as f64;
        let (share, squared) = (1.0 / totals.weight.min(NOISE_EVENTS), f64::from(error).powi(2));
        posterior.mean_cost += share * (f64::from(cost) - posterior.mean_cost);
        posterior.noise += share * (squared - posterior.noise);
        posterior.memory += 1.0;
        let gain =
            (squared - quick_error * quick_error) / (2.0 * posterior.noise + f64::MIN_POSITIVE);
        posterior.evidence = (posterior.evidence + gain.min(1.0)).max(0.0);
        posterior.suspect_events =
            if posterior.evidence > 0.0 { posterior.suspect_events + 1.0 } else { 0.0 };
        self.posterior = Some(posterior);
    }

    /// Puts the best other action a little behind the one that a rule chose. That adds no precision,
    /// so a few real rewards overturn it.
    pub fn imitate(&mut self, terms: &Terms, chosen: usize) {
        let Some(posterior) = &mut self.posterior else { return };
        posterior.memory -= f64::from(posterior.memory > MAX_WATCHED_EVENTS + 1.0);
        let margin = IMITATION_MARGIN * posterior.deviation();
        let hope =
            |action| self.predict(terms.of(action), 0, 0.0).raw - self.optimism(terms, action);
        let others = (0..terms.actions()).filter(|&action| action != chosen);
        let best = others.map(|action| (action, hope(action))).min_by(|a, b| a.1.total_cmp(&b.1));
        let Some((rival, cost)) = best else { return };
        let shortfall = (hope(chosen) + margin - cost).max(0.0);
        let variance = 1.0 + self.own_variance(terms, rival);
        for term in terms.own(rival).into_iter().flatten() {
            let slot = self.slot(term.index, 0);
            let gain = self.states[slot].variance(Role::Own) * term.value / variance;
            self.weights[slot] += gain * shortfall;
        }
    }

    /// A slot's state as the gradient update would have it, for going on with that.
    pub fn gradient_state(&self, state: SlotState) -> SlotState {
        match self.posterior {
            Some(posterior) if state.squared_gradients > 0.0 => {
                let sum = 4.0 * posterior.noise * f64::from(state.squared_gradients);
                SlotState { squared_gradients: (sum as f32).min(f32::MAX), scale: 1.0, rate: 1.0 }
            }
            _ => state,
        }
    }
}
