//! The driver that holds every column, and grows depth-wise on shared-memory threads.

use super::{BinnedMatrix, Gradient, Growth, HistogramSearch, OpenNode, Rows, Tree, TreeParams};

pub struct Grower {
    search: HistogramSearch,
    rows: Rows,
    growth: Growth,
    open: Vec<OpenNode>,
}

impl Grower {
    pub fn new(matrix: BinnedMatrix, rows: usize, params: TreeParams) -> Self {
        let search = HistogramSearch::new(matrix, params.clone());
        Self { search, rows: Rows::new(rows), growth: Growth::new(params), open: Vec::new() }
    }

    /// Begins a tree. `gradients` are those of the training rows, which come first, and have been
    /// through [`round_to_grid`](super::round_to_grid).
    pub fn start(
        &mut self,
        gradients: &[Gradient],
        sampled_rows: Option<&(dyn Fn(usize) -> bool + Sync)>,
        allowed_features: Vec<bool>,
    ) {
        self.search.start_tree(allowed_features);
        let mut root = self.growth.plant(self.rows.reset(gradients, sampled_rows));
        self.growth.count_rows(&mut root, self.rows.count(0));
        self.open = vec![root];
    }

    pub fn is_growing(&self) -> bool {
        !self.open.is_empty()
    }

    /// Grows one level, with the gradients that the tree started from.
    pub fn grow_level(&mut self, gradients: &[Gradient]) {
        let splits = self.search.best_splits(&self.open, &mut self.rows, gradients);
        let mut children = Vec::new();
        for (node, split) in self.open.iter().zip(splits) {
            match split.and_then(|split| self.growth.apply(node, split)) {
                Some(pair) => children.extend(pair),
                None => self.search.close(node.id),
            }
        }
        let route = |node: &OpenNode| {
            let branch = self.growth.tree().nodes[node.id].branch.as_ref()?;
            Some((node.id, self.search.matrix().router(branch)?))
        };
        self.rows.partition(&self.open.iter().filter_map(route).collect::<Vec<_>>());
        for child in &mut children {
            self.growth.count_rows(child, self.rows.count(child.id));
        }
        children.retain(|child| self.growth.may_split(child));
        self.open = children;
    }

    /// Adds the grown tree to the margins of all rows, held-out ones too, and returns it.
    pub fn finish(&self, margins: &mut [f32]) -> Tree {
        self.rows.add_leaves(self.growth.tree(), margins);
        self.growth.tree().clone()
    }
}
