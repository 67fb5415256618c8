//! What a column looks like, for a plot.

use serde::Serialize;
use tsify::Tsify;

use crate::sketch::QuantileStream;
use crate::table::{Column, ColumnType, Values, widen};

/// A column's range and histogram, or commonest labels. Dates are in milliseconds since 1970.
#[derive(Debug, Default, Serialize, Tsify)]
pub struct ColumnSummary {
    pub name: String,
    pub min: Option<f64>,
    pub median: Option<f64>,
    pub max: Option<f64>,
    /// Of numbers and dates: the edges of bins of equal width.
    pub edges: Option<Vec<f64>>,
    /// Of labels: the commonest.
    pub categories: Option<Vec<String>>,
    /// Those of bins come from a sketch, and may each be off by 0.1% of the cells.
    pub counts: Vec<usize>,
    /// Cells with a label that is not listed.
    pub others: usize,
    /// How many cells are missing.
    pub missing: usize,
}

/// A column's name, type and counts. `ws.summarize` describes its values.
#[derive(Debug, Serialize, Tsify)]
pub struct ColumnInfo {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: ColumnType,
    /// How many cells are missing.
    pub missing: usize,
    /// How many different labels a category or text column has.
    pub levels: Option<usize>,
    /// Set for a column that `ws.transform` added.
    pub formula: Option<String>,
}

impl Column {
    pub fn info(&self) -> ColumnInfo {
        let levels = match &self.values {
            Values::Labels { levels, .. } if self.dates.is_none() => Some(levels.len()),
            _ => None,
        };
        let (name, missing) = (self.name.clone(), self.missing());
        ColumnInfo { name, kind: self.kind, missing, levels, formula: None }
    }

    /// Counts in bins of equal width are read off a sketch, and may each be off by 0.1% of the cells.
    pub fn summary(&self, bins: usize) -> ColumnSummary {
        let mut found = ColumnSummary {
            name: self.name.clone(),
            missing: self.missing(),
            ..ColumnSummary::default()
        };
        let mut stream = QuantileStream::new(0.001);
        match &self.values {
            Values::Labels { .. } if self.dates.is_some() => {
                (0..self.len()).for_each(|row| stream.add(self.moment(row), 1.0))
            }
            Values::Labels { levels, .. } => {
                let (names, counts) = self
                    .commonest_levels(bins)
                    .into_iter()
                    .map(|(code, count)| (levels[code as usize].clone(), count))
                    .unzip();
                (found.categories, found.counts) = (Some(names), counts);
                found.others = self.len() - found.missing - found.counts.iter().sum::<usize>();
                return found;
            }
            _ if self.remainders.as_ref().is_some_and(|it| !it.is_empty()) => {
                (0..self.floats().len()).for_each(|at| stream.add(self.stored_number(at), 1.0))
            }
            Values::Numbers(numbers) | Values::Sparse { numbers, .. } => stream.add_floats(numbers),
        }
        let summary = stream.summary();
        let is_exact = self.dates.is_some() || self.remainders.is_some();
        let shown = |value: f64| if is_exact { value } else { widen(value as f32) };
        [found.min, found.median, found.max] =
            [0.0, 0.5, 1.0].map(|share| summary.quantile(share).map(shown));
        let mut edges = Vec::new();
        if let Some((min, max)) = summary.min().zip(summary.max()) {
            let bins = if min == max { 1 } else { bins };
            edges.extend(
                (0..bins).map(|bin| min + (max - min) * bin as f64 / bins as f64).chain([max]),
            );
            let below = |edge: f64| {
                (summary.rank(edge).unwrap_or(0.0) * summary.total_weight()).round() as usize
            };
            let ranks: Vec<usize> = edges[..bins]
                .iter()
                .map(|edge| below(edge.next_down()))
                .chain([below(max)])
                .collect();
            found.counts = ranks.windows(2).map(|pair| pair[1].saturating_sub(pair[0])).collect();
        }
        ColumnSummary { edges: Some(edges.into_iter().map(shown).collect()), ..found }
    }
}
