//! The range of the costs, trimmed so that a few outliers cannot change it.

use serde::{Deserialize, Serialize};

/// One cost is trimmed from each end for every `COSTS_PER_OUTLIER` seen, up to `MAX_OUTLIERS`.
const MAX_OUTLIERS: usize = 7;
const COSTS_PER_OUTLIER: u64 = 100;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CostRange {
    count: u64,
    /// The lowest costs, and the negatives of the highest, each in rising order.
    ends: [[f32; MAX_OUTLIERS + 1]; 2],
}

impl CostRange {
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    pub fn add(&mut self, cost: f32) {
        if self.is_empty() {
            self.ends = [[f32::INFINITY; _]; 2];
        }
        self.count = self.count.saturating_add(1);
        for (end, mut carried) in self.ends.iter_mut().zip([cost, -cost]) {
            for kept in end.iter_mut().skip_while(move |kept| **kept <= carried) {
                std::mem::swap(kept, &mut carried);
            }
        }
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn width(&self) -> Option<f32> {
        self.bounds(false).map(|[low, high]| high - low)
    }

    /// `None` while all costs are equal. If only the outliers differ, they are not trimmed.
    /// The Bayesian update drops an action quickly, and recovers from a large cost, so for it a
    /// second large cost is no outlier.
    pub fn bounds(&self, is_bayesian: bool) -> Option<[f32; 2]> {
        let most = if is_bayesian { 1 } else { MAX_OUTLIERS };
        let trimmed = (self.count / COSTS_PER_OUTLIER).min(most as u64) as usize;
        let mut bounds = (0..=trimmed).rev().map(|rank| [self.ends[0][rank], -self.ends[1][rank]]);
        bounds.find(|[low, high]| high > low && (high - low).is_finite())
    }
}
