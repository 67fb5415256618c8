//! Online cover (Agarwal and others, 2014): policies vote, and each after the first is rewarded for
//! choosing what those before it neglect.

use super::explorer::{Definition, Explore};
use super::round::Round;
use super::voting::POLICY_COUNT;
use crate::bandit::config::settings::{Key, Kind, NON_NEGATIVE};
use crate::bandit::reductions::cb_adf::CostType;
use crate::base::error::Result;
use crate::base::options::bad_parameter;

pub static COVER: Key = Key::new("cover", POLICY_COUNT).option("policies");
pub static PSI: Key = Key::new("psi", NON_NEGATIVE).option("psi");
static NO_UNIFORM: Key = Key::new("nounif", Kind::Flag);

pub static DEFINITION: Definition = Definition {
    selectors: &[&COVER],
    parameters: &[&PSI, &NO_UNIFORM],
    defaults: &[(&COVER, Some(3.0)), (&PSI, Some(0.1))],
    build: |given| {
        let policies = given.whole(&COVER)?.unwrap_or(1) as usize;
        let psi = given.number(&PSI)?.unwrap_or(1.0);
        Ok(Box::new(Cover { policies, psi, floors_all: !given.has(&NO_UNIFORM) }))
    },
};

struct Cover {
    policies: usize,
    psi: f32,
    /// Whether an action with no vote gets the minimum probability too.
    floors_all: bool,
}

/// Fills the scratch space with an unbiased estimate of each action's cost.
fn estimate_targets(round: &mut Round) {
    let Round { terms, feedback: Some(seen), policies, state, .. } = round else { return };
    let cost_type = policies.cost_type;
    let is_estimated = cost_type != CostType::Ips;
    if is_estimated {
        // Model 1 estimates costs. Under `Dr` it learns along with the first policy, and else here.
        policies.estimate_costs(terms, 1, (cost_type == CostType::Mtr).then_some(*seen));
    }
    let estimate = |action| if is_estimated { policies.estimates[action] } else { 0.0 };
    state.scratch.clear();
    state.scratch.extend((0..terms.actions()).map(|it| seen.unbiased_cost(it, estimate(it), 0.0)));
}

impl Explore for Cover {
    fn suits_bayes(&self) -> bool {
        false
    }

    fn explore(&self, round: &mut Round) {
        let actions = round.terms.actions() as f32;
        let decaying = || (1.0 / (round.state.events as f64 * f64::from(actions)).sqrt()) as f32;
        let floor = match round.exploration.epsilon {
            Some(epsilon) => epsilon / actions,
            None => (1.0 / actions).min(decaying()),
        };
        let share = 1.0 / self.policies as f32;
        let mut norm = floor * actions + (share - floor);
        round.start_vote();
        estimate_targets(round);
        for member in 0..self.policies {
            let model = if member == 0 { 0 } else { member + 1 };
            round.rank(model);
            if member == 0 {
                round.learn(0);
            } else if let Some(seen) = round.feedback {
                for (vote, target) in round.state.votes.iter().zip(&round.state.scratch) {
                    let probability = vote.score.max(floor) / norm;
                    let bonus = if floor > 0.0 { self.psi * floor / probability } else { 0.0 };
                    let terms = round.terms.of(vote.action);
                    round.policies.linear.learn(terms, model, target - bonus, seen.weight, 0.0);
                }
            }
            for (rank, entry) in round.ranking.iter().enumerate() {
                let index = if round.rules.cover_sums_by_rank { rank } else { entry.action };
                round.state.summed_scores[index] += entry.score;
            }
            let tied = round.tied();
            let added = share / tied as f32;
            for entry in &round.ranking[..tied] {
                let vote = &mut round.state.votes[entry.action].score;
                if member > 0 {
                    norm += if *vote < floor { (added - (floor - *vote)).max(0.0) } else { added };
                }
                *vote += added;
            }
        }
        round.end_vote(floor * actions, self.floors_all);
    }

    fn models(&self, cost_type: CostType) -> usize {
        (self.policies + 1) * if cost_type == CostType::Ips { 1 } else { 2 }
    }

    fn learns_costs(&self) -> bool {
        false
    }

    fn check_cost_type(&self, cost_type: CostType) -> Result<()> {
        let refuse = || bad_parameter("--cover has no --cb_type dm.");
        (cost_type != CostType::Dm).then_some(()).ok_or_else(refuse)
    }

    fn vw_counter(&self, events: u64) -> Option<u64> {
        Some(events)
    }
}
