//! Each column's SHAP value, for a row or a table.

use std::sync::Arc;

use super::shap::{Shape, Shapley};
use crate::base::error::{Code, Error, Result, Warning};
use crate::base::task::Pace;
use crate::model::features::columns::{by_column, columns_of_each};
use crate::model::features::text::WordEffect;
use crate::model::predict::batch_predict::BatchReader;
use crate::model::predict::forest::Forest;
use crate::model::{Model, Predictor};
use crate::table::{Cell, Table};
use crate::tree::Node;

/// About how many nodes each thread visits in one step.
const NODES_PER_STEP: usize = 1 << 22;

/// A forest, ready to explain rows. A row's result has, for each output, each column and the bias.
struct Explainer {
    shapes: Vec<Shape>,
    biases: Vec<f64>,
    mean_offset: f64,
    /// The columns of each of the forest's features. A derived one's value is shared between two.
    columns_of: Vec<[usize; 2]>,
    columns: usize,
}

impl Explainer {
    fn new(model: &Model, forest: &Forest) -> Result<Self> {
        let lacks_statistics = |root: &Node| {
            root.cover == 0.0 && root.branch.as_ref().is_some_and(|it| it.gain == 0.0)
        };
        if forest.trees.iter().any(|it| lacks_statistics(&it.nodes[0])) {
            let message = "SHAP values need the trees' covers, which XGBoost saves with vector leaves only from 3.2 on.";
            return Err(Error::new(Code::UnsupportedModel, message));
        }
        let mean_offset = f64::from(model.mean_offset);
        let mut biases: Vec<f64> =
            forest.starting_margins.iter().map(|&margin| f64::from(margin) + mean_offset).collect();
        forest
            .trees
            .iter()
            .zip(&forest.tree_outputs)
            .for_each(|(tree, &output)| biases[output] += tree.expected_values()[0]);
        let columns = columns_of_each(&model.features);
        Ok(Self {
            shapes: forest.trees.iter().map(Shape::new).collect(),
            biases,
            mean_offset,
            columns_of: forest.used.iter().map(|&feature| columns[feature]).collect(),
            columns: by_column(&model.features).count(),
        })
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
            if let Some(at) = forest.offset {
                let own = sums[at..].iter_mut().step_by(forest.used.len());
                own.zip(&features[at * rows..])
                    .for_each(|(sum, &offset)| *sum += f64::from(offset) - self.mean_offset);
            }
            for (row, sums) in values.chunks_mut(self.width()).zip(sums.chunks(forest.used.len())) {
                let row = &mut row[output * (self.columns + 1)..];
                for (&sum, &[first, second]) in sums.iter().zip(&self.columns_of) {
                    let shared = if first == second { 0.0 } else { sum as f32 / 2.0 };
                    row[first] += sum as f32 - shared;
                    row[second] += shared;
                }
                row[self.columns] = bias as f32;
            }
        }
    }
}

impl Predictor {
    /// For each output, each column's SHAP value and then the bias. They sum to its margin.
    pub fn explain(&self, model: &Model, cells: &[Cell]) -> Result<Vec<f32>> {
        let explainer = Explainer::new(model, &self.forest)?;
        let mut values = vec![0.0; explainer.width()];
        explainer.explain(&self.forest, &self.encode(cells)?, &mut values);
        Ok(values)
    }

    /// What each word of a row's texts adds to each of their scores.
    pub fn word_effects(&self, model: &Model, cells: &[Cell]) -> Vec<WordEffect> {
        let mut effects = Vec::new();
        for (at, feature) in model.features.iter().enumerate() {
            let Some((scorer, output)) = self.computed.scorer(at) else { continue };
            for (word, value) in scorer.effects(self.cell(cells, at), output) {
                effects.push(WordEffect { column: feature.name.clone(), word, value, output });
            }
        }
        effects
    }
}

pub struct Contributions {
    /// Row by row, as [`Predictor::explain`] gives them. Empty if they were not to be kept.
    pub values: Vec<f32>,
    /// For each output and column, the mean over rows of its absolute values.
    pub mean_sizes: Vec<Vec<f64>>,
    pub warnings: Vec<Warning>,
}

impl Model {
    pub async fn explain(
        &self,
        table: Arc<Table>,
        keeps_values: bool,
        pace: &Pace,
    ) -> Result<Contributions> {
        self.explain_rows(table, None, keeps_values, pace).await
    }

    /// Of some rows, or of all.
    pub(super) async fn explain_rows(
        &self,
        table: Arc<Table>,
        rows: Option<Vec<u32>>,
        keeps_values: bool,
        pace: &Pace,
    ) -> Result<Contributions> {
        let forest = Forest::new(self);
        let explainer = Explainer::new(self, &forest)?;
        let (batches, width) =
            (BatchReader::new(self, &forest.used, table, rows)?, explainer.width());
        let trees = forest.trees.iter().zip(&explainer.shapes);
        let nodes: usize = trees.map(|(tree, shape)| tree.nodes.len() * shape.passes()).sum();
        let rows_each = (NODES_PER_STEP / (nodes + width)).max(1);
        // A block shares the cost of weighing each tree's edges.
        let block = rows_each.min(128);
        let (mut kept, mut scratch, mut sizes) =
            (Vec::new(), Vec::new(), vec![vec![0.0; explainer.columns]; self.outputs()]);
        if keeps_values {
            kept = batches.allocate(width, pace).await?;
        }
        for rows in batches.steps(rows_each, block) {
            scratch.resize(if keeps_values { 0 } else { rows.len() * width }, 0.0);
            let values = kept.get_mut(rows.start * width..rows.end * width).unwrap_or(&mut scratch);
            batches.fill(rows, (block, width), values, |features, values| {
                explainer.explain(&forest, features, values);
            });
            for (at, own) in values.chunks(explainer.columns + 1).enumerate() {
                sizes[at % self.outputs()]
                    .iter_mut()
                    .zip(own)
                    .for_each(|(size, it)| *size += f64::from(it.abs()));
            }
            pace.pause(0, 1).await;
        }
        sizes.iter_mut().flatten().for_each(|size| *size /= batches.len() as f64);
        Ok(Contributions { values: kept, mean_sizes: sizes, warnings: batches.warnings() })
    }
}
