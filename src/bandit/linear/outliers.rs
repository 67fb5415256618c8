//! Keeping a few freak costs from ruining a bandit.
//!
//! The adaptive update divides by the root of all squared errors so far, so one huge cost would
//! freeze its weights at wrong values. A cost that is known for a freak is clipped. One that came
//! too early to tell is shrunk afterwards. Costs that keep coming widen the span, and count in full.

use super::GREATEST_SIZE;
use super::loss::Loss;
use super::terms::CONSTANT_HASH;
use crate::bandit::config::Task;
use crate::bandit::learner::Learner;

/// A span that narrows to less than this share of itself was that of a freak.
const MIN_USUAL_NARROWING: f32 = 0.25;
/// Up to so many lessons are better forgotten than shrunk, as a freak has stopped their exploring.
const MAX_FORGOTTEN: u64 = 200;

impl Learner {
    /// Notes a cost, and gives the one to learn in its place.
    pub(crate) fn admit_cost(&mut self, cost: f32) -> f32 {
        if self.config.rules.unclipped_outliers || self.config.rule.loss != Loss::Squared {
            return cost;
        }
        let cost = cost.clamp(-GREATEST_SIZE, GREATEST_SIZE);
        let span = &mut self.policies.linear.span;
        // A span that began late in a bandit's life says nothing of what it learned before.
        let has_seen_all = span.count() >= self.explorer.events;
        let before = span.width();
        span.add(cost);
        let Some([low, high]) = span.bounds() else { return cost };
        let width = high - low;
        if let Some(before) = before.filter(|it| has_seen_all && width < MIN_USUAL_NARROWING * it) {
            let factor = if span.count() <= MAX_FORGOTTEN { 0.0 } else { width / before };
            self.shrink_lessons(factor, 0f32.clamp(low, high));
        }
        cost.clamp(low - width, high + width)
    }

    /// Makes it as if every cost so far had been `factor` times as far from `centre`.
    fn shrink_lessons(&mut self, factor: f32, centre: f32) {
        let linear = &mut self.policies.linear;
        linear.fold_penalties();
        linear.weights.iter_mut().for_each(|weight| *weight *= factor);
        let fresh = linear.rule.fresh_history().squared_gradients;
        for history in &mut linear.histories {
            let learned = history.squared_gradients - fresh;
            history.squared_gradients = fresh + learned * factor * factor;
        }
        if !linear.rule.is_range_fixed {
            linear.range = linear.range.map(|end| centre + (end - centre) * factor);
        }
        self.raise_level((1.0 - factor) * centre);
    }

    /// Adds to every prediction. Relative steps are sized to the differences between costs, so
    /// they would be slow to climb to their level.
    pub(crate) fn raise_level(&mut self, amount: f32) {
        let (config, linear) = (&self.config, &mut self.policies.linear);
        if linear.rule.is_relative && config.has_constant && config.task == Task::ActionLines {
            for model in 0..config.models() {
                let slot = linear.slot(CONSTANT_HASH.wrapping_mul(config.layout().0), model);
                linear.weights[slot] += amount.clamp(-GREATEST_SIZE, GREATEST_SIZE);
            }
        }
    }
}
