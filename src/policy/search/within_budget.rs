//! Policies that keep to a budget: one that goes by each row's predicted gain, and a tree like it.

use super::budget::Budget;
use super::fitted::{BestAction, Crossed, Fitted, Search};
use super::grid::Grid;
use super::grow::{Design, choose_columns, most_important};
use super::pricing::{ENOUGH, Pricing};
use super::{Plan, Problem, best_of};
use crate::base::error::{Result, Warning, WarningCode, quote};
use crate::base::task::Pace;
use crate::model::Model;
use crate::policy::estimators::costs::Costs;
use crate::policy::estimators::diagnostics::MIN_EFFECTIVE_ROWS;
use crate::policy::estimators::gain_model::{GainModels, constant, join_outputs, predict_each};
use crate::policy::estimators::outcome_model::{OutcomeModel, draw_some};
use crate::policy::estimators::propensities::Propensities;
use crate::policy::estimators::{Rewards, Sample};
use crate::policy::log::Log;
use crate::policy::model::allocation::{Allocation, Prospects};
use crate::policy::model::boosted::Boosted;
use crate::policy::model::tree::{PolicyNode, leaves, notations_for};
use crate::table::Column;

/// The price is set, and the tree is shaped, on at most so many rows.
const MAX_ROWS: usize = 20_000;
const MAX_TREE_COLUMNS: usize = 8;

/// What one set of models makes of a budget. Setting it takes rows' columns, and no outcomes.
struct Allotted {
    allocation: Allocation,
    nodes: Vec<PolicyNode>,
    is_tree_enough: bool,
    best_action: (usize, f64),
}

struct Allotter<'a> {
    search: Search<'a>,
    budget: Budget,
    baseline: usize,
    sample: Vec<usize>,
    columns: Vec<&'a Column>,
}

impl Allotter<'_> {
    async fn prospects(
        &self,
        models: &[Model],
        decisions: &[usize],
        pace: &Pace,
    ) -> Result<Prospects> {
        let Search { log, costs, .. } = self.search;
        let gains = predict_each(models, log, decisions, pace).await?;
        let actions = Vec::from_iter((0..log.actions.count()).map(Some));
        Ok(Prospects::new(log, decisions, &actions, self.baseline, &gains, costs))
    }

    async fn allot(&self, models: &[Model], pace: &Pace) -> Result<Allotted> {
        let (Search { log, options, .. }, sample) = (self.search, &self.sample);
        let prospects = self.prospects(models, sample, &pace.part(0, 10)).await?;
        let users = log.clusters(sample).map_or(sample.len() as f64, |it| it.effective_count());
        let pricing = Pricing::new(&prospects, self.budget, self.baseline, users)?;

        let columns = most_important(self.columns.clone(), models, MAX_TREE_COLUMNS);
        let (grid, axes, codes) =
            Grid::new(log, &columns, sample, options.max_bin(), &pace.part(1, 10)).await;
        let leaf_size = options.min_leaf_size(log, self.search.fitting) as f64;
        let leaf_size =
            (leaf_size * sample.len() as f64 / self.search.fitting.len() as f64) as usize;
        let problem_of = |scores: &[f64]| {
            Problem::new(axes.clone(), codes.clone(), scores, prospects.actions, leaf_size)
        };
        let plans = pricing.plans(problem_of, options.deepest(), pace).await;
        let (most, best) = best_of(plans.iter().map(|it| it.0));
        let is_enough = |it: &&(f64, Plan)| options.depth.is_none() && it.0 >= ENOUGH * most;
        let (gain, plan) = plans.iter().find(is_enough).unwrap_or(&plans[best]);
        let (mut nodes, all) = (Vec::new(), Vec::from_iter(0..sample.len()));
        grid.write(plan, &problem_of(&prospects.gains), &all, all.len(), &mut nodes);
        Ok(Allotted {
            allocation: pricing.allocation,
            nodes,
            is_tree_enough: *gain >= ENOUGH * pricing.predicted_gain(),
            best_action: pricing.best_action(),
        })
    }

    fn at_random(&self, (action, share): (usize, f64)) -> [(usize, f64); 2] {
        [(action, share), (self.baseline, 1.0 - share)]
    }
}

