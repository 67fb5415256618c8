//! Finding columns that the action may have caused.
//!
//! What was known before a decision looks the same under every action, once rows are weighted by
//! their probabilities. A column that does not was probably measured afterwards.

use std::collections::BTreeSet;

use super::Log;
use crate::base::task::Pace;
use crate::boost::validation::LeakTest;
use crate::policy::estimators::diagnostics::MIN_EFFECTIVE_ROWS;
use crate::sketch::to_key;
use crate::table::{Column, ColumnType, Values};

const MAX_ROWS: usize = 20_000;
const MAX_LEAK_ROWS_PER_USER: u8 = 4;
const LEVELS_TRIED: usize = 8;
/// In standard errors. Many columns and actions are tried, so it is well above the usual 2.
const BEYOND_CHANCE: f64 = 4.5;

/// Whether a column that a user names, which the log may have left out, came after the action.
pub(crate) async fn is_consequence(log: &Log, column: &Column, pace: &Pace) -> bool {
    !log.context_columns().any(|it| it.name == column.name)
        && !find_consequences(log, &[column], pace).await.is_empty()
}

pub(crate) async fn find_consequences(log: &Log, columns: &[&Column], pace: &Pace) -> Vec<String> {
    let mut sample: Vec<usize> =
        (0..log.decisions.len()).step_by(log.decisions.len().div_ceil(MAX_ROWS)).collect();
    if let Some(groups) = log.repeats() {
        sample.sort_by_key(|&at| (groups.of_decision[at], log.action_taken(at)));
    }
    let rows: Vec<usize> = sample.iter().map(|&at| log.decisions[at].row as usize).collect();
    let outcomes = ranks(sample.iter().map(|&at| log.decisions[at].outcome));
    let is_suspect = |values: &Vec<f64>| {
        let with_outcome = values.iter().zip(&outcomes).map(|(a, b)| a * b).sum::<f64>().abs()
            / values.len() as f64;
        // Estimated probabilities explain any difference away, so only a close tie to the outcome tells.
        let matters = |shift: f64| {
            if log.has_estimated_probabilities {
                with_outcome > 0.5
            } else {
                with_outcome > 0.2 || shift > 0.25
            }
        };
        greatest_shift(log, &sample, values).is_some_and(matters)
    };
    let mut names = Vec::new();
    for column in columns.iter().filter(|it| log.has_fixed_actions && it.kind != ColumnType::Date) {
        if views(&column.take(&rows)).iter().any(is_suspect) {
            names.push(column.name.clone());
        }
        pace.pause(0, 1).await;
    }
    names
}

/// Columns that give the outcome away. The outcome model then credits them, and not the action.
pub(crate) async fn find_leaks(log: &Log, pace: &Pace) -> Vec<String> {
    let mut sample: Vec<usize> =
        (0..log.decisions.len()).step_by(log.decisions.len().div_ceil(10 * MAX_ROWS)).collect();
    if let Some(groups) = log.repeats() {
        // If a user's outcome hardly changes, any trait of the user seems to give it away.
        let (mut seen, mut kept) = (BTreeSet::new(), vec![0; groups.count]);
        sample.retain(|&at| {
            let user = groups.of_decision[at] as usize;
            let is_kept = kept[user] < MAX_LEAK_ROWS_PER_USER
                && seen.insert((user, log.decisions[at].outcome.to_bits()));
            kept[user] += u8::from(is_kept);
            is_kept
        });
    }
    let sample = sample.iter().map(|&at| &log.decisions[at]);
    let (rows, outcomes): (Vec<usize>, Vec<f32>) =
        sample.map(|it| (it.row as usize, it.outcome)).unzip();
    let first = outcomes[0];
    let Some(&second) = outcomes.iter().find(|&&it| it != first) else { return Vec::new() };
    let advisor = if outcomes.iter().all(|&it| it == first || it == second) {
        let classes: Vec<f32> = outcomes.iter().map(|&it| f32::from(it == second)).collect();
        LeakTest::new(&classes, Some(2))
    } else {
        LeakTest::new(&outcomes, None)
    };
    let mut names = Vec::new();
    for column in log.context_columns() {
        let value = |&row: &usize| match &column.values {
            _ if column.dates.is_some() => column.moment(row) as f32,
            Values::Labels { codes, .. } => codes[row] as f32,
            _ => column.number(row),
        };
        if advisor.leaks(&Vec::from_iter(rows.iter().map(value))) {
            names.push(column.name.clone());
        }
        pace.pause(0, 1).await;
    }
    names
}

