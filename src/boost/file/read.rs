//! Reading XGBoost's JSON. Whatever we could not score exactly is refused by name.

use serde::Deserialize;

use super::attribute::{Attribute, KEY};
use super::schema::{Document, Learner, Strings};
use super::{damaged, unsupported};
use crate::boost::objective::Loss;
use crate::boost::{Classes, Feature, Model, Objective};
use crate::error::{Result, quote};

/// The most features or classes that a file may declare.
const MOST_DECLARED: usize = 1 << 20;

impl Model {
    pub fn load(bytes: &[u8]) -> Result<Self> {
        if bytes.starts_with(b"{L") {
            return Err(unsupported(
                "UBJSON encoding. In XGBoost, save it under a name ending in .json",
            ));
        }
        let Document { learner, .. } = serde_json::from_slice(bytes).map_err(damaged)?;
        let objective = check_kind(&learner)?;
        let outputs = match objective.loss() {
            Loss::Softmax => count(&learner.learner_model_param, "num_class")?,
            _ => 1,
        };
        let ours = learner.attributes.get(KEY).map(|text| Attribute::parse(text)).transpose()?;
        let declared = count(&learner.learner_model_param, "num_feature")?;
        let features = ours
            .as_ref()
            .map_or_else(|| foreign_features(&learner, declared), Attribute::features)?;
        if features.len() != declared {
            return Err(damaged(format_args!(
                "it declares {declared} features and names {}",
                features.len()
            )));
        }

        let ensemble = &learner.gradient_booster.model;
        let stated_trees = ensemble.gbtree_model_param.get("num_trees");
        if stated_trees != Some(&ensemble.trees.len().to_string())
            || ensemble.tree_info.len() != ensemble.trees.len()
            || ensemble.tree_info.iter().any(|&output| output >= outputs)
        {
            return Err(damaged("num_trees and tree_info do not match its trees"));
        }
        let rows = |tree| {
            ours.as_ref().and_then(|ours| ours.rows.get(tree)).map_or(&[][..], Vec::as_slice)
        };
        let trees = ensemble.trees.iter().enumerate();
        let trees = trees.map(|(index, arrays)| arrays.to_tree(index, &features, rows(index)));
        let trees = trees.collect::<Result<_>>()?;
        let parallel_trees = count(&ensemble.gbtree_model_param, "num_parallel_tree")?;
        if parallel_trees.checked_mul(outputs).is_none_or(|round| ensemble.trees.len() % round != 0)
        {
            return Err(damaged("its trees do not make whole rounds"));
        }

        let (target, classes, params, report) = ours
            .map_or_else(Default::default, |it| (it.target, it.classes, it.params, it.training));
        Ok(Self {
            objective,
            base_score: base_score(&learner.learner_model_param, outputs)?,
            features,
            classes: objective
                .classifies()
                .then(|| check_classes(classes, outputs.max(2)))
                .transpose()?,
            trees,
            tree_outputs: ensemble.tree_info.clone(),
            parallel_trees,
            target,
            params,
            report,
        })
    }
}

fn check_kind(learner: &Learner) -> Result<Objective> {
    let booster = &learner.gradient_booster;
    if booster.name != "gbtree" {
        return Err(unsupported(format_args!("the booster {}", quote(&booster.name))));
    }
    if booster.model.weight_drop.is_some() {
        return Err(unsupported("DART's tree weights"));
    }
    if learner.learner_model_param.get("num_target").is_some_and(|targets| targets != "1") {
        return Err(unsupported("several targets"));
    }
    let name = &learner.objective.name;
    Objective::deserialize(&serde_json::Value::from(name.as_str()))
        .map_err(|_| unsupported(format_args!("the objective {}", quote(name))))
}

fn count(params: &Strings, key: &str) -> Result<usize> {
    let least = if key == "num_class" { 2 } else { 1 };
    let count = params.get(key).and_then(|text| text.parse().ok());
    count.filter(|count| (least..=MOST_DECLARED).contains(count)).ok_or_else(|| {
        damaged(format_args!("{key} is not a count from {least} to {MOST_DECLARED}"))
    })
}

fn base_score(params: &Strings, outputs: usize) -> Result<Vec<f32>> {
    let text = params.get("base_score").map_or("", |text| text.trim_matches(['[', ']']));
    let number = |text: &str| fast_float2::parse(text.trim()).ok().filter(|x: &f32| x.is_finite());
    match text.split(',').map(number).collect::<Option<Vec<f32>>>() {
        Some(scores) if scores.len() == outputs => Ok(scores),
        Some(scores) if scores.len() == 1 => Ok(vec![scores[0]; outputs]),
        _ => Err(damaged("base_score is not one number, or one for each class")),
    }
}

fn foreign_features(learner: &Learner, declared: usize) -> Result<Vec<Feature>> {
    if learner.feature_types.iter().any(|kind| kind == "c") {
        return Err(unsupported("categorical features that were not trained in Sherwood"));
    }
    let names = match learner.feature_names.as_slice() {
        [] => (0..declared).map(|index| format!("f{index}")).collect(),
        names => names.to_vec(),
    };
    Ok(names.into_iter().map(|name| Feature { name, categories: None }).collect())
}

/// XGBoost's own models name their classes 0, 1, 2 and so on.
fn check_classes(named: Option<Classes>, count: usize) -> Result<Classes> {
    let classes = named.unwrap_or_else(|| Classes::Numbers((0..count).map(|k| k as f64).collect()));
    if classes.count() != count {
        return Err(damaged(format_args!("it has {count} classes and names {}", classes.count())));
    }
    Ok(classes)
}
