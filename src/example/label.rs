//! What an example says of its outcome.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum LabelKind {
    #[default]
    Simple,
    Multiclass,
    CostSensitive,
    Bandit,
    Evaluation,
}

/// One class of a cost-sensitive label, or one action of a bandit label.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cost {
    pub action: u32,
    pub cost: Option<f32>,
    /// 0 where none is given.
    pub probability: f32,
}

/// One struct for every kind, so that a pooled example keeps its buffer.
#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    pub kind: LabelKind,
    /// A simple label's value.
    pub value: Option<f32>,
    /// The importance of a simple or multiclass label.
    pub weight: f32,
    /// What a simple label adds to the raw score.
    pub initial: f32,
    /// A multiclass label's class, or the choice that an evaluation label judges.
    pub choice: Option<u32>,
    pub costs: Vec<Cost>,
    pub is_shared: bool,
}

impl Default for Label {
    fn default() -> Self {
        Self {
            kind: LabelKind::Simple,
            value: None,
            weight: 1.0,
            initial: 0.0,
            choice: None,
            costs: Vec::new(),
            is_shared: false,
        }
    }
}

impl Label {
    /// The first action that has a cost and a positive probability, as `(action, cost, probability)`.
    pub fn observed(&self) -> Option<(u32, f32, f32)> {
        let mut likely = self.costs.iter().filter(|entry| entry.probability > 0.0);
        likely.find_map(|entry| Some((entry.action, entry.cost?, entry.probability)))
    }
}
