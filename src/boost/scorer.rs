//! Trees laid out for walking several rows in lockstep.

use super::crown::{Crown, LANES};
use super::forest::Forest;
use crate::tree::{Branch, Rule, Tree};

/// How many rows go through one tree before the next, while it is in the cache.
pub const LOCKSTEP_ROWS: usize = 64;

/// A row goes to `left + 1` if its value in `slot` is at least the threshold. A leaf is a step that
/// leads to itself, so rows that arrive early need no test.
#[derive(Clone, Copy)]
struct Step {
    threshold: f32,
    slot: u32,
    left: u32,
    /// In a split on categories, where its set begins in `sets`. Otherwise 0.
    set: u32,
}

struct Walk {
    crown: Crown,
    steps: Vec<Step>,
    values: Vec<f32>,
    /// Each set is a count of words, and then those words, which mark the codes that go right.
    sets: Vec<u32>,
    /// The most steps from the crown to a leaf.
    depth: usize,
    output: usize,
}

pub struct Scorer {
    walks: Vec<Walk>,
    /// A feature, and what stands for its missing values: NaN to send them left, or infinity.
    /// A feature whose splits disagree on that has two slots, and so no step asks about them.
    slots: Vec<(usize, f32)>,
    starting_margins: Vec<f32>,
}

impl Scorer {
    pub fn new(forest: &Forest) -> Self {
        let (mut slots, mut known) = (vec![(0, 0.0)], vec![[0; 2]; forest.used.len()]);
        let mut slot_of = |&Branch { feature, missing_left, .. }: &Branch| {
            let slot = &mut known[feature][usize::from(missing_left)];
            if *slot == 0 {
                *slot = slots.len() as u32;
                slots.push((feature, if missing_left { f32::NAN } else { f32::INFINITY }));
            }
            *slot
        };
        let trees = forest.trees.iter().zip(&forest.tree_outputs);
        let walks = trees.map(|(tree, &output)| Walk::new(tree, output, &mut slot_of)).collect();
        Self { walks, slots, starting_margins: forest.starting_margins.clone() }
    }

    /// `features` holds up to [`LOCKSTEP_ROWS`] rows, feature by feature. `margins` is row by row.
    pub fn score(&self, features: &[f32], margins: &mut [f32]) {
        let outputs = self.starting_margins.len();
        let rows = margins.len() / outputs;
        let (strips, count) = (self.strips(features, rows), rows.div_ceil(LANES));
        let mut sums: Vec<[f32; LANES]> =
            (0..outputs * count).map(|at| [self.starting_margins[at / count]; LANES]).collect();
        for walk in &self.walks {
            let add = if walk.sets.len() > 1 { Walk::add::<true> } else { Walk::add::<false> };
            add(walk, &strips, self.slots.len(), &mut sums[walk.output * count..][..count]);
        }
        for (output, sums) in sums.chunks(count).enumerate() {
            let own = margins[output..].iter_mut().step_by(outputs);
            own.zip(sums.as_flattened()).for_each(|(margin, &sum)| *margin = sum);
        }
    }

    /// `leaves` is row by row, with one for each tree.
    pub fn leaves(&self, features: &[f32], leaves: &mut [u32]) {
        let trees = self.walks.len();
        let strips = self.strips(features, leaves.len() / trees);
        for (strip, rows) in strips.chunks(self.slots.len()).zip(leaves.chunks_mut(LANES * trees)) {
            for (tree, walk) in self.walks.iter().enumerate() {
                walk.descend::<true>(strip, |lane, leaf| {
                    if let Some(cell) = rows.get_mut(lane * trees + tree) {
                        *cell = leaf;
                    }
                });
            }
        }
    }

