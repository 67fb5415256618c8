//! The variance that cross-fitting adds.
//!
//! Each fold is judged by a policy that learned from the others, so luck in one fold counts twice:
//! in its own rows, and in the policies that judge the rest. Where a policy is mostly fitted to
//! noise, that doubles the variance of what it gains over a fixed one. Where the signal is clear,
//! the folds agree, and it adds nothing.

use super::Sample;
use super::propensities::Propensities;

/// In standard errors. Up to here, a gain may be wholly that of noise.
const CLEAR_GAIN: f64 = 4.0;

/// With pure noise, the folds' policies differ from that of all rows in about half as many rows
/// as they differ from their mean over all logs.
const DISAGREEMENT_FACTOR: f64 = 2.0;

/// What to add to the variance of a total that was gained by choosing, given its usual variance.
pub fn of_choosing(total: f64, variance: f64) -> f64 {
    if variance > 0.0 {
        variance * (CLEAR_GAIN * CLEAR_GAIN * variance / (total * total)).min(1.0)
    } else {
        0.0
    }
}

impl Sample<'_> {
    /// The total that one policy earns over another, and its usual variance.
    pub fn lead(&self, first: &Propensities, second: &Propensities) -> (f64, f64) {
        let (rewards, log) = (self.rewards, self.rewards.log);
        let term = |&at: &usize| {
            let pairs = first.of(log, at).zip(second.of(log, at));
            pairs.map(|((offer, a), (_, b))| (a - b) * rewards.score(at, offer)).sum::<f64>()
        };
        let terms = Vec::from_iter(self.decisions.iter().map(term));
        let mean = self.mean(|at| terms[at]);
        (mean * terms.len() as f64, self.variance(|at| terms[at] - mean))
    }

    /// Each pair is the choices of a policy's folds, and those of its fit on all rows. `plain` is
    /// what the policy would be if it did not tell rows apart.
    pub fn instability(
        &self,
        [crossed, own]: [&Propensities; 2],
        plain: [&Propensities; 2],
    ) -> f64 {
        let of_plain = DISAGREEMENT_FACTOR * self.lead(plain[0], plain[1]).1;
        let (lead, variance) = self.lead(crossed, plain[0]);
        let disagreement = DISAGREEMENT_FACTOR * self.lead(crossed, own).1;
        (of_plain + of_choosing(lead, variance)).max(disagreement)
    }
}
