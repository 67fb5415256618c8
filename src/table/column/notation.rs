//! How a column's cells were written. A model keeps this, to read new cells as it read those.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::base::compact::SortShort;
use crate::table::infer::number::{Mark, Spelling, strip_limit};
use crate::table::infer::words::trim;
use crate::table::{Cell, Column, Values, is_missing_number, read_number, read_truth};

/// A column with more kinds of stray word is unlikely to repeat them.
const MAX_STRAYS: usize = 32;
const MAX_MARKER_BYTES: usize = 12;
const MIN_PERSONAL_ROWS: usize = 5;

/// How a column's cells were written. @internal
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Notation {
    /// Cells that meant missing, besides the usual words. Those that are numbers match by value.
    pub missing: Vec<String>,
    /// Known where the table had commas in its numbers, or the caller named it.
    pub decimal: Option<Mark>,
    /// The first of the hundred years that two digits stood for, if it was not the usual one.
    #[serde(rename = "firstYear")]
    pub first_year: Option<i16>,
    /// Whether labels that differ only in case are different.
    #[serde(rename = "caseSensitive")]
    pub is_case_sensitive: bool,
    /// Whether its numbers were 0 and 1, for which `false` and `true` may then stand.
    #[serde(rename = "yesNo")]
    pub is_yes_no: bool,
}

impl Notation {
    pub fn missing_numbers(&self) -> Vec<f64> {
        let is_code = |text: &str| Spelling::read(text, None).is_none_or(|it| it.is_code());
        self.missing.iter().filter(|it| !is_code(it)).filter_map(|it| read_number(it)).collect()
    }

    pub fn lists_as_missing(&self, text: &str) -> bool {
        self.missing.iter().any(|word| word == trim(text))
    }

    /// The number that a cell spells, or the limit in one such as `<3`.
    pub fn read_number(&self, text: &str) -> Option<f64> {
        let text = strip_limit(trim(text)).unwrap_or(text);
        let marked =
            |mark| Spelling::read(trim(text), None)?.value(mark).filter(|it| it.is_finite());
        let truth = || read_truth(text).filter(|_| self.is_yes_no).map(f64::from);
        self.decimal.and_then(marked).or_else(|| read_number(text)).or_else(truth)
    }
}

/// A word such as `broken` or `#DIV/0!` is only a marker, and a model's file may hold it.
fn may_be_personal(word: &str) -> bool {
    let has_name = word.contains(char::is_uppercase) && word.contains(char::is_lowercase);
    let has_detail = word.contains(|it: char| it == '@' || it.is_ascii_digit() || !it.is_ascii());
    word.len() > MAX_MARKER_BYTES || has_name || (has_detail && !word.starts_with('#'))
}

impl Column {
    /// With what only a look at its cells shows.
    pub fn full_notation(&self) -> Notation {
        let mut notation = self.notation.clone();
        let mut strays: Vec<&str> = match (&self.values, &self.dates) {
            (Values::Labels { levels, .. }, Some(dates)) => {
                let undated = levels.iter().zip(&dates.moments).filter(|it| it.1.is_nan());
                undated.map(|it| it.0.as_str()).collect()
            }
            _ => self.words().collect(),
        };
        strays.retain(|word| !is_missing_number(word));
        strays.sort_short_by(Ord::cmp);
        if strays.iter().any(|word| may_be_personal(word)) {
            let mut counts = vec![0; strays.len()];
            for row in 0..self.len() {
                let text = if let Cell::Text(text) = self.cell(row) {
                    Some(text)
                } else {
                    self.written(row)
                };
                text.and_then(|it| strays.binary_search(&it).ok()).inspect(|&at| counts[at] += 1);
            }
            let mut counts = counts.into_iter();
            strays
                .retain(|word| counts.next() >= Some(MIN_PERSONAL_ROWS) || !may_be_personal(word));
        }
        notation.missing.extend(strays.into_iter().take(MAX_STRAYS).map(str::to_owned));
        let floats = self.floats();
        notation.is_yes_no =
            floats.iter().all(|&it| it == 0.0 || it == 1.0 || it.is_nan()) && floats.contains(&0.0);
        notation
    }
}
