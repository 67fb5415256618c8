//! Combining what several copies of one bandit have learned apart.

use super::learner::Learner;
use super::linear::Linear;
use super::linear::bayes::PRIOR_PRECISION;
use super::linear::loss::exp;
use crate::base::error::Result;
use crate::base::options::bad_parameter;

/// What the copies did to one slot. Each counts by the precision that it gained there.
#[derive(Clone, Copy, Default)]
struct Change {
    gain: f64,
    squared_gain: f64,
    /// The sum of each copy's gain times the move of its weight.
    movement: f64,
    copies: f64,
    scale: f32,
}

pub struct Merger {
    base: Learner,
    /// It has the totals so far, and gets its weights at the end.
    merged: Learner,
    changes: Vec<Change>,
    /// The least share of the base's precision that a copy has kept.
    kept: f32,
}

impl Merger {
    /// With no `base`, the copies started as `like` did, knowing nothing.
    pub fn new(base: Option<&[u8]>, like: &[u8]) -> Result<Self> {
        let start =
            || base.map_or_else(|| Learner::new(Learner::saved_config(like)?), Learner::load);
        let (mut base, merged) = (start()?, start()?);
        base.policies.linear.fold_penalties();
        let changes = vec![Change::default(); base.policies.linear.weights.len()];
        Ok(Self { base, merged, changes, kept: 1.0 })
    }

    pub fn add(&mut self, saved: &[u8]) -> Result<()> {
        let (copy, base) = (Learner::load(saved)?, &self.base);
        let (from, to) = (&base.policies.linear, &copy.policies.linear);
        let kind = |it: &Learner| {
            (it.config.weight_meaning(), it.config.adaptation.map(|it| it.is_bayesian))
        };
        if kind(&copy) != kind(base) {
            return Err(bad_parameter(
                "These bandits were made with different options, so their weights cannot be merged.",
            ));
        }
        if to.time < from.time {
            return Err(bad_parameter(
                "A bandit has learned less than base, so it did not start from that.",
            ));
        }
        if to.time == from.time {
            return Ok(());
        }
        let kept = exp((to.retained - from.retained).min(0.0) as f32);
        self.kept = self.kept.min(kept);
        for (slot, change) in self.changes.iter_mut().enumerate() {
            let (before, after) = (from.states[slot], to.states[slot]);
            let moved = to.effective(slot) - from.weights[slot];
            let gain = after.squared_gradients - kept * before.squared_gradients;
            // Less than this is rounding, unless the update keeps no such sums.
            if gain > 1e-5 * after.squared_gradients || (moved != 0.0 && !to.rule.adaptive) {
                let gain = if to.rule.adaptive { f64::from(gain) } else { to.time - from.time };
                change.gain += gain;
                change.squared_gain += gain * gain;
                change.movement += gain * f64::from(moved);
                change.copies += 1.0;
                change.scale = change.scale.max(after.scale);
            }
        }
        self.add_totals(&copy);
        Ok(())
    }

    fn add_totals(&mut self, copy: &Learner) {
        let Self { base, merged, .. } = self;
        merged.bins.merge(&copy.bins, &base.bins);
        merged.adopt_features_of(copy);
        merged.explorer.events += copy.explorer.events.saturating_sub(base.explorer.events);
        let counts = copy.policies.counts.iter().zip(&base.policies.counts);
        for (sum, (after, before)) in merged.policies.counts.iter_mut().zip(counts) {
            sum.events += after.events.saturating_sub(before.events);
            sum.actions += after.actions.saturating_sub(before.actions);
        }
        let (from, to, sum) =
            (&base.policies.linear, &copy.policies.linear, &mut merged.policies.linear);
        for (sum, (after, before)) in sum.totals.iter_mut().zip(to.totals.iter().zip(&from.totals))
        {
            sum.weight += (after.weight - before.weight).max(0.0);
            sum.norm += (after.norm - before.norm).max(0.0);
        }
        sum.time += to.time - from.time;
        sum.range = [sum.range[0].min(to.range[0]), sum.range[1].max(to.range[1])];
        if to.cost_range.count() > sum.cost_range.count() || sum.cost_range.width().is_none() {
            sum.cost_range = to.cost_range.clone();
        }
        if let (Some(all), Some(own)) = (&mut sum.posterior, to.posterior) {
            let share = (to.time - from.time) / (sum.time - from.time);
            all.mean_cost += share * (own.mean_cost - all.mean_cost);
            all.noise += share * (own.noise - all.noise);
            all.memory += own.memory.min(to.time - from.time);
        }
    }

    pub fn finish(self) -> Learner {
        let Self { base, mut merged, changes, kept } = self;
        let linear = &mut merged.policies.linear;
        linear.fold_penalties();
        if let Some((all, before)) = linear.posterior.as_mut().zip(base.policies.linear.posterior) {
            all.memory -= f64::from(1.0 - kept) * before.memory;
        }
        for (slot, change) in changes.iter().enumerate() {
            linear.states[slot].squared_gradients *= kept;
            if change.gain > 0.0 {
                apply(linear, slot, change);
            }
        }
        merged
    }
}

/// Copies that each learned enough made the same move, so those are averaged. Copies that each
/// learned little made small steps, which add up. How far they may add is limited by the number of
/// terms in an event, since all of those move for the same error.
fn apply(linear: &mut Linear, slot: usize, change: &Change) {
    let (state, totals) = (&mut linear.states[slot], linear.totals[0]);
    let precision = f64::from(PRIOR_PRECISION + state.squared_gradients);
    let steps = (change.copies * precision + change.gain)
        / (precision + totals.norm / totals.weight * change.gain);
    let (steps, gain) = match linear.posterior {
        Some(_) => (steps.max(1.0), steps.max(1.0) * change.squared_gain / change.gain),
        None => (1.0, change.gain),
    };
    linear.weights[slot] += (steps * change.movement / change.gain) as f32;
    if linear.rule.adaptive {
        state.squared_gradients =
            (state.squared_gradients + gain.min(change.gain) as f32).min(f32::MAX);
    }
    state.scale = state.scale.max(change.scale);
}
