//! LightGBM compares 64-bit numbers, and our trees 32-bit ones. A number is rounded so that it stays
//! on its own side of every split.

/// A bound that a number may be at most, and the threshold that its rounded form is then below.
pub type Cut = (f64, f32);

/// LightGBM takes a number no larger than this for 0.
const MAX_ZERO: f64 = 1e-35_f32 as f64;

pub fn flush_to_zero(number: f64) -> f64 {
    if number.abs() <= MAX_ZERO { 0.0 } else { number }
}

pub fn are_rising(cuts: &[Cut]) -> bool {
    cuts.is_sorted_by(|a, b| a.0 < b.0 && a.1 < b.1)
}

pub fn narrow_between(cuts: &[Cut], number: f64) -> f32 {
    let (passed, ahead) = cuts.split_at(cuts.partition_point(|cut| cut.0 < number));
    let value = passed.last().map_or(number as f32, |cut| cut.1.max(number as f32));
    ahead.first().map_or(value, |cut| cut.1.next_down().min(value))
}