/// A column as numbers with a mean of 0 and a variance of 1: its ranks, or its commonest levels.
fn views(column: &Column) -> Vec<Vec<f64>> {
    match &column.values {
        Values::Labels { codes, levels } => {
            let common = column.commonest_levels(LEVELS_TRIED).into_iter().map(|level| level.0);
            let marks = |level: u32| {
                ranks(codes.iter().map(|&code| f32::from(code.min(levels.len() as u32) == level)))
            };
            common.chain([levels.len() as u32]).map(marks).collect()
        }
        _ => vec![ranks((0..column.len()).map(|row| column.number(row)))],
    }
}

/// With a mean of 0 and a variance of 1. NaN is lowest.
pub(crate) fn ranks(values: impl Iterator<Item = f32>) -> Vec<f64> {
    let key = |(value, at): (f32, u64)| {
        u64::from(if value.is_nan() { 0 } else { to_key(value) }) << 32 | at
    };
    let mut keys: Vec<u64> = values.zip(0..).map(key).collect();
    keys.sort_unstable();
    let (mut ranks, mut below) = (vec![0.0; keys.len()], 0);
    for tied in keys.chunk_by(|a, b| a >> 32 == b >> 32) {
        tied.iter().for_each(|&key| {
            ranks[key as u32 as usize] = (2 * below + tied.len()) as f64 - keys.len() as f64
        });
        below += tied.len();
    }
    let spread = (ranks.iter().map(|rank| rank * rank).sum::<f64>() / ranks.len() as f64).sqrt();
    ranks.iter().map(|rank| rank / spread.max(f64::MIN_POSITIVE)).collect()
}

/// The most that an action's mean lies from the whole log's, among those beyond chance. Where
/// users repeat, the sample is in order of user and action.
fn greatest_shift(log: &Log, sample: &[usize], values: &[f64]) -> Option<f64> {
    // For each action: its weights, their squares, the weighted values and their squares.
    let mut sums = vec![[0.0; 4]; log.actions.count()];
    let weight = |at: usize| {
        if log.has_estimated_probabilities { 1.0 } else { 1.0 / log.decisions[at].probability }
    };
    for (&at, &value) in sample.iter().zip(values) {
        let weight = weight(at);
        let terms = [weight, weight * weight, weight * value, weight * value * weight * value];
        sums[log.action_taken(at)].iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
    }
    let extras = clustered_extras(log, sample, values, weight);
    let shift = |([weight, squares, total, spread], [own, pooled]): ([f64; 4], [f64; 2])| {
        let others = 1.0 - (weight * weight / squares / sample.len() as f64).min(0.9);
        let error = ((spread + own).max(squares + pooled) * others).sqrt();
        (weight * weight >= MIN_EFFECTIVE_ROWS * squares && total.abs() > BEYOND_CHANCE * error)
            .then(|| total.abs() / weight)
    };
    sums.into_iter().zip(extras).filter(|it| it.0[0] > 0.0).filter_map(shift).reduce(f64::max)
}

/// As far as users keep their actions, their rows stray together. This is what that adds to the
/// variance of each action's total: by its own rows, and by those of all actions.
fn clustered_extras(
    log: &Log,
    sample: &[usize],
    values: &[f64],
    weight: impl Fn(usize) -> f64,
) -> Vec<[f64; 2]> {
    let mut extras = vec![[0.0; 2]; log.actions.count()];
    let Some(groups) = log.repeats() else { return extras };
    let key = |at: usize| (groups.of_decision[at], log.action_taken(at));
    let rows: Vec<(usize, f64)> = sample.iter().copied().zip(values.iter().copied()).collect();
    let (mut products, mut pairs) = (0.0, 0.0);
    for own in rows.chunk_by(|a, b| key(a.0) == key(b.0)) {
        let over_pairs = |term: &dyn Fn(&(usize, f64)) -> f64| {
            let (sum, squares) =
                own.iter().map(term).fold((0.0, 0.0), |(a, b), it| (a + it, b + it * it));
            sum * sum - squares
        };
        let extra = &mut extras[log.action_taken(own[0].0)];
        extra[0] += over_pairs(&|&(at, value)| weight(at) * value);
        extra[1] += over_pairs(&|&(at, _)| weight(at));
        products += over_pairs(&|&(_, value)| value);
        pairs += over_pairs(&|_| 1.0);
    }
    let (kept, likeness) =
        (groups.action_correlation, f64::max(products / f64::max(pairs, 1.0), 0.0));
    extras.iter().map(|[own, weights]| [kept * own, kept * likeness * weights]).collect()
}
