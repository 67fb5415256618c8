//! Keeps a few outlying costs from ruining a bandit.
//!
//! The adaptive update divides by the root of all squared errors so far, so one huge cost would
//! freeze the weights at wrong values. A cost that is known to be an outlier is clipped. If one
//! came too early to tell, the weights are shrunk afterwards. Large costs that recur widen the
//! range of costs, and count in full.

use super::MAX_MAGNITUDE;
use super::loss::Loss;
use super::terms::CONSTANT_HASH;
use crate::bandit::config::Task;
use crate::bandit::learner::Learner;

/// If the range of costs narrows to less than this share of itself, an outlier had stretched it.
const OUTLIER_NARROWING: f32 = 0.25;
/// Up to this many events are forgotten and not shrunk, since the outlier kept them from exploring.
const MAX_FORGOTTEN_EVENTS: u64 = 200;

impl Learner {
    /// Records a cost, and gives the one to learn in its place.
    pub(crate) fn clip_cost(&mut self, cost: f32) -> f32 {
        if self.config.rules.unclipped_outliers || self.config.rule.loss != Loss::Squared {
            return cost;
        }
        let cost = cost.clamp(-MAX_MAGNITUDE, MAX_MAGNITUDE);
        let range = &mut self.policies.linear.cost_range;
        // A range that was started late says nothing of the costs that were learned before it.
        let has_seen_all = range.count() >= self.explorer.events;
        let is_bayesian = self.config.rule.is_bayesian;
        let before = range.bounds(is_bayesian).map(|[low, high]| high - low);
        range.add(cost);
        let Some([low, high]) = range.bounds(is_bayesian) else { return cost };
        let width = high - low;
        if let Some(before) = before.filter(|it| has_seen_all && width < OUTLIER_NARROWING * it) {
            let factor = if range.count() <= MAX_FORGOTTEN_EVENTS { 0.0 } else { width / before };
            self.shrink_weights(factor, 0f32.clamp(low, high));
        }
        cost.clamp(low - width, high + width)
    }

    /// Makes it as if every cost so far had been `factor` times as far from `centre`.
    fn shrink_weights(&mut self, factor: f32, centre: f32) {
        let linear = &mut self.policies.linear;
        linear.fold_penalties();
        linear.weights.iter_mut().for_each(|weight| *weight *= factor);
        let fresh = linear.rule.initial_state().squared_gradients;
        // A precision is relative to the noise, so it changes only when all is forgotten.
        let is_precision = linear.posterior.is_some() && factor > 0.0;
        let kept = if is_precision { 1.0 } else { factor };
        for state in &mut linear.states {
            let learned = state.squared_gradients - fresh;
            state.squared_gradients = fresh + learned * kept * kept;
            state.rate *= factor;
        }
        if let Some(posterior) = &mut linear.posterior {
            posterior.noise *= f64::from(factor * factor);
            posterior.mean_cost =
                f64::from(centre + (posterior.mean_cost as f32 - centre) * factor);
            posterior.memory *= f64::from(kept);
        }
        if !linear.rule.is_range_fixed {
            linear.range = linear.range.map(|end| centre + (end - centre) * factor);
        }
        self.shift_intercept((1.0 - factor) * centre);
    }

    /// Adds `amount` to every prediction. Relative steps are sized to the differences between
    /// costs, so they would be slow to reach costs that are all far from 0.
    pub(crate) fn shift_intercept(&mut self, amount: f32) {
        let rule = &self.config.rule;
        if rule.is_bayesian || (rule.is_relative && self.config.task == Task::ActionLines) {
            for slot in self.intercepts() {
                self.policies.linear.weights[slot] += amount.clamp(-MAX_MAGNITUDE, MAX_MAGNITUDE);
            }
        }
    }

    /// The constant's slot in each model, and where one line is copied for each action, each copy's.
    pub(crate) fn intercepts(&self) -> Vec<usize> {
        let (config, (stride, kept_bits)) = (&self.config, self.config.layout());
        let copies = if let Task::ActionCopies(count) = config.task { count } else { 1 };
        let first = CONSTANT_HASH.wrapping_mul(stride) & kept_bits;
        let count = if config.has_constant { copies * config.models } else { 0 };
        (0..count).map(|offset| self.policies.linear.slot(first, offset)).collect()
    }
}
