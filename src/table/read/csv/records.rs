//! Splits text into records and fields, without copying it.
//!
//! `csv-core` accepts any input by design, so there two stray quotes silently join the rows
//! between them. This reports them, and also allows padding around a quoted field.

use crate::base::error::{Code, Error, Place, Result};
use crate::table::Table;
use crate::table::infer::words::trim;
use crate::table::read::builder::too_many_columns;

pub(crate) const MAX_RECORD_BYTES: usize = 16 << 20;

/// Delimiters for aligned columns. Decoded text never holds these two bytes.
pub(crate) const ANY_SPACES: u8 = 0;
pub(crate) const WIDE_SPACES: u8 = b'\r';

pub(crate) fn is_aligned(delimiter: u8) -> bool {
    matches!(delimiter, ANY_SPACES | WIDE_SPACES)
}

#[derive(Clone, Copy)]
pub(crate) struct Field<'a> {
    /// Without its enclosing quotes.
    raw: &'a str,
    has_doubled_quotes: bool,
    pub is_quoted: bool,
}

impl<'a> Field<'a> {
    pub fn is_blank(&self) -> bool {
        trim(self.raw).is_empty()
    }

    /// Trimmed, but with any quotes inside still doubled.
    pub fn raw_text(&self) -> &'a str {
        trim(self.raw)
    }

    pub fn has_padding(&self) -> bool {
        self.raw.starts_with(' ')
    }

    /// `scratch` is used only if the field has quotes to undouble.
    #[inline]
    pub fn text<'b>(&'b self, scratch: &'b mut String) -> &'b str {
        if !self.has_doubled_quotes {
            return self.raw;
        }
        scratch.clear();
        scratch.extend(self.raw.split_inclusive('"').step_by(2));
        scratch
    }

    pub fn to_trimmed(self) -> String {
        trim(self.text(&mut String::new())).to_owned()
    }

    /// A field with no quotes to undouble.
    pub fn plain(raw: &'a str, is_quoted: bool) -> Self {
        Self { is_quoted, ..Self::unquoted(raw) }
    }

    fn unquoted(raw: &'a str) -> Self {
        Self { raw, has_doubled_quotes: false, is_quoted: false }
    }
}

/// A position in the text, at the start of a record or inside one.
#[derive(Clone, Copy)]
pub(crate) struct Cursor {
    pub offset: usize,
    pub line: usize,
}

enum Quoted<'a> {
    Field(Field<'a>),
    /// The quote is part of the text, as in `"Weird Al" Yankovic`.
    Literal,
    Unfinished,
}

pub(crate) struct Records<'a> {
    pub text: &'a str,
    delimiter: u8,
    /// No more text will come, and this ends in a line end.
    is_last: bool,
    /// The start of the next record.
    pub next: Cursor,
    /// Those of the record just read.
    pub fields: Vec<Field<'a>>,
    /// How many fields a record is expected to have, or 0.
    pub width: usize,
}

impl<'a> Records<'a> {
    pub fn new(text: &'a str, line: usize, delimiter: u8, is_last: bool) -> Self {
        let next = Cursor { offset: 0, line };
        Self { text, delimiter, is_last, next, fields: Vec::new(), width: 0 }
    }

    /// Reads a record into `fields` and gives its first line, or `None` if no whole one is left.
    pub fn read(&mut self) -> Result<Option<usize>> {
        let start = self.next;
        self.fields.clear();
        let end = match is_aligned(self.delimiter) {
            true => self.split_aligned(start)?,
            false => self.split(start)?,
        };
        if end.map_or(self.text.len(), |end| end.offset) - start.offset > MAX_RECORD_BYTES {
            let message = format!(
                "The row at line {} is longer than the limit of {} MB. Look there for a quote \
                 that is never closed.",
                start.line,
                MAX_RECORD_BYTES / 1_000_000
            );
            return Err(Error::new(Code::TooLarge, message).at(Place::Line(start.line)));
        }
        self.next = end.unwrap_or(start);
        Ok(end.map(|_| start.line))
    }

    /// Gives the end of the record that starts at `at`, if the text holds it.
    fn split(&mut self, mut at: Cursor) -> Result<Option<Cursor>> {
        let (bytes, delimiter) = (self.text.as_bytes(), self.delimiter);
        loop {
            let opening = self.skip_padding(at.offset);
            let quoted = match bytes.get(opening) {
                Some(b'"') => self.read_quoted(opening, &mut at)?,
                _ => Quoted::Literal,
            };
            let field = match quoted {
                Quoted::Field(field) => field,
                Quoted::Unfinished => return Ok(None),
                Quoted::Literal => {
                    let start = at.offset;
                    let Some(length) = find_field_end(&bytes[start..], delimiter) else {
                        return Ok(None);
                    };
                    at.offset += length;
                    Field::unquoted(&self.text[start..at.offset])
                }
            };
            if self.fields.len() == Table::MAX_COLUMNS {
                return Err(too_many_columns().at(Place::Line(at.line)));
            }
            self.fields.push(field);
            at.offset += 1;
            if bytes[at.offset - 1] == b'\n' {
                return Ok(Some(Cursor { line: at.line + 1, ..at }));
            }
        }
    }

