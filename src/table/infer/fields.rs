//! A column's fields in many plain rows at once, with the outcome that each would have by itself.

use std::ops::Range;

use super::cells::{Cells, Meaning, Packed};
use super::fast_path::PlainNumber;
use super::number::Mark;
use super::short_numbers::{self, Fractions, RUN};
use crate::base::error::Result;
use crate::table::read::options::CellRules;

/// Fewer rows are read sooner one by one.
const MIN_PREVIEWED: usize = 8;

/// A field of a plain row has quotes at both ends or at neither.
#[inline(always)]
pub(crate) fn unquoted(text: &str, Range { start, end }: Range<usize>) -> Range<usize> {
    let quote = usize::from(text.as_bytes()[start] == b'"');
    start + quote..end - quote
}

impl Cells {
    /// Fills in the cells that are short numbers or known words, and leaves the others missing.
    /// `field` gives each one's place in `text`, with any quotes.
    #[inline(always)]
    pub fn preview(
        &self,
        text: &str,
        field: impl Fn(usize) -> Range<usize>,
        rules: &CellRules,
        cells: &mut [Packed],
    ) {
        let latest = &self.packed[self.packed.len().saturating_sub(MIN_PREVIEWED)..];
        if cells.len() < MIN_PREVIEWED || latest.is_empty() || self.remainders.is_some() {
            return;
        }
        if !latest.iter().any(|it| it.is_number()) {
            for (row, cell) in cells.iter_mut().enumerate() {
                let code = self.dictionary.find_within(text, unquoted(text, field(row)));
                let word = code.filter(|&it| self.meanings[it] == Meaning::Word);
                *cell = word.map_or(Packed::MISSING, Packed::code);
            }
        } else if !rules.has_missing_numbers() {
            let mut floats = [0.0; RUN];
            for (run, start) in cells.chunks_mut(RUN).zip((0..).step_by(RUN)) {
                let fields = (start..start + run.len()).map(&field);
                short_numbers::read(text.as_bytes(), fields, self.fractions(), &mut floats);
                // What is no short number has all bits set, as a missing cell has.
                run.iter_mut().zip(&floats).for_each(|(cell, &it)| *cell = Packed::number(it));
            }
        }
    }

    /// Those that may be stored as floats. It only ever allows more.
    fn fractions(&self) -> Fractions {
        match (self.evidence.has(Mark::Point), self.drops_spellings) {
            (false, _) => Fractions::None,
            (true, false) => Fractions::RoundTripping,
            (true, true) => Fractions::All,
        }
    }

    /// [`Cells::push_text`] for each field, given their [`Cells::preview`].
    #[inline(never)]
    pub fn push_fields(
        &mut self,
        text: &str,
        field: impl Fn(usize) -> Range<usize>,
        previewed: &[Packed],
        rules: &CellRules,
    ) -> Result<()> {
        if self.is_elsewhere {
            return Ok(());
        }
        let mut row = 0;
        while row < previewed.len() {
            let has_room = self.packed.capacity() - self.packed.len() >= previewed.len() - row;
            if has_room && self.remainders.is_none() {
                let read = count_read(&previewed[row..]);
                if read > 0 {
                    self.packed.extend_from_slice(&previewed[row..row + read]);
                    row += read;
                }
                if row == previewed.len() {
                    break;
                }
            }
            self.push_field(text, unquoted(text, field(row)), rules)?;
            row += 1;
        }
        Ok(())
    }

    #[inline(always)]
    fn push_field(&mut self, text: &str, field: Range<usize>, rules: &CellRules) -> Result<()> {
        let is_storable = |it: &PlainNumber| {
            (self.drops_spellings || it.round_trips())
                && (!it.has_point() || self.evidence.has(Mark::Point))
                && !rules.has_missing_numbers()
        };
        match PlainNumber::read(text.as_bytes(), field.start, field.end).filter(is_storable) {
            Some(it) => self.narrow(it.value, it.is_short()).and_then(|it| self.push(it)),
            None => self.push_text(&text[field], rules),
        }
    }
}

/// How many come before the first that is missing.
#[inline(always)]
fn count_read(cells: &[Packed]) -> usize {
    let is_read = |cell: &&Packed| **cell != Packed::MISSING;
    let eights = cells.as_chunks::<8>().0.iter();
    let whole =
        8 * eights.take_while(|it| it.iter().fold(true, |all, it| all & is_read(&it))).count();
    whole + cells[whole..].iter().take_while(is_read).count()
}
