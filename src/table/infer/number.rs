//! The spellings of a number.

use crate::base::math::parse_float;
use crate::base::string_enum::string_enum;

use super::digits;
use super::words::trim;

const CURRENCIES: [char; 12] = ['$', '€', '£', '¥', '￥', '₹', '₩', '₽', '₺', '₪', '₫', '₱'];
const MINUS_SIGNS: [char; 2] = ['-', '−'];
/// Thousands separators that are never a decimal mark.
const GROUPING: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];
/// A 64-bit float holds any number of this many digits. A longer integer is an identifier.
const EXACT_DIGITS: usize = 15;

string_enum! {
    /// A decimal mark. Whichever it is, the other one may separate thousands.
    pub enum Mark {
        Point = ".",
        Comma = ",",
    }
}

/// The number that text spells, or `None` for a word, an infinity and the doubtful `1,234`.
pub fn read_number(text: &str) -> Option<f64> {
    let number = Spelling::read(trim(text), None)?;
    let plain_reading = || number.value(Mark::Point).filter(|_| !text.contains(','));
    number.certain_value().or_else(plain_reading).filter(|value| value.is_finite())
}

/// What follows the sign in `<3` or `≥ 100`, as instruments report a value beyond their range.
pub(crate) fn strip_limit(text: &str) -> Option<&str> {
    let rest = text.strip_prefix(['<', '>', '≤', '≥', '＜', '＞', '≦', '≧'])?;
    Some(rest.strip_prefix('=').unwrap_or(rest).trim_start())
}

/// A number times a power of ten. Dividing would make 12.3% into 0.12300000000000001.
pub fn shift_point(number: f64, places: i32) -> f64 {
    parse_float(format!("{number}e{places}")).unwrap_or(number)
}

/// A number such as `-12.5`: nearly every cell of most files, so it has a reader of its own.
pub(crate) struct Plain {
    pub value: f64,
    pub has_point: bool,
    /// Printing the value as a 32-bit float gives the same text again.
    pub round_trips: bool,
}

impl Plain {
    /// Leaves codes such as `007` to [`Spelling::read`].
    #[inline]
    pub fn read(text: &str) -> Option<Self> {
        const POWERS: [f64; EXACT_DIGITS] =
            [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14];
        let is_negative = text.starts_with('-');
        let bytes = &text.as_bytes()[usize::from(is_negative)..];
        let (digits, whole) = digits::read(bytes)?;
        if whole == 0 || whole > EXACT_DIGITS || (whole > 1 && bytes[0] == b'0') {
            return None;
        }
        let has_point = whole < bytes.len();
        let decimals = bytes.len() - whole - usize::from(has_point);
        if whole + decimals > EXACT_DIGITS {
            let value = parse_float(text)?;
            return Some(Self { value, has_point, round_trips: false });
        }
        // Both sides are exact, so the quotient is correctly rounded.
        let size = digits as i64 as f64 / POWERS[decimals];
        let round_trips = match has_point {
            true => (digits < 1_000_000) & !text.ends_with('0'),
            false => digits < 1 << f32::MANTISSA_DIGITS,
        };
        // Signs come at random, so a branch on them is mispredicted.
        let value = f64::from_bits(size.to_bits() | u64::from(is_negative) << 63);
        Some(Self { value, has_point, round_trips })
    }
}

/// Whether a 32-bit float prints as `value` does: it is a small integer, or has six digits at most.
pub(crate) fn round_trips(value: f64) -> bool {
    let size = value.abs();
    let scale = [1e6, 1e5, 1e4, 1e3, 1e2, 1e1].into_iter().find(|scale| size * scale < 1e6);
    let scale = scale.unwrap_or(1.0);
    size < 1e7 && f64::from((size * scale + 0.5) as i32) / scale == size
}

/// Text that is a number under at least one decimal mark.
#[derive(Clone, Copy)]
pub(crate) struct Spelling {
    with_point: Option<f64>,
    with_comma: Option<f64>,
    /// A currency or percent sign.
    pub unit: Option<char>,
    /// An integer such as `007`.
    pub has_leading_zero: bool,
    /// An integer with more digits than a float holds.
    pub is_long: bool,
}

impl Spelling {
    /// Reads trimmed text, with `decimal` as the only mark if it is given.
    pub fn read(text: &str, decimal: Option<Mark>) -> Option<Self> {
        if !text.is_ascii() && text.contains(is_full_width) {
            return Self::read(&text.chars().map(narrow).collect::<String>(), decimal);
        }
        let (body, sign, unit) = strip_signs(text)?;
        let read = |mark| {
            let size =
                decimal.is_none_or(|given| given == mark).then(|| read_size(body, mark))??;
            Some(sign * if unit == Some('%') { shift_point(size, -2) } else { size })
        };
        let (with_point, with_comma) = (read(Mark::Point), read(Mark::Comma));
        with_point.or(with_comma)?;
        let is_integer = unit.is_none() && body.bytes().all(|byte| byte.is_ascii_digit());
        let has_leading_zero = is_integer && body.len() > 1 && text.starts_with('0');
        let is_long = is_integer && body.len() > EXACT_DIGITS;
        Some(Self { with_point, with_comma, unit, has_leading_zero, is_long })
    }

