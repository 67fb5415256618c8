//! A range around each prediction, which is wider where the model is less sure.

use serde::{Deserialize, Serialize};

use crate::tree::Tree;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Interval {
    pub level: f64,
    /// How far the range reaches on each side where the spread is 1.
    pub below: f32,
    pub above: f32,
    /// Whether the target was never negative, so that no range is.
    pub is_unsigned: bool,
    /// The model's features that the trees read. After them they read the prediction.
    pub features: Vec<usize>,
    /// Their sum is the logarithm of the spread.
    pub trees: Vec<Tree>,
}

impl Interval {
    /// `value_of` gives each of the model's features.
    pub fn around(&self, prediction: f32, value_of: impl Fn(usize) -> f32) -> [f32; 2] {
        self.bounds(prediction, |at| value_of(self.features[at]))
    }

    /// Whether one from a file can be walked safely.
    pub fn is_valid(&self, features: usize) -> bool {
        let is_walkable = |tree: &Tree| {
            let is_inside = |left: usize| left < tree.nodes.len() - 1;
            !tree.nodes.is_empty()
                && tree.branches().all(|(id, it)| id < it.left && is_inside(it.left))
        };
        self.features.iter().all(|&feature| feature < features)
            && self.trees.iter().all(is_walkable)
    }

    pub(super) fn bounds(&self, prediction: f32, value_of: impl Fn(usize) -> f32) -> [f32; 2] {
        let value_of = |at: usize| if at < self.features.len() { value_of(at) } else { prediction };
        let spread = libm::expf(self.trees.iter().map(|tree| tree.leaf_value(value_of)).sum());
        let floor = if self.is_unsigned { prediction.min(0.0) } else { f32::MIN };
        [
            (prediction - self.below * spread).max(floor),
            (prediction + self.above * spread).min(f32::MAX),
        ]
    }
}
