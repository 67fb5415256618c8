//! Trees laid out for walking many rows in lockstep.

use super::forest::Forest;
use crate::tree::{Rule, Tree};

/// How many rows walk a tree together. Their loads overlap, and no step branches on a threshold.
pub const LOCKSTEP_ROWS: usize = 64;

/// A leaf is a step that leads to itself, so rows that arrive early need no test.
#[derive(Clone, Copy)]
struct Step {
    threshold: f32,
    feature: u32,
    left: u32,
    missing_right: bool,
    /// The words of `category_bits` that mark the codes going right. Empty for a numeric split.
    first_word: u32,
    words: u32,
}

struct Walk {
    steps: Vec<Step>,
    values: Vec<f32>,
    category_bits: Vec<u32>,
    depth: usize,
    output: usize,
}

pub struct Scorer {
    walks: Vec<Walk>,
    starting_margins: Vec<f32>,
}

impl Scorer {
    pub fn new(forest: &Forest) -> Self {
        let trees = forest.trees.iter().zip(&forest.tree_outputs);
        Self {
            walks: trees.map(|(tree, &output)| Walk::new(tree, output)).collect(),
            starting_margins: forest.starting_margins.clone(),
        }
    }

    /// `features` holds up to [`LOCKSTEP_ROWS`] rows, feature by feature. `margins` is row by row.
    pub fn score(&self, features: &[f32], margins: &mut [f32]) {
        let outputs = self.starting_margins.len();
        let rows = margins.len() / outputs;
        margins.chunks_mut(outputs).for_each(|row| row.copy_from_slice(&self.starting_margins));
        let mut nodes = [0; LOCKSTEP_ROWS];
        for walk in &self.walks {
            walk.descend(features, &mut nodes[..rows]);
            for (row, &node) in margins.chunks_mut(outputs).zip(&nodes) {
                row[walk.output] += walk.values[node as usize];
            }
        }
    }
    /// `leaves` is row by row, with one for each tree.
    pub fn leaves(&self, features: &[f32], leaves: &mut [u32]) {
        let (trees, mut nodes) = (self.walks.len(), [0; LOCKSTEP_ROWS]);
        for (tree, walk) in self.walks.iter().enumerate() {
            walk.descend(features, &mut nodes[..leaves.len() / trees]);
            leaves.chunks_mut(trees).zip(nodes).for_each(|(row, node)| row[tree] = node);
        }
    }
}

impl Walk {
    fn new(tree: &Tree, output: usize) -> Self {
        let stay = |id| Step {
            threshold: f32::INFINITY,
            feature: 0,
            left: id,
            missing_right: false,
            first_word: 0,
            words: 0,
        };
        let mut steps: Vec<Step> = (0..tree.nodes.len() as u32).map(stay).collect();
        let mut category_bits = Vec::new();
        for (id, branch) in tree.branches() {
            let step = &mut steps[id];
            step.feature = branch.feature as u32;
            step.left = branch.left as u32;
            step.missing_right = !branch.missing_left;
            match &branch.rule {
                Rule::Below(threshold) => step.threshold = *threshold,
                Rule::Among(codes) => {
                    let first = category_bits.len();
                    step.first_word = first as u32;
                    step.words = codes.last().map_or(0, |last| last / 32 + 1);
                    category_bits.resize(first + step.words as usize, 0);
                    codes.iter().for_each(|code| {
                        category_bits[first + *code as usize / 32] |= 1 << (code % 32)
                    });
                }
            }
        }
        let values = tree.nodes.iter().map(|node| node.value).collect();
        let depth = tree.depths().into_iter().max().unwrap_or(0);
        Self { steps, values, category_bits, depth, output }
    }

    fn descend(&self, features: &[f32], nodes: &mut [u32]) {
        let rows = nodes.len();
        nodes.fill(0);
        for _ in 0..self.depth {
            for (row, node) in nodes.iter_mut().enumerate() {
                let step = &self.steps[*node as usize];
                let value = features[step.feature as usize * rows + row];
                let present_right =
                    if step.words == 0 { value >= step.threshold } else { self.lists(step, value) };
                *node =
                    step.left + u32::from(present_right | (value.is_nan() & step.missing_right));
            }
        }
    }

    fn lists(&self, step: &Step, value: f32) -> bool {
        let code = value as u32;
        value >= 0.0
            && code / 32 < step.words
            && self.category_bits[(step.first_word + code / 32) as usize] >> (code % 32) & 1 == 1
    }
}
