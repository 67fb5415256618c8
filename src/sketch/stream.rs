//! A summary of any number of values that keeps a requested error.

use super::Summary;

/// Level `l` may add the share `SPREAD / ((l + SPREAD)(l + SPREAD + 1))` of the error. The shares
/// sum to under 1 however many levels there are, so the count need not be known in advance.
const SPREAD: f64 = 8.0;

/// Works like a binary counter: level `l` is empty or summarises 2^l batches.
#[derive(Clone, Debug)]
pub struct QuantileStream {
    error: f64,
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
                let batch = summarise(&mut self.buffer);
                self.buffer.clear();
                self.add_exact(batch);
            }
        }
    }

    /// Adds a batch that the caller has sorted, in the form that [`Summary::from_sorted`] gives.
    pub fn add_exact(&mut self, mut batch: Summary) {
        for level in 0.. {
            batch.compress(self.level_size(level), 0.0);
            if level == self.levels.len() {
                self.levels.push(Summary::default());
            }
            if self.levels[level].entries.is_empty() {
                self.levels[level] = batch;
                return;
            }
            batch = std::mem::take(&mut self.levels[level]).merge(&batch);
        }
    }

    /// Everything added so far, within the requested error. The stream can go on afterwards.
    pub fn summary(&self) -> Summary {
        let buffered = summarise(&mut self.buffer.clone());
        self.levels.iter().fold(buffered, |merged, level| merged.merge(level))
    }

    /// How many entries and buffered values it holds.
    pub fn stored(&self) -> usize {
        self.buffer.len() + self.levels.iter().map(|level| level.entries.len()).sum::<usize>()
    }

    fn level_size(&self, level: usize) -> usize {
        let offset = level as f64 + SPREAD;
        (offset * (offset + 1.0) / (SPREAD * self.error)).ceil() as usize
    }
}

fn summarise(pairs: &mut [(f64, f64)]) -> Summary {
    // Stable, so that equal values' weights add up in one order on every platform.
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    Summary::from_sorted(pairs.iter().copied())
}
