//! SquareCB (Foster and Rakhlin, 2020): probabilities are inverse to the gap from the best action.

use super::explorer::{Definition, Explore, require_mtr};
use super::round::{Round, map_scores};
use crate::bandit::config::settings::{Key, Kind, NON_NEGATIVE};
use crate::bandit::linear::loss::power;
use crate::bandit::reductions::cb_adf::CostType;
use crate::base::error::Result;

static SQUARECB: Key = Key::new("squarecb", Kind::Flag);
pub static GAMMA_SCALE: Key = Key::new("gamma_scale", NON_NEGATIVE).option("gammaScale");
pub static GAMMA_EXPONENT: Key = Key::new("gamma_exponent", NON_NEGATIVE).option("gammaExponent");

pub static DEFINITION: Definition = Definition {
    selectors: &[&SQUARECB],
    parameters: &[&GAMMA_SCALE, &GAMMA_EXPONENT],
    defaults: &[(&SQUARECB, None)],
    build: |given| {
        let scale = given.number(&GAMMA_SCALE)?.unwrap_or(10.0);
        Ok(Box::new(SquareCb { scale, exponent: given.number(&GAMMA_EXPONENT)?.unwrap_or(0.5) }))
    },
};

struct SquareCb {
    scale: f32,
    exponent: f32,
}

impl Explore for SquareCb {
    fn explore(&self, round: &mut Round) {
        let events = if let Some(posterior) = round.policies.linear.posterior {
            round.rank_optimistically();
            posterior.memory as f32
        } else {
            round.rank(0);
            round.state.events as f32
        };
        let count = round.ranking.len() as f32;
        let gap = round.gap(round.policies.linear.unit_or_deviations(0.7));
        let gamma = (self.scale * power(events, self.exponent)).min(f32::MAX);
        let (top, rest) = round.ranking.split_at_mut(1);
        map_scores(rest, |score| 1.0 / (count + gamma * gap(score)));
        top[0].score = 1.0 - rest.iter().map(|entry| entry.score).sum::<f32>();
        round.apply_epsilon();
        round.learn_unweighted();
    }

    fn check_cost_type(&self, cost_type: CostType) -> Result<()> {
        require_mtr(cost_type)
    }

    fn vw_counter(&self, events: u64) -> Option<u64> {
        Some(events)
    }

    fn gap_scale(&self) -> Option<(&'static Key, f32)> {
        Some((&GAMMA_SCALE, self.scale))
    }
}
