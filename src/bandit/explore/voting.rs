//! What the explorers in which several policies vote have in common.

use super::floor::enforce_min_probability;
use super::round::{ExplorerState, Round};
use crate::bandit::config::settings::Kind;
use crate::bandit::reductions::cb_adf::ActionScore;

pub const POLICY_COUNT: Kind = Kind::Whole(1, 1000);

impl Round<'_> {
    pub(super) fn start_vote(&mut self) {
        let ExplorerState { votes, summed_scores, .. } = self.state;
        votes.clear();
        votes.extend((0..self.terms.actions()).map(|action| ActionScore { action, score: 0.0 }));
        summed_scores.clear();
        summed_scores.resize(votes.len(), 0.0);
    }

    /// Ranks the likeliest action first, and among equals the one with the lower summed score.
    pub(super) fn end_vote(&mut self, epsilon: f32, floors_all: bool) {
        let ExplorerState { votes, summed_scores, scratch, .. } = self.state;
        enforce_min_probability(votes, epsilon, floors_all, scratch);
        self.ranking.clone_from(votes);
        self.ranking.sort_unstable_by(|a, b| {
            let by_sum = summed_scores[a.action].total_cmp(&summed_scores[b.action]);
            b.score.total_cmp(&a.score).then(by_sum).then(a.action.cmp(&b.action))
        });
    }
}
