//! A column as it is read, before its type is known: four bytes a cell.
//!
//! A number is stored as a float if printing that gives its text back. Any other cell is a code in
//! the column's dictionary, so the column can still become either numbers or labels. Measurements
//! with many digits would fill the dictionary, so once a column plainly holds numbers their
//! spellings are dropped, and [`Remainders`] keep any digits that floats leave out.

use std::fmt::Write;

use wide::i32x4;

use super::decimal::Evidence;
use super::number::{Mark, Plain, Spelling, round_trips, strip_limit};
use super::types::Census;
use super::words::trim;
use crate::base::error::{Code, Error, Result, quote};
use crate::base::math::parse_float;
use crate::table::MISSING_CODE;
use crate::table::column::dictionary::Dictionary;
use crate::table::column::exact::is_shortest;
use crate::table::read::options::CellRules;
use crate::table::{ColumnType, MIN_INEXACT_WHOLE, Remainders, widen};

const MAX_DISTINCT: usize = 16_000_000;
const MAX_DICTIONARY_BYTES: usize = 1 << 29;
/// Starts the dictionary text of a number that came as a number. Other texts are trimmed.
const VALUE_PREFIX: char = ' ';

/// A finite float, or a code in the bit patterns that infinities and NaNs leave free.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Packed(u32);

#[derive(Clone, Copy)]
pub(crate) enum Unpacked {
    Number(f32),
    Code(usize),
    Missing,
}

impl Packed {
    pub const MISSING: Self = Self(u32::MAX);
    /// With the sign rotated to the bottom, the free patterns are all those from here up.
    const FIRST_CODE: u32 = 0xff00_0000;

    pub(super) fn number(finite: f32) -> Self {
        Self(finite.to_bits().rotate_left(1))
    }

    pub(super) fn code(code: usize) -> Self {
        Self(Self::FIRST_CODE + code as u32)
    }

    pub fn is_number(self) -> bool {
        self.0 < Self::FIRST_CODE
    }

    /// The row and the code of each cell that has one.
    #[inline(always)]
    pub fn for_each_code(cells: &[Self], mut work: impl FnMut(usize, usize)) {
        for (run, start) in cells.chunks(64).zip((0..).step_by(64)) {
            for at in ones(Self::others(run)) {
                if let Unpacked::Code(code) = run[at].unpack() {
                    work(start + at, code);
                }
            }
        }
    }

    /// A bit for each of up to 64 cells that is no number. A test of each would be mispredicted.
    #[inline(never)]
    fn others(cells: &[Self]) -> u64 {
        let (fours, rest) = cells.as_chunks::<4>();
        let last = rest.iter().rfold(0, |bits, it| 2 * bits + u64::from(!it.is_number()));
        fours.iter().rfold(last, |bits, four| {
            let tops = i32x4::from_array(four.map(|it| it.0.cast_signed())) >> 24;
            bits << 4 | u64::from(i32x4::simd_eq(tops, i32x4::splat(-1)).to_bitmask())
        })
    }

    /// The floats take the place of the cells, in the same allocation.
    #[inline(never)]
    pub fn into_floats(mut cells: Vec<Self>, by_code: &[f32]) -> Vec<f32> {
        for run in cells.chunks_mut(64) {
            for at in ones(Self::others(run)) {
                let code = (run[at].0 - Self::FIRST_CODE) as usize;
                run[at] = Self::number(by_code.get(code).copied().unwrap_or(f32::NAN));
            }
            run.iter_mut().for_each(|cell| cell.0 = cell.0.rotate_right(1));
        }
        cells.into_iter().map(|cell| f32::from_bits(cell.0)).collect()
    }

    /// Each cell's level, given each code's.
    #[inline(never)]
    pub fn into_levels(cells: Vec<Self>, by_code: &[u32]) -> Vec<u32> {
        let level = |cell: Self| match cell.unpack() {
            Unpacked::Code(code) => by_code[code],
            _ => MISSING_CODE,
        };
        cells.into_iter().map(level).collect()
    }

