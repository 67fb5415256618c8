//! Values on their way in and out.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use wasm_bindgen::prelude::*;

use crate::base::error::{Code, Error, Result};
use crate::table::Cell;

/// Thrown as a plain object, which can cross between workers. The package makes it an `Error`.
impl From<Error> for JsValue {
    fn from(error: Error) -> Self {
        to_js(&error)
    }
}

pub fn to_js(value: &impl Serialize) -> JsValue {
    let serializer = serde_wasm_bindgen::Serializer::new().serialize_maps_as_objects(true);
    value.serialize(&serializer).expect("our types have JavaScript forms")
}

pub fn bytes_to_js(bytes: &[u8]) -> JsValue {
    js_sys::Uint8Array::from(bytes).into()
}

fn refuse(message: String) -> Error {
    Error::new(Code::BadParameter, message)
}

pub fn from_json<T: DeserializeOwned>(json: &str) -> Result<T> {
    serde_json::from_slice(json.as_bytes())
        .map_err(|error| refuse(format!("The options cannot be read: {error}.")))
}

pub fn options_from_json<T: DeserializeOwned>(json: &str) -> Result<T> {
    let options: Map<String, Value> = from_json(json)?;
    // Each is tried alone first, since serde's message would not say which one is wrong.
    for (name, value) in &options {
        let alone = Value::Object(Map::from_iter([(name.clone(), value.clone())]));
        T::deserialize(&alone).map_err(|error| refuse(format!("{name} is wrong: {error}.")))?;
    }
    T::deserialize(&Value::Object(options)).map_err(|error| refuse(error.to_string()))
}

/// A number or a string that has been copied out of JavaScript. Anything else is missing.
pub struct OwnedCell {
    number: Option<f64>,
    text: Option<String>,
}

impl OwnedCell {
    pub fn new(value: JsValue) -> Self {
        let number = value.as_f64();
        Self { number, text: if number.is_none() { value.as_string() } else { None } }
    }

    /// Calls `work` with an array's cells.
    pub fn with_all<T>(cells: &js_sys::Array, work: impl FnOnce(&[Cell]) -> T) -> T {
        let owned: Vec<Self> = cells.iter().map(Self::new).collect();
        work(&owned.iter().map(Self::borrow).collect::<Vec<_>>())
    }

    pub fn borrow(&self) -> Cell<'_> {
        self.number
            .map(Cell::Number)
            .or(self.text.as_deref().map(Cell::Text))
            .unwrap_or(Cell::Missing)
    }
}
