//! The policies that a search fits, each with the choices of its folds' own.

use super::FindOptions;
use super::grow::{Design, choose_columns, grow};
use crate::base::error::{Result, Warning};
use crate::base::task::Pace;
use crate::policy::estimators::Rewards;
use crate::policy::estimators::costs::{CostRule, Costs};
use crate::policy::estimators::outcome_model::{
    MAX_NUISANCE_ROWS, OutcomeModel, cross_fit, draw_some,
};
use crate::policy::estimators::propensities::Propensities;
use crate::policy::log::Log;
use crate::policy::model::boosted::{Boosted, greedy};
use crate::policy::model::tree::PolicyNode;

/// What a search is to learn from.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub log: &'a Log,
    pub options: &'a FindOptions,
    pub cost_rule: &'a CostRule,
    pub costs: &'a Costs,
    pub fitting: &'a [usize],
    /// Empty unless the user has asked for some.
    pub held_out: &'a [usize],
}

/// What was fitted on all the fitting rows, and what each of those rows got from fits without it.
pub struct Crossed<T> {
    pub whole: T,
    pub choices: Propensities,
}

/// The best action for everyone, or under a budget for a share that is drawn at random.
pub struct BestAction {
    pub action: usize,
    pub choices: Propensities,
}

pub struct Fitted {
    /// Each offer's outcome, from a model that did not see its decision.
    pub predictions: Vec<f32>,
    pub boosted: Crossed<Boosted>,
    /// Absent, like the best action, where action sets vary.
    pub tree: Option<Crossed<Vec<PolicyNode>>>,
    pub best_action: Option<Crossed<BestAction>>,
    pub depth_values: Vec<f64>,
    /// Under a budget, no tree may come near what the boosted policy is predicted to gain.
    pub is_tree_enough: bool,
    pub warnings: Vec<Warning>,
}

impl Search<'_> {
    /// Also gives the predictions of [`Fitted`].
    pub async fn model_outcomes(
        &self,
        design: Design,
        pace: &Pace,
    ) -> Result<(OutcomeModel, Vec<f32>)> {
        let (log, outcomes) = (self.log, self.log.outcomes());
        let [mut predictions, mut own] = [(); 2].map(|()| vec![0.0; log.offers.len()]);
        for (repeat, folds) in design.folds(log, self.fitting, self.options.seed).enumerate() {
            let pace = pace.stage("modelling", 0.0, 0.75).part(repeat, design.repeats);
            cross_fit(log, &outcomes, &folds, &mut own, &pace).await?;
            predictions
                .iter_mut()
                .zip(&own)
                .for_each(|(mean, it)| *mean += it / design.repeats as f32);
        }
        let (seed, pace) = (self.options.seed, pace.part(3, 4));
        // Only with no budget is this model a policy.
        let most = if self.options.budget.is_some() { MAX_NUISANCE_ROWS } else { usize::MAX };
        let model =
            OutcomeModel::fit(log, &outcomes, &draw_some(self.fitting, most, seed), seed, &pace)
                .await?;
        model.predict(log, self.held_out, &mut predictions, &pace).await?;
        Ok((model, predictions))
    }

    /// With no budget.
    pub async fn fit_freely(&self, pace: &Pace) -> Result<Fitted> {
        let (log, design) = (self.log, Design::for_search(self.log, self.fitting.len()));
        let (model, predictions) =
            self.model_outcomes(design, &pace.stage("modelling", 0.0, 0.5)).await?;
        let rewards = Rewards { log, predictions: &predictions, costs: self.costs };
        let choices = greedy(log, |offer| rewards.predicted(offer));
        let (mut tree, mut best_action, mut depth_values, mut warnings) = Default::default();
        if log.has_fixed_actions {
            let columns = choose_columns(log, model.trees.as_slice(), &mut warnings);
            let searching = pace.stage("searching", 0.5, 0.98);
            let grown =
                grow(rewards, &columns, self.fitting, design, self.options, &searching).await;
            (tree, best_action, depth_values) =
                (Some(grown.tree), Some(grown.best_action), grown.depth_values);
        }
        let whole = Boosted { model, costs: self.cost_rule.clone(), allocation: None };
        let boosted = Crossed { whole, choices };
        Ok(Fitted {
            predictions,
            boosted,
            tree,
            best_action,
            depth_values,
            is_tree_enough: true,
            warnings,
        })
    }
}
