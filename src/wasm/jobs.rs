//! Long calls, run a slice of time at once so that their worker can hear a cancel in between.

use std::sync::Arc;

use wasm_bindgen::prelude::*;

use super::convert::{bytes_to_js, options_from_json, to_js};
use super::models::{pack, unpack};
use super::tables::Table;
use crate::boost::{self, CrossValidator, Progress, TrainOptions, Trained, Trainer};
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
pub struct Labelled(pub(super) boost::Labelled);

#[wasm_bindgen]
impl Labelled {
    /// Takes over the `target` and `weight` handles.
    #[wasm_bindgen(constructor)]
    pub fn new(table: &Table, target: Option<Table>, weight: Option<Table>) -> Labelled {
        let (target, weight) = (target.map(|table| table.0), weight.map(|table| table.0));
        Self(boost::Labelled { table: Arc::clone(&table.0), target, weight, rows: None })
    }
}

fn train_options(options: &str, from: Option<Vec<u8>>) -> Result<TrainOptions> {
    let from = from.map(|packed| Arc::new(unpack(&packed)));
    Ok(TrainOptions { from, ..TrainOptions::parse(&options_from_json(options)?)? })
}

/// Returns the rounds that finished. `step` also says whether the work is done.
fn run_rounds(
    milliseconds: f64,
    mut step: impl FnMut() -> Result<(Option<Progress>, bool)> + Send,
) -> Result<JsValue> {
    let mut rounds = Vec::new();
    run_slice(milliseconds, || {
        let (round, is_done) = step()?;
        rounds.extend(round);
        Ok(is_done)
    })?;
    Ok(to_js(&rounds))
}

#[wasm_bindgen]
pub struct Training(Trainer);

#[wasm_bindgen]
impl Training {
    #[wasm_bindgen(constructor)]
    pub fn new(
        input: Labelled,
        validation: Option<Labelled>,
        options: &str,
        from: Option<Vec<u8>>,
    ) -> Result<Training> {
        Trainer::new(&input.0, validation.as_ref().map(|it| &it.0), &train_options(options, from)?)
            .map(Self)
    }

    #[wasm_bindgen(js_name = isDone)]
    pub fn is_done(&self) -> bool {
        self.0.is_done()
    }

    pub fn advance(&mut self, milliseconds: f64) -> Result<JsValue> {
        run_rounds(milliseconds, || Ok((self.0.step()?, self.0.is_done())))
    }

    /// The packed model, the warnings and the assessment.
    pub fn finish(self) -> Result<Vec<JsValue>> {
        let Trained { model, warnings, assessment } = self.0.finish()?;
        Ok(vec![bytes_to_js(&pack(&model)), to_js(&warnings), to_js(&assessment)])
    }
}

#[wasm_bindgen]
pub struct CrossValidating(CrossValidator);

#[wasm_bindgen]
impl CrossValidating {
    #[wasm_bindgen(constructor)]
    pub fn new(
        input: Labelled,
        folds: usize,
        options: &str,
        from: Option<Vec<u8>>,
    ) -> Result<CrossValidating> {
        CrossValidator::new(input.0, train_options(options, from)?, folds).map(Self)
    }

    #[wasm_bindgen(js_name = isDone)]
    pub fn is_done(&self) -> bool {
        self.0.is_done()
    }

    pub fn advance(&mut self, milliseconds: f64) -> Result<JsValue> {
        run_rounds(milliseconds, || Ok((self.0.step()?, self.0.is_done())))
    }

    /// The result and the predictions.
    pub fn finish(self) -> Result<Vec<JsValue>> {
        let result = self.0.finish()?;
        Ok(vec![to_js(&result), js_sys::Float32Array::from(result.predictions.as_slice()).into()])
    }
}
