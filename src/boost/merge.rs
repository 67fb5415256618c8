//! A weighted sum of models' trees is one forest with scaled leaves.

use crate::model::objective::Link;
use crate::model::predict::forest::compact_features;
use crate::model::{Model, ModelPart, TrainingReport};
use crate::tree::{Node, Tree};

/// The first rounds of a model. One with no settings is additive.
pub struct Part<'a> {
    pub model: &'a Model,
    pub rounds: usize,
    pub weight: f32,
}

/// The parts have the same base scores, and the same features but for derived ones at the end. Of the
/// report, only the parts are filled in.
pub fn merge(parts: &[Part], base_weight: f32) -> Model {
    let widest = parts
        .iter()
        .map(|it| it.model)
        .max_by_key(|it| it.features.len())
        .expect("a recipe has members");
    let (trees, tree_outputs, round_ends) = Default::default();
    let mut model = Model { trees, tree_outputs, round_ends, ..widest.clone() };
    let (outputs, mut trees) = (model.outputs(), Vec::new());
    for &Part { model, rounds, weight } in parts {
        // A gain is that of a whole step, of which a tree takes `eta`. Scaled so, parts' gains compare.
        let taken =
            model.params.as_ref().map_or(1.0, |it| it.eta.min(1.0) * (2.0 - it.eta.min(1.0)))
                as f32;
        for mut tree in model.trees[..rounds * outputs * model.parallel_trees].iter().cloned() {
            tree.map_leaves(|value| value * weight);
            tree.nodes
                .iter_mut()
                .filter_map(|it| it.branch.as_mut())
                .for_each(|it| it.gain *= weight.min(1.0) * taken);
            trees.push(tree);
        }
    }
    if trees.is_empty() {
        trees =
            vec![
                Tree { nodes: vec![Node { branch: None, value: 0.0, cover: 1.0, rows: Some(0) }] };
                outputs
            ];
    }
    if base_weight != 0.0 {
        scale_start(&mut model, &mut trees, 1.0 + base_weight);
    }
    drop_unused_derived(&mut model, &mut trees);
    model.add_rounds(trees);
    let describe = |it: &Part| ModelPart {
        additive: it.model.params.is_none(),
        rounds: it.rounds,
        weight: it.weight,
    };
    let parts = parts.iter().filter(|it| it.rounds > 0).map(describe).collect();
    model.report = Some(TrainingReport { parts, ..TrainingReport::default() });
    model
}

/// In the first tree, the change would hide which of its branches raise a prediction and which lower
/// it. So that gets only what a base score cannot hold.
fn scale_start(model: &mut Model, trees: &mut [Tree], factor: f32) {
    let link = model.objective.link();
    for (tree, base) in trees.iter_mut().step_by(model.parallel_trees).zip(&mut model.base_score) {
        let wanted = factor * link.starting_margin(*base);
        *base = wanted;
        if matches!(link, Link::Logit | Link::Log) {
            let most = if link == Link::Logit { 12.0 } else { 80.0 };
            *base = wanted.clamp(-most, most);
            link.transform(std::slice::from_mut(base));
        }
        let rest = wanted - link.starting_margin(*base);
        tree.map_leaves(|value| value + rest);
    }
}

fn drop_unused_derived(model: &mut Model, trees: &mut [Tree]) {
    let used = compact_features(trees, &model.features, None);
    let is_kept = |&at: &usize| model.features[at].derived().is_none() || used.contains(&at);
    let kept: Vec<usize> = (0..model.features.len()).filter(is_kept).collect();
    for branch in trees.iter_mut().flat_map(|it| &mut it.nodes).filter_map(|it| it.branch.as_mut())
    {
        branch.feature = kept.partition_point(|&at| at < used[branch.feature]);
    }
    model.features = kept.iter().map(|&at| model.features[at].clone()).collect();
}
