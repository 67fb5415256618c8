//! Boosted trees that predict a decision's outcome under each of its offers.

use std::sync::Arc;

use serde_json::json;

use super::fit::{TrainingRows, fit_with_early_stopping};
use crate::base::compact::SortFloats;
use crate::base::error::Result;
use crate::base::random::{Draws, Purpose};
use crate::base::task::Pace;
use crate::boost::validation::deal;
use crate::boost::{Labelled, TrainOptions};
use crate::model::Model;
use crate::policy::log::Log;
use crate::table::{Column, ColumnType, Table, Values};
use crate::tree::Rule;

pub const FOLDS: usize = 3;
/// With fewer rows, the mean is as good as anything.
const MIN_ROWS: usize = 50;
const MIN_USERS: usize = 10;
const MAX_ROUNDS: usize = 300;
/// A model that only takes noise out of an estimate gains next to nothing from more rows.
pub const MAX_NUISANCE_ROWS: usize = 200_000;
const CELLS_AT_ONCE: usize = 1 << 20;

/// An outcome is `offset + scale * prediction`, or with no trees just the offset.
#[derive(Clone)]
pub struct OutcomeModel {
    pub trees: Option<Model>,
    pub offset: f64,
    pub scale: f64,
}

impl OutcomeModel {
    /// `outcomes` has one for each of the log's decisions.
    pub async fn fit(
        log: &Log,
        outcomes: &[f32],
        decisions: &[usize],
        seed: i64,
        pace: &Pace,
    ) -> Result<Self> {
        let outcomes: Vec<f64> = decisions.iter().map(|&at| outcomes[at].into()).collect();
        let rows = outcomes.len().max(1) as f64;
        let mean = outcomes.iter().sum::<f64>() / rows;
        let (low, high) =
            outcomes.iter().fold((mean, mean), |(low, high), &it| (low.min(it), high.max(it)));
        let spread =
            (outcomes.iter().map(|it| (it - mean) * (it - mean)).sum::<f64>() / rows).sqrt();
        let constant = |offset| Self { trees: None, offset, scale: 0.0 };
        let are_few = decisions.len() < MIN_ROWS || log.count_users(decisions) < MIN_USERS;
        if are_few || outcomes.iter().all(|&it| it == outcomes[0]) {
            return Ok(constant(mean));
        }
        let is_binary = outcomes.iter().all(|&it| it == low || it == high);
        let (offset, scale) = if is_binary { (low, high - low) } else { (mean, spread) };
        let labels: Vec<f32> = outcomes.iter().map(|it| ((it - offset) / scale) as f32).collect();
        let target = Some(Arc::new(Table::new(vec![Column::new(
            "outcome".to_owned(),
            ColumnType::Number,
            Values::Numbers(labels.clone()),
        )])));
        let taken: Vec<(usize, usize)> =
            decisions.iter().map(|&at| (at, log.decisions[at].taken as usize)).collect();
        let options = TrainOptions::fixed(json!({
            "objective": if is_binary { "reg:logistic" } else { "reg:squarederror" },
            "rounds": MAX_ROUNDS, "earlyStoppingRounds": 10, "eta": 0.15, "maxDepth": 4,
            "minChildWeight": if is_binary { 2 } else { 10 }, "lambda": 10, "maxBin": 64, "catSmoothing": 1, "seed": seed,
        }));
        let input = Labelled { target, ..log.join(&taken, &[]).into() };
        let (rows, users) = (Vec::from_iter(0..decisions.len()), log.users(decisions));
        let training =
            TrainingRows { rows: &rows, labels: &labels, classes: None, users: users.as_deref() };
        let Some(mut model) = fit_with_early_stopping(&input, training, &options, pace).await?
        else {
            // All but some of the held-out rows have one outcome.
            let mut sorted = outcomes;
            sorted.sort_ascending();
            return Ok(constant(sorted[sorted.len() / 2]));
        };
        if log.source.is_some() {
            send_missing_with_zero(&mut model);
        }
        Ok(Self { trees: Some(model), offset, scale })
    }

    /// Fills in the outcome of each offer of some decisions.
    pub async fn predict(
        &self,
        log: &Log,
        decisions: &[usize],
        outcomes: &mut [f32],
        pace: &Pace,
    ) -> Result<()> {
        let mut pairs =
            decisions.iter().flat_map(|&at| log.offers_of(at).map(move |offer| (at, offer)));
        let Some(model) = &self.trees else {
            pairs.for_each(|(_, offer)| outcomes[offer] = self.offset as f32);
            return Ok(());
        };
        let (withheld, size) = (withheld_for(model, log), rows_at_once(log));
        let total: usize = decisions.iter().map(|&at| log.offers_of(at).len()).sum();
        for done in (0..total).step_by(size) {
            let chunk: Vec<(usize, usize)> = pairs.by_ref().take(size).collect();
            let table = Arc::new(log.join(&chunk, &withheld));
            let values = model.predict(table, &pace.part(done, total)).await?.values;
            chunk
                .iter()
                .zip(values)
                .for_each(|(pair, value)| outcomes[pair.1] = self.outcome(value));
        }
        Ok(())
    }

