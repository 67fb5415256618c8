//! Reading quantiles and bin boundaries off a summary.

use super::Summary;
use crate::base::compact::SortFloats;

impl Summary {
    /// The value at a share of the total weight, within half the error bound.
    pub fn quantile(&self, share: f64) -> Option<f64> {
        let rank = self.total_weight() * share;
        let (mut low, mut high) = (0, self.entries.len().checked_sub(1)?);
        while low < high {
            let middle = low.midpoint(high);
            let gap =
                self.entries[middle].min_rank_after() + self.entries[middle + 1].max_rank_before();
            if share >= 1.0 || (share > 0.0 && 2.0 * rank > gap) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        Some(self.entries[low].value)
    }

    /// The share of the total weight that lies on or below `value`, within half the error bound.
    pub fn rank(&self, value: f64) -> Option<f64> {
        let (below, above) =
            self.entries.split_at(self.entries.partition_point(|it| it.value <= value));
        Some(match (below.last(), above.first()) {
            (None, None) => return None,
            (None, _) => 0.0,
            (_, None) => 1.0,
            (Some(last), Some(next)) => (last.min_rank_after().midpoint(next.max_rank_before())
                / self.total_weight())
            .min(1.0),
        })
    }
    /// The values at ranks 0, 1/n, …, 1, each within half the error bound. Empty if nothing is held.
    pub fn quantiles(&self, n: usize) -> Vec<f64> {
        let Some(max) = self.max() else { return Vec::new() };
        let n = n.max(1);
        let mut rest = self.entries.as_slice();
        let below_max = (0..n).map(|k| {
            let rank = self.total_weight() * k as f64 / n as f64;
            // An entry answers for every rank up to the middle of the gap after it.
            while let [entry, next, ..] = rest
                && 2.0 * rank > entry.min_rank_after() + next.max_rank_before()
            {
                rest = &rest[1..];
            }
            rest[0].value
        });
        below_max.chain([max]).collect()
    }

    /// The lower edges of at most `bins` bins of about equal weight; the first is the minimum.
    ///
    /// Every entry gets a bin of its own if there is room. Otherwise a value that outweighs a bin
    /// counts as just one, so that a column of mostly zeros spends its bins on the other values.
    pub fn boundaries(&self, bins: usize) -> Vec<f64> {
        let bins = bins.max(1);
        if self.entries.len() <= bins {
            return self.entries.iter().map(|entry| entry.value).collect();
        }
        let step = self.bin_weight(bins);
        let mut boundaries = vec![self.entries[0].value];
        let mut excess = 0.0;
        for pair in self.entries.windows(2) {
            excess += (pair[0].weight - step).max(0.0);
            let below = (pair[1].min_rank + pair[1].max_rank_before()) / 2.0 - excess;
            // A value opens a bin when most of it would lie past the end of the current one.
            let middle = below + pair[1].weight.min(step) / 2.0;
            if middle > step * boundaries.len() as f64 && boundaries.len() < bins {
                boundaries.push(pair[1].value);
            }
        }
        boundaries
    }

    /// The weight of one bin, once the values heavier than that have taken a bin each.
    fn bin_weight(&self, bins: usize) -> f64 {
        let mut weights: Vec<f64> = self.entries.iter().map(|entry| entry.weight).collect();
        weights.sort_ascending();
        let (mut weight_left, mut bins_left) = (self.total_weight(), bins as f64);
        for &weight in weights.iter().rev().take(bins - 1) {
            if weight * bins_left <= weight_left {
                break;
            }
            weight_left -= weight;
            bins_left -= 1.0;
        }
        weight_left / bins_left
    }
}
