use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::base::error::Result;
use crate::boost::{self, TrainProgress};
use crate::wasm::convert::to_js;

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

    pub fn decide(&mut self) -> Vec<u8> {
        self.0.decide_briefly().to_vec()
    }

    #[wasm_bindgen(js_name = hearMarks)]
    pub fn hear_marks(&mut self, marks: &[u8]) {
        self.0.hear_marks(marks);
    }

    pub fn route(&mut self) -> Result<Option<Ts<TrainProgress>>> {
        Ok(self.0.route()?.as_ref().map(to_js))
    }
}
