//! Values on their way in and out.

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::base::error::Error;
use crate::table::Cell;

#[wasm_bindgen(inline_js = "export function dropUndefined(value) {
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return value;
  if (Array.isArray(value)) return typeof value[0] === 'object' ? value.map(dropUndefined) : value;
  const entries = Object.entries(value).filter((entry) => entry[1] != null);
  return Object.fromEntries(entries.map(([key, part]) => [key, dropUndefined(part)]));
}")]
extern "C" {
    /// Serde writes `None` as `undefined` or `null`, and the API leaves such properties out.
    #[wasm_bindgen(js_name = dropUndefined)]
    fn drop_undefined(value: JsValue) -> JsValue;
}

/// Thrown as a plain object, which can cross between workers. The package makes it an `Error`.
impl From<Error> for JsValue {
    fn from(error: Error) -> Self {
        through_json(&error)
    }
}

pub fn untyped(value: &impl Serialize) -> JsValue {
    let serializer = serde_wasm_bindgen::Serializer::new().serialize_maps_as_objects(true);
    drop_undefined(value.serialize(&serializer).expect("our types have JavaScript forms"))
}

/// For plain data that has a JSON writer already, so that `sherwood-ml/predict` needs no second way.
fn through_json(value: &impl Serialize) -> JsValue {
    let text = serde_json::to_string(value).expect("our types have JSON forms");
    drop_undefined(js_sys::JSON::parse(&text).expect("it is JSON"))
}

pub fn plain_to_js<T: Serialize + Tsify>(value: &T) -> Ts<T> {
    Ts::new_unchecked(through_json(value))
}

pub fn to_js<T: Serialize + Tsify>(value: &T) -> Ts<T> {
    Ts::new_unchecked(untyped(value))
}

pub fn all_to_js<T: Serialize + Tsify>(values: &[T]) -> Vec<Ts<T>> {
    values.iter().map(to_js).collect()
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
