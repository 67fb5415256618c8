//! What an app asks of a bandit: how to read its events, probabilities in its order, and a draw.

use super::config::Task;
use super::config::keys::CHAIN_HASH;
use super::learner::Learner;
use super::random::Random;
use crate::vw::ParseOptions;

impl Learner {
    /// How to read one event. An app's objects must hash as the log that it learned from did.
    pub fn event_options(&self, is_object: bool) -> ParseOptions {
        let options = self.config.parse_options();
        let chain_hash = options.chain_hash || (is_object && !self.joins_strings);
        ParseOptions { format: None, chain_hash, ..options }
    }

    /// The first JSON or object that it learns from decides whether strings are chain-hashed.
    pub fn fix_string_hashing(&mut self, is_object: bool) {
        if is_object && !self.joins_strings && !self.config.chain_hash {
            self.config.chain_hash = true;
            self.config.settings.flag(&CHAIN_HASH);
        }
        self.joins_strings = !self.config.chain_hash;
    }

    pub(super) fn is_untrained(&self) -> bool {
        self.policies.linear.time == f64::from(self.config.rule.initial_t)
    }

    /// Until it has learned, it hashes the default namespace as VW does in the format that comes.
    /// So VW reads that format as this learner does, once it has the model.
    pub fn expect_format(&mut self, is_json: impl FnOnce() -> bool) {
        if self.is_untrained() && self.config.picks_default_hash() {
            self.config.hashes_as_json = is_json();
        }
    }

    /// Makes its draws repeatable by `seed`, or else by the seed in its options, if there is one.
    pub fn seed_draws(&mut self, seed: Option<u64>) {
        self.choice_random = seed.or(self.config.seed).map(Random::scrambled);
    }

    /// How many actions or classes every event has, if that is fixed.
    pub fn fixed_actions(&self) -> Option<usize> {
        match self.config.task {
            Task::Regression | Task::ActionLines => None,
            Task::Classes(count)
            | Task::ActionCopies(count)
            | Task::Legacy(count)
            | Task::Evaluation(count) => Some(count),
        }
    }

    /// For the last event: a regression's one prediction, each class's cost, or each action's
    /// probability. A class that was not listed costs infinity, and with no explorer one action is sure.
    pub fn prediction(&self) -> Vec<f32> {
        let ranking = &self.outcome.ranking;
        let is_bandit = self.config.is_bandit();
        if self.config.task == Task::Regression {
            return vec![self.outcome.value];
        }
        let unlisted = if is_bandit { 0.0 } else { f32::INFINITY };
        let mut values = vec![unlisted; self.fixed_actions().unwrap_or(ranking.len())];
        for (rank, entry) in ranking.iter().enumerate().rev() {
            let is_greedy = is_bandit && self.config.exploration.is_none();
            values[entry.action] = if is_greedy { (rank == 0).into() } else { entry.score };
        }
        values
    }

    /// Draws an action. `entropy` seeds the draws of a learner that was given no seed, as every
    /// device would otherwise explore in step, and the logged probabilities would be untrue.
    pub fn draw(&mut self, probabilities: &[f32], entropy: impl FnOnce() -> u64) -> usize {
        self.choice_random
            .get_or_insert_with(|| Random::scrambled(entropy()))
            .pick(probabilities.iter().copied())
    }
}
