//! What a model is made of, in a form that can be fitted to any rows.

use super::progress::FitKind;
use crate::model::Params;

/// A shorter forest costs little, and twice its steps would be too coarse.
const MIN_ROUNDS_TO_HALVE: usize = 100;

/// An additive model, a forest, or a forest that starts from an additive model.
#[derive(Clone, PartialEq)]
pub struct Member {
    pub forest: Option<Params>,
    pub is_additive: bool,
    /// Whether it has derived features too.
    pub derives: bool,
}

#[derive(Clone, Default)]
pub struct Recipe {
    /// Each with its weight.
    pub members: Vec<(Member, f32)>,
    /// How much of the base margins is added again.
    pub base_weight: f32,
    /// The additive model's steps along its path: without derived features, and with them.
    pub steps: [usize; 2],
}

impl Member {
    pub fn forest(params: Params) -> Self {
        Self { forest: Some(params), is_additive: false, derives: false }
    }

    pub fn rounds(&self) -> usize {
        self.forest.as_ref().map_or(0, |it| it.rounds)
    }

    pub fn with_rounds(&self, rounds: usize) -> Self {
        let fixed = |it| Params { rounds, early_stopping_rounds: None, ..it };
        Self { forest: self.forest.clone().map(fixed), ..*self }
    }

    /// Of fitting it to so many rows, apart from an additive model that it shares.
    pub fn work(&self, rows: usize) -> f64 {
        if self.forest.is_some() { FitKind::Trees } else { FitKind::Additive }.work(rows)
    }
}

impl Recipe {
    /// Half the rounds at twice the step learn nearly the same.
    pub fn coarser(&self) -> Self {
        let mut recipe = self.clone();
        for params in recipe.members.iter_mut().filter_map(|it| it.0.forest.as_mut()) {
            if params.rounds >= MIN_ROUNDS_TO_HALVE && params.eta <= 0.1 {
                (params.rounds, params.eta) = (params.rounds / 2, 2.0 * params.eta);
            }
        }
        recipe
    }

    pub fn longer(&self, factor: f64) -> Self {
        let mut recipe = self.clone();
        for params in recipe.members.iter_mut().filter_map(|it| it.0.forest.as_mut()) {
            params.rounds = (params.rounds as f64 * factor) as usize;
        }
        recipe
    }

    /// Whether its model is one forest just as it grew.
    pub fn is_plain(&self) -> bool {
        matches!(&self.members[..], [(only, 1.0)] if !only.is_additive && !only.derives)
            && self.base_weight == 0.0
    }
}
