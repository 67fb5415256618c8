//! The digits that a column's 32-bit floats leave out.
//!
//! Most columns need none of this, since each number is its float's shortest decimal. Numbers that
//! are exactly floats need no room either. Any others take four more bytes each.

use crate::base::compact::CollectTree;
use crate::base::math::parse_float;
use std::collections::{BTreeMap, TryReserveError};

use serde::{Deserialize, Serialize};

/// From here up, a 32-bit float no longer tells neighbouring whole numbers apart.
pub const MIN_INEXACT_WHOLE: f32 = 16_777_216.0;

/// Decimals with at most these digits lie further apart than floats do, so each is the shortest
/// decimal of its float.
pub(crate) const MAX_SHORT_DIGITS: i32 = (1 << 23) - 1;

/// Each is exact.
const POWERS: [f64; 23] = {
    let (mut powers, mut index) = ([1.0; 23], 1);
    while index < powers.len() {
        powers[index] = powers[index - 1] * 10.0;
        index += 1;
    }
    powers
};

/// Marks a number that is in `tiny`.
const ELSEWHERE: i32 = i32::MIN;

/// By position among a column's floats.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Remainders {
    /// How many doubles lie between each float and its number. Those past the end are 0.
    steps: Vec<i32>,
    /// Numbers too near 0 for a float to come close.
    tiny: BTreeMap<u32, f64>,
}

impl Remainders {
    /// For floats that have so far stood for their shortest decimals.
    pub(crate) fn of_decimals(
        floats: impl Iterator<Item = f32>,
        room: usize,
    ) -> Result<Box<Self>, TryReserveError> {
        let mut found = Box::<Self>::default();
        for (at, float) in floats.enumerate().filter(|it| !it.1.is_nan()) {
            found.set(at, widen(float), room)?;
        }
        Ok(found)
    }

