//! Reading cells out of a column, and making one column from another.

use super::dictionary::Dictionary;
use super::labels::sort_levels;
use super::{Cell, Column, ColumnType, Dates, MISSING_CODE, Values};

impl Column {
    /// A category whose `codes` are positions in `levels`, which may be in any order.
    pub fn of_labels(name: &str, mut codes: Vec<u32>, levels: Vec<String>) -> Self {
        let mut labels = Dictionary::default();
        let distinct: Vec<u32> = levels.iter().map(|level| labels.intern(level) as u32).collect();
        codes
            .iter_mut()
            .filter(|code| **code != MISSING_CODE)
            .for_each(|code| *code = distinct[*code as usize]);
        let levels = sort_levels(&labels, &mut codes);
        Self::new(name.to_owned(), ColumnType::Category, Values::Labels { codes, levels })
    }

    /// NaN where it is missing or a label.
    pub fn number(&self, row: usize) -> f32 {
        match &self.values {
            Values::Numbers(numbers) => numbers[row],
            Values::Sparse { rows, numbers, .. } => {
                rows.binary_search(&(row as u32)).map_or(f32::NAN, |at| numbers[at])
            }
            Values::Labels { .. } => f32::NAN,
        }
    }

    /// A number is the one that its float's shortest decimal stands for.
    pub fn cell(&self, row: usize) -> Cell<'_> {
        match &self.values {
            _ if self.is_missing(row) => Cell::Missing,
            Values::Labels { codes, levels } => Cell::Text(&levels[codes[row] as usize]),
            _ => Cell::Number(widen(self.number(row))),
        }
    }

    /// Up to so many levels that occur, with their counts, the commonest first.
    pub fn commonest_levels(&self, most: usize) -> Vec<(u32, usize)> {
        let Values::Labels { codes, levels } = &self.values else { return Vec::new() };
        let mut counts = vec![0u32; levels.len()];
        codes
            .iter()
            .filter(|&&code| code != MISSING_CODE)
            .for_each(|&code| counts[code as usize] += 1);
        let mut keys: Vec<u64> = counts
            .iter()
            .zip(0..)
            .filter(|it| *it.0 > 0)
            .map(|(&count, code)| u64::from(!count) << 32 | code)
            .collect();
        keys.sort_unstable();
        keys.into_iter()
            .take(most)
            .map(|key| (key as u32, counts[key as u32 as usize] as usize))
            .collect()
    }

    /// Some rows, in any order and any number of times, with only the levels that they have.
    pub fn take(&self, rows: &[usize]) -> Self {
        let values = match &self.values {
            Values::Numbers(numbers) => {
                Values::Numbers(rows.iter().map(|&row| numbers[row]).collect())
            }
            Values::Sparse { rows: stored, numbers, .. } => {
                let find = |(&row, at): (&usize, u32)| {
                    stored.binary_search(&(row as u32)).ok().map(|found| (at, numbers[found]))
                };
                let (kept, numbers) = rows.iter().zip(0..).filter_map(find).unzip();
                Values::Sparse { rows: kept, numbers, length: rows.len() }
            }
            Values::Labels { codes, levels } => {
                let mut recoded = vec![MISSING_CODE; levels.len()];
                rows.iter()
                    .filter(|&&row| codes[row] != MISSING_CODE)
                    .for_each(|&row| recoded[codes[row] as usize] = 0);
                let kept: Vec<usize> =
                    (0..levels.len()).filter(|&level| recoded[level] == 0).collect();
                kept.iter().zip(0..).for_each(|(&level, code)| recoded[level] = code);
                let codes = rows
                    .iter()
                    .map(|&row| recoded.get(codes[row] as usize).copied().unwrap_or(MISSING_CODE))
                    .collect();
                let values = Values::Labels {
                    codes,
                    levels: kept.iter().map(|&level| levels[level].clone()).collect(),
                };
                let dates = self.dates.as_ref().map(|it| Dates {
                    moments: kept.iter().map(|&level| it.moments[level]).collect(),
                    order: it.order,
                });
                return Self { dates, ..Self::new(self.name.clone(), self.kind, values) };
            }
        };
        Self::new(self.name.clone(), self.kind, values)
    }
}

/// The double that a float's shortest decimal stands for: 0.1, not 0.10000000149.
pub fn widen(value: f32) -> f64 {
    fast_float2::parse(value.to_string()).unwrap_or(value.into())
}
