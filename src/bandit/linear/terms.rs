//! From an event's features to the terms that each action's score sums: the features themselves,
//! their n-grams, the constant and their interactions.

use super::MAX_MAGNITUDE;
use super::interactions::compile;
use crate::bandit::config::{Config, Task};
use crate::base::error::{Code, Error, Result};
use crate::vw::{Example, Group};

pub const CONSTANT_HASH: u32 = 11_650_396;
const CONSTANT_GROUP: u8 = 128;
const CROSS_MULTIPLIER: u32 = 16_777_619;
const GRAM_MULTIPLIER: u32 = 27_942_141;

/// The most terms in one event: 128 MB.
const MAX_TERMS: usize = 1 << 24;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Term {
    /// Model `m`'s weight is in slot `index + m`, cut to the table's size.
    pub index: u32,
    pub value: f32,
}

impl Term {
    #[inline(always)]
    fn times(self, other: Self) -> Self {
        let index = self.index.wrapping_mul(CROSS_MULTIPLIER) ^ other.index;
        Self { index, value: self.value * other.value }
    }
}

/// What a term is to its action.
#[derive(Clone, Copy)]
pub enum Role {
    /// The same for every action.
    Intercept,
    Shared,
    Own,
}

/// What travels with a term: nothing while learning, and its name in an audit.
pub trait Name: Clone + Default {
    fn of(group: &Group, position: usize) -> Self;
    fn constant() -> Self;
    fn joined(&self, separator: char, other: &Self) -> Self;
    fn mark_action(&mut self, action: usize);
}

impl Name for () {
    fn of(_: &Group, _: usize) {}
    fn constant() {}
    fn joined(&self, _: char, _: &Self) {}
    fn mark_action(&mut self, _: usize) {}
}

/// The terms of each of an event's actions, in buffers that are used again.
#[derive(Default)]
pub struct Terms<N = ()> {
    terms: Vec<Term>,
    names: Vec<N>,
    ends: Vec<usize>,
    /// Among each action's terms: where the intercept is, where the shared ones start, and their end.
    shared: Vec<[usize; 3]>,
    /// The current action's features by group, and the order in which the groups appeared.
    groups: Vec<Vec<(Term, N)>>,
    order: Vec<u8>,
    /// Which groups have occurred, and the interactions for them. `None` once that is out of date.
    seen: Vec<bool>,
    interactions: Option<Vec<Vec<u8>>>,
    /// The bits of the largest size among the event's features, which order as the sizes do.
    largest: u32,
}

impl<N: Name> Terms<N> {
    pub fn actions(&self) -> usize {
        self.ends.len()
    }

    pub fn count(&self) -> usize {
        self.terms.len()
    }

    fn range(&self, action: usize) -> std::ops::Range<usize> {
        action.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[action]
    }

    pub fn of(&self, action: usize) -> &[Term] {
        &self.terms[self.range(action)]
    }

    /// The terms that tell an action from the others: its features, and then the interactions.
    pub fn own(&self, action: usize) -> [&[Term]; 2] {
        let ([start, _, end], terms) = (self.shared[action], self.of(action));
        [&terms[..start], &terms[end..]]
    }

    pub fn with_roles(&self, action: usize) -> impl Iterator<Item = (&Term, Role)> {
        let [intercept, start, end] = self.shared[action];
        self.of(action).iter().enumerate().map(move |(at, term)| match at {
            _ if at < intercept || at >= end => (term, Role::Own),
            _ if at < start => (term, Role::Intercept),
            _ => (term, Role::Shared),
        })
    }

    pub fn names(&self, action: usize) -> &[N] {
        &self.names[self.range(action)]
    }

    pub fn seen_groups(&self) -> &[bool] {
        &self.seen
    }

    /// Whether every term is small enough to learn from.
    pub fn are_in_range(&self) -> bool {
        let longest = self.interactions.iter().flatten().map(Vec::len).max().unwrap_or(1);
        let bound = (0..longest).fold(1.0, |bound, _| bound * f32::from_bits(self.largest));
        bound <= MAX_MAGNITUDE || self.terms.iter().all(|term| term.value.abs() <= MAX_MAGNITUDE)
    }

