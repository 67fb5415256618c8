use tsify::Ts;
use wasm_bindgen::prelude::*;

use super::convert::{all_to_js, to_js};
use crate::base::error::{Result, Warning};
use crate::base::options::Options;
use crate::vw::{Difference, ExampleFeature, ExampleOptions, LabelAlone, LabelInfo, ParsedExample};

#[wasm_bindgen(js_name = parseLabel)]
pub fn parse_label(text: &str, options: &str) -> Result<Ts<LabelAlone>> {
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

    #[wasm_bindgen(unchecked_return_type = "Warning[]")]
    pub fn warnings(&self) -> Vec<Ts<Warning>> {
        all_to_js(&self.0.warnings())
    }

    pub fn label(&self, index: usize) -> Ts<LabelInfo> {
        to_js(&self.0.label(index))
    }

    #[wasm_bindgen(js_name = setLabel)]
    pub fn set_label(&mut self, index: usize, text: &str, options: &str) -> Result<()> {
        self.0.set_label(index, text, ExampleOptions::from_json(options)?.kind)
    }

    pub fn features(&self, index: usize, bits: u32) -> Vec<Ts<ExampleFeature>> {
        all_to_js(&self.0.features(index, bits))
    }

    pub fn diff(&self, packed: &[u8], bits: u32) -> Result<Vec<Ts<Difference>>> {
        Ok(all_to_js(&self.0.diff(packed, bits)?))
    }

    pub fn pack(&self) -> Vec<u8> {
        self.0.pack()
    }
}
