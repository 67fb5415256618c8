//! A model's trees over only the features that they split on, which in a wide model are few.

use crate::model::Model;
use crate::tree::Tree;

pub struct Forest {
    /// Their features are positions in `used`.
    pub trees: Vec<Tree>,
    pub tree_outputs: Vec<usize>,
    pub starting_margins: Vec<f32>,
    /// In rising order, and never empty.
    pub used: Vec<usize>,
}

impl Forest {
    pub fn new(model: &Model) -> Self {
        let mut trees = model.trees.clone();
        let used = compact_features(&mut trees, model.features.len());
        Self {
            trees,
            tree_outputs: model.tree_outputs.clone(),
            starting_margins: model.starting_margins(),
            used,
        }
    }
}

/// Renumbers the trees' features as positions in the list that it returns.
pub fn compact_features(trees: &mut [Tree], features: usize) -> Vec<usize> {
    let mut is_used = vec![false; features];
    trees.iter().flat_map(Tree::branches).for_each(|(_, branch)| is_used[branch.feature] = true);
    // A row that has reached its leaf goes on reading the first.
    is_used[0] = true;
    let used: Vec<usize> = (0..features).filter(|&feature| is_used[feature]).collect();
    for branch in
        trees.iter_mut().flat_map(|tree| &mut tree.nodes).filter_map(|node| node.branch.as_mut())
    {
        branch.feature = used.partition_point(|&feature| feature < branch.feature);
    }
    used
}
