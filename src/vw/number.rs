//! Numbers in the text format, either correctly rounded or with the bits that VW gives them.

use crate::base::math::parse_single;

const MIN_EXPONENT: i32 = -37;
const MAX_DECIMALS: i32 = 35;

/// 1e-37 to 1e38. As in VW, each is made from its neighbour, so rounding errors add up.
const POWERS_OF_TEN: [f32; 76] = {
    let (mut powers, one) = ([1.0; 76], -MIN_EXPONENT as usize);
    let mut step = 1;
    while one + step < powers.len() {
        powers[one + step] = powers[one + step - 1] * 10.0;
        if step <= one {
            powers[one - step] = powers[one - step + 1] / 10.0;
        }
        step += 1;
    }
    powers
};

/// The number that the whole of `word` spells. It may be infinite or NaN.
pub(super) fn read_number(word: &str, is_exact: bool) -> Option<f32> {
    if !is_exact && let Some((number, _)) = shortcut(word.as_bytes()) {
        return Some(number);
    }
    parse_single(word).or_else(|| hexadecimal(word))
}

/// VW's reading of a plain decimal that ends at a space or with the bytes, and its length.
/// Where VW would overflow or lose the number, there is none.
#[inline(always)]
pub(super) fn shortcut(bytes: &[u8]) -> Option<(f32, usize)> {
    let (sign, mut rest) = take_minus(bytes);
    let (mut digits, mut decimals, mut exponent) = (0f32, 0, 0i32);
    let unsigned = rest.len();
    while let [digit @ b'0'..=b'9', after @ ..] = rest {
        // VW adds the character and then takes '0' away, which rounds twice.
        (digits, rest) = (digits * 10.0 + f32::from(*digit) - f32::from(b'0'), after);
    }
    let has_whole_part = rest.len() < unsigned;
    if let [b'.', after @ ..] = rest {
        rest = after;
        while let [digit @ b'0'..=b'9', after @ ..] = rest {
            if decimals < MAX_DECIMALS {
                (digits, decimals) = (digits * 10.0 + f32::from(digit - b'0'), decimals + 1);
            }
            rest = after;
        }
    }
    if !has_whole_part && decimals == 0 {
        return None;
    }
    if let [b'e' | b'E', after @ ..] = rest {
        let (sign, unsigned) = take_minus(after);
        let length = unsigned.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let (written, after) = unsigned.split_at(length);
        if !(1..=4).contains(&length) {
            return None;
        }
        let size = written.iter().fold(0, |size, digit| size * 10 + i32::from(digit - b'0'));
        (exponent, rest) = (i32::from(sign) * size, after);
    }
    let power = POWERS_OF_TEN.get(usize::try_from(exponent - decimals - MIN_EXPONENT).ok()?)?;
    let number = f32::from(sign) * (digits * power);
    let is_whole_word = matches!(rest, [] | [b' ' | b'\t', ..]);
    (is_whole_word && number.is_finite()).then_some((number, bytes.len() - rest.len()))
}

fn take_minus(bytes: &[u8]) -> (i8, &[u8]) {
    bytes.strip_prefix(b"-").map_or((1, bytes), |rest| (-1, rest))
}

fn hexadecimal(word: &str) -> Option<f32> {
    let (sign, [b'0', b'x' | b'X', digits @ ..]) = take_minus(word.as_bytes()) else { return None };
    let number = u64::from_str_radix(&word[word.len() - digits.len()..], 16).ok()?;
    Some(f32::from(sign) * number as f32)
}

/// Whether a word starts as a number does, in ASCII or as a word processor writes it.
pub(super) fn looks_numeric(word: &str) -> bool {
    let unsigned = word.strip_prefix(['-', '+', '−', '–']).unwrap_or(word);
    let digits = unsigned.strip_prefix('.').unwrap_or(unsigned);
    digits.starts_with(|letter| matches!(letter, '0'..='9' | '０'..='９'))
}

pub(super) fn whole(number: f64) -> Option<u32> {
    (f64::from(number as u32) == number).then_some(number as u32)
}
