//! How a single cell, or a column of any type, becomes a feature.

use std::collections::{BTreeMap, BTreeSet};

use super::binding::{Binding, Mapping, UNSEEN, is_unseen};
use super::cuts::{flush_to_zero, narrow_between};
use super::level_index::LevelIndex;
use crate::base::compact::CollectTree;
use crate::base::error::{Code, Error, Result, Warning, WarningCode, quote};
use crate::model::{DatePart, Encoding, Feature};
pub use crate::table::MIN_INEXACT_WHOLE as EXACT_INTEGERS;
use crate::table::{
    Cell, Column, DAY_MS, DateOrder, DateText, Mark, Resolution, Table, USUAL_FIRST_YEAR, Values,
    is_missing_number, is_missing_word, narrow_from, shift_point,
};

/// Reads cells as one feature. Missing cells are NaN, and so is [`UNSEEN`].
pub struct Encoder {
    feature: Feature,
    levels: LevelIndex,
    missing_numbers: Vec<f64>,
    /// Those of its formula, if it has one.
    pub(crate) operands: Vec<Encoder>,
}

/// An error, with the first row that has it.
type AtRow<T> = std::result::Result<T, (Error, usize)>;

impl Encoder {
    pub fn new(mut feature: Feature) -> Self {
        let levels = match &mut feature.encoding {
            Encoding::Levels(levels) => std::mem::take(levels),
            _ => Vec::new(),
        };
        let levels = LevelIndex::new(levels, feature.notation.is_case_sensitive);
        let mut operands = Vec::new();
        for operand in feature.formula.iter().flat_map(|it| &it.operands) {
            operands.push(Self::new(operand.clone()));
        }
        Self { levels, missing_numbers: feature.notation.missing_numbers(), operands, feature }
    }

    /// Its formula's value, if it has one. `cells` start with those of the operands.
    pub fn formula_value(&self, cells: &[Cell]) -> Result<Option<f64>> {
        let Some(formula) = &self.feature.formula else { return Ok(None) };
        let mut slots = Vec::new();
        for (at, operand) in self.operands.iter().enumerate() {
            let cell = cells.get(at).copied().unwrap_or(Cell::Missing);
            slots.push(operand.exact(cell, operand.cell(cell)?));
        }
        Ok(Some(formula.value(&mut slots)))
    }

    /// Its formula's value in each row. There are none without one.
    pub fn formula_values(&self, table: &Table) -> Result<Vec<f64>> {
        let Some(formula) = &self.feature.formula else { return Ok(Vec::new()) };
        let mut operands = Vec::new();
        for operand in &self.operands {
            operands.push(operand.read_exactly(table)?);
        }
        let (mut slots, mut values) = (Vec::new(), Vec::with_capacity(table.rows()));
        for row in 0..table.rows() {
            slots.clear();
            operands.iter().for_each(|it| slots.push(it[row]));
            values.push(formula.value(&mut slots));
        }
        Ok(values)
    }

    /// What a cell with this feature's `value` is to a formula, which must not lose the digits
    /// that tell two moments or two large numbers apart.
    pub fn exact(&self, cell: Cell, value: f32) -> f64 {
        let found = match (cell, &self.feature.encoding) {
            _ if is_unseen(value) => return 1.0,
            (Cell::Number(number), _) => Some(number),
            (Cell::Text(text), &Encoding::Date(_, order)) => {
                self.moment(text, order).ok().map(|it| it / DAY_MS)
            }
            (Cell::Text(text), _) => self.feature.notation.read_number(text),
            (Cell::Missing, _) => None,
        };
        found.filter(|&it| it as f32 == value && self.is_continuous()).unwrap_or(value.into())
    }

    fn is_continuous(&self) -> bool {
        matches!(self.feature.encoding, Encoding::Number | Encoding::Date(DatePart::Time, _))
    }

    /// [`Encoder::exact`] in every row.
    pub fn read_exactly(&self, table: &Table) -> Result<Vec<f64>> {
        let column = table.position(&self.feature.name).map(|at| &table.columns()[at]);
        let mut values = Vec::with_capacity(table.rows());
        for (row, value) in self.read_all(table)?.into_iter().enumerate() {
            let cell = column.map_or(Cell::Missing, |column| match column.moment(row) / DAY_MS {
                days if days as f32 == value => Cell::Number(days),
                _ => column.cell(row),
            });
            values.push(self.exact(cell, value));
        }
        Ok(values)
    }