    /// To be called when the configuration's interactions change.
    pub fn invalidate_interactions(&mut self) {
        self.interactions = None;
    }

    /// Starts an event.
    pub fn clear(&mut self) {
        self.terms.clear();
        self.names.clear();
        self.ends.clear();
        self.shared.clear();
        self.largest = 1f32.to_bits();
        self.groups.resize_with(256, Vec::new);
        self.seen.resize(256, false);
    }

    /// Adds an action. `copy` is its number where the task copies one line for each action.
    pub fn push(
        &mut self,
        config: &Config,
        shared: Option<&Example>,
        line: &Example,
        copy: usize,
    ) -> Result<()> {
        self.order.drain(..).for_each(|id| self.groups[usize::from(id)].clear());
        self.collect(config, line)?;
        let own_groups = self.order.len();
        if config.has_constant {
            self.group(CONSTANT_GROUP)
                .push((Term { index: CONSTANT_HASH, value: 1.0 }, N::constant()));
        }
        shared.map_or(Ok(()), |shared| self.collect(config, shared))?;
        self.place(config, copy);
        let count = |ids: &[u8]| ids.iter().map(|&id| self.groups[usize::from(id)].len()).sum();
        let (own, all): (usize, usize) = (count(&self.order[..own_groups]), count(&self.order));
        self.shared.push(match config.task {
            Task::ActionLines => [own, own + usize::from(config.has_constant), all],
            _ => [all; 3],
        });

        let Self { terms, names, groups, .. } = self;
        let mut sink = Sink { terms, names, groups };
        for &id in &self.order {
            sink.extend(groups[usize::from(id)].iter().cloned())?;
        }
        let interactions = match &mut self.interactions {
            Some(interactions) => interactions,
            stale => stale.insert(compile(&config.patterns, &self.seen)?),
        };
        for ids in interactions
            .iter()
            .filter(|ids| ids.iter().all(|&id| !groups[usize::from(id)].is_empty()))
        {
            sink.cross(&groups[usize::from(ids[0])], 0, ids)?;
        }
        self.ends.push(self.terms.len());
        Ok(())
    }

    fn group(&mut self, id: u8) -> &mut Vec<(Term, N)> {
        if !self.order.contains(&id) {
            self.order.push(id);
        }
        if !std::mem::replace(&mut self.seen[usize::from(id)], true) {
            self.interactions = None;
        }
        &mut self.groups[usize::from(id)]
    }

    fn collect(&mut self, config: &Config, line: &Example) -> Result<()> {
        for group in line.groups().iter().filter(|group| !config.ignored[usize::from(group.id)]) {
            let sizes = group.features.iter().map(|feature| feature.value.abs().to_bits());
            self.largest = sizes.fold(self.largest, u32::max);
            let collected = self.group(group.id);
            let start = collected.len();
            let features = group.features.iter().enumerate();
            collected.extend(
                features.map(|(at, f)| (Term { index: f.hash, value: f.value }, N::of(group, at))),
            );
            for length in 2..=config.ngram {
                add_grams(
                    collected,
                    start..start + group.features.len(),
                    &mut [0; 16][..length],
                    1,
                    config.skips,
                )?;
            }
        }
        Ok(())
    }

    /// Spreads the hashes out so that the models interleave, and moves a copy to its action's slots.
    fn place(&mut self, config: &Config, copy: usize) {
        let (stride, kept_bits) = config.layout();
        let offset =
            matches!(config.task, Task::ActionCopies(_)).then(|| (copy * config.models) as u32);
        if (stride, kept_bits, offset) == (1, u32::MAX, None) {
            return;
        }
        for &id in &self.order {
            for (term, name) in &mut self.groups[usize::from(id)] {
                term.index = (term.index.wrapping_mul(stride) & kept_bits) + offset.unwrap_or(0);
                offset.inspect(|_| name.mark_action(copy));
            }
        }
    }
}

