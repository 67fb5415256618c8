//! Predictions for one row at once, or for a table in steps.

use std::sync::Arc;

use rayon::prelude::*;

use super::Model;
use super::feature::{Binding, Encoder};
use super::objective::Loss;
use super::scorer::{LOCKSTEP_ROWS, Scorer};
use crate::error::{Code, Error, Result, Warning};
use crate::table::{Cell, Table};

/// About how many times each thread walks a row through a tree in one step.
const WALKS_PER_STEP: usize = 1 << 20;

/// The most predictions in one call, which are rows times outputs: 1 GB.
const MOST_VALUES: usize = 1 << 28;

pub struct Predictor {
    scorer: Scorer,
    encoders: Vec<Encoder>,
    loss: Loss,
    outputs: usize,
    trees: usize,
}

impl Predictor {
    pub fn new(model: &Model) -> Self {
        Self {
            scorer: Scorer::new(model),
            encoders: model.features.iter().cloned().map(Encoder::new).collect(),
            loss: model.objective.loss(),
            outputs: model.outputs(),
            trees: model.trees.len(),
        }
    }

    /// One prediction for each output. `cells` are in the order of the model's features.
    pub fn row<'a>(&self, cells: impl IntoIterator<Item = Cell<'a>>) -> Result<Vec<f32>> {
        let cells = cells.into_iter().chain(std::iter::repeat(Cell::Missing));
        let encoded = self.encoders.iter().zip(cells).map(|(encoder, cell)| encoder.cell(cell));
        let mut values = vec![0.0; self.outputs];
        self.predict(&encoded.collect::<Result<Vec<f32>>>()?, &mut values);
        Ok(values)
    }

    fn predict(&self, features: &[f32], values: &mut [f32]) {
        self.scorer.score(features, values);
        values.chunks_mut(self.outputs).for_each(|row| self.loss.transform(row));
    }
}

/// A table being predicted. Columns match by name.
pub struct Prediction {
    predictor: Predictor,
    table: Arc<Table>,
    bindings: Vec<Binding>,
    values: Vec<f32>,
    done_rows: usize,
}

impl Prediction {
    pub fn new(model: &Model, table: Arc<Table>) -> Result<Self> {
        let predictor = Predictor::new(model);
        let bindings = predictor.encoders.iter().map(|encoder| encoder.bind(&table));
        let bindings = bindings.collect::<Result<_>>()?;
        let (rows, outputs) = (table.rows(), model.outputs());
        if rows.saturating_mul(outputs) > MOST_VALUES {
            let message = format!(
                "{rows} rows times {outputs} outputs is over the limit of {MOST_VALUES} predictions. \
                 Predict the table in parts."
            );
            return Err(Error::new(Code::TooLarge, message));
        }
        Ok(Self { predictor, table, bindings, values: vec![0.0; rows * outputs], done_rows: 0 })
    }

    pub fn is_done(&self) -> bool {
        self.done_rows == self.table.rows()
    }

    pub fn step(&mut self) {
        let Self { predictor, table, bindings, .. } = self;
        let rows_each = (WALKS_PER_STEP / (predictor.trees + bindings.len())).max(LOCKSTEP_ROWS);
        let start = self.done_rows;
        self.done_rows = table.rows().min(start + rows_each * rayon::current_num_threads());
        let outputs = predictor.outputs;
        let values = &mut self.values[start * outputs..self.done_rows * outputs];
        let blocks = values.par_chunks_mut(LOCKSTEP_ROWS * outputs).enumerate();
        blocks.for_each_init(Vec::new, |features, (block, values)| {
            let first = start + block * LOCKSTEP_ROWS;
            features.clear();
            for binding in bindings.iter() {
                binding.read(table, first..first + values.len() / outputs, |value| {
                    features.push(value)
                });
            }
            predictor.predict(features, values);
        });
    }

    /// Runs any steps that are left. The values are row by row, one for each output.
    pub fn finish(mut self) -> (Vec<f32>, Vec<Warning>) {
        while !self.is_done() {
            self.step();
        }
        let warnings =
            self.bindings.iter().filter_map(|binding| binding.unseen_warning(&self.table));
        (self.values, warnings.collect())
    }
}
