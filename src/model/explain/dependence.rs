//! Partial dependence: the mean prediction when one column is set to each of some values.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::base::error::{Code, Error, Result, closest, quote};
use crate::model::features::binding::with_unseen_code;
use crate::model::features::encoder::Encoder;
use crate::model::objective::Link;
use crate::model::predict::batch_predict::BatchReader;
use crate::model::predict::forest::Forest;
use crate::model::predict::scorer::{LOCKSTEP_ROWS, Scorer};
use crate::model::{Encoding, Feature, Job, Model};
use crate::sketch::QuantileStream;
use crate::table::{Cell, DAY_MS, Table};

const MAX_POINTS: usize = 1000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum GridValue {
    Number(f64),
    Text(String),
    Missing,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct DependenceOptions {
    pub column: String,
    pub grid: Option<Vec<GridValue>>,
    pub points: Option<usize>,
    pub max_rows: Option<usize>,
    pub margin: bool,
}

#[derive(Debug, Serialize)]
pub struct Dependence {
    /// Those of a date column are milliseconds since 1970, unless they were given.
    pub grid: Vec<GridValue>,
    /// For each point, each output.
    pub values: Vec<f64>,
    pub rows: usize,
}

/// A value of the column, and what each of its features then is.
type Point = (GridValue, Vec<f32>);

pub struct Varying {
    batches: BatchReader,
    scorer: Scorer,
    link: Link,
    /// Where the forest has each of the column's features, if it reads it.
    slots: Vec<Option<usize>>,
    points: Vec<Point>,
    /// For each point, each output.
    sums: Vec<f64>,
}

impl Varying {
    pub fn new(model: &Model, table: Arc<Table>, options: DependenceOptions) -> Result<Self> {
        let own: Vec<usize> = (0..model.features.len())
            .filter(|&it| model.features[it].name == options.column)
            .collect();
        if own.is_empty() {
            let close = closest(&options.column, model.features.iter().map(|it| it.name.as_str()));
            let hint = close.map_or("Choose one of model.columns.".to_owned(), |close| {
                format!("Did you mean {}?", quote(close))
            });
            let message =
                format!("The model does not read a column {}. {hint}", quote(&options.column));
            return Err(Error::new(Code::UnknownColumn, message).in_column(&options.column));
        }
        let count = options.grid.as_ref().map(Vec::len).or(options.points).unwrap_or(20);
        let (all, rows) = (table.rows(), options.max_rows.unwrap_or(1000).min(table.rows()));
        if !(1..=MAX_POINTS).contains(&count) || rows == 0 {
            let message =
                format!("The grid has from 1 to {MAX_POINTS} points, and maxRows is from 1 up.");
            return Err(Error::new(Code::BadParameter, message));
        }
        let forest = Forest::new(model);
        let spaced =
            (0..rows as u64).map(|index| (index * all as u64 / rows as u64) as u32).collect();
        let batches = BatchReader::new(model, &forest.used, table, Some(spaced))?;
        let features: Vec<&Feature> = own.iter().map(|&feature| &model.features[feature]).collect();
        let points = match options.grid {
            Some(grid) => encode(grid, &features)?,
            None => choose(&batches, own[0], &features, count),
        };
        Ok(Self {
            batches,
            scorer: Scorer::new(&forest),
            link: if options.margin { Link::Identity } else { model.objective.link() },
            slots: own.iter().map(|feature| forest.used.binary_search(feature).ok()).collect(),
            sums: vec![0.0; points.len() * model.outputs()],
            points,
        })
    }
}

fn encode(grid: Vec<GridValue>, features: &[&Feature]) -> Result<Vec<Point>> {
    let encoders: Vec<Encoder> =
        features.iter().map(|&feature| Encoder::new(feature.clone())).collect();
    let point = |value: GridValue| {
        let cell = match &value {
            GridValue::Number(number) => Cell::Number(*number),
            GridValue::Text(text) => Cell::Text(text),
            GridValue::Missing => Cell::Missing,
        };
        let encode = |(encoder, feature): (&Encoder, &&Feature)| {
            Ok(with_unseen_code(encoder.cell(cell)?, feature.unseen_code()))
        };
        let encoded = encoders.iter().zip(features).map(encode).collect::<Result<_>>()?;
        Ok((value, encoded))
    };
    grid.into_iter().map(point).collect()
}

/// The commonest categories, or else evenly spaced quantiles.
fn choose(batches: &BatchReader, first: usize, features: &[&Feature], count: usize) -> Vec<Point> {
    let (table, binding, feature) = (&batches.table, &batches.bindings[first], features[0]);
    if feature.is_categorical() {
        let mut counts = BTreeMap::new();
        binding.read(table, 0..table.rows(), |code| {
            if code >= 0.0 {
                *counts.entry(code as u32).or_insert(0u32) += 1;
            }
        });
        let mut keys: Vec<u64> = counts
            .into_iter()
            .map(|(code, rows)| u64::from(!rows) << 32 | u64::from(code))
            .collect();
        keys.sort_unstable();
        let point =
            |key: u64| (GridValue::Text(feature.level(key as u32)), vec![key as u32 as f32]);
        return keys.into_iter().take(count).map(point).collect();
    }
    let mut stream = QuantileStream::new(1e-3);
    match table
        .position(&feature.name)
        .map(|at| &table.columns()[at])
        .filter(|it| it.dates.is_some() && feature.part().is_some())
    {
        Some(column) => {
            (0..table.rows()).for_each(|row| stream.add(column.moment(row) / DAY_MS, 1.0))
        }
        None => binding.read(table, 0..table.rows(), |value| stream.add(value.into(), 1.0)),
    }
    let summary = stream.summary();
    let mut values = match summary.entries().len() <= count {
        true => summary.boundaries(count),
        false => summary.quantiles(count - 1),
    };
    values.dedup();
    let point = |value: f64| match feature.encoding {
        Encoding::Date(..) => {
            let moment = (value * DAY_MS).round();
            (
                GridValue::Number(moment),
                features.iter().filter_map(|it| it.part()).map(|part| part.of(moment)).collect(),
            )
        }
        _ => (GridValue::Number(feature.number_at(value as f32)), vec![value as f32]),
    };
    values.into_iter().take(count).map(point).collect()
}

impl Job for Varying {
    type Output = Dependence;

    fn is_done(&self) -> bool {
        self.points.is_empty() || self.batches.is_done()
    }

    fn step(&mut self) {
        let (rows, mut features) = (self.batches.advance_by(LOCKSTEP_ROWS), Vec::new());
        self.batches.read(rows.clone(), &mut features);
        let outputs = self.sums.len() / self.points.len();
        self.sums.par_chunks_mut(outputs).zip(&self.points).for_each(|(sums, (_, encoded))| {
            let mut features = features.clone();
            for (slot, &value) in self.slots.iter().zip(encoded) {
                slot.inspect(|slot| features[slot * rows.len()..][..rows.len()].fill(value));
            }
            let mut values = vec![0.0; rows.len() * outputs];
            self.scorer.score(&features, &mut values);
            for row in values.chunks_mut(outputs) {
                self.link.transform(row);
                sums.iter_mut().zip(row).for_each(|(sum, value)| *sum += f64::from(*value));
            }
        });
    }

    fn result(self) -> Dependence {
        let rows = self.batches.len();
        let grid = self.points.into_iter().map(|point| point.0).collect();
        Dependence { grid, values: self.sums.iter().map(|sum| sum / rows as f64).collect(), rows }
    }
}