struct Sink<'a, N> {
    terms: &'a mut Vec<Term>,
    names: &'a mut Vec<N>,
    groups: &'a [Vec<(Term, N)>],
}

impl<N: Name> Sink<'_, N> {
    #[inline(always)]
    fn extend(&mut self, new: impl ExactSizeIterator<Item = (Term, N)> + Clone) -> Result<()> {
        // Names take far more room than terms.
        check_count((self.terms.len() + new.len()) * (1 + size_of::<N>()))?;
        self.terms.extend(new.clone().map(|pair| pair.0));
        self.names.extend(new.map(|pair| pair.1));
        Ok(())
    }

    /// Crosses `lefts`, which end with the features of `ids[0]` from `first` on, with the other groups.
    fn cross(&mut self, lefts: &[(Term, N)], first: usize, ids: &[u8]) -> Result<()> {
        let rights = &self.groups[usize::from(ids[1])][..];
        if ids.len() == 2 && ids[0] != ids[1] {
            return self.pair(lefts, rights);
        }
        for (left, position) in lefts.iter().zip(first..) {
            let skipped = if ids[0] == ids[1] { position } else { 0 };
            let products = rights[skipped..]
                .iter()
                .map(move |(right, name)| (left.0.times(*right), left.1.joined('*', name)));
            if ids.len() == 2 {
                self.extend(products)?;
            } else {
                products
                    .zip(skipped..)
                    .try_for_each(|(product, at)| self.cross(&[product], at, &ids[1..]))?;
            }
        }
        Ok(())
    }

    /// The usual case of [`Sink::cross`], in which room can be made for all products at once.
    #[inline(never)]
    fn pair(&mut self, lefts: &[(Term, N)], rights: &[(Term, N)]) -> Result<()> {
        let start = self.terms.len();
        let end = lefts.len().saturating_mul(rights.len()).saturating_add(start);
        check_count(end.saturating_mul(1 + size_of::<N>()))?;
        self.terms.resize(end, Term { index: 0, value: 0.0 });
        for (products, left) in self.terms[start..].chunks_exact_mut(rights.len()).zip(lefts) {
            products.iter_mut().zip(rights).for_each(|(it, right)| *it = left.0.times(right.0));
            self.names.extend(rights.iter().map(|right| left.1.joined('*', &right.1)));
        }
        Ok(())
    }
}

/// Appends the grams of the features in `words`. `offsets[..chosen]` say how far each member so far
/// lies from the first, and `skips` more words may be passed over.
fn add_grams<N: Name>(
    group: &mut Vec<(Term, N)>,
    words: std::ops::Range<usize>,
    offsets: &mut [usize],
    chosen: usize,
    skips: usize,
) -> Result<()> {
    let (reach, to_choose) = (offsets[chosen - 1], offsets.len() - chosen);
    if reach + to_choose >= words.len() {
        return Ok(());
    }
    if to_choose > 0 {
        return (0..=skips).try_for_each(|gap| {
            offsets[chosen] = reach + 1 + gap;
            add_grams(group, words.clone(), offsets, chosen + 1, skips - gap)
        });
    }
    for first in words.start..words.end - reach {
        let (Term { mut index, .. }, mut name) = group[first].clone();
        for (next, next_name) in offsets[1..].iter().map(|offset| &group[first + offset]) {
            index = index.wrapping_mul(GRAM_MULTIPLIER).wrapping_add(next.index);
            name = name.joined('^', next_name);
        }
        group.push((Term { index, value: 1.0 }, name));
    }
    check_count(group.len() * (1 + size_of::<N>()))
}

#[inline(always)]
fn check_count(terms: usize) -> Result<()> {
    if terms <= MAX_TERMS { Ok(()) } else { Err(too_many_terms()) }
}

#[cold]
fn too_many_terms() -> Error {
    let message = format!(
        "The event has over {MAX_TERMS} features with its interactions and n-grams, or a twelfth of \
         that with their names. Use fewer interactions."
    );
    Error::new(Code::TooLarge, message)
}
