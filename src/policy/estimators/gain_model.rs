//! Boosted trees that predict each action's gain over a baseline: a DR-learner.
//!
//! The target for an action is the gain that the outcome model predicts, corrected by twice its
//! error in the rows that got the action or the baseline. Weighted by their inverse probabilities,
//! those targets have the true gain as their mean, whatever the outcome model gets wrong.

use std::sync::Arc;

use serde_json::json;

use super::Rewards;
use super::diagnostics::MIN_EFFECTIVE_ROWS;
use super::outcome_model::{Folds, predict_contexts, send_missing_with_zero};
use crate::base::error::{Result, quote};
use crate::base::options::bad_parameter;
use crate::base::task::Pace;
use crate::boost::{Labelled, TrainOptions, train_on_folds};
use crate::model::{Feature, Model};
use crate::policy::log::Log;
use crate::table::{Column, ColumnType, Table, Values};
use crate::tree::{Node, Tree};

/// Each takes a model of its own.
const MAX_ACTIONS: usize = 100;
/// From here up, three folds and the least effort learn nearly as much.
const MANY_ROWS: usize = 100_000;
/// Of a row that is only there to show a label or a gap.
const WITNESS_WEIGHT: f32 = 1e-6;

pub struct GainModels {
    /// One for each action but the baseline, in their order.
    pub whole: Vec<Model>,
    pub folds: Folds,
    /// The same, for each fold, from the other folds' rows.
    pub crossed: Vec<Vec<Model>>,
}

/// `job` is the subject of a sentence.
pub fn require_same_actions(log: &Log, job: &str) -> Result<()> {
    let count = log.actions.count();
    match log.has_fixed_actions {
        true if (2..=MAX_ACTIONS).contains(&count) => Ok(()),
        true => Err(bad_parameter(format!(
            "{job} takes from 2 to {MAX_ACTIONS} actions, and the log has {count}."
        ))),
        false => Err(bad_parameter(format!(
            "{job} needs the same actions on offer in every decision, and this log's vary."
        ))),
    }
}

impl GainModels {
    pub async fn fit(
        rewards: Rewards<'_>,
        decisions: &[usize],
        baseline: usize,
        seed: i64,
        pace: &Pace,
    ) -> Result<Self> {
        let (log, are_many) = (rewards.log, decisions.len() >= MANY_ROWS);
        let folds = Folds::new(log, decisions, if are_many { 3 } else { 5 }, seed);
        let rows = Vec::from_iter(decisions.iter().map(|&at| log.decisions[at].row as usize));
        let table = Arc::new(Table::new(log.context_columns().map(|it| it.take(&rows)).collect()));
        let effort = if are_many { "fast" } else { "good" };
        let options =
            TrainOptions::fixed(json!({ "task": "regression", "effort": effort, "seed": seed }));
        let (mut whole, mut crossed) = (Vec::new(), vec![Vec::new(); folds.count]);
        for action in (0..log.actions.count()).filter(|&it| it != baseline) {
            let targets = Targets::new(rewards, decisions, [action, baseline]);
            let pace = pace.part(whole.len(), log.actions.count() - 1);
            let (own, others) = targets.fit(log, &table, &folds, &options, &pace).await?;
            whole.push(own);
            crossed.iter_mut().zip(others).for_each(|(models, model)| models.push(model));
        }
        Ok(Self { whole, folds, crossed })
    }
}

/// Decision by decision, the prediction of each model.
pub async fn predict_each(
    models: &[Model],
    log: &Log,
    decisions: &[usize],
    pace: &Pace,
) -> Result<Vec<f32>> {
    let mut gains = vec![0.0; decisions.len() * models.len()];
    for (output, model) in models.iter().enumerate() {
        let own = predict_contexts(model, log, decisions, &pace.part(output, models.len())).await?;
        gains
            .iter_mut()
            .skip(output)
            .step_by(models.len())
            .zip(own)
            .for_each(|(it, own)| *it = own);
    }
    Ok(gains)
}

/// One model with an output for each of these, which have the same features unless they are constant.
pub fn join_outputs(models: &[Model], log: &Log, baseline: usize) -> Model {
    let rows = || log.decisions.iter().map(|it| it.row as usize);
    let features = models.iter().map(|it| it.features.clone()).find(|it| !it[0].is_placeholder());
    let every = || match log.columns.is_empty() {
        true => vec![Feature::placeholder()],
        false => log.context_columns().flat_map(|it| Feature::all_of(it, rows())).collect(),
    };
    let others = (0..log.actions.count()).filter(|&it| it != baseline);
    let others = Vec::from_iter(others.map(|it| quote(&log.actions.label(it)))).join(", ");
    let mut joined = Model {
        base_score: models.iter().map(|it| it.base_score[0]).collect(),
        features: features.unwrap_or_else(every),
        target: Some(format!("gain of {others} over {}", quote(&log.actions.label(baseline)))),
        parallel_trees: 1,
        ..Model::default()
    };
    for round in 0..models.iter().map(Model::rounds).max().unwrap_or(0) {
        let tree = |it: &Model| it.trees.get(round).cloned().unwrap_or_else(empty_tree);
        joined.add_rounds(models.iter().map(tree).collect());
    }
    joined
}

