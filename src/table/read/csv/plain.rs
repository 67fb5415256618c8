//! Splits a plain line, as most of a large file's are. Its only quotes enclose whole fields.

use wide::u8x16;

const STRIDE: usize = 64;

/// Adds where the next field starts, after each of the line from `start`. False if the line is not
/// plain, has other than `width` fields, or comes too near the end of the text.
#[inline(never)]
pub(crate) fn split(
    text: &[u8],
    start: usize,
    delimiter: u8,
    width: usize,
    starts: &mut Vec<usize>,
) -> bool {
    let expected = starts.len() + width;
    // What the last byte of the stride before was, as the lowest bit.
    let (mut was_inside, mut was_mark, mut was_closing) = (0_u64, 1, 0);
    for (index, bytes) in text[start..].as_chunks::<STRIDE>().0.iter().enumerate() {
        let line_ends = find(bytes, b'\n');
        // The bits up to the first line end, or all of them.
        let in_line = line_ends ^ line_ends.wrapping_sub(1);
        let quotes = find(bytes, b'"') & in_line;
        let mut marks = (find(bytes, delimiter) | line_ends) & in_line;
        if quotes | was_inside | was_closing != 0 {
            let inside = running_parity(quotes) ^ was_inside.wrapping_neg();
            let (openings, closings) = (quotes & inside, quotes & !inside);
            marks &= !inside;
            let opens_midway = openings & !(marks << 1 | was_mark);
            let closes_midway = (closings << 1 | was_closing) & !marks;
            if opens_midway | closes_midway | (line_ends & in_line & inside) != 0 {
                return false;
            }
            (was_inside, was_closing) = (inside >> 63, closings >> 63);
        }
        was_mark = marks >> 63;
        starts.extend((0..marks.count_ones()).map(|_| {
            let at = marks.trailing_zeros() as usize;
            marks &= marks - 1;
            start + index * STRIDE + at + 1
        }));
        if line_ends != 0 || starts.len() > expected {
            return line_ends != 0 && starts.len() == expected;
        }
    }
    false
}

/// Each bit says whether an odd number of `bits` lie at or below it.
#[inline(always)]
fn running_parity(bits: u64) -> u64 {
    [1, 2, 4, 8, 16, 32].iter().fold(bits, |parity, shift| parity ^ parity << shift)
}

/// A bit for each byte that is `wanted`.
#[inline(always)]
fn find(bytes: &[u8; STRIDE], wanted: u8) -> u64 {
    let parts = bytes.as_chunks::<16>().0;
    let bits = |part: usize| {
        let found = u8x16::from_array(parts[part]).simd_eq(u8x16::splat(wanted));
        u64::from(found.to_bitmask()) << (16 * part)
    };
    bits(0) | bits(1) | bits(2) | bits(3)
}
