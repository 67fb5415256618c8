use std::sync::Arc;

use wasm_bindgen::prelude::*;

use super::policies::Log;
use super::tables::Table;
use crate::base::error::Result;
use crate::snapshot;
use crate::snapshot::Value;
use crate::wasm::models::Model;

#[wasm_bindgen]
impl Table {
    pub fn value(&self) -> Saveable {
        Saveable(Value::Table(Arc::clone(&self.0)))
    }
}

#[wasm_bindgen]
impl Log {
    pub fn value(&self) -> Saveable {
        Saveable(Value::Log(Arc::clone(&self.0)))
    }
}

#[wasm_bindgen]
pub struct Saveable(Value);

#[wasm_bindgen]
impl Saveable {
    #[wasm_bindgen(constructor)]
    pub fn new(bytes: Vec<u8>, is_packed_model: bool) -> Saveable {
        Self(if is_packed_model {
            Value::Model(Arc::new(crate::model::Model::unpack(&bytes)))
        } else {
            Value::File(Arc::new(bytes))
        })
    }
}

#[wasm_bindgen]
pub struct SnapshotWriter(snapshot::SnapshotWriter);

#[wasm_bindgen]
impl SnapshotWriter {
    #[wasm_bindgen(constructor)]
    pub fn new(values: Vec<Saveable>, names: String) -> SnapshotWriter {
        let values: Vec<Value> = values.into_iter().map(|value| value.0).collect();
        Self(snapshot::SnapshotWriter::new(&values, names))
    }

    pub fn pull(&mut self) -> Option<Vec<u8>> {
        self.0.next()
    }
}

#[wasm_bindgen]
#[derive(Default)]
pub struct SnapshotReader(snapshot::SnapshotReader);

#[wasm_bindgen]
impl SnapshotReader {
    #[wasm_bindgen(constructor)]
    pub fn new() -> SnapshotReader {
        Self::default()
    }

    pub fn push(&mut self, bytes: &[u8]) -> Result<()> {
        self.0.push(bytes)
    }

    /// The names, and then the values.
    #[wasm_bindgen(unchecked_return_type = "[string, ...(Table | Log | Model | Uint8Array)[]]")]
    pub fn finish(self) -> Result<Vec<JsValue>> {
        let snapshot = self.0.finish()?;
        let values = snapshot.values.into_iter().map(|value| match value {
            Value::Table(table) => Table(table).into(),
            Value::Log(log) => Log(log).into(),
            Value::Model(model) => Model::from(model).into(),
            Value::File(file) => js_sys::Uint8Array::from(&file[..]).into(),
        });
        Ok(std::iter::once(snapshot.names.into()).chain(values).collect())
    }
}
