//! Long calls, run a slice of time at once so that their worker can hear a cancel in between.

use std::sync::Arc;

use wasm_bindgen::prelude::*;

use super::convert::{options_from_json, to_js};
use super::models::{pack, unpack};
use super::tables::Table;
use crate::boost::{self, TrainOptions, Trainer};
use crate::error::Result;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(thread_local_v2, js_name = performance)]
    static CLOCK: web_sys::Performance;
}

/// Repeats `step` until it returns true or the time is up. The loop runs on a pool thread, so the
/// pool is woken once for the slice, and not for each parallel part of each step.
pub fn run_slice(milliseconds: f64, mut step: impl FnMut() -> Result<bool> + Send) -> Result<()> {
    rayon::scope(|_| {
        let now = || CLOCK.with(web_sys::Performance::now);
        let deadline = now() + milliseconds;
        while !step()? && now() < deadline {}
        Ok(())
    })
}

#[wasm_bindgen]
pub struct Labelled(boost::Labelled);

#[wasm_bindgen]
impl Labelled {
    /// Takes over the `target` and `weight` handles.
    #[wasm_bindgen(constructor)]
    pub fn new(table: &Table, target: Option<Table>, weight: Option<Table>) -> Labelled {
        let (target, weight) = (target.map(|table| table.0), weight.map(|table| table.0));
        Self(boost::Labelled { table: Arc::clone(&table.0), target, weight })
    }
}

#[wasm_bindgen]
pub struct Training(Trainer);

#[wasm_bindgen]
impl Training {
    #[wasm_bindgen(constructor)]
    pub fn new(input: Labelled, validation: Option<Labelled>, options: &str) -> Result<Training> {
        let options = TrainOptions::parse(&options_from_json(options)?)?;
        Trainer::new(&input.0, validation.as_ref().map(|it| &it.0), &options).map(Self)
    }

    #[wasm_bindgen(js_name = isDone)]
    pub fn is_done(&self) -> bool {
        self.0.is_done()
    }

    /// Returns the rounds that finished.
    pub fn advance(&mut self, milliseconds: f64) -> Result<JsValue> {
        let mut rounds = Vec::new();
        run_slice(milliseconds, || {
            rounds.extend(self.0.step()?);
            Ok(self.0.is_done())
        })?;
        Ok(to_js(&rounds))
    }

    /// The packed model and the warnings.
    pub fn finish(self) -> Vec<JsValue> {
        let (model, warnings) = self.0.finish();
        vec![js_sys::Uint8Array::from(pack(&model).as_slice()).into(), to_js(&warnings)]
    }
}

#[wasm_bindgen]
pub struct Prediction(boost::Prediction);

#[wasm_bindgen]
impl Prediction {
    #[wasm_bindgen(constructor)]
    pub fn new(packed_model: &[u8], table: &Table) -> Result<Prediction> {
        boost::Prediction::new(&unpack(packed_model), Arc::clone(&table.0)).map(Self)
    }

    #[wasm_bindgen(js_name = isDone)]
    pub fn is_done(&self) -> bool {
        self.0.is_done()
    }

    pub fn advance(&mut self, milliseconds: f64) -> Result<()> {
        run_slice(milliseconds, || {
            self.0.step();
            Ok(self.0.is_done())
        })
    }

    /// The values and the warnings.
    pub fn finish(self) -> Vec<JsValue> {
        let (values, warnings) = self.0.finish();
        vec![js_sys::Float32Array::from(values.as_slice()).into(), to_js(&warnings)]
    }
}
