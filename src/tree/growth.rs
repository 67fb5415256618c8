//! A tree while it grows. It knows nothing of columns, rows or threads, so every driver shares it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Bounds, Branch, Node, Split, Sums, Tree, TreeParams};
use crate::sketch::to_key;

/// A leaf that may still split.
#[derive(Clone, Debug, PartialEq)]
pub struct OpenNode {
    pub id: usize,
    pub parent: Option<usize>,
    pub depth: usize,
    pub sums: Sums,
    pub bounds: Bounds,
    /// The rest is known once the rows have moved.
    pub rows: usize,
    /// The variance of its gradients for each unit of hessian, where smoothing needs it.
    pub noise: f64,
    /// The features that it may split on, if those are fewer than the tree's.
    pub features: Option<Vec<bool>>,
}

impl OpenNode {
    #[inline(always)]
    pub fn allows(&self, feature: usize) -> bool {
        self.features.as_ref().is_none_or(|features| features[feature])
    }
}

pub struct Growth {
    pub params: TreeParams,
    tree: Tree,
    /// By node. The root has none.
    parents: Vec<Option<usize>>,
    /// By node, the splits that have been found and not yet made.
    found: Vec<Option<(OpenNode, Split)>>,
    /// The rank and the node of each of those.
    waiting: BinaryHeap<Reverse<(u32, usize)>>,
}

impl Growth {
    pub fn new(params: TreeParams) -> Self {
        let (tree, parents, found, waiting) = Default::default();
        Self { params, tree, parents, found, waiting }
    }

    /// Begins a new tree, and returns its root.
    pub fn plant(&mut self, sums: Sums) -> OpenNode {
        self.tree.nodes.clear();
        self.parents.clear();
        self.found.clear();
        self.waiting.clear();
        self.add_leaf(None, sums, self.params.root_bounds())
    }

    /// Queues a node's best split. False if there is none worth making.
    pub fn offer(&mut self, mut node: OpenNode, split: Option<Split>) -> bool {
        let is_worthy = |split: &Split| self.params.prunes || split.gain >= self.params.gamma;
        let Some(split) = split.filter(is_worthy) else { return false };
        let rank = if self.picks_leaves() { !to_key(split.gain) } else { 0 };
        node.features = None;
        let id = node.id;
        self.found[id] = Some((node, split));
        self.waiting.push(Reverse((rank, id)));
        true
    }

    /// Makes the next splits: the best one leaf-wise, and otherwise a level's. Returns the children.
    pub fn advance(&mut self) -> Vec<OpenNode> {
        let mut children = Vec::new();
        while self.has_waiting() && (children.is_empty() || !self.picks_leaves()) {
            let next = self.waiting.pop().and_then(|Reverse((_, id))| self.found[id].take());
            let (node, split) = next.expect("a split is waiting");
            children.extend(self.apply(&node, split));
        }
        children
    }

    pub fn has_waiting(&self) -> bool {
        !self.waiting.is_empty() && self.has_room()
    }

    pub fn count_rows(&mut self, node: &mut OpenNode, rows: usize) {
        node.rows = rows;
        self.tree.nodes[node.id].rows = Some(rows as u32);
    }

    pub fn may_split(&self, node: &OpenNode) -> bool {
        node.depth < self.params.max_depth && self.has_room()
    }

    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    /// The features of the splits above a node.
    pub fn features_above(&self, id: usize) -> Vec<usize> {
        let above = std::iter::successors(self.parents[id], |&id| self.parents[id]);
        above.filter_map(|id| Some(self.tree.nodes[id].branch.as_ref()?.feature)).collect()
    }

    /// The pruned tree, numbered level by level, and each leaf that grew with the leaf of that tree
    /// that now has its rows.
    #[inline(never)]
    pub fn harvest(&self) -> (Tree, Vec<(usize, usize)>) {
        let grown = &self.tree.nodes;
        let mut stays_split = vec![false; grown.len()];
        for (id, branch) in self.tree.branches().rev() {
            stays_split[id] =
                branch.gain >= self.params.gamma || stays_split[branch.left..][..2].contains(&true);
        }
        let (mut order, mut nodes) = (vec![0], Vec::new());
        let mut homes = vec![0; grown.len()];
        while let Some(&id) = order.get(nodes.len()) {
            let mut node = grown[id].clone();
            match &mut node.branch {
                Some(branch) if stays_split[id] => {
                    order.extend([branch.left, branch.left + 1]);
                    branch.left = order.len() - 2;
                }
                Some(_) => (node.branch, node.value) = (None, node.value * self.params.eta),
                None => {}
            }
            homes[id] = nodes.len();
            nodes.push(node);
        }
        for (id, branch) in self.tree.branches().filter(|&(id, _)| !stays_split[id]) {
            let home = homes[id];
            homes[branch.left..][..2].fill(home);
        }
        let leaves = homes.into_iter().enumerate().filter(|&(id, _)| grown[id].branch.is_none());
        (Tree { nodes }, leaves.collect())
    }

    /// With no limit on leaves the order changes nothing, and whole levels are faster.
    fn picks_leaves(&self) -> bool {
        self.params.is_leaf_wise && self.params.max_leaves > 0
    }

    fn has_room(&self) -> bool {
        self.params.max_leaves == 0 || self.tree.nodes.len().div_ceil(2) < self.params.max_leaves
    }

    fn apply(&mut self, node: &OpenNode, split: Split) -> [OpenNode; 2] {
        let Split { feature, rule, missing_left, gain, left } = split;
        let weight = |sums| node.bounds.apply(self.params.weight(sums));
        let (sums, value) = ([left, node.sums - left], weight(node.sums));
        let bounds = node.bounds.divide(self.params.trend(feature), sums.map(weight));
        let children = [0, 1].map(|side| self.add_leaf(Some(node), sums[side], bounds[side]));
        let parent = &mut self.tree.nodes[node.id];
        parent.value = value;
        parent.branch = Some(Branch { feature, rule, missing_left, gain, left: children[0].id });
        children
    }

    fn add_leaf(&mut self, parent: Option<&OpenNode>, sums: Sums, bounds: Bounds) -> OpenNode {
        let value = bounds.apply(self.params.weight(sums)) * self.params.eta;
        self.tree.nodes.push(Node { branch: None, value, cover: sums.h as f32, rows: None });
        self.found.push(None);
        self.parents.push(parent.map(|parent| parent.id));
        OpenNode {
            id: self.tree.nodes.len() - 1,
            parent: parent.map(|parent| parent.id),
            depth: parent.map_or(0, |parent| parent.depth + 1),
            sums,
            bounds,
            rows: 0,
            noise: 0.0,
            features: None,
        }
    }
}

/// Turns leaves' weights that were set after growth into outputs, within the constraints.
pub(super) fn constrain_leaves(tree: &mut Tree, params: &TreeParams) {
    let means = tree.expected_values();
    let mut bounds = vec![params.root_bounds(); tree.nodes.len()];
    for (id, node) in tree.nodes.iter_mut().enumerate() {
        let own = bounds[id];
        match &node.branch {
            Some(branch) => {
                let weights = [0, 1].map(|side| own.apply(means[branch.left + side] as f32));
                let divided = own.divide(params.trend(branch.feature), weights);
                bounds[branch.left..][..2].copy_from_slice(&divided);
            }
            None => node.value = own.apply(node.value) * params.eta,
        }
    }
}