    pub fn unpack(self) -> Unpacked {
        match self.0 {
            ..Self::FIRST_CODE => Unpacked::Number(f32::from_bits(self.0.rotate_right(1))),
            u32::MAX => Unpacked::Missing,
            code => Unpacked::Code((code - Self::FIRST_CODE) as usize),
        }
    }
}

/// The positions of the bits that are set.
#[inline(always)]
fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let at = std::num::NonZero::new(bits)?.trailing_zeros();
        bits &= bits - 1;
        Some(at as usize)
    })
}

/// What a text in the dictionary stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Meaning {
    Missing,
    /// Missing among numbers and a label among labels, like `None`.
    MissingOrLabel,
    Word,
    Number,
    /// A number whose value depends on the decimal mark.
    Doubtful,
    LeadingZero,
    LongInteger,
    /// A number such as `12E3`, which beside words is a code.
    Exponent,
}

pub(crate) struct Cells {
    pub name: String,
    pub given_type: Option<ColumnType>,
    pub packed: Vec<Packed>,
    pub dictionary: Dictionary,
    /// By code.
    pub meanings: Vec<Meaning>,
    pub evidence: Evidence,
    /// Whether numbers are stored as floats whatever their spelling.
    pub drops_spellings: bool,
    /// Whether a fraction came as a number, and not as text with some decimal mark.
    pub has_given_fractions: bool,
    /// Whether another machine keeps this column, and this one none of its cells.
    pub is_elsewhere: bool,
    /// `None` while each float stands for its shortest decimal.
    pub remainders: Option<Box<Remainders>>,
    /// The size of the dictionary at which to consider dropping spellings.
    next_review: usize,
}

impl Cells {
    pub fn new(name: String, given_type: Option<ColumnType>, spellings_kept: usize) -> Self {
        Self {
            name,
            given_type,
            packed: Vec::new(),
            dictionary: Dictionary::default(),
            meanings: Vec::new(),
            evidence: Evidence::default(),
            drops_spellings: given_type == Some(ColumnType::Number),
            has_given_fractions: false,
            is_elsewhere: false,
            remainders: None,
            next_review: if given_type.is_some() { usize::MAX } else { spellings_kept },
        }
    }

    /// Prepares for a typed array, whose spellings are not worth keeping if it is long.
    pub fn expect_numbers(&mut self, count: usize) {
        if self.packed.is_empty() {
            self.drops_spellings |= count > self.next_review;
            // If this fails, so does growing, which reports it.
            self.packed.try_reserve_exact(count).ok();
        }
    }

    /// Adds floats of an array with `rows` in all. Most have no short spelling, and none is rounded.
    pub fn push_floats(&mut self, floats: &[f32], rows: usize, rules: &CellRules) -> Result<()> {
        self.packed.try_reserve_exact(rows.saturating_sub(self.packed.len())).ok();
        if self.given_type.is_none() && !self.drops_spellings {
            self.drops_spellings =
                floats.iter().any(|&it| it.is_finite() && !round_trips(it.into()));
        }
        let are_plain = self.drops_spellings
            && self.packed.capacity() - self.packed.len() >= floats.len()
            && floats.iter().fold(true, |all, float| all & !float.is_infinite());
        if !are_plain {
            return floats.iter().try_for_each(|&float| self.push_number(float.into(), rules));
        }
        // The shortest decimal of a long whole number is another whole number.
        if floats.iter().fold(false, |any, float| any | (float.abs() > MIN_INEXACT_WHOLE)) {
            self.remainders.get_or_insert_default();
        }
        if rules.has_missing_numbers() {
            let pack = |&it: &f32| match [it.into(), widen(it)].map(|it| rules.is_missing_value(it))
            {
                [false, false] => Packed::number(it),
                _ => Packed::MISSING,
            };
            self.packed.extend(floats.iter().map(pack));
            return Ok(());
        }
        let pack = |&it: &f32| if it.is_nan() { Packed::MISSING } else { Packed::number(it) };
        self.packed.extend(floats.iter().map(pack));
        Ok(())
    }

    pub fn push_missing(&mut self) -> Result<()> {
        self.push(Packed::MISSING)
    }

