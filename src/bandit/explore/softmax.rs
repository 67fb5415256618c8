//! Softmax: an action's probability falls exponentially with its estimated cost.

use super::explorer::{Definition, Explore};
use super::round::{Round, map_scores, normalise};
use crate::bandit::config::settings::{FINITE, Key, Kind};
use crate::bandit::linear::loss::exp;

static SOFTMAX: Key = Key::new("softmax", Kind::Flag);
pub static LAMBDA: Key = Key::new("lambda", FINITE).option("lambda");

pub static DEFINITION: Definition = Definition {
    selectors: &[&SOFTMAX],
    parameters: &[&LAMBDA],
    defaults: &[(&SOFTMAX, None), (&LAMBDA, Some(20.0))],
    build: |given| Ok(Box::new(Softmax { lambda: given.number(&LAMBDA)?.unwrap_or(1.0).abs() })),
};

struct Softmax {
    lambda: f32,
}

impl Explore for Softmax {
    fn explore(&self, round: &mut Round) {
        round.rank(0);
        let gap = round.gap(round.policies.linear.unit_or_deviations(2.0));
        map_scores(round.ranking, |score| exp(-self.lambda * gap(score)));
        normalise(round.ranking);
        round.apply_epsilon();
        round.learn(0);
    }

    fn gap_scale(&self) -> Option<(&'static Key, f32)> {
        Some((&LAMBDA, self.lambda))
    }
}
