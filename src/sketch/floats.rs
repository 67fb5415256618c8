//! Taking in 32-bit floats quickly, by sorting them as integers.

use super::{QuantileStream, Summary};

/// Values sorted at a time: few enough to stay in the cache.
const BATCH: usize = 1 << 15;

impl QuantileStream {
    /// Adds each value that is not NaN, with a weight of 1.
    pub fn add_floats(&mut self, values: &[f32]) {
        let mut keys = Vec::with_capacity(BATCH.min(values.len()));
        // Batches count present values only, so that a sparse column gets a dense one's summary.
        let mut present = values.iter().filter(|value| !value.is_nan()).peekable();
        while present.peek().is_some() {
            keys.clear();
            keys.extend(present.by_ref().take(BATCH).map(|&value| to_key(value)));
            keys.sort_unstable();
            self.add_exact(Summary::from_sorted(
                keys.iter().map(|&key| (from_key(key).into(), 1.0)),
            ));
        }
    }
}

/// An integer that sorts as the float does, with -0 as 0.
pub fn to_key(value: f32) -> u32 {
    let bits = (value + 0.0).to_bits();
    bits ^ ((bits.cast_signed() >> 31).cast_unsigned() | 1 << 31)
}

pub fn from_key(key: u32) -> f32 {
    f32::from_bits(key ^ ((!key.cast_signed() >> 31).cast_unsigned() | 1 << 31))
}
