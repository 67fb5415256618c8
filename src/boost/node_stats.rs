//! What a table's rows look like in each node of one tree.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;
use tsify::Tsify;

use super::target::Target;
use super::{Labelled, TrainOptions};
use crate::base::error::Result;
use crate::base::options::{Cancellable, Given, bad_parameter, options};
use crate::base::task::Pace;
use crate::model::predict::batch_predict::BatchReader;
use crate::model::predict::forest::compact_features;
use crate::model::{Feature, Model};

const ROWS_PER_STEP: usize = 8192;

/// Of nodes times bins or classes.
const MAX_COUNTS: usize = 1 << 24;

options! {
    /// Which tree `ws.nodeStats` sends a table's rows through, and how it describes them.
    pub struct NodeStatsOptions("nodeStats") {
        ..control: Cancellable,
        /// The tree's index. @required
        tree: Option<usize> = |it| it.whole(0, u32::MAX as usize),
        /// The most bins or categories in a distribution. The default is 20.
        bins: Option<usize> = |it| it.whole(1, 256),
        /// The default is the model's, if the table has it.
        #[tsify(type = "Labels")]
        target: Option<String> = Given::column,
    }
}

/// The rows of a table that reach one node of a tree.
#[derive(Clone, Debug, Default, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct NodeStats {
    /// The node's index in `model.tree(index).nodes`.
    pub id: usize,
    /// How many reach it. Weights do not count.
    pub rows: u32,
    /// Absent at a leaf.
    pub distribution: Option<Distribution>,
    /// Of a regression or a ranking, where the table has the target.
    pub target_mean: Option<f64>,
    /// In the order of `model.classes`, where the table has the target.
    pub class_counts: Option<Vec<u32>>,
}

/// The values that a split compares, in the rows that reach it.
#[derive(Clone, Debug, Default, Serialize, Tsify)]
pub struct Distribution {
    /// Of numbers: the edges of bins of equal width, from the least value to the greatest.
    pub edges: Option<Vec<f64>>,
    /// Of a category: the commonest levels.
    pub categories: Option<Vec<String>>,
    /// The rows in each bin, or with each of `categories`. Weights do not count.
    pub counts: Vec<u32>,
    /// Rows with a level that is not listed.
    pub others: u32,
    /// Rows with no value.
    pub missing: u32,
}

#[derive(Clone, Default)]
struct Tally {
    rows: u32,
    missing: u32,
    range: Option<(f32, f32)>,
    /// By bin or by code.
    counts: BTreeMap<u32, u32>,
    /// The sum of the labels, and how many there are of each class or in all.
    label_sum: f64,
    labelled: Vec<u32>,
}

/// The first pass over the rows finds each node's range, and the second counts.
struct Counter {
    has_classes: bool,
    bins: usize,
    has_ranges: bool,
}

