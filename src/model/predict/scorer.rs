//! Trees laid out for scoring a block of rows at once.

use wide::f32x4;

use super::array_layout::{ArrayLayout, EXITS, Places};
use super::forest::Forest;
use super::row_masks::{Mask, NO_ROWS, RowMasks, STRIPS, Values};
use crate::tree::{Branch, Rule, STRIP, Tree};

/// How many rows go through one tree before the next, while it is in the cache.
pub const LOCKSTEP_ROWS: usize = STRIPS * STRIP;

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
    layout: ArrayLayout,
    /// The node below each of the array layout's exits, and its value.
    exits: [u32; EXITS],
    exit_values: [f32; EXITS],
    steps: Vec<Step>,
    values: Vec<f32>,
    /// Each set is a count of words, and then those words, which mark the codes that go right.
    sets: Vec<u32>,
    /// The most steps from the array layout to a leaf.
    depth: usize,
    output: usize,
}

pub struct Scorer {
    walks: Vec<Walk>,
    /// A feature, and what stands for its missing values: NaN to send them left, or infinity.
    /// A feature whose splits disagree on that has two slots, and so no step asks about them.
    slots: Vec<(usize, f32)>,
    row_masks: RowMasks,
    starting_margins: Vec<f32>,
    sums_in_doubles: bool,
    offset: Option<usize>,
}

struct Block {
    /// By slot.
    values: Vec<Values>,
    masks: Vec<Mask>,
    /// How many strips have any rows.
    strips: usize,
}

impl Scorer {
    pub fn new(forest: &Forest) -> Self {
        let (mut slots, mut known) = (vec![(0, 0.0)], vec![[0; 2]; forest.used.len()]);
        for (_, &Branch { feature, missing_left, .. }) in
            forest.trees.iter().flat_map(Tree::branches)
        {
            let slot = &mut known[feature][usize::from(missing_left)];
            if *slot == 0 {
                *slot = slots.len() as u32;
                slots.push((feature, if missing_left { f32::NAN } else { f32::INFINITY }));
            }
        }
        let slot_of = |branch: &Branch| known[branch.feature][usize::from(branch.missing_left)];
        let mut rules = Vec::new();
        for tree in &forest.trees {
            rules.extend(Places::new(tree).splits(tree).map(|(_, it)| (slot_of(it), &it.rule)));
        }
        let mut row_masks = RowMasks::new(&rules);
        let trees = forest.trees.iter().zip(&forest.tree_outputs);
        let walks =
            trees.map(|(tree, &output)| Walk::new(tree, output, slot_of, &mut row_masks)).collect();
        let (starting_margins, sums_in_doubles) =
            (forest.starting_margins.clone(), forest.sums_in_doubles);
        Self { walks, slots, row_masks, starting_margins, sums_in_doubles, offset: forest.offset }
    }

    /// `features` holds up to [`LOCKSTEP_ROWS`] rows, feature by feature. `margins` is row by row.
    pub fn score(&self, features: &[f32], margins: &mut [f32]) {
        let outputs = self.starting_margins.len();
        let block = self.block(features, margins.len() / outputs);
        let mut sums: Vec<Values> =
            self.starting_margins.iter().map(|&margin| [[margin; STRIP]; STRIPS]).collect();
        let mut doubles =
            vec![[0.0; LOCKSTEP_ROWS]; if self.sums_in_doubles { outputs } else { 0 }];
        for walk in &self.walks {
            // The floats then hold one leaf at a time.
            if let Some(totals) = doubles.get_mut(walk.output) {
                let floats = sums[walk.output].as_flattened_mut();
                totals
                    .iter_mut()
                    .zip(floats)
                    .for_each(|(total, it)| *total += f64::from(std::mem::take(it)));
            }
            let add = match (walk.depth, walk.sets.len()) {
                (0, _) => Walk::add_exits,
                (_, 1) => Walk::add_leaves::<false>,
                _ => Walk::add_leaves::<true>,
            };
            add(walk, &block, &mut sums[walk.output]);
        }
        for (sums, totals) in sums.iter_mut().zip(&doubles) {
            let pairs = sums.as_flattened_mut().iter_mut().zip(totals);
            pairs.for_each(|(sum, total)| *sum = (total + f64::from(*sum)) as f32);
        }
        for (output, sums) in sums.iter().enumerate() {
            let own = margins[output..].iter_mut().step_by(outputs);
            own.zip(sums.as_flattened()).for_each(|(margin, &sum)| *margin = sum);
        }
        if let Some(offset) = self.offset {
            let offsets = &features[offset * (margins.len() / outputs)..];
            // Only a search for drift gets this far with a gap.
            for (own, offset) in
                margins.chunks_mut(outputs).zip(offsets).filter(|it| !it.1.is_nan())
            {
                own.iter_mut().for_each(|margin| *margin += offset);
            }
        }
    }

