//! Whether events have the features that a learner learned. It keeps no names, so this compares
//! the slots that the events read with those that learning has changed.

use super::learner::Learner;

/// Fewer missing features than this, for each event, may be chance.
const MIN_MISSING: f64 = 0.5;

/// Which of a learner's slots some events have read.
#[derive(Default)]
pub struct Coverage {
    is_read: Vec<bool>,
    /// The sum of the events' squared norms, as the normalised update measures them.
    norm: f64,
    events: f64,
}

impl Learner {
    /// Whether it has learned anything of the feature with this hash.
    pub fn knows(&self, hash: u32) -> bool {
        let (linear, (stride, kept_bits)) = (&self.policies.linear, self.config.layout());
        let first = hash.wrapping_mul(stride) & kept_bits;
        (0..=(!kept_bits).min(63) as usize)
            .map(|copy| linear.slot(first, copy))
            .any(|slot| linear.weights[slot] != 0.0 || linear.states[slot].scale > 0.0)
    }

    /// Adds the event that was processed last, whose action at `taken` was the one tried.
    pub fn add_coverage(&self, taken: usize, coverage: &mut Coverage) {
        let linear = &self.policies.linear;
        coverage.is_read.resize(linear.weights.len(), false);
        coverage.events += 1.0;
        for action in 0..self.terms.actions() {
            for term in self.terms.of(action) {
                (0..self.config.models)
                    .for_each(|model| coverage.is_read[linear.slot(term.index, model)] = true);
                if action == taken {
                    let scale = linear.states[linear.slot(term.index, 0)].scale;
                    let size = f64::from(term.value / scale.max(term.value.abs()));
                    coverage.norm += if size.is_nan() { 0.0 } else { size * size };
                }
            }
        }
    }

    /// Whether much of what it learned is in features that none of the events had.
    pub fn misses_features(&self, coverage: &Coverage) -> bool {
        let linear = &self.policies.linear;
        let fresh = linear.rule.initial_state().squared_gradients;
        // A feature that every event has, as the constant does, is the most used.
        let (mut max_used, mut unread) = (0.0, 0.0);
        for (slot, &is_read) in coverage.is_read.iter().enumerate() {
            let state = linear.states[slot];
            let scale = if state.scale > 0.0 { f64::from(state.scale) } else { 1.0 };
            let used = match state.squared_gradients - fresh {
                0.0 => f64::from(linear.weights[slot].abs()),
                errors => f64::from(errors) / (scale * scale),
            };
            max_used = f64::max(max_used, used);
            unread += if is_read { 0.0 } else { used };
        }
        unread > MIN_MISSING * max_used
    }

    /// Whether the events have fewer features than those that it learned from.
    pub fn had_more_features(&self, coverage: &Coverage) -> bool {
        let totals = self.policies.linear.totals[0];
        totals.norm / totals.weight > coverage.norm / coverage.events + MIN_MISSING
    }
}
