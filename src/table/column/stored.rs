//! A table as a snapshot holds it, and the checks that one passes on its way back.

use serde::{Deserialize, Serialize};

use crate::base::error::Warning;
use crate::table::{
    Column, ColumnType, Dates, Implied, MISSING_CODE, Places, Roles, Spellings, Table, Values,
};

/// Rows and lines beyond this fit no wasm memory.
const MAX_ROWS: usize = 1 << 30;

/// In milliseconds from 1970: JavaScript's own range.
const FURTHEST_MOMENT: f64 = 8.64e15;

/// All of a table but its columns.
#[derive(Serialize, Deserialize)]
pub struct TableHead {
    rows: usize,
    warnings: Vec<Warning>,
    places: Places,
    roles: Roles,
    implied: Implied,
}

/// A column as the first version stored it, with its numbers rounded to floats.
#[derive(Serialize, Deserialize)]
pub struct ColumnVersion1 {
    name: String,
    kind: ColumnType,
    values: Values,
    spellings: Spellings,
    dates: Option<Dates>,
}

impl From<ColumnVersion1> for Column {
    fn from(ColumnVersion1 { name, kind, values, spellings, dates }: ColumnVersion1) -> Self {
        Self { spellings, dates, ..Self::new(name, kind, values) }
    }
}

impl Table {
    pub fn head(&self) -> TableHead {
        let Self { rows, warnings, places, roles, implied, .. } = self;
        let (warnings, places, roles) = (warnings.clone(), places.clone(), roles.clone());
        TableHead { rows: *rows, warnings, places, roles, implied: *implied }
    }

    /// `None` if the parts make no table. Each column must have passed [`Column::is_sound`].
    pub fn assemble(head: TableHead, columns: Vec<Column>) -> Option<Self> {
        let TableHead { rows, warnings, places, roles, implied } = head;
        let table = Self { rows, warnings, places, roles, implied, ..Self::new(columns) };
        let jumps = &table.places.jumps;
        let is_sound = rows <= MAX_ROWS
            && table.positions.len() == table.columns.len()
            && table.columns.iter().all(|column| column.len() == rows)
            && jumps.is_sorted()
            && jumps.iter().all(|&(row, line)| row.max(line) <= MAX_ROWS);
        is_sound.then_some(table)
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        let columns: usize = self.columns.iter().map(Column::bytes).sum();
        let sources = self.filtered.as_ref().map_or(0, |it| 4 * it.source_rows.len());
        columns + sources + size_of_val(self.places.jumps.as_slice())
    }
}

impl Column {
    pub fn bytes(&self) -> usize {
        let values = match &self.values {
            Values::Numbers(numbers) => 4 * numbers.len(),
            Values::Sparse { rows, .. } => 8 * rows.len(),
            // Sizes are those of wasm, so that they are the same on every build.
            Values::Labels { codes, levels } => {
                4 * codes.len() + levels.iter().map(|level| 12 + level.len()).sum::<usize>()
            }
        };
        let moments = self.dates.as_ref().map_or(0, |dates| 8 * dates.moments.len());
        let remainders = self.remainders.as_ref().map_or(0, |it| it.bytes());
        let texts = self.spellings.bytes() + self.variants.as_ref().map_or(0, |it| it.bytes());
        128 + 2 * self.name.len() + values + moments + remainders + texts
    }

    /// Whether it keeps every promise that a reader's columns keep.
    pub fn is_sound(&self) -> bool {
        let is_date = self.kind == ColumnType::Date;
        let holds_numbers = self.kind == ColumnType::Number;
        let values_are_sound = match &self.values {
            Values::Numbers(numbers) => holds_numbers && !numbers.iter().any(|it| it.is_infinite()),
            Values::Sparse { rows, numbers, length } => {
                holds_numbers
                    && rows.len() == numbers.len()
                    && rows.is_sorted_by(|a, b| a < b)
                    && rows.last().is_none_or(|&last| (last as usize) < *length)
                    && numbers.iter().all(|number| number.is_finite())
            }
            Values::Labels { codes, levels } => {
                let is_moment = |it: &f64| it.is_nan() || it.abs() <= FURTHEST_MOMENT;
                !holds_numbers
                    && (self.kind != ColumnType::Category || levels.len() <= Self::MAX_LEVELS)
                    && levels.is_sorted_by(|a, b| a < b)
                    && codes.iter().all(|&it| it == MISSING_CODE || (it as usize) < levels.len())
                    && self.dates.as_ref().is_none_or(|dates| {
                        dates.moments.len() == levels.len() && dates.moments.iter().all(is_moment)
                    })
            }
        };
        values_are_sound
            && is_date == self.dates.is_some()
            && self.resolution.offset.abs() <= f32::MAX.into()
            && self.remainders.as_ref().is_none_or(|it| it.fit(self.floats()))
            && self.variants.as_ref().is_none_or(|it| it.fit(self.len()))
    }
}
