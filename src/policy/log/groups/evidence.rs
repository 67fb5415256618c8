//! How alike the decisions are that share a value: in their actions, outcomes and other columns.
//!
//! Rows of one age are alike too, but no more than those of the next age. So among numbers, a
//! level must stand out from its neighbours.

use super::levels::Levels;
use crate::policy::log::Log;
use crate::policy::log::balance::ranks;
use crate::table::{Column, Values};

const MAX_LEVELS: usize = 4000;
const MAX_ROWS_PER_LEVEL: usize = 32;
/// In standard errors. Many columns are tried, so it is well above the usual 2.
pub const BEYOND_CHANCE: f64 = 4.5;
/// A few extreme levels can fake any number of standard errors, but not this many of their own.
const BEYOND_OWN_SPREAD: f64 = 2.5;

/// A correlation within levels.
#[derive(Clone, Copy, Default)]
pub struct Likeness {
    pub size: f64,
    /// How many standard errors it is above chance.
    pub errors: f64,
}

/// A sample of the levels that repeat, in order, each with some of its decisions.
pub struct Repeats {
    levels: Vec<Vec<usize>>,
    are_numbers: bool,
}

impl Repeats {
    pub fn new(levels: &Levels) -> Self {
        let sizes = levels.sizes();
        let repeating: Vec<usize> = (0..levels.count).filter(|&level| sizes[level] > 1).collect();
        let (mut places, mut sample) = (vec![None; levels.count], Vec::new());
        for &level in repeating.iter().step_by(repeating.len().div_ceil(MAX_LEVELS).max(1)) {
            places[level] = Some(sample.len());
            sample.push(Vec::new());
        }
        // Spread over the level, since its first rows may all be of one session.
        let mut seen = vec![0usize; levels.count];
        for (at, level) in levels.present() {
            let Some(place) = places[level] else { continue };
            if seen[level].is_multiple_of(sizes[level].div_ceil(MAX_ROWS_PER_LEVEL)) {
                sample[place].push(at);
            }
            seen[level] += 1;
        }
        Self { levels: sample, are_numbers: levels.numbers.is_some() }
    }

    /// For numbers that are known to be names, whose neighbours may be alike from being sorted.
    pub fn unordered(self) -> Self {
        Self { are_numbers: false, ..self }
    }

    pub fn count(&self) -> usize {
        self.levels.len()
    }

    /// Cohen's kappa for the actions of two rows of a level. A logger that is nearly sure of its
    /// action repeats it by chance, which only the rows' own probabilities can show.
    pub fn action_agreement(&self, log: &Log, has_probabilities: bool) -> Likeness {
        let (mut shares, mut agreement) = (vec![0.0; log.actions.count()], 0.0);
        let (count, mut sureness, mut inverse_pairs) = (self.count() as f64, 0.0, 0.0);
        for level in &self.levels {
            let mut actions: Vec<usize> = level.iter().map(|&at| log.action_taken(at)).collect();
            actions.sort_unstable();
            let (size, pairs) = (level.len() as f64, |size: f64| size * (size - 1.0) / 2.0);
            for same in actions.chunk_by(|a, b| a == b) {
                shares[same[0]] += same.len() as f64 / size / count;
                agreement += pairs(same.len() as f64) / pairs(size) / count;
            }
            sureness += level.iter().map(|&at| log.decisions[at].probability).sum::<f64>() / size;
            inverse_pairs += 1.0 / pairs(size);
        }
        let by_shares: f64 = shares.iter().map(|share| share * share).sum();
        let chance = if has_probabilities { by_shares.max(sureness / count) } else { by_shares };
        if self.levels.is_empty() || chance > 1.0 - 1e-6 {
            return Likeness::default();
        }
        let error = (chance * (1.0 - chance) * inverse_pairs).sqrt() / count;
        let excess = agreement - chance;
        Likeness { size: excess / (1.0 - chance), errors: excess / error }
    }

    /// The intraclass correlation of the ranks of a value, and whether many levels bear it out.
    pub fn likeness(&self, value: impl Fn(usize) -> f32) -> (Likeness, bool) {
        let ranks = ranks(self.levels.iter().flatten().map(|&at| value(at)));
        let (mut rest, mut terms, mut means) = (&ranks[..], Vec::new(), Vec::new());
        let (mut weight, mut variance) = (0.0, 0.0);
        for level in &self.levels {
            let (own, size) = (&rest[..level.len()], level.len() as f64);
            rest = &rest[level.len()..];
            let (sum, squares) = own.iter().fold((0.0, 0.0), |(a, b), it| (a + it, b + it * it));
            terms.push((sum * sum - squares) / size);
            means.push((sum / size, size - 1.0));
            weight += size - 1.0;
            variance += 2.0 * (size - 1.0) / size;
        }
        let total: f64 = terms.iter().sum();
        let shared = if self.are_numbers { neighbours_covariance(&means).max(0.0) } else { 0.0 };
        if total <= 2.0 * shared * weight {
            return (Likeness::default(), false);
        }
        let size = total / weight - shared;
        let own_spread = terms.iter().map(|term| term * term).sum::<f64>().sqrt();
        let likeness = Likeness { size, errors: size * weight / variance.sqrt() };
        (likeness, total > BEYOND_OWN_SPREAD * own_spread)
    }

    /// Whether a column describes the levels, as an age does a user: it stays the same within one,
    /// and is no mere recoding of them.
    pub fn are_described_by(&self, log: &Log, column: &Column) -> bool {
        let value = |at: usize| {
            let row = log.decisions[at].row as usize;
            match &column.values {
                Values::Labels { codes, .. } => codes[row] as f32,
                _ => column.number(row),
            }
        };
        let differ = |a: f32, b: f32| a != b && !(a.is_nan() && b.is_nan());
        let changes = self.levels.iter().filter(|it| differ(value(it[0]), value(it[it.len() - 1])));
        if 20 * changes.count() > self.count() {
            return false;
        }
        let firsts: Vec<f32> = self.levels.iter().map(|level| value(level[0])).collect();
        let steps = firsts.windows(2).filter(|it| differ(it[0], it[1])).count();
        let distinct = Levels::of_numbers(firsts.iter().copied()).count;
        let is_alias = column.dates.is_none()
            && matches!(column.values, Values::Labels { .. })
            && 2 * distinct > self.count();
        let ranks: Vec<(f64, f64)> =
            ranks(firsts.into_iter()).iter().map(|&it| (it, 1.0)).collect();
        let follows_the_order = self.are_numbers && neighbours_covariance(&ranks) > 0.5;
        4 * steps >= self.count() && !is_alias && !follows_the_order
    }
}

/// Of each `(value, weight)` with the next, for values whose mean is 0.
fn neighbours_covariance(values: &[(f64, f64)]) -> f64 {
    let (total, weight) = values.windows(2).fold((0.0, 0.0), |(total, weight), pair| {
        let own = pair[0].1.min(pair[1].1);
        (total + own * pair[0].0 * pair[1].0, weight + own)
    });
    if weight > 0.0 { total / weight } else { 0.0 }
}
