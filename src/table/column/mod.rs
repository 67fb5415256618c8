//! One typed column.

pub(crate) mod access;
pub(crate) mod dictionary;
pub(crate) mod exact;
pub(crate) mod notation;
pub(crate) mod resolution;
pub(crate) mod spellings;
pub(crate) mod stored;
pub(crate) mod summary;
pub(crate) mod variants;

use serde::{Deserialize, Serialize};

use crate::base::string_enum::string_enum;

use super::{Dates, Notation, Remainders, Resolution, Spellings, Variants};

/// Stands for a missing cell among a column's codes.
pub const MISSING_CODE: u32 = u32::MAX;

string_enum! {
    /// `'text'` is labels that rarely repeat, or too many for a category. Training reads its words.
    pub enum ColumnType {
        Number = "number",
        /// Labels that repeat; at most [`Column::MAX_LEVELS`] of them.
        Category = "category",
        /// Labels that each stand for a moment.
        Date = "date",
        /// Identifiers and prose.
        Text = "text",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Values {
    /// Finite, or NaN where missing. These are what trees compare: see [`Column::exact`].
    /// A NaN's payload is for [`Spellings`] alone.
    Numbers(Vec<f32>),
    /// Indices into `levels`, which are distinct and sorted by code point, or [`MISSING_CODE`].
    Labels { codes: Vec<u32>, levels: Vec<String> },
    /// Finite `numbers` for the rising `rows` that have one. The rest of `length` are missing.
    Sparse { rows: Vec<u32>, numbers: Vec<f32>, length: usize },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Column {
    pub name: String,
    pub kind: ColumnType,
    pub values: Values,
    /// Empty in a column of labels.
    pub spellings: Spellings,
    /// Only in a column of dates.
    pub dates: Option<Dates>,
    /// `None` where each float stands for its shortest decimal.
    pub remainders: Option<Box<Remainders>>,
    pub resolution: Resolution,
    pub variants: Option<Box<Variants>>,
    pub notation: Notation,
}

impl Column {
    /// One 16-bit bin is kept for missing values.
    pub const MAX_LEVELS: usize = u16::MAX as usize;

    /// With fewer cells, labels may be distinct by chance, and so are never taken for text.
    pub const MIN_TEXT_CELLS: usize = 100;

    pub fn new(name: String, kind: ColumnType, values: Values) -> Self {
        let (spellings, dates, remainders, resolution, variants, notation) = Default::default();
        Self { name, kind, values, spellings, dates, remainders, resolution, variants, notation }
    }

    /// The same column with only some of its rows.
    pub fn select(self, rows: &[u32]) -> Self {
        let rows = rows.iter().map(|&row| row as usize);
        let variants = self.variants.as_ref().map(|it| it.pick(rows.clone()));
        let positions = rows.clone().map(|row| self.position(row).unwrap_or(usize::MAX));
        let remainders = self.remainders.as_ref().map(|it| it.pick(self.floats(), positions));
        let values = match self.values {
            Values::Numbers(numbers) => Values::Numbers(rows.map(|row| numbers[row]).collect()),
            Values::Labels { codes, levels } => {
                Values::Labels { codes: rows.map(|row| codes[row]).collect(), levels }
            }
            Values::Sparse { rows: stored, numbers, .. } => {
                let value =
                    |row| stored.binary_search(&(row as u32)).map_or(f32::NAN, |at| numbers[at]);
                Values::Numbers(rows.map(value).collect())
            }
        };
        Self { values, variants, remainders, ..self }
    }

    pub fn len(&self) -> usize {
        match &self.values {
            Values::Numbers(numbers) => numbers.len(),
            Values::Labels { codes, .. } => codes.len(),
            Values::Sparse { length, .. } => *length,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline(always)]
    pub fn is_missing(&self, row: usize) -> bool {
        match &self.values {
            Values::Numbers(numbers) => numbers[row].is_nan(),
            Values::Labels { .. } if self.dates.is_some() => self.moment(row).is_nan(),
            Values::Labels { codes, .. } => codes[row] == MISSING_CODE,
            Values::Sparse { rows, .. } => is_absent(rows, row),
        }
    }

    /// Whether the cell would be missing among labels too, as a word among numbers would not.
    pub fn is_blank(&self, row: usize) -> bool {
        match &self.values {
            Values::Numbers(numbers) => Spellings::is_blank(numbers[row]),
            _ => self.is_missing(row),
        }
    }

    /// In a column of dates, a row's milliseconds since 1970. Otherwise NaN.
    pub fn moment(&self, row: usize) -> f64 {
        match (&self.values, &self.dates) {
            (Values::Labels { codes, .. }, Some(dates)) => {
                *dates.moments.get(codes[row] as usize).unwrap_or(&f64::NAN)
            }
            _ => f64::NAN,
        }
    }

    #[inline(never)]
    pub fn missing(&self) -> usize {
        match &self.values {
            Values::Numbers(numbers) => numbers.iter().filter(|it| it.is_nan()).count(),
            Values::Labels { codes, .. } if self.dates.is_none() => {
                codes.iter().filter(|&&code| code == MISSING_CODE).count()
            }
            Values::Sparse { rows, length, .. } => length - rows.len(),
            _ => (0..self.len()).filter(|&row| self.is_missing(row)).count(),
        }
    }
}

/// Apart from `is_missing`, which is inlined into loops over dense columns.
#[inline(never)]
fn is_absent(stored_rows: &[u32], row: usize) -> bool {
    stored_rows.binary_search(&(row as u32)).is_err()
}
