//! Reading a run of a column's cells with SIMD, where each is a decimal of up to eight characters
//! after its sign. Such a number is the shortest decimal of its float.

use std::ops::Range;

use wide::bytemuck::{cast, cast_mut};
use wide::{f32x4, i16x8, i32x4, i64x2, u8x16, u16x8, u64x2};

use super::digits::ZEROS;
use crate::table::column::exact::MAX_SHORT_DIGITS;

/// The cells that are read at once.
pub(crate) const RUN: usize = 64;

/// Which decimals with a point may be taken.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Fractions {
    None,
    /// Those that printing their float gives back.
    RoundTripping,
    All,
}

/// Fills in a float for each of at most [`RUN`] fields. Those that are no short number get the NaN
/// that has all bits set.
#[inline(always)]
pub(crate) fn read(
    text: &[u8],
    fields: impl Iterator<Item = Range<usize>>,
    fractions: Fractions,
    floats: &mut [f32; RUN],
) {
    // As floats, the signs would be chosen by a branch.
    let (mut words, signs): (_, &mut [u32; RUN]) = ([0; RUN], cast_mut(floats));
    for ((word, sign), field) in words.iter_mut().zip(signs).zip(fields) {
        (*word, *sign) = load(text, field).unwrap_or((u64::MAX, 0));
    }
    convert(&words, fractions, floats);
}

/// A field after its sign as the top bytes of a word, in which a digit is its value, and that sign.
/// It must start with a digit, and not with a needless 0.
#[inline(always)]
fn load(text: &[u8], Range { start, end }: Range<usize>) -> Option<(u64, u32)> {
    let nine: &[u8; 9] = text.get(start..)?.first_chunk()?;
    let minus = usize::from(nine[0] == b'-');
    let word = u64::from_le_bytes(*nine[minus..].first_chunk()?) ^ ZEROS;
    let length = (end - start).wrapping_sub(minus);
    let starts_well = (word & 0xf0 == 0) & (word & 0xf0ff != 0);
    let is_short = length.wrapping_sub(1) < 8;
    (starts_well & is_short).then(|| (word << (64 - 8 * length), (minus as u32) << 31))
}

/// `floats` come with their signs.
#[inline(never)]
fn convert(words: &[u64; RUN], fractions: Fractions, floats: &mut [f32; RUN]) {
    let max_with_point = i32x4::splat(match fractions {
        Fractions::None => -1,
        Fractions::RoundTripping => 999_999,
        Fractions::All => MAX_SHORT_DIGITS,
    });
    // What a number with a point may not end in, besides that point.
    let bad_end = u8x16::splat(if fractions == Fractions::All { POINT } else { 0 });
    for (four, words) in floats.as_chunks_mut::<4>().0.iter_mut().zip(words.as_chunks::<4>().0) {
        let [front, back] = cast::<_, [u8x16; 2]>(*words).map(|it| close_gaps(it, bad_end));
        let (digits, scale) = (join(front.0, back.0), join(front.1, back.1));
        let max = scale.simd_eq(i32x4::ZERO).select(i32x4::splat(MAX_SHORT_DIGITS), max_with_point);
        let size = f32x4::from_i32x4(digits) / f32x4::from_i32x4(scale.max(i32x4::ONE));
        // All bits set is a NaN.
        *four =
            (size | cast::<_, f32x4>(digits.simd_gt(max)) | f32x4::from_array(*four)).to_array();
    }
}

const POINT: u8 = b'.' ^ b'0';

