//! A rolling hash of labels, which shows whether a log is the one that a bandit learned from.

use serde::{Deserialize, Serialize};

/// It depends on the last 64 labels alone, and on no features.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LabelDigest(u64);

impl LabelDigest {
    pub fn add(&mut self, position: usize, cost: f32, probability: f32) {
        let label = u64::from((cost + 0.0).to_bits()) << 32 | u64::from(probability.to_bits());
        let mix = |bits: u64| (bits ^ bits >> 29).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        self.0 = self.0 << 1 ^ mix(mix(label).wrapping_add(position as u64)).swap_bytes();
    }
}
