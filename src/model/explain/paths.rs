//! Where rows go in each tree.

use std::sync::Arc;

use serde::Serialize;
use tsify::Tsify;

use crate::base::error::{Result, Warning};
use crate::base::task::Pace;
use crate::model::predict::WALKS_PER_STEP;
use crate::model::predict::batch_predict::BatchReader;
use crate::model::predict::forest::Forest;
use crate::model::predict::scorer::{LOCKSTEP_ROWS, Scorer};
use crate::model::{Model, Predictor};
use crate::table::{Cell, Table, widen};

/// One row's way through one tree.
#[derive(Debug, Serialize, Tsify)]
pub struct TreePath {
    /// The tree's index, for `model.tree`.
    pub tree: usize,
    /// Indices into `model.tree(tree).nodes`, from the root to the leaf.
    pub nodes: Vec<usize>,
    /// The last of `nodes`.
    pub leaf: usize,
    /// What the leaf adds to the margin.
    pub value: f64,
}

impl Predictor {
    pub fn paths(&self, cells: &[Cell]) -> Result<Vec<TreePath>> {
        let features = self.encode(cells)?;
        let path = |(index, tree): (usize, &crate::tree::Tree)| {
            let nodes: Vec<usize> = tree.path(|feature| features[feature]).collect();
            let leaf = nodes[nodes.len() - 1];
            TreePath { tree: index, nodes, leaf, value: widen(tree.nodes[leaf].value) }
        };
        Ok(self.forest.trees.iter().enumerate().map(path).collect())
    }
}

impl Model {
    /// Row by row, the leaf in each tree.
    pub async fn leaves(&self, table: Arc<Table>, pace: &Pace) -> Result<(Vec<u32>, Vec<Warning>)> {
        let (forest, trees) = (Forest::new(self), self.trees.len());
        let batches = BatchReader::new(self, &forest.used, table, None)?;
        let (mut leaves, scorer) = (batches.allocate(trees, pace).await?, Scorer::new(&forest));
        let steps = batches.steps(WALKS_PER_STEP / trees.max(1), LOCKSTEP_ROWS);
        for rows in steps.filter(|_| trees > 0) {
            let leaves = &mut leaves[rows.start * trees..];
            batches.fill(rows, (LOCKSTEP_ROWS, trees), leaves, |features, leaves| {
                scorer.leaves(features, leaves)
            });
            pace.pause(0, 1).await;
        }
        Ok((leaves, batches.warnings()))
    }
}
