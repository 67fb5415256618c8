//! Bagging: policies vote, and each learns from its own bootstrap sample of the events.

use super::explorer::{Definition, Explore};
use super::round::{Round, map_scores};
use super::voting::POLICY_COUNT;
use crate::bandit::config::settings::{Key, Kind};
use crate::bandit::reductions::cb_adf::CostType;

static BAG: Key = Key::new("bag", POLICY_COUNT).option("policies");
static GREEDIFY: Key = Key::new("greedify", Kind::Flag);

pub static DEFINITION: Definition = Definition {
    selectors: &[&BAG],
    parameters: &[&GREEDIFY],
    defaults: &[(&BAG, Some(5.0))],
    build: |given| {
        let policies = given.whole(&BAG)?.unwrap_or(1) as usize;
        Ok(Box::new(Bag { policies, greedify: given.has(&GREEDIFY) }))
    },
};

struct Bag {
    policies: usize,
    /// Whether the first policy learns from every event once.
    greedify: bool,
}

impl Explore for Bag {
    fn suits_bayes(&self) -> bool {
        false
    }

    fn explore(&self, round: &mut Round) {
        let width = round.policies.cost_type.models();
        round.start_vote();
        for member in 0..self.policies {
            round.rank(member * width);
            let (tied, ranking, state) = (round.tied(), &*round.ranking, &mut *round.state);
            ranking.iter().for_each(|it| state.summed_scores[it.action] += it.score);
            ranking[..tied].iter().for_each(|it| state.votes[it.action].score += 1.0 / tied as f32);
        }
        let total: f32 = round.state.votes.iter().map(|vote| vote.score).sum();
        map_scores(&mut round.state.votes, |votes| votes * (1.0 / total));
        round.end_vote(round.exploration.epsilon.unwrap_or(0.0), true);

        if round.feedback.is_none() {
            return;
        }
        for member in 0..self.policies {
            let repeats =
                if self.greedify && member == 0 { 1 } else { round.state.random.poisson() };
            (0..repeats).for_each(|_| round.learn(member * width));
        }
    }

    fn models(&self, cost_type: CostType) -> usize {
        self.policies * cost_type.models()
    }
}
