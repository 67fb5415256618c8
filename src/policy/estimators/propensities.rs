//! What a policy would have done in each of a log's decisions.

use super::replay::replay;
use crate::bandit::Learner;
use crate::base::error::{Code, Error, Place, Result, Warning, WarningCode};
use crate::base::task::Pace;
use crate::policy::log::Log;
use crate::policy::model::Policy;

/// Any kind of policy that can be evaluated.
pub enum Candidate {
    Logged,
    Uniform,
    /// The actions that evaluation labels name.
    Labels,
    Action(String),
    /// The action whose name says that nothing was done.
    Control,
    /// One for each action, or for each decision one for each action or offer.
    Probabilities(Vec<f64>),
    Bandit(Box<Learner>),
    Learned(Box<Policy>),
}

pub enum Propensities {
    /// Only the chance of the action that was taken is known, and that is all that it takes.
    Logged,
    Uniform,
    /// For each decision, the offer that is sure, unless the policy wants what was not on offer.
    Sure(Vec<Option<u32>>),
    /// For each offer.
    Each(Vec<f64>),
    /// The same, from a bandit that learned other features than the log has.
    Mismatched(Vec<f64>, Warning),
}

impl Propensities {
    /// A decision's offers with their chances. The logged policy stands by the one that it took.
    pub fn of<'a>(
        &'a self,
        log: &Log,
        decision: usize,
    ) -> impl Iterator<Item = (usize, f64)> + use<'a> {
        let (offers, taken) = (log.offers_of(decision), log.decisions[decision].taken);
        let even = 1.0 / offers.len() as f64;
        offers.map(move |offer| match self {
            Self::Logged => (offer, (offer == taken as usize).into()),
            Self::Uniform => (offer, even),
            Self::Sure(choices) => (offer, (choices[decision] == Some(offer as u32)).into()),
            Self::Each(probabilities) | Self::Mismatched(probabilities, _) => {
                (offer, probabilities[offer])
            }
        })
    }

    /// The importance weight.
    pub fn weight(&self, log: &Log, decision: usize) -> f64 {
        let logged = log.decisions[decision];
        let chance =
            self.of(log, decision).find(|it| it.0 == logged.taken as usize).map_or(0.0, |it| it.1);
        if matches!(self, Self::Logged) { 1.0 } else { chance / logged.probability }
    }

    /// The same action, or one for each decision, wherever it is on offer.
    pub fn of_actions(log: &Log, action_of: impl Fn(usize) -> Option<usize>) -> Self {
        let offer = |at| log.offer_of(at, action_of(at)?).map(|offer| offer as u32);
        Self::Sure((0..log.decisions.len()).map(offer).collect())
    }
}

impl Candidate {
    /// As a baseline, the one action that it always takes, if it is that simple.
    pub fn action(&self, log: &Log) -> Result<Option<usize>> {
        match self {
            Self::Action(label) => log.require_action(label, "The baseline").map(Some),
            Self::Control => log.require_control().map(Some),
            _ => Ok(None),
        }
    }

    /// With a warning if the policy learned from this very log. Errors call it by its `role`.
    pub async fn probabilities(
        self,
        log: &Log,
        role: &str,
        pace: &Pace,
    ) -> Result<(Propensities, Option<Warning>)> {
        let (probabilities, has_seen_it) = match self {
            Self::Logged => (Propensities::Logged, false),
            Self::Uniform => (Propensities::Uniform, false),
            Self::Labels if log.decisions.iter().all(|it| it.named.is_some()) => {
                (Propensities::Sure(log.decisions.iter().map(|it| it.named).collect()), false)
            }
            Self::Labels => {
                let message = "The log has no evaluation labels, so name a policy, such as 'logged', 'uniform' or { action }.";
                return Err(Error::new(Code::BadParameter, message));
            }
            Self::Action(label) => {
                let action = log.require_action(&label, role)?;
                (Propensities::of_actions(log, |_| Some(action)), false)
            }
            Self::Control => {
                let action = log.require_control()?;
                (Propensities::of_actions(log, |_| Some(action)), false)
            }
            Self::Probabilities(given) => (Propensities::Each(lay_out(log, &given)?), false),
            Self::Bandit(mut learner) => replay(log, &mut learner, pace).await?,
            Self::Learned(policy) => (policy.probabilities(log, pace).await?, policy.has_seen(log)),
        };
        let message = "This policy learned from rows of this log, so these estimates flatter it. Evaluate it on later data.";
        Ok((probabilities, has_seen_it.then(|| Warning::new(WarningCode::SameLog, message))))
    }
}

fn lay_out(log: &Log, given: &[f64]) -> Result<Vec<f64>> {
    let count = log.actions.count();
    let is_shared = log.has_fixed_actions && given.len() == count;
    if !is_shared && given.len() != log.offers.len() {
        let (rows, offers) = (log.decisions.len(), log.offers.len());
        let message = format!(
            "probabilities has {} numbers, but the log's {rows} rows have {offers} actions in all. Give each row one for \
             each of its actions.",
            given.len()
        );
        return Err(Error::new(Code::BadParameter, message));
    }
    let mut probabilities = Vec::with_capacity(log.offers.len());
    for decision in 0..log.decisions.len() {
        let offers = log.offers_of(decision);
        let own = if is_shared { given } else { &given[offers.clone()] };
        let total: f64 = own.iter().sum();
        if !own.iter().all(|chance| (0.0..=1.0).contains(chance)) || (total - 1.0).abs() > 0.011 {
            let message = format!(
                "The probabilities at row index {decision} must each be from 0 to 1, and sum to 1."
            );
            return Err(Error::new(Code::BadValue, message).at(Place::Row(decision)));
        }
        let position = |offer: usize| {
            if log.has_fixed_actions { log.offers[offer] as usize } else { offer - offers.start }
        };
        probabilities.extend(offers.clone().map(|offer| own[position(offer)] / total));
    }
    Ok(probabilities)
}
