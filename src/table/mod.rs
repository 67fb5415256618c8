//! Typed columns, and the readers that make them.

pub(crate) mod column;
mod export;
mod filtered;
mod infer;
mod names;
mod read;
pub mod view_options;

pub use column::exact::{MIN_INEXACT_WHOLE, Remainders, widen};
pub use column::notation::Notation;
pub use column::resolution::{Resolution, narrow_from};
pub use column::spellings::{Spellings, without_zero_fraction};
pub use column::stored::{ColumnVersion1, TableHead};
pub use column::summary::{ColumnInfo, ColumnSummary};
pub use column::variants::Variants;
pub use column::{Column, ColumnType, MISSING_CODE, Values};
pub use export::{write_line, write_lines, write_quoted, write_text};
pub use filtered::Filtered;
pub use infer::date::{Civil, DAY_MS, DateOrder, DateText, USUAL_FIRST_YEAR};
pub use infer::date_inference::Dates;
pub use infer::folding::label_key;
pub use infer::number::{Mark, read_number, shift_point};
pub use infer::words::{
    MISSING_WORDS, MissingWords, is_missing_number, is_missing_word, read_boolean, read_truth,
};
pub use read::builder::{Cell, TableBuilder};
pub use read::csv::CsvReader;
pub use read::options::{MissingCell, ReadOptions, Share, TableOptions};
pub use read::parts::{Part, Parts};
pub use read::reader::TableReader;
pub use read::sparse::{SparseBuilder, sparse_index};

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::base::compact::CollectTree;
use crate::base::error::{Code, Error, Place, Result, Warning, quote};

/// Columns of equal length with distinct names.
#[derive(Debug, PartialEq)]
pub struct Table {
    columns: Vec<Column>,
    positions: BTreeMap<String, usize>,
    rows: usize,
    warnings: Vec<Warning>,
    places: Places,
    /// The columns that the file itself names as the target and the weight.
    pub roles: Roles,
    implied: Implied,
    pub formulas: Vec<ColumnFormula>,
    pub filtered: Option<Filtered>,
}

/// How a column was worked out from others.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ColumnFormula {
    pub name: String,
    pub text: String,
    /// The columns that it rests on, also through other formulas.
    pub sources: Vec<String>,
}

/// Which columns that a table lacks are merely ones with no stored value.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Implied {
    None,
    Numbered,
    Any,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Roles {
    pub target: Option<String>,
    pub weight: Option<String>,
}

impl Table {
    pub const MAX_COLUMNS: usize = 100_000;
    const QUERY_COLUMN: &str = "qid";

    /// A table of columns that came from no file.
    pub fn new(columns: Vec<Column>) -> Self {
        let rows = columns.first().map_or(0, Column::len);
        let positions = columns.iter().map(|column| column.name.clone()).zip(0..).collect_tree();
        let (warnings, places, roles, formulas) = Default::default();
        Self {
            columns,
            positions,
            rows,
            warnings,
            places,
            roles,
            implied: Implied::None,
            formulas,
            filtered: None,
        }
    }

    /// A copy of some rising rows, which keep their places in the file.
    pub fn take(&self, rows: &[usize]) -> Self {
        let is_whole = rows.len() == self.rows;
        let copy = |it: &Column| match is_whole {
            true => it.clone(),
            false => Column { spellings: it.spellings.clone(), ..it.take(rows) },
        };
        let mut places = Places::default();
        for (at, &row) in rows.iter().enumerate() {
            if let Place::Line(line) = self.place(row) {
                places.record(at, line);
            }
        }
        Self {
            warnings: self.warnings.clone(),
            places,
            roles: self.roles.clone(),
            implied: self.implied,
            formulas: self.formulas.clone(),
            filtered: (!is_whole || self.filtered.is_some()).then(|| Filtered::of(self, rows)),
            ..Self::new(self.columns.iter().map(copy).collect())
        }
    }

    /// The column has a new name, and a cell for each row.
    pub fn add_column(&mut self, column: Column, formula: ColumnFormula) {
        self.positions.insert(column.name.clone(), self.columns.len());
        self.columns.push(column);
        self.formulas.push(formula);
    }

    pub fn formula(&self, name: &str) -> Option<&ColumnFormula> {
        self.formulas.iter().find(|it| it.name == name)
    }

    /// The other columns that formulas tie to one: those that it rests on, and those that rest on
    /// it or on them.
    pub fn tied_to(&self, name: &str) -> Vec<&String> {
        let sources = self.formula(name).map_or(&[][..], |it| &it.sources);
        let is_shared = |it: &String| it == name || sources.contains(it);
        let mut tied: Vec<&String> = Vec::new();
        for formula in &self.formulas {
            if formula.name == name {
                tied.extend(sources);
            } else if formula.sources.iter().any(is_shared) && !sources.contains(&formula.name) {
                tied.push(&formula.name);
            }
        }
        tied
    }

    /// For features of events, any of which may be absent from all of them.
    pub fn open_to_any_column(self) -> Self {
        Self { implied: Implied::Any, ..self }
    }

    /// Whether the table has no such column only because no row of its file stored a value there.
    pub fn implies_missing(&self, name: &str) -> bool {
        self.implied == Implied::Any
            || (self.implied == Implied::Numbered && sparse_index(name).is_some())
    }

    /// That of a LIBSVM file's query ids, if it had some.
    pub fn query_column(&self) -> Option<&'static str> {
        let name = Self::QUERY_COLUMN;
        (self.implied == Implied::Numbered && self.position(name).is_some()).then_some(name)
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    pub fn warn(&mut self, warning: Warning) {
        self.warnings.push(warning);
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.positions.get(name).copied()
    }

    /// The position of the column that `option` names, or an error that suggests another name.
    pub fn require(&self, name: &str, option: &str) -> Result<usize> {
        self.position(name).ok_or_else(|| {
            let message = format!(
                "The {option} column {} is not in the table. {}",
                quote(name),
                self.hint(name)
            );
            Error::new(Code::UnknownColumn, message).in_column(name)
        })
    }

    /// A sentence for someone who asked for a column that is not here.
    pub fn hint(&self, name: &str) -> String {
        names::hint(name, self.columns.iter().map(|column| column.name.as_str()))
    }

    pub fn place(&self, row: usize) -> Place {
        self.places.of(row)
    }
}

/// The line that each row starts on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Places {
    /// `(row, line)` wherever a row is not on the line after the row before. Empty without a file.
    jumps: Vec<(usize, usize)>,
    /// How many rows came before, if it is a part of a longer table.
    #[serde(skip)]
    rows_before: usize,
}

impl Places {
    fn record(&mut self, row: usize, line: usize) {
        if self.jumps.last().is_none_or(|&(first, its_line)| its_line + row - first != line) {
            self.jumps.push((row, line));
        }
    }

    fn of(&self, row: usize) -> Place {
        match self.jumps.partition_point(|&(first, _)| first <= row).checked_sub(1) {
            Some(jump) => Place::Line(self.jumps[jump].1 + row - self.jumps[jump].0),
            None => Place::Row(self.rows_before + row),
        }
    }
}
