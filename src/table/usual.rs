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
        let value = f32::from_bits(size.to_bits() | u32::from(is_negative) << 31);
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

/// `digits` over a power of ten, unless it is too close to call.
#[inline(always)]
fn quotient(digits: u64, decimals: usize) -> Option<f32> {
    // Both are exact as floats, and a quotient of floats rounds alike with or without a double between.
    if digits < 1 << 24 && decimals <= 9 {
        return Some(digits as i32 as f32 / POWERS[decimals] as i32 as f32);
    }
    let size = i64::try_from(digits).ok()? as f64 / POWERS[decimals] as i64 as f64;
    // Past 53 bits the quotient may be a step or two off, which matters only half way between floats.
    let is_close =
        digits >= 1 << 53 && (size.to_bits() as u32 & 0x1fff_ffff).abs_diff(1 << 28) <= 4;
    (!is_close).then_some(size as f32)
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