fn empty_tree() -> Tree {
    Tree { nodes: vec![Node { branch: None, value: 0.0, cover: 1.0, rows: Some(0) }] }
}

pub fn constant(gain: f64) -> Model {
    let gain = (gain as f32).clamp(f32::MIN, f32::MAX);
    let (base_score, features) = (vec![gain], vec![Feature::placeholder()]);
    let mut model = Model { base_score, features, parallel_trees: 1, ..Model::default() };
    model.add_rounds(vec![empty_tree()]);
    model
}

/// For one action against the baseline. Rows that got neither weigh nothing.
struct Targets {
    values: Vec<f64>,
    weights: Vec<f32>,
    /// The decisions that got each of the two.
    arms: [Vec<usize>; 2],
}

impl Targets {
    fn new(rewards: Rewards, decisions: &[usize], pair: [usize; 2]) -> Self {
        let log = rewards.log;
        let weight =
            |at: usize| f64::from(log.decisions[at].weight) / log.decisions[at].probability;
        let got =
            |action| decisions.iter().copied().filter(move |&at| log.action_taken(at) == action);
        let arms = pair.map(|action| Vec::from_iter(got(action)));
        let totals = arms.each_ref().map(|arm| arm.iter().map(|&at| weight(at)).sum::<f64>());
        let half = (arms[0].len() + arms[1].len()) as f64 / 2.0;
        let target = |&at: &usize| {
            let predicted =
                pair.map(|it| log.offer_of(at, it).map_or(0.0, |it| rewards.predicted(it)));
            let gain = predicted[0] - predicted[1];
            let Some(arm) = pair.iter().position(|&it| it == log.action_taken(at)) else {
                return (gain, 0.0);
            };
            let error = rewards.observed(at) - predicted[arm];
            (gain + [2.0, -2.0][arm] * error, (weight(at) * half / totals[arm]) as f32)
        };
        let (values, weights) = decisions.iter().map(target).unzip();
        Self { values, weights, arms }
    }

    /// Of some function of the values, by position.
    fn mean(&self, positions: &[usize], of: impl Fn(f64) -> f64) -> f64 {
        let add = |[sum, total]: [f64; 2], &at: &usize| {
            let weight = f64::from(self.weights[at]);
            [sum + weight * of(self.values[at]), total + weight]
        };
        let [sum, total] = positions.iter().fold([0.0; 2], add);
        if total > 0.0 { sum / total } else { 0.0 }
    }

    /// The model of all rows, and each fold's.
    async fn fit(
        mut self,
        log: &Log,
        table: &Arc<Table>,
        folds: &Folds,
        options: &TrainOptions,
        pace: &Pace,
    ) -> Result<(Model, Vec<Model>)> {
        let all = folds.positions(|_| true);
        let mean = self.mean(&all, |it| it);
        let spread = self.mean(&all, |it| (it - mean) * (it - mean)).sqrt();
        let has_rows =
            |fold| folds.positions(|it| it == fold).iter().any(|&at| self.weights[at] > 0.0);
        let can_learn = spread > 1e-9 * mean.abs()
            && spread < 1e30
            && !table.columns().is_empty()
            && self.arms.iter().all(|arm| log.count_users(arm) as f64 >= MIN_EFFECTIVE_ROWS)
            && (0..folds.count).all(has_rows);
        if !can_learn {
            let without = |fold| constant(self.mean(&folds.positions(|it| it != fold), |it| it));
            return Ok((constant(mean), (0..folds.count).map(without).collect()));
        }
        for row in table.columns().iter().flat_map(witnesses) {
            self.weights[row] = self.weights[row].max(WITNESS_WEIGHT);
        }
        let numbers = |name: &str, values| {
            let column = Column::new(name.to_owned(), ColumnType::Number, Values::Numbers(values));
            Some(Arc::new(Table::new(vec![column])))
        };
        let labels = self.values.iter().map(|it| ((it - mean) / spread) as f32).collect();
        let (target, weight) = (numbers("gain", labels), numbers("weight", self.weights));
        let input =
            Labelled { table: Arc::clone(table), target, weight, rows: None, pooling: None };
        let (mut whole, mut crossed) =
            train_on_folds(&input, &folds.fold_of, folds.count, options, pace).await?;
        for model in crossed.iter_mut().chain([&mut whole]) {
            model.base_score[0] = (mean + spread * f64::from(model.base_score[0])) as f32;
            model.trees.iter_mut().for_each(|tree| tree.map_leaves(|it| it * spread as f32));
            if log.source.is_some() {
                send_missing_with_zero(model);
            }
        }
        Ok((whole, crossed))
    }
}

/// The first row of each label, of the gaps and of the numbers. With these among its rows, every
/// action's model has the same features.
fn witnesses(column: &Column) -> Vec<usize> {
    let kind = |row: usize| match &column.values {
        _ if column.is_missing(row) => 0,
        Values::Labels { codes, .. } => codes[row] as usize + 1,
        _ => 1,
    };
    let mut is_seen = Vec::new();
    let is_first = |&row: &usize| {
        is_seen.resize(is_seen.len().max(kind(row) + 1), false);
        !std::mem::replace(&mut is_seen[kind(row)], true)
    };
    (0..column.len()).filter(is_first).collect()
}
