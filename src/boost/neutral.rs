//! Where values go that training never saw: a first gap in a feature, or a new category.
//!
//! No row says which way is right. XGBoost scores such a gap as the largest value, and a new category
//! as a gap. Here each split sends them the way that keeps the mean effect of all the feature's splits
//! so far nearest to 0.

use std::collections::{BTreeMap, BTreeSet};

use crate::base::compact::CollectTree;
use crate::model::{Feature, Model};
use crate::table::Column;
use crate::tree::{Branch, Rule, Tree};

/// Gives new categories a code of their own in each feature whose gaps mean something. The `earlier`
/// trees go on sending them where they send gaps.
pub fn add_unseen_codes(features: &mut [Feature], earlier: &mut [Tree]) {
    let needs_code = |feature: &Feature| {
        let has_room = feature.categories().is_some_and(|it| it.len() < Column::MAX_LEVELS);
        has_room && !feature.is_complete && !feature.has_unseen_code && !feature.is_open
    };
    let is_new: Vec<bool> = features.iter().map(needs_code).collect();
    features.iter_mut().zip(&is_new).for_each(|(it, is_new)| it.has_unseen_code |= is_new);
    let nodes = earlier.iter_mut().flat_map(|tree| &mut tree.nodes);
    for branch in nodes.filter_map(|node| node.branch.as_mut()).filter(|it| is_new[it.feature]) {
        send_unseen(branch, &features[branch.feature], branch.missing_left);
    }
}

/// `trees` are the next rounds of `model`.
pub fn neutralise_unseen(trees: &mut [Tree], model: &Model) {
    let (outputs, features) = (model.outputs(), &model.features);
    let mut biases: BTreeMap<(usize, usize), f64> = BTreeMap::new();
    for (index, tree) in trees.iter_mut().enumerate() {
        let means = tree.expected_values();
        let used: BTreeSet<usize> = tree.branches().map(|it| it.1.feature).collect_tree();
        let is_open = |&at: &usize| features[at].is_complete || features[at].has_unseen_code;
        for feature in used.into_iter().filter(is_open) {
            let bias = biases.entry((feature, index / model.parallel_trees % outputs)).or_default();
            // The nodes that rows with such a value reach, with the share of them that does.
            let mut reached = vec![(0, 1.0)];
            while let Some((id, share)) = reached.pop() {
                let Some(branch) = &tree.nodes[id].branch else { continue };
                let (left, left_share) = (branch.left, tree.left_share(branch));
                if branch.feature != feature {
                    reached.extend([
                        (left, share * left_share),
                        (left + 1, share * (1.0 - left_share)),
                    ]);
                    continue;
                }
                let after =
                    [left, left + 1].map(|child| *bias + share * (means[child] - means[id]));
                let side = usize::from(after[1].abs() < after[0].abs());
                *bias = after[side];
                if let Some(branch) = &mut tree.nodes[id].branch {
                    send_unseen(branch, &features[feature], side == 0);
                }
                reached.push((left + side, share));
            }
        }
    }
}

fn send_unseen(branch: &mut Branch, feature: &Feature, goes_left: bool) {
    match (&mut branch.rule, feature.unseen_code()) {
        (Rule::Among(codes), Some(code)) => codes.extend((!goes_left).then_some(code)),
        _ => branch.missing_left = goes_left,
    }
}
