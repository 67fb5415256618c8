//! The usual cell of a large file: a decimal under ten million, read in place with no loop.

use super::digits::{ONES, ZEROS, join};

const POWERS: [u64; 20] = {
    let (mut powers, mut index) = ([1; 20], 1);
    while index < powers.len() {
        powers[index] = powers[index - 1] * 10;
        index += 1;
    }
    powers
};

pub(super) struct Usual {
    /// What reading the text as a double and narrowing that gives.
    pub value: f32,
    digits: u64,
    decimals: usize,
}

impl Usual {
    /// Takes at most 7 digits before any point, and 19 in all. It reads whole words, and so needs
    /// some text on either side of the cell.
    #[inline(always)]
    pub fn read(text: &[u8], start: usize, end: usize) -> Option<Self> {
        let is_negative = *text.get(start)? == b'-';
        let start = start + usize::from(is_negative);
        let first = word(text, start)?;
        let whole = others(first).trailing_zeros() as usize / 8;
        if !(1..8).contains(&whole) || (whole > 1) & (first as u8 == 0) {
            return None;
        }
        let (length, mut digits, mut decimals) =
            (end.wrapping_sub(start), first << (64 - 8 * whole), 0);
        if length == whole {
            digits = join(digits);
        } else {
            decimals = length.wrapping_sub(whole + 1);
            if (first >> (8 * whole)) as u8 != b'.' ^ b'0' || !(1..=19 - whole).contains(&decimals)
            {
                return None;
            }
            let (mut at, mut left) = (start + whole + 1, decimals);
            digits = join(digits);
            while left > 0 {
                let count = left.min(8);
                let next = word(text, at)? << (64 - 8 * count);
                if others(next) != 0 {
                    return None;
                }
                (digits, at, left) = (digits * POWERS[count] + join(next), at + 8, left - count);
            }
        }
        if digits >= 1 << 63 {
            return None;
        }
        let size = digits as i64 as f64 / POWERS[decimals] as i64 as f64;
        // Past 53 bits the quotient may be a step or two off, which matters only half way between floats.
        if digits >= 1 << 53 && (size.to_bits() as u32 & 0x1fff_ffff).abs_diff(1 << 28) <= 4 {
            return None;
        }
        let value = f32::from_bits((size as f32).to_bits() | u32::from(is_negative) << 31);
        Some(Self { value, digits, decimals })
    }

    pub fn has_point(&self) -> bool {
        self.decimals > 0
    }

    /// Whether printing the value gives the same text again.
    pub fn round_trips(&self) -> bool {
        !self.has_point()
            || (self.digits < 1_000_000 && self.decimals < 15 && !self.digits.is_multiple_of(10))
    }
}

/// Eight bytes, in which a digit is its value.
#[inline(always)]
fn word(text: &[u8], at: usize) -> Option<u64> {
    Some(u64::from_le_bytes(*text.get(at..)?.first_chunk()?) ^ ZEROS)
}

/// The first byte that is no digit has its top bit set.
#[inline(always)]
fn others(word: u64) -> u64 {
    (word | word.wrapping_add(ONES * 0x76)) & (ONES << 7)
}
