//! Which of a log's decisions have the same value in a column.

use crate::base::compact::SortFloats;
use crate::policy::log::Log;
use crate::sketch::to_key;
use crate::table::{Column, MISSING_CODE, Values};

/// From here up, a 32-bit float cannot hold every whole number.
const MIN_INEXACT: f32 = 16_777_216.0;
/// A few rows with a wrong or shared name do not stop one column from lying within another.
const MIN_NESTED_SHARE: f64 = 0.95;

pub struct Levels {
    /// For each decision, from 0 in the order of the values, or [`MISSING_CODE`].
    pub codes: Vec<u32>,
    pub count: usize,
    /// Each level's value, if they are numbers.
    pub numbers: Option<Vec<f32>>,
}

impl Levels {
    pub fn of_column(log: &Log, column: &Column) -> Self {
        let rows = log.decisions.iter().map(|it| it.row as usize);
        match &column.values {
            Values::Labels { codes, .. } => Self::of_codes(rows.map(|row| codes[row]).collect()),
            _ if column.spellings.has_rounded && !column.has_lost_digits() => {
                Self::of_long_numbers(rows.map(|row| column.exact(row)).collect())
            }
            _ => Self::of_numbers(rows.map(|row| column.number(row))),
        }
    }

    /// For whole numbers that floats would merge. They are moved down to where floats have room.
    fn of_long_numbers(values: Vec<f64>) -> Self {
        let mut distinct: Vec<f64> = values.iter().copied().filter(|it| !it.is_nan()).collect();
        distinct.sort_ascending();
        distinct.dedup();
        let code = |&value: &f64| match value.is_nan() {
            true => MISSING_CODE,
            false => distinct.partition_point(|&it| it < value) as u32,
        };
        let numbers = distinct.iter().map(|it| (it - distinct[0]) as f32 + MIN_INEXACT / 16.0);
        let (codes, numbers) = (values.iter().map(code).collect(), Some(numbers.collect()));
        Self { codes, count: distinct.len(), numbers }
    }

    /// Codes that no decision has are passed over.
    pub fn of_codes(mut codes: Vec<u32>) -> Self {
        let present = || codes.iter().filter(|&&code| code != MISSING_CODE);
        let mut recoded = vec![MISSING_CODE; present().max().map_or(0, |&max| max as usize + 1)];
        present().for_each(|&code| recoded[code as usize] = 0);
        let mut count = 0;
        for code in recoded.iter_mut().filter(|code| **code == 0) {
            (*code, count) = (count as u32, count + 1);
        }
        for code in codes.iter_mut().filter(|code| **code != MISSING_CODE) {
            *code = recoded[*code as usize];
        }
        Self { codes, count, numbers: None }
    }

    /// NaN is missing.
    pub fn of_numbers(values: impl Iterator<Item = f32>) -> Self {
        let values: Vec<f32> = values.map(|value| value + 0.0).collect();
        let mut keys: Vec<u64> = (values.iter().zip(0..))
            .filter(|(value, _)| !value.is_nan())
            .map(|(&value, at)| u64::from(to_key(value)) << 32 | at)
            .collect();
        keys.sort_unstable();
        let (mut codes, mut numbers) = (vec![MISSING_CODE; values.len()], Vec::new());
        for equal in keys.chunk_by(|a, b| a >> 32 == b >> 32) {
            equal.iter().for_each(|&key| codes[key as u32 as usize] = numbers.len() as u32);
            numbers.push(values[equal[0] as u32 as usize]);
        }
        Self { codes, count: numbers.len(), numbers: Some(numbers) }
    }

    /// `(decision, level)` for each decision that has one.
    pub fn present(&self) -> impl Iterator<Item = (usize, usize)> {
        let all = self.codes.iter().enumerate();
        all.filter(|(_, code)| **code != MISSING_CODE).map(|(at, &code)| (at, code as usize))
    }

    pub fn sizes(&self) -> Vec<usize> {
        let mut sizes = vec![0; self.count];
        self.present().for_each(|(_, level)| sizes[level] += 1);
        sizes
    }

    pub fn largest(&self) -> usize {
        self.sizes().into_iter().max().unwrap_or(0)
    }

    /// How many levels of one size would be as concentrated.
    pub fn effective_count(&self) -> f64 {
        let sizes = self.sizes().into_iter().map(|size| size as f64);
        let (sum, squares) = sizes.fold((0.0, 0.0), |(a, b), size| (a + size, b + size * size));
        sum * sum / squares
    }

    /// The codes with a new one for each missing value, and how many there are then.
    pub fn with_singles(&self) -> (Vec<u32>, usize) {
        let mut count = self.count;
        let fill = |&code: &u32| {
            count += usize::from(code == MISSING_CODE);
            if code == MISSING_CODE { count as u32 - 1 } else { code }
        };
        (self.codes.iter().map(fill).collect(), count)
    }

    /// Whether the rows that repeat a level also repeat its level of `outer`.
    pub fn is_nested_in(&self, outer: &Self) -> bool {
        let (mut last, mut repeats, mut agreeing) = (vec![None; self.count], 0.0, 0.0);
        for (at, level) in self.present().filter(|&(at, _)| outer.codes[at] != MISSING_CODE) {
            if let Some(earlier) = last[level].replace(outer.codes[at]) {
                repeats += 1.0;
                agreeing += f64::from(earlier == outer.codes[at]);
            }
        }
        agreeing >= MIN_NESTED_SHARE * repeats
    }

    /// Whether they are numbers so long and so close that rounding has made many into one.
    pub fn have_merged(&self) -> bool {
        let Some(numbers) = &self.numbers else { return false };
        let touch = |pair: &&[f32]| pair[0].abs() >= MIN_INEXACT && pair[0].next_up() == pair[1];
        match numbers[..] {
            [only] => only.abs() >= MIN_INEXACT,
            _ => 20 * numbers.windows(2).filter(touch).count() > numbers.len(),
        }
    }
}
