//! Learning policies on some rows, and judging them on the others.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::grow::{choose_columns, grow, leads};
use crate::base::error::{Code, Error, Result, Warning};
use crate::base::task::Pace;
use crate::boost::validation::hold_out;
use crate::policy::estimators::evaluate::{ActionCosts, cost_of_each};
use crate::policy::estimators::outcome_model::{OutcomeModel, cross_fit};
use crate::policy::estimators::propensities::{Candidate, Propensities};
use crate::policy::estimators::{Comparison, Evaluation, Rewards, Sample};
use crate::policy::log::{Log, Measure};
use crate::policy::model::tree::{Notations, PolicyNode, leaves};
use crate::policy::model::{Policy, Rule, greedy};

const MIN_ROWS: usize = 20;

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
pub struct Candidates<T> {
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
    pub comparisons: Candidates<Comparison>,
    pub rival_values: Candidates<Evaluation>,
    pub tree_value: Option<Evaluation>,
    pub boosted_value: Evaluation,
    pub best_action: Option<usize>,
    pub depth_values: Vec<f64>,
    pub fit_rows: usize,
    pub held_out_rows: usize,
    pub group: Option<String>,
    pub fit_groups: Option<usize>,
    pub held_out_groups: Option<usize>,
    pub warnings: Vec<Warning>,
}

impl FindOptions {
    fn check(&self, log: &Log) -> Result<()> {
        let users = log.repeats().map_or(log.decisions.len(), |groups| groups.count);
        let problem = if self.max_depth.max(self.depth) > Some(6) {
            "maxDepth and depth must be from 0 to 6.".to_owned()
        } else if self.max_bin.is_some_and(|bins| !(2..=254).contains(&bins)) {
            "maxBin must be from 2 to 254.".to_owned()
        } else if self.holdout.is_some_and(|share| !(0.1..=0.9).contains(&share)) {
            "holdout must be a share from 0.1 to 0.9.".to_owned()
        } else if users < MIN_ROWS {
            format!(
                "The log has {}. Finding a policy takes {MIN_ROWS}, and trusting one takes hundreds.",
                log.describe_count(users)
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
    options.check(log)?;
    let (action_costs, modelling) =
        (cost_of_each(log, &options.action_costs)?, pace.stage("modelling", 0.0, 0.5));
    let (baseline, overlap_with_training) =
        baseline.chances(log, "The baseline", &modelling.part(0, 100)).await?;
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
        let chances = unmeasured.chances(log, &comparing).await?;
        measure_leaves(
            &mut grown.nodes,
            &unmeasured.notations,
            rewards,
            &held_out,
            [&chances, &baseline],
            &comparing,
        )
        .await?;
        (tree, tree_trial) =
            (Some(policy(Rule::Tree(grown.nodes.clone()))), Some(sample.try_out(&chances)));
    }
    let best_action = grown.as_ref().map(|grown| grown.best_action);
    let boosted_trial = sample.try_out(&boosted);
    comparing.pause(1, 2).await;
    let candidates = Candidates {
        baseline: sample.try_out(&baseline),
        logged: sample.try_out(&Propensities::Logged),
        uniform: sample.try_out(&Propensities::Uniform),
        best_action: best_action
            .map(|action| sample.try_out(&Propensities::of_actions(log, |_| Some(action)))),
    };
    let chosen = tree_trial.as_ref().filter(|_| prefers_tree).unwrap_or(&boosted_trial);
    let comparisons = candidates.map(|rival| sample.compare(chosen, rival));
    warnings.extend(chosen.doubts("For the policy found"));
    warnings.extend(candidates.baseline.doubts("For the baseline"));
    warnings.extend(comparisons.baseline.doubt());
    warnings.extend(log.warnings.iter().cloned());
    Ok(Found {
        comparisons,
        rival_values: candidates.map(|rival| rival.evaluation.clone()),
        boosted: Some(policy(Rule::Boosted(Box::new(model), options.action_costs))),
        tree_value: tree_trial.map(|trial| trial.evaluation),
        boosted_value: boosted_trial.evaluation,
        depth_values: grown.map(|grown| grown.depth_values).unwrap_or_default(),
        measure: log.measure,
        fit_rows: fitting.len(),
        held_out_rows: held_out.len(),
        group: log.groups.as_ref().map(|groups| groups.name.clone()),
        fit_groups: log.groups.as_ref().map(|_| log.count_users(&fitting)),
        held_out_groups: log.groups.as_ref().map(|_| log.count_users(&held_out)),
        tree,
        prefers_tree,
        best_action,
        warnings,
    })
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
            let [tree, baseline] = policies.map(|chances| sample.try_out(chances));
            *gain = Some(sample.compare(&tree, &baseline).dr.times(log.measure.sign()));
        }
        pace.pause(0, 1).await;
    }
    Ok(())
}
