//! Epsilon-greedy: a share of the choices is uniform, and the rest go to the best action.

use super::explorer::{Definition, Explore};
use super::round::{Round, map_scores};
use crate::bandit::config::keys::EPSILON;

/// VW's string gets it by choosing no other.
pub static DEFINITION: Definition = Definition {
    selectors: &[],
    parameters: &[],
    defaults: &[(&EPSILON, Some(0.05))],
    build: |_| Ok(Box::new(EpsilonGreedy)),
};

struct EpsilonGreedy;

impl Explore for EpsilonGreedy {
    fn explore(&self, round: &mut Round) {
        round.rank(0);
        let (epsilon, tied) = (round.exploration.epsilon.unwrap_or(0.05), round.tied());
        let floor = epsilon / round.ranking.len() as f32;
        map_scores(round.ranking, |_| floor);
        map_scores(&mut round.ranking[..tied], |_| floor + (1.0 - epsilon) / tied as f32);
        round.learn(0);
    }
}
