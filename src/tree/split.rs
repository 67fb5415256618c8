//! What a split is worth, and which of two is better.

use serde::{Deserialize, Serialize};

use wide::f64x2;

use super::{OpenNode, Rule, Sums};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TreeParams {
    /// Whether splits that gain less than gamma are made, and removed once the tree has grown.
    pub prunes: bool,
    /// Whether the best split of any leaf comes next, and not those of a whole level.
    pub is_leaf_wise: bool,
    /// 0 is unlimited.
    pub max_leaves: usize,
    /// 0 is unlimited.
    pub max_delta_step: f32,
    /// By feature: 1 if outputs may only rise with it, -1 if only fall. Those past its end are free.
    pub monotone: Vec<i8>,
    /// A split must gain more than this, whatever gamma is.
    pub min_gain: f32,
    /// 0 splits categories by XGBoost's rule. See the `smoothing` module.
    pub cat_smoothing: f64,
    /// Whether each column's threshold is drawn at random, as in extremely randomised trees.
    pub extra_trees: bool,
    pub eta: f32,
    pub lambda: f64,
    pub alpha: f64,
    pub gamma: f32,
    pub min_child_weight: f64,
    pub max_depth: usize,
    pub max_cat_to_onehot: usize,
    pub max_cat_threshold: usize,
}

/// The weights that a node and all below it may take.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub low: f32,
    pub high: f32,
}

impl Bounds {
    const NONE: Self = Self { low: f32::NEG_INFINITY, high: f32::INFINITY };

    pub fn apply(self, weight: f32) -> f32 {
        weight.max(self.low).min(self.high)
    }

    /// The children's bounds, which meet half way between their weights on a constrained feature.
    pub fn divide(self, trend: i8, [left, right]: [f32; 2]) -> [Self; 2] {
        let middle = (left + right) / 2.0;
        let (lower, upper) = (Self { high: middle, ..self }, Self { low: middle, ..self });
        match trend {
            0 => [self, self],
            1.. => [lower, upper],
            _ => [upper, lower],
        }
    }
}

impl TreeParams {
    pub fn root_bounds(&self) -> Bounds {
        let step = self.max_delta_step;
        if step > 0.0 { Bounds { low: -step, high: step } } else { Bounds::NONE }
    }

    #[inline(always)]
    pub fn trend(&self, feature: usize) -> i8 {
        self.monotone.get(feature).copied().unwrap_or(0)
    }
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

    /// Twice the fall in loss that the best weight within the bounds brings.
    pub fn score(&self, sums: Sums, bounds: Bounds) -> f64 {
        let (g, h) = (self.shrunk(sums.g), sums.h + self.lambda);
        if bounds != Bounds::NONE {
            let free = self.weight(sums);
            if bounds.apply(free) != free {
                let weight = f64::from(bounds.apply(free));
                return -(2.0 * (sums.g * weight + self.alpha * weight.abs())
                    + h * weight * weight);
            }
        }
        g * g / h
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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

    /// The better of two proposals for each node.
    pub fn better_each(a: Vec<Option<Split>>, b: Vec<Option<Split>>) -> Vec<Option<Split>> {
        a.into_iter().zip(b).map(|(a, b)| Self::better(a, b)).collect()
    }
}

/// Judges one node's candidates in turn. Among equal gains, the first keeps the lead.
pub(super) struct SplitEvaluator<'a> {
    pub params: &'a TreeParams,
    pub total: Sums,
    bounds: Bounds,
    parent_score: f64,
    /// The leading gain.
    pub gain: f32,
    /// Children whose scores sum to no more than this cannot take the lead.
    bar: f64,
}

impl<'a> SplitEvaluator<'a> {
    pub fn new(params: &'a TreeParams, node: &OpenNode) -> Self {
        let (total, bounds) = (node.sums, node.bounds);
        let parent_score = params.score(total, bounds);
        Self { params, total, bounds, parent_score, gain: params.min_gain, bar: parent_score }
    }

    pub fn weight(&self, sums: Sums) -> f32 {
        self.bounds.apply(self.params.weight(sums))
    }

    /// Whether parting `side` from the rest of the node takes the lead. With a `trend` of 1 its
    /// weight may not be above the rest's, and with -1 not below.
    #[inline(always)]
    pub fn enter(&mut self, side: Sums, trend: i8) -> bool {
        let (params, rest) = (self.params, self.total - side);
        let (g1, g2) = (params.shrunk(side.g), params.shrunk(rest.g));
        let (h1, h2) = (side.h + params.lambda, rest.h + params.lambda);
        // Nearly every candidate fails here, without a division. Bounds only lower a score.
        g1 * g1 * h2 + g2 * g2 * h1 > self.bar * h1 * h2 && self.judge(side, rest, trend)
    }

    /// Adds pairs of `bins` to `side` for as long as neither could take the lead, and counts them.
    /// It is the test in [`SplitEvaluator::enter`], for two candidates at once and with no L1 penalty.
    #[inline(always)]
    pub fn pass_over(&self, side: &mut Sums, pairs: impl Iterator<Item = [Sums; 2]>) -> usize {
        let [g, h, lambda, bar] =
            [self.total.g, self.total.h, self.params.lambda, self.bar].map(f64x2::splat);
        let (mut passed, mut sums) = (0, f64x2::from_array([side.g, side.h]));
        for [a, b] in pairs {
            let [a, b] = [a, b].map(|it| f64x2::from_array([it.g, it.h]));
            // Sums are exact, so they may be taken in the order that waits for one addition only.
            let (first, second) = (sums + a, sums + (a + b));
            let (g1, side_h) = (first.interleave_low(second), first.interleave_high(second));
            let (g2, h1, h2) = (g - g1, side_h + lambda, h - side_h + lambda);
            if (g1 * g1 * h2 + g2 * g2 * h1).simd_gt(bar * h1 * h2).any() {
                break;
            }
            (passed, sums) = (passed + 2, second);
        }
        [side.g, side.h] = sums.to_array();
        passed
    }

    #[inline]
    fn judge(&mut self, side: Sums, rest: Sums, trend: i8) -> bool {
        let (params, bounds) = (self.params, self.bounds);
        let gain =
            (params.score(side, bounds) + params.score(rest, bounds) - self.parent_score) as f32;
        let leads = gain > self.gain
            && params.allows(side)
            && params.allows(rest)
            && (trend == 0 || f32::from(trend) * (self.weight(rest) - self.weight(side)) >= 0.0);
        if leads {
            self.gain = gain;
            // Just under the exact figure, so that rounding never turns a winner away.
            self.bar = (self.parent_score + f64::from(gain)).max(0.0) * (1.0 - 1e-14);
        }
        leads
    }
}
