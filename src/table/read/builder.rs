//! Gathers cells into a table, from memory or for the reader of a file.

use std::collections::BTreeMap;

use super::csv::PlainRows;
use super::options::CellRules;
use super::written::WrittenCells;
use crate::base::error::{Code, Error, Result, Warning, plural, quote};
use crate::base::parallel;
use crate::table::infer::cells::{Cells, Packed};
use crate::table::infer::decimal::Convention;
use crate::table::infer::number::{Mark, round_trips};
use crate::table::infer::totals;
use crate::table::infer::typed_text::TypedText;
use crate::table::infer::types::Surveyed;
use crate::table::{
    Column, ColumnType, DateOrder, Places, ReadOptions, Share, Table, Values, names,
};

/// How many spellings a column of numbers keeps in case it turns out to hold labels.
const SPELLINGS_PER_COLUMN: usize = 4096;
/// The columns of a wide table share this many, and keep fewer each.
const SPELLINGS_PER_TABLE: usize = 1 << 21;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell<'a> {
    Missing,
    /// NaN is missing.
    Number(f64),
    /// Read like a cell of a file.
    Text(&'a str),
}

/// What the reader of a file knows besides the cells.
#[derive(Default)]
pub(crate) struct Origin {
    /// `None` for data that came from no file.
    pub delimiter: Option<u8>,
    pub lacks_header: bool,
    pub places: Places,
    pub warnings: Vec<Warning>,
}

/// Takes cells row by row or column by column.
pub struct TableBuilder {
    rules: CellRules,
    given_names: Vec<String>,
    columns: Vec<Cells>,
    /// By column, the text of a typed source that waits for its column's type.
    texts: Vec<TypedText>,
    /// Those of columns that have not come yet.
    types: BTreeMap<String, ColumnType>,
    /// Whether the cells come from a file in batches, so that an array is not a whole column.
    is_open: bool,
    /// How many rows have been taken as parts.
    rows_taken: usize,
    /// If set, text cells are kept as written, and only those of these columns are also read.
    read_columns: Option<Vec<String>>,
    /// By column: whether its text is read, and that text.
    written: Vec<(bool, WrittenCells)>,
}

impl TableBuilder {
    pub fn new(mut options: ReadOptions, names: Vec<String>) -> Result<Self> {
        let share = options.share.take();
        let mut builder = Self { is_open: false, ..Self::open(options)? };
        builder.add_columns(names, &[], 0)?;
        builder.check_types()?;
        if let Some(Share { rank, ranks, common }) = share {
            let shared_out = builder.columns.iter_mut().filter(|it| !common.contains(&it.name));
            shared_out.enumerate().for_each(|(turn, it)| it.is_elsewhere = turn % ranks != rank);
        }
        Ok(builder)
    }

    /// For a file whose columns are found as it is read.
    pub fn open(options: ReadOptions) -> Result<Self> {
        let (rules, given_names, columns) = (CellRules::new(&options), Vec::new(), Vec::new());
        let texts = Vec::new();
        Ok(Self {
            rules,
            given_names,
            columns,
            texts,
            types: options.cells.types,
            is_open: true,
            rows_taken: 0,
            read_columns: None,
            written: Vec::new(),
        })
    }

    /// To be called before any column is added.
    pub fn keep_written(&mut self, read_columns: Vec<String>) {
        self.read_columns = Some(read_columns);
    }

    /// They are missing in the first `rows`. `categories` marks those that the file calls such.
    pub fn add_columns(
        &mut self,
        names: Vec<String>,
        categories: &[u8],
        rows: usize,
    ) -> Result<()> {
        self.given_names.extend(names);
        if self.given_names.len() > Table::MAX_COLUMNS {
            return Err(too_many_columns());
        }
        let spellings = SPELLINGS_PER_TABLE / self.given_names.len().max(1);
        let mut distinct = names::make_distinct(&self.given_names).into_iter();
        // A new name may be one that was made up for an earlier column.
        self.columns.iter_mut().zip(&mut distinct).for_each(|(cells, name)| cells.name = name);
        for (index, name) in distinct.enumerate() {
            let own_type = (categories.get(index) == Some(&1)).then_some(ColumnType::Category);
            let given_type = self.types.remove(&name).or(own_type);
            let is_read = self.read_columns.as_ref().map(|it| it.contains(&name));
            self.written.extend(is_read.map(|it| (it, WrittenCells::default())));
            let mut cells = Cells::new(name, given_type, spellings.min(SPELLINGS_PER_COLUMN));
            (self.rows_taken..rows).try_for_each(|_| cells.push_missing())?;
            self.columns.push(cells);
            self.texts.push(TypedText::new(self.rules.is_typed && given_type.is_none()));
        }
        Ok(())
    }

    fn check_types(&self) -> Result<()> {
        let Some(unknown) = self.types.keys().next() else { return Ok(()) };
        let hint = names::hint(unknown, self.columns.iter().map(|cells| cells.name.as_str()));
        let message =
            format!("The column {} in `types` is not in the table. {hint}", quote(unknown));
        Err(Error::new(Code::UnknownColumn, message).in_column(unknown))
    }

