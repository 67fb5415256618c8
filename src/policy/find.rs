//! Learning policies on some rows, and judging them on the others.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::chances::{Candidate, Chances};
use super::chooser::{Policy, Rule, greedy};
use super::evaluate::{ActionCosts, cost_of_each};
use super::grid::Grid;
use super::log::{Log, Measure};
use super::outcome_model::{FOLDS, OutcomeModel, cross_fit, folds};
use super::sample::{Comparison, Evaluation, Rewards, Sample, Trial};
use super::search::{Plan, Problem, best_of};
use super::tree::{PolicyNode, leaves};
use crate::boost::hold_out;
use crate::error::{Code, Error, Result, Warning, plural};
use crate::table::{Column, ColumnType};
use crate::task::Pace;

const LEAST_ROWS: usize = 20;
/// The search's time grows with the square of this.
const MOST_COLUMNS: usize = 64;

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct FindOptions {
    pub max_depth: Option<usize>,
    pub depth: Option<usize>,
    pub min_leaf_size: Option<usize>,
    pub max_bin: Option<usize>,
    pub holdout: Option<f64>,
    pub seed: i64,
    pub action_costs: ActionCosts,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Rivals<T> {
    pub baseline: T,
    pub logged: T,
    pub uniform: T,
    pub best_action: Option<T>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Found {
    #[serde(skip)]
    pub tree: Option<Policy>,
    #[serde(skip)]
    pub boosted: Option<Policy>,
    pub prefers_tree: bool,
    pub measure: Measure,
    pub comparisons: Rivals<Comparison>,
    pub rival_values: Rivals<Evaluation>,
    pub tree_value: Option<Evaluation>,
    pub boosted_value: Evaluation,
    pub best_action: Option<usize>,
    pub depth_values: Vec<f64>,
    pub fit_rows: usize,
    pub held_out_rows: usize,
    pub warnings: Vec<Warning>,
}

/// What the search found on the fitting rows.
struct Grown {
    nodes: Vec<PolicyNode>,
    best_action: usize,
    depth_values: Vec<f64>,
    /// Each fitting row's score under a tree of the chosen depth that did not see it.
    scores: Vec<f64>,
}

impl FindOptions {
    fn check(&self, rows: usize) -> Result<()> {
        let problem = if self.max_depth.max(self.depth) > Some(6) {
            "maxDepth and depth must be from 0 to 6.".to_owned()
        } else if self.max_bin.is_some_and(|bins| !(2..=254).contains(&bins)) {
            "maxBin must be from 2 to 254.".to_owned()
        } else if self.holdout.is_some_and(|share| !(0.1..=0.9).contains(&share)) {
            "holdout must be a share from 0.1 to 0.9.".to_owned()
        } else if rows < LEAST_ROWS {
            format!(
                "The log has {}. Finding a policy takes {LEAST_ROWS}, and trusting one takes hundreds.",
                plural(rows, "row")
            )
        } else {
            return Ok(());
        };
        Err(Error::new(Code::BadParameter, problem))
    }
}

pub async fn find(
    log: Arc<Log>,
    options: FindOptions,
    baseline: Candidate,
    pace: Pace,
) -> Result<Found> {
    let (log, rows, seed) = (&*log, log.decisions.len(), options.seed);
    options.check(rows)?;
    let (action_costs, modelling) =
        (cost_of_each(log, &options.action_costs)?, pace.stage("modelling", 0.0, 0.5));
    let (baseline, flattery) = baseline.chances(log, &modelling.part(0, 100)).await?;
    let is_held = hold_out(&vec![0.0; rows], None, options.holdout.unwrap_or(0.4), seed);
    let (held_out, fitting): (Vec<usize>, Vec<usize>) = (0..rows).partition(|&at| is_held[at]);

    let mut predictions = vec![0.0; log.offers.len()];
    cross_fit(log, &fitting, seed, &mut predictions, &modelling.stage("modelling", 0.0, 0.7))
        .await?;
    let model = OutcomeModel::fit(log, &fitting, seed, &modelling.part(7, 10)).await?;
    model.predict(log, &held_out, &mut predictions, &modelling.part(9, 10)).await?;
    let rewards = Rewards { log, predictions: &predictions, action_costs: &action_costs };
    let boosted = greedy(log, |offer| rewards.predicted(offer));

    let mut warnings = Vec::from_iter(flattery);
    let mut grown = None;
    if log.has_fixed_actions {
        let columns = choose_columns(log, &model, &mut warnings);
        grown = Some(
            grow(rewards, &columns, &fitting, &options, &pace.stage("searching", 0.5, 0.98)).await,
        );
    }
    let score = |&at: &usize| {
        boosted.of(log, at).map(|(offer, chance)| chance * rewards.score(at, offer)).sum::<f64>()
    };
    let boosted_scores: Vec<f64> =
        fitting.iter().map(|at| f64::from(log.decisions[*at].weight) * score(at)).collect();
    // A tree can be read, so the boosted policy must be clearly better.
    let prefers_tree =
        grown.as_ref().is_some_and(|grown| !leads(&boosted_scores, &grown.scores, 2.0));

    let (sample, comparing) = (Sample::new(rewards, &held_out), pace.stage("comparing", 0.98, 1.0));
    let (actions, fingerprint) =
        (log.has_fixed_actions.then(|| log.actions.clone()), log.fingerprint());
    let policy =
        |rule| Policy { measure: log.measure, actions: actions.clone(), fingerprint, rule };
    let (mut tree, mut tree_trial) = (None, None);
    if let Some(grown) = &mut grown {
        let chances = policy(Rule::Tree(grown.nodes.clone())).chances(log, &comparing).await?;
        measure_leaves(&mut grown.nodes, rewards, &held_out, [&chances, &baseline], &comparing)
            .await?;
        (tree, tree_trial) =
            (Some(policy(Rule::Tree(grown.nodes.clone()))), Some(sample.try_out(&chances)));
    }
    let best_action = grown.as_ref().map(|grown| grown.best_action);
    let boosted_trial = sample.try_out(&boosted);
    comparing.pause(1, 2).await;
    let rivals = Rivals {
        baseline: sample.try_out(&baseline),
        logged: sample.try_out(&Chances::Logged),
        uniform: sample.try_out(&Chances::Uniform),
        best_action: best_action
            .map(|action| sample.try_out(&Chances::of_actions(log, |_| Some(action)))),
    };
    let chosen = tree_trial.as_ref().filter(|_| prefers_tree).unwrap_or(&boosted_trial);
    let weakness = |trial: &Trial, whose: &str| {
        trial
            .evaluation
            .warnings
            .iter()
            .find(|it| it.code == "weak-log")
            .cloned()
            .map(|it| it.about(whose))
    };
    warnings.extend(
        weakness(chosen, "For the policy found")
            .into_iter()
            .chain(weakness(&rivals.baseline, "For the baseline")),
    );
    warnings.extend(log.warnings.iter().cloned());
    Ok(Found {
        comparisons: rivals.map(|rival| sample.compare(chosen, rival)),
        rival_values: rivals.map(|rival| rival.evaluation.clone()),
        boosted: Some(policy(Rule::Boosted(Box::new(model), options.action_costs))),
        tree_value: tree_trial.map(|trial| trial.evaluation),
        boosted_value: boosted_trial.evaluation,
        depth_values: grown.map(|grown| grown.depth_values).unwrap_or_default(),
        measure: log.measure,
        fit_rows: fitting.len(),
        held_out_rows: held_out.len(),
        tree,
        prefers_tree,
        best_action,
        warnings,
    })
}

impl<T> Rivals<T> {
    fn map<U>(&self, convert: impl Fn(&T) -> U) -> Rivals<U> {
        let [baseline, logged, uniform] =
            [&self.baseline, &self.logged, &self.uniform].map(&convert);
        Rivals { baseline, logged, uniform, best_action: self.best_action.as_ref().map(convert) }
    }
}

/// Whether the first scores' mean is above the second's by so many standard errors.
fn leads(first: &[f64], second: &[f64], errors: f64) -> bool {
    let (differences, rows) = (first.iter().zip(second).map(|(a, b)| a - b), first.len() as f64);
    let mean = differences.clone().sum::<f64>() / rows;
    mean > errors * differences.map(|it| (it - mean) * (it - mean)).sum::<f64>().sqrt() / rows
}

/// Dates are left out: a rule on one would rarely hold later, and could not be written as plain SQL.
fn choose_columns<'a>(
    log: &'a Log,
    model: &OutcomeModel,
    warnings: &mut Vec<Warning>,
) -> Vec<&'a Column> {
    let mut columns: Vec<&Column> =
        log.context_columns().filter(|it| it.kind != ColumnType::Date).collect();
    if columns.len() > MOST_COLUMNS {
        let gains: std::collections::BTreeMap<&str, f64> = model
            .trees
            .iter()
            .flat_map(|it| it.importance())
            .map(|it| (it.column, it.total_gain))
            .collect();
        let gain = |column: &Column| gains.get(column.name.as_str()).copied().unwrap_or(0.0);
        columns.sort_by(|a, b| gain(b).total_cmp(&gain(a)));
        let message = format!(
            "Of {} columns, the tree may use the {MOST_COLUMNS} that best predict the outcome.",
            columns.len()
        );
        warnings.push(Warning::new("many-columns", message));
        columns.truncate(MOST_COLUMNS);
    }
    columns
}

