//! What a bandit from an options object does beyond VW: it bins numbers and follows change.

use serde::{Deserialize, Serialize};

use super::Config;
use super::keys::*;
use crate::bandit::reductions::cb_adf::CostType;
use crate::base::error::Result;
use crate::base::options::{Given, bad_parameter};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Adaptation {
    /// Whether it learns by the Bayesian update, and not by VW's.
    pub is_bayesian: bool,
    /// In events. With none, it goes by the rewards.
    pub half_life: Option<f32>,
}

pub fn read_half_life(given: Given) -> Result<f32> {
    if given.value == "Infinity" {
        return Ok(f32::INFINITY);
    }
    Ok(given.number("a number of decisions from 10 up", |it| it >= 10.0)? as f32)
}

impl Config {
    /// Whether nothing in the settings asks for VW's update.
    fn suits_bayes(&self) -> bool {
        let of_gradients = [
            &LEARNING_RATE,
            &POWER_T,
            &INITIAL_T,
            &L1,
            &L2,
            &LOSS,
            &LINK,
            &SGD,
            &ADAPTIVE,
            &NORMALIZED,
            &INVARIANT,
            &MIN_PREDICTION,
            &MAX_PREDICTION,
            &CLIP_P,
        ];
        self.cost_type == CostType::Mtr
            && self.exploration.as_ref().is_some_and(|it| it.explorer.suits_bayes())
            && self.settings.first_of(&of_gradients).is_none()
    }

    /// Only a bandit that explores adapts, and by the Bayesian update only if its settings allow.
    pub(in crate::bandit) fn adapting(mut self, wanted: Option<Adaptation>) -> Self {
        let is_bayesian = wanted.is_some_and(|it| it.is_bayesian) && self.suits_bayes();
        self.adaptation = wanted
            .filter(|_| self.exploration.is_some())
            .map(|it| Adaptation { is_bayesian, ..it });
        self.rule.is_bayesian = is_bayesian;
        self
    }

    pub fn set_half_life(&mut self, half_life: Option<f32>) -> Result<()> {
        match &mut self.adaptation {
            Some(adaptation) => adaptation.half_life = half_life.or(adaptation.half_life),
            None if half_life.is_some() => {
                return Err(bad_parameter(
                    "halfLife needs a bandit that follows change. One from VW's options or file, \
                     with vwCompatible or from an earlier release does not, nor does a linear model.",
                ));
            }
            None => {}
        }
        Ok(())
    }
}
