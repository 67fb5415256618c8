//! Reading a feature from one table.

use crate::error::{Warning, plural, quote};
use crate::table::{Table, Values};

/// The value of a cell that is present, but is no level of the feature. Like a gap, it is NaN.
pub const UNSEEN: f32 = f32::from_bits(0x7fe0_0000);

pub fn is_unseen(value: f32) -> bool {
    value.to_bits() == UNSEEN.to_bits()
}

/// How one table's column gives a feature.
pub struct Binding {
    pub(super) column: usize,
    pub(super) mapping: Mapping,
}

pub(super) enum Mapping {
    Same,
    /// The feature's value for each of the column's levels.
    Levels(Vec<f32>),
    /// The value in each row.
    Rows(Vec<f32>),
    /// There is no such column, and every row is missing.
    Absent,
}

impl Binding {
    /// Calls `put` with the feature's value in each of `rows`.
    pub fn read(&self, table: &Table, rows: impl Iterator<Item = usize>, put: impl FnMut(f32)) {
        if matches!(self.mapping, Mapping::Absent) {
            return rows.map(|_| f32::NAN).for_each(put);
        }
        match (&table.columns()[self.column].values, &self.mapping) {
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
        let mut unseen = Vec::new();
        if !matches!(self.mapping, Mapping::Same | Mapping::Absent) {
            let mut row = 0;
            self.read(table, 0..table.rows(), |value| {
                if is_unseen(value) {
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