    /// Adds a cell to the end of the column with this index.
    #[inline]
    pub fn push(&mut self, column: usize, mut cell: Cell) -> Result<()> {
        let cells = self.columns.get_mut(column).ok_or_else(|| no_such_column(column))?;
        if let (Some((is_read, written)), Cell::Text(text)) = (self.written.get_mut(column), cell) {
            written.push(cells.packed.len() + self.texts[column].waiting_cells(), text);
            cell = if *is_read { cell } else { Cell::Missing };
        }
        match cell {
            _ if cells.is_elsewhere => Ok(()),
            _ if self.texts[column].holds(cell, cells, &self.rules)? => Ok(()),
            Cell::Missing => cells.push_missing(),
            Cell::Number(value) => cells.push_number(value, &self.rules),
            Cell::Text(text) => cells.push_text(text, &self.rules),
        }
    }

    /// Column by column, the cells of `rows` that can be read with no change to their columns.
    #[inline(never)]
    pub(crate) fn preview(&self, text: &str, rows: &PlainRows) -> Vec<Packed> {
        let mut cells = vec![Packed::MISSING; self.columns.len() * rows.len()];
        for (column, own) in cells.chunks_mut(rows.len()).enumerate() {
            self.columns[column].preview(text, rows.fields(column, 0), &self.rules, own);
        }
        cells
    }

    /// Adds the rows of `parts` after the `skipped` first ones. Threads share out the columns. An
    /// error is that of the first bad cell, with its row.
    pub(crate) fn push_rows(
        &mut self,
        text: &str,
        parts: &[PlainRows],
        skipped: usize,
    ) -> std::result::Result<(), (usize, Error)> {
        const CELLS_PER_TASK: usize = 1000;
        let rules = &self.rules;
        let share = CELLS_PER_TASK.div_ceil(parts.iter().map(PlainRows::len).sum());
        let push = |(column, cells): (usize, &mut Cells)| {
            let (before, mut first) = (cells.packed.len(), skipped);
            let pushed = parts.iter().try_for_each(|rows| {
                let first = std::mem::take(&mut first);
                cells.push_fields(
                    text,
                    rows.fields(column, first),
                    &rows.previewed(column)[first..],
                    rules,
                )
            });
            pushed.err().map(|error| (cells.packed.len() - before, error))
        };
        let failures =
            parallel::map(self.columns.chunks_mut(share).enumerate(), |(task, columns)| {
                (task * share..).zip(columns).filter_map(push).min_by_key(|it| it.0)
            });
        failures.into_iter().flatten().min_by_key(|&(row, _)| row).map_or(Ok(()), Err)
    }

    #[inline(never)]
    pub fn push_numbers(
        &mut self,
        column: usize,
        mut values: impl Iterator<Item = f64>,
    ) -> Result<()> {
        while self.texts.get(column).is_some_and(TypedText::is_waiting) {
            let Some(value) = values.next() else { return Ok(()) };
            self.push(column, Cell::Number(value))?;
        }
        let cells = self.columns.get_mut(column).ok_or_else(|| no_such_column(column))?;
        if !self.is_open {
            cells.expect_numbers(values.size_hint().0);
        }
        // A typed column of measurements cannot turn out to be labels, and spelling them is slow.
        let is_typed = self.rules.is_typed && cells.given_type.is_none();
        values.try_for_each(|value| {
            cells.drops_spellings = cells.drops_spellings
                || (is_typed && value.fract().abs() > 0.0 && !round_trips(value));
            cells.push_number(value, &self.rules)
        })
    }

    /// Makes room for so many rows in all.
    pub(crate) fn expect_rows(&mut self, rows: usize) {
        for cells in self.columns.iter_mut().filter(|cells| !cells.is_elsewhere) {
            // If this fails, so does growing, which reports it.
            cells.packed.try_reserve_exact(rows.saturating_sub(cells.packed.len())).ok();
        }
    }

    /// Adds some rows of a matrix that has `rows` in all, and `width` columns from `first` on.
    #[inline(never)]
    pub fn push_floats(
        &mut self,
        first: usize,
        width: usize,
        floats: &[f32],
        rows: usize,
    ) -> Result<()> {
        let mut column = vec![0.0; floats.len() / width];
        (0..width).try_for_each(|offset| {
            column
                .iter_mut()
                .zip(floats.chunks_exact(width))
                .for_each(|(to, row)| *to = row[offset]);
            let cells = self
                .columns
                .get_mut(first + offset)
                .ok_or_else(|| no_such_column(first + offset))?;
            cells.push_floats(&column, rows, &self.rules)
        })
    }

    pub fn finish(self) -> Result<Table> {
        self.check_types()?;
        self.finish_from(Origin::default())
    }

