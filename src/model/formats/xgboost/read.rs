//! Reading XGBoost's JSON and UBJSON. Whatever we could not score exactly is refused by name.

use super::attribute::{Attribute, KEY};
use super::categories::CategoryNames;
use super::other_files::{name_form, name_library};
use super::schema::{Booster, Document, Ensemble, Learner};
use super::write::to_json;
use super::{damaged, tokens, ubjson, unsupported};
use crate::base::error::{Result, quote};
use crate::base::json::from_json;
use crate::base::string_enum::StringEnum;
use crate::model::objective::Link;
use crate::model::{Classes, Encoding, Feature, Model, Objective, Strings, take_string};
use crate::table::SparseBuilder;
use crate::tree::{Rule, Tree};

/// The most features or outputs that a file may declare.
const MAX_DECLARED: usize = SparseBuilder::MAX_COLUMNS;

/// The scorer keeps a bit for each code up to a split's highest. These take 256 MB.
const MAX_CATEGORY_BITS: u64 = 1 << 31;

const SORTS_QUANTILES_FROM: [u32; 3] = [3, 4, 0];

impl Model {
    pub fn load(bytes: &[u8]) -> Result<Self> {
        Self::read(bytes).map(|(model, _)| model)
    }

    /// The model, and whether Sherwood saved it with all these trees.
    pub(crate) fn read(bytes: &[u8]) -> Result<(Self, bool)> {
        let mut document = parse(bytes)?;
        let has_changed = document.take_checksum_mismatch();
        let Document { mut learner, version } = document;
        let mut ensemble = take_ensemble(&mut learner.gradient_booster)?;
        let name = &learner.objective.name;
        let objective = Objective::from_name(name)
            .ok_or_else(|| unsupported(format_args!("the objective {}", quote(name))))?;
        let params = &learner.learner_model_param;
        let is_softmax = objective.link() == Link::Softmax;
        let outputs = match is_softmax {
            true => count(params, "num_class")?,
            // Such as a logistic objective with num_class set, which XGBoost lets pass.
            false if count(params, "num_class").is_ok() => {
                return Err(unsupported(format_args!("several classes under {name}")));
            }
            false if params.contains_key("num_target") => count(params, "num_target")?,
            false => 1,
        };
        let ours = take_string(&mut learner.attributes, KEY)
            .map(|text| Attribute::parse(&text))
            .transpose()?;
        let declared = count(params, "num_feature")?;
        let features = match &ours {
            Some(ours) => ours.features()?,
            None => foreign_features(&learner, &ensemble, declared, version)?,
        };
        if features.len() != declared {
            return Err(damaged(format_args!(
                "it declares {declared} features and names {}",
                features.len()
            )));
        }

        let parallel_trees = count(&ensemble.gbtree_model_param, "num_parallel_tree")?;
        let trees = read_trees(&mut ensemble, &features, outputs, ours.as_ref())?;
        let classes = ours.as_ref().and_then(|it| it.classes.clone());
        let has_classes = objective.classifies() && (is_softmax || outputs == 1);
        let mut model = Self {
            objective,
            objective_settings: learner.objective.settings,
            base_score: base_score(params, outputs)?,
            classes: has_classes.then(|| check_classes(classes, outputs.max(2))).transpose()?,
            round_ends: round_ends(&ensemble, parallel_trees.saturating_mul(outputs))?,
            // Only saving needs them, which the small entry point cannot do.
            foreign_categories: (cfg!(not(feature = "small"))
                && to_json(&ensemble.cats) != to_json(&CategoryNames::of(&features)))
            .then(|| to_json(&ensemble.cats)),
            tree_outputs: ensemble.tree_info.clone(),
            sorts_quantiles: objective == Objective::Quantile && version >= SORTS_QUANTILES_FROM,
            attributes: learner.attributes,
            features,
            trees,
            parallel_trees,
            ..Self::default()
        };
        if !model.starting_margins().iter().all(|margin| margin.is_finite()) {
            return Err(damaged("base_score is not above 0, as its objective needs"));
        }
        let is_ours = ours.as_ref().is_some_and(|it| it.rows.len() == model.trees.len());
        if let Some(ours) = ours {
            model = ours.complete(model, &ensemble)?;
        }
        // Last, so that damage that can be named is.
        if has_changed {
            return Err(damaged("it has changed since it was saved, as its checksum shows"));
        }
        Ok((model, is_ours))
    }
}

fn parse(bytes: &[u8]) -> Result<Document> {
    let json = if ubjson::is_ubjson(bytes) {
        ubjson::to_json(bytes)?.into()
    } else {
        tokens::standardise(bytes)
    };
    match json.trim_ascii_start() {
        [b'{', ..] => {
            from_json(&json).map_err(|error| name_library(bytes).unwrap_or(damaged(error)))
        }
        start => Err(name_library(bytes).unwrap_or_else(|| name_form(start))),
    }
}

/// DART's trees and weights lie in other places from one release to the next.
fn take_ensemble(booster: &mut Booster) -> Result<Ensemble> {
    if !["gbtree", "dart"].contains(&booster.name.as_str()) {
        return Err(unsupported(format_args!("the booster {}", quote(&booster.name))));
    }
    let mut ensemble = booster
        .gbtree
        .take()
        .map_or_else(|| std::mem::take(&mut booster.model), |inner| inner.model);
    ensemble.weight_drop = ensemble.weight_drop.or(booster.weight_drop.take());
    match &ensemble.weight_drop {
        Some(weights) if weights.len() == ensemble.trees.len() => Ok(ensemble),
        None if booster.name == "gbtree" => Ok(ensemble),
        _ => Err(damaged("DART's weight_drop does not match its trees")),
    }
}

