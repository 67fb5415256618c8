//! Whether 32-bit floats, which trees compare, tell a column's numbers apart.

use serde::{Deserialize, Serialize};

use super::exact::is_shortest;
use crate::base::compact::SortFloats;
use crate::table::{Column, MIN_INEXACT_WHOLE, Values};

const SAMPLE_SIZE: usize = 1024;

/// Trees put a column's values into this many bins, so more floats would tell no more apart.
const USUAL_BINS: usize = 256;

/// Fractions that are closer than this, for their size, differ by the errors of arithmetic.
const MAX_NOISE: f64 = 1e-13;

/// Whole numbers beyond this are magnitudes, and no counts, times or ids.
const MAX_WHOLE: f32 = 1e19;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Resolution {
    /// What to subtract before rounding to a float. It is 0 unless that tells many more apart.
    pub offset: f64,
    /// Two numbers that become one float even so, if they are whole or there are many such.
    pub merged: Option<[f64; 2]>,
}

impl Resolution {
    /// Whether plain floats lose what may matter.
    pub fn is_coarse(&self) -> bool {
        self.offset != 0.0 || self.merged.is_some()
    }
}

/// A number as trees see it.
#[inline]
pub fn narrow_from(offset: f64, number: f64) -> f32 {
    ((number - offset) as f32).clamp(f32::MIN, f32::MAX)
}

impl Column {
    /// Completes a column of numbers that has been read to its end.
    pub(crate) fn measure_resolution(&mut self) {
        self.remainders.iter_mut().for_each(|it| it.shrink_to_fit());
        if self.remainders.as_ref().is_none_or(|it| it.is_empty()) {
            return;
        }
        let floats = self.floats();
        let is_rounded_whole = |(at, &float): (usize, &f32)| {
            is_large(float) && {
                let number = self.stored_number(at);
                number.fract() == 0.0 && !is_shortest(number)
            }
        };
        let has_rounded = floats.iter().enumerate().any(is_rounded_whole);
        let sample = self.distinct_numbers(floats.len() / SAMPLE_SIZE + 1);
        let is_narrow = sample.len() > 1 && {
            let [low, high] = [1, 3].map(|quarter| sample[sample.len() * quarter / 4]);
            (high - low) * 1024.0 < low.abs()
        };
        // Sorting every column of doubles would take longer than reading it.
        if has_rounded || is_narrow || is_much_fewer(count_floats(&sample, 0.0), sample.len()) {
            let may_shift = matches!(self.values, Values::Numbers(_));
            self.resolution = resolve(&self.distinct_numbers(1), may_shift);
        }
        self.spellings.has_rounded = has_rounded;
    }

    /// In rising order.
    fn distinct_numbers(&self, step: usize) -> Vec<f64> {
        let numbers = (0..self.floats().len()).step_by(step).map(|at| self.stored_number(at));
        let mut numbers: Vec<f64> = numbers.filter(|it| !it.is_nan()).collect();
        numbers.sort_ascending();
        numbers.dedup_by(|next, last| {
            let gap = *next - *last;
            gap <= MAX_NOISE * last.abs() && (gap < 1.0 || !is_large(*last as f32))
        });
        numbers
    }
}

fn is_large(float: f32) -> bool {
    (MIN_INEXACT_WHOLE..MAX_WHOLE).contains(&float.abs())
}

fn is_much_fewer(count: usize, other: usize) -> bool {
    (count as f64) < 0.9 * other as f64
}

fn count_floats(sorted: &[f64], offset: f64) -> usize {
    sorted.chunk_by(|&a, &b| narrow_from(offset, a) == narrow_from(offset, b)).count()
}

fn resolve(sorted: &[f64], may_shift: bool) -> Resolution {
    let middle = sorted[sorted.len() / 2];
    let (plain, shifted) = (count_floats(sorted, 0.0), count_floats(sorted, middle));
    // Whoever runs the model elsewhere must subtract it too, so it has to be worth that.
    let (offset, kept) =
        if may_shift && plain < USUAL_BINS && 3 * (plain - 1) < shifted && plain < shifted {
            (middle, shifted)
        } else {
            (0.0, plain)
        };
    let matters = |&[low, high]: &[f64; 2]| {
        narrow_from(offset, low) == narrow_from(offset, high)
            && (is_much_fewer(kept, sorted.len()) || (low.fract() == 0.0 && high.fract() == 0.0))
    };
    Resolution { offset, merged: sorted.windows(2).map(|it| [it[0], it[1]]).find(matters) }
}