    pub fn value(&self, mark: Mark) -> Option<f64> {
        match mark {
            Mark::Point => self.with_point,
            Mark::Comma => self.with_comma,
        }
    }

    /// The value, unless it depends on the decimal mark, as that of `1,234` does.
    pub fn certain_value(&self) -> Option<f64> {
        match (self.with_point, self.with_comma) {
            (Some(one), Some(other)) if one != other => None,
            (one, other) => one.or(other),
        }
    }

    /// The decimal mark, if only one makes this a number.
    pub fn proves(&self) -> Option<Mark> {
        match (self.with_point, self.with_comma) {
            (Some(_), None) => Some(Mark::Point),
            (None, Some(_)) => Some(Mark::Comma),
            _ => None,
        }
    }

    pub fn is_code(&self) -> bool {
        self.has_leading_zero || self.is_long
    }
}

/// East Asian keyboards type these wide copies of ASCII.
fn is_full_width(c: char) -> bool {
    ('！'..='～').contains(&c)
}

pub(crate) fn narrow(c: char) -> char {
    if is_full_width(c) { char::from((c as u32 - '！' as u32) as u8 + b'!') } else { c }
}

/// Splits `-$5`, `$-5`, `($5)`, `5 €` or `5%` into the digits, their sign and their unit.
fn strip_signs(text: &str) -> Option<(&str, f64, Option<char>)> {
    fn strip_sign(text: &str) -> Option<(&str, f64)> {
        let negative = |rest| (rest, -1.0);
        (text.strip_prefix(MINUS_SIGNS).map(negative))
            .or_else(|| text.strip_prefix('(')?.strip_suffix(')').map(negative))
            .or_else(|| text.strip_prefix('+').map(|rest| (rest, 1.0)))
    }
    let outer = strip_sign(text);
    let (mut body, mut sign) = outer.unwrap_or((text, 1.0));
    let (first, last) = (body.chars().next()?, body.chars().next_back()?);
    let mut unit = None;
    if first.is_ascii_digit() && last.is_ascii_digit() {
        return Some((body, sign, unit));
    } else if CURRENCIES.contains(&first) {
        (body, unit) = (body[first.len_utf8()..].trim_start(), Some(first));
        if outer.is_none() {
            (body, sign) = strip_sign(body).unwrap_or((body, sign));
        }
    } else if last == '%' || CURRENCIES.contains(&last) {
        (body, unit) = (body[..body.len() - last.len_utf8()].trim_end(), Some(last));
    }
    Some((body, sign, unit))
}

/// Reads an unsigned number, whose thousands may be separated.
fn read_size(body: &str, mark: Mark) -> Option<f64> {
    let (decimal, thousands) = if mark == Mark::Point { ('.', ',') } else { (',', '.') };
    if !body.starts_with(|first: char| first.is_ascii_digit() || first == decimal) {
        let is_infinity = ["inf", "infinity", "∞"].iter().any(|it| it.eq_ignore_ascii_case(body));
        return is_infinity.then_some(f64::INFINITY);
    }
    if mark == Mark::Point
        && let Some(size) = parse_float(body)
    {
        return Some(size);
    }
    let is_whole_end = |c: char| c == decimal || c == 'e' || c == 'E';
    let (whole, rest) = body.split_at(body.find(is_whole_end).unwrap_or(body.len()));
    if let Some(separator) = whole.chars().find(|c| !c.is_ascii_digit()) {
        let is_separator = separator == thousands || GROUPING.contains(&separator);
        if !is_separator || !is_grouped(whole, separator) {
            return None;
        }
    }
    if rest.contains(thousands) {
        return None;
    }
    let mut plain = [0; 64];
    let mut length = 0;
    for byte in whole.bytes().filter(u8::is_ascii_digit).chain(rest.bytes()) {
        *plain.get_mut(length)? = if byte == b',' { b'.' } else { byte };
        length += 1;
    }
    parse_float(&plain[..length])
}

/// Whether the digits come in threes, or in India's twos before a last three.
fn is_grouped(whole: &str, separator: char) -> bool {
    let has_digits = |group: &str, least, most| {
        (least..=most).contains(&group.len()) && group.bytes().all(|byte| byte.is_ascii_digit())
    };
    let comes_in = |size| {
        let mut groups = whole.split(separator);
        groups.next().is_some_and(|first| has_digits(first, 1, size) && !first.starts_with('0'))
            && groups.next_back().is_some_and(|last| has_digits(last, 3, 3))
            && groups.all(|group| has_digits(group, size, size))
    };
    comes_in(3) || (separator == ',' && comes_in(2))
}
