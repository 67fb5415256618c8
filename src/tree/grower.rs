//! The steps of growth over some columns and every row.

use super::bins::BinnedMatrix;
use super::growth::{Growth, constrain_leaves};
use super::partition::{RowSample, Rows};
use super::route::Router;
use super::search::HistogramSearch;
use super::sorted::SortedSearch;
use super::{Branch, Gradient, OpenNode, Prepared, Split, Tree, TreeParams};
use crate::base::parallel;
use crate::base::random::Draws;

/// Which of the tree's features a node may split on, or `None` for all of them.
pub type Narrowing<'a> = &'a dyn Fn(&[bool], &OpenNode, &Growth) -> Option<Vec<bool>>;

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
            binned.iter().any(|it| it.cuts.is_none() && it.bins >= params.max_cat_to_onehot);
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
    #[inline(never)]
    pub fn start(
        &mut self,
        gradients: &[Gradient],
        sampled_rows: Option<RowSample>,
        allowed_features: Vec<bool>,
        thresholds: Draws,
    ) {
        self.binned.start_tree(allowed_features, thresholds);
        self.children = vec![self.growth.plant(self.rows.reset(gradients, sampled_rows))];
        self.open_children();
    }

    pub fn is_growing(&self) -> bool {
        !self.open.is_empty() || self.growth.has_waiting()
    }

    /// The best split of each open node on this grower's columns.
    #[inline(never)]
    pub fn propose(&mut self, gradients: &[Gradient], narrow: Narrowing) -> Vec<Option<Split>> {
        for node in &mut self.open {
            node.features = narrow(self.binned.allowed(), node, &self.growth);
        }
        if self.measures_noise {
            // The nodes of one block are too small to be worth sharing out.
            let share = if self.rows.blocks.len() > 1 { 1 } else { usize::MAX };
            parallel::for_each(self.open.chunks_mut(share), |nodes| {
                for node in nodes {
                    let centre = node.sums.g * node.sums.g / node.rows as f64;
                    node.noise =
                        (self.rows.squares(node.id, gradients) - centre).max(0.0) / node.sums.h;
                }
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
        let splits = fresh_splits(&self.children, &self.growth);
        let routes = splits.filter_map(|(id, branch)| {
            Some((id, branch.missing_left, router(&self.binned, &self.sorted, branch)?))
        });
        self.rows.partition(&routes.collect::<Vec<_>>());
        self.open_children();
    }

    /// Where other growers hold columns too: this one's part of the bitmap of the splits just made.
    pub fn marks(&self) -> Vec<u8> {
        let splits = fresh_splits(&self.children, &self.growth);
        let routes = splits.map(|(id, branch)| (id, router(&self.binned, &self.sorted, branch)));
        self.rows.marks(&routes.collect::<Vec<_>>())
    }

    /// Moves the rows by all growers' marks, combined by OR.
    pub fn route_marked(&mut self, marks: &[u8]) {
        let nodes = fresh_splits(&self.children, &self.growth)
            .map(|(id, branch)| (id, branch.missing_left));
        self.rows.partition_marked(&nodes.collect::<Vec<_>>(), marks);
        self.open_children();
    }

    /// Adds the grown tree to the margins of all rows, held-out ones too, and returns it.
    pub fn finish(&self, margins: &mut [f32], fit: Option<LeafFit>) -> Tree {
        let (mut tree, homes) = self.growth.harvest();
        if let Some(fit) = fit {
            let mut members = vec![Vec::new(); tree.nodes.len()];
            homes.iter().for_each(|&(grown, home)| members[home].extend(self.rows.learners(grown)));
            parallel::for_each(tree.nodes.iter_mut().zip(&members), |(node, rows)| {
                if !rows.is_empty() {
                    node.value = fit(rows, margins);
                }
            });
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

fn fresh_splits<'a>(
    children: &'a [OpenNode],
    growth: &'a Growth,
) -> impl Iterator<Item = (usize, &'a Branch)> {
    let parents = children.iter().step_by(2).filter_map(|child| child.parent);
    parents.filter_map(|id| Some((id, growth.tree().nodes[id].branch.as_ref()?)))
}

fn router<'a>(
    binned: &'a HistogramSearch,
    sorted: &'a SortedSearch,
    branch: &'a Branch,
) -> Option<Router<'a>> {
    binned.matrix().router(branch).or_else(|| sorted.router(branch))
}
