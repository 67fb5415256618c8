//! What one pass over a column shows: its range, its repeats, and how well it tells the target.

use super::leaks::LeakTest;
use super::{UNRANKED, dense_ranks, names, sort_key};
use crate::base::compact::SortFloats;
use crate::boost::problem::Problem;
use crate::table::{Column, ColumnType, Values};

/// With fewer rows, an identifier or a leak could be chance.
pub const MIN_ROWS: usize = 30;

pub struct Profile {
    pub position: usize,
    pub name: String,
    pub kind: ColumnType,
    /// Of a sparse column, only the range is worked out.
    pub is_sparse: bool,
    /// The least and the greatest number or moment.
    pub range: Option<[f64; 2]>,
    pub tally: Tally,
    /// Whether the tally is of only some rows.
    pub is_sampled: bool,
    /// Whole numbers that differ in nearly every row and leave few gaps.
    pub is_running: bool,
    pub is_identifier: bool,
    /// Whether its labels sort as times do.
    pub has_periods: bool,
    /// Whether its cells are whole numbers that are held exactly, and are spelt plainly.
    pub has_plain_whole_numbers: bool,
    /// The share of the target that it explains by itself.
    pub association: f64,
}

/// How some values repeat.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    /// Those that are not missing.
    pub rows: usize,
    pub levels: usize,
    pub missing_share: f64,
    /// The share of the commonest value.
    pub top_share: f64,
    /// That two rows have the same value.
    pub chance_of_a_tie: f64,
    pub are_whole: bool,
    /// Whether the values are evenly spaced, with few gaps.
    pub is_consecutive: bool,
    /// Whether every value has about the same number of rows.
    pub is_balanced: bool,
    /// Whether the values never fall, or never rise, from one row to the next.
    pub is_sorted: bool,
    /// Whether the rows of each value come one after another.
    pub is_contiguous: bool,
    span: [f64; 2],
}

impl Tally {
    pub fn of(values: &[f64]) -> Self {
        let (levels, mut ranks) = dense_ranks(values);
        ranks.retain(|&rank| rank != UNRANKED);
        let (Some(&min), Some(&max)) = (levels.first(), levels.last()) else {
            return Self::default();
        };
        let mut sizes = vec![0.0; levels.len()];
        ranks.iter().for_each(|&rank| sizes[rank as usize] += 1.0);
        let (rows, count) = (ranks.len() as f64, levels.len() as f64);
        let squares: f64 = sizes.iter().map(|size| size * size).sum();
        let step = levels.windows(2).map(|it| it[1] - it[0]).fold(f64::INFINITY, f64::min);
        Self {
            rows: ranks.len(),
            levels: levels.len(),
            missing_share: 1.0 - rows / values.len() as f64,
            top_share: sizes.iter().fold(0.0, |top: f64, &size| top.max(size)) / rows,
            chance_of_a_tie: (squares - rows) / (rows * rows),
            are_whole: levels.iter().all(|level| level.fract() == 0.0),
            is_consecutive: max - min <= 1.1 * step * count,
            // The sizes' standard deviation is at most a quarter of their mean.
            is_balanced: squares * count <= (1.0 + 1.0 / 16.0) * rows * rows,
            is_sorted: ranks.is_sorted() || ranks.is_sorted_by(|a, b| a >= b),
            is_contiguous: ranks.chunk_by(|a, b| a == b).count() == levels.len(),
            span: [min, max],
        }
    }

    pub fn could_be_years(&self) -> bool {
        self.lies_in(1700.0, 2100.0)
    }

    /// As months, hours or days of the month, or as visits counted from each patient's first.
    pub fn could_start_over(&self) -> bool {
        self.lies_in(0.0, 31.0) && !self.is_sorted
    }

    /// As 202401, as 20240131, or as seconds or milliseconds since 1970 from this century.
    pub fn look_like_timestamps(&self) -> bool {
        let spans = [[190_001.0, 210_012.0], [1.9e7, 2.11e7], [0.9e9, 2.2e9], [0.9e12, 2.2e12]];
        spans.iter().any(|&[min, max]| self.lies_in(min, max))
    }

    /// Also as a spreadsheet's days, or any long count.
    pub fn could_be_timestamps(&self) -> bool {
        self.look_like_timestamps() || self.lies_in(2e4, 6e4) || self.span[0] >= 1e8
    }

    fn lies_in(&self, min: f64, max: f64) -> bool {
        self.span[0] >= min && self.span[1] <= max
    }
}

