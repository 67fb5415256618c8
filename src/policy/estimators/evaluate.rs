//! What a policy would have earned on a whole log.

use std::sync::Arc;

use super::costs::{ActionCosts, CostRule};
use super::outcome_model::{Folds, cross_fit};
use super::propensities::Candidate;
use super::{Comparison, Evaluation, Rewards, Sample};
use crate::base::error::Result;
use crate::base::options::{Cancellable, Given, options};
use crate::base::task::Pace;
use crate::base::typescript;
use crate::policy::log::Log;

typescript! {
    "/** An action as its log names it. */
export type ActionName = string | number;
/** A policy that needs no learning. */
export type SimplePolicy = 'logged' | 'uniform' | { action: ActionName };"
}

options! {
    /// The options that `ws.evaluate`, `ws.uplift` and `ws.findPolicy` share.
    pub struct PolicyControls("evaluate") {
        ..control: Cancellable,
        /// What taking each action costs, in the log's measure: a number or a column for each, or one
        /// column for all. Values are then net of it.
        #[tsify(type = "Record<string, number | string> | string")]
        action_costs: ActionCosts = ActionCosts::read,
        /// Called with the stage and the share done. If it throws, the call rejects with that.
        #[tsify(type = "(progress: PolicyProgress) => void")]
        on_progress: () = Given::ignore,
        /// The package passes it apart.
        #[serde(skip)]
        baseline: () = Given::ignore,
    }
}

impl Log {
    /// Each offer's outcome, from a model that did not see its decision. It is fitted only once.
    pub(crate) async fn predictions(&self, pace: &Pace) -> Result<&[f32]> {
        let mut predictions = Vec::new();
        if self.predictions.get().is_none() {
            predictions.resize(self.offers.len(), 0.0);
            let folds = Folds::usual(self, &Vec::from_iter(0..self.decisions.len()));
            cross_fit(self, &self.outcomes(), &folds, &mut predictions, pace).await?;
        }
        Ok(self.predictions.get_or_init(|| predictions))
    }
}

pub async fn evaluate(
    log: Arc<Log>,
    policy: Candidate,
    baseline: Option<Candidate>,
    costs: ActionCosts,
    pace: Pace,
) -> Result<Evaluation> {
    let asking = pace.stage("comparing", 0.0, 0.2);
    let untreated = baseline.as_ref().map_or(Ok(None), |it| it.action(&log))?;
    let (_, costs) = CostRule::learn(&log, &costs, untreated, &asking.part(0, 2)).await?;
    let (probabilities, mut warning) = policy.probabilities(&log, "The policy", &asking).await?;
    let mut other = None;
    if let Some(baseline) = baseline {
        let (probabilities, its_warning) =
            baseline.probabilities(&log, "The baseline", &asking).await?;
        (other, warning) = (Some(probabilities), warning.or(its_warning));
    }
    let all: Vec<usize> = (0..log.decisions.len()).collect();
    let predictions = log.predictions(&pace.stage("modelling", 0.2, 1.0)).await?;
    let sample = Sample::new(Rewards { log: &log, predictions, costs: &costs }, &all);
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
