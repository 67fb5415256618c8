//! Predictions for one row at once, or for a table in steps.

use std::sync::Arc;

use super::columns::column_of_each;
use super::encoder::Encoder;
use super::forest::Forest;
use super::objective::Link;
use super::scorer::{LOCKSTEP_ROWS, Scorer};
use super::sweep::Sweep;
use super::{Job, Model};
use crate::error::{Result, Warning};
use crate::table::{Cell, Table};

/// About how many times each thread walks a row through a tree in one step.
pub(super) const WALKS_PER_STEP: usize = 1 << 19;

pub struct Predictor {
    pub(super) forest: Forest,
    /// For each feature, with the position of its column.
    encoders: Vec<(Encoder, usize)>,
    link: Link,
}

impl Predictor {
    pub fn new(model: &Model) -> Self {
        let encoders =
            model.features.iter().cloned().map(Encoder::new).zip(column_of_each(&model.features));
        Self {
            forest: Forest::new(model),
            encoders: encoders.collect(),
            link: model.objective.link(),
        }
    }

    /// One prediction for each output. `cells` are in the order of the model's columns.
    pub fn row(&self, cells: &[Cell]) -> Result<Vec<f32>> {
        let mut values = self.margins(cells)?;
        self.link.transform(&mut values);
        Ok(values)
    }

    pub fn margins(&self, cells: &[Cell]) -> Result<Vec<f32>> {
        let (features, mut margins) = (self.encode(cells)?, self.forest.starting_margins.clone());
        for (tree, &output) in self.forest.trees.iter().zip(&self.forest.tree_outputs) {
            let leaf = tree.path(|feature| features[feature]).last().unwrap_or(0);
            margins[output] += tree.nodes[leaf].value;
        }
        Ok(margins)
    }

    /// The forest's features. Cells that no tree reads are checked too.
    pub(super) fn encode(&self, cells: &[Cell]) -> Result<Vec<f32>> {
        let encode = |(encoder, column): &(Encoder, usize)| {
            encoder.cell(cells.get(*column).copied().unwrap_or(Cell::Missing))
        };
        let all: Vec<f32> = self.encoders.iter().map(encode).collect::<Result<_>>()?;
        Ok(self.forest.used.iter().map(|&feature| all[feature]).collect())
    }
}

/// A table being predicted.
pub struct Prediction {
    sweep: Sweep,
    scorer: Scorer,
    link: Link,
    outputs: usize,
    rows_per_step: usize,
    values: Vec<f32>,
}

impl Prediction {
    pub fn new(model: &Model, table: Arc<Table>) -> Result<Self> {
        Ok(Self { link: model.objective.link(), ..Self::margins(model, table, None)? })
    }

    /// The sums of the trees, for some rows or all.
    pub fn margins(model: &Model, table: Arc<Table>, rows: Option<Vec<u32>>) -> Result<Self> {
        let forest = Forest::new(model);
        let sweep = Sweep::new(model, &forest.used, table, rows)?;
        Ok(Self {
            values: sweep.allocate(model.outputs())?,
            sweep,
            scorer: Scorer::new(&forest),
            link: Link::Identity,
            outputs: model.outputs(),
            rows_per_step: WALKS_PER_STEP / (forest.trees.len() + forest.used.len()),
        })
    }
}

impl Job for Prediction {
    /// The values are row by row, one for each output.
    type Output = (Vec<f32>, Vec<Warning>);

    fn is_done(&self) -> bool {
        self.sweep.is_done()
    }

    fn step(&mut self) {
        let rows = self.sweep.advance(self.rows_per_step, LOCKSTEP_ROWS);
        let values = &mut self.values[rows.start * self.outputs..];
        self.sweep.fill(rows, (LOCKSTEP_ROWS, self.outputs), values, |features, values| {
            self.scorer.score(features, values);
            values.chunks_mut(self.outputs).for_each(|row| self.link.transform(row));
        });
    }

    fn result(self) -> Self::Output {
        (self.values, self.sweep.warnings())
    }
}
