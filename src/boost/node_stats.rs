//! What a table's rows look like in each node of one tree.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;

use super::target::Target;
use super::{Labelled, TrainOptions};
use crate::base::error::{Code, Error, Result};
use crate::model::predict::batch_predict::BatchReader;
use crate::model::predict::forest::compact_features;
use crate::model::{Feature, Job, Model};
use crate::tree::Tree;

const ROWS_PER_STEP: usize = 8192;

/// Of nodes times bins or classes.
const MAX_COUNTS: usize = 1 << 24;

#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct NodeStats {
    pub id: usize,
    pub rows: u32,
    /// At a split, the values of its feature.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub distribution: Option<Distribution>,
    /// These two are known where the table has the target.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target_mean: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub class_counts: Option<Vec<u32>>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Distribution {
    /// Of numbers: bins of equal width from the node's least value to its greatest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edges: Option<Vec<f64>>,
    /// Of a category: the commonest levels.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub categories: Option<Vec<String>>,
    pub counts: Vec<u32>,
    /// Rows with a level that is not listed.
    pub others: u32,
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
pub struct NodeCounting {
    /// Its features are positions in `features`.
    tree: Tree,
    features: Vec<Feature>,
    batches: BatchReader,
    labels: Option<Vec<f32>>,
    has_classes: bool,
    bins: usize,
    has_ranges: bool,
    tallies: Vec<Tally>,
}

impl NodeCounting {
    /// Of the options, only the target's name counts.
    pub fn new(
        model: &Model,
        input: &Labelled,
        options: &TrainOptions,
        index: usize,
        bins: usize,
    ) -> Result<Self> {
        let refuse = |message: String| Error::new(Code::BadParameter, message);
        let mut tree = model
            .trees
            .get(index)
            .cloned()
            .ok_or_else(|| refuse(format!("There is no tree {index}.")))?;
        let is_named = options.target.is_some();
        let options = input.with_roles(options, Some(model));
        let (mut labels, mut classes) = (None, None);
        if is_named || input.target.is_some() || input.target_column(&options).is_ok() {
            let (target, (table, position)) =
                (Target::of(model, input, &options)?, input.target_column(&options)?);
            labels = Some(target.labels(table, position, input.target.is_some())?);
            classes = target.classes.filter(|_| target.is_indexed).map(|classes| classes.count());
        }
        if !(1..=256).contains(&bins)
            || tree.nodes.len().saturating_mul(bins + classes.unwrap_or(0)) > MAX_COUNTS
        {
            return Err(refuse(format!(
                "bins must be from 1 to 256, and give the tree at most {MAX_COUNTS} counts."
            )));
        }
        let used = compact_features(std::slice::from_mut(&mut tree), model.features.len());
        let tally = Tally { labelled: vec![0; classes.unwrap_or(1)], ..Tally::default() };
        Ok(Self {
            features: used.iter().map(|&feature| model.features[feature].clone()).collect(),
            batches: BatchReader::new(model, &used, Arc::clone(&input.table), None)?,
            tallies: vec![tally; tree.nodes.len()],
            has_classes: classes.is_some(),
            has_ranges: false,
            tree,
            labels,
            bins,
        })
    }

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

impl Job for NodeCounting {
    type Output = Vec<NodeStats>;

    fn is_done(&self) -> bool {
        self.has_ranges && self.batches.is_done()
    }

    fn step(&mut self) {
        if self.batches.is_done() {
            self.has_ranges = true;
            self.batches.restart();
        }
        let (rows, mut values) = (
            self.batches.advance_by(ROWS_PER_STEP.min((1 << 22) / (self.features.len() + 1) + 1)),
            Vec::new(),
        );
        self.batches.read(rows.clone(), &mut values);
        let mut tallies = std::mem::take(&mut self.tallies);
        for (offset, row) in rows.clone().enumerate() {
            let value_of = |feature: usize| values[feature * rows.len() + offset];
            let label = self.labels.as_ref().map_or(f32::NAN, |labels| labels[row]);
            for id in self.tree.path(value_of) {
                let split = self.tree.nodes[id]
                    .branch
                    .as_ref()
                    .map(|it| (&self.features[it.feature], value_of(it.feature)));
                self.visit(&mut tallies[id], split, label);
            }
        }
        self.tallies = tallies;
    }

    fn result(self) -> Vec<NodeStats> {
        let stats = |(id, tally): (usize, &Tally)| NodeStats {
            id,
            rows: tally.rows,
            distribution: self.tree.nodes[id]
                .branch
                .as_ref()
                .map(|it| self.distribution(&self.features[it.feature], tally)),
            target_mean: (!self.has_classes && tally.labelled[0] > 0)
                .then(|| tally.label_sum / f64::from(tally.labelled[0])),
            class_counts: self.has_classes.then(|| tally.labelled.clone()),
        };
        self.tallies.iter().enumerate().map(stats).collect()
    }
}
