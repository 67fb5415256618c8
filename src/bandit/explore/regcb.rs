//! RegCB (Foster and others, 2018): explore among the actions that could still be the best.

use super::explorer::{Definition, Explore, require_mtr};
use super::round::{Round, map_scores, normalise};
use crate::bandit::config::settings::{FINITE, Key, Kind, NON_NEGATIVE};
use crate::bandit::linear::Linear;
use crate::bandit::linear::loss::ln;
use crate::bandit::linear::terms::Term;
use crate::bandit::reductions::cb_adf::CostType;
use crate::base::error::{Result, WarningCode};
use crate::base::options::bad_parameter;
use crate::vw::WarningCounter;

static REGCB: Key = Key::new("regcb", Kind::Flag);
static OPTIMISTIC: Key = Key::new("regcbopt", Kind::Flag);
pub static MELLOWNESS: Key = Key::new("mellowness", NON_NEGATIVE).option("mellowness");
pub static MIN_COST: Key = Key::new("cb_min_cost", FINITE).option("minCost");
pub static MAX_COST: Key = Key::new("cb_max_cost", FINITE).option("maxCost");

pub static DEFINITION: Definition = Definition {
    selectors: &[&REGCB, &OPTIMISTIC],
    parameters: &[&MELLOWNESS, &MIN_COST, &MAX_COST],
    defaults: &[(&REGCB, None), (&MIN_COST, Some(-1.0)), (&MELLOWNESS, Some(0.001))],
    build: |given| {
        let range =
            [given.number(&MIN_COST)?.unwrap_or(0.0), given.number(&MAX_COST)?.unwrap_or(1.0)];
        if range[0] >= range[1] {
            let (low, high) = (given.name_of(&MIN_COST), given.name_of(&MAX_COST));
            return Err(bad_parameter(format!("{low} must be below {high}.")));
        }
        let mellowness = given.number(&MELLOWNESS)?.unwrap_or(0.1);
        Ok(Box::new(RegCb { mellowness, range, is_optimistic: given.has(&OPTIMISTIC) }))
    },
};

struct RegCb {
    mellowness: f32,
    /// The lowest and the highest cost that it expects.
    range: [f32; 2],
    /// Whether it tries only the actions with the lowest lower bound.
    is_optimistic: bool,
}

impl Explore for RegCb {
    fn suits_bayes(&self) -> bool {
        false
    }

    fn explore(&self, round: &mut Round) {
        round.rank(0);
        let (width, ranking) = (self.range[1] - self.range[0], &mut *round.ranking);
        let trials = ranking.len() as f32 * round.state.events as f32;
        let slack = self.mellowness * ln(trials) * (width * width);
        let bounds = Bounds { linear: &round.policies.linear, range: self.range, slack };
        let mut threshold = f32::MAX;
        for entry in ranking.iter_mut() {
            let bound =
                |is_upper| bounds.bound(round.terms.of(entry.action), entry.score, is_upper);
            let lower = bound(false);
            threshold = threshold.min(if self.is_optimistic { lower } else { bound(true) });
            entry.score = lower;
        }
        map_scores(ranking, |lower| if lower <= threshold { 1.0 } else { 0.0 });
        if self.is_optimistic && !round.exploration.shares_ties {
            ranking.iter_mut().filter(|it| it.score > 0.0).skip(1).for_each(|it| it.score = 0.0);
        }
        normalise(ranking);
        if !round.rules.regcb_ignores_epsilon {
            round.apply_epsilon();
        }
        round.learn_unweighted();
    }

    fn check_cost_type(&self, cost_type: CostType) -> Result<()> {
        require_mtr(cost_type)
    }

    fn check_cost(&self, cost: f32, line: usize, warnings: &mut WarningCounter) {
        let [low, high] = self.range;
        if !(low..=high).contains(&cost) {
            warnings.add(WarningCode::CostOutOfRange, line, || {
                format!(
                    "RegCB assumes costs from {low} to {high}, but one is {cost}. Set its least \
                     and greatest cost."
                )
            });
        }
    }

    fn vw_counter(&self, events: u64) -> Option<u64> {
        Some(events)
    }
}

struct Bounds<'a> {
    linear: &'a Linear,
    range: [f32; 2],
    /// How much squared error a plausible model may add.
    slack: f32,
}

impl Bounds<'_> {
    /// How high or low the cost could plausibly be, within the range of costs.
    fn bound(&self, terms: &[Term], score: f32, is_upper: bool) -> f32 {
        let [low, high] = self.range;
        let (end, direction) = if is_upper { (high, 1.0) } else { (low, -1.0) };
        let sensitivity = self.linear.sensitivity(terms, score, end + direction);
        if direction * (score - end) > 0.0 || !sensitivity.is_finite() {
            return end;
        }
        let distance = if is_upper { high + 1.0 - score } else { score - low + 1.0 };
        (score + direction * sensitivity * self.largest_weight(distance, sensitivity))
            .clamp(low, high)
    }

    /// The largest importance with which a label `distance` away stays within the slack.
    fn largest_weight(&self, distance: f32, sensitivity: f32) -> f32 {
        let (mut low, mut high) = (0.0, (distance / sensitivity).min(f32::MAX));
        if high * distance * distance <= self.slack {
            return high;
        }
        for _ in 0..20 {
            let weight = (high + low) / 2.0;
            let left = distance - sensitivity * weight;
            let excess = weight * (distance * distance - left * left) - self.slack;
            *(if excess > 0.0 { &mut high } else { &mut low }) = weight;
            if excess.abs() <= 1e-6 || high - low <= 1e-6 {
                break;
            }
        }
        low
    }
}
