//! A tree while it grows. It knows nothing of columns, rows or threads, so every driver shares it.

use super::{Branch, Node, Split, Sums, Tree, TreeParams};

/// A leaf that may still split.
#[derive(Clone, Debug, PartialEq)]
pub struct OpenNode {
    pub id: usize,
    pub parent: Option<usize>,
    pub depth: usize,
    pub sums: Sums,
    /// Known once the rows have moved; see [`Growth::count_rows`].
    pub rows: usize,
}

pub struct Growth {
    params: TreeParams,
    tree: Tree,
}

impl Growth {
    pub fn new(params: TreeParams) -> Self {
        Self { params, tree: Tree::default() }
    }

    /// Begins a new tree, and returns its root.
    pub fn plant(&mut self, sums: Sums) -> OpenNode {
        self.tree.nodes.clear();
        self.add_leaf(None, 0, sums)
    }

    /// Splits `node` and returns its children, unless the gain is under gamma.
    pub fn apply(&mut self, node: &OpenNode, split: Split) -> Option<[OpenNode; 2]> {
        if split.gain < self.params.gamma {
            return None;
        }
        let Split { feature, rule, missing_left, gain, left } = split;
        let children =
            [left, node.sums - left].map(|sums| self.add_leaf(Some(node.id), node.depth + 1, sums));
        let parent = &mut self.tree.nodes[node.id];
        parent.value = self.params.weight(node.sums);
        parent.branch = Some(Branch { feature, rule, missing_left, gain, left: children[0].id });
        Some(children)
    }

    pub fn count_rows(&mut self, node: &mut OpenNode, rows: usize) {
        node.rows = rows;
        self.tree.nodes[node.id].rows = Some(rows as u32);
    }

    pub fn may_split(&self, node: &OpenNode) -> bool {
        node.depth < self.params.max_depth
    }

    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    fn add_leaf(&mut self, parent: Option<usize>, depth: usize, sums: Sums) -> OpenNode {
        let value = self.params.weight(sums) * self.params.eta;
        self.tree.nodes.push(Node { branch: None, value, cover: sums.h as f32, rows: None });
        OpenNode { id: self.tree.nodes.len() - 1, parent, depth, sums, rows: 0 }
    }
}
