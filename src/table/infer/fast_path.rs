//! The usual cell of a large file: a decimal under ten million, read in place with no loop.

use super::digits::{ONES, ZEROS, join};
use crate::table::column::exact::MAX_SHORT_DIGITS;

const POWERS: [u64; 20] = {
    let (mut powers, mut index) = ([1; 20], 1);
    while index < powers.len() {
        powers[index] = powers[index - 1] * 10;
        index += 1;
    }
    powers
};

pub(crate) struct PlainNumber {
    pub value: f64,
    digits: u64,
    decimals: usize,
}

impl PlainNumber {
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
        let length = end.wrapping_sub(start);
        let (count, decimals) = if length == whole {
            (whole, 0)
        } else if (first >> (8 * whole)) as u8 == b'.' ^ b'0' && (whole + 2..=20).contains(&length)
        {
            (length - 1, length - whole - 1)
        } else {
            return None;
        };
        // The digits after the point move up to close its gap.
        let before = (1 << (8 * whole)) - 1;
        let head = first & before | word(text, start + 1)? & !before;
        let digits = match count {
            ..=8 => number(head, count)?,
            9..=16 => {
                number(head, 8)? * POWERS[count - 8] + number(word(text, start + 9)?, count - 8)?
            }
            _ => {
                let sixteen = number(head, 8)? * POWERS[8] + number(word(text, start + 9)?, 8)?;
                sixteen * POWERS[count - 16] + number(word(text, start + 17)?, count - 16)?
            }
        };
        let size = quotient(digits, decimals)?;
        let value = f64::from_bits(size.to_bits() | u64::from(is_negative) << 63);
        Some(Self { value, digits, decimals })
    }

    pub fn has_point(&self) -> bool {
        self.decimals > 0
    }

    /// Whether it has so few digits that it is surely the shortest decimal of its float.
    pub fn is_short(&self) -> bool {
        !self.has_point() || self.digits <= MAX_SHORT_DIGITS as u64
    }

    /// Whether printing the value's float gives the same text again.
    pub fn round_trips(&self) -> bool {
        !self.has_point()
            || (self.digits < 1_000_000 && self.decimals < 15 && !self.digits.is_multiple_of(10))
    }
}

/// The double nearest to `digits` over a power of ten, unless it is hard to tell.
#[inline(always)]
fn quotient(digits: u64, decimals: usize) -> Option<f64> {
    const LEADING_BIT: u64 = 1 << 52;
    let size = i64::try_from(digits).ok()? as f64 / POWERS[decimals] as i64 as f64;
    if digits <= 2 * LEADING_BIT {
        return Some(size);
    }
    // The digits were rounded too, so it may be a step off. The error is small enough for wrapping
    // arithmetic to find it, and in its units one step is a power of five.
    let (bits, step) = (size.to_bits(), (POWERS[decimals] >> decimals) as i64);
    let (mantissa, shift) =
        (bits % LEADING_BIT + LEADING_BIT, 1075 - (bits >> 52) - decimals as u64);
    let error =
        2 * (digits << shift).wrapping_sub(mantissa.wrapping_mul(step as u64)).cast_signed();
    let correction = i64::from(error > step) - i64::from(error < -step);
    let is_sure = error.abs() < 3 * step && mantissa > LEADING_BIT + 1;
    is_sure.then(|| f64::from_bits(bits.wrapping_add_signed(correction)))
}

/// Eight bytes, in which a digit is its value.
#[inline(always)]
fn word(text: &[u8], at: usize) -> Option<u64> {
    Some(u64::from_le_bytes(*text.get(at..)?.first_chunk()?) ^ ZEROS)
}

/// The number that the first `count` bytes of a word spell.
#[inline(always)]
fn number(word: u64, count: usize) -> Option<u64> {
    let digits = word << (64 - 8 * count);
    (others(digits) == 0).then(|| join(digits))
}

/// The first byte that is no digit has its top bit set.
#[inline(always)]
fn others(word: u64) -> u64 {
    (word | word.wrapping_add(ONES * 0x76)) & (ONES << 7)
}
