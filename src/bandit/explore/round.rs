//! One event as an explorer sees it, and the steps that explorers have in common.

use super::Exploration;
use super::floor::enforce_min_probability;
use crate::bandit::linear::terms::Terms;
use crate::bandit::random::Random;
use crate::bandit::reductions::cb_adf::{ActionScore, Observed, Policies, sort_by_score};
use crate::vw::Rules;

/// What exploring remembers, and its scratch space.
pub struct ExplorerState {
    /// How many events it has learned from.
    pub events: u64,
    pub random: Random,
    pub(super) votes: Vec<ActionScore>,
    pub(super) summed_scores: Vec<f32>,
    pub(super) scratch: Vec<f32>,
}

impl ExplorerState {
    pub fn new(seed: u64) -> Self {
        let (votes, summed_scores, scratch) = Default::default();
        Self { events: 0, random: Random(seed), votes, summed_scores, scratch }
    }
}

pub struct Round<'a> {
    pub exploration: &'a Exploration,
    pub rules: &'a Rules,
    pub terms: &'a Terms,
    /// What to learn from the event, if anything.
    pub feedback: Option<Observed>,
    pub policies: &'a mut Policies,
    pub state: &'a mut ExplorerState,
    pub ranking: &'a mut Vec<ActionScore>,
}

impl Round<'_> {
    pub fn run(mut self) {
        self.exploration.explorer.explore(&mut self);
        self.state.events = self.state.events.saturating_add(self.feedback.is_some().into());
    }

    /// Fills the ranking with a model's scores, the cheapest action first.
    pub(super) fn rank(&mut self, model: usize) {
        self.policies.rank(self.terms, model, self.ranking);
    }

    /// Ranks each action by the lowest cost that it may well have, so that the untried get tried.
    pub(super) fn rank_optimistically(&mut self) {
        self.rank(0);
        for entry in self.ranking.iter_mut() {
            entry.score -= self.policies.linear.optimism(self.terms, entry.action);
        }
        sort_by_score(self.ranking);
    }

    /// How many of the first actions count as tied for the best.
    pub(super) fn tied(&self) -> usize {
        let best = self.ranking[0].score;
        let is_tied = |next: &&ActionScore| {
            (next.score - best).abs() <= 1e-4 * (next.score.abs() + best.abs())
        };
        if self.exploration.shares_ties {
            self.ranking.iter().take_while(is_tied).count()
        } else {
            1
        }
    }

    /// Gives how far a score is above the best, in a unit of cost.
    pub(super) fn gap(&self, unit: f32) -> impl Fn(f32) -> f32 + use<> {
        let best = self.ranking[0].score;
        move |score| ((score - best) / unit).min(f32::MAX)
    }

    /// Gives every action its share of epsilon, if that is set.
    pub(super) fn apply_epsilon(&mut self) {
        let epsilon = self.exploration.epsilon.unwrap_or(0.0);
        enforce_min_probability(self.ranking, epsilon, true, &mut self.state.scratch);
    }

    pub(super) fn learn(&mut self, model: usize) {
        if let Some(seen) = self.feedback {
            self.policies.learn(self.terms, model, seen);
        }
    }

    /// Learns as a plain regression would, with no weight of 1 / probability.
    pub(super) fn learn_unweighted(&mut self) {
        let Some(mut seen) = self.feedback else { return };
        if !(self.rules.last_action_weighted && seen.action + 1 == self.ranking.len()) {
            seen.probability = 1.0;
        }
        self.policies.learn(self.terms, 0, seen);
    }
}

pub fn map_scores(entries: &mut [ActionScore], change: impl Fn(f32) -> f32) {
    entries.iter_mut().for_each(|entry| entry.score = change(entry.score));
}

pub fn normalise(entries: &mut [ActionScore]) {
    let total: f32 = entries.iter().map(|entry| entry.score).sum();
    map_scores(entries, |score| score / total);
}