    pub fn cell(&self, cell: Cell) -> Result<f32> {
        let printed;
        let text = match cell {
            // Those are computed once the row's other features are known.
            _ if self.feature.is_words() || self.feature.derived().is_some() => {
                return Ok(f32::NAN);
            }
            Cell::Missing => return Ok(f32::NAN),
            Cell::Number(number) if self.takes_numbers() => return self.number(number),
            Cell::Number(number) if self.is_missing(number) => return Ok(f32::NAN),
            Cell::Number(number) => {
                printed = (number + 0.0).to_string();
                &printed
            }
            Cell::Text(text) => text,
        };
        match self.feature.encoding {
            Encoding::Levels(_) => Ok(self.level(text)),
            _ if is_missing_number(text) || self.lists_as_missing(text) => Ok(f32::NAN),
            Encoding::Date(part, order) => Ok(part.of(self.moment(text, order)?)),
            _ => match self.feature.notation.read_number(text) {
                Some(number) => self.number(number),
                None if self.feature.is_empty => Ok(f32::NAN),
                None => Err(self.refuse_number(Code::BadValue, &quote(text))),
            },
        }
    }

    fn takes_numbers(&self) -> bool {
        matches!(self.feature.encoding, Encoding::Number | Encoding::Codes)
    }

    fn is_missing(&self, number: f64) -> bool {
        // A cell of a Float32Array has the float nearest to what was meant.
        let is_it =
            |&it: &f64| it == number || (it.fract() != 0.0 && f64::from(it as f32) == number);
        number.is_nan() || self.missing_numbers.iter().any(is_it)
    }

    fn lists_as_missing(&self, text: &str) -> bool {
        let notation = &self.feature.notation;
        notation.lists_as_missing(text)
            || (!self.missing_numbers.is_empty()
                && notation.read_number(text).is_some_and(|it| self.is_missing(it)))
    }

    fn level(&self, text: &str) -> f32 {
        match self.levels.exactly(text).or_else(|| self.levels.exactly(text.trim())) {
            Some(code) => code as f32,
            None if text.is_empty() || self.lists_as_missing(text) => f32::NAN,
            None => match self.levels.loosely(text) {
                Some(code) => code as f32,
                None if is_missing_word(text) || self.feature.is_open => f32::NAN,
                None => UNSEEN,
            },
        }
    }

    fn refuse(&self, code: Code, needed: &str, found: &str) -> Error {
        let name = &self.feature.name;
        Error::new(code, format!("Column {} needs {needed}, not {found}.", quote(name)))
            .in_column(name)
    }

    /// For a feature that is a model's offset.
    pub fn missing_offset(&self) -> Error {
        self.refuse(Code::BadValue, "a number, as it is the offset", "a gap")
    }

    fn refuse_number(&self, code: Code, found: &str) -> Error {
        let needed = match self.feature.encoding {
            Encoding::Codes => "the codes that the model was trained on, as it lacks their names",
            _ => "a finite number",
        };
        self.refuse(code, needed, found)
    }

    fn moment(&self, text: &str, order: Option<DateOrder>) -> Result<f64> {
        let refuse = |code, needed| self.refuse(code, needed, &quote(text));
        let first_year = self.feature.notation.first_year.map_or(USUAL_FIRST_YEAR, i64::from);
        let date = DateText::read_from(text.trim(), first_year)
            .ok_or_else(|| refuse(Code::BadValue, "a date such as 2024-01-31"))?;
        let moment = order.and_then(|order| date.under(order)).or(date.certain());
        let doubt = || {
            refuse(
                Code::AmbiguousInput,
                "a date that shows which part is the day, as 2024-01-31 does",
            )
        };
        moment.ok_or_else(doubt)
    }

    fn number(&self, number: f64) -> Result<f32> {
        let cuts = &self.feature.cuts;
        let number = if cuts.is_empty() { number } else { flush_to_zero(number) };
        if self.is_missing(number) {
            return Ok(f32::NAN);
        }
        if (number as f32).is_infinite() {
            let found = if number.is_finite() { "one over 3.4e38 in size" } else { "infinity" };
            return Err(self.refuse_number(Code::InfiniteValue, found));
        }
        Ok(if cuts.is_empty() {
            narrow_from(self.feature.offset, number)
        } else {
            narrow_between(cuts, number)
        })
    }

