//! What a column of numbers remembers of its text, for a model that takes it as labels.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::base::compact::CollectTree;
use crate::base::math::parse_float;
use crate::table::infer::cells::{Cells, Meaning};
use crate::table::infer::number::{Mark, Spelling, strip_limit};
use crate::table::{Column, widen};

/// A plain missing cell. A word is this plus its place in `words`, counted from 1.
const QUIET_NAN: u32 = 0x7fc0_0000;
/// Any more words share the payload after the last.
const MAX_WORDS: usize = Column::MAX_LEVELS;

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
    pub(crate) fn keep(cells: &Cells, by_code: &mut [f32]) -> Self {
        let is_counted = !cells.drops_spellings && !by_code.is_empty();
        let counts = if is_counted { cells.counts() } else { vec![0; by_code.len()] };
        let (mut words, mut numbers) = (Vec::new(), Vec::new());
        for (code, value) in by_code.iter_mut().enumerate() {
            if matches!(cells.meanings[code], Meaning::Word | Meaning::MissingOrLabel) {
                *value = f32::from_bits(QUIET_NAN + 1 + words.len() as u32);
                words.extend((words.len() < MAX_WORDS).then(|| cells.text(code).into()));
            } else if counts[code] > 0 && !value.is_nan() {
                let text = cells.text(code).into();
                numbers.push(Spelt { text, value: *value, cells: counts[code] });
            }
        }
        let numbers = (!cells.drops_spellings).then_some(numbers);
        Self { words, numbers, has_rounded: false }
    }

    pub(crate) fn bytes(&self) -> usize {
        let numbers = self.numbers.iter().flatten().map(|spelt| &spelt.text);
        self.words.iter().chain(numbers).map(|text| 16 + text.len()).sum()
    }

    pub fn has_words(&self) -> bool {
        !self.words.is_empty()
    }

    /// The word that a missing number stands for.
    pub fn word(&self, number: f32) -> Option<&str> {
        self.words.get(word_index(number)?).map(|word| &**word)
    }

    /// Whether no cell is known to be anything but a number as it prints, or that with `.0`.
    pub fn are_plain(&self) -> bool {
        let is_plain = |it: &Spelt| {
            let text = without_zero_fraction(&it.text);
            parse_float(text).is_some_and(|number| number.to_string() == text)
        };
        !self.has_words() && self.numbers.iter().flatten().all(is_plain)
    }

    /// Whether this cell of a column of numbers had no number and no word.
    pub(crate) fn is_blank(number: f32) -> bool {
        number.is_nan() && word_index(number).is_none()
    }
}

impl Spelt {
    fn number(&self) -> Option<f64> {
        let spelling = Spelling::read(strip_limit(&self.text).unwrap_or(&self.text), None);
        let readings = [Mark::Point, Mark::Comma].into_iter().filter_map(|it| spelling?.value(it));
        readings.into_iter().find(|&number| number as f32 == self.value)
    }
}

impl Column {
    /// The texts behind each of its numbers, by the number's bits. None are known of some.
    pub fn number_texts(&self) -> BTreeMap<u64, Vec<String>> {
        let mut found: BTreeMap<u64, (usize, Vec<String>)> = BTreeMap::new();
        let numbers = (0..self.floats().len()).map(|at| self.stored_number(at));
        for number in numbers.filter(|number| !number.is_nan()) {
            found.entry(number.to_bits()).or_default().0 += 1;
        }
        for spelt in self.spellings.numbers.iter().flatten() {
            let number = self.remainders.as_ref().and_then(|_| spelt.number());
            let bits = number.unwrap_or_else(|| widen(spelt.value)).to_bits();
            found.entry(bits).and_modify(|(unexplained, texts)| {
                *unexplained = unexplained.saturating_sub(spelt.cells);
                texts.push(spelt.text.to_string());
            });
        }
        let complete = |(bits, (unexplained, mut texts)): (u64, (usize, Vec<String>))| {
            if unexplained > 0 && self.spellings.numbers.is_some() {
                texts.push(f64::from_bits(bits).to_string());
            }
            (bits, texts)
        };
        found.into_iter().map(complete).collect_tree()
    }

    /// The words among its numbers.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.spellings.words.iter().map(|word| &**word)
    }

    /// Whether long whole numbers have lost digits, as in the first version of snapshots.
    pub fn has_lost_digits(&self) -> bool {
        self.spellings.has_rounded && self.remainders.is_none()
    }
}

fn word_index(number: f32) -> Option<usize> {
    let index = number.to_bits().checked_sub(QUIET_NAN + 1)? as usize;
    (index <= MAX_WORDS).then_some(index)
}
