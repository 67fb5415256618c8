//! The few cells whose text says more than their value: `LYON` for Lyon, `<3` for 3, `NA` for a gap.
//!
//! A model may tell apart what the table did not, and an export gives them back as they came.

use serde::{Deserialize, Serialize};

use crate::table::Column;
use crate::table::infer::cells::{Cells, Meaning, Unpacked};
use crate::table::read::options::CellRules;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Variants {
    /// `(row, position in texts)`, by rising row.
    cells: Vec<(u32, u32)>,
    pub texts: Vec<String>,
    /// The text of the blank cells that are not listed.
    pub gap: String,
    /// Whether nothing showed the point to be the decimal mark. If it is not, the numbers that have
    /// fractions are a thousand times as large, and the others in doubt are listed.
    pub has_guessed_mark: bool,
}

impl Variants {
    /// `is_variant` says which codes of present cells to keep.
    pub(crate) fn keep(
        cells: &Cells,
        rules: &CellRules,
        has_guessed_mark: bool,
        is_variant: impl Fn(usize) -> bool,
    ) -> Option<Box<Self>> {
        // A word that the caller listed as missing can be nothing else.
        let is_gap_word =
            |code| cells.meanings[code] == Meaning::Missing && !rules.lists(cells.text(code));
        let codes = 0..cells.meanings.len();
        if !has_guessed_mark && !codes.clone().any(|code| is_gap_word(code) || is_variant(code)) {
            return None;
        }
        let counts = cells.counts();
        let is_empty = |cell: Unpacked| match cell {
            Unpacked::Code(code) => cells.meanings[code] == Meaning::Missing && !is_gap_word(code),
            cell => matches!(cell, Unpacked::Missing),
        };
        let empties = cells.packed.iter().filter(|cell| is_empty(cell.unpack())).count();
        let gap = (codes.clone().filter(|&code| is_gap_word(code) && counts[code] > empties))
            .max_by_key(|&code| (counts[code], cells.text(code)));
        let mut texts = vec![String::new()];
        let position = |code| {
            let is_listed = if is_gap_word(code) { Some(code) != gap } else { is_variant(code) };
            let is_listed = is_listed && counts[code] > 0;
            texts.extend(is_listed.then(|| cells.text(code).to_owned()));
            is_listed.then_some(texts.len() as u32 - 1)
        };
        let positions: Vec<Option<u32>> = codes.map(position).collect();
        let listed = cells.packed.iter().zip(0..).filter_map(|(cell, row)| match cell.unpack() {
            cell if is_empty(cell) => gap.map(|_| (row, 0)),
            Unpacked::Code(code) => Some((row, positions[code]?)),
            _ => None,
        });
        let listed: Vec<(u32, u32)> = listed.collect();
        (has_guessed_mark || gap.is_some() || !listed.is_empty()).then(|| {
            let gap = gap.map_or("", |code| cells.text(code)).to_owned();
            Box::new(Self { cells: listed, texts, gap, has_guessed_mark })
        })
    }

    /// `(row, position in texts)` for each listed cell.
    pub fn cells(&self) -> impl Iterator<Item = (usize, usize)> {
        self.cells.iter().map(|&(row, text)| (row as usize, text as usize))
    }

    fn position(&self, row: usize) -> Option<u32> {
        let at = self.cells.binary_search_by_key(&(row as u32), |cell| cell.0).ok()?;
        Some(self.cells[at].1)
    }

    pub(crate) fn bytes(&self) -> usize {
        8 * self.cells.len() + self.texts.iter().map(|text| 12 + text.len()).sum::<usize>()
    }

    pub(crate) fn fit(&self, rows: usize) -> bool {
        self.cells.is_sorted_by(|a, b| a.0 < b.0)
            && self.cells().all(|(row, text)| row < rows && text < self.texts.len())
    }

    /// Those of some rows.
    pub(crate) fn pick(&self, rows: impl Iterator<Item = usize>) -> Box<Self> {
        let cells = (0..).zip(rows).filter_map(|(to, row)| Some((to, self.position(row)?)));
        let (texts, gap) = (self.texts.clone(), self.gap.clone());
        Box::new(Self { cells: cells.collect(), texts, gap, ..*self })
    }
}

impl Column {
    /// A cell's own text, if it is a variant or a word among numbers.
    pub fn written(&self, row: usize) -> Option<&str> {
        let variant =
            self.variants.as_ref().and_then(|it| it.texts.get(it.position(row)? as usize));
        variant.map(String::as_str).or_else(|| self.spellings.word(self.number(row)))
    }
}
