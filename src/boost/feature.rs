//! A model's inputs, and how a column or a single cell becomes one.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use crate::error::{Code, Error, Result, Warning, plural, quote};
use crate::table::{
    Cell, Column, MISSING_CODE, Table, Values, is_missing_number, read_boolean, read_number,
};

/// From here up, a 32-bit float no longer tells neighbouring whole numbers apart.
pub const EXACT_INTEGERS: f32 = 16_777_216.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Feature {
    /// The column that it is read from.
    pub name: String,
    /// A categorical feature's levels, sorted by code point. Its value is a level's position.
    pub categories: Option<Vec<String>>,
}

/// Reads cells as one feature. Missing cells and unseen categories are NaN.
pub struct Encoder {
    feature: Feature,
    /// The codes of the levels that spell a number, by that number; `None` where two spell one.
    numbered_levels: OnceLock<BTreeMap<u64, Option<usize>>>,
}

/// How one table's column gives a feature.
pub struct Binding {
    column: usize,
    mapping: Mapping,
}

enum Mapping {
    Same,
    /// The feature's value for each of the column's levels.
    Levels(Vec<f32>),
    /// The code for each of the column's numbers and words, by its bits.
    Numbers(BTreeMap<u32, f32>),
}

impl Feature {
    /// Its levels are those in `rows`: a tree would send any other an arbitrary way.
    pub fn of(column: &Column, rows: impl Iterator<Item = usize>) -> Self {
        let categories = match &column.values {
            Values::Numbers(_) => None,
            Values::Labels { codes, levels } => {
                let mut is_seen = vec![false; levels.len()];
                for code in rows.map(|row| codes[row]).filter(|&code| code != MISSING_CODE) {
                    is_seen[code as usize] = true;
                }
                let seen = levels.iter().zip(is_seen).filter(|&(_, is_seen)| is_seen);
                Some(seen.map(|(level, _)| level.clone()).collect())
            }
        };
        Self { name: column.name.clone(), categories }
    }
}

impl Encoder {
    pub fn new(feature: Feature) -> Self {
        Self { feature, numbered_levels: OnceLock::new() }
    }

    pub fn cell(&self, cell: Cell) -> Result<f32> {
        let Some(levels) = &self.feature.categories else { return self.number(cell) };
        let code = match cell {
            Cell::Missing => None,
            Cell::Text(text) => find_level(levels, text),
            Cell::Number(number) => self.find_numbered_level(levels, number),
        };
        Ok(code.map_or(f32::NAN, |code| code as f32))
    }

    fn number(&self, cell: Cell) -> Result<f32> {
        let refuse = |code, found: String| {
            let name = &self.feature.name;
            let message = format!("Column {} needs a finite number, not {found}.", quote(name));
            Error::new(code, message).in_column(name)
        };
        let number = match cell {
            Cell::Missing => f64::NAN,
            Cell::Number(number) => number,
            Cell::Text(text) if is_missing_number(text) => f64::NAN,
            Cell::Text(text) => {
                read_number(text).ok_or_else(|| refuse(Code::BadValue, quote(text)))?
            }
        };
        if (number as f32).is_infinite() {
            return Err(refuse(Code::InfiniteValue, format!("{number:e}")));
        }
        Ok(number as f32)
    }

    fn find_numbered_level(&self, levels: &[String], number: f64) -> Option<usize> {
        let by_value = || codes_by_number(levels, f64::to_bits);
        if number.is_nan() {
            return None;
        }
        find_level(levels, &number.to_string())
            .or_else(|| *self.numbered_levels.get_or_init(by_value).get(&number.to_bits())?)
    }

    /// `2.5` is how a number prints, so it may stand for `2.50`. But `2.50` is a label as it is.
    fn find_spelt_level(&self, levels: &[String], text: &str) -> Option<usize> {
        match read_number(text).filter(|number| number.to_string() == text) {
            Some(number) => self.find_numbered_level(levels, number),
            None => find_level(levels, text),
        }
    }

    /// Binds to the table's column of the feature's name, whatever type the reader gave it.
    pub fn bind(&self, table: &Table) -> Result<Binding> {
        let name = &self.feature.name;
        let column = table.position(name).ok_or_else(|| {
            let message =
                format!("The table lacks the column {}. {}", quote(name), table.hint(name));
            Error::new(Code::MissingColumn, message).in_column(name)
        })?;
        self.bind_at(table, column)
    }