    pub fn outcome(&self, prediction: f32) -> f32 {
        ((self.offset + self.scale * f64::from(prediction)) as f32).clamp(f32::MIN, f32::MAX)
    }
}

fn withheld_for<'a>(model: &Model, log: &'a Log) -> Vec<&'a Column> {
    let is_read = |column: &&Column| model.features.iter().any(|it| it.name == column.name);
    log.withheld_columns().filter(is_read).collect()
}

fn rows_at_once(log: &Log) -> usize {
    CELLS_AT_ONCE / (log.columns.len() + log.offer_columns.len() + 16) + 1
}

/// The outputs of a model that reads only the context, decision by decision.
pub async fn predict_contexts(
    model: &Model,
    log: &Log,
    decisions: &[usize],
    pace: &Pace,
) -> Result<Vec<f32>> {
    let (withheld, size, mut values) = (withheld_for(model, log), rows_at_once(log), Vec::new());
    for (at, chunk) in decisions.chunks(size).enumerate() {
        let pairs = Vec::from_iter(chunk.iter().map(|&it| (it, log.offers_of(it).start)));
        let (table, pace) = (log.join(&pairs, &withheld), pace.part(at * size, decisions.len()));
        values.extend(model.predict(Arc::new(table), &pace).await?.values);
    }
    Ok(values)
}

/// In an event, a feature that is absent is 0.
pub fn send_missing_with_zero(model: &mut Model) {
    for branch in model
        .trees
        .iter_mut()
        .flat_map(|tree| &mut tree.nodes)
        .filter_map(|node| node.branch.as_mut())
    {
        if let Rule::Below(threshold) = branch.rule {
            branch.missing_left = 0.0 < threshold;
        }
    }
}

/// Some decisions, dealt into folds. Those of one user stay together.
pub struct Folds {
    pub decisions: Vec<usize>,
    pub fold_of: Vec<usize>,
    pub count: usize,
    pub seed: i64,
}

impl Folds {
    pub fn new(log: &Log, decisions: &[usize], count: usize, seed: i64) -> Self {
        let users = log.users(decisions);
        let fold_of = deal(&vec![0.0; decisions.len()], false, users.as_deref(), count, seed);
        Self { decisions: decisions.to_vec(), fold_of, count, seed }
    }

    pub fn usual(log: &Log, decisions: &[usize]) -> Self {
        Self::new(log, decisions, FOLDS, 0)
    }

    /// The positions among `decisions` of those whose fold passes a test.
    pub fn positions(&self, is_wanted: impl Fn(usize) -> bool) -> Vec<usize> {
        (0..self.fold_of.len()).filter(|&at| is_wanted(self.fold_of[at])).collect()
    }

    pub fn inside(&self, fold: usize) -> Vec<usize> {
        self.positions(|it| it == fold).into_iter().map(|at| self.decisions[at]).collect()
    }

    pub fn outside(&self, fold: usize) -> Vec<usize> {
        self.positions(|it| it != fold).into_iter().map(|at| self.decisions[at]).collect()
    }
}

/// About `count` of some decisions, drawn at random, or all of them.
pub fn draw_some(decisions: &[usize], count: usize, seed: i64) -> Vec<usize> {
    let (draws, share) =
        (Draws::new(seed, Purpose::Thinning, 0), count as f64 / decisions.len() as f64);
    decisions.iter().copied().filter(|&at| draws.uniform(at) < share).collect()
}

/// Predicts the offers of each fold's decisions from a model of the other folds'.
pub async fn cross_fit(
    log: &Log,
    outcomes: &[f32],
    folds: &Folds,
    predictions: &mut [f32],
    pace: &Pace,
) -> Result<()> {
    for fold in 0..folds.count {
        let pace = pace.part(fold, folds.count);
        let outside = draw_some(&folds.outside(fold), MAX_NUISANCE_ROWS, folds.seed);
        OutcomeModel::fit(log, outcomes, &outside, folds.seed, &pace.part(0, 2))
            .await?
            .predict(log, &folds.inside(fold), predictions, &pace.part(1, 2))
            .await?;
    }
    Ok(())
}
