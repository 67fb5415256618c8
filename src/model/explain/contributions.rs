//! Each column's SHAP value, for a row or a table.

use std::sync::Arc;

use super::shap::{Shape, Shapley};
use crate::base::error::{Result, Warning};
use crate::model::features::columns::column_of_each;
use crate::model::predict::batch_predict::BatchReader;
use crate::model::predict::forest::Forest;
use crate::model::{Job, Model, Predictor};
use crate::table::{Cell, Table};

/// About how many nodes each thread sweeps in one step.
const NODES_PER_STEP: usize = 1 << 22;

/// A forest, ready to explain rows. A row's result has, for each output, each column and the bias.
struct Explainer {
    shapes: Vec<Shape>,
    biases: Vec<f64>,
    /// The column of each of the forest's features.
    column_of: Vec<usize>,
    columns: usize,
}

impl Explainer {
    fn new(model: &Model, forest: &Forest) -> Self {
        let mut biases: Vec<f64> =
            forest.starting_margins.iter().map(|&margin| margin.into()).collect();
        forest
            .trees
            .iter()
            .zip(&forest.tree_outputs)
            .for_each(|(tree, &output)| biases[output] += tree.expected_values()[0]);
        let columns = column_of_each(&model.features);
        Self {
            shapes: forest.trees.iter().map(Shape::new).collect(),
            biases,
            column_of: forest.used.iter().map(|&feature| columns[feature]).collect(),
            columns: columns.last().map_or(0, |last| last + 1),
        }
    }

    fn width(&self) -> usize {
        self.biases.len() * (self.columns + 1)
    }

    fn explain(&self, forest: &Forest, features: &[f32], values: &mut [f32]) {
        let (rows, mut shapley) = (values.len() / self.width(), Shapley::default());
        values.fill(0.0);
        for (output, &bias) in self.biases.iter().enumerate() {
            let mut sums = vec![0.0; features.len()];
            for tree in (0..forest.trees.len()).filter(|&tree| forest.tree_outputs[tree] == output)
            {
                shapley.add(&forest.trees[tree], &self.shapes[tree], features, &mut sums, rows);
            }
            for (row, sums) in values.chunks_mut(self.width()).zip(sums.chunks(forest.used.len())) {
                let row = &mut row[output * (self.columns + 1)..];
                sums.iter()
                    .zip(&self.column_of)
                    .for_each(|(&sum, &column)| row[column] += sum as f32);
                row[self.columns] = bias as f32;
            }
        }
    }
}

impl Predictor {
    /// For each output, each column's SHAP value and then the bias. They sum to its margin.
    pub fn explain(&self, model: &Model, cells: &[Cell]) -> Result<Vec<f32>> {
        let explainer = Explainer::new(model, &self.forest);
        let mut values = vec![0.0; explainer.width()];
        explainer.explain(&self.forest, &self.encode(cells)?, &mut values);
        Ok(values)
    }
}

pub struct Contributions {
    /// Row by row, as [`Predictor::explain`] gives them. Empty if they were not to be kept.
    pub values: Vec<f32>,
    /// For each column, the mean over rows of its absolute values, summed over the outputs.
    pub mean_sizes: Vec<f64>,
    pub warnings: Vec<Warning>,
}

pub struct Explaining {
    forest: Forest,
    explainer: Explainer,
    batches: BatchReader,
    rows_per_step: usize,
    keeps_values: bool,
    values: Vec<f32>,
    sizes: Vec<f64>,
}

impl Explaining {
    pub fn new(model: &Model, table: Arc<Table>, keeps_values: bool) -> Result<Self> {
        let forest = Forest::new(model);
        let (explainer, batches) =
            (Explainer::new(model, &forest), BatchReader::new(model, &forest.used, table, None)?);
        let nodes: usize = forest
            .trees
            .iter()
            .zip(&explainer.shapes)
            .map(|(tree, shape)| tree.nodes.len() * shape.sweeps())
            .sum();
        Ok(Self {
            rows_per_step: (NODES_PER_STEP / (nodes + explainer.width())).max(1),
            values: if keeps_values { batches.allocate(explainer.width())? } else { Vec::new() },
            sizes: vec![0.0; explainer.columns],
            forest,
            explainer,
            batches,
            keeps_values,
        })
    }
}

impl Job for Explaining {
    type Output = Contributions;

    fn is_done(&self) -> bool {
        self.batches.is_done()
    }

    fn step(&mut self) {
        // A block shares the cost of weighing each tree's edges.
        let (block, width) = (self.rows_per_step.min(128), self.explainer.width());
        let rows = self.batches.advance(self.rows_per_step, block);
        let start = if self.keeps_values { rows.start * width } else { 0 };
        let end = start + rows.len() * width;
        self.values.resize(self.values.len().max(end), 0.0);
        let values = &mut self.values[start..end];
        self.batches.fill(rows, (block, width), values, |features, values| {
            self.explainer.explain(&self.forest, features, values);
        });
        for output in values.chunks(self.sizes.len() + 1) {
            self.sizes
                .iter_mut()
                .zip(output)
                .for_each(|(size, value)| *size += f64::from(value.abs()));
        }
    }

    fn result(self) -> Contributions {
        Contributions {
            values: if self.keeps_values { self.values } else { Vec::new() },
            mean_sizes: self.sizes.iter().map(|size| size / self.batches.len() as f64).collect(),
            warnings: self.batches.warnings(),
        }
    }
}
