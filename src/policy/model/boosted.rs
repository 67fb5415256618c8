//! A policy that goes by the predictions of boosted trees.

use super::allocation::{Allocation, Prospects};
use crate::base::error::Result;
use crate::base::task::Pace;
use crate::model::{Classes, Model};
use crate::policy::estimators::costs::CostRule;
use crate::policy::estimators::outcome_model::{OutcomeModel, predict_contexts};
use crate::policy::estimators::propensities::Propensities;
use crate::policy::log::{Log, Measure};
use crate::policy::search::best_of;

/// It takes the action with the best predicted outcome, net of its cost.
#[derive(Clone)]
pub struct Boosted {
    /// Under a budget, its trees predict each action's gain over the baseline.
    pub model: OutcomeModel,
    pub costs: CostRule,
    pub allocation: Option<Allocation>,
}

impl Boosted {
    /// That of the outcomes, and that of the costs.
    pub fn models(&self) -> [Option<&Model>; 2] {
        [self.model.trees.as_ref(), self.costs.model.as_ref().and_then(|it| it.trees.as_ref())]
    }

    /// Some may come twice.
    pub fn columns(&self) -> impl Iterator<Item = String> {
        let models =
            self.models().into_iter().flatten().filter(|it| !it.features[0].is_placeholder());
        models
            .flat_map(Model::column_names)
            .chain(self.costs.columns.values().map(|it| it.name.clone()))
    }

    /// `actions` are its own.
    pub async fn probabilities(
        &self,
        log: &Log,
        actions: Option<&Classes>,
        measure: Measure,
        pace: &Pace,
    ) -> Result<Propensities> {
        let own = actions.map(|it| numbers_in(log, it));
        let all = Vec::from_iter(0..log.decisions.len());
        let costs = self.costs.costs_in(log, &pace.part(0, 4)).await?;
        if let (Some(model), Some(allocation), Some(own)) =
            (&self.model.trees, &self.allocation, &own)
        {
            let gains = predict_contexts(model, log, &all, pace).await?;
            let prospects = Prospects::new(log, &all, own, allocation.baseline, &gains, &costs);
            let mut chances = vec![0.0; log.offers.len()];
            for at in 0..log.decisions.len() {
                for (action, chance) in allocation.chances(&prospects, at) {
                    let offer = own[action].and_then(|action| log.offer_of(at, action));
                    offer.inspect(|&offer| chances[offer] += chance);
                }
            }
            return Ok(Propensities::Each(chances));
        }
        let mut outcomes = vec![0.0; log.offers.len()];
        self.model.predict(log, &all, &mut outcomes, pace).await?;
        // Of a fixed set, it takes no action that it does not know.
        let mut is_known = vec![own.is_none(); log.actions.count()];
        own.into_iter().flatten().flatten().for_each(|action| is_known[action] = true);
        Ok(greedy(log, |offer| match is_known[log.offers[offer] as usize] {
            true => measure.sign() * f64::from(outcomes[offer]) - costs.of_offer(log, offer),
            false => f64::NEG_INFINITY,
        }))
    }
}

/// The log's number for each of a policy's actions.
fn numbers_in(log: &Log, actions: &Classes) -> Vec<Option<usize>> {
    (0..actions.count()).map(|it| log.find_action(&actions.label(it))).collect()
}

/// Always the first of the offers with the most appeal, unless none has any.
pub fn greedy(log: &Log, appeal: impl Fn(usize) -> f64) -> Propensities {
    let best = |decision| {
        let offers = log.offers_of(decision);
        let (most, position) = best_of(offers.clone().map(&appeal));
        (most > f64::NEG_INFINITY).then_some((offers.start + position) as u32)
    };
    Propensities::Sure((0..log.decisions.len()).map(best).collect())
}
