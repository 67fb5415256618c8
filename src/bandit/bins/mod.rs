//! Turns each number of an event into terms of its rank, so that a linear model can follow any
//! curve at any scale.
//!
//! A number gives a term for being there, a slope in its rank, and one tent for each of four ever
//! finer cuts of the ranks. Together they draw any line through 17 evenly ranked points.

mod ranks;

use serde::{Deserialize, Serialize};

use crate::vw::{Event, Feature, FeatureName, Group};
use ranks::Ranks;

/// Bounds the memory. Any further number enters as one term, squashed to within ±2.
const MAX_NUMBERS: usize = 1024;
const LEVELS: u32 = 4;
/// A term's size says how large an effect is expected of it. A category's is 1.
const PRESENCE: f32 = 0.5;
const TENT_HEIGHT: f32 = 0.7;
/// An array this long is an embedding, whose products with another's are what matters.
const MIN_EMBEDDING: usize = 16;
const EMBEDDING_NORM: f64 = 2.0;

/// Each number's ranks, in the order of their hashes. A feature is a number once it has not been 1.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Bins(Vec<(u32, Ranks)>);

/// The group's features in runs, each with its first position. The items of an array are one run,
/// as their hashes count up.
fn runs(group: &Group) -> impl Iterator<Item = (usize, &[Feature])> {
    let runs = group.features.chunk_by(|a, b| (1..=64).contains(&b.hash.wrapping_sub(a.hash)));
    runs.scan(0, |next, run| Some((std::mem::replace(next, *next + run.len()), run)))
}

impl Bins {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn is_sound(&self) -> bool {
        self.0.is_sorted_by(|a, b| a.0 < b.0) && self.0.iter().all(|it| it.1.is_sound())
    }

    fn find(&self, hash: u32) -> Result<usize, usize> {
        self.0.binary_search_by_key(&hash, |it| it.0)
    }

    /// The number's position, which is new if there is room.
    fn place(&mut self, hash: u32) -> Option<usize> {
        let found = self.find(hash);
        match found {
            Err(_) if self.0.len() == MAX_NUMBERS => return None,
            Err(at) => self.0.insert(at, (hash, Ranks::default())),
            Ok(_) => {}
        }
        Some(found.unwrap_or_else(|at| at))
    }

    /// Takes in the numbers of an event that has been learned from.
    pub fn observe(&mut self, event: &Event) {
        for (_, run) in event.examples().iter().flat_map(|line| line.groups()).flat_map(runs) {
            // An embedding needs no ranks, but one of its items marks that numbers were changed.
            let counted = if run.len() < MIN_EMBEDDING { run } else { &run[..1] };
            for &Feature { hash, value } in counted {
                let at = if value == 1.0 { self.find(hash).ok() } else { self.place(hash) };
                at.inspect(|&at| self.0[at].1.add(value));
            }
        }
    }

    /// Adds the values that `other` has seen since both were `base`.
    pub fn merge(&mut self, other: &Self, base: &Self) {
        for (hash, ranks) in &other.0 {
            let before = base.find(*hash).ok().map(|at| &base.0[at].1);
            self.place(*hash).inspect(|&at| self.0[at].1.merge(ranks, before));
        }
    }

    /// Copies an event with its numbers as terms. It has names where the original has.
    pub fn apply(&self, event: &Event, binned: &mut Event) {
        binned.clear();
        (binned.line, binned.drop_probability) = (event.line, event.drop_probability);
        for line in event.examples() {
            let copy = binned.push();
            copy.label.is_shared = line.label.is_shared;
            for group in line.groups() {
                let out = copy.group_mut(group.id);
                runs(group).for_each(|(first, run)| self.add_run(group, first, run, out));
            }
        }
    }

    fn add_run(&self, group: &Group, first: usize, run: &[Feature], out: &mut Group) {
        let squares = || run.iter().map(|it| f64::from(it.value) * f64::from(it.value));
        let norm = (run.len() >= MIN_EMBEDDING).then(|| squares().sum::<f64>().sqrt());
        for (&Feature { hash, value }, at) in run.iter().zip(first..) {
            let name = group.names.get(at);
            let ranks = self.find(hash).ok().filter(|_| norm.is_none()).map(|at| &self.0[at].1);
            let value_alone = match (norm, ranks) {
                (Some(norm), _) => (EMBEDDING_NORM * f64::from(value) / norm) as f32,
                (_, None) if value == 1.0 || self.0.len() == MAX_NUMBERS => {
                    2.0 * (value / (1.0 + value.abs()))
                }
                _ => PRESENCE,
            };
            out.features.push(Feature { hash, value: value_alone });
            out.names.extend(name.cloned());
            ranks.inspect(|ranks| add_terms(hash, ranks, value, name, out));
        }
    }
}

fn add_terms(hash: u32, ranks: &Ranks, value: f32, name: Option<&FeatureName>, out: &mut Group) {
    let rank = ranks.of(value);
    let mut add = |term: u32, value: f32, suffix: &dyn Fn() -> String| {
        if value == 0.0 {
            return;
        }
        let hash = (hash ^ term.wrapping_mul(0x9E37_79B1)).wrapping_mul(0x85EB_CA6B);
        out.features.push(Feature { hash: hash.rotate_left(15), value });
        out.names.extend(name.map(|FeatureName { namespace, name }| FeatureName {
            namespace: namespace.clone(),
            name: format!("{name}^{}", suffix()),
        }));
    };
    add(1, 2.0 * rank - 1.0, &|| "rank".into());
    for bins in (0..LEVELS).map(|level| 1 << level) {
        let position = rank * bins as f32;
        let bin = (position as u32).min(bins - 1);
        let height = 1.0 - (2.0 * (position - bin as f32) - 1.0).abs();
        add(2 * bins + bin, TENT_HEIGHT * height, &|| {
            format!("{}..{}", ranks.edge(bin, bins), ranks.edge(bin + 1, bins))
        });
    }
}
