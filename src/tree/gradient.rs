//! Gradients, and sums of them that do not depend on the order of adding.
//!
//! Every gradient is first rounded to a multiple of one power of two, chosen so that no sum needs
//! more than the 53 bits of an `f64`. That is fixed-point arithmetic with no conversions: each
//! addition is exact, so threads may share out the rows in any way and get the same bits.

use std::ops::{Add, AddAssign, Sub};

use serde::{Deserialize, Serialize};

use super::BLOCK_ROWS;
use crate::base::parallel;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(8))]
pub struct Gradient {
    pub g: f32,
    pub h: f32,
}

/// Side by side and aligned, so that one 128-bit addition updates both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[repr(C, align(16))]
pub struct Sums {
    pub g: f64,
    pub h: f64,
}

impl From<Gradient> for Sums {
    #[inline(always)]
    fn from(gradient: Gradient) -> Self {
        Self { g: gradient.g.into(), h: gradient.h.into() }
    }
}

impl Add for Sums {
    type Output = Sums;

    #[inline(always)]
    fn add(self, other: Sums) -> Sums {
        Sums { g: self.g + other.g, h: self.h + other.h }
    }
}

impl AddAssign for Sums {
    #[inline(always)]
    fn add_assign(&mut self, other: Sums) {
        *self = *self + other;
    }
}

impl Sub for Sums {
    type Output = Sums;

    #[inline(always)]
    fn sub(self, other: Sums) -> Sums {
        Sums { g: self.g - other.g, h: self.h - other.h }
    }
}

/// Rounds the gradients so that their sums are exact. False if one of them is not finite.
#[must_use]
#[inline(never)]
pub fn round_to_grid(gradients: &mut [Gradient]) -> bool {
    // Without their signs, floats order as their bits do, and NaN comes above infinity.
    let size = |value: f32| value.abs().to_bits();
    let larger = |a: [u32; 2], b: [u32; 2]| [a[0].max(b[0]), a[1].max(b[1])];
    let of_block = |block: &[Gradient]| {
        block.iter().map(|pair| [size(pair.g), size(pair.h)]).fold([0; 2], larger)
    };
    let largest = parallel::map(gradients.chunks(BLOCK_ROWS), of_block)
        .into_iter()
        .fold([0; 2], larger)
        .map(f32::from_bits);
    if !largest.iter().all(|value| value.is_finite()) {
        return false;
    }
    // Adding a far larger number pushes the low bits out, and taking it away again is exact.
    let [g_shift, h_shift] = largest.map(|value| {
        let (_, exponent) = libm::frexp(f64::from(value) * gradients.len() as f64);
        libm::ldexp(3.0, exponent)
    });
    parallel::for_each(gradients.chunks_mut(BLOCK_ROWS), |block| {
        for pair in block {
            pair.g = (f64::from(pair.g) + g_shift - g_shift) as f32;
            pair.h = (f64::from(pair.h) + h_shift - h_shift) as f32;
        }
    });
    true
}
