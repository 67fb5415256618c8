//! Reading a feature from one table.

use crate::base::error::{Warning, WarningCode, plural, quote};
use crate::table::{Cell, Table, Values};

/// The value of a cell that is present, but is no level of the feature. Like a gap, it is NaN.
pub const UNSEEN: f32 = f32::from_bits(0x7fe0_0000);

pub fn is_unseen(value: f32) -> bool {
    value.to_bits() == UNSEEN.to_bits()
}

/// What the trees take for a value, in a feature with this code for new categories, if any.
pub fn with_unseen_code(value: f32, code: Option<u32>) -> f32 {
    code.filter(|_| is_unseen(value)).map_or(value, |code| code as f32)
}

/// How one table's column gives a feature.
pub struct Binding {
    pub(crate) column: usize,
    pub(crate) mapping: Mapping,
}

pub(crate) enum Mapping {
    Same,
    /// The feature's value for each of the column's levels.
    Levels(Vec<f32>),
    /// The value in each row.
    Rows(Vec<f32>),
    /// Its values are computed from the cells' text. Reading it tells only where there is a gap.
    Text,
    /// There is no such column, and every row is missing.
    Absent,
}

impl Binding {
    pub const ABSENT: Self = Self { column: 0, mapping: Mapping::Absent };

    /// Calls `put` with the feature's value in each of `rows`.
    pub fn read(&self, table: &Table, rows: impl Iterator<Item = usize>, put: impl FnMut(f32)) {
        if matches!(self.mapping, Mapping::Absent) {
            return rows.map(|_| f32::NAN).for_each(put);
        }
        match (&table.columns()[self.column].values, &self.mapping) {
            (_, Mapping::Text) => {
                let column = &table.columns()[self.column];
                rows.map(|row| if column.is_blank(row) { f32::NAN } else { 0.0 }).for_each(put);
            }
            (Values::Labels { codes, .. }, Mapping::Levels(values)) => {
                rows.map(|row| *values.get(codes[row] as usize).unwrap_or(&f32::NAN)).for_each(put);
            }
            (_, Mapping::Rows(numbers)) | (Values::Numbers(numbers), _) => {
                rows.map(|row| numbers[row]).for_each(put)
            }
            (Values::Sparse { rows: stored, numbers, .. }, _) => {
                // Rows mostly come in order, so the last search's answer mostly still holds.
                let mut at = 0;
                let find = |row: u32| {
                    if stored.get(at).is_some_and(|&next| next < row)
                        || (at > 0 && stored[at - 1] >= row)
                    {
                        at = stored.partition_point(|&it| it < row);
                    }
                    if stored.get(at) == Some(&row) { numbers[at] } else { f32::NAN }
                };
                rows.map(|row| row as u32).map(find).for_each(put);
            }
            (Values::Labels { .. }, _) => unreachable!("labels are bound by their levels"),
        }
    }

    /// Adds the feature's value in each of `rows` to `values`.
    #[inline(never)]
    pub fn append(&self, table: &Table, rows: impl Iterator<Item = usize>, values: &mut Vec<f32>) {
        match self.in_place(table) {
            Some(numbers) => values.extend(rows.map(|row| numbers[row])),
            None => self.read(table, rows, |value| values.push(value)),
        }
    }

    /// The feature's value in every row, if they are stored as they are.
    fn in_place<'a>(&'a self, table: &'a Table) -> Option<&'a [f32]> {
        match (&self.mapping, &table.columns().get(self.column)?.values) {
            (Mapping::Rows(numbers), _) | (Mapping::Same, Values::Numbers(numbers)) => {
                Some(numbers)
            }
            _ => None,
        }
    }

    pub fn cell<'a>(&self, table: &'a Table, row: usize) -> Cell<'a> {
        if matches!(self.mapping, Mapping::Absent) {
            return Cell::Missing;
        }
        let column = &table.columns()[self.column];
        // A table with few words among its numbers keeps them apart.
        column.written(row).map_or_else(|| column.cell(row), Cell::Text)
    }

    /// For a sparse column, the rows that have a value, in rising order, and those values.
    pub fn stored<'a>(&self, table: &'a Table) -> Option<(&'a [u32], &'a [f32])> {
        match (&table.columns()[self.column].values, &self.mapping) {
            (Values::Sparse { rows, numbers, .. }, Mapping::Same) => Some((rows, numbers)),
            (_, Mapping::Absent) => Some((&[], &[])),
            _ => None,
        }
    }

    /// The rows whose cell is present, but is no level of the feature.
    pub fn unseen_rows(&self, table: &Table) -> Vec<usize> {
        match self.mapping {
            Mapping::Same | Mapping::Absent | Mapping::Text => Vec::new(),
            _ => self.rows_where(table, is_unseen),
        }
    }

    #[inline(never)]
    pub fn rows_where(&self, table: &Table, holds: impl Fn(f32) -> bool) -> Vec<usize> {
        let (mut found, mut row) = (Vec::new(), 0);
        // Mostly there are none, which a loop with no branch finds far sooner.
        let has_none = |numbers: &[f32]| !numbers.iter().fold(false, |any, &it| any | holds(it));
        if self.in_place(table).is_some_and(has_none) {
            return found;
        }
        self.read(table, 0..table.rows(), |value| {
            if holds(value) {
                found.push(row);
            }
            row += 1;
        });
        found
    }

    pub fn unseen_warning(&self, table: &Table) -> Option<Warning> {
        let rows = self.unseen_rows(table);
        let name = &table.columns()[rows.first().map(|_| self.column)?].name;
        warn_of_rows(
            WarningCode::UnseenCategory,
            name,
            "has categories that training never saw",
            &rows,
            table,
        )
    }

    /// For a feature that had a value in every training row.
    pub fn gap_warning(&self, name: &str, table: &Table) -> Option<Warning> {
        let rows = self.rows_where(table, is_gap);
        warn_of_rows(
            WarningCode::UnseenMissing,
            name,
            "was never missing in training, but is",
            &rows,
            table,
        )
    }
}

pub fn is_gap(value: f32) -> bool {
    value.is_nan() && !is_unseen(value)
}

fn warn_of_rows(
    code: WarningCode,
    column: &str,
    problem: &str,
    rows: &[usize],
    table: &Table,
) -> Option<Warning> {
    let (place, count) = (table.place(*rows.first()?), plural(rows.len(), "row"));
    let message = format!("Column {} {problem} in {count}, first at {place}.", quote(column));
    Some(Warning::new(code, message).in_column(column).at(place).counting(rows.len()))
}
