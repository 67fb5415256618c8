use std::sync::Arc;

use js_sys::Uint8Array;
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::jobs::Job;
use super::{Typed, typed};
use crate::base::error::{Result, Warning};
use crate::base::options::Options;
use crate::model::formulas::{TransformOptions, transform};
use crate::table;
use crate::table::view_options::{RowsOptions, SummarizeOptions};
use crate::table::{Cell, Column, ColumnInfo, ColumnSummary, ReadOptions, TableOptions};
use crate::wasm::convert::{OwnedCell, to_js};

#[wasm_bindgen]
pub struct Table(pub(super) Arc<table::Table>);

/// @internal
#[derive(Serialize, Tsify)]
pub struct TableFacts {
    bytes: usize,
    rows: usize,
    columns: Vec<ColumnInfo>,
    warnings: Vec<Warning>,
}

/// @internal
#[derive(Serialize, Tsify)]
pub struct CsvChunk {
    bytes: Typed<Uint8Array>,
    rows: usize,
}

/// Throws if they are not valid, before a file is opened for them.
#[wasm_bindgen(js_name = checkReadOptions)]
pub fn check_read_options(options: &str) -> Result<()> {
    ReadOptions::from_json(options).map(drop)
}

#[wasm_bindgen(js_name = checkTableOptions)]
pub fn check_table_options(options: &str) -> Result<()> {
    TableOptions::from_json(options).map(drop)
}

#[wasm_bindgen(js_name = checkRowsOptions)]
pub fn check_rows_options(options: &str) -> Result<()> {
    RowsOptions::from_json(options).map(drop)
}

#[wasm_bindgen(js_name = checkSummarizeOptions)]
pub fn check_summarize_options(options: &str) -> Result<()> {
    SummarizeOptions::from_json(options).map(drop)
}

#[wasm_bindgen]
impl Table {
    pub fn facts(&self) -> Ts<TableFacts> {
        let info = |it: &Column| ColumnInfo {
            formula: self.0.formula(&it.name).map(|it| it.text.clone()),
            ..it.info()
        };
        let (columns, warnings) =
            (self.0.columns().iter().map(info).collect(), self.0.warnings().to_vec());
        to_js(&TableFacts { bytes: self.0.bytes(), rows: self.0.rows(), columns, warnings })
    }

    /// Adds a warning of the file's converter, as JSON, before the table is shared.
    pub fn warn(&mut self, warning: &[u8]) {
        let warning = serde_json::from_slice(warning).expect("it has the type of a warning");
        Arc::get_mut(&mut self.0).expect("the table is new").warn(warning);
    }

    /// With `as_moments`, a date is its milliseconds since 1970.
    #[wasm_bindgen(unchecked_return_type = "(number | string | null)[]")]
    pub fn row(&self, row: usize, as_moments: bool) -> Vec<JsValue> {
        let cell = |column: &Column| match column.cell(row) {
            Cell::Missing => JsValue::NULL,
            _ if as_moments && column.dates.is_some() => column.moment(row).into(),
            Cell::Number(number) => number.into(),
            Cell::Text(text) => text.into(),
        };
        self.0.columns().iter().map(cell).collect()
    }

    pub fn summary(&self, name: &str, bins: usize) -> Result<Ts<ColumnSummary>> {
        Ok(to_js(&self.0.columns()[self.0.require(name, "chosen")?].summary(bins)))
    }

    /// About a megabyte of lines, for the first of some rows. With no rows, it is the header.
    pub fn csv(&self, beside: Option<Table>, rows: &[u32]) -> Ts<CsvChunk> {
        let columns: Vec<&Column> =
            self.0.columns().iter().chain(beside.iter().flat_map(|it| it.0.columns())).collect();
        let (text, rows) = table::write_lines(&columns, rows);
        to_js(&CsvChunk { bytes: typed(text.as_bytes()), rows })
    }

    #[wasm_bindgen(unchecked_return_type = "JobOf<Table>")]
    pub fn transform(&self, options: &str) -> Result<Job> {
        let (table, options) = (Arc::clone(&self.0), TransformOptions::from_json(options)?);
        Ok(Job::converting(
            |pace| async move { transform(&table, &options, &pace).await },
            |table| Table(Arc::new(table)).into(),
        ))
    }

