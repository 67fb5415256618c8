//! Learners with one model for each class or action: `--csoaa`, legacy `--cb` and `--eval`.

use super::cb_adf::{ActionScore, CostType, Observed, Policies, estimate_cost, sort_by_score};
use crate::bandit::linear::Linear;
use crate::bandit::linear::terms::Term;

/// Scores each candidate, teaching it its cost if it has one, and lists them with the cheapest first.
pub fn rank_classes(
    linear: &mut Linear,
    terms: &[Term],
    candidates: impl Iterator<Item = (usize, Option<f32>)>,
    ranking: &mut Vec<ActionScore>,
) {
    ranking.clear();
    ranking.extend(candidates.map(|(action, cost)| {
        let score = match cost {
            Some(cost) => linear.learn(terms, action, cost, 1.0, 0.0),
            None => linear.predict(terms, action, 0.0),
        };
        ActionScore { action, score: score.raw + 0.0 }
    }));
    sort_by_score(ranking);
}

impl Policies {
    /// Fills `estimates` for the `allowed` actions among `count`. `feedback` indexes `allowed`.
    pub fn estimate_legacy_costs(
        &mut self,
        terms: &[Term],
        count: usize,
        allowed: &[usize],
        feedback: Option<Observed>,
    ) {
        self.estimates.clear();
        for (position, &action) in allowed.iter().enumerate() {
            let feedback = feedback.filter(|it| it.action == position);
            self.estimates.push(match self.cost_type {
                CostType::Dr => estimate_cost(&mut self.linear, terms, count + action, feedback),
                CostType::Dm => estimate_cost(&mut self.linear, terms, action, feedback),
                _ => 0.0,
            });
        }
    }

    /// Ranks the allowed actions, by position, and then learns from `feedback`.
    pub fn run_legacy(
        &mut self,
        terms: &[Term],
        count: usize,
        allowed: &[usize],
        feedback: Option<Observed>,
        ranking: &mut Vec<ActionScore>,
    ) {
        let is_direct = self.cost_type == CostType::Dm;
        ranking.clear();
        ranking.extend(allowed.iter().enumerate().map(|(position, &action)| {
            let score = self.linear.predict(terms, action, 0.0);
            ActionScore {
                action: position,
                score: if is_direct { self.linear.output(score) } else { score.raw } + 0.0,
            }
        }));
        ranking.sort_unstable_by(|a, b| {
            a.score.total_cmp(&b.score).then(allowed[a.action].cmp(&allowed[b.action]))
        });

        self.estimate_legacy_costs(terms, count, allowed, feedback);
        let Some(seen) = feedback.filter(|_| !is_direct) else { return };
        for (position, &action) in allowed.iter().enumerate() {
            let target =
                seen.unbiased_cost(position, self.estimates[position], self.min_probability);
            self.linear.learn(terms, action, target, 1.0, 0.0);
        }
    }
}
