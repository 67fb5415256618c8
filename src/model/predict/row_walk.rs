//! Takes one row through several trees in lockstep.
//!
//! A plain walk waits at each node for a load and a branch that cannot be predicted. Here a step has
//! no branch, and the loads of different trees overlap.

use crate::tree::{Rule, Tree};

const LANES: usize = 8;
/// Each category below this has its own bit, and this bit stands for a missing value.
const MISSING_BIT: u32 = 31;

/// A row goes right if its value reaches `threshold`, or if its bit is among `right_bits`.
#[derive(Clone, Copy)]
struct Step {
    /// The feature plus 1. A leaf has 0, which passes no test.
    slot: u32,
    /// At a leaf, its value.
    threshold: f32,
    right_bits: u32,
    /// At a leaf, the leaf itself.
    left: u32,
}

pub struct RowWalk {
    steps: Vec<Step>,
    /// For each tree, in whole sets of lanes. It is 0, a leaf, for a tree that needs a plain walk.
    roots: Vec<u32>,
}

impl RowWalk {
    pub fn new(trees: &[Tree]) -> Self {
        let mut steps = vec![Step { slot: 0, threshold: 0.0, right_bits: 0, left: 0 }];
        let mut roots = vec![0; trees.len().next_multiple_of(LANES)];
        for (tree, root) in trees.iter().zip(&mut roots) {
            *root = add_steps(tree, &mut steps).unwrap_or(0);
        }
        Self { steps, roots }
    }

    /// Each tree's leaf value. `trees` are those that this was made of.
    #[inline(never)]
    pub fn leaf_values(&self, trees: &[Tree], features: &[f32]) -> Vec<f32> {
        let mut slots = vec![(f32::NAN, 0); features.len() + 1];
        for (slot, &value) in slots[1..].iter_mut().zip(features) {
            let is_code = (0.0..MISSING_BIT as f32).contains(&value);
            let bit =
                if is_code { 1 << value as u32 } else { u32::from(value.is_nan()) << MISSING_BIT };
            *slot = (value, bit);
        }
        let mut ends = self.roots.clone();
        for lanes in ends.as_chunks_mut::<LANES>().0 {
            let mut moved = 1;
            while moved != 0 {
                moved = 0;
                for at in lanes.iter_mut() {
                    let step = &self.steps[*at as usize];
                    let (value, bit) = slots[step.slot as usize];
                    let goes_right = (value >= step.threshold) | (bit & step.right_bits != 0);
                    let next = step.left + u32::from(goes_right);
                    moved |= next ^ *at;
                    *at = next;
                }
            }
        }
        let value = |(tree, end): (&Tree, u32)| match end {
            0 => tree.leaf_value(|feature| features[feature]),
            _ => self.steps[end as usize].threshold,
        };
        trees.iter().zip(ends).map(value).collect()
    }
}

/// Gives the tree's root, unless one of its splits does not fit a step.
fn add_steps(tree: &Tree, steps: &mut Vec<Step>) -> Option<u32> {
    let root = steps.len();
    for node in &tree.nodes {
        let leaf = Step { slot: 0, threshold: node.value, right_bits: 0, left: steps.len() as u32 };
        let Some(branch) = &node.branch else {
            steps.push(leaf);
            continue;
        };
        let (threshold, codes) = match &branch.rule {
            Rule::Below(threshold) if !threshold.is_nan() => (*threshold, &[][..]),
            Rule::Among(codes) if codes.last() < Some(&MISSING_BIT) => (f32::NAN, &codes[..]),
            _ => {
                steps.truncate(root);
                return None;
            }
        };
        let missing = u32::from(!branch.missing_left) << MISSING_BIT;
        steps.push(Step {
            slot: branch.feature as u32 + 1,
            threshold,
            right_bits: codes.iter().fold(missing, |bits, code| bits | 1 << code),
            left: (root + branch.left) as u32,
        });
    }
    Some(root as u32)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tree::{Branch, Node};

    #[test]
    fn every_kind_of_split_agrees_with_the_plain_walk() {
        let node = |branch, value| Node { branch, value, cover: 1.0, rows: None };
        let codes = [vec![], vec![0], vec![1, 30], vec![31], vec![2, 32]].map(Rule::Among);
        let rules = [f32::MIN, 0.0, 30.5, f32::NAN].map(Rule::Below).into_iter().chain(codes);
        let mut trees = vec![Tree { nodes: vec![node(None, 7.0)] }];
        for (rule, missing_left) in rules.flat_map(|it| [(it.clone(), true), (it, false)]) {
            let branch = Branch { feature: 0, rule, missing_left, gain: 0.0, left: 1 };
            trees.push(Tree {
                nodes: vec![node(Some(branch), 0.0), node(None, 1.0), node(None, 2.0)],
            });
        }
        let walk = RowWalk::new(&trees);
        for value in [f32::NAN, f32::MIN, -0.5, -0.0, 0.9, 1.0, 30.0, 30.5, 31.0, 32.0, 33.0, 1e20]
        {
            let plain: Vec<f32> = trees.iter().map(|tree| tree.leaf_value(|_| value)).collect();
            assert_eq!(walk.leaf_values(&trees, &[value]), plain, "{value}");
        }
    }
}
