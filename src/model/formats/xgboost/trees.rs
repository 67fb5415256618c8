//! Between a tree and XGBoost's parallel arrays.

use super::damaged;
use super::schema::{TreeArrays, strings};
use crate::base::error::Result;
use crate::model::Feature;
use crate::model::features::encoder::EXACT_INTEGERS;
use crate::tree::{Branch, MAX_DEPTH, Node, Rule, Tree};

const NO_CHILD: i32 = -1;
const NO_PARENT: i32 = i32::MAX;

impl TreeArrays {
    pub fn of(id: usize, tree: &Tree, features: usize) -> Self {
        let count = tree.nodes.len();
        let values: Vec<f32> = tree.nodes.iter().map(|node| node.value).collect();
        let mut arrays = Self {
            id,
            split_conditions: values.clone(),
            base_weights: values,
            sum_hessian: tree.nodes.iter().map(|node| node.cover).collect(),
            default_left: vec![0; count],
            left_children: vec![NO_CHILD; count],
            right_children: vec![NO_CHILD; count],
            parents: vec![NO_PARENT; count],
            loss_changes: vec![0.0; count],
            split_indices: vec![0; count],
            split_type: vec![0; count],
            tree_param: strings(&[
                ("num_deleted", &0),
                ("num_feature", &features),
                ("num_nodes", &count),
                ("size_leaf_vector", &1),
            ]),
            ..Self::default()
        };
        for (node, branch) in tree.branches() {
            arrays.default_left[node] = branch.missing_left.into();
            arrays.left_children[node] = branch.left as i32;
            arrays.right_children[node] = branch.left as i32 + 1;
            arrays.parents[branch.left..][..2].fill(node as i32);
            arrays.loss_changes[node] = branch.gain;
            arrays.split_indices[node] = branch.feature as u32;
            match &branch.rule {
                Rule::Below(threshold) => arrays.split_conditions[node] = *threshold,
                Rule::Among(codes) => {
                    arrays.split_conditions[node] = 0.0;
                    arrays.split_type[node] = 1;
                    arrays.categories_nodes.push(node);
                    arrays.categories_segments.push(arrays.categories.len());
                    arrays.categories_sizes.push(codes.len());
                    arrays.categories.extend(codes);
                }
            }
        }
        arrays
    }

    /// How many outputs each leaf has.
    pub fn leaf_size(&self) -> usize {
        self.tree_param.get("size_leaf_vector").and_then(|it| it.parse().ok()).unwrap_or(1).max(1)
    }

    /// Of one of a vector leaf's outputs, or of a plain leaf.
    fn leaf_value(&self, node: usize, part: usize) -> Option<f32> {
        let (values, row) = match self.leaf_size() {
            1 => (&self.split_conditions, node),
            _ if self.leaf_weights.is_empty() => (&self.base_weights, node),
            _ => (&self.leaf_weights, self.right_children[node] as usize),
        };
        values.get(row.checked_mul(self.leaf_size())?..)?.get(part).copied()
    }

    /// Numbers the reachable nodes level by level, as our own trees are. `rows` are by file order.
    /// The outputs are multiplied by DART's `weight`. Of vector leaves, it takes one `part`.
    pub fn to_tree(
        &self,
        (index, part): (usize, usize),
        features: &[Feature],
        rows: &[u32],
        weight: f32,
    ) -> Result<Tree> {
        let problem = |problem: &str| damaged(format_args!("tree {index} {problem}"));
        let (count, size) = (self.left_children.len(), self.leaf_size());
        // Before release 3.2, a tree of vector leaves has no gains and no covers.
        let statistics = [self.loss_changes.len(), self.sum_hessian.len()];
        let lengths = [
            self.base_weights.len() / size,
            self.split_conditions.len(),
            self.right_children.len(),
            self.split_indices.len(),
            self.default_left.len(),
        ];
        if count == 0
            || lengths != [count; 5]
            || (statistics != [count; 2] && (size == 1 || statistics != [0; 2]))
        {
            return Err(problem("has node arrays that are empty or differ in length"));
        }
        let share = |all: &[f32], at: usize| all.get(at).map_or(0.0, |it| it / size as f32);
        let listed =
            self.categories_sizes.iter().fold(0, |sum: usize, &size| sum.saturating_add(size));
        if listed > self.categories.len() {
            return Err(problem("lists more categories than it holds"));
        }

        let mut order = vec![0];
        let mut is_reached = vec![false; count];
        is_reached[0] = true;
        let mut nodes = Vec::with_capacity(count);
        while let Some(&at) = order.get(nodes.len()) {
            let rows = (rows.len() == count).then(|| rows[at]);
            let cover = share(&self.sum_hessian, at);
            // The largest float stands for the file's infinities and NaNs.
            let is_leaf = self.left_children[at] == NO_CHILD;
            let value =
                weight * if is_leaf { self.leaf_value(at, part).unwrap_or(f32::NAN) } else { 0.0 };
            if !(value.abs() < f32::MAX && (0.0..f32::MAX).contains(&cover)) {
                return Err(problem(&format!(
                    "has a value that is not finite or a negative cover at node {at}"
                )));
            }
            if is_leaf {
                nodes.push(Node { branch: None, value, cover, rows });
                continue;
            }
            let left = order.len();
            for child in [self.left_children[at], self.right_children[at]] {
                match is_reached.get_mut(child as usize) {
                    Some(reached) if !*reached => *reached = true,
                    _ => {
                        return Err(problem(&format!(
                            "has a repeated or absent child at node {at}"
                        )));
                    }
                }
                order.push(child as usize);
            }
            let feature = self.split_indices[at] as usize;
            let rule = features.get(feature).and_then(|feature| self.rule(at, feature));
            let rule = rule.ok_or_else(|| {
                problem(&format!("has a split that fits no feature at node {at}"))
            })?;
            let (missing_left, gain) = (self.default_left[at] != 0, share(&self.loss_changes, at));
            let branch = Some(Branch { feature, rule, missing_left, gain, left });
            nodes.push(Node { branch, value: self.base_weights[at * size + part], cover, rows });
        }
        let tree = Tree { nodes };
        if tree.depths().last().is_some_and(|&depth| depth > MAX_DEPTH) {
            return Err(problem(&format!("is deeper than the limit of {MAX_DEPTH}")));
        }
        Ok(tree)
    }

    fn rule(&self, node: usize, feature: &Feature) -> Option<Rule> {
        if self.split_type.get(node) != Some(&1) {
            return (!feature.is_categorical()).then(|| Rule::Below(self.split_conditions[node]));
        }
        let coded = feature.is_categorical().then_some(EXACT_INTEGERS as usize);
        let levels = feature.code_count().or(coded)?;
        let entry = self.categories_nodes.binary_search(&node).ok()?;
        let (start, size) =
            (self.categories_segments.get(entry)?, self.categories_sizes.get(entry)?);
        let mut codes = self.categories.get(*start..)?.get(..*size)?.to_vec();
        codes.sort_unstable();
        codes.iter().all(|&code| (code as usize) < levels).then_some(Rule::Among(codes))
    }
}