    /// Another handle to the same columns.
    pub fn share(&self) -> Table {
        Self(Arc::clone(&self.0))
    }
}

#[wasm_bindgen]
pub struct TableReader(pub(super) table::TableReader);

#[wasm_bindgen]
impl TableReader {
    #[wasm_bindgen(constructor)]
    pub fn new(
        options: &str,
        typed: bool,
        in_parts: bool,
        expected_bytes: Option<f64>,
    ) -> Result<TableReader> {
        let options =
            ReadOptions { typed, in_parts, expected_bytes, ..ReadOptions::from_json(options)? };
        table::TableReader::new(options).map(Self)
    }

    pub fn push(&mut self, bytes: &[u8]) -> Result<()> {
        // On the pool, so that its threads are not woken for each block.
        rayon::scope(|_| self.0.push(bytes))
    }

    pub fn finish(self) -> Result<Table> {
        self.0.finish().map(Arc::new).map(Table)
    }
}

#[wasm_bindgen]
pub struct TableBuilder(pub(super) table::TableBuilder);

#[wasm_bindgen]
impl TableBuilder {
    #[wasm_bindgen(constructor)]
    pub fn new(options: &str, names: Vec<String>) -> Result<TableBuilder> {
        let cells = TableOptions::from_json(options)?;
        table::TableBuilder::new(ReadOptions { cells, ..Default::default() }, names).map(Self)
    }

    pub fn open(options: &str, typed: bool) -> Result<TableBuilder> {
        table::TableBuilder::open(ReadOptions { typed, ..ReadOptions::from_json(options)? })
            .map(Self)
    }

    #[wasm_bindgen(js_name = addColumns)]
    pub fn add_columns(
        &mut self,
        names: Vec<String>,
        categories: &[u8],
        rows: usize,
    ) -> Result<()> {
        self.0.add_columns(names, categories, rows)
    }

    /// `values` is row by row, and holds `width` columns from `first` on.
    #[wasm_bindgen(js_name = pushNumbers)]
    pub fn push_numbers(&mut self, first: usize, width: usize, values: &[f64]) -> Result<()> {
        let column = |offset| values.chunks_exact(width).map(move |row| row[offset]);
        (0..width).try_for_each(|offset| self.0.push_numbers(first + offset, column(offset)))
    }

    #[wasm_bindgen(js_name = pushFloats)]
    pub fn push_floats(
        &mut self,
        first: usize,
        width: usize,
        floats: &[f32],
        rows: usize,
    ) -> Result<()> {
        self.0.push_floats(first, width, floats, rows)
    }

    #[wasm_bindgen(js_name = pushCells)]
    pub fn push_cells(&mut self, column: usize, cells: &js_sys::Array) -> Result<()> {
        cells.iter().try_for_each(|cell| self.0.push(column, OwnedCell::new(cell).borrow()))
    }

    /// Each code is a position in `levels`.
    #[wasm_bindgen(js_name = pushCodes)]
    pub fn push_codes(
        &mut self,
        column: usize,
        levels: &js_sys::Array,
        codes: &[u32],
    ) -> Result<()> {
        OwnedCell::with_all(levels, |cells| {
            codes.iter().try_for_each(|&code| self.0.push(column, cells[code as usize]))
        })
    }

    pub fn finish(self) -> Result<Table> {
        self.0.finish().map(Arc::new).map(Table)
    }
}

#[wasm_bindgen]
pub struct SparseBuilder(table::SparseBuilder, Option<Vec<String>>);

#[wasm_bindgen]
impl SparseBuilder {
    #[wasm_bindgen(constructor)]
    pub fn new(columns: usize, names: Option<Vec<String>>) -> Result<SparseBuilder> {
        table::SparseBuilder::with_columns(columns).map(|builder| Self(builder, names))
    }

    #[wasm_bindgen(js_name = pushRows)]
    pub fn push_rows(&mut self, ends: &[u32], indices: &[u32], values: &[f64]) -> Result<()> {
        self.0.push_rows(ends, indices, values)
    }

    pub fn finish(self) -> Result<Table> {
        self.0.finish(self.1).map(Arc::new).map(Table)
    }
}