pub async fn node_stats(
    model: &Model,
    input: &Labelled,
    options: NodeStatsOptions,
    pace: &Pace,
) -> Result<Vec<NodeStats>> {
    let (bins, trees) = (options.bins.unwrap_or(20), model.trees.len());
    let mut tree = options.tree.and_then(|at| model.trees.get(at)).cloned().ok_or_else(|| {
        let index = options.tree.map_or("given".to_owned(), |at| at.to_string());
        bad_parameter(format!("There is no tree {index}: they run from 0 to {}.", trees as i64 - 1))
    })?;
    let is_named = options.target.is_some();
    let output = model.tree_outputs[options.tree.unwrap_or(0)];
    let own = model.has_several_targets().then(|| model.of_target(output));
    let model = own.as_ref().unwrap_or(model);
    let options = input
        .with_roles(&TrainOptions { target: options.target, ..Default::default() }, Some(model));
    let (mut labels, mut classes) = (None, None);
    // A mean of survival times would take each row that is still waiting as ended.
    let has_target = is_named || input.target.is_some() || input.target_column(&options).is_ok();
    if has_target && !model.objective.is_survival() {
        let (target, (table, position)) =
            (Target::of(model, input, &options)?, input.target_column(&options)?);
        labels = Some(target.labels(table, position, input.target.is_some())?);
        classes = target.classes.filter(|_| target.is_indexed).map(|classes| classes.count());
    }
    if tree.nodes.len().saturating_mul(bins + classes.unwrap_or(0)) > MAX_COUNTS {
        return Err(bad_parameter(format!("bins must give the tree at most {MAX_COUNTS} counts.")));
    }
    let used = compact_features(std::slice::from_mut(&mut tree), &model.features, None);
    let batches = BatchReader::new(model, &used, Arc::clone(&input.table), None)?;
    let split_at = |id: usize| tree.nodes[id].branch.as_ref().map(|branch| branch.feature);
    let tally = Tally { labelled: vec![0; classes.unwrap_or(1)], ..Tally::default() };
    let (mut tallies, mut values) = (vec![tally; tree.nodes.len()], Vec::new());
    let mut counter = Counter { has_classes: classes.is_some(), bins, has_ranges: false };
    for has_ranges in [false, true] {
        counter.has_ranges = has_ranges;
        for rows in batches.steps_of(ROWS_PER_STEP.min((1 << 22) / (used.len() + 1) + 1)) {
            batches.read(rows.clone(), &mut values);
            for (offset, row) in rows.clone().enumerate() {
                let value_of = |feature: usize| values[feature * rows.len() + offset];
                let label = labels.as_ref().map_or(f32::NAN, |labels| labels[row]);
                for id in tree.path(value_of) {
                    let split = split_at(id).map(|at| (&model.features[used[at]], value_of(at)));
                    counter.visit(&mut tallies[id], split, label);
                }
            }
            pace.pause(0, 1).await;
        }
    }
    let stats = |(id, tally): (usize, &Tally)| NodeStats {
        id,
        rows: tally.rows,
        distribution: split_at(id).map(|at| counter.distribution(&model.features[used[at]], tally)),
        target_mean: (!counter.has_classes && tally.labelled[0] > 0)
            .then(|| tally.label_sum / f64::from(tally.labelled[0])),
        class_counts: counter.has_classes.then(|| tally.labelled.clone()),
    };
    Ok(tallies.iter().enumerate().map(stats).collect())
}

impl Counter {
    fn visit(&self, tally: &mut Tally, split: Option<(&Feature, f32)>, label: f32) {
        if !self.has_ranges {
            if let Some((_, value)) = split.filter(|split| !split.1.is_nan()) {
                tally.range = Some(
                    tally
                        .range
                        .map_or((value, value), |(low, high)| (low.min(value), high.max(value))),
                );
            }
            return;
        }
        tally.rows += 1;
        if !label.is_nan() {
            tally.label_sum += f64::from(label);
            tally.labelled[if self.has_classes { label as usize } else { 0 }] += 1;
        }
        let Some((feature, value)) = split else { return };
        let Some(range) = tally.range.filter(|_| !value.is_nan()) else {
            return tally.missing += 1;
        };
        let slot = match feature.is_categorical() {
            true => value as u32,
            false => {
                (1..self.bins).take_while(|&bin| self.edge(range, bin) <= value.into()).count()
                    as u32
            }
        };
        *tally.counts.entry(slot).or_default() += 1;
    }

    fn edge(&self, (low, high): (f32, f32), index: usize) -> f64 {
        f64::from(low) + (f64::from(high) - f64::from(low)) * index as f64 / self.bins as f64
    }

    fn distribution(&self, feature: &Feature, tally: &Tally) -> Distribution {
        let mut found = Distribution { missing: tally.missing, ..Distribution::default() };
        if feature.is_categorical() {
            let mut keys: Vec<u64> = tally
                .counts
                .iter()
                .filter(|(code, _)| Some(**code) != feature.unseen_code())
                .map(|(&code, &rows)| u64::from(!rows) << 32 | u64::from(code))
                .collect();
            keys.sort_unstable();
            let (names, counts) = keys
                .iter()
                .take(self.bins)
                .map(|&key| (feature.level(key as u32), !(key >> 32) as u32))
                .unzip();
            (found.categories, found.counts) = (Some(names), counts);
            found.others = tally.rows - tally.missing - found.counts.iter().sum::<u32>();
        } else {
            let edges = tally
                .range
                .iter()
                .flat_map(|&range| (0..=self.bins).map(move |index| self.edge(range, index)));
            found.edges = Some(edges.map(|edge| feature.offset + edge).collect());
            let bins = tally.range.map_or(0, |_| self.bins as u32);
            found.counts =
                (0..bins).map(|bin| tally.counts.get(&bin).copied().unwrap_or(0)).collect();
        }
        found
    }
}
