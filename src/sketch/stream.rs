//! A summary of any number of values that keeps a requested error.

use serde::{Deserialize, Serialize};

use super::Summary;
use crate::base::compact::SortFloats;

/// Level `l` may add the share `SPREAD / ((l + SPREAD)(l + SPREAD + 1))` of the error. The shares
/// sum to under 1 however many levels there are, so the count need not be known in advance.
const SPREAD: f64 = 8.0;

/// Works like a binary counter: level `l` is empty or summarises 2^l batches.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct QuantileStream {
    pub(super) error: f64,
    buffer: Vec<(f64, f64)>,
    levels: Vec<Summary>,
}

impl QuantileStream {
    /// `error` is a share of the total weight; 0 keeps every distinct value.
    pub fn new(error: f64) -> Self {
        Self { error, buffer: Vec::new(), levels: Vec::new() }
    }

    /// Adds a value, unless it is NaN or its weight is not positive.
    pub fn add(&mut self, value: f64, weight: f64) {
        if !value.is_nan() && weight > 0.0 {
            // Adding zero turns -0 into 0, which sorting would otherwise tell apart.
            self.buffer.push((value + 0.0, weight));
            if self.buffer.len() >= self.level_size(0).saturating_mul(4) {
                let mut batch = summarise(&self.buffer);
                self.buffer.clear();
                batch.compress(self.level_size(0), 0.0);
                self.carry(0, batch);
            }
        }
    }

    /// Takes in another stream level by level, so that no number of merges adds to the error.
    pub fn merge(&mut self, other: &Self) {
        self.error = self.error.max(other.error);
        for (level, summary) in other.levels.iter().enumerate() {
            self.carry(level, summary.clone());
        }
        other.buffer.iter().for_each(|&(value, weight)| self.add(value, weight));
    }

    /// Places a summary that has had its share of the error up to `level`.
    pub(super) fn carry(&mut self, mut level: usize, mut summary: Summary) {
        while !summary.entries.is_empty() {
            self.levels.resize(self.levels.len().max(level + 1), Summary::default());
            if self.levels[level].entries.is_empty() {
                self.levels[level] = summary;
                return;
            }
            summary = std::mem::take(&mut self.levels[level]).merge(&summary);
            level += 1;
            summary.compress(self.level_size(level), 0.0);
        }
    }

    /// Whether a stream from a file could have been made by adding values.
    pub(super) fn is_sound(&self) -> bool {
        let is_weight = |weight: f64| (0.0..f64::INFINITY).contains(&weight);
        let is_ordered = |level: &Summary| {
            level.entries.is_sorted_by(|a, b| a.value < b.value)
                && level.entries.iter().all(|it| {
                    !it.value.is_nan()
                        && [it.weight, it.min_rank, it.max_rank].into_iter().all(is_weight)
                })
        };
        self.buffer
            .iter()
            .all(|&(value, weight)| !value.is_nan() && weight > 0.0 && is_weight(weight))
            && self.levels.iter().all(is_ordered)
    }

    /// Everything added so far, within the requested error. The stream can go on afterwards.
    pub fn summary(&self) -> Summary {
        let buffered = summarise(&self.buffer);
        self.levels.iter().fold(buffered, |merged, level| merged.merge(level))
    }

    /// How many entries and buffered values it holds.
    pub fn stored(&self) -> usize {
        self.buffer.len() + self.levels.iter().map(|level| level.entries.len()).sum::<usize>()
    }

    pub(super) fn level_size(&self, level: usize) -> usize {
        let offset = level as f64 + SPREAD;
        (offset * (offset + 1.0) / (SPREAD * self.error)).ceil() as usize
    }
}

fn summarise(pairs: &[(f64, f64)]) -> Summary {
    // Integers sort faster. Equal values go by weight, so theirs add up in one order everywhere.
    let flip = |bits: u64| bits ^ ((bits.cast_signed() >> 63).cast_unsigned() >> 1);
    let mut keys: Vec<(i64, f64)> = pairs
        .iter()
        .map(|&(value, weight)| (flip(value.to_bits()).cast_signed(), weight))
        .collect();
    keys.sort_unstable_by_key(|pair| pair.0);
    for tied in keys.chunk_by_mut(|a, b| a.0 == b.0) {
        if !tied.is_sorted_by_key(|pair| pair.1) {
            let mut weights: Vec<f64> = tied.iter().map(|pair| pair.1).collect();
            weights.sort_ascending();
            tied.iter_mut().zip(weights).for_each(|(pair, weight)| pair.1 = weight);
        }
    }
    Summary::from_sorted(
        keys.into_iter().map(|(key, weight)| (f64::from_bits(flip(key.cast_unsigned())), weight)),
    )
}
