//! The mean outcome under one action for everyone.

use super::Sample;
use super::diagnostics::{Overlap, Support};
use super::interval::Linear;
use super::propensities::Propensities;
use crate::base::error::Warning;

pub struct Arm {
    /// As a reward.
    pub mean: Linear,
    /// How many decisions got the action.
    pub rows: usize,
    /// Of the importance weights. It is near 1 if the action was drawn as often as the log says.
    pub mean_weight: f64,
    pub weight_error: f64,
    pub weakness: Option<Warning>,
}

impl Sample<'_> {
    /// The doubly robust estimate, with weights scaled to a mean of 1. It thus goes by the share
    /// that the action really had, as a regression on the action would.
    pub fn arm(&self, action: usize) -> Arm {
        let (rewards, log) = (self.rewards, self.rewards.log);
        let probabilities = Propensities::of_actions(log, |_| Some(action));
        let weights =
            Vec::from_iter(self.decisions.iter().map(|&at| probabilities.weight(log, at)));
        let predicted = |&at: &usize| log.offer_of(at, action).map(|it| rewards.predicted(it));
        let directs = Vec::from_iter(self.decisions.iter().map(|at| predicted(at).unwrap_or(0.0)));
        let residual = |at: usize| rewards.observed(self.decisions[at]) - directs[at];
        let mean_weight = self.mean(|at| weights[at]);
        let leverage = |at: usize| if weights[at] > 0.0 { weights[at] / mean_weight } else { 0.0 };
        let direct = self.mean(|at| directs[at]);
        let correction = self.mean(|at| leverage(at) * residual(at));
        let value = direct + correction;
        let deviation = |at| directs[at] - direct + leverage(at) * (residual(at) - correction);

        let (effective_sample_size, weight_error) = self.weigh(&weights, mean_weight);
        let tried = || weights.iter().filter(|&&it| it > 0.0);
        let has_one_chance = tried().zip(tried().skip(1)).all(|(a, b)| a == b);
        let support = Support {
            effective_sample_size,
            mean_weight: if has_one_chance { 1.0 } else { mean_weight },
            weight_error,
            untried: Overlap::new(log, self.decisions, &probabilities).untried,
            outcomes_vary: self.range[0] < self.range[1],
        };
        let centre = value.clamp(self.range[0], self.range[1]);
        Arm {
            mean: self.linear(value, centre, deviation, leverage),
            rows: tried().count(),
            mean_weight,
            weight_error,
            weakness: support.weakness(log),
        }
    }
}