/// A few lucky rows must not draw the whole budget, so such an action is given a sure loss.
fn rule_out_rare(gains: &mut GainModels, rewards: Rewards, baseline: usize) -> Option<Warning> {
    let (log, decisions) = (rewards.log, &gains.folds.decisions);
    let is_rare = |action| {
        let got = decisions.iter().copied().filter(|&at| log.action_taken(at) == action);
        (log.count_users(&Vec::from_iter(got)) as f64) < MIN_EFFECTIVE_ROWS
    };
    let rare = Vec::from_iter((0..log.actions.count()).filter(|&it| is_rare(it)));
    let loss = constant(Sample::new(rewards, decisions).any_difference()[0]);
    let others = (0..log.actions.count()).filter(|&it| it != baseline).enumerate();
    for (output, _) in others.filter(|it| rare.contains(&it.1) || rare.contains(&baseline)) {
        for models in gains.crossed.iter_mut().chain([&mut gains.whole]) {
            models[output] = loss.clone();
        }
    }
    let names = Vec::from_iter(rare.iter().map(|&it| quote(&log.actions.label(it)))).join(", ");
    let result = if rare.contains(&baseline) {
        "no row is treated"
    } else {
        "the budget goes to the others"
    };
    let message = format!("The log tried {names} under 30 times, so {result}.");
    (!rare.is_empty()).then(|| Warning::new(WarningCode::RareActions, message).counting(rare.len()))
}

fn add_chances(log: &Log, chances: &mut [f64], decision: usize, actions: &[(usize, f64)]) {
    for &(action, chance) in actions {
        log.offer_of(decision, action).inspect(|&offer| chances[offer] += chance);
    }
}

impl Search<'_> {
    pub async fn fit_within(&self, budget: Budget, baseline: usize, pace: &Pace) -> Result<Fitted> {
        let Self { log, fitting, options, .. } = *self;
        let (outcomes, predictions) =
            self.model_outcomes(Design::QUICK, &pace.stage("modelling", 0.0, 0.3)).await?;
        // Costs are known, so only what an action brings has to be learned.
        let rewards = Rewards { log, predictions: &predictions, costs: &Costs::free(log) };
        let learning = pace.stage("modelling", 0.3, 0.7);
        let mut gains =
            GainModels::fit(rewards, fitting, baseline, options.seed, &learning).await?;

        let mut warnings = Vec::from_iter(rule_out_rare(&mut gains, rewards, baseline));

        let allotter = Allotter {
            search: *self,
            budget,
            baseline,
            sample: draw_some(fitting, MAX_ROWS, options.seed),
            columns: choose_columns(log, outcomes.trees.as_slice(), &mut warnings),
        };
        let (searching, parts) = (pace.stage("searching", 0.7, 0.98), gains.folds.count + 1);
        let [mut boosted, mut tree, mut random, mut own_random] =
            [(); 4].map(|()| vec![0.0; log.offers.len()]);
        for (fold, models) in gains.crossed.iter().enumerate() {
            let (inside, pace) = (gains.folds.inside(fold), searching.part(fold, parts));
            let Allotted { allocation, nodes, best_action, .. } =
                allotter.allot(models, &pace).await?;
            let prospects = allotter.prospects(models, &inside, &pace).await?;
            let rows = Vec::from_iter(inside.iter().map(|&at| log.decisions[at].row as usize));
            let places = leaves(&nodes, &notations_for(&nodes, log), &log.contexts, &rows)?;
            for (row, (&at, place)) in inside.iter().zip(places).enumerate() {
                add_chances(log, &mut boosted, at, &allocation.chances(&prospects, row));
                add_chances(log, &mut random, at, &allotter.at_random(best_action));
                if let PolicyNode::Leaf { action, .. } = nodes[place] {
                    add_chances(log, &mut tree, at, &[(action, 1.0)]);
                }
            }
        }
        let Allotted { allocation, nodes, is_tree_enough, best_action } =
            allotter.allot(&gains.whole, &searching.part(parts - 1, parts)).await?;
        for at in 0..log.decisions.len() {
            add_chances(log, &mut own_random, at, &allotter.at_random(best_action));
        }
        let trees = Some(join_outputs(&gains.whole, log, baseline));
        let model = OutcomeModel { trees, offset: 0.0, scale: 1.0 };
        let whole = Boosted { model, costs: self.cost_rule.clone(), allocation: Some(allocation) };
        let best_action =
            BestAction { action: best_action.0, choices: Propensities::Each(own_random) };
        Ok(Fitted {
            predictions,
            boosted: Crossed { whole, choices: Propensities::Each(boosted) },
            tree: Some(Crossed { whole: nodes, choices: Propensities::Each(tree) }),
            best_action: Some(Crossed { whole: best_action, choices: Propensities::Each(random) }),
            depth_values: Vec::new(),
            is_tree_enough,
            warnings,
        })
    }
}
