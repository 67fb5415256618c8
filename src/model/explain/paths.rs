//! Where rows go in each tree.

use std::sync::Arc;

use serde::Serialize;

use crate::base::error::{Result, Warning};
use crate::model::predict::WALKS_PER_STEP;
use crate::model::predict::batch_predict::BatchReader;
use crate::model::predict::forest::Forest;
use crate::model::predict::scorer::{LOCKSTEP_ROWS, Scorer};
use crate::model::{Job, Model, Predictor};
use crate::table::{Cell, Table, widen};

#[derive(Debug, Serialize)]
pub struct Path {
    pub tree: usize,
    /// From the root to the leaf.
    pub nodes: Vec<usize>,
    pub leaf: usize,
    pub value: f64,
}

impl Predictor {
    pub fn paths(&self, cells: &[Cell]) -> Result<Vec<Path>> {
        let features = self.encode(cells)?;
        let path = |(index, tree): (usize, &crate::tree::Tree)| {
            let nodes: Vec<usize> = tree.path(|feature| features[feature]).collect();
            let leaf = nodes[nodes.len() - 1];
            Path { tree: index, nodes, leaf, value: widen(tree.nodes[leaf].value) }
        };
        Ok(self.forest.trees.iter().enumerate().map(path).collect())
    }
}

pub struct LeafFinding {
    batches: BatchReader,
    scorer: Scorer,
    trees: usize,
    leaves: Vec<u32>,
}

impl LeafFinding {
    pub fn new(model: &Model, table: Arc<Table>) -> Result<Self> {
        let (forest, trees) = (Forest::new(model), model.trees.len());
        let batches = BatchReader::new(model, &forest.used, table, None)?;
        Ok(Self { leaves: batches.allocate(trees)?, batches, scorer: Scorer::new(&forest), trees })
    }
}

impl Job for LeafFinding {
    /// Row by row, the leaf in each tree.
    type Output = (Vec<u32>, Vec<Warning>);

    fn is_done(&self) -> bool {
        self.trees == 0 || self.batches.is_done()
    }

    fn step(&mut self) {
        let rows = self.batches.advance(WALKS_PER_STEP / self.trees, LOCKSTEP_ROWS);
        let leaves = &mut self.leaves[rows.start * self.trees..];
        self.batches.fill(rows, (LOCKSTEP_ROWS, self.trees), leaves, |features, leaves| {
            self.scorer.leaves(features, leaves)
        });
    }

    fn result(self) -> Self::Output {
        (self.leaves, self.batches.warnings())
    }
}
