//! A range around each prediction, which is wider where the model is less sure.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::WALKS_PER_STEP;
use super::batch_predict::BatchReader;
use crate::base::error::{Result, Warning};
use crate::base::task::Pace;
use crate::model::{Job, Model, Prediction};
use crate::table::Table;
use crate::tree::Tree;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Interval {
    pub level: f64,
    /// How far the range reaches on each side where the spread is 1.
    pub below: f32,
    pub above: f32,
    /// Whether the target was never negative, so that no range is.
    pub is_unsigned: bool,
    /// The model's features that the trees read. After them they read the prediction.
    pub features: Vec<usize>,
    /// Their sum is the logarithm of the spread.
    pub trees: Vec<Tree>,
}

impl Interval {
    /// `value_of` gives each of the model's features.
    pub fn around(&self, prediction: f32, value_of: impl Fn(usize) -> f32) -> [f32; 2] {
        self.bounds(prediction, |at| value_of(self.features[at]))
    }

    /// Whether one from a file can be walked safely.
    pub fn is_valid(&self, features: usize) -> bool {
        let is_walkable = |tree: &Tree| {
            let is_inside = |left: usize| left < tree.nodes.len() - 1;
            !tree.nodes.is_empty()
                && tree.branches().all(|(id, it)| id < it.left && is_inside(it.left))
        };
        self.features.iter().all(|&feature| feature < features)
            && self.trees.iter().all(is_walkable)
    }

    fn bounds(&self, prediction: f32, value_of: impl Fn(usize) -> f32) -> [f32; 2] {
        let value_of = |at: usize| if at < self.features.len() { value_of(at) } else { prediction };
        let spread = libm::expf(self.trees.iter().map(|tree| tree.leaf_value(value_of)).sum());
        let floor = if self.is_unsigned { prediction.min(0.0) } else { f32::MIN };
        [
            (prediction - self.below * spread).max(floor),
            (prediction + self.above * spread).min(f32::MAX),
        ]
    }
}

/// All that a model says of a table.
pub struct TablePrediction {
    pub values: Vec<f32>,
    pub ranges: Option<Vec<[f32; 2]>>,
    pub warnings: Vec<Warning>,
}

pub async fn predict_table(
    model: &Model,
    table: Arc<Table>,
    pace: &Pace,
) -> Result<TablePrediction> {
    let (values, warnings) = Prediction::new(model, Arc::clone(&table))?.run(pace).await;
    let Some(interval) = &model.interval else {
        return Ok(TablePrediction { values, ranges: None, warnings });
    };
    let mut batches = BatchReader::new(model, &interval.features, table, None)?;
    let central = values[model.central_output()..].iter().step_by(model.outputs());
    let mut ranges: Vec<[f32; 2]> = central.map(|&value| [value; 2]).collect();
    while !batches.is_done() {
        let rows = batches.advance(WALKS_PER_STEP / 8 / (interval.trees.len() + 1), 256);
        batches.fill(rows.clone(), (256, 1), &mut ranges[rows.start..], |features, ranges| {
            let count = ranges.len();
            for (row, range) in ranges.iter_mut().enumerate() {
                *range = interval.bounds(range[0], |at| features[at * count + row]);
            }
        });
        pace.pause(0, 1).await;
    }
    Ok(TablePrediction { values, ranges: Some(ranges), warnings })
}
