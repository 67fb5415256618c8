//! Takes a file's rows from its reader a part at a time, so that no size of file fills the memory.

use std::sync::Arc;

use super::csv::{Heading, RowTexts};
use super::reader::Reader;
use super::written::WrittenCells;
use crate::base::error::{Code, Error, Result};
use crate::table::{Column, DateOrder, Mark, Table, TableBuilder, TableOptions, TableReader};

const PART_BYTES: usize = 8 << 20;
const PART_CELLS: usize = 1 << 20;

pub struct Part {
    pub table: Arc<Table>,
    /// Only delimited text has them.
    pub texts: Option<RowTexts>,
    /// By column. Only a converted file has them.
    pub written: Vec<WrittenCells>,
}

/// What earlier parts have shown.
#[derive(Default)]
pub struct Parts {
    heading: Option<Heading>,
    pub rows: usize,
    pub decimal: Option<Mark>,
    date_order: Option<DateOrder>,
    /// Of a part that cannot be read again.
    failure: Option<Error>,
}

impl Parts {
    /// The next part, once there is one. If `prepare` fails on delimited text, it can be read again
    /// with other options.
    pub fn of_text<T>(
        &mut self,
        reader: &mut TableReader,
        mut cells: TableOptions,
        is_last: bool,
        prepare: impl Fn(&Arc<Table>) -> Result<T>,
    ) -> Result<Option<(Part, T)>> {
        self.failure.clone().map_or(Ok(()), Err)?;
        if is_last {
            reader.settle(true)?;
        }
        let reader = match &mut reader.reader {
            Reader::Csv(reader) if is_last || reader.waiting_bytes() >= PART_BYTES => reader,
            Reader::Libsvm(reader) if is_last || reader.cells() >= PART_CELLS => {
                let found =
                    reader.take_part(is_last).and_then(|it| self.of_table(it, is_last, prepare));
                return found.inspect_err(|error| self.failure = Some(error.clone()));
            }
            _ => return Ok(None),
        };
        cells.decimal = cells.decimal.or(self.decimal);
        cells.date_order = cells.date_order.or(self.date_order);
        let (table, end) = reader.read_part(&mut self.heading, cells, is_last)?;
        let mut found = self.of_table(table, is_last, prepare)?;
        if let Some(heading) = &mut self.heading {
            let texts = reader.end_part(heading, found.as_ref().map(|it| &*it.0.table), end)?;
            found.iter_mut().zip(texts).for_each(|(it, texts)| it.0.texts = Some(texts));
        }
        Ok(found)
    }

    pub fn of_cells<T>(
        &mut self,
        builder: &mut TableBuilder,
        is_last: bool,
        prepare: impl Fn(&Arc<Table>) -> Result<T>,
    ) -> Result<Option<(Part, T)>> {
        let shown = (self.decimal, self.date_order);
        let (table, written) =
            builder.take_part(if is_last { 1 } else { PART_CELLS }, shown)?.unzip();
        let found = self.of_table(table, is_last, prepare)?.zip(written);
        Ok(found.map(|((part, prepared), written)| (Part { written, ..part }, prepared)))
    }

    fn of_table<T>(
        &mut self,
        table: Option<Table>,
        is_last: bool,
        prepare: impl Fn(&Arc<Table>) -> Result<T>,
    ) -> Result<Option<(Part, T)>> {
        let Some(table) = table.map(Arc::new) else {
            let is_empty = is_last && self.rows == 0;
            return if is_empty {
                Err(Error::new(Code::EmptyInput, "The file has no rows."))
            } else {
                Ok(None)
            };
        };
        let prepared = prepare(&table)?;
        self.rows += table.rows();
        self.decimal = self.decimal.or(agreed(&table, |it| it.notation.decimal));
        self.date_order = self.date_order.or(agreed(&table, |it| it.dates.as_ref()?.order));
        Ok(Some((Part { table, texts: None, written: Vec::new() }, prepared)))
    }
}

/// What the columns show, unless they differ.
fn agreed<T: PartialEq>(table: &Table, shown: fn(&Column) -> Option<T>) -> Option<T> {
    let mut all = table.columns().iter().filter_map(shown);
    all.next().filter(|first| all.all(|other| other == *first))
}
