//! What an example says of its outcome.

use serde::{Deserialize, Serialize};

use crate::base::string_enum::string_enum;

string_enum! {
    /// The grammar by which a label's text is read.
    #[derive(Default)]
    pub enum LabelKind {
        #[default]
        Simple = "simple",
        Multiclass = "multiclass",
        CostSensitive = "cost-sensitive",
        Bandit = "bandit",
        Evaluation = "evaluation",
    }
}

/// One class of a cost-sensitive label, or one action of a bandit label.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cost {
    pub action: u32,
    pub cost: Option<f32>,
    /// 0 where none is given.
    pub probability: f32,
}

/// One struct for every kind, so that a pooled example keeps its buffer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
    /// Makes it an empty label of this kind, and keeps its buffer.
    pub fn reset(&mut self, kind: LabelKind) {
        let mut costs = std::mem::take(&mut self.costs);
        costs.clear();
        *self = Self { kind, costs, ..Self::default() };
    }

    pub(super) fn cost_count(&self) -> usize {
        self.costs.iter().filter(|entry| entry.cost.is_some()).count()
    }

    pub(super) fn has_outcome(&self) -> bool {
        self.value.is_some() || self.choice.is_some() || self.cost_count() > 0
    }

    /// Whether there is nothing to learn from it.
    pub fn is_test(&self) -> bool {
        match self.kind {
            LabelKind::Bandit | LabelKind::Evaluation => self.observed().is_none(),
            _ => !self.has_outcome(),
        }
    }

    /// The first action that has a cost and a positive probability, as `(action, cost, probability)`.
    pub fn observed(&self) -> Option<(u32, f32, f32)> {
        let mut likely = self.costs.iter().filter(|entry| entry.probability > 0.0);
        likely.find_map(|entry| Some((entry.action, entry.cost?, entry.probability)))
    }
}

/// As the text format writes it.
impl std::fmt::Display for Label {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut words = Vec::from_iter(self.is_shared.then(|| "shared".to_owned()));
        words.extend(self.value.map(|value| value.to_string()));
        words.extend(self.choice.map(|choice| choice.to_string()));
        if !words.is_empty() && (self.weight != 1.0 || self.initial != 0.0) {
            words.push(self.weight.to_string());
            words.extend((self.initial != 0.0).then(|| self.initial.to_string()));
        }
        words.extend(self.costs.iter().map(|&Cost { action, cost, probability }| match cost {
            Some(cost) if probability > 0.0 => format!("{action}:{cost}:{probability}"),
            Some(cost) => format!("{action}:{cost}"),
            None => action.to_string(),
        }));
        out.write_str(&words.join(" "))
    }
}
