use std::sync::Arc;

use serde::Serialize;
use wasm_bindgen::prelude::*;

use super::convert::{OwnedCell, bytes_to_js, options_from_json, to_js};
use crate::base::error::{Result, Warning};
use crate::table;
use crate::table::{Cell, Column, ColumnType, Values};

#[wasm_bindgen]
pub struct Table(pub(super) Arc<table::Table>);

#[derive(Serialize)]
pub struct ColumnInfo<'a> {
    name: &'a str,
    r#type: ColumnType,
    missing: usize,
    levels: Option<usize>,
}

impl<'a> ColumnInfo<'a> {
    pub fn of(column: &'a Column) -> Self {
        let levels = match &column.values {
            Values::Labels { levels, .. } if column.dates.is_none() => Some(levels.len()),
            _ => None,
        };
        Self { name: &column.name, r#type: column.kind, missing: column.missing(), levels }
    }
}

#[derive(Serialize)]
struct TableFacts<'a> {
    bytes: usize,
    rows: usize,
    columns: Vec<ColumnInfo<'a>>,
    warnings: &'a [Warning],
}

#[wasm_bindgen]
impl Table {
    pub fn facts(&self) -> JsValue {
        let columns = self.0.columns().iter().map(ColumnInfo::of).collect();
        to_js(&TableFacts {
            bytes: self.0.bytes(),
            rows: self.0.rows(),
            columns,
            warnings: self.0.warnings(),
        })
    }

    /// Adds a warning of the file's converter, before the table is shared.
    pub fn warn(
        &mut self,
        code: &str,
        message: String,
        column: Option<String>,
        count: Option<usize>,
    ) {
        let table = Arc::get_mut(&mut self.0).expect("the table is new");
        table.warn(Warning { column, count, ..Warning::new(code, message) });
    }

    /// With `as_moments`, a date is its milliseconds since 1970.
    pub fn row(&self, row: usize, as_moments: bool) -> Vec<JsValue> {
        let cell = |column: &Column| match column.cell(row) {
            Cell::Missing => JsValue::NULL,
            _ if as_moments && column.dates.is_some() => column.moment(row).into(),
            Cell::Number(number) => number.into(),
            Cell::Text(text) => text.into(),
        };
        self.0.columns().iter().map(cell).collect()
    }

    pub fn summary(&self, name: &str, bins: usize) -> Result<JsValue> {
        Ok(to_js(&self.0.columns()[self.0.require(name, "chosen")?].summary(bins)))
    }

    /// About a megabyte from a line on, the header being line 0, and the line after it.
    pub fn csv(&self, beside: Option<Table>, mut line: usize) -> Vec<JsValue> {
        let columns: Vec<&Column> =
            self.0.columns().iter().chain(beside.iter().flat_map(|it| it.0.columns())).collect();
        let mut text = String::new();
        while line <= self.0.rows() && text.len() < 1 << 20 {
            table::write_line(&mut text, &columns, line.checked_sub(1));
            line += 1;
        }
        vec![bytes_to_js(text.as_bytes()), line.into()]
    }

    /// Another handle to the same columns.
    pub fn share(&self) -> Table {
        Self(Arc::clone(&self.0))
    }
}

#[wasm_bindgen]
pub struct TableReader(table::TableReader);

#[wasm_bindgen]
impl TableReader {
    #[wasm_bindgen(constructor)]
    pub fn new(options: &str) -> Result<TableReader> {
        table::TableReader::new(options_from_json(options)?).map(Self)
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
pub struct TableBuilder(table::TableBuilder);

#[wasm_bindgen]
impl TableBuilder {
    #[wasm_bindgen(constructor)]
    pub fn new(options: &str, names: Vec<String>) -> Result<TableBuilder> {
        table::TableBuilder::new(options_from_json(options)?, names).map(Self)
    }

    pub fn open(options: &str) -> Result<TableBuilder> {
        table::TableBuilder::open(options_from_json(options)?).map(Self)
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
        let column = |offset| values.iter().copied().skip(offset).step_by(width);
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
