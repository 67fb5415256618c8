//! What a caller may say about a table, and the checked form of it that columns follow.

use std::collections::BTreeMap;

use crate::base::compact::SortShort;
use crate::base::error::Result;
use crate::base::options::{Cancellable, Given, options};
use crate::base::string_enum::string_enum;
use crate::base::typescript;
use crate::table::infer::number::{Mark, Spelling};
use crate::table::{ColumnType, DateOrder};

typescript! {
    "/** `null`, `undefined` and `NaN` are missing. */
export type Cell = number | bigint | string | boolean | Date | null | undefined;
/** How far the reading of a source has got, in bytes and not rows. */
export interface ReadProgress {
    /** Bytes taken from the source so far, before any unpacking. */
    bytes: number;
    /** The source's size, where it is known. */
    totalBytes?: number;
}"
}

options! {
    /// How cells are read.
    pub struct TableOptions("table") {
        ..control: Cancellable,
        /// A label for the table, and its name in the workspace. The default label is the file's name.
        #[tsify(type = "string")]
        name: () = Given::ignore,
        /// Types by column name, in place of the detected ones.
        types: BTreeMap<String, ColumnType> = read_types,
        /// The cells that mean missing besides an empty one. Words replace `NA`, `null` and their kin, and
        /// a list of numbers alone adds to them.
        #[tsify(type = "(string | number)[]")]
        missing: Option<Vec<MissingCell>> = read_missing,
        /// The decimal mark, where the data leaves it in doubt.
        decimal: Option<Mark> = Given::choice::<Mark>,
        /// Which part of a date comes first, where the data leaves it in doubt.
        date_order: Option<DateOrder> = Given::choice::<DateOrder>,
    }
}

options! {
    /// How `ws.readTable` reads a file. A format ignores the options that do not concern it.
    pub struct ReadOptions("readTable") {
        ..cells: TableOptions,
        /// The default is detected from the first bytes.
        #[tsify(type = "TableFormat")]
        format: Option<Format> = Given::choice::<Format>,
        /// One ASCII character. By default a `sep=` line gives it, or it is detected among comma, tab,
        /// semicolon, bar and aligned spaces.
        delimiter: Option<String> = |it| it.string("one ASCII character"),
        /// A WHATWG label such as `'windows-1252'`. The default is UTF-8; a byte-order mark wins.
        encoding: Option<String> = |it| it.string("a WHATWG label such as 'windows-1252'"),
        /// Whether the first row names the columns. The default is detected.
        header: Option<bool> = Given::flag,
        /// How many lines come before the table. By default titles are detected, and 0 stops that.
        skip_lines: Option<usize> = |it| it.count("lines"),
        /// A workbook's sheet, by name or by index from 0. The default is the first with a table.
        #[tsify(type = "string | number")]
        sheet: () = check_sheet,
        /// Where the table is in a JSON document, such as `'result.items'`. The default is detected.
        key: Option<String> = |it| it.string("a string"),
        /// Whether a JSON object of objects has columns or rows outermost. The default is detected.
        orient: Option<Orient> = Given::choice::<Orient>,
        /// Called as the source's bytes are read. If it throws, the call rejects with that.
        #[tsify(type = "(progress: ReadProgress) => void")]
        on_progress: () = Given::ignore,
        /// The file's size where it is known, to foresee the number of rows.
        #[serde(skip)]
        expected_bytes: Option<f64>,
        /// The source knows its numbers from its text. As CSV, it quotes all text and nothing else.
        #[serde(skip)]
        typed: bool,
        /// Its rows wait to be taken as [`Parts`](crate::table::Parts).
        #[serde(skip)]
        in_parts: bool,
        #[serde(skip)]
        share: Option<Share>,
    }
}

fn read_types(given: Given) -> Result<BTreeMap<String, ColumnType>> {
    given.by_name("an object of types by column name", Given::choice)
}

fn read_missing(given: Given) -> Result<Vec<MissingCell>> {
    let expected = "an array of texts and numbers";
    let cell = |it: Given| match it.value.as_f64() {
        Some(number) => Ok(MissingCell::Number(number)),
        None => it.string(expected).map(MissingCell::Text),
    };
    given.items(expected)?.into_iter().map(cell).collect()
}

fn check_sheet(given: Given) -> Result<()> {
    let is_sheet = given.value.is_string() || given.value.is_i64();
    if is_sheet { Ok(()) } else { Err(given.refuse("a sheet's name, or its index from 0")) }
}

/// For one of several machines: which columns to keep. The others stay, with no values.
#[derive(Clone, Debug)]
pub struct Share {
    pub rank: usize,
    pub ranks: usize,
    /// Columns that every rank keeps.
    pub common: Vec<String>,
}

string_enum! {
    /// A table's file format.
    #[tsify(rename = "TableFormat")]
    pub enum Format {
        Csv = "csv",
        Tsv = "tsv",
        Libsvm = "libsvm",
        // The package converts the rest.
        Json = "json",
        Jsonl = "jsonl",
        Parquet = "parquet",
        Arrow = "arrow",
        Xlsx = "xlsx",
    }
}

string_enum! {
    /// What the outer keys of a JSON object of objects name, by pandas's words: columns, or rows.
    pub enum Orient {
        Columns = "columns",
        Index = "index",
    }
}

#[derive(Clone, Debug)]
pub enum MissingCell {
    Text(String),
    Number(f64),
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
    pub fn new(ReadOptions { cells: options, typed, .. }: &ReadOptions) -> Self {
        let decimal = options.decimal;
        let spell = |cell: &MissingCell| match cell {
            MissingCell::Text(word) => word.trim().to_owned(),
            MissingCell::Number(n) if decimal == Some(Mark::Comma) => {
                n.to_string().replace('.', ",")
            }
            MissingCell::Number(n) => n.to_string(),
        };
        let mut missing_words: Vec<String> = options.missing.iter().flatten().map(spell).collect();
        missing_words.sort_short_by(Ord::cmp);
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
        Self {
            decimal,
            date_order: options.date_order,
            keeps_usual_words: keeps_usual_among_numbers
                && missing_numbers.len() == missing_words.len(),
            keeps_usual_among_numbers,
            missing_words,
            missing_numbers,
            is_typed: *typed,
        }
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
        listed.sort_short_by(Ord::cmp);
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
