//! Keeping to a budget, row by row.
//!
//! The budget has a price. A row gets the action that gains most after paying that price for what
//! it takes of the budget, and the price is the lowest at which the rows together keep to it.

use serde::{Deserialize, Serialize};

use crate::policy::estimators::costs::Costs;
use crate::policy::log::Log;
use crate::policy::search::best_of;

/// Stored by position in a policy's file.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Allocation {
    /// The action that treats nobody.
    pub baseline: usize,
    /// Whether the budget is of costs, and not of rows.
    pub limits_cost: bool,
    /// Whether costs are taken from the gains too.
    pub is_net: bool,
    /// The price, and one just below it at which many rows that look alike change at once.
    pub prices: [f64; 2],
    /// The share of rows that are drawn to pay the lower price.
    pub drawn: f64,
}

/// What each action would gain and cost, row by row. One that is not on offer gains minus infinity.
pub struct Prospects {
    pub actions: usize,
    pub gains: Vec<f64>,
    pub costs: Vec<f64>,
}

impl Prospects {
    /// `gains` is as a model of gains gives it, and `actions` are the log's numbers for the model's.
    pub fn new(
        log: &Log,
        decisions: &[usize],
        actions: &[Option<usize>],
        baseline: usize,
        gains: &[f32],
        costs: &Costs,
    ) -> Self {
        let mut all = Self { actions: actions.len(), gains: Vec::new(), costs: Vec::new() };
        for (&at, gains) in decisions.iter().zip(gains.chunks(actions.len() - 1)) {
            for (own, action) in actions.iter().enumerate() {
                let offer = action.and_then(|action| log.offer_of(at, action));
                all.gains.push(offer.map_or(f64::NEG_INFINITY, |_| gain_of(own, baseline, gains)));
                all.costs.push(offer.map_or(0.0, |offer| costs.of_offer(log, offer)));
            }
        }
        all
    }

    pub fn rows(&self) -> usize {
        self.gains.len() / self.actions
    }

    /// The gain and the cost.
    pub fn of(&self, row: usize, action: usize) -> [f64; 2] {
        [&self.gains, &self.costs].map(|it| it[row * self.actions + action])
    }
}

/// A model of gains has an output for each action but the baseline.
pub fn gain_of(action: usize, baseline: usize, outputs: &[f32]) -> f64 {
    if action == baseline { 0.0 } else { outputs[action - usize::from(action > baseline)].into() }
}

impl Allocation {
    /// What an action takes of the budget.
    pub fn spending(&self, action: usize, cost: f64) -> f64 {
        if self.limits_cost { cost } else { (action != self.baseline).into() }
    }

    pub fn appeal(&self, price: f64, action: usize, [gain, cost]: [f64; 2]) -> f64 {
        // No row is treated for nothing.
        let handicap = if action == self.baseline { 0.0 } else { f64::MIN_POSITIVE };
        gain - if self.is_net { cost } else { 0.0 } - price * self.spending(action, cost) - handicap
    }

    pub fn choose(&self, price: f64, prospects: &Prospects, row: usize) -> usize {
        let appeal = |action| self.appeal(price, action, prospects.of(row, action));
        best_of((0..prospects.actions).map(appeal)).1
    }

    /// For a draw from 0 to 1.
    pub fn price(&self, draw: f64) -> f64 {
        self.prices[usize::from(draw < self.drawn)]
    }

    /// A row's one or two actions, with their chances.
    pub fn chances(&self, prospects: &Prospects, row: usize) -> [(usize, f64); 2] {
        let [usual, drawn] = self.prices.map(|price| self.choose(price, prospects, row));
        [(usual, 1.0 - self.drawn), (drawn, self.drawn)]
    }
}
