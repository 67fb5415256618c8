//! Splits a line that has no quotes, as most lines of a large file have none.

use wide::u8x16;

const STRIDE: usize = 64;

/// Adds where the next field starts, after each of the line from `start`. False if the line has a
/// quote or other than `width` fields, or comes too near the end of the text.
#[inline(never)]
pub(crate) fn split(
    text: &[u8],
    start: usize,
    delimiter: u8,
    width: usize,
    starts: &mut Vec<usize>,
) -> bool {
    let expected = starts.len() + width;
    for (index, bytes) in text[start..].as_chunks::<STRIDE>().0.iter().enumerate() {
        let line_ends = find(bytes, b'\n');
        // The bits up to the first line end, or all of them.
        let in_line = line_ends ^ line_ends.wrapping_sub(1);
        if find(bytes, b'"') & in_line != 0 || starts.len() > expected {
            return false;
        }
        let mut marks = (find(bytes, delimiter) | line_ends) & in_line;
        starts.extend((0..marks.count_ones()).map(|_| {
            let at = marks.trailing_zeros() as usize;
            marks &= marks - 1;
            start + index * STRIDE + at + 1
        }));
        if line_ends != 0 {
            return starts.len() == expected;
        }
    }
    false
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