    /// Takes note of a number whose float is finite. There may come to be `room` floats.
    #[inline]
    pub(crate) fn set(
        &mut self,
        at: usize,
        value: f64,
        room: usize,
    ) -> Result<(), TryReserveError> {
        let step = value.to_bits().wrapping_sub(f64::from(value as f32).to_bits()).cast_signed();
        if step == 0 {
            return Ok(());
        }
        if at >= self.steps.capacity() {
            self.steps.try_reserve_exact(room.max(at + 1) - self.steps.len())?;
        }
        let step = i32::try_from(step).unwrap_or(ELSEWHERE);
        if step == ELSEWHERE {
            self.tiny.insert(at as u32, value);
        }
        if at == self.steps.len() {
            self.steps.push(step);
        } else {
            self.steps.resize(self.steps.len().max(at + 1), 0);
            self.steps[at] = step;
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn number(&self, at: usize, float: f32) -> f64 {
        match self.steps.get(at) {
            None | Some(0) => float.into(),
            Some(&ELSEWHERE) => self.tiny.get(&(at as u32)).copied().unwrap_or(float.into()),
            Some(&step) => {
                f64::from_bits(f64::from(float).to_bits().wrapping_add_signed(step.into()))
            }
        }
    }

    /// Those of some of the floats.
    pub(crate) fn pick(&self, floats: &[f32], positions: impl Iterator<Item = usize>) -> Box<Self> {
        let mut picked = Box::<Self>::default();
        for (to, at) in (0..).zip(positions).take_while(|_| !self.is_empty()) {
            let step = self.steps.get(at).copied().unwrap_or(0);
            picked.steps.push(step);
            picked.tiny.extend((step == ELSEWHERE).then(|| (to, self.number(at, floats[at]))));
        }
        picked
    }

    /// Leaves out those at some rising positions.
    pub(crate) fn remove(&mut self, positions: &[usize]) {
        let mut all = 0..;
        self.steps.retain(|_| all.next().is_some_and(|at| positions.binary_search(&at).is_err()));
        let moved = |(at, value): (u32, f64)| {
            Some((at - positions.binary_search(&(at as usize)).err()? as u32, value))
        };
        self.tiny = std::mem::take(&mut self.tiny).into_iter().filter_map(moved).collect_tree();
    }

    /// Whether each number is exactly its float.
    pub(crate) fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.steps.shrink_to_fit();
    }

    pub(crate) fn bytes(&self) -> usize {
        4 * self.steps.len() + 24 * self.tiny.len()
    }

    /// Whether each number rounds to its float.
    pub(crate) fn fit(&self, floats: &[f32]) -> bool {
        let fits = |(at, &float): (usize, &f32)| {
            let number = self.number(at, float);
            number as f32 == float || (number.is_nan() && float.is_nan())
        };
        floats.iter().enumerate().all(fits)
    }
}

/// Adds a number to the floats of a column that is being read.
pub(crate) fn push_exactly(
    floats: &mut Vec<f32>,
    remainders: &mut Option<Box<Remainders>>,
    value: f64,
) -> Result<(), TryReserveError> {
    floats.try_reserve(1)?;
    if remainders.is_none() && !value.is_nan() && !is_shortest(value) {
        *remainders = Some(Remainders::of_decimals(floats.iter().copied(), floats.capacity())?);
    }
    if let Some(remainders) = remainders.as_mut().filter(|_| !value.is_nan()) {
        remainders.set(floats.len(), value, floats.capacity())?;
    }
    floats.push(value as f32);
    Ok(())
}

/// Whether a number is the shortest decimal of its float, which then says all of it.
#[inline]
pub(crate) fn is_shortest(value: f64) -> bool {
    has_few_digits(value) || widen(value as f32) == value
}

/// Whether it is the double of a decimal of at most [`MAX_SHORT_DIGITS`].
#[inline(always)]
fn has_few_digits(value: f64) -> bool {
    let (size, max) = (value.abs(), f64::from(MAX_SHORT_DIGITS));
    // So many decimals keep the digits below 2^23, and one more may.
    let decimals = (((1023 + 22 - (size.to_bits() >> 52) as i32) * 1233) >> 12) as usize;
    let Some(scales) = POWERS.get(decimals..).and_then(<[f64]>::first_chunk::<2>) else {
        return false;
    };
    let scale = scales[usize::from(size * scales[1] <= max)];
    (size * scale).round_ties_even() / scale == size
}

/// The double that a float's shortest decimal stands for: 0.1, not 0.10000000149.
#[inline]
pub fn widen(value: f32) -> f64 {
    if value.abs() <= MIN_INEXACT_WHOLE && value as i32 as f32 == value || !value.is_finite() {
        return value.into();
    }
    // The JSON writer's digits are as short, and it is in every download already.
    let printed = || parse_float(serde_json::to_string(&value).ok()?);
    by_rounding(value).or_else(printed).unwrap_or(value.into())
}

/// Rounds to ever more decimals until the float comes back. Printing takes ten times as long.
fn by_rounding(value: f32) -> Option<f64> {
    let size = f64::from(value.abs());
    if !(1e-12..f64::from(MIN_INEXACT_WHOLE)).contains(&size) {
        return None;
    }
    // With this many decimals there are five or six digits, and no two such numbers share a float.
    let exponent = (value.to_bits() >> 23 & 0xff) as i32 - 127;
    let first = (5 - (((exponent + 1) * 1233) >> 12)).max(0) as usize;
    for scale in POWERS.get(first..)? {
        let scaled = size * scale;
        let digits = (scaled + 0.5) as i64 as f64;
        if (digits / scale) as f32 == value.abs() {
            // Floats are closer below a power of two, so the nearest decimal may not be the one.
            let most = if value.to_bits() << 9 == 0 { 0.0 } else { 0.4999 };
            // A tie goes up, where the JSON writer would take the even digit.
            let miss = (scaled - digits).abs();
            return (miss <= most || miss == 0.5).then(|| (digits / scale).copysign(value.into()));
        }
    }
    None
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_number_of_few_digits_is_the_shortest_decimal_of_its_float() {
        let mut few = 0;
        for digits in (1..30_000_000).step_by(997).chain(8_388_500..8_388_700) {
            for scale in super::POWERS {
                let value = f64::from(digits) / scale;
                if super::has_few_digits(value) {
                    assert_eq!((value as f32).to_string().parse(), Ok(value));
                    few += 1;
                }
            }
        }
        assert!(few > 150_000, "{few}");
    }

    #[test]
    fn widening_agrees_with_printing() {
        let powers = (1..255).flat_map(|exponent: u32| [exponent << 23, (exponent << 23) - 1]);
        for bits in (0..0xff80_0000).step_by(10_007).chain(powers) {
            let float = f32::from_bits(bits);
            let printed: f64 = float.to_string().parse().unwrap();
            assert!(float.is_nan() || super::widen(float) == printed, "{float}");
        }
    }
}
