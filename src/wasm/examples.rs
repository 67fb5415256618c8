use wasm_bindgen::prelude::*;

use crate::example::{Event, ParseOptions};

#[wasm_bindgen]
pub struct Example {
    pub(super) event: Event,
    pub(super) options: ParseOptions,
}
