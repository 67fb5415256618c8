//! How much work a round is, beside what a table's size would justify. Many classes or levels make it far more.

use super::problem::Problem;
use super::screening::features_to_keep;

/// In additions to a histogram, a round that any table may take.
const FREE_WORK: f64 = 1e7;

/// So many trees in a round are no more than a table's size justifies.
const FREE_OUTPUTS: f64 = 4.0;

pub struct Workload {
    /// A round's work, over what is free.
    load: f64,
}

impl Workload {
    pub fn of(problem: &Problem) -> Self {
        let (rows, outputs) = (problem.rows.len() as f64, problem.target.outputs() as f64);
        let columns = features_to_keep(problem.columns.len(), problem.rows.len()) as f64;
        // A tree passes over its rows about twice, and over each node's bins once.
        let nodes = (rows / outputs / 4.0).clamp(4.0, 48.0);
        let levels = problem.most_levels as f64;
        let tree =
            columns * (2.0 * rows + nodes * rows.min(256.0)) + 20.0 * (rows + nodes * levels);
        Self { load: outputs * tree / FREE_WORK.max(FREE_OUTPUTS * rows * (2.0 * columns + 20.0)) }
    }

    /// Whether one held-out share must do in place of folds.
    pub fn is_heavy(&self) -> bool {
        self.load > 1.0
    }

    /// Whether there is time for only one fit of one forest, and of an additive model.
    pub fn is_extreme(&self) -> bool {
        self.load > 8.0
    }

    /// From 1 up: how many times larger its steps should be, and so how many times fewer.
    pub fn haste(&self) -> f64 {
        self.load.max(1.0).sqrt()
    }
}
