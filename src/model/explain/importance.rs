//! How much the trees use each column.

use serde::Serialize;

use crate::model::Model;
use crate::model::features::columns::{by_column, column_of_each};

/// Over the splits on one column, under XGBoost's names. Its `weight` is `count`.
#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Importance<'a> {
    pub column: &'a str,
    pub count: usize,
    pub gain: f64,
    pub cover: f64,
    pub total_gain: f64,
    pub total_cover: f64,
}

impl Model {
    /// In the order of the columns.
    pub fn importance(&self) -> Vec<Importance<'_>> {
        let mut all: Vec<Importance> = by_column(&self.features)
            .map(|group| Importance { column: &group[0].name, ..Importance::default() })
            .collect();
        let columns = column_of_each(&self.features);
        for tree in &self.trees {
            for (id, branch) in tree.branches() {
                let entry = &mut all[columns[branch.feature]];
                entry.count += 1;
                entry.total_gain += f64::from(branch.gain);
                entry.total_cover += f64::from(tree.nodes[id].cover);
            }
        }
        for entry in all.iter_mut().filter(|entry| entry.count > 0) {
            entry.gain = entry.total_gain / entry.count as f64;
            entry.cover = entry.total_cover / entry.count as f64;
        }
        all
    }
}
