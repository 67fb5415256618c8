//! The ranks of one number's values, from a sketch of those seen so far.

use serde::{Deserialize, Serialize};

use crate::bandit::random::Random;
use crate::sketch::Summary;

const STEPS: usize = 32;
const SUMMARY_SIZE: usize = 128;
/// The sketch is brought up to date each time the count grows by a quarter, from about so many of
/// the new values.
const SAMPLE_SIZE: u32 = 128;
/// Weights lose their meaning when the edges move. So after this many values the edges stay, unless
/// some rank is off by more than `MAX_RANK_ERROR`.
const SETTLED_COUNT: u32 = 1000;
const MAX_RANK_ERROR: f32 = 0.12;
/// At this count the past is given half its weight, so that the ranks can always follow the values.
const MAX_COUNT: u32 = 1 << 18;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Ranks {
    /// The values at evenly spaced ranks, from the least to the greatest.
    edges: Vec<f32>,
    summary: Summary,
    /// How many values the summary stands for, and how many have come since.
    summarised: u32,
    waiting: u32,
    /// In rising order.
    sample: Vec<f32>,
}

/// From 0 to 1. Equal edges share the middle of their ranks.
fn rank_among(edges: &[f32], value: f32) -> f32 {
    let above = edges.partition_point(|&edge| edge < value);
    let equal = edges[above..].iter().take_while(|&&edge| edge == value).count();
    let steps = match above {
        _ if equal > 0 => above as f32 + (equal - 1) as f32 / 2.0,
        0 => 0.0,
        _ if above == edges.len() => STEPS as f32,
        _ => {
            let [low, high, value] = [edges[above - 1], edges[above], value].map(f64::from);
            (above - 1) as f32 + ((value - low) / (high - low)) as f32
        }
    };
    steps / STEPS as f32
}

impl Ranks {
    pub fn of(&self, value: f32) -> f32 {
        rank_among(&self.edges, value)
    }

    /// Where a bin starts, of so many equal ones.
    pub fn edge(&self, bin: u32, bins: u32) -> f32 {
        self.edges[bin as usize * STEPS / bins as usize]
    }

    pub fn is_sound(&self) -> bool {
        let values = self.summary.entries().iter().map(|it| it.value as f32);
        self.edges.len() == STEPS + 1
            && self.edges.is_sorted()
            && self.sample.is_sorted()
            && self.summarised.max(self.waiting) <= MAX_COUNT
            && self.summary.total_weight() > 0.0
            && self.edges.iter().chain(&self.sample).copied().chain(values).all(f32::is_finite)
    }

    pub fn add(&mut self, value: f32) {
        let batch = self.summarised / 4;
        self.waiting += 1;
        // A regular stride could fall in step with the values.
        let draw = Random::scrambled((self.summarised + self.waiting).into()).uniform();
        if draw * batch as f32 <= SAMPLE_SIZE as f32 || self.sample.is_empty() {
            self.sample.insert(self.sample.partition_point(|&it| it < value), value);
        }
        if self.waiting > batch {
            let batch = summarise(&std::mem::take(&mut self.sample), self.waiting);
            let count = std::mem::take(&mut self.waiting);
            self.absorb(&batch, count);
        }
    }

    /// Weights were learned by the edges of `base`, so those stay if they had settled.
    pub fn merge(&mut self, other: &Self, base: Option<&Self>) {
        if base.is_none_or(|base| base.summarised < SETTLED_COUNT) {
            self.summary = self.summary.merge(&other.summary);
            self.summary.compress(SUMMARY_SIZE, 0.0);
            self.summarised = (self.summarised + other.summarised).min(MAX_COUNT);
            self.edges = self.fresh_edges();
        }
    }

    fn fresh_edges(&self) -> Vec<f32> {
        self.summary.quantiles(STEPS).into_iter().map(|edge| edge as f32).collect()
    }

    fn absorb(&mut self, batch: &Summary, count: u32) {
        self.summary = self.summary.merge(batch);
        self.summary.compress(SUMMARY_SIZE, 0.0);
        let fresh = self.fresh_edges();
        let has_moved = |&edge: &f32| {
            (rank_among(&fresh, edge) - rank_among(&self.edges, edge)).abs() > MAX_RANK_ERROR
        };
        let is_stale = self.summarised < SETTLED_COUNT || fresh.iter().any(has_moved);
        self.summarised += count;
        if self.summarised > MAX_COUNT {
            self.summarised = MAX_COUNT / 2;
            self.summary = summarise(&fresh, self.summarised);
        }
        if is_stale {
            self.edges = fresh;
        }
    }
}

/// Of sorted values that stand for `count` in all.
fn summarise(values: &[f32], count: u32) -> Summary {
    let weight = f64::from(count) / values.len() as f64;
    Summary::from_sorted(values.iter().map(|&value| (f64::from(value), weight)))
}
