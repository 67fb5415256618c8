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
    /// Its share of all columns' sum, in the measure asked for. Several targets count alike.
    pub share: f64,
    /// In a column of text, the words that told most in training, for each output.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub words: Vec<WordEffect>,
}

/// Several targets each have their own unit, so each is one of so many equal `parts`.
fn add_shares(all: &mut [Importance], sizes: &[f64], parts: usize) {
    let total = sizes.iter().sum::<f64>() * parts as f64;
    for (entry, size) in all.iter_mut().zip(sizes).filter(|_| total != 0.0) {
        entry.share += size / total;
    }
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
        let (each, mut totals) =
            (self.explain(table, false, pace).await?.mean_sizes, self.split_totals(None));
        let sum = |column: usize| each.iter().map(|sizes| sizes[column]).sum();
        let sums = [Vec::from_iter((0..totals.len()).map(sum))];
        let parts = if self.targets.is_empty() { &sums[..] } else { &each };
        parts.iter().for_each(|sizes| add_shares(&mut totals, sizes, parts.len()));
        let with_shap = |(importance, &shap)| ShapImportance { importance, shap };
        let mut all: Vec<_> = totals.into_iter().zip(&sums[0]).map(with_shap).collect();
        all.sort_short_by(|a, b| b.importance.share.total_cmp(&a.importance.share));
        Ok(all)
    }

    /// Each column's share of all splits' gain.
    pub(crate) fn gain_shares(&self) -> Vec<f64> {
        let totals = self.split_totals(None);
        let sum: f64 = totals.iter().map(|it| it.total_gain).sum();
        totals.iter().map(|it| if sum == 0.0 { 0.0 } else { it.total_gain / sum }).collect()
    }

    /// In the order of the columns, and with no shares. Of one output's trees, or of all.
    fn split_totals(&self, output: Option<usize>) -> Vec<Importance> {
        let mut all: Vec<Importance> = by_column(&self.features)
            .map(|group| Importance {
                column: group[0].name.clone(),
                words: telling_words(group),
                ..Importance::default()
            })
            .collect();
        let columns = columns_of_each(&self.features);
        let trees = self.trees.iter().zip(&self.tree_outputs);
        for (tree, _) in trees.filter(|it| output.is_none_or(|wanted| wanted == *it.1)) {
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
        let size = |it: &Importance| match by {
            ImportanceMeasure::TotalGain => it.total_gain,
            ImportanceMeasure::Gain => it.gain,
            ImportanceMeasure::Cover => it.cover,
            ImportanceMeasure::TotalCover => it.total_cover,
            ImportanceMeasure::Count => it.count as f64,
        };
        let mut all = self.split_totals(None);
        let parts = self.targets.len().max(1);
        for part in 0..parts {
            let own = self.split_totals((parts > 1).then_some(part));
            add_shares(&mut all, &Vec::from_iter(own.iter().map(size)), parts);
        }
        all.sort_short_by(|a, b| b.share.total_cmp(&a.share));
        all
    }
}
