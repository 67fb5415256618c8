//! Learning policies on some rows, and judging them on the others.

use std::sync::Arc;

use serde::Serialize;
use tsify::Tsify;

use super::grow::{choose_columns, grow, leads};
use crate::base::error::{Result, Warning};
use crate::base::options::{Given, bad_parameter, options};
use crate::base::task::Pace;
use crate::boost::validation::hold_out;
use crate::policy::estimators::evaluate::{PolicyControls, cost_of_each};
use crate::policy::estimators::outcome_model::{OutcomeModel, cross_fit};
use crate::policy::estimators::propensities::{Candidate, Propensities};
use crate::policy::estimators::{Comparison, Evaluation, Rewards, Sample, Verdict};
use crate::policy::log::{Log, Measure};
use crate::policy::model::tree::{Notations, PolicyNode, leaves};
use crate::policy::model::{Policy, Rule, greedy};

const MIN_ROWS: usize = 20;

options! {
    /// How `ws.findPolicy` grows its tree.
    #[tsify(rename = "PolicySearchOptions")]
    pub struct FindOptions("findPolicy") {
        ..controls: PolicyControls,
        /// The deepest tree to try, from 0 to 6. The default is 3.
        max_depth: Option<usize> = |it| it.whole(0, 6),
        /// The depth to use, with no split pruned. By default cross-validation chooses one.
        depth: Option<usize> = |it| it.whole(0, 6),
        /// The fewest fitting rows in a leaf. The default is 1% of them, and at least 20 users' worth.
        min_leaf_size: Option<usize> = |it| it.count("rows"),
        /// The most bins or categories of a column that a split may use. The default is 64.
        max_bin: Option<usize> = |it| it.whole(2, 254),
        /// The share of rows, or of users, that is kept for comparing. The default is 0.4.
        holdout: Option<f64> = |it| it.number("a share from 0.1 to 0.9", |x| (0.1..=0.9).contains(&x)),
        /// Decides which rows are held out, and the folds. The default is 0.
        seed: i64 = Given::seed,
    }
}

/// Something of each policy that the one found is held against.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Candidates<T> {
    pub baseline: T,
    pub logged: T,
    pub uniform: T,
    /// Absent where action sets vary.
    pub best_action: Option<T>,
}

/// What each policy would have earned.
#[derive(Serialize, Tsify)]
pub struct PolicyValues {
    pub tree: Option<Evaluation>,
    pub boosted: Evaluation,
    #[serde(flatten)]
    pub candidates: Candidates<Evaluation>,
}

/// The parts of what `findPolicy` gives that are plain data.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct PolicyReport {
    pub measure: Measure,
    /// Whether the recommended policy beats the baseline.
    pub verdict: Verdict,
    /// The recommended policy against each of these. `bestAction` tells if personalising pays.
    pub comparisons: Candidates<Comparison>,
    /// Each policy on the held-out rows.
    pub values: PolicyValues,
    /// The best single action on the fitting rows. Absent, like the tree, where action sets vary.
    #[tsify(type = "ActionName | undefined")]
    pub best_action: Option<String>,
    /// The cross-validated value of a tree of each depth, from 0.
    pub depth_values: Vec<f64>,
    /// How many rows the policies were fitted on.
    pub fit_rows: usize,
    /// How many other rows they were compared on.
    pub held_out_rows: usize,
    /// What names the users, if the log has a `group`. No user has rows on both sides.
    pub group: Option<String>,
    /// How many users the fitting rows have, if the log has a `group`.
    pub fit_groups: Option<usize>,
    /// How many other users the held-out rows have.
    pub held_out_groups: Option<usize>,
    /// What must hold for the estimates to be right, in sentences.
    pub assumptions: Vec<String>,
    pub warnings: Vec<Warning>,
}

pub struct Found {
    pub tree: Option<Policy>,
    pub boosted: Policy,
    pub prefers_tree: bool,
    pub report: PolicyReport,
}

