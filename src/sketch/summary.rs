//! A summary, and the three ways to get one: build, merge and compress.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

/// One value that occurred, with bounds on where it lies among all the values.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub value: f64,
    /// At least this much weight lies exactly on the value.
    pub weight: f64,
    /// At least this much weight lies below it.
    pub min_rank: f64,
    /// At most this much weight lies on or below it.
    pub max_rank: f64,
}

impl Entry {
    /// The least weight below any greater value.
    pub(super) fn min_rank_after(&self) -> f64 {
        self.min_rank + self.weight
    }

    /// The most weight on or below any smaller value.
    pub(super) fn max_rank_before(&self) -> f64 {
        self.max_rank - self.weight
    }

    /// The most weight that may lie strictly between this entry and a later one.
    pub(super) fn gap_to(&self, later: &Entry) -> f64 {
        later.max_rank_before() - self.min_rank_after()
    }
}

/// Entries in rising order of value. The first is the least value seen and the last the greatest.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub(super) entries: Vec<Entry>,
}

impl Summary {
    /// The exact summary of `(value, weight)` pairs in rising order, with positive weights.
    pub fn from_sorted(pairs: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let pairs = pairs.into_iter();
        let mut entries: Vec<Entry> = Vec::with_capacity(pairs.size_hint().0);
        let mut below = 0.0;
        for (value, weight) in pairs {
            debug_assert!(weight > 0.0 && entries.last().is_none_or(|last| last.value <= value));
            let max_rank = below + weight;
            match entries.last_mut() {
                Some(last) if last.value == value => {
                    last.weight += weight;
                    last.max_rank = max_rank;
                }
                _ => entries.push(Entry { value, weight, min_rank: below, max_rank }),
            }
            below = max_rank;
        }
        Self { entries }
    }

    /// A summary of both inputs' values, with an error no greater than the worse of theirs.
    pub fn merge(&self, other: &Summary) -> Summary {
        let (mut ours, mut theirs) = (Cursor::new(self), Cursor::new(other));
        let mut entries = Vec::with_capacity(self.entries.len() + other.entries.len());
        loop {
            let order = match (ours.rest.first(), theirs.rest.first()) {
                (None, None) => return Summary { entries },
                (Some(_), None) => Ordering::Less,
                (None, Some(_)) => Ordering::Greater,
                (Some(a), Some(b)) => a.value.partial_cmp(&b.value).unwrap_or(Ordering::Equal),
            };
            let value = if order.is_le() { ours.rest[0].value } else { theirs.rest[0].value };
            let (a, b) = (ours.take(value, order.is_le()), theirs.take(value, order.is_ge()));
            entries.push(Entry {
                value,
                weight: a.weight + b.weight,
                min_rank: a.min_rank + b.min_rank,
                max_rank: a.max_rank + b.max_rank,
            });
        }
    }

    /// Keeps both ends and at most `size_hint + 1` entries in all, adding at most
    /// `max(1 / size_hint, min_error)` to the error. A summary that already fits is left exact.
    pub fn compress(&mut self, size_hint: usize, min_error: f64) {
        let size_hint = size_hint.max(1);
        if self.entries.len() <= size_hint.max(2) {
            return;
        }
        // Each jump to the farthest entry within this gap passes over more than the added error's
        // share of the weight, which is what bounds the number of jumps.
        let added = min_error.max(1.0 / size_hint as f64);
        let widest_gap = (self.error_bound() + added) * self.total_weight();
        let last = self.entries.len() - 1;
        let mut kept = 0;
        for index in 1..=last {
            if index == last || self.entries[kept].gap_to(&self.entries[index + 1]) > widest_gap {
                kept += 1;
                self.entries[kept] = self.entries[index];
            }
        }
        self.entries.truncate(kept + 1);
        self.entries.shrink_to_fit();
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn min(&self) -> Option<f64> {
        self.entries.first().map(|entry| entry.value)
    }

    pub fn max(&self) -> Option<f64> {
        self.entries.last().map(|entry| entry.value)
    }

    pub fn total_weight(&self) -> f64 {
        self.entries.last().map_or(0.0, |entry| entry.max_rank)
    }

    /// The widest uncertainty in any value's rank, as a share of the total weight.
    pub fn error_bound(&self) -> f64 {
        // An entry's own uncertainty never exceeds the gap that follows it.
        let gaps = self.entries.windows(2).map(|pair| pair[0].gap_to(&pair[1]));
        let widest = gaps.fold(0.0, |widest, gap| if gap > widest { gap } else { widest });
        if widest > 0.0 { widest / self.total_weight() } else { 0.0 }
    }
}

/// One side of a merge.
struct Cursor<'a> {
    rest: &'a [Entry],
    passed: f64,
    total: f64,
}

impl<'a> Cursor<'a> {
    fn new(summary: &'a Summary) -> Self {
        Self { rest: &summary.entries, passed: 0.0, total: summary.total_weight() }
    }

    /// What this side knows of `value`: its next entry if it `holds` the value, or else the bounds
    /// that the neighbouring entries give.
    fn take(&mut self, value: f64, holds: bool) -> Entry {
        if !holds {
            let max_rank = self.rest.first().map_or(self.total, Entry::max_rank_before);
            return Entry { value, weight: 0.0, min_rank: self.passed, max_rank };
        }
        let entry = self.rest[0];
        self.rest = &self.rest[1..];
        self.passed = entry.min_rank_after();
        entry
    }
}
