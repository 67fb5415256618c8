use wasm_bindgen::prelude::*;

use super::convert::to_js;
use crate::base::error::Result;
use crate::base::options::Options;
use crate::vw::{ExampleOptions, LabelInfo, ParsedExample};

#[wasm_bindgen(js_name = parseLabel)]
pub fn parse_label(text: &str, options: &str) -> Result<JsValue> {
    let kind = ExampleOptions::from_json(options)?.kind.unwrap_or_default();
    Ok(to_js(&LabelInfo::parse(text, kind)?))
}

#[wasm_bindgen]
pub struct Example(ParsedExample);

#[wasm_bindgen]
impl Example {
    pub fn parse(text: &str, options: &str) -> Result<Example> {
        ParsedExample::parse(text, &ExampleOptions::from_json(options)?).map(Self)
    }

    #[wasm_bindgen(js_name = isMultiline)]
    pub fn is_multiline(&self) -> bool {
        self.0.is_multiline()
    }

    pub fn tags(&self) -> Vec<String> {
        self.0.tags()
    }

    pub fn warnings(&self) -> JsValue {
        to_js(&self.0.warnings())
    }

    pub fn label(&self, index: usize) -> JsValue {
        to_js(&self.0.label(index))
    }

    #[wasm_bindgen(js_name = setLabel)]
    pub fn set_label(&mut self, index: usize, text: &str, options: &str) -> Result<()> {
        self.0.set_label(index, text, ExampleOptions::from_json(options)?.kind)
    }

    pub fn features(&self, index: usize, bits: u32) -> JsValue {
        to_js(&self.0.features(index, bits))
    }

    pub fn diff(&self, other: &Example, bits: u32) -> JsValue {
        to_js(&self.0.diff(&other.0, bits))
    }

    pub fn pack(&self) -> Vec<u8> {
        self.0.pack()
    }
}
