//! A policy tree from doubly robust scores: its columns, its depth and its leaves.

use std::collections::BTreeMap;

use super::fitted::{BestAction, Crossed};
use super::grid::Grid;
use super::prune::Pruner;
use super::{FindOptions, Plan, Problem, best_of};
use crate::base::error::{Warning, WarningCode, quote};
use crate::base::random::{Draws, Purpose};
use crate::base::task::Pace;
use crate::model::Model;
use crate::model::explain::ImportanceMeasure;
use crate::policy::estimators::Rewards;
use crate::policy::estimators::outcome_model::Folds;
use crate::policy::estimators::propensities::Propensities;
use crate::policy::log::Log;
use crate::policy::log::groups::Clusters;
use crate::policy::model::tree::PolicyNode;
use crate::table::{Column, ColumnType};

/// The search's time grows with the square of this.
const MAX_COLUMNS: usize = 64;

/// How rows are cross-fitted. Dealing them several times evens out the luck of the deal.
#[derive(Clone, Copy)]
pub struct Design {
    folds: usize,
    pub repeats: usize,
}

impl Design {
    pub const QUICK: Self = Self { folds: 3, repeats: 1 };

    /// As thorough as the work of one search allows. Scanning its histograms counts as 10,000 rows
    /// for each action.
    pub fn for_search(log: &Log, rows: usize) -> Self {
        let columns = (log.columns.len() + log.offer_columns.len()).clamp(4, MAX_COLUMNS) as f64;
        let offers = log.offers.len() as f64 / log.decisions.len() as f64;
        match columns * columns * (rows as f64 + 10_000.0 * offers) {
            ..1e7 => Self { folds: 4, repeats: 3 },
            ..3e7 => Self { folds: 4, repeats: 1 },
            _ => Self::QUICK,
        }
    }

    pub fn folds(self, log: &Log, decisions: &[usize], seed: i64) -> impl Iterator<Item = Folds> {
        let seeds = Draws::new(seed, Purpose::Repeats, 0);
        (0..self.repeats)
            .map(move |it| Folds::new(log, decisions, self.folds, (seeds.bits(it) >> 33) as i64))
    }
}

pub struct Grown {
    pub tree: Crossed<Vec<PolicyNode>>,
    pub best_action: Crossed<BestAction>,
    pub depth_values: Vec<f64>,
}

/// Whether the first scores' mean is above the second's by so many standard errors.
fn leads(first: &[f64], second: &[f64], users: Option<&Clusters>, errors: f64) -> bool {
    let (differences, rows) = (first.iter().zip(second).map(|(a, b)| a - b), first.len() as f64);
    let mean = differences.clone().sum::<f64>() / rows;
    let deviations = differences.map(|it| it - mean);
    let variance: f64 = match users {
        Some(users) => users.variance(deviations),
        None => deviations.map(|it| it * it).sum(),
    };
    mean > errors * variance.sqrt() / rows
}

/// Dates are left out: a rule on one would rarely hold later, and could not be written as plain SQL.
pub fn choose_columns<'a>(
    log: &'a Log,
    models: &[Model],
    warnings: &mut Vec<Warning>,
) -> Vec<&'a Column> {
    let (dates, columns): (Vec<&Column>, Vec<&Column>) =
        log.context_columns().partition(|it| it.kind == ColumnType::Date);
    warnings.extend(dates.into_iter().map(|Column { name, .. }| {
        let message = format!(
            "The tree does not use column {}, as a rule on a date rarely holds later. If its weekday or \
             hour matters, add that as a column.",
            quote(name)
        );
        Warning::new(WarningCode::DateColumn, message).in_column(name)
    }));
    warnings.extend(columns.iter().filter(|it| it.resolution.is_coarse()).map(|column| {
        let message = format!(
            "A rule compares about 7 digits, and so cannot tell all the values of column {} apart. If \
             such differences matter, subtract the column's least value.",
            quote(&column.name)
        );
        Warning::new(WarningCode::RoundedNumbers, message).in_column(&column.name)
    }));
    if columns.len() > MAX_COLUMNS {
        let message = format!(
            "Of {} columns, the tree may use the {MAX_COLUMNS} that best predict the outcome.",
            columns.len()
        );
        warnings.push(Warning::new(WarningCode::ManyColumns, message));
    }
    most_important(columns, models, MAX_COLUMNS)
}

/// At most so many, by the gain of the models' splits.
pub fn most_important<'a>(
    mut columns: Vec<&'a Column>,
    models: &[Model],
    count: usize,
) -> Vec<&'a Column> {
    if columns.len() > count {
        let mut gains: BTreeMap<String, f64> = BTreeMap::new();
        for it in models.iter().flat_map(|it| it.importance(ImportanceMeasure::TotalGain)) {
            *gains.entry(it.column).or_default() += it.total_gain;
        }
        let gain = |column: &Column| gains.get(column.name.as_str()).copied().unwrap_or(0.0);
        columns.sort_by(|a, b| gain(b).total_cmp(&gain(a)));
        columns.truncate(count);
    }
    columns
}

/// Rows here are positions among the fitting decisions.
struct Grower<'a> {
    pruner: Pruner<'a>,
    options: &'a FindOptions,
}

