//! Boosting in one call on a few thousand rows, for the small models that serve a larger one.

use super::booster::{Booster, Labels, Setup};
use super::validation::{Fold, pick};
use crate::base::error::Result;
use crate::model::Params;
use crate::tree::{Cells, RawColumn, Tree};

/// Dense features, each with its number of categories if it has them.
#[derive(Default)]
pub struct Matrix {
    columns: Vec<(Vec<f32>, Option<usize>)>,
}

/// Trees of one output.
pub struct Fitted {
    pub start: f32,
    pub trees: Vec<Tree>,
}

impl Matrix {
    pub fn push(&mut self, values: Vec<f32>, levels: Option<usize>) {
        self.columns.push((values, levels));
    }

    pub fn columns(&self) -> impl Iterator<Item = (&[f32], Option<usize>)> {
        self.columns.iter().map(|(values, levels)| (&values[..], *levels))
    }

    pub fn value(&self, feature: usize, row: u32) -> f32 {
        self.columns[feature].0[row as usize]
    }

    /// Learns from the fold's training rows. Early stopping, if any, watches its others.
    pub fn boost(
        &self,
        target: &[f32],
        fold: &Fold,
        is_used: &dyn Fn(usize) -> bool,
        params: &Params,
    ) -> Result<Fitted> {
        let watched = if params.early_stopping_rounds.is_some() { &fold.test[..] } else { &[] };
        let rows = [&fold.train, watched].concat();
        let labels = Labels::unweighted(pick(target, &rows), fold.train.len());
        let start = params.objective.link().starting_margin(params.starting_scores(1, &labels)[0]);
        let setup = Setup {
            labels,
            tree_params: params.for_trees(vec![0; self.columns.len()]),
            params: params.clone(),
            features: self.columns.len(),
            interactions: Default::default(),
            first_tree: 0,
            follows_mean: false,
            reporter: None,
        };
        let prepare = |(feature, (values, levels))| {
            let cells = Cells::Dense(pick(values, &rows));
            RawColumn { feature, levels, cells }.prepare(setup.binning())
        };
        let columns: Vec<_> =
            self.columns().enumerate().filter(|it| is_used(it.0)).map(prepare).collect();
        if columns.is_empty() {
            return Ok(Fitted { start, trees: Vec::new() });
        }
        let mut booster = Booster::new(setup, vec![vec![start; rows.len()]], columns);
        while !booster.is_done() {
            booster.step()?;
        }
        let mut boosted = booster.finish();
        if !watched.is_empty() {
            boosted.trees.truncate(params.eval_metric.best_round(&boosted.report.validation));
        }
        Ok(Fitted { start, trees: boosted.trees })
    }
}

impl Fitted {
    pub fn margin(&self, value_of: impl Fn(usize) -> f32) -> f32 {
        self.trees.iter().fold(self.start, |sum, tree| sum + tree.leaf_value(&value_of))
    }
}
