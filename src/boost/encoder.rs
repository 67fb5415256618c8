//! How a single cell, or a column of any type, becomes a feature.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use super::binding::{Binding, Mapping};
use super::{DatePart, Encoding, Feature};
use crate::error::{Code, Error, Result, quote};
use crate::table::{
    Cell, DateOrder, DateText, Table, Values, is_missing_number, read_boolean, read_number,
    without_zero_fraction,
};

/// From here up, a 32-bit float no longer tells neighbouring whole numbers apart.
pub const EXACT_INTEGERS: f32 = 16_777_216.0;

/// Reads cells as one feature. Missing cells and unseen categories are NaN.
pub struct Encoder {
    feature: Feature,
    /// The codes in the order of their levels' code points.
    sorted_codes: Vec<usize>,
    /// The codes of the levels that spell a number, by that number; `None` where two spell one.
    numbered_levels: OnceLock<BTreeMap<u64, Option<usize>>>,
}

impl Encoder {
    pub fn new(feature: Feature) -> Self {
        let levels = feature.categories().unwrap_or_default();
        let mut sorted_codes: Vec<usize> = (0..levels.len()).collect();
        sorted_codes.sort_unstable_by_key(|&code| (&levels[code], code));
        Self { feature, sorted_codes, numbered_levels: OnceLock::new() }
    }

    fn find_level(&self, levels: &[String], text: &str) -> Option<usize> {
        let exact = |text: &str| {
            let at = self.sorted_codes.binary_search_by(|&code| levels[code].as_str().cmp(text));
            at.ok().map(|at| self.sorted_codes[at])
        };
        let bare = || exact(without_zero_fraction(text.trim()));
        exact(text).or_else(|| exact(text.trim())).or_else(bare).or_else(|| {
            read_boolean(text)?;
            levels.iter().position(|level| level.eq_ignore_ascii_case(text.trim()))
        })
    }

    pub fn cell(&self, cell: Cell) -> Result<f32> {
        let levels = match &self.feature.encoding {
            Encoding::Number | Encoding::Codes => return self.number(cell),
            &Encoding::Date(part, order) => return self.date(cell, part, order),
            Encoding::Levels(levels) => levels,
        };
        let code = match cell {
            Cell::Missing => None,
            Cell::Text(text) => self.find_level(levels, text),
            Cell::Number(number) => self.find_numbered_level(levels, number),
        };
        Ok(code.map_or(f32::NAN, |code| code as f32))
    }

    fn refuse(&self, code: Code, needed: &str, found: &str) -> Error {
        let name = &self.feature.name;
        Error::new(code, format!("Column {} needs {needed}, not {found}.", quote(name)))
            .in_column(name)
    }

    fn date(&self, cell: Cell, part: DatePart, order: Option<DateOrder>) -> Result<f32> {
        let text = match cell {
            Cell::Text(text) if !is_missing_number(text) => text.to_owned(),
            Cell::Number(number) if !number.is_nan() => number.to_string(),
            _ => return Ok(f32::NAN),
        };
        let refuse = |code, needed| self.refuse(code, needed, &quote(&text));
        let date = DateText::read(text.trim())
            .ok_or_else(|| refuse(Code::BadValue, "a date such as 2024-01-31"))?;
        let moment = order.and_then(|order| date.under(order)).or(date.certain());
        let doubt = || {
            refuse(
                Code::AmbiguousInput,
                "a date that shows which part is the day, as 2024-01-31 does",
            )
        };
        Ok(part.of(moment.ok_or_else(doubt)?))
    }

    fn number(&self, cell: Cell) -> Result<f32> {
        let needed = match self.feature.encoding {
            Encoding::Codes => "the codes that XGBoost trained on, as the model lacks their names",
            _ => "a finite number",
        };
        let refuse = |code, found: String| self.refuse(code, needed, &found);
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
        self.find_level(levels, &number.to_string())
            .or_else(|| *self.numbered_levels.get_or_init(by_value).get(&number.to_bits())?)
    }

    /// `2.5` is how a number prints, so it may stand for `2.50`. But `2.50` is a label as it is.
    fn find_spelt_level(&self, levels: &[String], text: &str) -> Option<usize> {
        match read_number(text).filter(|number| number.to_string() == text) {
            Some(number) => self.find_numbered_level(levels, number),
            None => self.find_level(levels, text),
        }
    }

    /// Binds to the table's column of the feature's name, whatever type the reader gave it.
    pub fn bind(&self, table: &Table) -> Result<Binding> {
        let name = &self.feature.name;
        if table.position(name).is_none() && table.implies_missing(name) {
            return Ok(Binding { column: 0, mapping: Mapping::Absent });
        }
        let column = table.position(name).ok_or_else(|| {
            let message =
                format!("The table lacks the column {}. {}", quote(name), table.hint(name));
            Error::new(Code::MissingColumn, message).in_column(name)
        })?;
        self.bind_at(table, column)
    }

    /// The feature's value in every row.
    pub fn read_all(&self, table: &Table) -> Result<Vec<f32>> {
        let mut values = Vec::with_capacity(table.rows());
        self.bind(table)?.read(table, 0..table.rows(), |value| values.push(value));
        Ok(values)
    }

    pub fn bind_at(&self, table: &Table, column: usize) -> Result<Binding> {
        let at_row = |mut error: Error, row: usize| {
            error.message = format!("{} It is at {}.", error.message, table.place(row));
            error.at(table.place(row))
        };
        let source = &table.columns()[column];
        if let Some((part, dates)) = self.feature.part().zip(source.dates.as_ref()) {
            let values = dates.moments.iter().map(|&moment| part.of(moment));
            return Ok(Binding { column, mapping: Mapping::Levels(values.collect()) });
        }
        let mapping = match (&source.values, &self.feature.encoding) {
            (Values::Numbers(numbers) | Values::Sparse { numbers, .. }, Encoding::Date(..)) => {
                let Some(row) = numbers.iter().position(|number| !number.is_nan()) else {
                    return Ok(Binding { column, mapping: Mapping::Absent });
                };
                let found =
                    format!("numbers. Read it with types: {{ {}: 'date' }}", quote(&source.name));
                return Err(at_row(self.refuse(Code::BadValue, "dates", &found), row));
            }
            (Values::Numbers(_) | Values::Sparse { .. }, Encoding::Number | Encoding::Codes) => {
                Mapping::Same
            }
            (Values::Labels { codes, levels }, _) => {
                let value = |(code, level): (u32, &String)| {
                    let first_row = || codes.iter().position(|&c| c == code).unwrap_or(0);
                    self.cell(Cell::Text(level)).map_err(|error| at_row(error, first_row()))
                };
                Mapping::Levels((0..).zip(levels).map(value).collect::<Result<_>>()?)
            }
            (
                Values::Numbers(numbers) | Values::Sparse { numbers, .. },
                Encoding::Levels(levels),
            ) => {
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
