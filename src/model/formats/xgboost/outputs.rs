//! Writing several outputs so that every release of XGBoost reads them alike.
//!
//! Releases before 3.1 take one starting score for all outputs, so each output's own is added to the
//! leaves of its first tree. So is that of a model with an offset, since XGBoost takes a `base_margin`
//! in place of the starting score. Release 3.4 takes only quantiles that rise, so they are put in order.

use super::schema::Ensemble;
use crate::base::compact::SortShort;
use crate::model::Model;
use crate::model::predict::quantiles::set_quantiles;

impl Model {
    /// The outputs in the file's order.
    pub(crate) fn file_order(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.outputs()).collect();
        if let Some(alphas) = self.quantiles() {
            order.sort_short_by(|&a, &b| alphas[a].total_cmp(&alphas[b]));
        }
        order
    }

    /// Whether its starts must be in its trees, and each output has a tree to hold its own.
    pub(crate) fn folds_base_scores(&self) -> bool {
        let plain = if self.offset.is_some() { self.null_base_score() } else { self.base_score[0] };
        self.base_score.iter().any(|&score| score != plain)
            && self.first_trees().iter().all(Option::is_some)
    }

    /// The `base_score` whose margin is 0.
    pub(crate) fn null_base_score(&self) -> f32 {
        let is_null = |&score: &f32| self.objective.link().starting_margin(score) == 0.0;
        [0.0, 0.5].into_iter().find(is_null).unwrap_or(1.0)
    }

    fn first_trees(&self) -> Vec<Option<usize>> {
        let mut firsts = vec![None; self.outputs()];
        for (tree, &output) in self.tree_outputs.iter().enumerate().rev() {
            firsts[output] = Some(tree);
        }
        firsts
    }

    /// A leaf's own value stays in `base_weights`, which XGBoost does not predict from.
    pub(crate) fn fold_base_scores(&self, ensemble: &mut Ensemble) {
        for (tree, start) in self.first_trees().into_iter().flatten().zip(self.starting_margins()) {
            let nodes = self.trees[tree].nodes.iter();
            let conditions = &mut ensemble.trees[tree].split_conditions;
            for (_, value) in nodes.zip(conditions).filter(|it| it.0.branch.is_none()) {
                *value += start;
            }
        }
    }

    /// Takes the starting scores out of the trees again, unless XGBoost has changed those trees.
    /// Either way the model predicts the same.
    pub(crate) fn unfold_base_scores(&mut self, scores: &[f32], ensemble: &Ensemble) {
        let link = self.objective.link();
        let unfolded = |(tree, &score): (Option<usize>, &f32)| {
            let (mut own, weights) =
                (self.trees[tree?].clone(), &ensemble.trees.get(tree?)?.base_weights);
            let leaves = own.nodes.iter_mut().zip(weights).filter(|it| it.0.branch.is_none());
            for (leaf, &weight) in leaves {
                let is_intact = leaf.value == weight + link.starting_margin(score);
                leaf.value = is_intact.then_some(weight)?;
            }
            Some((tree?, own))
        };
        let is_folded = scores.len() == self.outputs()
            && self.base_score.iter().all(|&score| score == self.null_base_score());
        let trees: Option<Vec<_>> =
            self.first_trees().into_iter().zip(scores).map(unfolded).collect();
        if let Some(trees) = trees.filter(|_| is_folded) {
            trees.into_iter().for_each(|(at, tree)| self.trees[at] = tree);
            self.base_score = scores.to_vec();
        }
    }

    /// Puts the outputs of a model that was read from a file back in the order of `alphas`.
    pub(crate) fn reorder_quantiles(&mut self, alphas: &[f64]) {
        if self.quantiles().is_none() || alphas.len() != self.outputs() {
            return;
        }
        set_quantiles(&mut self.objective_settings, alphas.iter().copied());
        let (order, scores) = (self.file_order(), self.base_score.clone());
        self.tree_outputs.iter_mut().for_each(|output| *output = order[*output]);
        order.iter().zip(scores).for_each(|(&output, score)| self.base_score[output] = score);
    }
}
