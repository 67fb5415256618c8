//! Knowing a log again, after its rows were shuffled and some were added or lost.
//!
//! Rows of a few categories also recur in fresh logs, so sharing rows is not enough. Two logs must
//! agree more closely than two independent samples would.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Log;
use crate::table::Values;
use crate::vw::murmur;

const MAX_COLUMNS: usize = 32;
const MAX_KINDS: usize = 128;
/// About how often a fresh log may be taken for the same.
const FALSE_ALARMS: f64 = 1e-4;

/// Stored by position in a policy's file.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Fingerprint {
    columns: Vec<String>,
    rows: usize,
    /// How many rows have each of the lowest hashes, which are a sample that no order changes.
    counts: BTreeMap<u32, u32>,
}

impl Fingerprint {
    pub fn new(log: &Log, columns: impl Iterator<Item = String>) -> Self {
        let columns: Vec<String> = columns.take(MAX_COLUMNS).collect();
        let mut counts = BTreeMap::new();
        for hash in hash_rows(log, &columns) {
            *counts.entry(hash).or_insert(0) += 1;
            if counts.len() > MAX_KINDS {
                counts.pop_last();
            }
        }
        Self { columns, rows: log.decisions.len(), counts }
    }

    pub fn matches(&self, log: &Log) -> bool {
        let highest = self.counts.keys().nth(MAX_KINDS - 1).copied().unwrap_or(u32::MAX);
        let mut pairs: BTreeMap<u32, [f64; 2]> =
            self.counts.iter().map(|(&hash, &count)| (hash, [count.into(), 0.0])).collect();
        for hash in hash_rows(log, &self.columns).into_iter().filter(|&hash| hash <= highest) {
            pairs.entry(hash).or_default()[1] += 1.0;
        }
        let pairs: Vec<[f64; 2]> = pairs.into_values().collect();
        counts_agree(&pairs)
            || lacks_new_rows(&pairs, log.decisions.len() as f64 / self.rows as f64)
    }
}

/// Chi-squared for each degree of freedom is about 1 between independent logs, and 2/3 between
/// logs that share half of their distinct rows. The chance is Chernoff's bound.
fn counts_agree(pairs: &[[f64; 2]]) -> bool {
    let freedom = pairs.len() as f64 - 1.0;
    let ratio = pairs.iter().map(|[a, b]| (a - b) * (a - b) / (a + b)).sum::<f64>() / freedom;
    ratio < 2.0 / 3.0 && libm::pow(ratio * libm::exp(1.0 - ratio), freedom / 2.0) < FALSE_ALARMS
}

/// A fresh log has unseen rows about as often as the old one had rows that came only once. This
/// also knows a small part of the old log.
fn lacks_new_rows(pairs: &[[f64; 2]], size_ratio: f64) -> bool {
    let expected = size_ratio * pairs.iter().filter(|pair| pair[0] == 1.0).count() as f64;
    let unseen: f64 = pairs.iter().filter(|pair| pair[0] == 0.0).map(|pair| pair[1]).sum();
    let noise = (expected * (1.0 + size_ratio)).sqrt();
    unseen < expected / 2.0 && expected - unseen > 4.0 * noise
}

fn hash_rows(log: &Log, columns: &[String]) -> Vec<u32> {
    let of_text = |text: &String| murmur(text.as_bytes(), 0);
    let mix = |hash: u32, part: u32| murmur(&part.to_le_bytes(), hash);
    let actions: Vec<u32> =
        (0..log.actions.count()).map(|action| of_text(&log.actions.label(action))).collect();
    // The same outcome may come as a reward or as a cost.
    let mut hashes: Vec<u32> = (log.decisions.iter().enumerate())
        .map(|(at, it)| mix(actions[log.action_taken(at)], it.outcome.abs().to_bits()))
        .collect();
    for position in columns.iter().filter_map(|name| log.contexts.position(name)) {
        let column = &log.contexts.columns()[position];
        let levels: Vec<u32> = match &column.values {
            Values::Labels { levels, .. } => levels.iter().map(of_text).collect(),
            _ => Vec::new(),
        };
        for (hash, decision) in hashes.iter_mut().zip(&log.decisions) {
            let row = decision.row as usize;
            let cell = match &column.values {
                _ if column.is_missing(row) => u32::MAX,
                Values::Labels { codes, .. } => levels[codes[row] as usize],
                _ => column.number(row).to_bits(),
            };
            *hash = mix(*hash, cell);
        }
    }
    hashes
}
