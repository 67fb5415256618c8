use wasm_bindgen::prelude::*;

use super::convert::to_js;
use crate::base::error::Result;
use crate::boost;

#[wasm_bindgen]
pub struct Shard(pub(super) boost::Shard);

#[wasm_bindgen]
impl Shard {
    #[wasm_bindgen(constructor)]
    pub fn new(header: &[u8]) -> Shard {
        Self(boost::Shard::new(header))
    }

    #[wasm_bindgen(js_name = addColumn)]
    pub fn add_column(&mut self, column: &[u8]) {
        self.0.add_column(column);
    }

    #[wasm_bindgen(js_name = isDone)]
    pub fn is_done(&mut self) -> bool {
        self.0.is_done()
    }

    pub fn propose(&mut self) -> Result<Vec<u8>> {
        self.0.propose()
    }

    #[wasm_bindgen(js_name = hearSplits)]
    pub fn hear_splits(&mut self, proposal: &[u8]) {
        self.0.hear_splits(proposal);
    }

    /// The zeros at the end need not travel.
    pub fn decide(&mut self) -> Vec<u8> {
        let marks = self.0.decide();
        marks[..marks.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)].to_vec()
    }

    #[wasm_bindgen(js_name = hearMarks)]
    pub fn hear_marks(&mut self, marks: &[u8]) {
        self.0.hear_marks(marks);
    }

    pub fn route(&mut self) -> Result<JsValue> {
        self.0.route().map(|progress| to_js(&progress))
    }
}
