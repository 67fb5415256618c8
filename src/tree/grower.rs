//! The steps of growth over some columns and every row.

use rayon::prelude::*;

use super::bins::BinnedMatrix;
use super::growth::{Growth, constrain_leaves};
use super::rows::Rows;
use super::search::HistogramSearch;
use super::sorted::SortedSearch;
use super::{Gradient, OpenNode, Prepared, Split, Tree, TreeParams};

/// Which of the tree's features a node may split on, or `None` for all of them.
pub type Narrowing<'a> = &'a dyn Fn(&[bool], &OpenNode) -> Option<Vec<bool>>;

/// A leaf's weight from its rows, for a loss whose hessian says nothing of it.
/// It is also given every row's margin.
pub type LeafFit<'a> = &'a (dyn Fn(&[usize], &[f32]) -> f32 + Sync);

pub struct Grower {
    binned: HistogramSearch,
    sorted: SortedSearch,
    rows: Rows,
    growth: Growth,
    /// The nodes whose best splits are to be found next.
    open: Vec<OpenNode>,
    /// The children of the splits just made, until their rows have moved.
    children: Vec<OpenNode>,
    measures_noise: bool,
}

impl Grower {
    /// `columns` are in rising order of feature.
    pub fn new(columns: Vec<Prepared>, rows: usize, params: TreeParams) -> Self {
        let (mut binned, mut sorted) = (Vec::new(), Vec::new());
        for column in columns {
            match column {
                Prepared::Binned(column) => binned.push(column),
                Prepared::Sorted(column) => sorted.push(column),
            }
        }
        let has_sets =
            binned.iter().any(|it| it.thresholds.is_none() && it.bins >= params.max_cat_to_onehot);
        Self {
            measures_noise: has_sets && params.cat_smoothing > 0.0,
            binned: HistogramSearch::new(BinnedMatrix::new(binned), params.clone()),
            sorted: SortedSearch::new(sorted),
            rows: Rows::new(rows),
            growth: Growth::new(params),
            open: Vec::new(),
            children: Vec::new(),
        }
    }

    /// Begins a tree. `gradients` are those of the training rows, which come first, and have been
    /// through [`round_to_grid`](super::round_to_grid). Every later step takes the same ones.
    pub fn start(
        &mut self,
        gradients: &[Gradient],
        sampled_rows: Option<&(dyn Fn(usize) -> bool + Sync)>,
        allowed_features: Vec<bool>,
    ) {
        self.binned.start_tree(allowed_features);
        self.children = vec![self.growth.plant(self.rows.reset(gradients, sampled_rows))];
        self.open_children();
    }

    pub fn is_growing(&self) -> bool {
        !self.open.is_empty() || self.growth.has_waiting()
    }

    /// The best split of each open node on this grower's columns.
    pub fn propose(&mut self, gradients: &[Gradient], narrow: Narrowing) -> Vec<Option<Split>> {
        for node in &mut self.open {
            node.features = narrow(self.binned.allowed(), node);
        }
        if self.measures_noise {
            self.open.par_iter_mut().for_each(|node| {
                let centre = node.sums.g * node.sums.g / node.rows as f64;
                node.noise =
                    (self.rows.squares(node.id, gradients) - centre).max(0.0) / node.sums.h;
            });
        }
        let (params, allowed) = (&self.growth.params, self.binned.allowed());
        let sorted = self.sorted.best_splits(&self.open, &self.rows, gradients, params, allowed);
        Split::better_each(sorted, self.binned.best_splits(&self.open, &mut self.rows, gradients))
    }

    /// Takes the best split of each open node over all columns, and makes those whose turn it is.
    pub fn decide(&mut self, splits: Vec<Option<Split>>) {
        for (node, split) in self.open.drain(..).zip(splits) {
            let id = node.id;
            if !self.growth.offer(node, split) {
                self.binned.close(id);
            }
        }
        self.children = self.growth.advance();
    }

    /// Moves the rows of the splits just made, all of whose columns this grower must hold.
    pub fn route(&mut self) {
        let route = |pair: &[OpenNode]| {
            let id = pair[0].parent?;
            let branch = self.growth.tree().nodes[id].branch.as_ref()?;
            Some((id, self.binned.matrix().router(branch).or_else(|| self.sorted.router(branch))?))
        };
        self.rows.partition(&self.children.chunks(2).filter_map(route).collect::<Vec<_>>());
        self.open_children();
    }

    /// Adds the grown tree to the margins of all rows, held-out ones too, and returns it.
    pub fn finish(&self, margins: &mut [f32], fit: Option<LeafFit>) -> Tree {
        let (mut tree, homes) = self.growth.harvest();
        if let Some(fit) = fit {
            let mut members = vec![Vec::new(); tree.nodes.len()];
            homes.iter().for_each(|&(grown, home)| members[home].extend(self.rows.learners(grown)));
            let leaves =
                tree.nodes.par_iter_mut().zip(&members).filter(|(_, rows)| !rows.is_empty());
            leaves.for_each(|(leaf, rows)| leaf.value = fit(rows, margins));
            constrain_leaves(&mut tree, &self.growth.params);
        }
        let value = |&(grown, home): &(usize, usize)| (grown, tree.nodes[home].value);
        self.rows.add_values(&homes.iter().map(value).collect::<Vec<_>>(), margins);
        tree
    }

    fn open_children(&mut self) {
        self.open = std::mem::take(&mut self.children);
        for child in &mut self.open {
            self.growth.count_rows(child, self.rows.count(child.id));
        }
        self.open.retain(|child| self.growth.may_split(child));
    }
}
