//! A trace of the last lessons, by which a log can be known as one that a bandit learned from.

use serde::{Deserialize, Serialize};

/// It depends on the last 64 lessons alone, and on none of their features.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Trail(u64);

impl Trail {
    pub fn add(&mut self, position: usize, cost: f32, probability: f32) {
        let label = u64::from((cost + 0.0).to_bits()) << 32 | u64::from(probability.to_bits());
        let mix = |bits: u64| (bits ^ bits >> 29).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        self.0 = self.0 << 1 ^ mix(mix(label).wrapping_add(position as u64)).swap_bytes();
    }
}
