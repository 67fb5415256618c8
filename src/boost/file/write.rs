//! Writing a model as XGBoost's JSON.

use std::collections::BTreeSet;

use super::attribute::{Attribute, KEY};
use super::schema::{
    Booster, CategoryNames, Document, Ensemble, Learner, LevelText, ObjectiveEntry, TreeArrays,
    strings,
};
use crate::boost::objective::Loss;
use crate::boost::options::name_of;
use crate::boost::{Feature, Model};

/// The release whose layout we write.
const XGBOOST_VERSION: [u32; 3] = [3, 2, 0];

impl Model {
    pub fn save(&self) -> Vec<u8> {
        let is_softmax = self.objective.loss() == Loss::Softmax;
        let num_class = if is_softmax { self.outputs() } else { 0 };
        let kind = |feature: &Feature| if feature.categories.is_some() { "c" } else { "float" };
        let learner = Learner {
            attributes: strings(&[(KEY, &to_json(&Attribute::of(self)))]),
            feature_names: feature_names(&self.features),
            feature_types: self.features.iter().map(|feature| kind(feature).to_owned()).collect(),
            gradient_booster: Booster { model: self.ensemble(), name: "gbtree".to_owned() },
            learner_model_param: strings(&[
                ("base_score", &self.base_score_text()),
                ("boost_from_average", &0),
                ("num_class", &num_class),
                ("num_feature", &self.features.len()),
                ("num_target", &1),
            ]),
            objective: ObjectiveEntry {
                name: name_of(self.objective),
                reg_loss_param: (!is_softmax).then(|| strings(&[("scale_pos_weight", &1)])),
                softmax_multiclass_param: is_softmax.then(|| strings(&[("num_class", &num_class)])),
            },
        };
        to_json(&Document { learner, version: XGBOOST_VERSION }).into_bytes()
    }

    fn ensemble(&self) -> Ensemble {
        let arrays = |(id, tree)| TreeArrays::of(id, tree, self.features.len());
        Ensemble {
            cats: category_names(&self.features),
            gbtree_model_param: strings(&[
                ("num_parallel_tree", &self.parallel_trees),
                ("num_trees", &self.trees.len()),
            ]),
            iteration_indptr: (0..=self.trees.len()).step_by(self.trees_per_round()).collect(),
            tree_info: self.tree_outputs.clone(),
            trees: self.trees.iter().enumerate().map(arrays).collect(),
            weight_drop: None,
        }
    }

    /// One number where that will do, since releases before 3.1 read no list.
    fn base_score_text(&self) -> String {
        let scores: Vec<String> =
            self.base_score.iter().map(|score| format!("{score:E}")).collect();
        if scores.iter().all(|score| *score == scores[0]) {
            return scores[0].clone();
        }
        format!("[{}]", scores.join(","))
    }
}

fn to_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("the model's maps have string keys")
}

/// XGBoost refuses these in names, or its JSON reader fails on their escapes or leaves them as is.
fn is_forbidden(c: char) -> bool {
    "[]<".contains(c) || (c < ' ' && !"\t\n\r".contains(c))
}

/// The true names are in our attribute.
fn feature_names(features: &[Feature]) -> Vec<String> {
    // With no names in the model, XGBoost takes a plain array too.
    if features.iter().enumerate().all(|(index, feature)| feature.name == format!("f{index}")) {
        return Vec::new();
    }
    let mut taken: BTreeSet<String> = features.iter().map(|feature| feature.name.clone()).collect();
    let allowed = |feature: &Feature| {
        let mut name = feature.name.replace(is_forbidden, "_");
        while name != feature.name && !taken.insert(name.clone()) {
            name.push('_');
        }
        name
    };
    features.iter().map(allowed).collect()
}

fn category_names(features: &[Feature]) -> CategoryNames {
    let mut names = CategoryNames::default();
    if features.iter().all(|feature| feature.categories.is_none()) {
        return names;
    }
    names.feature_segments.push(0);
    for feature in features {
        let levels = feature.categories.as_deref().unwrap_or_default();
        let mut text = LevelText::default();
        text.offsets.extend((!levels.is_empty()).then_some(0));
        for level in levels {
            text.values.extend(level.bytes().map(u8::cast_signed));
            text.offsets.push(text.values.len());
        }
        names.enc.push(text);
        names.sorted_idx.extend(0..levels.len());
        names.feature_segments.push(names.sorted_idx.len());
    }
    names
}
