//! Predictions for a table.

use std::sync::Arc;

use super::WALKS_PER_STEP;
use super::batch_predict::BatchReader;
use super::forest::Forest;
use super::quantiles::uncross;
use super::scorer::{LOCKSTEP_ROWS, Scorer};
use crate::base::error::{Result, Warning};
use crate::base::options::{Cancellable, Given, options};
use crate::base::task::Pace;
use crate::model::Model;
use crate::model::objective::Link;
use crate::table::Table;

options! {
    /// For `ws.predict`, which by default gives numbers or probabilities on the target's scale.
    pub struct PredictOptions("predict") {
        ..control: Cancellable,
        /// Gives the sums of the trees, such as log-odds, with no labels. The default is false.
        margin: bool = Given::flag,
    }
}

pub struct Predictions {
    /// Row by row, one for each output.
    pub values: Vec<f32>,
    pub warnings: Vec<Warning>,
}

/// A model's trees laid out for tables, which takes a while and serves any number of them.
pub struct BatchPredictor {
    pub forest: Forest,
    scorer: Scorer,
    link: Link,
    quantile_order: Vec<usize>,
}

impl BatchPredictor {
    pub fn new(model: &Model, as_margins: bool) -> Self {
        let forest = Forest::new(model);
        let (link, quantile_order) = match as_margins {
            true => (Link::Identity, Vec::new()),
            false => (model.objective.link(), model.quantile_order()),
        };
        Self { scorer: Scorer::new(&forest), forest, link, quantile_order }
    }

    /// Fills `values` row by row, from a block of rows that is feature by feature.
    pub fn block(&self, features: &[f32], values: &mut [f32]) {
        self.scorer.score(features, values);
        let is_by_row = self.link == Link::Softmax || !self.quantile_order.is_empty();
        let width = if is_by_row { self.forest.starting_margins.len() } else { values.len() };
        for row in values.chunks_mut(width) {
            self.link.transform(row);
            uncross(row, &self.quantile_order);
        }
    }

    /// `batches` must read the forest's features.
    pub async fn predict(&self, batches: &BatchReader, pace: &Pace) -> Result<Vec<f32>> {
        let Forest { trees, used, starting_margins, .. } = &self.forest;
        let outputs = starting_margins.len();
        let mut values = batches.allocate(outputs, pace).await?;
        for rows in batches.steps(WALKS_PER_STEP / (trees.len() + used.len()), LOCKSTEP_ROWS) {
            let values = &mut values[rows.start * outputs..];
            batches.fill(rows, (LOCKSTEP_ROWS, outputs), values, |features, values| {
                self.block(features, values)
            });
            pace.pause(0, 1).await;
        }
        Ok(values)
    }
}

impl Model {
    pub async fn predict(&self, table: Arc<Table>, pace: &Pace) -> Result<Predictions> {
        self.score(table, None, false, pace).await
    }

    /// The sums of the trees, for some rows or all.
    pub async fn margins(
        &self,
        table: Arc<Table>,
        rows: Option<Vec<u32>>,
        pace: &Pace,
    ) -> Result<Predictions> {
        self.score(table, rows, true, pace).await
    }

    async fn score(
        &self,
        table: Arc<Table>,
        rows: Option<Vec<u32>>,
        as_margins: bool,
        pace: &Pace,
    ) -> Result<Predictions> {
        let predictor = BatchPredictor::new(self, as_margins);
        let batches = BatchReader::new(self, &predictor.forest.used, table, rows)?;
        Ok(Predictions {
            values: predictor.predict(&batches, pace).await?,
            warnings: batches.warnings(),
        })
    }

    /// Every feature as the trees see it, row by row.
    pub async fn feature_matrix(&self, table: Arc<Table>, pace: &Pace) -> Result<Predictions> {
        let (all, width) = (Vec::from_iter(0..self.features.len()), self.features.len());
        let batches = BatchReader::new(self, &all, table, None)?;
        let mut values = batches.allocate(width, pace).await?;
        for rows in batches.steps(WALKS_PER_STEP / width, 16) {
            let values = &mut values[rows.start * width..];
            batches.fill(rows, (16, width), values, |features, values| {
                let count = values.len() / width;
                for (at, value) in values.iter_mut().enumerate() {
                    *value = features[at % width * count + at / width];
                }
            });
            pace.pause(0, 1).await;
        }
        Ok(Predictions { values, warnings: batches.warnings() })
    }

    /// The range around each row's prediction, if the model has an interval.
    pub async fn ranges_around(
        &self,
        predictions: &[f32],
        table: Arc<Table>,
        pace: &Pace,
    ) -> Result<Option<Vec<[f32; 2]>>> {
        let Some(interval) = &self.interval else { return Ok(None) };
        let batches = BatchReader::new(self, &interval.features, table, None)?;
        let central = predictions[self.central_output()..].iter().step_by(self.outputs());
        let mut ranges: Vec<[f32; 2]> = central.map(|&value| [value; 2]).collect();
        for rows in batches.steps(WALKS_PER_STEP / 8 / (interval.trees.len() + 1), 256) {
            batches.fill(rows.clone(), (256, 1), &mut ranges[rows.start..], |features, ranges| {
                let count = ranges.len();
                for (row, range) in ranges.iter_mut().enumerate() {
                    *range = interval.bounds(range[0], |at| features[at * count + row]);
                }
            });
            pace.pause(0, 1).await;
        }
        Ok(Some(ranges))
    }
}
