//! Choosing the rows to hold out for validation.

use super::random::{Draws, Purpose};

/// Marks about `share` of the rows. With `classes`, `labels` are class indices: each class gives up
/// its share, and keeps at least one row for training.
pub fn hold_out(labels: &[f32], classes: Option<usize>, share: f64, seed: i64) -> Vec<bool> {
    let stratum = |label: f32| classes.map_or(0, |_| label as usize);
    let mut unseen = vec![0usize; classes.unwrap_or(1)];
    labels.iter().for_each(|&label| unseen[stratum(label)] += 1);

    // What rounding takes from one class is passed on to the next.
    let mut owed = 0.5;
    let quota = |&count: &usize| {
        owed += share * count as f64;
        let quota = (owed as usize).min(count.saturating_sub(1));
        owed = (owed - quota as f64).min(1.0);
        quota
    };
    let mut wanted: Vec<usize> = unseen.iter().map(quota).collect();

    let draws = Draws::new(seed, Purpose::Holdout, 0);
    let pick = |(row, &label): (usize, &f32)| {
        let stratum = stratum(label);
        let held = draws.uniform(row) * (unseen[stratum] as f64) < wanted[stratum] as f64;
        unseen[stratum] -= 1;
        wanted[stratum] -= usize::from(held);
        held
    };
    labels.iter().enumerate().map(pick).collect()
}

/// Each row's fold. Folds differ in size by at most one row, and so does each class's share of them.
pub fn deal(labels: &[f32], are_classes: bool, folds: usize, seed: i64) -> Vec<usize> {
    let draws = Draws::new(seed, Purpose::Folds, 0);
    let key = |row: usize| {
        let class = if are_classes { labels[row] as u64 } else { 0 };
        class << 54 | draws.bits(row) >> 42 << 32 | row as u64
    };
    let mut keys: Vec<u64> = (0..labels.len()).map(key).collect();
    keys.sort_unstable();
    let mut fold_of = vec![0; labels.len()];
    keys.into_iter()
        .enumerate()
        .for_each(|(turn, key)| fold_of[key as u32 as usize] = turn % folds);
    fold_of
}
