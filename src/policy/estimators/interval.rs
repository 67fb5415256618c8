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

use crate::policy::log::groups::Clusters;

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
pub(crate) struct Linear {
    pub value: f64,
    /// Each row's term less the value.
    pub deviations: Vec<f64>,
    /// How much each row's term moves with its outcome.
    pub leverages: Vec<f64>,
    /// The outcome at which a row's leverage counts for nothing.
    pub centre: f64,
}

impl Linear {
    pub fn minus(&self, other: &Self) -> Self {
        let less = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a - b).collect();
        Self {
            value: self.value - other.value,
            deviations: less(&self.deviations, &other.deviations),
            leverages: less(&self.leverages, &other.leverages),
            centre: self.centre.midpoint(other.centre),
        }
    }

    /// `low` and `high` are the most extreme outcomes seen.
    pub fn estimate(&self, range: [f64; 2], users: Option<&Users>) -> Estimate {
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
        let quantile = 1.96 + 2.5 / (count - 1.0).max(0.25);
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