/// For two words: their digits without the point, and a 1 where the point was, which so spells the
/// power of ten to divide by. A word that is no decimal gets digits that are too large.
#[inline(always)]
fn close_gaps(bytes: u8x16, bad_end: u8x16) -> (u8x16, u8x16) {
    let is_any = |bytes: u8x16| cast::<_, i64x2>(bytes).simd_ne(i64x2::ZERO);
    let points = bytes.simd_eq(u8x16::splat(POINT));
    let (digits, one) = (bytes & !points, points & u8x16::ONE);
    let has_point = is_any(points);
    let before: u8x16 = cast((cast::<_, i64x2>(one) + has_point) & has_point);
    let last: u8x16 = cast(has_point << 56);
    let faults = digits.saturating_sub(u8x16::splat(9))
        | (before & points)
        | ((points | bytes.simd_eq(bad_end)) & last);
    let closed = cast::<_, u8x16>(cast::<_, u64x2>(digits & before) << 8) | (digits & !before);
    (cast::<_, u8x16>(is_any(faults)).select(u8x16::splat(9), closed), one)
}

/// The numbers that four words of digits spell, the lowest byte of each being its first digit.
#[inline(always)]
fn join(front: u8x16, back: u8x16) -> i32x4 {
    let weights = |high: u32| cast::<_, i16x8>(i32x4::splat((1 << 16 | high) as i32));
    let [[a, b, c, d], [e, f, g, h]] = [front, back].map(cast::<_, [u32; 4]>);
    let [high, low] = [[a, c, e, g], [b, d, f, h]].map(|digits| {
        let pairs = (cast::<_, u16x8>(digits) * u16x8::splat(10 << 8 | 1)) >> 8;
        cast::<_, i16x8>(pairs).dot(weights(100))
    });
    cast::<_, i16x8>(high | low << 16).dot(weights(10_000))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Draws;
    use crate::table::column::exact::widen;

    fn slowly(cell: &str, fractions: Fractions) -> Option<f32> {
        let unsigned = cell.strip_prefix('-').unwrap_or(cell);
        let (whole, decimals) =
            unsigned.split_once('.').map_or((unsigned, None), |it| (it.0, Some(it.1)));
        let are_digits = |it: &str| !it.is_empty() && it.bytes().all(|it| it.is_ascii_digit());
        let digits: i32 = unsigned.replace('.', "").parse().ok()?;
        let is_taken = match (decimals, fractions) {
            (None, _) => true,
            (_, Fractions::None) => false,
            (Some(it), Fractions::All) => are_digits(it),
            (Some(it), _) => are_digits(it) && digits < 1_000_000 && !it.ends_with('0'),
        };
        let is_plain = are_digits(whole) && (whole == "0" || !whole.starts_with('0'));
        (is_taken && is_plain && unsigned.len() <= 8 && digits <= MAX_SHORT_DIGITS)
            .then(|| cell.parse().unwrap())
    }

    #[test]
    fn agrees_with_the_standard_parser_and_gives_shortest_decimals() {
        let letters = b"000123456789012345678901234567899...--/:e ";
        let mut taken = 0;
        for run in 0..3000 {
            let (mut text, mut fields) = (String::new(), Vec::new());
            for cell in 0..RUN {
                let (draws, start) = (Draws::from_bits(run).within(cell), text.len());
                let letter = |at| char::from(letters[draws.bits(at) as usize % letters.len()]);
                text.extend((0..draws.bits(99) as usize % 11).map(letter));
                fields.push(start..text.len());
                text.push(',');
            }
            text.push_str("        ");
            for fractions in [Fractions::None, Fractions::RoundTripping, Fractions::All] {
                let mut floats = [0.0; RUN];
                read(text.as_bytes(), fields.iter().cloned(), fractions, &mut floats);
                for (field, float) in fields.iter().zip(floats) {
                    let (cell, found) =
                        (&text[field.clone()], Some(float).filter(|it| !it.is_nan()));
                    assert_eq!(
                        found.map(f32::to_bits),
                        slowly(cell, fractions).map(f32::to_bits),
                        "{cell}"
                    );
                    assert!(found.is_none_or(|it| Ok(widen(it)) == cell.parse()), "{cell}");
                    taken += usize::from(found.is_some());
                }
            }
        }
        assert!(taken > 100_000);
    }
}
