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
        let before = range.width();
        range.add(cost);
        let Some([low, high]) = range.bounds() else { return cost };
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
        for state in &mut linear.states {
            let learned = state.squared_gradients - fresh;
            state.squared_gradients = fresh + learned * factor * factor;
        }
        if !linear.rule.is_range_fixed {
            linear.range = linear.range.map(|end| centre + (end - centre) * factor);
        }
        self.shift_intercept((1.0 - factor) * centre);
    }

    /// Adds `amount` to every prediction. Relative steps are sized to the differences between
    /// costs, so they would be slow to reach costs that are all far from 0.
    pub(crate) fn shift_intercept(&mut self, amount: f32) {
        let (config, linear) = (&self.config, &mut self.policies.linear);
        if linear.rule.is_relative && config.has_constant && config.task == Task::ActionLines {
            for model in 0..config.models {
                let slot = linear.slot(CONSTANT_HASH.wrapping_mul(config.layout().0), model);
                linear.weights[slot] += amount.clamp(-MAX_MAGNITUDE, MAX_MAGNITUDE);
            }
        }
    }
}
