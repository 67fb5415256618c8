//! Writing a model as XGBoost's JSON or UBJSON.

use std::collections::BTreeSet;

use super::attribute::{Attribute, KEY};
use super::categories::CategoryNames;
use super::schema::{Booster, Document, Ensemble, Learner, ObjectiveEntry, TreeArrays, strings};
use super::ubjson;
use crate::base::compact::CollectTree;
use crate::base::json::from_json;
use crate::model::objective::Link;
use crate::model::predict::quantiles::set_quantiles;
use crate::model::{Feature, Model};

/// The release whose layout we write.
pub(crate) const XGBOOST_VERSION: [u32; 3] = [3, 2, 0];

impl Model {
    pub fn save_ubjson(&self) -> Vec<u8> {
        ubjson::from_json(&self.save())
    }

    pub fn save(&self) -> Vec<u8> {
        let is_softmax = self.objective.link() == Link::Softmax;
        let num_class = if is_softmax { self.outputs() } else { 0 };
        let mut attributes = self.attributes.clone();
        attributes.insert(KEY.to_owned(), to_json(&Attribute::of(self)));
        let (order, mut settings) = (self.file_order(), self.objective_settings.clone());
        if let Some(alphas) = self.quantiles().filter(|_| !order.is_sorted()) {
            set_quantiles(&mut settings, order.iter().map(|&output| alphas[output]));
        }
        let is_unnamed =
            self.features.iter().enumerate().all(|(index, it)| it.name == format!("f{index}"));
        let learner = Learner {
            attributes,
            // With no names in the model, XGBoost takes a plain array too.
            feature_names: if is_unnamed { Vec::new() } else { self.feature_names() },
            feature_types: self.feature_types().into_iter().map(str::to_owned).collect(),
            gradient_booster: Booster {
                model: self.ensemble(&order),
                name: "gbtree".to_owned(),
                ..Booster::default()
            },
            learner_model_param: strings(&[
                ("base_score", &self.base_score_text(&order)),
                ("boost_from_average", &0),
                ("num_class", &num_class),
                ("num_feature", &self.features.len()),
                ("num_target", &if is_softmax { 1 } else { self.outputs() }),
            ]),
            objective: ObjectiveEntry { name: self.objective.to_string(), settings },
        };
        let mut document = Document { learner, version: XGBOOST_VERSION };
        document.add_checksum();
        to_json(&document).into_bytes()
    }

    /// As XGBoost takes them. The true names are in our attribute.
    pub fn feature_names(&self) -> Vec<String> {
        let is_column = |feature: &&Feature| feature.derived().is_none();
        let mut taken: BTreeSet<String> =
            self.features.iter().filter(is_column).map(|it| it.name.clone()).collect_tree();
        let allowed = |feature: &Feature| {
            let mut name = feature.label().replace(is_forbidden, "_");
            while (name != feature.name || !is_column(&feature)) && !taken.insert(name.clone()) {
                name.push('_');
            }
            name
        };
        self.features.iter().map(allowed).collect()
    }

    pub fn feature_types(&self) -> Vec<&'static str> {
        self.features.iter().map(|it| if it.is_categorical() { "c" } else { "float" }).collect()
    }

    fn ensemble(&self, order: &[usize]) -> Ensemble {
        let arrays = |(id, tree)| TreeArrays::of(id, tree, self.features.len());
        let foreign =
            self.foreign_categories.as_ref().and_then(|json| from_json(json.as_bytes()).ok());
        let mut places = vec![0; order.len()];
        order.iter().enumerate().for_each(|(place, &output)| places[output] = place);
        let mut ensemble = Ensemble {
            cats: foreign.unwrap_or_else(|| CategoryNames::of(&self.features)),
            gbtree_model_param: strings(&[
                ("num_parallel_tree", &self.parallel_trees),
                ("num_trees", &self.trees.len()),
            ]),
            iteration_indptr: [&[0], &self.round_ends[..]].concat(),
            tree_info: self.tree_outputs.iter().map(|&output| places[output]).collect(),
            trees: self.trees.iter().enumerate().map(arrays).collect(),
            weight_drop: None,
        };
        if self.folds_base_scores() {
            self.fold_base_scores(&mut ensemble);
        }
        ensemble
    }

    /// One number where that will do, since releases before 3.1 read no list.
    fn base_score_text(&self, order: &[usize]) -> String {
        if self.folds_base_scores() {
            return format!("{:E}", self.null_base_score());
        }
        let scores: Vec<String> =
            order.iter().map(|&output| format!("{:E}", self.base_score[output])).collect();
        if scores.iter().all(|score| *score == scores[0]) {
            return scores[0].clone();
        }
        format!("[{}]", scores.join(","))
    }
}

pub(crate) fn to_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("the model's maps have string keys")
}

/// XGBoost refuses these in names, or its JSON reader fails on their escapes or leaves them as is.
fn is_forbidden(c: char) -> bool {
    "[]<".contains(c) || (c < ' ' && !"\t\n\r".contains(c))
}
