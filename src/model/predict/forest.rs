//! A model's trees over only the features that they split on, which in a wide model are few.

use crate::model::{Feature, Model};
use crate::tree::Tree;

pub struct Forest {
    /// Their features are positions in `used`.
    pub trees: Vec<Tree>,
    pub tree_outputs: Vec<usize>,
    pub starting_margins: Vec<f32>,
    pub sums_in_doubles: bool,
    /// In rising order, and never empty.
    pub used: Vec<usize>,
    /// The position in `used` of the feature that is added to every margin.
    pub offset: Option<usize>,
}

impl Forest {
    pub fn new(model: &Model) -> Self {
        let mut trees = model.trees.clone();
        let used = compact_features(&mut trees, &model.features, model.offset);
        Self {
            trees,
            tree_outputs: model.tree_outputs.clone(),
            starting_margins: model.starting_margins(),
            sums_in_doubles: model.sums_in_doubles,
            offset: used.iter().position(|&it| Some(it) == model.offset),
            used,
        }
    }
}

/// Renumbers the trees' features as positions in the list that it returns, which also has those
/// that they are derived from, and any `offset`.
pub fn compact_features(
    trees: &mut [Tree],
    features: &[Feature],
    offset: Option<usize>,
) -> Vec<usize> {
    let mut is_used = vec![false; features.len()];
    trees.iter().flat_map(Tree::branches).for_each(|(_, branch)| is_used[branch.feature] = true);
    for (at, feature) in features.iter().enumerate() {
        if let Some(derived) = feature.derived().filter(|_| is_used[at]) {
            derived.operands().into_iter().for_each(|operand| is_used[operand] = true);
        }
    }
    // A row that has reached its leaf goes on reading the first.
    (is_used[0], is_used[offset.unwrap_or(0)]) = (true, true);
    let used: Vec<usize> = (0..features.len()).filter(|&feature| is_used[feature]).collect();
    for branch in
        trees.iter_mut().flat_map(|tree| &mut tree.nodes).filter_map(|node| node.branch.as_mut())
    {
        branch.feature = used.partition_point(|&feature| feature < branch.feature);
    }
    used
}