    #[inline]
    pub fn push_number(&mut self, value: f64, rules: &CellRules) -> Result<()> {
        self.has_given_fractions |= value.fract().abs() > 0.0;
        let cell = if rules.is_missing_value(value) {
            Packed::MISSING
        } else if self.drops_spellings && (value as f32).is_finite() {
            self.narrow(value, false)?
        } else if round_trips(value) {
            // Adding zero drops the sign of negative zero, which JavaScript spells `0`.
            self.narrow(value + 0.0, true)?
        } else {
            self.intern(&format!("{VALUE_PREFIX}{value}"), rules)?
        };
        self.push(cell)
    }

    #[inline(never)]
    pub fn push_text(&mut self, text: &str, rules: &CellRules) -> Result<()> {
        let text = trim(text);
        // Until the point is known to be the decimal mark, `1.234` may be a thousand and more.
        let is_storable = |plain: &Plain| {
            (plain.round_trips || self.drops_spellings)
                && (!plain.has_point || self.evidence.has(Mark::Point))
                && !rules.is_missing_value(plain.value)
        };
        let cell = match Plain::read(text).filter(is_storable) {
            Some(plain) => self.narrow(plain.value, plain.round_trips)?,
            None if text.is_empty() => Packed::MISSING,
            None => match self.without_spelling(text, rules) {
                Some(number) => self.narrow(number, false)?,
                None => self.intern(text, rules)?,
            },
        };
        self.push(cell)
    }

    /// The text of a code, as a label or for a message.
    pub fn text(&self, code: usize) -> &str {
        trim(self.dictionary.text(code))
    }

    /// The value of a code that means a number.
    pub fn value(&self, code: usize, mark: Mark) -> Option<f64> {
        let text = self.dictionary.text(code);
        match text.strip_prefix(VALUE_PREFIX) {
            Some(value) => parse_float(value),
            None => Spelling::read(strip_limit(text).unwrap_or(text), Some(mark))?.value(mark),
        }
    }

    /// How many cells have each code.
    #[inline(never)]
    pub fn counts(&self) -> Vec<usize> {
        let mut counts = vec![0; self.meanings.len()];
        Packed::for_each_code(&self.packed, |_, code| counts[code] += 1);
        counts
    }

    /// Gives the floats codes too, in a column that has turned out to hold labels.
    #[inline(never)]
    pub fn spell_numbers(&mut self) -> Result<()> {
        let mut spelling = String::new();
        for row in 0..self.packed.len() {
            if let Unpacked::Number(number) = self.packed[row].unpack() {
                spelling.clear();
                write!(spelling, "{number}").expect("a string takes any text");
                self.packed[row] = Packed::code(self.dictionary.intern(&spelling));
                self.meanings.resize(self.dictionary.len(), Meaning::Number);
                self.check_size()?;
            }
        }
        Ok(())
    }

    /// Keeps the digits of the cells that have codes, given each code's number or NaN.
    #[inline(never)]
    pub fn keep_digits(&mut self, by_code: &[f64]) -> Result<()> {
        let are_short = by_code.iter().all(|&it| it.is_nan() || is_shortest(it));
        if by_code.iter().all(|it| it.is_nan()) || (are_short && self.remainders.is_none()) {
            return Ok(());
        }
        (0..self.packed.len()).try_for_each(|row| match self.packed[row].unpack() {
            Unpacked::Code(code) if !by_code[code].is_nan() => self.remember(row, by_code[code]),
            _ => Ok(()),
        })
    }

    /// The next cell. `is_short` promises that the value is the shortest decimal of its float.
    #[inline(always)]
    pub(super) fn narrow(&mut self, value: f64, is_short: bool) -> Result<Packed> {
        if self.remainders.is_some() || !(is_short || is_shortest(value)) {
            self.remember(self.packed.len(), value)?;
        }
        Ok(Packed::number(value as f32))
    }

