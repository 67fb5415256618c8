//! What an explorer provides.

use super::round::Round;
use crate::bandit::config::settings::{Key, Settings};
use crate::bandit::reductions::cb_adf::CostType;
use crate::base::error::Result;
use crate::base::options::bad_parameter;
use crate::vw::WarningCounter;

pub struct Definition {
    /// The settings that choose it. Any one of them does.
    pub selectors: &'static [&'static Key],
    /// Its other settings.
    pub parameters: &'static [&'static Key],
    /// What an options object starts from, with `None` for a flag. VW's defaults are in `build`.
    pub defaults: &'static [(&'static Key, Option<f64>)],
    pub build: fn(&Settings) -> Result<Box<dyn Explore>>,
}

impl Definition {
    pub fn keys(&self) -> impl Iterator<Item = &'static Key> + use<> {
        self.selectors.iter().chain(self.parameters).copied()
    }
}

pub trait Explore: Send + Sync {
    /// Fills the round's ranking with probabilities, in VW's order, and then learns its feedback.
    fn explore(&self, round: &mut Round);

    /// How many models it keeps in the table of weights.
    fn models(&self, cost_type: CostType) -> usize {
        cost_type.models()
    }

    /// Whether all its models learn the observed costs themselves under [`CostType::Mtr`].
    fn learns_costs(&self) -> bool {
        true
    }

    /// Whether it needs no more than one model's scores.
    fn suits_bayes(&self) -> bool {
        true
    }

    /// Refuses a cost type that it cannot work with.
    fn check_cost_type(&self, _: CostType) -> Result<()> {
        Ok(())
    }

    /// Warns of a cost that it is about to learn, if that breaks its assumptions.
    fn check_cost(&self, _cost: f32, _line: usize, _: &mut WarningCounter) {}

    /// The counter that VW's model file holds for it after so many events, if there is one. The
    /// same function must turn the counter back into the events.
    fn vw_counter(&self, _events: u64) -> Option<u64> {
        None
    }

    /// Its setting that multiplies [`Round::gap`], which VW's model file needs in units of cost.
    fn gap_scale(&self) -> Option<(&'static Key, f32)> {
        None
    }
}

/// For explorers that need true estimates of cost, and not only their order.
pub fn require_mtr(cost_type: CostType) -> Result<()> {
    let refuse = || bad_parameter("--squarecb and --regcb need --cb_type mtr.");
    (cost_type == CostType::Mtr).then_some(()).ok_or_else(refuse)
}