    /// `leaves` is row by row, with one for each tree.
    pub fn leaves(&self, features: &[f32], leaves: &mut [u32]) {
        let trees = self.walks.len();
        let block = self.block(features, leaves.len() / trees);
        for (tree, walk) in self.walks.iter().enumerate() {
            walk.descend::<true>(&block, |row, leaf| {
                if let Some(cell) = leaves.get_mut(row * trees + tree) {
                    *cell = leaf;
                }
            });
        }
    }

    #[inline(never)]
    fn block(&self, features: &[f32], rows: usize) -> Block {
        let mut values = vec![[[0.0; STRIP]; STRIPS]; self.slots.len()];
        for (slot, &(feature, stand_in)) in values.iter_mut().zip(&self.slots) {
            for (cell, &value) in
                slot.as_flattened_mut().iter_mut().zip(&features[feature * rows..][..rows])
            {
                *cell = if value.is_nan() { stand_in } else { value };
            }
        }
        let strips = rows.div_ceil(STRIP);
        Block { masks: self.row_masks.of(&values, strips), values, strips }
    }
}

impl Walk {
    #[inline(never)]
    fn new(
        tree: &Tree,
        output: usize,
        slot_of: impl Fn(&Branch) -> u32,
        row_masks: &mut RowMasks,
    ) -> Self {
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
        let (places, mut masks) = (Places::new(tree), [NO_ROWS; EXITS]);
        for (place, branch) in places.splits(tree) {
            masks[place] = row_masks.position(slot_of(branch), &branch.rule);
        }
        let (exits, mut heights) = (places.exits(), vec![0; tree.nodes.len()]);
        for (id, branch) in tree.branches().rev() {
            heights[id] = 1 + heights[branch.left].max(heights[branch.left + 1]);
        }
        Self {
            layout: ArrayLayout::new(masks),
            exit_values: exits.map(|exit| tree.nodes[exit as usize].value),
            values: tree.nodes.iter().map(|node| node.value).collect(),
            depth: exits.iter().map(|&exit| heights[exit as usize]).max().unwrap_or(0),
            exits,
            steps,
            sets,
            output,
        }
    }

    /// For a tree that is wholly in its array layout.
    #[inline(never)]
    fn add_exits(&self, block: &Block, sums: &mut Values) {
        let exits = self.layout.pass(&block.masks);
        for (sums, exits) in sums.iter_mut().zip(&exits[..block.strips]) {
            for (sums, four) in sums.as_chunks_mut::<4>().0.iter_mut().zip(exits.as_chunks().0) {
                let values = f32x4::from_array(four.map(|it| self.exit_values[it.index()]));
                *sums = (f32x4::from_array(*sums) + values).to_array();
            }
        }
    }

    #[inline(never)]
    fn add_leaves<const HAS_SETS: bool>(&self, block: &Block, sums: &mut Values) {
        let sums = sums.as_flattened_mut();
        self.descend::<HAS_SETS>(block, |row, leaf| sums[row] += self.values[leaf as usize]);
    }

    /// Tells `arrive` each row and its leaf. Four rows take each step together, so that their loads
    /// overlap and their nodes stay in registers.
    #[inline(always)]
    fn descend<const HAS_SETS: bool>(&self, block: &Block, mut arrive: impl FnMut(usize, u32)) {
        let (steps, slots) = (self.steps.as_slice(), block.values.as_slice());
        let exits = self.layout.pass(&block.masks);
        let fours = exits[..block.strips].as_flattened().as_chunks::<4>().0;
        for (four, exits) in (0..LOCKSTEP_ROWS / 4).zip(fours) {
            let mut nodes = [0; 4];
            for (node, &exit) in nodes.iter_mut().zip(exits) {
                *node = self.exits[exit.index()];
            }
            for _ in 0..self.depth {
                for (lane, node) in nodes.iter_mut().enumerate() {
                    let step = &steps[*node as usize];
                    let value = slots[step.slot as usize].as_flattened()[4 * four + lane];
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
