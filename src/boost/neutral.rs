//! Where a missing value goes in a feature that training never saw missing.
//!
//! No row says which way is right, and XGBoost's choice scores such a value as the largest. Here each
//! split sends it the way that keeps the mean effect of all the feature's splits so far nearest to 0.

use std::collections::{BTreeMap, BTreeSet};

use crate::tree::Tree;

/// `trees` take turns at the `outputs`. Only the features that are `complete` change.
pub fn neutralise_missing(trees: &mut [Tree], outputs: usize, complete: &[bool]) {
    let mut biases: BTreeMap<(usize, usize), f64> = BTreeMap::new();
    for (index, tree) in trees.iter_mut().enumerate() {
        let means = tree.expected_values();
        let features: BTreeSet<usize> = tree.branches().map(|it| it.1.feature).collect();
        for feature in features.into_iter().filter(|&feature| complete[feature]) {
            let bias = biases.entry((feature, index % outputs)).or_default();
            // The nodes that rows lacking the feature reach, with the share of them that does.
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
                tree.nodes[id].branch.iter_mut().for_each(|branch| branch.missing_left = side == 0);
                reached.push((left + side, share));
            }
        }
    }
}
