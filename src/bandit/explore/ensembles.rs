//! Explorers in which several policies vote: bagging, and online cover (Agarwal and others, 2014).

use super::{Explorer, Turn, floor};
use crate::bandit::reductions::cb_adf::{ActionScore, CostType, Policies};

impl Explorer {
    fn start_vote(&mut self, actions: usize) {
        self.votes.clear();
        self.votes.extend((0..actions).map(|action| ActionScore { action, score: 0.0 }));
        self.scores.clear();
        self.scores.resize(actions, 0.0);
    }

    /// The likeliest action first, and among equals the one with the lower summed score.
    fn end_vote(&mut self, epsilon: f32, floors_all: bool, out: &mut Vec<ActionScore>) {
        floor::enforce_min_probability(&mut self.votes, epsilon, floors_all, &mut self.sorted);
        out.clone_from(&self.votes);
        let by_score = |a: &ActionScore, b: &ActionScore| {
            self.scores[a.action].total_cmp(&self.scores[b.action])
        };
        out.sort_unstable_by(|a, b| {
            b.score.total_cmp(&a.score).then(by_score(a, b)).then(a.action.cmp(&b.action))
        });
    }

    pub(super) fn bag(
        &mut self,
        turn: Turn,
        count: usize,
        greedify: bool,
        policies: &mut Policies,
        out: &mut Vec<ActionScore>,
    ) {
        let width = policies.cost_type.models();
        self.start_vote(turn.terms.actions());
        for member in 0..count {
            policies.rank(turn.terms, member * width, out);
            out.iter().for_each(|entry| self.scores[entry.action] += entry.score);
            let tied = turn.exploration.tied(out);
            out[..tied]
                .iter()
                .for_each(|entry| self.votes[entry.action].score += 1.0 / tied as f32);
        }
        let total: f32 = self.votes.iter().map(|vote| vote.score).sum();
        super::fill(&mut self.votes, |votes| votes * (1.0 / total));
        self.end_vote(turn.exploration.epsilon.unwrap_or(0.0), true, out);

        let Some(seen) = turn.feedback else { return };
        for member in 0..count {
            let repeats = if greedify && member == 0 { 1 } else { self.random.poisson() };
            (0..repeats).for_each(|_| policies.learn(turn.terms, member * width, seen));
        }
    }

    /// Each policy after the first is rewarded for choosing what those before it neglect.
    pub(super) fn cover(
        &mut self,
        turn: Turn,
        count: usize,
        psi: f32,
        floors_all: bool,
        policies: &mut Policies,
        out: &mut Vec<ActionScore>,
    ) {
        let (terms, actions) = (turn.terms, turn.terms.actions() as f32);
        let floor = match turn.exploration.epsilon {
            Some(epsilon) => epsilon / actions,
            None => {
                (1.0 / actions).min((1.0 / (self.events as f64 * f64::from(actions)).sqrt()) as f32)
            }
        };
        let share = 1.0 / count as f32;
        let mut norm = floor * actions + (share - floor);
        self.start_vote(terms.actions());

        // Model 1 estimates costs. Under `Dr` it learns along with the first policy, and else here.
        let mut targets = std::mem::take(&mut self.sorted);
        targets.clear();
        if let Some(seen) = turn.feedback {
            let cost_type = policies.cost_type;
            let is_estimated = cost_type != CostType::Ips;
            if is_estimated {
                policies.estimate_costs(
                    terms,
                    1,
                    turn.feedback.filter(|_| cost_type == CostType::Mtr),
                );
            }
            let estimate = |action| if is_estimated { policies.estimates[action] } else { 0.0 };
            targets.extend(
                (0..terms.actions())
                    .map(|action| seen.unbiased_cost(action, estimate(action), 0.0)),
            );
        }
        for member in 0..count {
            let model = if member == 0 { 0 } else { member + 1 };
            policies.rank(terms, model, out);
            match turn.feedback {
                Some(seen) if member == 0 => policies.learn(terms, 0, seen),
                Some(seen) => {
                    for (ActionScore { action, score }, target) in self.votes.iter().zip(&targets) {
                        let bonus =
                            if floor > 0.0 { psi * floor / (score.max(floor) / norm) } else { 0.0 };
                        policies.linear.learn(
                            terms.of(*action),
                            model,
                            target - bonus,
                            seen.weight,
                            0.0,
                        );
                    }
                }
                None => {}
            }
            for (rank, entry) in out.iter().enumerate() {
                // VW sums these by rank. It only changes the order of equally likely actions.
                self.scores[if turn.rules.cover_sums_by_rank { rank } else { entry.action }] +=
                    entry.score;
            }
            let tied = turn.exploration.tied(out);
            let added = share / tied as f32;
            for entry in &out[..tied] {
                let vote = &mut self.votes[entry.action].score;
                if member > 0 {
                    norm += if *vote < floor { (added - (floor - *vote)).max(0.0) } else { added };
                }
                *vote += added;
            }
        }
        self.sorted = targets;
        self.end_vote(floor * actions, floors_all, out);
    }
}
