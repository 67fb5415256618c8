//! What a policy would have earned on a whole log.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::outcome_model::cross_fit;
use super::propensities::Candidate;
use super::{Comparison, Evaluation, Rewards, Sample};
use crate::base::error::Result;
use crate::base::task::Pace;
use crate::policy::log::Log;

/// By the actions' labels.
pub type ActionCosts = BTreeMap<String, f64>;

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
    let (chances, mut warning) = policy.chances(&log, "The policy", &asking).await?;
    let mut other = None;
    if let Some(baseline) = baseline {
        let (chances, its_warning) = baseline.chances(&log, "The baseline", &asking).await?;
        (other, warning) = (Some(chances), warning.or(its_warning));
    }
    let all: Vec<usize> = (0..log.decisions.len()).collect();
    let mut predictions = Vec::new();
    if log.predictions.get().is_none() {
        predictions.resize(log.offers.len(), 0.0);
        cross_fit(&log, &all, 0, &mut predictions, &pace.stage("modelling", 0.2, 1.0)).await?;
    }
    let predictions = log.predictions.get_or_init(|| predictions);
    let sample = Sample::new(Rewards { log: &log, predictions, action_costs: &action_costs }, &all);
    let trial = sample.try_out(&chances);
    let other = other.map(|chances| sample.try_out(&chances));
    let difference = other.as_ref().map(|other| sample.compare(&trial, other));
    let mut evaluation = trial.evaluation;
    evaluation.warnings.extend(other.iter().flat_map(|it| it.doubts("For the baseline")));
    evaluation.warnings.extend(difference.as_ref().and_then(Comparison::doubt));
    evaluation.warnings.extend(warning.into_iter().chain(log.warnings.iter().cloned()));
    evaluation.difference = difference;
    Ok(evaluation)
}