    /// Takes the rows so far, if they are whole and have so many cells. It goes on with the same
    /// columns. `shown` is how earlier parts were written.
    pub(crate) fn take_part(
        &mut self,
        min_cells: usize,
        shown: (Option<Mark>, Option<DateOrder>),
    ) -> Result<Option<(Table, Vec<WrittenCells>)>> {
        let mut lengths = self
            .columns
            .iter()
            .zip(&self.texts)
            .map(|(it, text)| it.packed.len() + text.waiting_cells());
        let rows = lengths.next().filter(|&first| lengths.all(|it| it == first)).unwrap_or(0);
        if rows * self.columns.len() < min_cells {
            return Ok(None);
        }
        self.check_types()?;
        self.rules.decimal = self.rules.decimal.or(shown.0);
        self.rules.date_order = self.rules.date_order.or(shown.1);
        let (rules, given_names, types) =
            (self.rules.clone(), self.given_names.clone(), BTreeMap::new());
        let renew = |it: &Cells| Cells::new(it.name.clone(), it.given_type, SPELLINGS_PER_COLUMN);
        let columns: Vec<Cells> = self.columns.iter().map(renew).collect();
        let texts = columns
            .iter()
            .map(|it| TypedText::new(rules.is_typed && it.given_type.is_none()))
            .collect();
        let places = Places { rows_before: self.rows_taken, ..Places::default() };
        let written = self.written.iter_mut().map(|it| std::mem::take(&mut it.1)).collect();
        let next = Self {
            read_columns: self.read_columns.take(),
            written: std::mem::take(&mut self.written),
            rules,
            given_names,
            columns,
            texts,
            types,
            is_open: true,
            rows_taken: self.rows_taken + rows,
        };
        let table =
            std::mem::replace(self, next).finish_from(Origin { places, ..Origin::default() })?;
        Ok(Some((table, written)))
    }

    pub(crate) fn finish_from(mut self, origin: Origin) -> Result<Table> {
        let Origin { delimiter, lacks_header, mut places, mut warnings } = origin;
        for (text, cells) in self.texts.iter_mut().zip(&mut self.columns) {
            warnings.extend(text.finish(cells, &self.rules, &places)?);
        }
        if delimiter.is_some() {
            warnings.extend(totals::remove(&mut self.columns, &mut places));
        }
        let length = self.check_lengths()?;
        // Spreadsheets save the empty columns around a table too.
        let is_margin = |given_name: &str, column: &Surveyed| {
            delimiter.is_some()
                && given_name.is_empty()
                && column.census.is_all_missing()
                && !column.cells.is_elsewhere
        };
        let surveyed: Vec<Surveyed> = parallel::map(self.columns.into_iter(), Surveyed::new);
        let kept: Vec<(String, Surveyed)> = (self.given_names.into_iter())
            .zip(surveyed)
            .filter(|(given_name, column)| !is_margin(given_name, column))
            .collect();
        if kept.is_empty() {
            return Err(Error::new(Code::EmptyInput, "The table has no names and no values."));
        }
        if !lacks_header {
            let pairs = kept.iter().map(|(given, column)| (&**given, &*column.cells.name));
            warnings.extend(names::explain_changes(pairs));
        }
        let convention = Convention {
            given: self.rules.decimal,
            delimiter,
            has_points: kept.iter().any(|(_, column)| column.proves(Mark::Point)),
            has_commas: kept.iter().any(|(_, column)| column.proves(Mark::Comma)),
            writes_commas: kept.iter().any(|(_, column)| column.writes_commas()),
        };
        let missing = self.rules.listed_missing();
        let finish = |(_, column): (String, Surveyed)| {
            let mut own = Vec::new();
            let mut column = if column.cells.is_elsewhere {
                let nothing = Values::Sparse { rows: Vec::new(), numbers: Vec::new(), length };
                Column::new(column.cells.name, ColumnType::Number, nothing)
            } else {
                column.into_column(&convention, &self.rules, &places, &mut own)?
            };
            column.notation.missing.clone_from(&missing);
            Ok((column, own))
        };
        let finished: Vec<Result<_>> = parallel::map(kept.into_iter(), finish);
        let mut columns = Vec::with_capacity(finished.len());
        for result in finished {
            let (column, own) = result?;
            columns.push(column);
            warnings.extend(own);
        }
        Ok(Table { warnings, places, ..Table::new(columns) })
    }

    fn check_lengths(&self) -> Result<usize> {
        let mut kept = self.columns.iter().filter(|cells| !cells.is_elsewhere);
        let Some(first) = kept.next() else {
            return Err(Error::new(Code::EmptyInput, "The data is empty: it has no columns."));
        };
        let rows = first.packed.len();
        if let Some(other) = kept.find(|cells| cells.packed.len() != rows) {
            let message = format!(
                "Column {} has {}, but column {} has {rows}. Give each the same number.",
                quote(&other.name),
                plural(other.packed.len(), "value"),
                quote(&first.name)
            );
            return Err(Error::new(Code::RaggedRow, message).in_column(&other.name));
        }
        if rows == 0 {
            return Err(Error::new(Code::EmptyInput, "The table has column names but no rows."));
        }
        Ok(rows)
    }
}

pub(crate) fn too_many_columns() -> Error {
    let message = format!("The table has more than the limit of {} columns.", Table::MAX_COLUMNS);
    Error::new(Code::TooLarge, message)
}

#[cold]
fn no_such_column(index: usize) -> Error {
    Error::new(Code::UnknownColumn, format!("The table has no column with index {index}."))
}
