//! The document that XGBoost's `save_model` writes. Every value in a `…_param` object is a string.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

pub type Strings = BTreeMap<String, String>;

#[derive(Serialize, Deserialize)]
pub struct Document {
    pub learner: Learner,
    pub version: [u32; 3],
}

#[derive(Serialize, Deserialize)]
pub struct Learner {
    #[serde(default)]
    pub attributes: Strings,
    #[serde(default)]
    pub feature_names: Vec<String>,
    #[serde(default)]
    pub feature_types: Vec<String>,
    pub gradient_booster: Booster,
    pub learner_model_param: Strings,
    pub objective: ObjectiveEntry,
}

#[derive(Serialize, Deserialize)]
pub struct ObjectiveEntry {
    pub name: String,
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    pub reg_loss_param: Option<Strings>,
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    pub softmax_multiclass_param: Option<Strings>,
}

#[derive(Serialize, Deserialize)]
pub struct Booster {
    /// Other kinds of booster lay this out differently, and are refused by their name.
    #[serde(default)]
    pub model: Ensemble,
    pub name: String,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Ensemble {
    #[serde(skip_deserializing)]
    pub cats: CategoryNames,
    pub gbtree_model_param: Strings,
    pub iteration_indptr: Vec<usize>,
    pub tree_info: Vec<usize>,
    pub trees: Vec<TreeArrays>,
    #[serde(skip_serializing)]
    pub weight_drop: Option<IgnoredAny>,
}

/// With these, XGBoost matches a data frame's categories by name.
#[derive(Default, Serialize)]
pub struct CategoryNames {
    pub enc: Vec<LevelText>,
    pub feature_segments: Vec<usize>,
    pub sorted_idx: Vec<usize>,
}

#[derive(Default, Serialize)]
pub struct LevelText {
    pub offsets: Vec<usize>,
    pub values: Vec<i8>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TreeArrays {
    pub base_weights: Vec<f32>,
    pub categories: Vec<u32>,
    pub categories_nodes: Vec<usize>,
    pub categories_segments: Vec<usize>,
    pub categories_sizes: Vec<usize>,
    pub default_left: Vec<u8>,
    pub id: usize,
    pub left_children: Vec<i32>,
    pub loss_changes: Vec<f32>,
    pub parents: Vec<i32>,
    pub right_children: Vec<i32>,
    pub split_conditions: Vec<f32>,
    pub split_indices: Vec<u32>,
    pub split_type: Vec<u8>,
    pub sum_hessian: Vec<f32>,
    pub tree_param: Strings,
}

pub fn strings(pairs: &[(&str, &dyn ToString)]) -> Strings {
    let mut map = Strings::new();
    for (key, value) in pairs {
        map.insert((*key).to_owned(), value.to_string());
    }
    map
}
