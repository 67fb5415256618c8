//! The document that XGBoost's `save_model` writes. Every value in a `…_param` object is a string.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::categories::CategoryNames;
use crate::model::Strings;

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
#[serde(from = "Map<String, Value>")]
pub struct ObjectiveEntry {
    pub name: String,
    /// Its parameter objects, by their keys.
    #[serde(flatten)]
    pub settings: BTreeMap<String, Strings>,
}

impl From<Map<String, Value>> for ObjectiveEntry {
    fn from(entry: Map<String, Value>) -> Self {
        let name = entry.get("name").and_then(Value::as_str).unwrap_or_default().to_owned();
        let mut settings = BTreeMap::new();
        for (key, value) in entry {
            if let Ok(object) = Strings::deserialize(&value) {
                settings.insert(key, object);
            }
        }
        Self { name, settings }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Booster {
    /// Other kinds of booster lay this out differently, and are refused by their name.
    #[serde(default)]
    pub model: Ensemble,
    pub name: String,
    /// Up to release 3.2, DART has these two in place of `model`.
    #[serde(skip_serializing)]
    pub gbtree: Option<Box<Booster>>,
    #[serde(skip_serializing)]
    pub weight_drop: Option<Vec<f32>>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Ensemble {
    pub cats: CategoryNames,
    pub gbtree_model_param: Strings,
    pub iteration_indptr: Vec<usize>,
    pub tree_info: Vec<usize>,
    #[cfg_attr(feature = "small", serde(serialize_with = "no_trees"))]
    pub trees: Vec<TreeArrays>,
    #[serde(skip_serializing)]
    pub weight_drop: Option<Vec<f32>>,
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
    /// Of vector leaves, from release 3.2 on. Sherwood writes none.
    #[serde(skip_serializing)]
    pub leaf_weights: Vec<f32>,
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

/// `sherwood-ml/predict` writes a document only for its checksum, which takes the trees apart.
#[cfg(feature = "small")]
fn no_trees<S: serde::Serializer>(_: &[TreeArrays], out: S) -> Result<S::Ok, S::Error> {
    Vec::<usize>::new().serialize(out)
}

pub fn strings(pairs: &[(&str, &dyn ToString)]) -> Strings {
    let mut map = Strings::new();
    for (key, value) in pairs {
        map.insert((*key).to_owned(), value.to_string());
    }
    map
}