    /// Binds to the table's column of the feature's name, whatever type the reader gave it.
    pub fn bind(&self, table: &Table) -> Result<Binding> {
        let name = &self.feature.name;
        if self.feature.formula.is_some() {
            let mut values = Vec::with_capacity(table.rows());
            for value in self.formula_values(table)? {
                values.push(self.number(value)?);
            }
            return Ok(Binding { column: 0, mapping: Mapping::Rows(values) });
        }
        if self.feature.derived().is_some()
            || self.feature.is_placeholder()
            || (table.position(name).is_none() && table.implies_missing(name))
        {
            return Ok(Binding::ABSENT);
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
        self.bind(table)?.append(table, 0..table.rows(), &mut values);
        Ok(values)
    }

    pub fn bind_at(&self, table: &Table, column: usize) -> Result<Binding> {
        let source = &table.columns()[column];
        let mapping = match &source.values {
            _ if self.feature.is_words() => Ok(Mapping::Text),
            Values::Labels { codes, levels } => self.map_labels(source, codes, levels),
            _ if self.takes_numbers() => self.map_numbers(source),
            _ => self.map_numbers_as_text(source),
        };
        let mapping = mapping.map_err(|(error, row)| error.naming(table.place(row)))?;
        Ok(Binding { column, mapping })
    }

    fn map_labels(&self, source: &Column, codes: &[u32], levels: &[String]) -> AtRow<Mapping> {
        let value = |(code, level): (usize, &String)| match self
            .feature
            .part()
            .zip(source.dates.as_ref())
        {
            Some(_) if self.lists_as_missing(level) => Ok(f32::NAN),
            Some((part, dates)) => {
                let own = part.of(dates.moments[code]);
                // Which century a year is in must not depend on the other rows.
                let is_alike = source.notation.first_year == self.feature.notation.first_year;
                Ok(if is_alike {
                    own
                } else {
                    self.moment(level, dates.order).map_or(own, |it| part.of(it))
                })
            }
            None => self.cell(Cell::Text(level)).map_err(|error| {
                (error, codes.iter().position(|&it| it as usize == code).unwrap_or(0))
            }),
        };
        let values: Vec<f32> = levels.iter().enumerate().map(value).collect::<AtRow<_>>()?;
        let of_row = |row: usize| *values.get(codes[row] as usize).unwrap_or(&f32::NAN);
        Ok(match self.with_variants(source, of_row) {
            Some(rows) => Mapping::Rows(rows),
            None => Mapping::Levels(values),
        })
    }

    /// Every row's value, if some cells' own text is another level than `of_row` says.
    fn with_variants(&self, source: &Column, of_row: impl Fn(usize) -> f32) -> Option<Vec<f32>> {
        let variants = source.variants.as_ref().filter(|_| self.feature.categories().is_some())?;
        let read = |text: &String| self.cell(Cell::Text(text)).unwrap_or(f32::NAN);
        let (gap, own) = (read(&variants.gap), Vec::from_iter(variants.texts.iter().map(read)));
        let usual = |row| if source.is_blank(row) { gap } else { of_row(row) };
        let changes = |&(row, text): &(usize, usize)| own[text].to_bits() != usual(row).to_bits();
        if gap.is_nan() && !variants.cells().any(|cell| changes(&cell)) {
            return None;
        }
        let mut values: Vec<f32> = (0..source.len()).map(usual).collect();
        variants.cells().for_each(|(row, text)| values[row] = own[text]);
        Some(values)
    }

    fn map_numbers(&self, source: &Column) -> AtRow<Mapping> {
        let Feature { notation, offset, cuts, .. } = &self.feature;
        let is_misread = notation.decimal == Some(Mark::Comma)
            && source.variants.as_ref().is_some_and(|it| it.has_guessed_mark);
        let is_listed = |&number: &f64| source.floats().contains(&(number as f32));
        let is_plain = *offset == 0.0
            && cuts.is_empty()
            && !is_misread
            && !self.missing_numbers.iter().any(is_listed);
        if is_plain && !(notation.is_yes_no && source.spellings.has_words()) {
            return Ok(Mapping::Same);
        }
        let value = |row| match (source.written(row), source.exact(row)) {
            // The table has warned of its stray words.
            (Some(word), number) if number.is_nan() => {
                Ok(self.cell(Cell::Text(word)).unwrap_or(f32::NAN))
            }
            (Some(text), _) if is_misread => self.cell(Cell::Text(text)),
            (_, number) if is_misread && number.fract().abs() > 0.0 => {
                self.number(shift_point(number, 3))
            }
            (_, number) => self.number(number),
        };
        let rows = (0..source.len()).map(|row| value(row).map_err(|error| (error, row)));
        rows.collect::<AtRow<_>>().map(Mapping::Rows)
    }

    /// For labels or dates that a table took for numbers.
    fn map_numbers_as_text(&self, source: &Column) -> AtRow<Mapping> {
        let value = |number: f64, texts: &[String]| {
            let lost = || Err(lost_labels(&self.feature.name));
            let Some((first, others)) = texts.split_first() else {
                // With no spelling, only an exact value that no two levels share will do.
                let is_rounded = source.has_lost_digits() && number.abs() >= EXACT_INTEGERS.into();
                let is_shared = self.levels.by_number(number) == Some(None);
                return if is_rounded || is_shared {
                    lost()
                } else {
                    self.cell(Cell::Number(number))
                };
            };
            let value = self.cell(Cell::Text(first))?;
            let agrees = |text: &String| {
                self.cell(Cell::Text(text)).is_ok_and(|it| it.to_bits() == value.to_bits())
            };
            if others.iter().all(agrees) { Ok(value) } else { lost() }
        };
        let variants: BTreeSet<&String> =
            source.variants.iter().flat_map(|it| &it.texts).collect_tree();
        let mut by_bits = BTreeMap::new();
        for (bits, mut texts) in source.number_texts() {
            // Variants are read again, each by its own text.
            if texts.iter().all(|text| variants.contains(text)) {
                texts.truncate(1);
            } else {
                texts.retain(|text| !variants.contains(text));
            }
            let first_row = || (0..source.len()).find(|&row| source.exact(row).to_bits() == bits);
            let found = value(f64::from_bits(bits), &texts);
            by_bits.insert(bits, found.map_err(|error| (error, first_row().unwrap_or(0)))?);
        }
        let of_row = |row| match (source.exact(row), source.spellings.word(source.number(row))) {
            (_, Some(word)) => self.cell(Cell::Text(word)).unwrap_or(f32::NAN),
            (number, None) => by_bits.get(&number.to_bits()).copied().unwrap_or(f32::NAN),
        };
        let plain = || (0..source.len()).map(of_row).collect();
        Ok(Mapping::Rows(self.with_variants(source, of_row).unwrap_or_else(plain)))
    }
}

pub fn bind_all(features: &[Feature], table: &Table) -> Result<Vec<Binding>> {
    features.iter().map(|feature| Encoder::new(feature.clone()).bind(table)).collect()
}

pub fn lost_labels(name: &str) -> Error {
    let name_quoted = quote(name);
    let message = format!(
        "Column {name_quoted} stands for labels, but was read as numbers, and one has lost digits \
         or a spelling that tells it from another."
    );
    let advice = format!("Read it with types: {{ {name_quoted}: 'category' }}.");
    Error::new(Code::AmbiguousInput, message).in_column(name).advising("types=category", &advice)
}

/// Says so where training cannot tell a column's numbers apart, or shifts them so that it can.
pub fn explain_merging(column: &Column) -> Option<Warning> {
    let (name, Resolution { offset, merged }) = (quote(&column.name), column.resolution);
    let (code, message) = match merged {
        None if offset != 0.0 => (
            WarningCode::ShiftedNumbers,
            format!(
                "Column {name} has numbers too close for trees, which compare about 7 \
                 digits, so the model subtracts {offset} first. To predict in XGBoost, \
                 subtract it there too."
            ),
        ),
        Some([low, high]) => (
            WarningCode::RoundedNumbers,
            format!(
                "Training cannot tell {low} from {high} in column {name}: trees compare about 7 \
             digits, and its values spread over more. If such differences matter, give them a \
             column of their own."
            ),
        ),
        None => return None,
    };
    Some(Warning::new(code, message).in_column(&column.name))
}
