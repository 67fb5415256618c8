//! Explore-first: uniform choices for a number of events, and then only the best action.

use super::explorer::{Definition, Explore};
use super::round::{Round, map_scores};
use crate::bandit::config::settings::{Key, Kind};

pub static FIRST: Key = Key::new("first", Kind::Whole(0, u64::MAX)).option("first");

pub static DEFINITION: Definition = Definition {
    selectors: &[&FIRST],
    parameters: &[],
    defaults: &[(&FIRST, Some(500.0))],
    build: |given| Ok(Box::new(First { events: given.whole(&FIRST)?.unwrap_or(0) })),
};

struct First {
    events: u64,
}

impl Explore for First {
    fn explore(&self, round: &mut Round) {
        round.rank(0);
        if round.state.events < self.events {
            let count = round.ranking.len() as f32;
            map_scores(round.ranking, |_| 1.0 / count);
        } else {
            map_scores(round.ranking, |_| 0.0);
            round.ranking[0].score = 1.0;
        }
        round.apply_epsilon();
        round.learn(0);
    }

    /// VW stores how many events remain.
    fn vw_counter(&self, events: u64) -> Option<u64> {
        Some(self.events.saturating_sub(events))
    }
}
