//! What a model remembers of its training rows. Each column is summarised alone, so no row can be
//! put together again, and its rare labels and extreme numbers are left out.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::effect::moments;
use super::sample::{Sample, rows_for, spread};
use crate::base::compact::SortShort;
use crate::base::error::Result;
use crate::model::features::binding::is_unseen;
use crate::model::features::columns::columns_of_each;
use crate::model::predict::batch_predict::BatchReader;
use crate::model::predict::table::BatchPredictor;
use crate::model::{DatePart, Feature, Model};
use crate::sketch::{Entry, QuantileStream};
use crate::table::Table;

/// Of a wider model, those of the columns with the most gain are kept.
const MAX_FEATURES: usize = 500;

/// A label with fewer rows is rare. So many rows also lie from one kept number to the next, or the end.
const MIN_ROWS: u32 = 5;

const MAX_LABELS: usize = 32;

/// Numbers are kept at these 64ths of their ranks.
const RANKS: [u32; 19] = [0, 1, 4, 8, 12, 16, 20, 24, 28, 32, 36, 40, 44, 48, 52, 56, 60, 63, 64];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    /// How many rows were looked at.
    pub(super) rows: u32,
    /// In the order of the model's.
    pub(super) features: Vec<Distribution>,
    /// Each output's mean and standard deviation.
    pub(crate) predictions: Vec<[f32; 2]>,
}

/// A number or a label's code, with how many ranked values are below it, and how many at most it.
pub(super) type Point = (f32, u32, u32);

/// The counts of one feature's values.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Distribution {
    pub feature: usize,
    pub gaps: u32,
    /// Of numbers, the zeros. Of labels, those that are new.
    pub apart: u32,
    /// All the others.
    pub ranked: u32,
    /// Of those, the numbers that are whole, or the labels so rare that they would be new in other rows.
    pub marked: u32,
    pub points: Vec<Point>,
}

impl Distribution {
    /// Also gives the ranked values. It has no points yet, and no labels marked.
    pub fn count(at: usize, feature: &Feature, values: &[f32]) -> (Self, Vec<Entry>) {
        let (mut counts, mut ranked) = (Self { feature: at, ..Self::default() }, Vec::new());
        let is_label = feature.is_categorical();
        for &value in values {
            if is_unseen(value) || (value == 0.0 && !is_label) {
                counts.apart += 1;
            } else if value.is_nan() {
                counts.gaps += 1;
            } else {
                counts.marked += u32::from(!is_label && value.fract() == 0.0);
                ranked.push(value);
            }
        }
        counts.ranked = ranked.len() as u32;
        let mut sketch = QuantileStream::new(0.0);
        sketch.add_floats(&ranked);
        (counts, sketch.summary().entries().to_vec())
    }

    /// `total` is how many rows the values are a sample of.
    fn of(at: usize, feature: &Feature, values: &[f32], total: usize) -> Self {
        let (mut own, mut entries) = Self::count(at, feature, values);
        let point = |it: &Entry| (it.value as f32, it.min_rank as u32, it.max_rank as u32);
        if feature.is_categorical() {
            // Good and Turing's estimate, and a bound on it that a sample cannot inflate.
            let most = if feature.is_open { f64::from(MIN_ROWS) } else { 1.0 };
            let rare: f64 = entries.iter().map(|it| it.weight).filter(|&it| it <= most).sum();
            let levels = feature.categories().map_or(total, <[String]>::len) as f64;
            own.marked =
                rare.min((levels * most * values.len() as f64 / total as f64).ceil()) as u32;
            let mut counts: Vec<u32> = entries.iter().map(|it| it.weight as u32).collect();
            counts.sort_unstable();
            let left_out = counts.iter().rev().nth(MAX_LABELS).map_or(0, |&it| it);
            entries.retain(|it| it.weight as u32 > left_out.max(MIN_ROWS - 1));
            own.points = entries.iter().map(point).collect();
        } else if own.ranked >= 2 * MIN_ROWS {
            let mut next = 0;
            for share in RANKS {
                let rank = (own.ranked * share / 64).clamp(MIN_ROWS - 1, own.ranked - MIN_ROWS);
                if rank >= next {
                    let found =
                        point(&entries[entries.partition_point(|it| it.max_rank as u32 <= rank)]);
                    next = found.2.max(rank + MIN_ROWS);
                    own.points.push(found);
                }
            }
        }
        own
    }

    pub fn present(&self) -> u32 {
        self.apart + self.ranked
    }
}

impl Profile {
    /// Which of so many rows to make it of.
    pub fn pick(model: &Model, rows: usize) -> Vec<u32> {
        spread(rows, 2 * rows_for(model))
    }

    /// `rows` were picked from `total`.
    pub fn of(model: &Model, table: Arc<Table>, rows: Vec<u32>, total: usize) -> Result<Self> {
        let (gains, columns) = (model.gain_shares(), columns_of_each(&model.features));
        let is_own = |it: &Feature| {
            it.derived().is_none() && it.part().is_none_or(|it| it == DatePart::Time)
        };
        let mut features =
            Vec::from_iter((0..columns.len()).filter(|&at| is_own(&model.features[at])));
        features.sort_short_by(|&a, &b| gains[columns[b][0]].total_cmp(&gains[columns[a][0]]));
        features.truncate(MAX_FEATURES);
        features.sort_short_by(Ord::cmp);

        let predictor = BatchPredictor::new(model, false);
        let batches = BatchReader::new(model, &[], table, None)?;
        let sample =
            Sample::read(model, &batches, [&features[..], &predictor.forest.used].concat(), &rows);
        let summary =
            |at: usize| Distribution::of(at, &model.features[at], &sample.values[at], total);
        Ok(Self {
            rows: rows.len() as u32,
            features: features.into_iter().map(summary).collect(),
            predictions: moments(&sample.predict(model, &predictor), model.outputs()),
        })
    }

    pub(super) fn of_feature(&self, feature: usize) -> Option<&Distribution> {
        Some(&self.features[self.features.binary_search_by_key(&feature, |it| it.feature).ok()?])
    }

    /// Whether one from a file could have been made of a model with so many features.
    pub fn is_valid(&self, features: usize) -> bool {
        let is_sound = |it: &Distribution| {
            let counted = [it.gaps, it.apart, it.ranked].into_iter().map(u64::from).sum::<u64>();
            (it.feature < features && counted == u64::from(self.rows) && it.marked <= it.ranked)
                && it.points.iter().all(|point| point.1 < point.2 && point.2 <= it.ranked)
                && it.points.is_sorted_by(|a, b| a.0 < b.0 && a.2 <= b.1)
        };
        (1..1 << 20).contains(&self.rows)
            && self.features.iter().all(is_sound)
            && self.features.is_sorted_by(|a, b| a.feature < b.feature)
    }
}
