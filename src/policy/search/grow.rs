//! A policy tree from doubly robust scores: its columns, its depth and its leaves.

use super::find::FindOptions;
use super::grid::Grid;
use super::prune::Pruner;
use super::{Plan, Problem, best_of};
use crate::base::error::{Warning, WarningCode, quote};
use crate::base::task::Pace;
use crate::model::explain::ImportanceMeasure;
use crate::policy::estimators::Rewards;
use crate::policy::estimators::outcome_model::{FOLDS, OutcomeModel, folds};
use crate::policy::log::Log;
use crate::policy::log::groups::Clusters;
use crate::policy::model::tree::PolicyNode;
use crate::table::{Column, ColumnType};

/// The search's time grows with the square of this.
const MAX_COLUMNS: usize = 64;
/// By default a leaf has at least as many rows as this many users have on average.
const MIN_LEAF_USERS: f64 = 20.0;

/// What the search found on the fitting rows.
pub struct Grown {
    pub nodes: Vec<PolicyNode>,
    pub best_action: usize,
    pub depth_values: Vec<f64>,
    /// Each fitting row's score under a tree of the chosen depth that did not see it.
    pub scores: Vec<f64>,
}

/// Whether the first scores' mean is above the second's by so many standard errors.
pub fn leads(first: &[f64], second: &[f64], users: Option<&Clusters>, errors: f64) -> bool {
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
    model: &OutcomeModel,
    warnings: &mut Vec<Warning>,
) -> Vec<&'a Column> {
    let (dates, mut columns): (Vec<&Column>, Vec<&Column>) =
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
        let gains: std::collections::BTreeMap<String, f64> = model
            .trees
            .iter()
            .flat_map(|it| it.importance(ImportanceMeasure::TotalGain))
            .map(|it| (it.column, it.total_gain))
            .collect();
        let gain = |column: &Column| gains.get(column.name.as_str()).copied().unwrap_or(0.0);
        columns.sort_by(|a, b| gain(b).total_cmp(&gain(a)));
        let message = format!(
            "Of {} columns, the tree may use the {MAX_COLUMNS} that best predict the outcome.",
            columns.len()
        );
        warnings.push(Warning::new(WarningCode::ManyColumns, message));
        columns.truncate(MAX_COLUMNS);
    }
    columns
}

pub async fn grow(
    rewards: Rewards<'_>,
    columns: &[&Column],
    fitting: &[usize],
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
    let (grid, axes, codes) =
        Grid::new(log, columns, fitting, options.max_bin.unwrap_or(64), pace).await;
    let clusters = log.clusters(fitting);
    let users = clusters.as_ref();
    let rows_per_user = users.map_or(1.0, |it| fitting.len() as f64 / it.count() as f64);
    let default_size = (fitting.len() / 100).max((MIN_LEAF_USERS * rows_per_user) as usize);
    let min_leaf_size = options.min_leaf_size.unwrap_or(default_size);
    let problem = Problem::new(axes, codes, &scores, count, min_leaf_size);
    let (all, most) =
        (Vec::from_iter(0..fitting.len()), options.depth.or(options.max_depth).unwrap_or(3));

    let pruner = Pruner { problem: &problem, scores: &scores, actions: count, users };
    // A depth that was asked for gets the best tree of that depth, as it is.
    let tidy = |plan: &Plan, rows: &[usize]| match options.depth {
        Some(_) => plan.clone(),
        None => pruner.prune(plan, rows),
    };

    let mut by_depth = vec![vec![0.0; all.len()]; most + 1];
    for (fold, (outside, inside)) in
        folds(&all, users.map(Clusters::of_row), options.seed).into_iter().enumerate()
    {
        for (plan, earned) in problem
            .best_by_depth(&outside, most, &pace.part(fold, FOLDS + 1))
            .await
            .iter()
            .zip(&mut by_depth)
        {
            let plan = tidy(plan, &outside);
            inside.iter().for_each(|&row| {
                earned[row] = scores[row * count + plan.action(problem.codes(row), &problem.axes)]
            });
        }
    }
    let total_weight: f64 = fitting.iter().map(|&at| f64::from(log.decisions[at].weight)).sum();
    let means: Vec<f64> =
        by_depth.iter().map(|earned| earned.iter().sum::<f64>() / total_weight).collect();
    let best = best_of(means.iter().copied()).1;
    // The shallowest within a standard error of the best. To split at all takes two.
    let is_enough = |&depth: &usize| {
        !leads(&by_depth[best], &by_depth[depth], users, if depth == 0 { 2.0 } else { 1.0 })
    };
    let depth = options.depth.or((0..best).find(is_enough)).unwrap_or(best);

    let plans: Vec<Plan> = problem.best_by_depth(&all, depth, &pace.part(FOLDS, FOLDS + 1)).await;
    let mut nodes = Vec::new();
    grid.write(&tidy(&plans[depth], &all), &problem, &all, all.len(), &mut nodes);
    let depth_values = means.iter().map(|mean| mean * log.measure.sign()).collect();
    Grown {
        nodes,
        best_action: plans[0].action(&[], &[]),
        depth_values,
        scores: by_depth.swap_remove(depth),
    }
}
