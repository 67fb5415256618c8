//! Partial dependence: the mean prediction when one column is set to each of some values.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;
use tsify::Tsify;

use crate::base::error::{Code, Error, Result, closest, quote};
use crate::base::options::{Cancellable, Given, options};
use crate::base::parallel;
use crate::base::task::Pace;
use crate::model::features::binding::with_unseen_code;
use crate::model::features::computed::Computed;
use crate::model::features::encoder::Encoder;
use crate::model::objective::Link;
use crate::model::predict::batch_predict::BatchReader;
use crate::model::predict::forest::Forest;
use crate::model::predict::scorer::{LOCKSTEP_ROWS, Scorer};
use crate::model::{DatePart, Encoding, Feature, Model};
use crate::sketch::QuantileStream;
use crate::table::{Cell, DAY_MS, Table, Values};

const MAX_POINTS: usize = 1000;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum GridValue {
    Number(f64),
    Text(String),
    Missing,
}

impl GridValue {
    fn cell(&self) -> Cell<'_> {
        match self {
            Self::Number(number) => Cell::Number(*number),
            Self::Text(text) => Cell::Text(text),
            Self::Missing => Cell::Missing,
        }
    }
}

options! {
    /// Which column `ws.partialDependence` varies, and over which values and rows.
    pub struct DependenceOptions("partialDependence") {
        ..control: Cancellable,
        /// The name of the model's column to vary. @required
        column: String = Given::column,
        /// The values to try. The default is quantiles, or the commonest categories.
        #[tsify(type = "ArrayLike<Cell>")]
        grid: Option<Vec<GridValue>> = read_grid,
        /// The most values in the default grid. The default is 20.
        points: Option<usize> = |it| it.whole(1, MAX_POINTS),
        /// A longer table is sampled evenly. The default is 1,000.
        max_rows: Option<usize> = |it| it.whole(1, u32::MAX as usize),
        /// Averages margins in place of predictions. The default is false.
        margin: bool = Given::flag,
    }
}

fn read_grid(given: Given) -> Result<Vec<GridValue>> {
    let expected = "an array of from 1 to 1,000 cells";
    let cell = |it: &Given| match it.value.as_f64() {
        Some(number) => GridValue::Number(number),
        None if it.value.is_null() => GridValue::Missing,
        None => GridValue::Text(it.text()),
    };
    let grid: Vec<GridValue> = given.items(expected)?.iter().map(cell).collect();
    if (1..=MAX_POINTS).contains(&grid.len()) { Ok(grid) } else { Err(given.refuse(expected)) }
}

/// The mean prediction when one column is set to each value of a grid, in every row.
#[derive(Debug, Serialize, Tsify)]
pub struct Dependence {
    pub column: String,
    /// The default grid of a date column is in milliseconds since 1970.
    #[tsify(type = "(number | string | null)[]")]
    pub grid: Vec<GridValue>,
    /// For each value of the grid, each output.
    pub values: Vec<f64>,
    /// How many of `values` there are for each value of the grid.
    pub outputs: usize,
    /// How many rows each mean is over.
    pub rows: usize,
}

/// A value of the column, and what each of its features then is.
type Point = (GridValue, Vec<f32>);

/// A feature whose formula reads the varied column, and so must follow it.
struct VariedFormula<'a> {
    feature: &'a Feature,
    encoder: Encoder,
    /// By operand, its value in each sampled row.
    operands: Vec<Vec<f64>>,
}

impl<'a> VariedFormula<'a> {
    fn new(feature: &'a Feature, table: &Table, rows: &[u32]) -> Result<Self> {
        let encoder = Encoder::new(feature.clone());
        let sample = |all: Vec<f64>| rows.iter().map(|&row| all[row as usize]).collect();
        let operands = encoder.operands.iter().map(|it| it.read_exactly(table).map(sample));
        Ok(Self { feature, operands: operands.collect::<Result<_>>()?, encoder })
    }

    /// Its values in the sampled rows from `first` on, when the column has `value`.
    fn fill(&self, column: &str, value: &GridValue, first: usize, values: &mut [f32]) {
        let Some(formula) = &self.feature.formula else { return };
        let fixed = |(operand, encoder): (&Feature, &Encoder)| match (value, operand.part()) {
            _ if operand.name != column => None,
            (GridValue::Number(moment), Some(DatePart::Time)) => Some(moment / DAY_MS),
            (GridValue::Number(moment), Some(part)) => Some(part.of(*moment).into()),
            _ => Some(
                encoder.cell(value.cell()).map_or(f64::NAN, |it| encoder.exact(value.cell(), it)),
            ),
        };
        let fixed: Vec<_> =
            formula.operands.iter().zip(&self.encoder.operands).map(fixed).collect();
        for (row, value) in (first..).zip(values) {
            let slots =
                fixed.iter().zip(&self.operands).map(|(fixed, own)| fixed.unwrap_or(own[row]));
            let cell = Cell::Number(formula.value(&mut slots.collect()));
            *value = self.encoder.cell(cell).unwrap_or(f32::NAN);
        }
    }
}

