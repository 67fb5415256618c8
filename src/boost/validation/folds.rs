//! Drawing folds and held-out rows at random, class by class, with each group on one side.
//!
//! `groups` has a number for each row. Rows with the same number stay together.

use crate::base::compact::sort_rows;
use crate::base::random::{Draws, Purpose};

/// Marks about `share` of the rows. With `classes`, `labels` are class indices: each class gives up
/// its share, and keeps at least one row, or one group, for training.
pub fn hold_out(
    labels: &[f32],
    classes: Option<usize>,
    groups: Option<&[u32]>,
    share: f64,
    seed: i64,
) -> Vec<bool> {
    if let Some(groups) = groups {
        let units = Units::new(labels, classes.is_some(), groups);
        let marks = hold_out(&units.labels, classes, None, share, seed);
        return units.of_row.iter().map(|&unit| marks[unit as usize]).collect();
    }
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

/// Each row's fold. With no groups, folds differ in size by at most one row, and so does each
/// class's share of them. No fold is empty unless there are fewer rows or groups than folds.
pub fn deal(
    labels: &[f32],
    are_classes: bool,
    groups: Option<&[u32]>,
    folds: usize,
    seed: i64,
) -> Vec<usize> {
    let draws = Draws::new(seed, Purpose::Folds, 0);
    if let Some(groups) = groups {
        return Units::new(labels, are_classes, groups).deal(folds, draws);
    }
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

/// The groups that occur, numbered by their first rows, so that their spelling changes no draw.
struct Units {
    of_row: Vec<u32>,
    sizes: Vec<usize>,
    /// Each one's rarest class, which is the one that the folds most need to share evenly.
    labels: Vec<f32>,
}

impl Units {
    fn new(labels: &[f32], are_classes: bool, groups: &[u32]) -> Self {
        let class = |row: usize| if are_classes { labels[row] as usize } else { 0 };
        let mut class_sizes = vec![0usize; (0..labels.len()).map(class).max().unwrap_or(0) + 1];
        (0..labels.len()).for_each(|row| class_sizes[class(row)] += 1);
        let mut numbers = vec![None; groups.iter().max().map_or(0, |&max| max as usize + 1)];
        let mut units = Self { of_row: Vec::new(), sizes: Vec::new(), labels: Vec::new() };
        for (row, &group) in groups.iter().enumerate() {
            let unit = *numbers[group as usize].get_or_insert(units.sizes.len() as u32) as usize;
            if unit == units.sizes.len() {
                units.sizes.push(0);
                units.labels.push(class(row) as f32);
            }
            if class_sizes[class(row)] < class_sizes[units.labels[unit] as usize] {
                units.labels[unit] = class(row) as f32;
            }
            units.sizes[unit] += 1;
            units.of_row.push(unit as u32);
        }
        units
    }

    /// Within a class the largest go first, each to the fold that has least of the class.
    fn deal(&self, folds: usize, draws: Draws) -> Vec<usize> {
        let mut order = Vec::from_iter(0..self.sizes.len() as u32);
        // Sizes count only by their power of two, which leaves the seed something to decide.
        let keys_of = |unit: usize| {
            let (bits, size) = (draws.bits(unit), self.sizes[unit].leading_zeros());
            [bits as u32, (bits >> 32) as u32, size, self.labels[unit] as u32]
        };
        // The key that is sorted by last counts most.
        for key in 0..4 {
            sort_rows(
                &mut order,
                &Vec::from_iter((0..self.sizes.len()).map(|it| keys_of(it)[key])),
            );
        }
        let order = Vec::from_iter(order.into_iter().map(|unit| unit as usize));
        let (mut totals, mut fold_of) = (vec![0; folds], vec![0; order.len()]);
        for class in order.chunk_by(|&a, &b| self.labels[a] == self.labels[b]) {
            let mut loads = vec![0; folds];
            for &unit in class {
                let fold = (0..folds).min_by_key(|&fold| (loads[fold], totals[fold])).unwrap_or(0);
                loads[fold] += self.sizes[unit];
                totals[fold] += self.sizes[unit];
                fold_of[unit] = fold;
            }
        }
        self.of_row.iter().map(|&unit| fold_of[unit as usize]).collect()
    }
}
