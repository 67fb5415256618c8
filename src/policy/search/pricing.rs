//! Finding the price at which some rows keep to a budget, and a tree that does so too.

use super::budget::Budget;
use super::{Plan, Problem, best_of};
use crate::base::error::Result;
use crate::base::options::bad_parameter;
use crate::base::task::Pace;
use crate::policy::model::allocation::{Allocation, Prospects};

/// New rows differ from these by chance, so the aim is so many standard errors under the budget.
const MARGIN: f64 = 2.0;
/// A tree, a shallower tree, or leaving ties untreated will do if it reaches this share.
pub const ENOUGH: f64 = 0.95;
const MAX_TREE_SEARCHES: usize = 5;

pub struct Pricing<'a> {
    prospects: &'a Prospects,
    pub allocation: Allocation,
    /// The mean spending to keep under.
    aim: f64,
}

impl<'a> Pricing<'a> {
    /// `users` is how many independent draws the rows are worth.
    pub fn new(
        prospects: &'a Prospects,
        budget: Budget,
        baseline: usize,
        users: f64,
    ) -> Result<Self> {
        let Budget { limit, limits_cost, is_net } = budget;
        let allocation = Allocation { baseline, limits_cost, is_net, prices: [0.0; 2], drawn: 0.0 };
        let mut pricing = Self { prospects, allocation, aim: limit };
        let spendings = |row| {
            (0..prospects.actions).map(move |it| allocation.spending(it, prospects.of(row, it)[1]))
        };
        let least = pricing.mean(|row| spendings(row).fold(f64::MAX, f64::min));
        if least > limit * (1.0 + 1e-9) {
            return Err(bad_parameter(format!(
                "The budget's cost is {limit} for each row, but the cheapest actions cost {least:.4}."
            )));
        }
        if limit < pricing.mean(|row| spendings(row).fold(f64::MIN, f64::max)) {
            let lower = pricing.prices_for(limit.max(least))[1];
            let spending = |row| pricing.spending(row, allocation.choose(lower, prospects, row));
            let mean = pricing.mean(spending);
            let variance = pricing.mean(|row| (spending(row) - mean) * (spending(row) - mean));
            pricing.aim =
                (limit - MARGIN * (variance / users).sqrt()).max(least.midpoint(limit)).max(least);
        }
        let prices = pricing.prices_for(pricing.aim);
        let [under, over] = prices.map(|price| pricing.spending_at(price));
        let is_drawn = over > pricing.aim && under - least < ENOUGH * (pricing.aim - least);
        let drawn = if is_drawn { (pricing.aim - under) / (over - under) } else { 0.0 };
        pricing.allocation = Allocation { prices, drawn: drawn.max(0.0), ..allocation };
        Ok(pricing)
    }

    fn mean(&self, term: impl Fn(usize) -> f64) -> f64 {
        (0..self.prospects.rows()).map(term).sum::<f64>() / self.prospects.rows() as f64
    }

    fn spending(&self, row: usize, action: usize) -> f64 {
        self.allocation.spending(action, self.prospects.of(row, action)[1])
    }

    fn gain(&self, row: usize, action: usize) -> f64 {
        let worth = |action| self.allocation.appeal(0.0, action, self.prospects.of(row, action));
        worth(action) - worth(self.allocation.baseline)
    }

    fn spending_at(&self, price: f64) -> f64 {
        self.mean(|row| self.spending(row, self.allocation.choose(price, self.prospects, row)))
    }

    /// The lowest price that keeps to an aim, and one just below it. Both are 0 if that does.
    fn prices_for(&self, aim: f64) -> [f64; 2] {
        if self.spending_at(0.0) <= aim {
            return [0.0; 2];
        }
        // Positive floats are in the order of their bits, so this halves the range at any scale.
        let halve = |[high, low]: [u64; 2], _| match high.midpoint(low) {
            middle if self.spending_at(f64::from_bits(middle)) <= aim => [middle, low],
            middle => [high, middle],
        };
        (0..44).fold([1e100f64.to_bits(), 0], halve).map(f64::from_bits)
    }

    pub fn predicted_gain(&self) -> f64 {
        let chances = |row| self.allocation.chances(self.prospects, row);
        self.mean(|row| {
            chances(row).iter().map(|&(action, chance)| chance * self.gain(row, action)).sum()
        })
    }

    /// The action that gains most if given at random, and the share that the aim allows of it.
    pub fn best_action(&self) -> (usize, f64) {
        let baseline = self.allocation.baseline;
        let spending = |action| self.mean(|row| self.spending(row, action));
        let share = |action| match spending(action) - spending(baseline) {
            more if more > 0.0 => ((self.aim - spending(baseline)) / more).clamp(0.0, 1.0),
            _ => 1.0,
        };
        let gain = |action| share(action) * self.mean(|row| self.gain(row, action));
        let action = best_of((0..self.prospects.actions).map(gain)).1;
        (action, share(action))
    }

    /// For each depth, the best plan that keeps to the aim, with its predicted gain. A tree's
    /// spending is lumpy, so each search makes up for how far the last one was off.
    pub async fn plans(
        &self,
        problem_of: impl Fn(&[f64]) -> Problem,
        depth: usize,
        pace: &Pace,
    ) -> Vec<(f64, Plan)> {
        let (all, actions) = (Vec::from_iter(0..self.prospects.rows()), self.prospects.actions);
        let thrift = |action| -self.mean(|row| self.spending(row, action));
        let (baseline, most) = (self.allocation.baseline, best_of((0..actions).map(thrift)));
        let cheapest = if thrift(baseline) < most.0 { most.1 } else { baseline };
        let fallback = (self.mean(|row| self.gain(row, cheapest)), Plan::Take(cheapest));
        let (mut best, mut wanted) = (vec![fallback; depth + 1], self.aim);
        for search in 0..MAX_TREE_SEARCHES {
            let price = self.prices_for(wanted)[0];
            let appeal = |at| {
                self.allocation.appeal(
                    price,
                    at % actions,
                    self.prospects.of(at / actions, at % actions),
                )
            };
            let problem = problem_of(&Vec::from_iter((0..all.len() * actions).map(appeal)));
            let plans =
                problem.best_by_depth(&all, depth, &pace.part(search, MAX_TREE_SEARCHES)).await;
            let mut spent = 0.0;
            for (plan, best) in plans.into_iter().zip(&mut best) {
                let action = |row| plan.action(problem.codes(row), &problem.axes);
                let gain = self.mean(|row| self.gain(row, action(row)));
                spent = self.mean(|row| self.spending(row, action(row)));
                if spent <= self.aim && gain > best.0 {
                    *best = (gain, plan);
                }
            }
            if spent <= self.aim && (price == 0.0 || spent >= ENOUGH * self.aim) {
                break;
            }
            wanted *=
                (ENOUGH.midpoint(1.0) * self.aim / spent.max(f64::MIN_POSITIVE)).clamp(0.7, 1.4);
        }
        best
    }
}
