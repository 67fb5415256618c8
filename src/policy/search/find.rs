//! Learning policies, and judging each row by one that did not see it.

use std::sync::Arc;

use serde::Serialize;
use tsify::Tsify;

use super::FindOptions;
use super::budget::BudgetUse;
use super::fitted::{Fitted, Search};
use super::judge::Judge;
use crate::base::error::{Result, Warning};
use crate::base::options::bad_parameter;
use crate::base::task::Pace;
use crate::boost::validation::hold_out;
use crate::policy::estimators::costs::{ActionCosts, CostRule, Costs};
use crate::policy::estimators::gain_model::require_same_actions;
use crate::policy::estimators::instability::of_choosing;
use crate::policy::estimators::propensities::{Candidate, Propensities};
use crate::policy::estimators::{Comparison, Evaluation, Rewards, Sample, Verdict};
use crate::policy::log::{Log, Measure};
use crate::policy::model::{Policy, Rule};

const MIN_ROWS: usize = 20;

/// Something of each policy that the one found is held against.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Candidates<T> {
    pub baseline: T,
    pub logged: T,
    pub uniform: T,
    /// Under a budget, it goes to rows drawn at random. Absent where action sets vary.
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
    /// Each policy's value, with every row judged by a fit that did not see it.
    pub values: PolicyValues,
    /// The best single action. Absent, like the tree, where action sets vary.
    #[tsify(type = "ActionName | undefined")]
    pub best_action: Option<String>,
    /// The cross-validated value of a tree of each depth, from 0. Empty under a budget.
    pub depth_values: Vec<f64>,
    /// Present if a `budget` was given.
    pub budget: Option<BudgetUse>,
    /// How many rows the policies were fitted on: all, unless `holdout` was given.
    pub fit_rows: usize,
    /// How many rows they were compared on, which by default are all too.
    pub held_out_rows: usize,
    /// What names the users, if the log has a `group`. No fit judges a user that it saw.
    pub group: Option<String>,
    /// How many users the fitting rows have, if the log has a `group`.
    pub fit_groups: Option<usize>,
    /// How many users the compared rows have.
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
    let (asking, given) = (pace.stage("modelling", 0.0, 0.02), &options.controls.action_costs);
    let untreated = baseline.action(log)?;
    let budget = match (options.budget, untreated) {
        (None, _) => None,
        (Some(budget), _) if budget.limits_cost && matches!(given, ActionCosts::Free) => {
            return Err(bad_parameter("A budget of cost needs actionCosts, as in { coupon: 2 }."));
        }
        (Some(budget), Some(untreated)) => {
            require_same_actions(log, "A budget").map(|()| Some((budget, untreated)))?
        }
        (Some(_), None) => {
            return Err(bad_parameter(
                "With a budget, baseline must be the action of those who are not treated, as in { action: 'none' }.",
            ));
        }
    };
    let (cost_rule, costs) = CostRule::learn(log, given, untreated, &asking).await?;
    let (baseline, overlap_with_training) =
        baseline.probabilities(log, "The baseline", &asking).await?;
    let users = log.repeats().map(|groups| groups.of_decision.as_slice());
    let is_held = options.holdout.map(|share| hold_out(&vec![0.0; rows], None, users, share, seed));
    let (held_out, fitting): (Vec<usize>, Vec<usize>) =
        (0..rows).partition(|&at| is_held.as_ref().is_some_and(|it| it[at]));
    let search = Search {
        log,
        options: &options,
        cost_rule: &cost_rule,
        costs: &costs,
        fitting: &fitting,
        held_out: &held_out,
    };
    let Fitted {
        predictions,
        boosted,
        tree,
        best_action,
        depth_values,
        is_tree_enough,
        mut warnings,
    } = match budget {
        Some((budget, untreated)) => search.fit_within(budget, untreated, &pace).await?,
        None => search.fit_freely(&pace).await?,
    };

    let (comparing, free) = (pace.stage("comparing", 0.98, 1.0), Costs::free(log));
    let is_net = options.budget.is_none_or(|it| it.is_net);
    let rewards =
        Rewards { log, predictions: &predictions, costs: if is_net { &costs } else { &free } };
    let judged = if held_out.is_empty() { &fitting } else { &held_out };
    let judge = Judge {
        sample: Sample::new(rewards, judged),
        plain: best_action.as_ref().map(|it| [&it.choices, &it.whole.choices]),
        is_cross_fitted: held_out.is_empty(),
    };
    let boosted_policy = Policy::new(log, Rule::Boosted(Box::new(boosted.whole)));
    let boosted_choices = [&boosted.choices, &boosted_policy.probabilities(log, &comparing).await?];
    let mut tree_policy = tree.as_ref().map(|it| Policy::new(log, Rule::Tree(it.whole.clone())));
    let mut own_choices = None;
    if let (Some(tree), Some(policy)) = (&tree, &mut tree_policy) {
        let own = own_choices.insert(policy.probabilities(log, &comparing).await?);
        let choices = judge.judged([&tree.choices, own]);
        policy.rule = Rule::Tree(
            judge.measure_leaves(tree.whole.clone(), choices, &baseline, &comparing).await?,
        );
    }
    let tree_choices =
        tree.as_ref().zip(own_choices.as_ref()).map(|(tree, own)| [&tree.choices, own]);
    // A tree can be read, so the boosted policy must be clearly better.
    let prefers_tree = tree.as_ref().is_some_and(|tree| {
        let (lead, variance) = Sample::new(rewards, &fitting).lead(&boosted.choices, &tree.choices);
        is_tree_enough && lead <= 2.0 * (variance + of_choosing(lead, variance)).sqrt()
    });

    let (sample, boosted_trial) = (&judge.sample, judge.evaluate(boosted_choices));
    let tree_trial = tree_choices.map(|it| judge.evaluate(it));
    comparing.pause(1, 2).await;
    let candidates = Candidates {
        baseline: sample.evaluate_policy(&baseline),
        logged: sample.evaluate_policy(&Propensities::Logged),
        uniform: sample.evaluate_policy(&Propensities::Uniform),
        best_action: judge.plain.map(|it| judge.evaluate(it)),
    };
    let chosen = tree_trial.as_ref().filter(|_| prefers_tree).unwrap_or(&boosted_trial);
    let comparisons = candidates.map(|candidate| sample.compare(chosen, candidate));
    let [_, recommended] = tree_choices.filter(|_| prefers_tree).unwrap_or(boosted_choices);
    let (budget, unused) =
        budget.map(|(it, untreated)| it.measure(log, &costs, untreated, recommended)).unzip();
    warnings.extend(overlap_with_training.into_iter().chain(unused.flatten()));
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
        best_action: best_action.as_ref().map(|it| log.actions.label(it.whole.action)),
        depth_values,
        budget,
        fit_rows: fitting.len(),
        held_out_rows: judged.len(),
        group: log.groups.as_ref().map(|groups| groups.name.clone()),
        fit_groups: log.groups.as_ref().map(|_| log.count_users(&fitting)),
        held_out_groups: log.groups.as_ref().map(|_| log.count_users(judged)),
        assumptions: log.assumptions.clone(),
        warnings,
    };
    Ok(Found { tree: tree_policy, boosted: boosted_policy, prefers_tree, report })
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