    pub fn bind_at(&self, table: &Table, column: usize) -> Result<Binding> {
        let at_row = |mut error: Error, row: usize| {
            error.message = format!("{} It is at {}.", error.message, table.place(row));
            error.at(table.place(row))
        };
        let mapping = match (&table.columns()[column].values, &self.feature.categories) {
            (Values::Numbers(_), None) => Mapping::Same,
            (Values::Labels { codes, levels }, _) => {
                let value = |(code, level): (u32, &String)| {
                    let first_row = || codes.iter().position(|&c| c == code).unwrap_or(0);
                    self.cell(Cell::Text(level)).map_err(|error| at_row(error, first_row()))
                };
                Mapping::Levels((0..).zip(levels).map(value).collect::<Result<_>>()?)
            }
            (Values::Numbers(numbers), Some(levels)) => {
                let by_float = codes_by_number(levels, |value| (value as f32).to_bits().into());
                let code = |(bits, texts): (u32, Vec<String>)| {
                    let number = f32::from_bits(bits);
                    let found = match &texts[..] {
                        [first, others @ ..] => {
                            let code = self.find_spelt_level(levels, first);
                            let agrees =
                                |text: &String| self.find_spelt_level(levels, text) == code;
                            others.iter().all(agrees).then_some(code)
                        }
                        // With no spelling, only an exact value that no two levels share will do.
                        [] if number.abs() < EXACT_INTEGERS => {
                            by_float.get(&bits.into()).map_or(Some(None), |code| code.map(Some))
                        }
                        [] => None,
                    };
                    let code = found.ok_or_else(|| {
                        let row = numbers.iter().position(|number| number.to_bits() == bits);
                        at_row(lost_labels(&self.feature.name), row.unwrap_or(0))
                    })?;
                    Ok((bits, code.map_or(f32::NAN, |code| code as f32)))
                };
                let texts = table.columns()[column].spellings.texts(numbers);
                Mapping::Numbers(texts.into_iter().map(code).collect::<Result<_>>()?)
            }
        };
        Ok(Binding { column, mapping })
    }
}

pub fn lost_labels(name: &str) -> Error {
    let name_quoted = quote(name);
    let message = format!(
        "Column {name_quoted} stands for labels, but was read as numbers, and one has lost digits \
         or a spelling that tells it from another. Read it with types: {{ {name_quoted}: \
         'category' }}."
    );
    Error::new(Code::AmbiguousInput, message).in_column(name)
}

/// The codes of the levels that spell a number, by its `key`; `None` where two have one key.
fn codes_by_number(levels: &[String], key: fn(f64) -> u64) -> BTreeMap<u64, Option<usize>> {
    let mut codes = BTreeMap::new();
    for (code, level) in levels.iter().enumerate() {
        if let Some(value) = read_number(level) {
            codes.entry(key(value)).and_modify(|code| *code = None).or_insert(Some(code));
        }
    }
    codes
}

fn find_level(levels: &[String], text: &str) -> Option<usize> {
    let exact = |text: &str| levels.binary_search_by(|level| level.as_str().cmp(text)).ok();
    exact(text).or_else(|| exact(text.trim())).or_else(|| {
        read_boolean(text)?;
        levels.iter().position(|level| level.eq_ignore_ascii_case(text.trim()))
    })
}

impl Binding {
    /// Calls `put` with the feature's value in each of `rows`.
    pub fn read(&self, table: &Table, rows: impl Iterator<Item = usize>, put: impl FnMut(f32)) {
        match (&table.columns()[self.column].values, &self.mapping) {
            (Values::Labels { codes, .. }, Mapping::Levels(values)) => {
                rows.map(|row| *values.get(codes[row] as usize).unwrap_or(&f32::NAN)).for_each(put);
            }
            (Values::Numbers(numbers), Mapping::Numbers(codes)) => {
                rows.map(|row| *codes.get(&numbers[row].to_bits()).unwrap_or(&f32::NAN))
                    .for_each(put);
            }
            (Values::Numbers(numbers), _) => rows.map(|row| numbers[row]).for_each(put),
            (Values::Labels { .. }, _) => unreachable!("labels are bound by their levels"),
        }
    }

    /// The rows whose cell is present, but is no level of the feature.
    pub fn unseen_rows(&self, table: &Table) -> Vec<usize> {
        let column = &table.columns()[self.column];
        let mut unseen = Vec::new();
        if !matches!(self.mapping, Mapping::Same) {
            let mut row = 0;
            self.read(table, 0..table.rows(), |value| {
                if value.is_nan() && !column.is_blank(row) {
                    unseen.push(row);
                }
                row += 1;
            });
        }
        unseen
    }

    pub fn unseen_warning(&self, table: &Table) -> Option<Warning> {
        let unseen = self.unseen_rows(table);
        let place = table.place(*unseen.first()?);
        let name = &table.columns()[self.column].name;
        let message = format!(
            "Column {} has categories that training never saw in {}, first at {place}. They count \
             as missing.",
            quote(name),
            plural(unseen.len(), "row"),
        );
        Some(
            Warning::new("unseen-category", message)
                .in_column(name)
                .at(place)
                .counting(unseen.len()),
        )
    }
}
