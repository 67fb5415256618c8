//! Dropping splits that gain little, and no more than noise might.
//!
//! The best tree of a depth spends every split that it has, so a rule of three leaves comes back
//! with a fourth.

use super::{Plan, Problem, best_of};
use crate::policy::log::groups::Clusters;

/// In standard errors. The best of many splits of noise gains well over the usual 2.
const CLEAR_GAIN: f64 = 3.5;
/// Of the whole tree's gain over the best single action.
const SMALL_GAIN: f64 = 0.1;

pub struct Pruner<'a> {
    pub problem: &'a Problem,
    /// Row by row, for each action.
    pub scores: &'a [f64],
    pub actions: usize,
    pub users: Option<&'a Clusters>,
}

impl Pruner<'_> {
    pub fn prune(&self, plan: &Plan, rows: &[usize]) -> Plan {
        let (gain, _) = self.gain(plan, &self.best_leaf(rows), rows);
        self.simplify(plan, rows, SMALL_GAIN * gain)
    }

    /// From the leaves up, a split gives way to one leaf, or to one of its own sides.
    fn simplify(&self, plan: &Plan, rows: &[usize], small_gain: f64) -> Plan {
        let &Plan::Ask(feature, test, ref sides) = plan else { return plan.clone() };
        let axis = &self.problem.axes[feature];
        let (yes, no): (Vec<usize>, Vec<usize>) =
            rows.iter().partition(|&&row| test.passes(self.problem.codes(row)[feature], axis));
        let [yes, no] = [(&sides[0], yes), (&sides[1], no)]
            .map(|(side, rows)| self.simplify(side, &rows, small_gain));
        let plan = Plan::ask(feature, test, [yes.clone(), no.clone()]);
        let loss = |simpler: Plan| {
            let (gain, error) = self.gain(&plan, &simpler, rows);
            (gain < small_gain.min(CLEAR_GAIN * error)).then_some((gain, simpler))
        };
        let simpler = [self.best_leaf(rows), yes, no].into_iter().filter_map(loss);
        simpler.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(plan, |best| best.1)
    }

    pub fn score(&self, plan: &Plan, row: usize) -> f64 {
        self.scores[row * self.actions + plan.action(self.problem.codes(row), &self.problem.axes)]
    }

    fn best_leaf(&self, rows: &[usize]) -> Plan {
        let total = |action| rows.iter().map(|&row| self.scores[row * self.actions + action]).sum();
        Plan::Take(best_of((0..self.actions).map(total)).1)
    }

    /// What one plan earns more than another, and the standard error of that if they were as good.
    fn gain(&self, plan: &Plan, other: &Plan, rows: &[usize]) -> (f64, f64) {
        let terms = rows.iter().map(|&row| self.score(plan, row) - self.score(other, row));
        let terms: Vec<f64> = match self.users {
            Some(users) => users.sums(rows.iter().copied().zip(terms)),
            None => terms.collect(),
        };
        let (gain, squares) =
            terms.iter().fold((0.0, 0.0), |sums, it| (sums.0 + it, sums.1 + it * it));
        (gain, f64::sqrt(squares))
    }
}
