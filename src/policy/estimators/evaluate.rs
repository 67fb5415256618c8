//! What a policy would have earned on a whole log.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::outcome_model::cross_fit;
use super::propensities::Candidate;
use super::{Comparison, Evaluation, Rewards, Sample};
use crate::base::error::Result;
use crate::base::options::{Cancellable, Given, options};
use crate::base::task::Pace;
use crate::base::typescript;
use crate::policy::log::Log;

/// By the actions' labels.
pub type ActionCosts = BTreeMap<String, f64>;

typescript! {
    "/** An action as its log names it. */
export type ActionName = string | number;
/** A policy that needs no learning. */
export type SimplePolicy = 'logged' | 'uniform' | { action: ActionName };"
}

options! {
    /// The options that `ws.evaluate` and `ws.findPolicy` share.
    pub struct PolicyControls("evaluate") {
        ..control: Cancellable,
        /// What taking each action costs, in the log's measure. Values are then net of it.
        #[tsify(type = "Record<string, number>")]
        action_costs: ActionCosts = read_costs,
        /// Called with the stage and the share done. If it throws, the call rejects with that.
        #[tsify(type = "(progress: PolicyProgress) => void")]
        on_progress: () = Given::ignore,
        /// The package passes it apart.
        #[serde(skip)]
        baseline: () = Given::ignore,
    }
}

fn read_costs(given: Given) -> Result<ActionCosts> {
    let expected = "a plain object of finite numbers by action, such as { coupon: 2 }";
    given.by_name(expected, |it| it.value.as_f64().ok_or_else(|| it.refuse(expected)))
}

pub(crate) fn cost_of_each(log: &Log, given: &ActionCosts) -> Result<Vec<f64>> {
    let mut costs = vec![0.0; log.actions.count()];
    for (label, &cost) in given {
        costs[log.require_action(label, "actionCosts")?] =
            cost.clamp(f32::MIN.into(), f32::MAX.into());
    }
    Ok(costs)
}

pub async fn evaluate(
    log: Arc<Log>,
    policy: Candidate,
    baseline: Option<Candidate>,
    costs: ActionCosts,
    pace: Pace,
) -> Result<Evaluation> {
    let (action_costs, asking) = (cost_of_each(&log, &costs)?, pace.stage("comparing", 0.0, 0.2));
    let (probabilities, mut warning) = policy.probabilities(&log, "The policy", &asking).await?;
    let mut other = None;
    if let Some(baseline) = baseline {
        let (probabilities, its_warning) =
            baseline.probabilities(&log, "The baseline", &asking).await?;
        (other, warning) = (Some(probabilities), warning.or(its_warning));
    }
    let all: Vec<usize> = (0..log.decisions.len()).collect();
    let mut predictions = Vec::new();
    if log.predictions.get().is_none() {
        predictions.resize(log.offers.len(), 0.0);
        cross_fit(&log, &all, 0, &mut predictions, &pace.stage("modelling", 0.2, 1.0)).await?;
    }
    let predictions = log.predictions.get_or_init(|| predictions);
    let sample = Sample::new(Rewards { log: &log, predictions, action_costs: &action_costs }, &all);
    let trial = sample.evaluate_policy(&probabilities);
    let other = other.map(|probabilities| sample.evaluate_policy(&probabilities));
    let difference = other.as_ref().map(|other| sample.compare(&trial, other));
    let mut evaluation = trial.evaluation;
    evaluation.warnings.extend(other.iter().flat_map(|it| it.doubts("For the baseline")));
    evaluation.warnings.extend(difference.as_ref().and_then(Comparison::doubt));
    evaluation.warnings.extend(warning.into_iter().chain(log.warnings.iter().cloned()));
    evaluation.difference = difference;
    Ok(evaluation)
}
