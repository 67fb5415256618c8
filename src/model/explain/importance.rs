//! How much the trees use each column.

use std::sync::Arc;

use serde::Serialize;
use tsify::Tsify;

use crate::base::compact::SortShort;
use crate::base::error::Result;
use crate::base::string_enum::string_enum;
use crate::base::task::Pace;
use crate::model::features::columns::{by_column, columns_of_each};
use crate::model::features::text::WordEffect;
use crate::model::{Encoding, Feature, Model};
use crate::table::Table;

const TELLING_WORDS: usize = 20;

string_enum! {
    /// Over a column's splits: the sum or mean of their gains or hessian sums, or their number.
    pub enum ImportanceMeasure {
        TotalGain = "totalGain",
        Gain = "gain",
        Cover = "cover",
        TotalCover = "totalCover",
        Count = "count",
    }
}

/// Over the splits on one column. `gain` and `cover` are means, as in XGBoost.
#[derive(Debug, Default, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Importance {
    pub column: String,
    pub count: usize,
    pub gain: f64,
    pub cover: f64,
    pub total_gain: f64,
    pub total_cover: f64,
    /// Its share of all columns' sum, in the measure that they are sorted by.
    pub share: f64,
    /// In a column of text, the words that told most in training, for each output.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub words: Vec<WordEffect>,
}

fn telling_words(features: &[Feature]) -> Vec<WordEffect> {
    let mut words = Vec::new();
    for Feature { name, encoding, .. } in features {
        let &Encoding::Words(output, ref weights) = encoding else { continue };
        let effect = |(word, value)| WordEffect { column: name.clone(), word, value, output };
        words.extend(weights.words().take(TELLING_WORDS).map(effect));
    }
    words
}

/// A column's importance on a table's rows. Its `share` is of `shap`.
#[derive(Serialize, Tsify)]
pub struct ShapImportance {
    #[serde(flatten)]
    pub importance: Importance,
    /// The mean absolute SHAP value, summed over the outputs.
    pub shap: f64,
}

impl Model {
    /// The largest first.
    pub async fn shap_importance(
        &self,
        table: Arc<Table>,
        pace: &Pace,
    ) -> Result<Vec<ShapImportance>> {
        let sizes = self.explain(table, false, pace).await?.mean_sizes;
        let total: f64 = sizes.iter().sum();
        let with_shap = |(own, shap): (Importance, f64)| {
            let share = if total == 0.0 { 0.0 } else { shap / total };
            ShapImportance { importance: Importance { share, ..own }, shap }
        };
        let mut all: Vec<_> = self.split_totals().into_iter().zip(sizes).map(with_shap).collect();
        all.sort_short_by(|a, b| b.shap.total_cmp(&a.shap));
        Ok(all)
    }

    /// Each column's share of all splits' gain.
    pub(crate) fn gain_shares(&self) -> Vec<f64> {
        let totals = self.split_totals();
        let sum: f64 = totals.iter().map(|it| it.total_gain).sum();
        totals.iter().map(|it| if sum == 0.0 { 0.0 } else { it.total_gain / sum }).collect()
    }

    /// In the order of the columns, and with no shares.
    fn split_totals(&self) -> Vec<Importance> {
        let mut all: Vec<Importance> = by_column(&self.features)
            .map(|group| Importance {
                column: group[0].name.clone(),
                words: telling_words(group),
                ..Importance::default()
            })
            .collect();
        let columns = columns_of_each(&self.features);
        for tree in &self.trees {
            for (id, branch) in tree.branches() {
                // The two columns of a derived feature share its gain.
                let both = &columns[branch.feature];
                let sharing = &both[..1 + usize::from(both[0] != both[1])];
                for &column in sharing {
                    all[column].count += 1;
                    all[column].total_gain += f64::from(branch.gain) / sharing.len() as f64;
                    all[column].total_cover += f64::from(tree.nodes[id].cover);
                }
            }
        }
        for entry in all.iter_mut().filter(|entry| entry.count > 0) {
            entry.gain = entry.total_gain / entry.count as f64;
            entry.cover = entry.total_cover / entry.count as f64;
        }
        all
    }

    /// The largest first.
    pub fn importance(&self, by: ImportanceMeasure) -> Vec<Importance> {
        let mut all = self.split_totals();
        let size = |it: &Importance| match by {
            ImportanceMeasure::TotalGain => it.total_gain,
            ImportanceMeasure::Gain => it.gain,
            ImportanceMeasure::Cover => it.cover,
            ImportanceMeasure::TotalCover => it.total_cover,
            ImportanceMeasure::Count => it.count as f64,
        };
        let total: f64 = all.iter().map(size).sum();
        all.iter_mut().for_each(|it| it.share = if total == 0.0 { 0.0 } else { size(it) / total });
        all.sort_short_by(|a, b| size(b).total_cmp(&size(a)));
        all
    }
}