    #[inline]
    fn remember(&mut self, row: usize, value: f64) -> Result<()> {
        let room = self.packed.capacity();
        let float =
            |cell: &Packed| if let Unpacked::Number(it) = cell.unpack() { it } else { f32::NAN };
        let remainders = match &mut self.remainders {
            Some(remainders) => remainders,
            none => {
                let earlier = Remainders::of_decimals(self.packed.iter().map(float), room);
                none.insert(earlier.map_err(|_| out_of_memory(row))?)
            }
        };
        remainders.set(row, value, room).map_err(|_| out_of_memory(row))
    }

    #[inline]
    pub(super) fn push(&mut self, cell: Packed) -> Result<()> {
        if self.packed.len() == self.packed.capacity() {
            self.grow()?;
        }
        self.packed.push(cell);
        Ok(())
    }

    /// Grows by a quarter: doubling could waste as much memory as the table takes.
    #[cold]
    fn grow(&mut self) -> Result<()> {
        let rows = self.packed.len();
        self.packed.try_reserve_exact(rows / 4 + 16).map_err(|_| out_of_memory(rows))
    }

    /// The value of text whose spelling is of no more use.
    fn without_spelling(&mut self, text: &str, rules: &CellRules) -> Option<f64> {
        if !self.drops_spellings {
            return None;
        }
        let number = Spelling::read(text, rules.decimal)?;
        let value = number.certain_value()?;
        let could_retype = number.is_code() && self.given_type.is_none();
        let is_missing = rules.is_missing_value(value) || rules.is_missing(text);
        if could_retype || is_missing || !(value as f32).is_finite() {
            return None;
        }
        self.evidence.note(&number, text, self.packed.len());
        Some(value)
    }

    #[inline]
    fn intern(&mut self, text: &str, rules: &CellRules) -> Result<Packed> {
        let code = self.dictionary.intern(text);
        if code == self.meanings.len() {
            self.admit(text, rules)?;
        }
        Ok(Packed::code(code))
    }

    /// Takes note of a text that is new to the dictionary.
    #[cold]
    #[inline(never)]
    fn admit(&mut self, text: &str, rules: &CellRules) -> Result<()> {
        let meaning = self.interpret(text, rules);
        self.meanings.push(meaning);
        self.check_size()?;
        if !self.drops_spellings && self.meanings.len() > self.next_review {
            self.drops_spellings = Census::take(self).suggests_numbers();
            self.next_review *= 2;
        }
        Ok(())
    }

    fn check_size(&self) -> Result<()> {
        if self.meanings.len() > MAX_DISTINCT || self.dictionary.bytes() > MAX_DICTIONARY_BYTES {
            let message = format!(
                "Column {} has more than {MAX_DISTINCT} distinct labels or {} MB of them. \
                 Remove it from the data.",
                quote(&self.name),
                MAX_DICTIONARY_BYTES / 1_000_000
            );
            return Err(Error::new(Code::TooLarge, message).in_column(&self.name));
        }
        Ok(())
    }

    fn interpret(&mut self, text: &str, rules: &CellRules) -> Meaning {
        if text.starts_with(VALUE_PREFIX) {
            return Meaning::Number;
        }
        if rules.is_missing(text) {
            return Meaning::Missing;
        }
        let limit = strip_limit(text);
        let Some(number) = Spelling::read(limit.unwrap_or(text), rules.decimal) else {
            let may_be_missing = rules.is_missing_among_numbers(text);
            return if may_be_missing { Meaning::MissingOrLabel } else { Meaning::Word };
        };
        let meaning = match number.certain_value() {
            _ if number.has_leading_zero => Meaning::LeadingZero,
            _ if number.is_long => Meaning::LongInteger,
            Some(value) if limit.is_none() && rules.is_missing_value(value) => {
                return Meaning::Missing;
            }
            Some(_) if text.contains('E') && text.bytes().all(|it| it.is_ascii_alphanumeric()) => {
                Meaning::Exponent
            }
            Some(_) => Meaning::Number,
            None => Meaning::Doubtful,
        };
        self.evidence.note(&number, text, self.packed.len());
        meaning
    }
}

#[cold]
fn out_of_memory(rows: usize) -> Error {
    let message = format!("Memory ran out after {rows} rows. Use fewer rows or columns.");
    Error::new(Code::TooLarge, message)
}
