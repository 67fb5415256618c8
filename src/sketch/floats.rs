//! Taking in 32-bit floats quickly, by sorting them as integers.

use super::{Entry, QuantileStream, Summary};

/// Values sorted at a time: few enough to stay in the cache.
const BATCH: usize = 1 << 15;

impl QuantileStream {
    /// Adds each value that is not NaN, with a weight of 1.
    pub fn add_floats(&mut self, values: &[f32]) {
        let (mut keys, mut spare) = (vec![0; BATCH.min(values.len())], Vec::new());
        let mut values = values.iter();
        loop {
            // Batches count present values only, so that a sparse column gets a dense one's summary.
            let present = values.by_ref().filter(|value| !value.is_nan());
            let count = keys.iter_mut().zip(present).map(|(key, &it)| *key = to_key(it)).count();
            if count == 0 {
                return;
            }
            keys.truncate(count);
            sort_keys(&mut keys, &mut spare);
            self.carry(0, summarise_keys(&keys, self.level_size(0)));
        }
    }
}

/// A radix sort, in three passes of 11 bits.
fn sort_keys(keys: &mut Vec<u32>, spare: &mut Vec<u32>) {
    const DIGITS: usize = 1 << 11;
    if keys.len() < DIGITS / 4 {
        return keys.sort_unstable();
    }
    let digit = |key: u32, pass: usize| (key >> (11 * pass)) as usize % DIGITS;
    let mut counts = [[0u32; DIGITS]; 3];
    keys.iter().for_each(|&key| (0..3).for_each(|pass| counts[pass][digit(key, pass)] += 1));
    spare.resize(keys.len(), 0);
    for (pass, places) in counts.iter_mut().enumerate() {
        // Small whole numbers all have the same low bits.
        if places[digit(keys[0], pass)] as usize == keys.len() {
            continue;
        }
        places.iter_mut().fold(0, |before, count| before + std::mem::replace(count, before));
        let sorted = spare.as_mut_slice();
        for &key in keys.iter() {
            let place = &mut places[digit(key, pass)];
            sorted[*place as usize] = key;
            *place += 1;
        }
        std::mem::swap(keys, spare);
    }
}

/// What [`Summary::from_sorted`] and then [`Summary::compress`] give, without the entries between.
fn summarise_keys(keys: &[u32], size_hint: usize) -> Summary {
    let distinct = 1 + keys.iter().zip(&keys[1..]).filter(|(a, b)| a != b).count();
    let widest_gap = if distinct > size_hint.max(2) { keys.len() / size_hint } else { 0 };
    let (mut entries, mut end) =
        (Vec::with_capacity(distinct.min(size_hint.max(2).saturating_add(1))), 0);
    while end < keys.len() {
        let at = if end == 0 { 0 } else { (end + widest_gap).min(keys.len() - 1) };
        let is_same = |key: &&u32| **key == keys[at];
        let start = at - keys[..at].iter().rev().take_while(is_same).count();
        end = at + keys[at..].iter().take_while(is_same).count();
        let [weight, min_rank, max_rank] = [end - start, start, end].map(|count| count as f64);
        entries.push(Entry { value: from_key(keys[at]).into(), weight, min_rank, max_rank });
    }
    Summary { entries }
}

/// An integer that sorts as the float does, with -0 as 0.
pub fn to_key(value: f32) -> u32 {
    let bits = (value + 0.0).to_bits();
    bits ^ ((bits.cast_signed() >> 31).cast_unsigned() | 1 << 31)
}

pub fn from_key(key: u32) -> f32 {
    f32::from_bits(key ^ ((!key.cast_signed() >> 31).cast_unsigned() | 1 << 31))
}
