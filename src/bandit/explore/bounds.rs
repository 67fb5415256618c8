//! RegCB (Foster and others, 2018): explore among the actions that could still be the best.

use super::{Turn, fill, normalise};
use crate::bandit::linear::Linear;
use crate::bandit::linear::loss::ln;
use crate::bandit::linear::terms::Term;
use crate::bandit::reductions::cb_adf::ActionScore;

pub struct Bounds<'a> {
    linear: &'a Linear,
    range: [f32; 2],
    /// How much squared error a plausible model may add.
    slack: f32,
}

impl<'a> Bounds<'a> {
    pub fn new(
        linear: &'a Linear,
        mellowness: f32,
        range: [f32; 2],
        actions: usize,
        events: u64,
    ) -> Self {
        let width = range[1] - range[0];
        Self {
            linear,
            range,
            slack: mellowness * ln(actions as f32 * events as f32) * (width * width),
        }
    }

    pub fn spread(&self, turn: Turn, is_optimistic: bool, ranking: &mut [ActionScore]) {
        let mut bar = f32::MAX;
        for entry in ranking.iter_mut() {
            let terms = turn.terms.of(entry.action);
            let lower = self.bound(terms, entry.score, false);
            bar = bar.min(if is_optimistic { lower } else { self.bound(terms, entry.score, true) });
            entry.score = lower;
        }
        fill(ranking, |lower| if lower <= bar { 1.0 } else { 0.0 });
        if is_optimistic && !turn.exploration.shares_ties {
            ranking
                .iter_mut()
                .filter(|entry| entry.score > 0.0)
                .skip(1)
                .for_each(|entry| entry.score = 0.0);
        }
        normalise(ranking);
    }

    /// How high or low the cost could plausibly be, within the range of costs.
    fn bound(&self, terms: &[Term], score: f32, is_upper: bool) -> f32 {
        let [low, high] = self.range;
        let (end, direction) = if is_upper { (high, 1.0) } else { (low, -1.0) };
        let sensitivity = self.linear.sensitivity(terms, score, end + direction);
        if direction * (score - end) > 0.0 || !sensitivity.is_finite() {
            return end;
        }
        let distance = if is_upper { high + 1.0 - score } else { score - low + 1.0 };
        (score + direction * sensitivity * self.largest_weight(distance, sensitivity))
            .clamp(low, high)
    }

    /// The largest importance with which a label `distance` away stays within the slack.
    fn largest_weight(&self, distance: f32, sensitivity: f32) -> f32 {
        let (mut low, mut high) = (0.0, (distance / sensitivity).min(f32::MAX));
        if high * distance * distance <= self.slack {
            return high;
        }
        for _ in 0..20 {
            let weight = (high + low) / 2.0;
            let left = distance - sensitivity * weight;
            let excess = weight * (distance * distance - left * left) - self.slack;
            *(if excess > 0.0 { &mut high } else { &mut low }) = weight;
            if excess.abs() <= 1e-6 || high - low <= 1e-6 {
                break;
            }
        }
        low
    }
}