pub async fn find(
    log: Arc<Log>,
    options: FindOptions,
    baseline: Candidate,
    pace: Pace,
) -> Result<Found> {
    let (log, rows, seed) = (&*log, log.decisions.len(), options.seed);
    let users = log.repeats().map_or(rows, |groups| groups.count);
    if users < MIN_ROWS {
        return Err(bad_parameter(format!(
            "The log has {}. Finding a policy takes {MIN_ROWS}, and trusting one takes hundreds.",
            log.describe_count(users)
        )));
    }
    let (action_costs, modelling) =
        (cost_of_each(log, &options.controls.action_costs)?, pace.stage("modelling", 0.0, 0.5));
    let (baseline, overlap_with_training) =
        baseline.probabilities(log, "The baseline", &modelling.part(0, 100)).await?;
    let users = log.repeats().map(|groups| groups.of_decision.as_slice());
    let is_held = hold_out(&vec![0.0; rows], None, users, options.holdout.unwrap_or(0.4), seed);
    let (held_out, fitting): (Vec<usize>, Vec<usize>) = (0..rows).partition(|&at| is_held[at]);

    let mut predictions = vec![0.0; log.offers.len()];
    cross_fit(log, &fitting, seed, &mut predictions, &modelling.stage("modelling", 0.0, 0.7))
        .await?;
    let model = OutcomeModel::fit(log, &fitting, seed, &modelling.part(7, 10)).await?;
    model.predict(log, &held_out, &mut predictions, &modelling.part(9, 10)).await?;
    let rewards = Rewards { log, predictions: &predictions, action_costs: &action_costs };
    let boosted = greedy(log, |offer| rewards.predicted(offer));

    let mut warnings = Vec::from_iter(overlap_with_training);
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
    let prefers_tree = grown.as_ref().is_some_and(|grown| {
        !leads(&boosted_scores, &grown.scores, log.clusters(&fitting).as_ref(), 2.0)
    });

    let (sample, comparing) = (Sample::new(rewards, &held_out), pace.stage("comparing", 0.98, 1.0));
    let policy = |rule| Policy::new(log, rule);
    let (mut tree, mut tree_trial) = (None, None);
    if let Some(grown) = &mut grown {
        let unmeasured = policy(Rule::Tree(grown.nodes.clone()));
        let probabilities = unmeasured.probabilities(log, &comparing).await?;
        measure_leaves(
            &mut grown.nodes,
            &unmeasured.notations,
            rewards,
            &held_out,
            [&probabilities, &baseline],
            &comparing,
        )
        .await?;
        (tree, tree_trial) = (
            Some(policy(Rule::Tree(grown.nodes.clone()))),
            Some(sample.evaluate_policy(&probabilities)),
        );
    }
    let best_action = grown.as_ref().map(|grown| grown.best_action);
    let boosted_trial = sample.evaluate_policy(&boosted);
    comparing.pause(1, 2).await;
    let candidates = Candidates {
        baseline: sample.evaluate_policy(&baseline),
        logged: sample.evaluate_policy(&Propensities::Logged),
        uniform: sample.evaluate_policy(&Propensities::Uniform),
        best_action: best_action
            .map(|action| sample.evaluate_policy(&Propensities::of_actions(log, |_| Some(action)))),
    };
    let chosen = tree_trial.as_ref().filter(|_| prefers_tree).unwrap_or(&boosted_trial);
    let comparisons = candidates.map(|candidate| sample.compare(chosen, candidate));
    warnings.extend(chosen.doubts("For the policy found"));
    warnings.extend(candidates.baseline.doubts("For the baseline"));
    warnings.extend(comparisons.baseline.doubt());
    warnings.extend(log.warnings.iter().cloned());
    let report = PolicyReport {
        measure: log.measure,
        verdict: comparisons.baseline.verdict,
        comparisons,
        values: PolicyValues {
            tree: tree_trial.map(|trial| trial.evaluation),
            boosted: boosted_trial.evaluation,
            candidates: candidates.map(|candidate| candidate.evaluation.clone()),
        },
        best_action: best_action.map(|action| log.actions.label(action)),
        depth_values: grown.map(|grown| grown.depth_values).unwrap_or_default(),
        fit_rows: fitting.len(),
        held_out_rows: held_out.len(),
        group: log.groups.as_ref().map(|groups| groups.name.clone()),
        fit_groups: log.groups.as_ref().map(|_| log.count_users(&fitting)),
        held_out_groups: log.groups.as_ref().map(|_| log.count_users(&held_out)),
        assumptions: log.assumptions.clone(),
        warnings,
    };
    let boosted = policy(Rule::Boosted(Box::new(model), options.controls.action_costs));
    Ok(Found { tree, boosted, prefers_tree, report })
}

impl<T> Candidates<T> {
    fn map<U>(&self, convert: impl Fn(&T) -> U) -> Candidates<U> {
        let [baseline, logged, uniform] =
            [&self.baseline, &self.logged, &self.uniform].map(&convert);
        Candidates {
            baseline,
            logged,
            uniform,
            best_action: self.best_action.as_ref().map(convert),
        }
    }
}

/// Gives each leaf its gain over the baseline, on the held-out rows that reach it.
async fn measure_leaves(
    nodes: &mut [PolicyNode],
    notations: &Notations,
    rewards: Rewards<'_>,
    held_out: &[usize],
    policies: [&Propensities; 2],
    pace: &Pace,
) -> Result<()> {
    let log = rewards.log;
    let rows: Vec<usize> = held_out.iter().map(|&at| log.decisions[at].row as usize).collect();
    let places = leaves(nodes, notations, &log.contexts, &rows)?;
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
            let [tree, baseline] =
                policies.map(|probabilities| sample.evaluate_policy(probabilities));
            *gain = Some(sample.compare(&tree, &baseline).dr.times(log.measure.sign()));
        }
        pace.pause(0, 1).await;
    }
    Ok(())
}