impl Model {
    pub async fn partial_dependence(
        &self,
        table: Arc<Table>,
        options: DependenceOptions,
        pace: &Pace,
    ) -> Result<Dependence> {
        let own: Vec<usize> = (0..self.features.len())
            .filter(|&it| {
                self.features[it].name == options.column && self.features[it].derived().is_none()
            })
            .collect();
        if own.is_empty() {
            let close = closest(&options.column, self.features.iter().map(|it| it.name.as_str()));
            let hint = close.map_or("Choose one of model.columns.".to_owned(), |close| {
                format!("Did you mean {}?", quote(close))
            });
            let message =
                format!("The model does not read a column {}. {hint}", quote(&options.column));
            return Err(Error::new(Code::UnknownColumn, message).in_column(&options.column));
        }
        let count = options.points.unwrap_or(20);
        let (all, rows) = (table.rows(), options.max_rows.unwrap_or(1000).min(table.rows()));
        let forest = Forest::new(self);
        let spaced: Vec<u32> =
            (0..rows as u64).map(|index| (index * all as u64 / rows as u64) as u32).collect();
        let mut formulas = Vec::new();
        for (slot, &feature) in forest.used.iter().enumerate() {
            let feature = &self.features[feature];
            if feature.formula.is_some()
                && feature.inputs().iter().any(|it| it.name == options.column)
            {
                formulas.push((slot, VariedFormula::new(feature, &table, &spaced)?));
            }
        }
        let batches = BatchReader::new(self, &forest.used, table, Some(spaced))?;
        let features: Vec<&Feature> = own.iter().map(|&feature| &self.features[feature]).collect();
        let has_words = features.iter().any(|it| it.is_words());
        let points = match options.grid {
            Some(grid) => encode(grid, &features)?,
            None if has_words => encode(commonest_texts(&batches, own[0], count), &features)?,
            None => choose(&batches, own[0], &features, count),
        };
        let link = if options.margin { Link::Identity } else { self.objective.link() };
        // Where the forest has each of the column's features, if it reads it.
        let slots: Vec<_> = own.iter().map(|it| forest.used.binary_search(it).ok()).collect();
        let (scorer, outputs) = (Scorer::new(&forest), self.outputs());
        let (mut sums, mut features) = (vec![0.0; points.len() * outputs], Vec::new());
        for rows in batches.steps_of(LOCKSTEP_ROWS) {
            batches.read(rows.clone(), &mut features);
            parallel::for_each(
                sums.chunks_mut(outputs).zip(&points),
                |(sums, (value, encoded))| {
                    let mut features = features.clone();
                    for (slot, &value) in slots.iter().zip(encoded) {
                        slot.inspect(|slot| {
                            features[slot * rows.len()..][..rows.len()].fill(value)
                        });
                    }
                    for (slot, formula) in &formulas {
                        formula.fill(
                            &options.column,
                            value,
                            rows.start,
                            &mut features[slot * rows.len()..][..rows.len()],
                        );
                    }
                    self.derive_again(&forest.used, &mut features);
                    let mut values = vec![0.0; rows.len() * outputs];
                    scorer.score(&features, &mut values);
                    for row in values.chunks_mut(outputs) {
                        link.transform(row);
                        sums.iter_mut().zip(row).for_each(|(sum, value)| *sum += f64::from(*value));
                    }
                },
            );
            pace.pause(0, 1).await;
        }
        Ok(Dependence {
            column: options.column,
            grid: points.into_iter().map(|point| point.0).collect(),
            values: sums.iter().map(|sum| sum / rows as f64).collect(),
            outputs,
            rows,
        })
    }

    /// `values` holds some rows of the `used` features, feature by feature.
    fn derive_again(&self, used: &[usize], values: &mut [f32]) {
        let rows = values.len() / used.len();
        for (slot, &feature) in used.iter().enumerate() {
            let Some(derived) = self.features[feature].derived() else { continue };
            let [left, right] = derived.operands().map(|it| used.partition_point(|&at| at < it));
            for row in 0..rows {
                values[slot * rows + row] =
                    derived.of(values[left * rows + row], values[right * rows + row]);
            }
        }
    }
}

fn encode(grid: Vec<GridValue>, features: &[&Feature]) -> Result<Vec<Point>> {
    let encoders: Vec<Encoder> =
        features.iter().map(|&feature| Encoder::new(feature.clone())).collect();
    let computed = Computed::new(&Vec::from_iter(features.iter().map(|&it| it.clone())));
    let point = |value: GridValue| {
        let cell = value.cell();
        let encode = |(encoder, feature): (&Encoder, &&Feature)| {
            Ok(with_unseen_code(encoder.cell(cell)?, feature.unseen_code()))
        };
        let mut encoded: Vec<f32> =
            encoders.iter().zip(features).map(encode).collect::<Result<_>>()?;
        computed.complete(&mut encoded, &|_| cell);
        Ok((value, encoded))
    };
    grid.into_iter().map(point).collect()
}

fn commonest_texts(batches: &BatchReader, feature: usize, count: usize) -> Vec<GridValue> {
    let column = &batches.table.columns()[batches.bindings[feature].column];
    let Values::Labels { levels, .. } = &column.values else { return vec![GridValue::Missing] };
    let text = |(code, _): (u32, usize)| GridValue::Text(levels[code as usize].clone());
    column.commonest_levels(count).into_iter().map(text).collect()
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
