//! 95% intervals for a mean of importance-weighted terms.
//!
//! A normal interval fails where a few heavy or lucky rows carry the mean: a log that happens to
//! lack them gives both a low estimate and a low variance. So each end is computed as if the log had
//! one more such row, with a typical heavy weight and the most extreme outcome seen. For a count of
//! rare successes that comes close to the exact Poisson limits, and in a large log it fades away.
//!
//! Where users repeat, their terms are summed first, and the one more may be a whole user.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::Verdict;
use crate::policy::log::groups::Clusters;

/// Of the normal distribution, for one 95% interval.
pub const USUAL_QUANTILE: f64 = 1.96;

/// The chance that a normal variable lies so many standard errors from its mean, on either side.
pub fn two_sided_chance(errors: f64) -> f64 {
    libm::erfc(errors.abs() / std::f64::consts::SQRT_2)
}

/// The quantile at which so many intervals all hold together, 95 times in 100 (Šidák's).
pub fn simultaneous_quantile(intervals: usize) -> f64 {
    let chance = 1.0 - libm::pow(0.95, 1.0 / intervals.max(1) as f64);
    let halve = |[low, high]: [f64; 2], _| {
        let middle = low.midpoint(high);
        if two_sided_chance(middle) > chance { [middle, high] } else { [low, middle] }
    };
    (0..40).fold([USUAL_QUANTILE, 8.0], halve)[0]
}

/// A value with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    /// With the sign that makes more better, or back.
    pub fn times(self, sign: f64) -> Self {
        let (low, high) = if sign < 0.0 { (-self.high, -self.low) } else { (self.low, self.high) };
        Self { value: sign * self.value + 0.0, low: low + 0.0, high: high + 0.0 }
    }

    /// Of a gain.
    pub(crate) fn verdict(self) -> Verdict {
        match self {
            Self { low, .. } if low > 0.0 => Verdict::Better,
            Self { high, .. } if high < 0.0 => Verdict::Worse,
            _ => Verdict::CannotTell,
        }
    }

    pub(crate) fn holding(self, other: Self) -> Self {
        Self { value: self.value, low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// Widened to hold a range. A range of one point tells nothing.
    pub(crate) fn spanning(self, [low, high]: [f64; 2]) -> Self {
        let (low, high) = if low < high { (low, high) } else { (f64::NEG_INFINITY, f64::INFINITY) };
        self.holding(Self { low, high, ..self })
    }
}

/// The users of a sample's rows.
pub(crate) struct Users {
    pub clusters: Clusters,
    /// The most extreme mean outcomes that a user of typical size may have.
    pub range: [f64; 2],
}

/// An estimator as a mean, to first order.
pub struct Linear {
    pub value: f64,
    /// Each row's term less the value.
    pub deviations: Vec<f64>,
    /// How much each row's term moves with its outcome.
    pub leverages: Vec<f64>,
    /// The outcome at which a row's leverage counts for nothing.
    pub centre: f64,
    /// What [cross-fitting adds](super::instability) to the variance of the total.
    pub instability: f64,
}

impl Linear {
    pub fn minus(&self, other: &Self) -> Self {
        let less = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a - b).collect();
        Self {
            value: self.value - other.value,
            deviations: less(&self.deviations, &other.deviations),
            leverages: less(&self.leverages, &other.leverages),
            centre: self.centre.midpoint(other.centre),
            // That of a simpler policy is part of that of the one which refines it.
            instability: (self.instability - other.instability).abs(),
        }
    }

    /// `low` and `high` are the most extreme outcomes seen.
    pub(super) fn estimate(&self, range: [f64; 2], users: Option<&Users>, normal: f64) -> Estimate {
        let rows = self.deviations.len() as f64;
        let (mut down, mut up) = self.unseen(&self.leverages, range);
        let (squares, count) = match users {
            None => (self.deviations.iter().map(|it| it * it).sum(), rows),
            Some(Users { clusters, range }) => {
                let leverages = clusters.sums(self.leverages.iter().copied().enumerate());
                let by_user = self.unseen(&leverages, *range);
                (down, up) = (down.max(by_user.0), up.max(by_user.1));
                (clusters.variance(self.deviations.iter().copied()), clusters.effective_count())
            }
        };
        // Close to Student's quantile.
        let ratio = normal / USUAL_QUANTILE;
        let quantile = normal + 2.5 * ratio * ratio * ratio / (count - 1.0).max(0.25);
        let squares = squares + self.instability;
        let reach = |unseen: f64| (unseen + quantile * (squares + unseen * unseen).sqrt()) / rows;
        Estimate { value: self.value, low: self.value - reach(down), high: self.value + reach(up) }
    }

    /// How far one more heavy row or user could move the total, down and up.
    fn unseen(&self, leverages: &[f64], [low, high]: [f64; 2]) -> (f64, f64) {
        // The leverage of one drawn in proportion to its leverage, among those of one sign.
        let typical = |sign: f64| {
            let sizes = leverages.iter().map(|it| (sign * it).max(0.0));
            let (sum, squares) =
                sizes.fold((0.0, 0.0), |(sum, squares), size| (sum + size, squares + size * size));
            if sum > 0.0 { squares / sum } else { 0.0 }
        };
        let (raising, lowering, above, below) =
            (typical(1.0), typical(-1.0), high - self.centre, self.centre - low);
        (
            (raising * below).max(lowering * above).max(0.0),
            (raising * above).max(lowering * below).max(0.0),
        )
    }
}
