//! A finished tree.

use serde::{Deserialize, Serialize};

/// No tree grows deeper, and a file with a deeper one is refused.
pub const MAX_DEPTH: usize = 512;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Rule {
    /// Values below the threshold go left.
    Below(f32),
    /// These category codes, in rising order, go right.
    Among(Vec<u32>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Branch {
    pub feature: usize,
    pub rule: Rule,
    pub missing_left: bool,
    pub gain: f32,
    /// The left child. The right one comes next, and both come after their parent.
    pub left: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Node {
    pub branch: Option<Branch>,
    /// At a leaf, its output. At a split, the node's weight before shrinking by eta.
    pub value: f32,
    /// The sum of its rows' hessians.
    pub cover: f32,
    /// How many of the rows that the tree learned from reach it, if that is known.
    pub rows: Option<u32>,
}

/// The root is node 0.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tree {
    pub nodes: Vec<Node>,
}

impl Branch {
    /// A category's code is its value, cut to a whole number.
    #[inline]
    pub fn goes_left(&self, value: f32) -> bool {
        match &self.rule {
            _ if value.is_nan() => self.missing_left,
            Rule::Below(threshold) => value < *threshold,
            Rule::Among(codes) => value < 0.0 || codes.binary_search(&(value as u32)).is_err(),
        }
    }
}

impl Tree {
    /// The nodes from the root to the leaf of a row with these features.
    pub fn path(&self, value_of: impl Fn(usize) -> f32) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(0), move |&id| {
            let branch = self.nodes[id].branch.as_ref()?;
            Some(branch.left + usize::from(!branch.goes_left(value_of(branch.feature))))
        })
    }

    pub fn leaf_value(&self, value_of: impl Fn(usize) -> f32) -> f32 {
        self.nodes[self.path(value_of).last().unwrap_or(0)].value
    }

    /// The share of a split's cover that its left child has.
    pub fn left_share(&self, branch: &Branch) -> f64 {
        let [left, right] = [0, 1].map(|side| f64::from(self.nodes[branch.left + side].cover));
        if left + right > 0.0 { left / (left + right) } else { 0.5 }
    }
    pub fn branches(&self) -> impl DoubleEndedIterator<Item = (usize, &Branch)> {
        self.nodes.iter().enumerate().filter_map(|(id, node)| Some((id, node.branch.as_ref()?)))
    }

    pub fn map_leaves(&mut self, of: impl Fn(f32) -> f32) {
        let leaves = self.nodes.iter_mut().filter(|node| node.branch.is_none());
        leaves.for_each(|leaf| leaf.value = of(leaf.value));
    }

    pub fn is_finite(&self) -> bool {
        self.nodes.iter().all(|node| node.value.is_finite() && node.cover.is_finite())
            && self.branches().all(|(_, branch)| branch.gain.is_finite())
    }

    pub fn depths(&self) -> Vec<usize> {
        let mut depths = vec![0; self.nodes.len()];
        for (id, branch) in self.branches() {
            let below = depths[id] + 1;
            depths[branch.left..][..2].fill(below);
        }
        depths
    }

    /// For each node, the mean of the leaves below it, weighted by cover.
    pub fn expected_values(&self) -> Vec<f64> {
        let mut values: Vec<f64> = self.nodes.iter().map(|node| node.value.into()).collect();
        for (id, branch) in self.branches().rev() {
            let share = self.left_share(branch);
            values[id] = share * values[branch.left] + (1.0 - share) * values[branch.left + 1];
        }
        values
    }
}