    /// Every slot of the first `LANES` rows, then of the next `LANES`. The last row fills any lanes left.
    fn strips(&self, features: &[f32], rows: usize) -> Vec<[f32; LANES]> {
        let mut strips = Vec::with_capacity(rows.div_ceil(LANES) * self.slots.len());
        for first in (0..rows).step_by(LANES) {
            strips.extend(self.slots.iter().map(|&(feature, stand_in)| {
                let values = &features[feature * rows..][first..rows];
                let padded = || std::array::from_fn(|lane| values[lane.min(values.len() - 1)]);
                let lanes: [f32; LANES] = values.first_chunk().copied().unwrap_or_else(padded);
                lanes.map(|value| if value.is_nan() { stand_in } else { value })
            }));
        }
        strips
    }
}

impl Walk {
    fn new(tree: &Tree, output: usize, slot_of: &mut impl FnMut(&Branch) -> u32) -> Self {
        let stay = |left| Step { threshold: f32::NAN, slot: 0, left, set: 0 };
        let mut steps: Vec<Step> = (0..tree.nodes.len() as u32).map(stay).collect();
        let mut sets = vec![0];
        for (id, branch) in tree.branches() {
            let (threshold, set) = match &branch.rule {
                Rule::Below(threshold) => (*threshold, 0),
                Rule::Among(codes) => {
                    let (start, words) = (sets.len(), codes.last().map_or(0, |it| it / 32 + 1));
                    sets.push(words);
                    sets.resize(start + 1 + words as usize, 0);
                    codes
                        .iter()
                        .for_each(|it| sets[start + 1 + *it as usize / 32] |= 1 << (it % 32));
                    (f32::INFINITY, start as u32)
                }
            };
            steps[id] = Step { threshold, slot: slot_of(branch), left: branch.left as u32, set };
        }
        let values = tree.nodes.iter().map(|node| node.value).collect();
        let (crown, mut heights) = (Crown::new(tree, slot_of), vec![0; tree.nodes.len()]);
        for (id, branch) in tree.branches().rev() {
            heights[id] = 1 + heights[branch.left].max(heights[branch.left + 1]);
        }
        let depth = crown.exits().iter().map(|&exit| heights[exit as usize]).max().unwrap_or(0);
        Self { crown, steps, values, sets, depth, output }
    }

    #[inline(never)]
    fn add<const HAS_SETS: bool>(
        &self,
        strips: &[[f32; LANES]],
        slots: usize,
        sums: &mut [[f32; LANES]],
    ) {
        for (strip, sums) in strips.chunks_exact(slots).zip(sums) {
            self.descend::<HAS_SETS>(strip, |lane, leaf| sums[lane] += self.values[leaf as usize]);
        }
    }

    /// Tells `arrive` each lane and its leaf. Four rows take each step together, so that their loads
    /// overlap and their nodes stay in registers.
    #[inline(always)]
    fn descend<const HAS_SETS: bool>(
        &self,
        strip: &[[f32; LANES]],
        mut arrive: impl FnMut(usize, u32),
    ) {
        let (steps, passed) = (self.steps.as_slice(), self.crown.pass(strip));
        for four in 0..LANES / 4 {
            let mut nodes = passed[four];
            nodes.iter_mut().for_each(|it| *it = self.crown.exit(*it));
            for _ in 0..self.depth {
                for (lane, node) in nodes.iter_mut().enumerate() {
                    let step = &steps[*node as usize];
                    let value = strip[step.slot as usize][4 * four + lane];
                    let is_listed =
                        HAS_SETS && step.set != 0 && self.lists(step.set as usize, value);
                    *node = step.left + u32::from(is_listed | (value >= step.threshold));
                }
            }
            (0..4).for_each(|lane| arrive(4 * four + lane, nodes[lane]));
        }
    }

    #[inline(always)]
    fn lists(&self, set: usize, value: f32) -> bool {
        let code = value as u32;
        value >= 0.0
            && code / 32 < self.sets[set]
            && self.sets[set + 1 + code as usize / 32] >> (code % 32) & 1 == 1
    }
}
