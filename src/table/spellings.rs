//! What a column of numbers remembers of its text, for a model that takes it as labels.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Column;
use super::cells::{Cells, Meaning, Unpacked};

/// A plain missing cell. A word is this plus its place in `words`, counted from 1.
const QUIET_NAN: u32 = 0x7fc0_0000;
/// Any more words share the payload after the last.
const MOST_WORDS: usize = Column::MAX_LEVELS;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Spellings {
    /// The words that were read as missing.
    words: Vec<Box<str>>,
    /// Cells that are not counted here were spelt as their float prints. `None` once forgotten.
    numbers: Option<Vec<Spelt>>,
    /// Whether a whole number had more digits than a float holds.
    pub has_rounded: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Spelt {
    text: Box<str>,
    value: f32,
    cells: usize,
}

/// `12` for `12.0`, which is how pandas writes whole numbers in a column with gaps.
pub fn without_zero_fraction(text: &str) -> &str {
    text.strip_suffix(".0").filter(|whole| whole.parse::<i64>().is_ok()).unwrap_or(text)
}

impl Spellings {
    /// `by_code` has the value of each text in the dictionary. Its words get their payloads here.
    pub(super) fn keep(cells: &Cells, by_code: &mut [f32]) -> Self {
        let mut counts = vec![0; by_code.len()];
        if !cells.drops_spellings && !counts.is_empty() {
            for cell in &cells.packed {
                if let Unpacked::Code(code) = cell.unpack() {
                    counts[code] += 1;
                }
            }
        }
        let (mut words, mut numbers) = (Vec::new(), Vec::new());
        for (code, value) in by_code.iter_mut().enumerate() {
            if matches!(cells.meanings[code], Meaning::Word | Meaning::MissingOrLabel) {
                *value = f32::from_bits(QUIET_NAN + 1 + words.len() as u32);
                words.extend((words.len() < MOST_WORDS).then(|| cells.text(code).into()));
            } else if counts[code] > 0 && !value.is_nan() {
                let text = cells.text(code).into();
                numbers.push(Spelt { text, value: *value, cells: counts[code] });
            }
        }
        let numbers = (!cells.drops_spellings).then_some(numbers);
        Self { words, numbers, has_rounded: cells.first_rounded.is_some() }
    }

    pub(super) fn bytes(&self) -> usize {
        let numbers = self.numbers.iter().flatten().map(|spelt| &spelt.text);
        self.words.iter().chain(numbers).map(|text| 16 + text.len()).sum()
    }

    pub fn has_words(&self) -> bool {
        !self.words.is_empty()
    }

    /// Whether no cell is known to be anything but a number as it prints, or that with `.0`.
    pub fn are_plain(&self) -> bool {
        let is_plain = |it: &Spelt| without_zero_fraction(&it.text) == it.value.to_string();
        !self.has_words() && self.numbers.iter().flatten().all(is_plain)
    }

    /// Whether this cell of a column of numbers had no number and no word.
    pub(super) fn is_blank(number: f32) -> bool {
        number.is_nan() && word_index(number).is_none()
    }

    /// The texts behind each of the column's `numbers`, by its bits. None are known of some.
    pub fn texts(&self, numbers: &[f32]) -> BTreeMap<u32, Vec<String>> {
        let mut found: BTreeMap<u32, (usize, Vec<String>)> = BTreeMap::new();
        for number in numbers.iter().filter(|&&number| !Self::is_blank(number)) {
            found.entry(number.to_bits()).or_default().0 += 1;
        }
        for spelt in self.numbers.iter().flatten() {
            found.entry(spelt.value.to_bits()).and_modify(|(unexplained, texts)| {
                *unexplained = unexplained.saturating_sub(spelt.cells);
                texts.push(spelt.text.to_string());
            });
        }
        let complete = |(bits, (unexplained, mut texts)): (u32, (usize, Vec<String>))| {
            let number = f32::from_bits(bits);
            if let Some(index) = word_index(number) {
                texts.extend(self.words.get(index).map(|word| word.to_string()));
            } else if unexplained > 0 && self.numbers.is_some() {
                texts.push(number.to_string());
            }
            (bits, texts)
        };
        found.into_iter().map(complete).collect()
    }
}

fn word_index(number: f32) -> Option<usize> {
    let index = number.to_bits().checked_sub(QUIET_NAN + 1)? as usize;
    (index <= MOST_WORDS).then_some(index)
}