/// A tree of vector leaves becomes one for each output, and the ensemble's lists then count those.
fn read_trees(
    ensemble: &mut Ensemble,
    features: &[Feature],
    outputs: usize,
    ours: Option<&Attribute>,
) -> Result<Vec<Tree>> {
    if ensemble.gbtree_model_param.get("num_trees") != Some(&ensemble.trees.len().to_string()) {
        return Err(damaged("num_trees does not match its trees"));
    }
    let (mut trees, mut owners) = (Vec::new(), Vec::new());
    let mut starts = vec![0];
    for (index, arrays) in ensemble.trees.iter().enumerate() {
        let rows = ours.and_then(|ours| ours.rows.get(index)).map_or(&[][..], Vec::as_slice);
        let weight = ensemble.weight_drop.as_ref().map_or(1.0, |weights| weights[index]);
        let first = ensemble.tree_info.get(index).map_or(outputs, |&it| it.min(outputs));
        if ensemble.tree_info.len() != ensemble.trees.len() || arrays.leaf_size() > outputs - first
        {
            return Err(damaged("tree_info does not match its trees or their vector leaves"));
        }
        for part in 0..arrays.leaf_size() {
            trees.push(arrays.to_tree((index, part), features, rows, weight)?);
            owners.push(first + part);
        }
        starts.push(trees.len());
    }
    ensemble.tree_info = owners;
    for start in &mut ensemble.iteration_indptr {
        *start = starts.get(*start).map_or(usize::MAX, |&it| it);
    }
    let bits = trees.iter().flat_map(Tree::branches).filter_map(|(_, branch)| match &branch.rule {
        Rule::Among(codes) => codes.last().copied().map(u64::from),
        Rule::Below(_) => None,
    });
    if bits.sum::<u64>() > MAX_CATEGORY_BITS {
        return Err(unsupported("category codes this large. Number the categories from 0"));
    }
    Ok(trees)
}

fn round_ends(ensemble: &Ensemble, usual_size: usize) -> Result<Vec<usize>> {
    let trees = ensemble.tree_info.len();
    let starts = match &ensemble.iteration_indptr[..] {
        [] => (0..=trees).step_by(usual_size).collect(),
        given => given.to_vec(),
    };
    if starts[0] != 0 || starts.last() != Some(&trees) || !starts.is_sorted_by(|a, b| a < b) {
        return Err(damaged("its trees do not make whole rounds"));
    }
    Ok(starts[1..].to_vec())
}

fn count(params: &Strings, key: &str) -> Result<usize> {
    let least = if key == "num_class" { 2 } else { 1 };
    let count = params.get(key).and_then(|text| text.parse().ok());
    count
        .filter(|count| (least..=MAX_DECLARED).contains(count))
        .ok_or_else(|| damaged(format_args!("{key} is not a count from {least} to {MAX_DECLARED}")))
}

fn base_score(params: &Strings, outputs: usize) -> Result<Vec<f32>> {
    let text = params.get("base_score").map_or("", |text| text.trim_matches(['[', ']']));
    let number =
        |text: &str| serde_json::from_slice(text.as_bytes()).ok().filter(|x: &f32| x.is_finite());
    match text.split(',').map(number).collect::<Option<Vec<f32>>>() {
        Some(scores) if scores.len() == outputs => Ok(scores),
        Some(scores) if scores.len() == 1 => Ok(vec![scores[0]; outputs]),
        _ => Err(damaged("base_score is not one number, or one for each class")),
    }
}

fn foreign_features(
    learner: &Learner,
    ensemble: &Ensemble,
    declared: usize,
    release: [u32; 3],
) -> Result<Vec<Feature>> {
    let names = match learner.feature_names.as_slice() {
        [] => (0..declared).map(|index| format!("f{index}")).collect(),
        names => names.to_vec(),
    };
    // A model can lose its feature types, and still have categorical splits.
    let mut is_categorical: Vec<bool> = (0..names.len())
        .map(|index| learner.feature_types.get(index).is_some_and(|it| it == "c"))
        .collect();
    for tree in ensemble.trees.iter().filter(|_| learner.feature_types.is_empty()) {
        for (&feature, &kind) in tree.split_indices.iter().zip(&tree.split_type) {
            is_categorical.get_mut(feature as usize).into_iter().for_each(|it| *it |= kind == 1);
        }
    }
    let feature = |(index, name): (usize, String)| {
        let encoding = if is_categorical[index] {
            ensemble.cats.encoding(index, release)?
        } else {
            Encoding::Number
        };
        let mut feature = Feature::encoded(&name, encoding);
        feature.notation.is_yes_no = learner.feature_types.get(index).is_some_and(|it| it == "i");
        Ok(feature)
    };
    names.into_iter().enumerate().map(feature).collect()
}

/// XGBoost's own models name their classes 0, 1, 2 and so on.
fn check_classes(named: Option<Classes>, count: usize) -> Result<Classes> {
    let classes = named.unwrap_or_else(|| Classes::Numbers((0..count).map(|k| k as f64).collect()));
    if classes.count() != count {
        return Err(damaged(format_args!("it has {count} classes and names {}", classes.count())));
    }
    Ok(classes)
}
