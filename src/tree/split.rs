//! What a split is worth, and which of two is better.

use super::{Rule, Sums};

/// A split must gain more than this, whatever gamma is.
const LEAST_GAIN: f32 = 1e-6;

#[derive(Clone, Debug, PartialEq)]
pub struct TreeParams {
    pub eta: f32,
    pub lambda: f64,
    pub alpha: f64,
    pub gamma: f32,
    pub min_child_weight: f64,
    pub max_depth: usize,
    pub max_cat_to_onehot: usize,
    pub max_cat_threshold: usize,
}

impl TreeParams {
    /// The size of a gradient sum after the L1 penalty.
    #[inline(always)]
    fn shrunk(&self, g: f64) -> f64 {
        let size = g.abs() - self.alpha;
        if size > 0.0 { size } else { 0.0 }
    }

    /// Whether a node with these sums may exist.
    #[inline(always)]
    pub(super) fn allows(&self, sums: Sums) -> bool {
        sums.h >= self.min_child_weight && sums.h > 0.0
    }

    pub fn weight(&self, sums: Sums) -> f32 {
        if !self.allows(sums) {
            return 0.0;
        }
        (self.shrunk(sums.g).copysign(-sums.g) / (sums.h + self.lambda)) as f32 + 0.0
    }

    pub fn score(&self, sums: Sums) -> f64 {
        let g = self.shrunk(sums.g);
        g * g / (sums.h + self.lambda)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Split {
    pub feature: usize,
    pub rule: Rule,
    pub missing_left: bool,
    pub gain: f32,
    pub left: Sums,
}

impl Split {
    /// The higher gain, or on a tie the lower feature. The order of reducing does not matter.
    pub fn better(a: Option<Split>, b: Option<Split>) -> Option<Split> {
        match (a, b) {
            (Some(a), Some(b)) if (b.gain, a.feature) > (a.gain, b.feature) => Some(b),
            (a, b) => a.or(b),
        }
    }
}

/// Judges one node's candidates in turn. Among equal gains, the first keeps the lead.
pub(super) struct Contest<'a> {
    pub params: &'a TreeParams,
    pub total: Sums,
    parent_score: f64,
    /// The leading gain.
    pub gain: f32,
    /// Children whose scores sum to no more than this cannot take the lead.
    bar: f64,
}

impl<'a> Contest<'a> {
    pub fn new(params: &'a TreeParams, total: Sums) -> Self {
        let parent_score = params.score(total);
        Self { params, total, parent_score, gain: LEAST_GAIN, bar: parent_score }
    }

    /// Whether parting `side` from the rest of the node takes the lead.
    #[inline(always)]
    pub fn enter(&mut self, side: Sums) -> bool {
        let (params, rest) = (self.params, self.total - side);
        let (g1, g2) = (params.shrunk(side.g), params.shrunk(rest.g));
        let (h1, h2) = (side.h + params.lambda, rest.h + params.lambda);
        // Nearly every candidate fails here, without a division.
        if g1 * g1 * h2 + g2 * g2 * h1 <= self.bar * h1 * h2 {
            return false;
        }
        let gain = (params.score(side) + params.score(rest) - self.parent_score) as f32;
        let leads = gain > self.gain && params.allows(side) && params.allows(rest);
        if leads {
            self.gain = gain;
            // Just under the exact figure, so that rounding never turns a winner away.
            self.bar = (self.parent_score + f64::from(gain)) * (1.0 - 1e-14);
        }
        leads
    }
}
