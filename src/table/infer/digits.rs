//! The digits of a plain decimal, eight at a time. A loop over them would end on a mispredicted
//! branch, which costs more than the arithmetic.

use crate::base::text::short_word;

pub(crate) const ONES: u64 = u64::from_le_bytes([1; 8]);
pub(crate) const ZEROS: u64 = ONES * b'0' as u64;

/// Reads digits with at most one point among them, which is not last. Gives them as an integer,
/// which wraps if they are many, and how many come before the point.
#[inline]
pub(crate) fn read(bytes: &[u8]) -> Option<(u64, usize)> {
    let (mut digits, mut whole, mut rest) = (0u64, bytes.len(), bytes);
    while !rest.is_empty() {
        let (word, length) = first_word(rest);
        // The first byte that is no digit has its top bit set in one of these.
        let others = |word: u64| (word | word.wrapping_add(ONES * 0x76)) & (ONES << 7);
        let mut values = word ^ ZEROS;
        let mut count = length;
        if others(values) != 0 {
            let at = others(values).trailing_zeros() as usize / 8;
            let point = bytes.len() - rest.len() + at + length - 8;
            if bytes[point] != b'.' || whole < bytes.len() || point + 1 == bytes.len() {
                return None;
            }
            let before = (1 << (8 * at)) - 1;
            values = (values & before) << 8 | values & !before << 8;
            if others(values) != 0 {
                return None;
            }
            (whole, count) = (point, length - 1);
        }
        const POWERS: [u64; 9] =
            [1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];
        digits = digits.wrapping_mul(POWERS[count]).wrapping_add(join(values));
        rest = &rest[length..];
    }
    Some((digits, whole))
}

/// Up to eight bytes with `0`s before them to make eight, and how many they are.
#[inline]
fn first_word(bytes: &[u8]) -> (u64, usize) {
    if let Some(word) = bytes.first_chunk() {
        return (u64::from_le_bytes(*word), 8);
    }
    let length = bytes.len();
    (short_word(bytes) << (64 - 8 * length) | ZEROS >> (8 * length), length)
}

/// The number whose digits are these bytes, the lowest byte being the first digit.
#[inline]
pub(crate) fn join(values: u64) -> u64 {
    let pairs = (values * 10 + (values >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
    (fours.wrapping_mul(10_000) + (fours >> 32)) & 0xffff_ffff
}

#[cfg(test)]
mod tests {
    fn slowly(bytes: &[u8]) -> Option<(u64, usize)> {
        let (mut digits, mut whole) = (0u64, bytes.len());
        for (at, &byte) in bytes.iter().enumerate() {
            match byte {
                b'0'..=b'9' => digits = digits.wrapping_mul(10).wrapping_add((byte - b'0').into()),
                b'.' if whole == bytes.len() && at + 1 < bytes.len() => whole = at,
                _ => return None,
            }
        }
        Some((digits, whole))
    }

    #[test]
    fn agrees_with_a_loop_for_any_byte_beside_a_point_anywhere() {
        for length in 0..20 {
            for (point, other) in (0..=length).flat_map(|at| (0..length).map(move |to| (at, to))) {
                for byte in 0..=u8::MAX {
                    let mut text = *b"98765432109918273645";
                    (text[point], text[other]) = (b'.', byte);
                    assert_eq!(super::read(&text[..length]), slowly(&text[..length]), "{text:?}");
                }
            }
        }
    }
}
