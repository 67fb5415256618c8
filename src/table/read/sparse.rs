//! Tables that store only the values that are present. An absent one is missing, and a 0 is a 0.

use crate::base::error::{Code, Error, Place, Result, quote};
use crate::table::column::exact::push_exactly;
use crate::table::{Column, ColumnType, Remainders, Table, Values, names};

/// The index in a name such as `f12`.
pub fn sparse_index(name: &str) -> Option<usize> {
    name.strip_prefix('f')?.parse().ok()
}

#[derive(Clone, Default)]
struct Stored {
    rows: Vec<u32>,
    numbers: Vec<f32>,
    remainders: Option<Box<Remainders>>,
}

/// Takes values row by row.
#[derive(Default)]
pub struct SparseBuilder {
    columns: Vec<Stored>,
    pub(crate) rows: usize,
}

impl SparseBuilder {
    /// Enough for features hashed to 20 bits, counted from 1.
    pub const MAX_COLUMNS: usize = (1 << 20) + 1;

    pub fn with_columns(count: usize) -> Result<Self> {
        if count > Self::MAX_COLUMNS {
            let message =
                format!("A sparse table has at most {} columns, not {count}.", Self::MAX_COLUMNS);
            return Err(Error::new(Code::TooLarge, message));
        }
        Ok(Self { columns: vec![Default::default(); count], rows: 0 })
    }

    /// Adds a value to the current row, which is at `place`.
    pub fn push(&mut self, index: usize, value: f64, place: Place) -> Result<()> {
        let refuse = |code, problem: String| {
            Err(Error::new(code, format!("At {place}, index {index} {problem}")).at(place))
        };
        if index >= Self::MAX_COLUMNS {
            let last = Self::MAX_COLUMNS - 1;
            return refuse(
                Code::TooLarge,
                format!("is over the limit of {last}. Renumber the features."),
            );
        }
        if (value as f32).is_infinite() {
            return refuse(
                Code::InfiniteValue,
                "has a value that is infinite or beyond ±3.4e38.".into(),
            );
        }
        self.columns.resize(self.columns.len().max(index + 1), Default::default());
        let Stored { rows, numbers, remainders } = &mut self.columns[index];
        if rows.last() == Some(&(self.rows as u32)) {
            return refuse(Code::BadValue, "comes twice. Keep one value, or add them up.".into());
        }
        if value.is_nan() {
            return Ok(());
        }
        if rows.try_reserve(1).and_then(|()| push_exactly(numbers, remainders, value)).is_err() {
            return refuse(Code::TooLarge, "no longer fits in memory. Use fewer rows.".into());
        }
        rows.push(self.rows as u32);
        Ok(())
    }

    pub fn end_row(&mut self) {
        self.rows += 1;
    }

    /// Adds rows in CSR form. `ends` are positions in `indices` and `values`, one for each row.
    pub fn push_rows(&mut self, ends: &[u32], indices: &[u32], values: &[f64]) -> Result<()> {
        let mut entries = indices.iter().zip(values).zip(1..).peekable();
        for &end in ends {
            while let Some(((&index, &value), _)) = entries.next_if(|&(_, next)| next <= end) {
                self.push(index as usize, value, Place::Row(self.rows))?;
            }
            self.end_row();
        }
        Ok(())
    }

    /// With no `names`, the columns are `f0`, `f1` and so on.
    pub fn finish(self, names: Option<Vec<String>>) -> Result<Table> {
        if self.rows == 0 || self.columns.is_empty() {
            return Err(Error::new(Code::EmptyInput, "The data has no rows or no columns."));
        }
        let distinct = names.as_deref().map(names::make_distinct).unwrap_or_default();
        if let Some((name, _)) =
            names.iter().flatten().zip(&distinct).find(|(given, ours)| given != ours)
        {
            let message = format!("names has an empty or repeated name, {}.", quote(name));
            return Err(Error::new(Code::BadParameter, message));
        }
        Ok(Table::new(self.into_columns(distinct).collect()))
    }

    pub(crate) fn into_columns(self, names: Vec<String>) -> impl Iterator<Item = Column> {
        let mut names = names.into_iter();
        self.columns.into_iter().enumerate().map(move |(index, stored)| {
            let Stored { mut rows, mut numbers, remainders } = stored;
            rows.shrink_to_fit();
            numbers.shrink_to_fit();
            let name = names.next().unwrap_or_else(|| format!("f{index}"));
            let values = Values::Sparse { rows, numbers, length: self.rows };
            let mut column = Column { remainders, ..Column::new(name, ColumnType::Number, values) };
            column.measure_resolution();
            column
        })
    }
}