    /// A record of aligned columns is one line, and quotes only keep spaces in a cell.
    fn split_aligned(&mut self, at: Cursor) -> Result<Option<Cursor>> {
        let Some((line, _)) = self.text[at.offset..].split_once('\n') else { return Ok(None) };
        let mut rest = line.trim_ascii();
        let is_gap = |text: &[u8]| match text {
            [b'\t', ..] | [b' ', b' ' | b'\t', ..] => true,
            _ => text[0] == b' ' && self.delimiter == ANY_SPACES,
        };
        while !rest.is_empty() {
            let quoted = rest.strip_prefix('"').and_then(|inner| inner.split_once('"'));
            let (field, after) = match quoted {
                Some((raw, after)) if after.is_empty() || after.starts_with([' ', '\t']) => {
                    (Field::plain(raw, true), after)
                }
                _ => {
                    let gap = (0..rest.len()).find(|&end| is_gap(&rest.as_bytes()[end..]));
                    let (raw, after) = rest.split_at(gap.unwrap_or(rest.len()));
                    (Field::unquoted(raw), after)
                }
            };
            if self.fields.len() == Table::MAX_COLUMNS {
                return Err(too_many_columns().at(Place::Line(at.line)));
            }
            self.fields.push(field);
            rest = after.trim_ascii_start();
        }
        Ok(Some(Cursor { offset: at.offset + line.len() + 1, line: at.line + 1 }))
    }

    /// Whether a quote that is open at its line's end is only text, because that line and the next
    /// are whole rows as they stand. `None` until they have come.
    #[cold]
    fn opens_nothing(&self) -> Option<bool> {
        let is_row = |line: &str| {
            line.bytes().filter(|&byte| byte == self.delimiter).count() + 1 == self.width
        };
        let mut lines = self.text[self.next.offset..].split_inclusive('\n');
        let mut whole_line = || match lines.next() {
            Some(line) if line.ends_with('\n') => Some(line),
            _ => self.is_last.then_some(""),
        };
        if self.width < 2 || !is_row(whole_line()?) {
            return Some(false);
        }
        let second = whole_line()?;
        let is_plain_row = is_row(second) && !second.contains('"');
        // Text often has commas in it, and hardly ever tabs.
        Some(match self.delimiter {
            b'\t' => second.is_empty() || is_plain_row || (is_row(second) && self.width > 2),
            _ => is_plain_row && self.width > 2 && is_row(whole_line()?),
        })
    }

    #[inline]
    fn skip_padding(&self, offset: usize) -> usize {
        let is_padding = |&&byte: &&u8| matches!(byte, b' ' | b'\t') && byte != self.delimiter;
        offset + self.text.as_bytes()[offset..].iter().take_while(is_padding).count()
    }

    /// On success, moves `at` to the delimiter or line end after the field.
    fn read_quoted(&self, opening: usize, at: &mut Cursor) -> Result<Quoted<'a>> {
        let bytes = self.text.as_bytes();
        let (mut closing, mut line_ends, mut has_doubled_quotes) = (opening, 0, false);
        loop {
            let Some(distance) = memchr::memchr2(b'"', b'\n', &bytes[closing + 1..]) else {
                return if self.is_last { Err(unclosed(at.line)) } else { Ok(Quoted::Unfinished) };
            };
            closing += 1 + distance;
            match bytes[closing..] {
                [b'\n', ..] if line_ends == 0 && at.line == self.next.line => {
                    match self.opens_nothing() {
                        Some(true) => return Ok(Quoted::Literal),
                        Some(false) => line_ends += 1,
                        None => return Ok(Quoted::Unfinished),
                    }
                }
                [b'\n', ..] => line_ends += 1,
                [_, b'"', ..] => (closing, has_doubled_quotes) = (closing + 1, true),
                _ => break,
            }
        }
        let end = self.skip_padding(closing + 1);
        match bytes.get(end) {
            None => Ok(Quoted::Unfinished),
            Some(&byte) if byte == self.delimiter || byte == b'\n' => {
                *at = Cursor { offset: end, line: at.line + line_ends };
                Ok(Quoted::Field(Field {
                    raw: &self.text[opening + 1..closing],
                    has_doubled_quotes,
                    is_quoted: true,
                }))
            }
            Some(_) if line_ends == 0 => Ok(Quoted::Literal),
            Some(_) => Err(unclosed(at.line)),
        }
    }
}

/// Looks at eight bytes at once. Fields are too short for `memchr` to pay, and a loop over single
/// bytes ends on a mispredicted branch.
#[inline]
fn find_field_end(bytes: &[u8], delimiter: u8) -> Option<usize> {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    let (words, tail) = bytes.as_chunks::<8>();
    for (index, &word) in words.iter().enumerate() {
        // The lowest bit that this sets is the top bit of the first byte that is `wanted`.
        let matches = |wanted: u8| {
            let differences = u64::from_le_bytes(word) ^ (ONES * u64::from(wanted));
            differences.wrapping_sub(ONES) & !differences & (ONES << 7)
        };
        let found = matches(delimiter) | matches(b'\n');
        if found != 0 {
            return Some(index * 8 + found.trailing_zeros() as usize / 8);
        }
    }
    let in_tail = tail.iter().position(|&byte| byte == delimiter || byte == b'\n')?;
    Some(words.len() * 8 + in_tail)
}

fn unclosed(line: usize) -> Error {
    let message = format!(
        "The quote that opens a cell on line {line} is not closed. Close it, and write any quote \
         inside the cell twice."
    );
    Error::new(Code::MalformedFile, message).at(Place::Line(line))
}
