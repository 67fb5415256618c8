//! The options of a search for a policy.

use super::budget::Budget;
use crate::base::options::{Given, options};
use crate::policy::estimators::evaluate::PolicyControls;
use crate::policy::log::Log;

/// By default a leaf has at least as many rows as this many users have on average.
const MIN_LEAF_USERS: f64 = 20.0;

options! {
    /// How `ws.findPolicy` grows its tree.
    #[tsify(rename = "PolicySearchOptions")]
    pub struct FindOptions("findPolicy") {
        ..controls: PolicyControls,
        /// Limits how many rows get another action than the `baseline`, or what the actions cost.
        #[tsify(type = "Budget")]
        budget: Option<Budget> = Budget::read,
        /// The deepest tree to try, from 0 to 6. The default is 3.
        max_depth: Option<usize> = |it| it.whole(0, 6),
        /// The depth to use, with no split pruned. By default cross-validation chooses one.
        depth: Option<usize> = |it| it.whole(0, 6),
        /// The fewest fitting rows in a leaf. The default is 1% of them, and at least 20 users' worth.
        min_leaf_size: Option<usize> = |it| it.count("rows"),
        /// The most bins or categories of a column that a split may use. The default is 64.
        max_bin: Option<usize> = |it| it.whole(2, 254),
        /// A share of rows, or of users, to fit nothing on, so that the very policy returned is judged
        /// there. By default every row does both, by cross-fitting.
        holdout: Option<f64> = |it| it.number("a share from 0.1 to 0.9", |x| (0.1..=0.9).contains(&x)),
        /// Decides the folds, and any `holdout`. The default is 0.
        seed: i64 = Given::seed,
    }
}

impl FindOptions {
    pub(super) fn deepest(&self) -> usize {
        self.depth.or(self.max_depth).unwrap_or(3)
    }

    pub(super) fn max_bin(&self) -> usize {
        self.max_bin.unwrap_or(64)
    }

    pub(super) fn min_leaf_size(&self, log: &Log, fitting: &[usize]) -> usize {
        let rows_per_user = fitting.len() as f64 / log.count_users(fitting) as f64;
        self.min_leaf_size
            .unwrap_or((fitting.len() / 100).max((MIN_LEAF_USERS * rows_per_user) as usize))
    }
}
