//! The effects in the segments of a column.

use serde::Serialize;
use tsify::Tsify;

use super::effects::{Arms, Effect};
use crate::base::error::{Result, quote};
use crate::base::options::bad_parameter;
use crate::base::task::Pace;
use crate::policy::estimators::interval::{simultaneous_quantile, two_sided_chance};
use crate::policy::estimators::{Rewards, Sample};
use crate::policy::log::Log;
use crate::policy::log::balance::is_consequence;
use crate::table::{Cell, Column, Values};

/// Rarer labels share a segment. A column with more numbers than this is cut into fifths.
const MAX_VALUES: usize = 12;

/// One column's segments. All of their effects' intervals hold together 95 times in 100.
#[derive(Serialize, Tsify)]
pub struct Segments {
    pub column: String,
    /// Whether some action's effect is shown to differ between them.
    pub differ: bool,
    pub segments: Vec<Segment>,
}

/// The rows with one label or number, or with numbers or dates in a range.
#[derive(Serialize, Tsify)]
pub struct Segment {
    /// Such as `north`, `18 to 29`, `(other)` or `(missing)`.
    pub label: String,
    pub rows: usize,
    /// For the baseline, and then for each other action.
    pub effects: Vec<Effect>,
}

/// It may be one that the log ignores, but none that the action had a part in.
pub async fn segment_column<'a>(log: &'a Log, name: &str, pace: &Pace) -> Result<&'a Column> {
    let column = &log.contexts.columns()[log.contexts.require(name, "segments")?];
    let is_outcome = || {
        log.decisions.iter().all(|it| {
            let number = column.number(it.row as usize);
            number == it.outcome || number.is_nan()
        })
    };
    let is_feature = log.context_columns().any(|it| it.name == name);
    let has_numbers = !column.floats().is_empty() && column.missing() < column.len();
    if is_feature || !(has_numbers && is_outcome() || is_consequence(log, column, pace).await) {
        return Ok(column);
    }
    let message = format!(
        "Column {} is the action, the outcome or a result of them, so its segments hold unlike rows \
         under each action. Name columns that were known beforehand.",
        quote(name)
    );
    Err(bad_parameter(message).in_column(name))
}

impl Segments {
    pub async fn new(rewards: Rewards<'_>, column: &Column, baseline: usize, pace: &Pace) -> Self {
        let log = rewards.log;
        let rows = Vec::from_iter(log.decisions.iter().map(|it| it.row as usize));
        let (parts, others) = (divide(&column.take(&rows)), log.actions.count() - 1);
        let (quantile, mut segments) = (simultaneous_quantile(parts.len() * others), Vec::new());
        for (label, decisions) in parts {
            let sample = Sample::new(rewards, &decisions);
            let effects = Arms::new(&sample, baseline, &pace.part(0, 99)).await.effects(quantile);
            segments.push(Segment { label, rows: decisions.len(), effects });
        }
        let differ =
            (1..=others).any(|at| others as f64 * chance_of_spread(&segments, at, quantile) < 0.05);
        Self { column: column.name.clone(), differ, segments }
    }
}

/// How often one action's effects would differ as much if they were equal, by Cochran's Q.
fn chance_of_spread(segments: &[Segment], at: usize, quantile: f64) -> f64 {
    let known = segments.iter().map(|it| &it.effects[at]).filter(|it| it.supported);
    let weigh = |it: &Effect| {
        let error = it.absolute.map(|it| (it.high - it.low) / (2.0 * quantile))?;
        (error > 0.0).then_some((it.absolute?.value, 1.0 / (error * error)))
    };
    let effects = Vec::from_iter(known.filter_map(weigh));
    let sum = |term: &dyn Fn(f64) -> f64| effects.iter().map(|it| it.1 * term(it.0)).sum::<f64>();
    let (mean, freedom) = (sum(&|it| it) / sum(&|_| 1.0), effects.len() as f64 - 1.0);
    // Wilson and Hilferty: the cube root of chi-squared is nearly normal.
    let (root, variance) =
        (libm::cbrt(sum(&|it| (it - mean) * (it - mean)) / freedom), 2.0 / (9.0 * freedom));
    let errors = (root - 1.0 + variance) / variance.sqrt();
    if freedom > 0.0 && errors > 0.0 { two_sided_chance(errors) / 2.0 } else { 1.0 }
}

/// Each segment's label and rows. None is empty.
fn divide(column: &Column) -> Vec<(String, Vec<usize>)> {
    let (missing, present): (Vec<usize>, Vec<usize>) =
        (0..column.len()).partition(|&row| column.is_missing(row));
    let mut parts = match &column.values {
        Values::Labels { codes, levels } if column.dates.is_none() => {
            let mut common =
                Vec::from_iter(column.commonest_levels(MAX_VALUES).iter().map(|it| it.0));
            common.sort_unstable();
            let labels = common.iter().map(|&code| levels[code as usize].clone());
            let mut parts =
                Vec::from_iter(labels.chain(["(other)".to_owned()]).map(|it| (it, Vec::new())));
            for row in present {
                parts[common.binary_search(&codes[row]).unwrap_or(common.len())].1.push(row);
            }
            parts
        }
        _ => ranges(column, present),
    };
    parts.push(("(missing)".to_owned(), missing));
    parts.retain(|it| !it.1.is_empty());
    parts
}

fn ranges(column: &Column, mut rows: Vec<usize>) -> Vec<(String, Vec<usize>)> {
    let value = |row| if column.dates.is_some() { column.moment(row) } else { column.ordered(row) };
    rows.sort_by(|&a, &b| value(a).total_cmp(&value(b)));
    let ties = || rows.chunk_by(|&a, &b| value(a).total_cmp(&value(b)).is_eq());
    let (are_few, mut before) = (ties().nth(MAX_VALUES).is_none(), 0);
    let mut parts: Vec<(usize, Vec<usize>)> = Vec::new();
    for tied in ties() {
        let part = if are_few { before } else { 5 * (before + tied.len() / 2) / rows.len() };
        match parts.last_mut().filter(|it| it.0 == part) {
            Some(last) => last.1.extend(tied),
            None => parts.push((part, tied.to_vec())),
        }
        before += tied.len();
    }
    let text = |row: usize| match column.cell(row) {
        Cell::Text(text) => text.to_owned(),
        _ => column.exact(row).to_string(),
    };
    let label = |(_, mut rows): (usize, Vec<usize>)| {
        let [first, last] = [rows[0], rows[rows.len() - 1]].map(text);
        rows.sort_unstable();
        (if first == last { first } else { format!("{first} to {last}") }, rows)
    };
    parts.into_iter().map(label).collect()
}