impl Grower<'_> {
    /// For each depth up to `depth`. One that was asked for gets its best tree, as it is.
    async fn plans(&self, rows: &[usize], depth: usize, pace: &Pace) -> Vec<Plan> {
        let plans = self.pruner.problem.best_by_depth(rows, depth, pace).await;
        let tidy =
            |plan| if self.options.depth.is_some() { plan } else { self.pruner.prune(&plan, rows) };
        plans.into_iter().map(tidy).collect()
    }

    /// The shallowest within a standard error of the best, where to split at all takes `to_split`
    /// of them. `earned` is by depth, for rows that its trees did not see.
    fn choose_depth(&self, earned: &[Vec<f64>], users: Option<&Clusters>, to_split: f64) -> usize {
        let best = best_of(earned.iter().map(|it| it.iter().sum())).1;
        let is_enough = |&depth: &usize| {
            !leads(&earned[best], &earned[depth], users, if depth == 0 { to_split } else { 1.0 })
        };
        self.options.depth.or((0..best).find(is_enough)).unwrap_or(best)
    }

    /// For each fold, the depth that the others choose among themselves. They have fewer rows to
    /// show a gain on than the last choice has, so they split more readily.
    async fn depths_without_each(&self, log: &Log, folds: &Folds, pace: &Pace) -> Vec<usize> {
        let (count, deepest) = (folds.count, self.options.deepest());
        if self.options.depth.is_some() || deepest == 0 {
            return vec![deepest; count];
        }
        let mut plans = vec![vec![Vec::new(); count]; count];
        let pairs = Vec::from_iter((0..count).flat_map(|a| (0..a).map(move |b| (a, b))));
        for (at, &(a, b)) in pairs.iter().enumerate() {
            let rows = folds.positions(|it| it != a && it != b);
            plans[a][b] = self.plans(&rows, deepest, &pace.part(at, pairs.len())).await;
            plans[b][a] = plans[a][b].clone();
        }
        let choose = |(fold, plans): (usize, Vec<Vec<Plan>>)| {
            let rows = folds.positions(|it| it != fold);
            let score = |row: usize, depth: usize| {
                self.pruner.score(&plans[folds.fold_of[row]][depth], row)
            };
            let earned =
                (0..=deepest).map(|depth| rows.iter().map(|&row| score(row, depth)).collect());
            self.choose_depth(
                &Vec::from_iter(earned),
                log.clusters(&folds.outside(fold)).as_ref(),
                1.0,
            )
        };
        plans.into_iter().enumerate().map(choose).collect()
    }
}

pub async fn grow(
    rewards: Rewards<'_>,
    columns: &[&Column],
    fitting: &[usize],
    design: Design,
    options: &FindOptions,
    pace: &Pace,
) -> Grown {
    let (log, count) = (rewards.log, rewards.log.actions.count());
    let mut scores = vec![0.0; fitting.len() * count];
    for (row, &at) in scores.chunks_mut(count).zip(fitting) {
        let weight = f64::from(log.decisions[at].weight);
        log.offers_of(at)
            .for_each(|offer| row[log.offers[offer] as usize] = weight * rewards.score(at, offer));
    }
    let (grid, axes, codes) = Grid::new(log, columns, fitting, options.max_bin(), pace).await;
    let problem = &Problem::new(axes, codes, &scores, count, options.min_leaf_size(log, fitting));
    let (users, deepest) = (log.clusters(fitting), options.deepest());
    let pruner = Pruner { problem, scores: &scores, actions: count, users: users.as_ref() };
    let (grower, share) = (Grower { pruner, options }, 1.0 / design.repeats as f64);

    let mut earned = vec![vec![0.0; fitting.len()]; deepest + 1];
    // How many of the deals give each offer, by their trees and by their best actions.
    let mut votes = [(); 2].map(|()| vec![0u8; log.offers.len()]);
    for (repeat, folds) in design.folds(log, fitting, options.seed).enumerate() {
        let pace = pace.stage("searching", 0.0, 0.75).part(repeat, design.repeats);
        let depths = grower.depths_without_each(log, &folds, &pace.part(0, 2)).await;
        for (fold, depth) in depths.into_iter().enumerate() {
            let pace = pace.part(1, 2).part(fold, folds.count);
            let plans = grower.plans(&folds.positions(|it| it != fold), deepest, &pace).await;
            for row in folds.positions(|it| it == fold) {
                for (plan, earned) in plans.iter().zip(&mut earned) {
                    earned[row] += share * grower.pruner.score(plan, row);
                }
                for (plan, votes) in [&plans[depth], &plans[0]].into_iter().zip(&mut votes) {
                    let action = plan.action(problem.codes(row), &problem.axes);
                    log.offer_of(fitting[row], action).inspect(|&offer| votes[offer] += 1);
                }
            }
        }
    }
    let (all, depth) =
        (Vec::from_iter(0..fitting.len()), grower.choose_depth(&earned, users.as_ref(), 2.0));
    let (plans, mut nodes) = (grower.plans(&all, depth, &pace.part(3, 4)).await, Vec::new());
    grid.write(&plans[depth], problem, &all, all.len(), &mut nodes);

    let total_weight: f64 = fitting.iter().map(|&at| f64::from(log.decisions[at].weight)).sum();
    let mean = |earned: &Vec<f64>| log.measure.sign() * earned.iter().sum::<f64>() / total_weight;
    let chance = |votes: u8| f64::from(votes) / design.repeats as f64;
    let [choices, plain] = votes.map(|it| Propensities::Each(it.into_iter().map(chance).collect()));
    let action = plans[0].action(&[], &[]);
    let whole = BestAction { action, choices: Propensities::of_actions(log, |_| Some(action)) };
    Grown {
        tree: Crossed { whole: nodes, choices },
        best_action: Crossed { whole, choices: plain },
        depth_values: earned.iter().map(mean).collect(),
    }
}
