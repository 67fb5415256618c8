//! A trained model.

use serde::{Deserialize, Serialize};

use super::{Classes, Feature, Metric, Objective, Params};
use crate::tree::Tree;

/// How training went.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub metric: Metric,
    /// After each round that ran, those after the best one included.
    pub train: Vec<f64>,
    pub validation: Vec<f64>,
    /// Before any tree, on the validation rows if there are any.
    pub baseline: f64,
    pub train_rows: usize,
    pub validation_rows: usize,
}

/// Its serde form passes between a worker and its caller, and is never stored: see [`Model::save`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Model {
    pub objective: Objective,
    /// One for each output, on the scale of XGBoost's `base_score`.
    pub base_score: Vec<f32>,
    pub features: Vec<Feature>,
    pub classes: Option<Classes>,
    pub trees: Vec<Tree>,
    /// The output that each tree adds to.
    pub tree_outputs: Vec<usize>,
    /// How many trees each round grew for one output.
    pub parallel_trees: usize,
    /// The rest is known only for a model that Sherwood trained.
    pub target: Option<String>,
    pub params: Option<Params>,
    pub report: Option<Report>,
}

impl Model {
    pub fn outputs(&self) -> usize {
        self.base_score.len()
    }

    pub fn trees_per_round(&self) -> usize {
        self.outputs() * self.parallel_trees
    }
}
