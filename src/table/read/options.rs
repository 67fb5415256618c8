//! What a caller may say about a table, and the checked form of it that columns follow.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::base::error::{Code, Error, Result, quote};
use crate::table::infer::number::{Mark, Spelling};
use crate::table::{ColumnType, DateOrder};

/// `docs/tables.md` describes each. From `format` on, they concern files only.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct ReadOptions {
    pub types: BTreeMap<String, ColumnType>,
    pub missing: Option<Vec<MissingCell>>,
    pub decimal: Option<String>,
    pub date_order: Option<DateOrder>,
    pub format: Option<Format>,
    pub delimiter: Option<String>,
    pub encoding: Option<String>,
    pub header: Option<bool>,
    pub skip_lines: Option<usize>,
    /// The file's size where it is known, to foresee the number of rows.
    pub expected_bytes: Option<f64>,
    /// The source knows its numbers from its text. As CSV, it quotes all text and nothing else.
    pub typed: bool,
    #[serde(skip)]
    pub share: Option<Share>,
}

/// For one of several machines: which columns to keep. The others stay, with no values.
#[derive(Clone, Debug)]
pub struct Share {
    pub rank: usize,
    pub ranks: usize,
    /// Columns that every rank keeps.
    pub common: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Csv,
    Tsv,
    Libsvm,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "expected text or a number")]
pub enum MissingCell {
    Text(String),
    Number(f64),
}

pub(crate) fn bad_option(option: &str, expected: &str, found: &str) -> Error {
    let found = quote(found);
    Error::new(Code::BadParameter, format!("`{option}` must be {expected}, but it is {found}."))
}

/// How to read a cell.
#[derive(Clone)]
pub(crate) struct CellRules {
    pub decimal: Option<Mark>,
    pub date_order: Option<DateOrder>,
    /// The caller's words for missing, sorted.
    missing_words: Vec<String>,
    /// A list with text in it replaces the usual words among labels, and an empty one everywhere.
    pub keeps_usual_words: bool,
    keeps_usual_among_numbers: bool,
    /// Those of them that are numbers, so that `-999` also covers `-999.0` and typed arrays.
    missing_numbers: Vec<f64>,
    /// The source has nulls of its own, so `NA` among its labels is a label.
    pub is_typed: bool,
}

impl CellRules {
    pub fn new(options: &ReadOptions) -> Result<Self> {
        let decimal = match options.decimal.as_deref() {
            None => None,
            Some(".") => Some(Mark::Point),
            Some(",") => Some(Mark::Comma),
            Some(other) => return Err(bad_option("decimal", "'.' or ','", other)),
        };
        let spell = |cell: &MissingCell| match cell {
            MissingCell::Text(word) => word.trim().to_owned(),
            MissingCell::Number(n) if decimal == Some(Mark::Comma) => {
                n.to_string().replace('.', ",")
            }
            MissingCell::Number(n) => n.to_string(),
        };
        let mut missing_words: Vec<String> = options.missing.iter().flatten().map(spell).collect();
        missing_words.sort_unstable();
        let value_of = |word: &str| {
            let number = Spelling::read(word, decimal).filter(|number| !number.is_code())?;
            number.certain_value().or_else(|| crate::table::read_number(word))
        };
        let number_of = |cell: &MissingCell| match cell {
            MissingCell::Text(word) => value_of(word.trim()),
            MissingCell::Number(number) => Some(*number),
        };
        let missing_numbers: Vec<f64> =
            options.missing.iter().flatten().filter_map(number_of).collect();
        let keeps_usual_among_numbers = options.missing.as_ref().is_none_or(|it| !it.is_empty());
        Ok(Self {
            decimal,
            date_order: options.date_order,
            keeps_usual_words: keeps_usual_among_numbers
                && missing_numbers.len() == missing_words.len(),
            keeps_usual_among_numbers,
            missing_words,
            missing_numbers,
            is_typed: options.typed,
        })
    }

    /// Whether trimmed text means missing in any column.
    pub fn is_missing(&self, text: &str) -> bool {
        let is_usual =
            || if self.is_typed { text.is_empty() } else { crate::table::is_missing_word(text) };
        self.lists(text) || (self.keeps_usual_words && is_usual())
    }

    /// Whether trimmed text means missing in a column of numbers.
    pub fn is_missing_among_numbers(&self, text: &str) -> bool {
        self.keeps_usual_among_numbers && crate::table::is_missing_number(text)
    }

    /// Whether the caller listed this text as missing.
    pub fn lists(&self, text: &str) -> bool {
        self.missing_words.binary_search_by(|word| word.as_str().cmp(text)).is_ok()
    }

    /// The caller's words, with numbers written as they print.
    pub fn listed_missing(&self) -> Vec<String> {
        let is_word = |it: &&String| {
            !it.is_empty()
                && !self.missing_numbers.iter().any(|&number| {
                    Spelling::read(it, self.decimal)
                        .is_some_and(|it| !it.is_code() && it.certain_value() == Some(number))
                })
        };
        let words = self.missing_words.iter().filter(is_word).cloned();
        let mut listed: Vec<String> =
            words.chain(self.missing_numbers.iter().map(f64::to_string)).collect();
        listed.sort_unstable();
        listed.dedup();
        listed
    }

    pub fn has_missing_numbers(&self) -> bool {
        !self.missing_numbers.is_empty()
    }

    #[inline]
    pub fn is_missing_value(&self, value: f64) -> bool {
        value.is_nan() || self.missing_numbers.contains(&value)
    }
}
