//! Cutting a column's values into a few bins, and naming runs of those in words and as formulas.

use std::ops::Range;

use crate::base::compact::SortFloats;
use crate::base::math::parse_float;
use crate::table::{Civil, Column, DAY_MS, Values};

/// A number with at most so many values gets a bin for each.
const FEW_VALUES: usize = 12;
const MAX_LABELS: usize = 30;

enum Scale {
    /// A bin starts at each edge, and one lies below them all.
    Edges(Vec<f64>),
    Values(Vec<f64>),
    /// The commonest, and then a bin for all others.
    Labels(Vec<String>),
}

/// Some rows of a column. Missing cells have the last bin.
pub struct Binned<'a> {
    column: &'a Column,
    scale: Scale,
    pub bins: Vec<u8>,
}

/// What some rows have in common.
#[derive(Clone, Default)]
pub struct Condition {
    pub words: String,
    pub formula: String,
}

impl Condition {
    pub fn and(self, other: Self) -> Self {
        let join = |a: String, b: String| if a.is_empty() { b } else { format!("{a} and {b}") };
        Self { words: join(self.words, other.words), formula: join(self.formula, other.formula) }
    }
}

impl<'a> Binned<'a> {
    /// Numbers and dates go in about `parts` bins of equal size.
    pub fn new(column: &'a Column, rows: &[u32], parts: usize) -> Self {
        let rows: Vec<usize> = rows.iter().map(|&row| row as usize).collect();
        if matches!(column.values, Values::Labels { .. }) && column.dates.is_none() {
            return Self::of_labels(column, &rows);
        }
        let value = |&row: &usize| {
            if column.dates.is_some() { column.moment(row) } else { column.exact(row) + 0.0 }
        };
        let values: Vec<f64> = rows.iter().map(value).collect();
        let mut sorted: Vec<f64> = values.iter().copied().filter(|it| !it.is_nan()).collect();
        sorted.sort_ascending();
        let mut distinct = sorted.clone();
        distinct.dedup();
        let scale = match distinct.len() <= FEW_VALUES {
            true => Scale::Values(distinct),
            false => Scale::Edges(round_edges(&sorted, parts, column.dates.is_some())),
        };
        let mut binned = Self { column, scale, bins: Vec::new() };
        let bin = |&value: &f64| match &binned.scale {
            Scale::Edges(edges) if !value.is_nan() => edges.partition_point(|&it| it <= value),
            Scale::Values(known) if !value.is_nan() => known.partition_point(|&it| it < value),
            _ => binned.count() - 1,
        };
        binned.bins = values.iter().map(|it| bin(it) as u8).collect();
        binned
    }

    fn of_labels(column: &'a Column, rows: &[usize]) -> Self {
        let own = column.take(rows);
        let commonest = own.commonest_levels(MAX_LABELS);
        let Values::Labels { codes, levels } = &own.values else { unreachable!("it holds labels") };
        let mut bin_of = vec![commonest.len() as u8; levels.len()];
        commonest.iter().zip(0..).for_each(|(it, bin)| bin_of[it.0 as usize] = bin);
        let missing = commonest.len() as u8 + 1;
        let bins =
            codes.iter().map(|&code| *bin_of.get(code as usize).unwrap_or(&missing)).collect();
        let labels = commonest.iter().map(|it| levels[it.0 as usize].clone()).collect();
        Self { column, scale: Scale::Labels(labels), bins }
    }

    pub fn count(&self) -> usize {
        match &self.scale {
            Scale::Edges(edges) => edges.len() + 2,
            Scale::Values(values) => values.len() + 1,
            Scale::Labels(labels) => labels.len() + 2,
        }
    }

    /// The runs of bins that read as one plain condition: each bin, and all below or above a value.
    pub fn runs(&self) -> Vec<Range<usize>> {
        let (missing, mut runs) = (self.count() - 1, Vec::new());
        let is_ordered = !matches!(self.scale, Scale::Labels(_));
        runs.extend(
            (0..=missing).filter(|&bin| is_ordered || bin + 1 != missing).map(|bin| bin..bin + 1),
        );
        for cut in (2..missing).filter(|_| is_ordered) {
            runs.extend([0..cut, cut - 1..missing]);
        }
        runs
    }