async fn grow(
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
    let min_leaf_size = options.min_leaf_size.unwrap_or((fitting.len() / 100).max(20));
    let problem = Problem::new(axes, codes, &scores, count, min_leaf_size);
    let (all, most) =
        (Vec::from_iter(0..fitting.len()), options.depth.or(options.max_depth).unwrap_or(3));

    let mut by_depth = vec![vec![0.0; all.len()]; most + 1];
    for (fold, (outside, inside)) in folds(&all, options.seed).into_iter().enumerate() {
        for (plan, earned) in problem
            .ladder(&outside, most, &pace.part(fold, FOLDS + 1))
            .await
            .iter()
            .zip(&mut by_depth)
        {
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
        !leads(&by_depth[best], &by_depth[depth], if depth == 0 { 2.0 } else { 1.0 })
    };
    let depth = options.depth.or((0..best).find(is_enough)).unwrap_or(best);

    let ladder: Vec<Plan> = problem.ladder(&all, depth, &pace.part(FOLDS, FOLDS + 1)).await;
    let mut nodes = Vec::new();
    grid.write(&ladder[depth], &problem, &all, all.len(), &mut nodes);
    let depth_values = means.iter().map(|mean| mean * log.measure.sign()).collect();
    Grown {
        nodes,
        best_action: ladder[0].action(&[], &[]),
        depth_values,
        scores: by_depth.swap_remove(depth),
    }
}

/// Gives each leaf its gain over the baseline, on the held-out rows that reach it.
async fn measure_leaves(
    nodes: &mut [PolicyNode],
    rewards: Rewards<'_>,
    held_out: &[usize],
    policies: [&Chances; 2],
    pace: &Pace,
) -> Result<()> {
    let log = rewards.log;
    let rows: Vec<usize> = held_out.iter().map(|&at| log.decisions[at].row as usize).collect();
    let places = leaves(nodes, &log.contexts, &rows)?;
    for (id, node) in nodes.iter_mut().enumerate() {
        let members: Vec<usize> = held_out
            .iter()
            .zip(&places)
            .filter(|(_, place)| **place == id)
            .map(|(&at, _)| at)
            .collect();
        if let PolicyNode::Leaf { gain, .. } = node
            && !members.is_empty()
        {
            let sample = Sample::new(rewards, &members);
            let [tree, baseline] = policies.map(|chances| sample.try_out(chances));
            *gain = Some(sample.compare(&tree, &baseline).dr.times(log.measure.sign()));
        }
        pace.pause(0, 1).await;
    }
    Ok(())
}
