//! Reading cells out of a column, and making one column from another.

use super::dictionary::Dictionary;
use super::exact::push_exactly;
use crate::table::infer::labels::sort_levels;
use crate::table::{
    Cell, Column, ColumnType, Dates, MIN_INEXACT_WHOLE, MISSING_CODE, Values, widen,
};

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

    /// NaN is missing, and the others are within the range of floats.
    pub fn of_numbers(name: &str, numbers: impl IntoIterator<Item = f64>) -> Self {
        let (mut floats, mut remainders) = (Vec::new(), None);
        for number in numbers {
            push_exactly(&mut floats, &mut remainders, number).expect("the numbers fit in memory");
        }
        floats.shrink_to_fit();
        let plain = Self::new(name.to_owned(), ColumnType::Number, Values::Numbers(floats));
        let mut column = Self { remainders, ..plain };
        column.measure_resolution();
        column
    }

    /// Those that it stores, which in a sparse column are fewer than its rows.
    pub fn floats(&self) -> &[f32] {
        match &self.values {
            Values::Numbers(numbers) | Values::Sparse { numbers, .. } => numbers,
            Values::Labels { .. } => &[],
        }
    }

    /// Where a row's float is stored.
    #[inline]
    pub(crate) fn position(&self, row: usize) -> Option<usize> {
        match &self.values {
            Values::Numbers(_) => Some(row),
            Values::Sparse { rows, .. } => rows.binary_search(&(row as u32)).ok(),
            Values::Labels { .. } => None,
        }
    }

    #[inline]
    pub(crate) fn stored_number(&self, at: usize) -> f64 {
        let float = self.floats()[at];
        self.remainders.as_ref().map_or_else(|| widen(float), |it| it.number(at, float))
    }

    /// A row's number as it went in. NaN where it is missing or a label.
    #[inline]
    pub fn exact(&self, row: usize) -> f64 {
        self.position(row).map_or(f64::NAN, |at| self.stored_number(at))
    }

    /// Quicker than [`Column::exact`] and in the same order, but 0.1 may be 0.10000000149.
    #[inline]
    pub fn ordered(&self, row: usize) -> f64 {
        match self.number(row) {
            float if self.remainders.is_none() && float.abs() <= MIN_INEXACT_WHOLE => float.into(),
            _ => self.exact(row),
        }
    }

    /// A row's number as a float. NaN where it is missing or a label.
    #[inline]
    pub fn number(&self, row: usize) -> f32 {
        match &self.values {
            Values::Numbers(numbers) => numbers[row],
            Values::Sparse { rows, numbers, .. } => {
                rows.binary_search(&(row as u32)).map_or(f32::NAN, |at| numbers[at])
            }
            Values::Labels { .. } => f32::NAN,
        }
    }

    pub fn cell(&self, row: usize) -> Cell<'_> {
        match &self.values {
            _ if self.is_missing(row) => Cell::Missing,
            Values::Labels { codes, levels } => Cell::Text(&levels[codes[row] as usize]),
            _ => Cell::Number(self.exact(row)),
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
        let with = |values| Self {
            remainders: self.remainders.as_ref().map(|it| {
                it.pick(self.floats(), rows.iter().filter_map(|&row| self.position(row)))
            }),
            resolution: self.resolution,
            variants: self.variants.as_ref().map(|it| it.pick(rows.iter().copied())),
            notation: self.notation.clone(),
            ..Self::new(self.name.clone(), self.kind, values)
        };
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
                return Self { dates, ..with(values) };
            }
        };
        with(values)
    }
}
