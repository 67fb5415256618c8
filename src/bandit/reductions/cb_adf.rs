//! Ranking actions that each have their own terms, and learning from the one that was tried.

use crate::bandit::linear::Linear;
use crate::bandit::linear::terms::{Term, Terms};
use crate::base::string_enum::string_enum;

string_enum! {
    /// How one observed cost becomes regression targets.
    pub enum CostType {
        /// Multi-task regression: only the tried action learns, weighted by 1 / probability.
        Mtr = "mtr",
        /// Inverse propensity scores.
        Ips = "ips",
        /// The cost as it is, with 0 for the other actions.
        Dm = "dm",
        /// Doubly robust: a second model's estimates, corrected for the tried action.
        Dr = "dr",
    }
}

impl CostType {
    pub fn models(self) -> usize {
        if self == Self::Dr { 2 } else { 1 }
    }
}

/// An action's position with its score or its probability.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ActionScore {
    pub action: usize,
    pub score: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct Observed {
    pub action: usize,
    pub cost: f32,
    pub probability: f32,
    /// The event's importance.
    pub weight: f32,
}

impl Observed {
    /// An unbiased estimate of an action's cost: a model's `estimate`, corrected if it was tried.
    pub fn unbiased_cost(&self, action: usize, estimate: f32, min_probability: f32) -> f32 {
        if action != self.action {
            return estimate;
        }
        estimate + (self.cost - estimate) / self.probability.max(min_probability)
    }
}

/// How many events a model has learned from by multi-task regression, and how many actions they had.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub events: u64,
    pub actions: u64,
}

pub struct Policies {
    pub linear: Linear,
    pub cost_type: CostType,
    pub min_probability: f32,
    /// By model.
    pub counts: Vec<Counts>,
    /// Each action's last estimated cost, or 0 where the cost type estimates none.
    pub estimates: Vec<f32>,
}

impl Policies {
    /// The cheapest action first, with exact ties in order of position.
    pub fn rank(&self, terms: &Terms, model: usize, ranking: &mut Vec<ActionScore>) {
        let scored = |action| ActionScore {
            action,
            score: self.linear.predict(terms.of(action), model, 0.0).raw + 0.0,
        };
        ranking.clear();
        ranking.extend((0..terms.actions()).map(scored));
        sort_by_score(ranking);
    }

    /// Updates the policy in `model`. Under `Dr`, the next model estimates costs for it.
    pub fn learn(&mut self, terms: &Terms, model: usize, seen: Observed) {
        self.estimates.clear();
        self.estimates.resize(terms.actions(), 0.0);
        if self.cost_type == CostType::Mtr {
            let counts = &mut self.counts[model];
            counts.events = counts.events.saturating_add(1);
            counts.actions = counts.actions.saturating_add(terms.actions() as u64);
            let share = counts.events as f32 / counts.actions as f32;
            let importance =
                seen.weight * (1.0 / seen.probability.max(self.min_probability) * share);
            if self.linear.rule.is_bayesian {
                self.linear.learn_bayesian(terms, seen.action, seen.cost, seen.weight);
            } else {
                self.linear.learn(terms.of(seen.action), model, seen.cost, importance, 0.0);
            }
            return;
        }
        if self.cost_type == CostType::Dr {
            self.estimate_costs(terms, model + 1, Some(seen));
        }
        for action in 0..terms.actions() {
            let floor = if self.cost_type == CostType::Dm { 1.0 } else { self.min_probability };
            let target = seen.unbiased_cost(action, self.estimates[action], floor);
            self.linear.learn(terms.of(action), model, target, seen.weight, 0.0);
        }
    }

    /// Fills `estimates` from `model`, which learns from `feedback` when it comes to that action.
    pub fn estimate_costs(&mut self, terms: &Terms, model: usize, feedback: Option<Observed>) {
        self.estimates.clear();
        for action in 0..terms.actions() {
            let estimate = estimate_cost(
                &mut self.linear,
                terms.of(action),
                model,
                feedback.filter(|it| it.action == action),
            );
            self.estimates.push(estimate);
        }
    }
}

pub fn sort_by_score(ranking: &mut [ActionScore]) {
    ranking.sort_unstable_by(|a, b| a.score.total_cmp(&b.score).then(a.action.cmp(&b.action)));
}

pub fn estimate_cost(
    linear: &mut Linear,
    terms: &[Term],
    model: usize,
    feedback: Option<Observed>,
) -> f32 {
    let score = match feedback {
        Some(seen) => linear.learn(terms, model, seen.cost, seen.weight / seen.probability, 0.0),
        None => linear.predict(terms, model, 0.0),
    };
    linear.output(score)
}
