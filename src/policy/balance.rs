//! Finding columns that the action may have caused.
//!
//! What was known before a decision looks the same under every action, once rows are weighted by
//! their probabilities. A column that does not was probably measured afterwards.

use super::diagnostics::LEAST_EFFECTIVE_ROWS;
use super::log::Log;
use crate::boost::validation::LeakTest;
use crate::error::{Warning, quote};
use crate::sketch::to_key;
use crate::table::{Column, ColumnType, Values};
use crate::task::Pace;

pub(super) const LEAK: &str = "target-leak";

const MOST_ROWS: usize = 20_000;
const LEVELS_TRIED: usize = 8;
/// In standard errors. Many columns and actions are tried, so it is well above the usual 2.
const BEYOND_CHANCE: f64 = 4.5;

pub(super) async fn find_consequences(log: &Log, pace: &Pace) -> Vec<Warning> {
    let sample: Vec<usize> =
        (0..log.decisions.len()).step_by(log.decisions.len().div_ceil(MOST_ROWS)).collect();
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
    let mut warnings = Vec::new();
    for column in
        log.context_columns().filter(|it| log.has_fixed_actions && it.kind != ColumnType::Date)
    {
        if views(&column.take(&rows)).iter().any(is_suspect) {
            let name = quote(&column.name);
            let message = format!(
                "Column {name} differs between the actions by more than chance allows. If it was measured after the \
                 action, it is a consequence, and using it makes every estimate wrong: leave it out with ignore: [{name}]."
            );
            warnings.push(Warning::new("consequence-column", message).in_column(&column.name));
        }
        pace.pause(0, 1).await;
    }
    warnings
}

/// Columns that give the outcome away. The outcome model then credits them, and not the action.
pub(super) async fn find_leaks(log: &Log, pace: &Pace) -> Vec<Warning> {
    let sample = log.decisions.iter().step_by(log.decisions.len().div_ceil(10 * MOST_ROWS));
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
    let mut warnings = Vec::new();
    for column in log.context_columns() {
        let value = |&row: &usize| match &column.values {
            _ if column.dates.is_some() => column.moment(row) as f32,
            Values::Labels { codes, .. } => codes[row] as f32,
            _ => column.number(row),
        };
        if advisor.leaks(&Vec::from_iter(rows.iter().map(value))) {
            let name = quote(&column.name);
            let message = format!(
                "Column {name} gives the outcome almost exactly by itself, so it was probably measured after the \
                 action. No estimate can be trusted with it: leave it out with ignore: [{name}]."
            );
            warnings.push(Warning::new(LEAK, message).in_column(&column.name));
        }
        pace.pause(0, 1).await;
    }
    warnings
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

fn ranks(values: impl Iterator<Item = f32>) -> Vec<f64> {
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

/// The most that an action's mean lies from the whole log's, among those beyond chance.
fn greatest_shift(log: &Log, sample: &[usize], values: &[f64]) -> Option<f64> {
    // For each action: its weights, their squares, the weighted values and their squares.
    let mut sums = vec![[0.0; 4]; log.actions.count()];
    for (&at, &value) in sample.iter().zip(values) {
        let weight =
            if log.has_estimated_probabilities { 1.0 } else { 1.0 / log.decisions[at].probability };
        let terms = [weight, weight * weight, weight * value, weight * value * weight * value];
        sums[log.action_taken(at)].iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
    }
    let shift = |[weight, squares, total, spread]: [f64; 4]| {
        let others = 1.0 - (weight * weight / squares / sample.len() as f64).min(0.9);
        let error = (spread.max(squares) * others).sqrt();
        (weight * weight >= LEAST_EFFECTIVE_ROWS * squares && total.abs() > BEYOND_CHANCE * error)
            .then(|| total.abs() / weight)
    };
    sums.into_iter().filter(|sums| sums[0] > 0.0).filter_map(shift).reduce(f64::max)
}