impl Profile {
    /// `sample` is some of `rows`, in their order.
    pub fn of(
        (position, column): (usize, &Column),
        rows: &[u32],
        sample: &[u32],
        leak_test: &LeakTest,
    ) -> Self {
        let mut profile = Self {
            position,
            name: column.name.clone(),
            kind: column.kind,
            is_sparse: matches!(column.values, Values::Sparse { .. }),
            range: range(column, rows),
            tally: Tally::default(),
            is_sampled: sample.len() < rows.len(),
            is_running: false,
            is_identifier: false,
            has_periods: column.has_periods(),
            has_plain_whole_numbers: false,
            association: 0.0,
        };
        if profile.is_sparse {
            return profile;
        }
        let read = |rows: &[u32]| -> Vec<f64> {
            rows.iter().map(|&row| sort_key(column, row as usize)).collect()
        };
        profile.tally = Tally::of(&read(sample));
        if rows.len() < MIN_ROWS || column.kind == ColumnType::Text {
            return profile;
        }
        profile.association =
            leak_test.association(|at| sort_key(column, rows[at] as usize)).unwrap_or(0.0);
        let Tally { levels, are_whole, .. } = profile.tally;
        if column.kind == ColumnType::Category {
            // In a longer column the reader calls such labels text, unless the user says otherwise.
            profile.is_identifier =
                column.len() < Column::MIN_TEXT_CELLS && 10 * levels > 9 * rows.len();
        } else if let (ColumnType::Number, Some([min, max])) = (column.kind, profile.range) {
            // Measurements that crowd a range so would repeat by chance.
            let is_crowded = max - min < 4.0 * rows.len() as f64
                || (are_whole
                    && profile.tally.is_sorted
                    && has_small_steps(&read(rows))
                    && !profile.tally.look_like_timestamps());
            let is_distinct =
                |levels: usize, rows: &[u32]| levels as f64 >= 0.98 * rows.len() as f64;
            profile.is_identifier = are_whole
                && !names::suggests_quantity(&column.name)
                && (is_crowded || names::suggests_key(&column.name))
                && is_distinct(levels, sample)
                && (!profile.is_sampled || is_distinct(count_distinct(read(rows)), rows));
            profile.has_plain_whole_numbers = are_whole
                && max.max(-min) < 1e15
                && !column.has_lost_digits()
                && column.spellings.are_plain();
            profile.is_running = profile.is_identifier && (is_crowded || profile.tally.is_sorted);
        }
        profile
    }

    /// Whether a model would learn from it, whatever the search for structure finds.
    pub fn is_usable(&self, problem: &Problem) -> bool {
        problem.may_learn_from(&self.name)
            && self.kind != ColumnType::Text
            && (!self.is_identifier || problem.options.insists_on(&self.name))
    }
}

/// As invoice numbers with gaps. Sorted measurements have some long steps, and a grid equal ones.
fn has_small_steps(sorted: &[f64]) -> bool {
    let steps = || sorted.windows(2).map(|it| (it[1] - it[0]).abs());
    let (mean, longest) =
        (steps().sum::<f64>() / steps().len() as f64, steps().fold(0.0, f64::max));
    longest > 1.2 * mean && longest < 2.5 * mean
}

impl Column {
    /// Whether its labels are such as `2024Q1`, `2024-W05` or `2024/25`, and so sort as times do.
    pub(super) fn has_periods(&self) -> bool {
        let Values::Labels { levels, .. } = &self.values else { return false };
        let is_period = |label: &String| {
            let Some((year, rest)) = label.split_at_checked(4) else { return false };
            let mark = rest.trim_end_matches(|it: char| it.is_ascii_digit());
            year.parse().is_ok_and(|year: u16| (1700..=2100).contains(&year))
                && label.len() == levels[0].len()
                && (1..=2).contains(&mark.len())
                && (1..=4).contains(&(rest.len() - mark.len()))
        };
        self.dates.is_none() && !levels.is_empty() && levels.iter().all(is_period)
    }
}

fn count_distinct(mut values: Vec<f64>) -> usize {
    values.sort_ascending();
    values.dedup();
    values.len()
}

fn range(column: &Column, rows: &[u32]) -> Option<[f64; 2]> {
    // A NaN fails both comparisons.
    let widen = |[min, max]: [f64; 2], value: f64| {
        [if value < min { value } else { min }, if value > max { value } else { max }]
    };
    let (empty, all) = ([f64::INFINITY, f64::NEG_INFINITY], rows.iter().map(|&row| row as usize));
    let [min, max] = match &column.values {
        Values::Numbers(_) => all.map(|row| column.ordered(row)).fold(empty, widen),
        Values::Sparse { rows: stored, numbers, length } => {
            let counts = |row: &u32| rows.len() == *length || rows.binary_search(row).is_ok();
            let values = stored.iter().zip(numbers).filter(|it| counts(it.0));
            values.map(|it| f64::from(*it.1)).fold(empty, widen)
        }
        _ if column.dates.is_some() => all.map(|row| column.moment(row)).fold(empty, widen),
        _ => empty,
    };
    (min <= max).then_some([min, max])
}