    pub fn condition(&self, run: Range<usize>) -> Condition {
        let (name, missing) = (&self.column.name, self.count() - 1);
        let column = format!("[{}]", name.replace(']', "]]"));
        let compare = |words: &str, sign: &str, value: f64| {
            let (shown, typed) = match self.column.dates {
                Some(_) => (iso(value), format!("\"{}\"", iso(value))),
                None => (value.to_string(), value.to_string()),
            };
            Condition {
                words: format!("{name} {words} {shown}"),
                formula: format!("{column} {sign} {typed}"),
            }
        };
        let quoted = |label: &String| format!("\"{}\"", label.replace('"', "\"\""));
        let plain =
            |words: &str, formula| Condition { words: format!("{name} is {words}"), formula };
        match &self.scale {
            _ if run.start == missing => plain("missing", format!("missing({column})")),
            Scale::Labels(labels) if run.start < labels.len() => {
                plain(&labels[run.start], format!("{column} = {}", quoted(&labels[run.start])))
            }
            Scale::Labels(labels) => {
                let tests: Vec<String> =
                    labels.iter().map(|it| format!("{column} != {}", quoted(it))).collect();
                plain("any other", tests.join(" and "))
            }
            Scale::Values(values) if run.len() == 1 => compare("is", "=", values[run.start]),
            Scale::Values(values) if run.start == 0 => compare("≤", "<=", values[run.end - 1]),
            Scale::Values(values) => compare("≥", ">=", values[run.start]),
            Scale::Edges(edges) => {
                let from = run.start.checked_sub(1).map(|at| compare("≥", ">=", edges[at]));
                match (from, edges.get(run.end - 1).map(|&edge| compare("<", "<", edge))) {
                    (Some(from), Some(to)) => Condition {
                        words: format!("{} and{}", from.words, &to.words[name.len()..]),
                        ..from.and(to)
                    },
                    (from, to) => from
                        .or(to)
                        .unwrap_or_else(|| plain("present", format!("not missing({column})"))),
                }
            }
        }
    }
}

/// Quantiles, each rounded as far as its distance from the one before allows.
fn round_edges(sorted: &[f64], parts: usize, are_dates: bool) -> Vec<f64> {
    let mut edges: Vec<f64> = Vec::new();
    for part in 1..parts {
        let last = edges.last().copied().unwrap_or(sorted[0]);
        // Where most values are the least one, the first edge parts them from the rest.
        let at = (part * sorted.len() / parts).max(if part == 1 {
            sorted.partition_point(|&it| it <= last)
        } else {
            0
        });
        let Some(&value) = sorted.get(at).filter(|&&it| it > last) else { continue };
        let next = sorted[((part + 1) * sorted.len() / parts).min(sorted.len() - 1)];
        let gap = if next > value { (value - last).min(next - value) } else { value - last };
        let edge = if are_dates {
            let unit = [DAY_MS, DAY_MS / 24.0, 60_000.0]
                .into_iter()
                .find(|&it| it <= gap)
                .unwrap_or(1000.0);
            (value / unit).floor() * unit
        } else {
            let power = libm::floor(libm::log10(gap)).clamp(-30.0, 30.0);
            parse_float(format!("{}e{power}", (value / libm::exp10(power) + 1e-9).floor()))
                .unwrap_or(value)
        };
        edges.extend(Some(edge).filter(|&it| it > last));
    }
    edges
}

fn iso(moment: f64) -> String {
    let Civil { year, month, day, .. } = Civil::of(moment);
    let (date, time) = (format!("{year:04}-{month:02}-{day:02}"), moment.rem_euclid(DAY_MS) as u32);
    let (minutes, seconds, rest) = (time / 60_000, time / 1000 % 60, time % 1000);
    match (time, time % 60_000) {
        (0, _) => date,
        (_, 0) => format!("{date} {:02}:{:02}", minutes / 60, minutes % 60),
        _ => format!("{date} {:02}:{:02}:{seconds:02}.{rest:03}", minutes / 60, minutes % 60),
    }
}
