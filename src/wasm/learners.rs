use wasm_bindgen::prelude::*;

use super::convert::{bytes_to_js, to_js};
use crate::bandit::{self, RunOptions, Session, StreamedRun};
use crate::base::error::Result;
use crate::base::options::{Options, parse_json};
use crate::vw::sniff;

/// A log's format, or nothing if the bytes are no log's.
#[wasm_bindgen(js_name = logFormat)]
pub fn log_format(head: &[u8]) -> JsValue {
    to_js(&sniff(head).ok().map(|log| log.format))
}

#[wasm_bindgen]
pub struct Learner(Session);

#[wasm_bindgen]
impl Learner {
    #[wasm_bindgen(constructor)]
    pub fn new(options: &str) -> Result<Learner> {
        bandit::Learner::from_options(&parse_json(options)?, None, None).map(Session::new).map(Self)
    }

    pub fn load(bytes: &[u8]) -> Result<Learner> {
        bandit::Learner::load(bytes).map(Session::new).map(Self)
    }

    #[wasm_bindgen(js_name = seedDraws)]
    pub fn seed_draws(&mut self, seed: Option<f64>) {
        self.0.learner.seed_draws(seed.map(|seed| seed as u64));
    }

    #[wasm_bindgen(js_name = tableBytes)]
    pub fn table_bytes(&self) -> usize {
        self.0.learner.config().table_bytes()
    }

    pub fn park(&mut self) -> Vec<u32> {
        self.0.learner.offload_table()
    }

    pub fn unpark(&mut self, words: &[u32]) -> Result<()> {
        self.0.learner.restore_table(words)
    }

    pub fn save(&self, for_vw: bool) -> Vec<u8> {
        if for_vw { self.0.learner.save_for_vw() } else { self.0.learner.save() }
    }

    #[wasm_bindgen(js_name = isBandit)]
    pub fn is_bandit(&self) -> bool {
        self.0.learner.config().is_bandit()
    }

    #[wasm_bindgen(js_name = fixedActions)]
    pub fn fixed_actions(&self) -> Option<usize> {
        self.0.learner.fixed_actions()
    }

    pub fn options(&self) -> String {
        self.0.learner.config().vw_string()
    }

    pub fn warnings(&self) -> JsValue {
        to_js(&self.0.learner.warnings())
    }

    pub fn read(&mut self, text: &str, is_object: bool, keep_names: bool) -> Result<()> {
        self.0.read(text, is_object, keep_names)
    }

    #[wasm_bindgen(js_name = readPacked)]
    pub fn read_packed(&mut self, example: &[u8]) -> Result<()> {
        self.0.read_packed(example)
    }

    pub fn credit(&mut self, index: usize, cost: f32, probability: f32) -> Result<()> {
        self.0.set_outcome(index, cost, probability)
    }

    /// A bandit's probabilities, each class's cost, or a regression's one prediction.
    pub fn process(&mut self, learns: bool) -> Result<Vec<f32>> {
        self.0.process(learns)
    }

    pub fn draw(&mut self, probabilities: &[f32]) -> usize {
        self.0.learner.draw(probabilities, || js_sys::Math::random().to_bits())
    }

    pub fn audit(&mut self) -> Result<JsValue> {
        Ok(to_js(&self.0.audit()?))
    }

    pub fn inspect(&self) -> JsValue {
        to_js(&self.0.inspect())
    }

    pub fn strongest(&self, top: usize) -> JsValue {
        to_js(&self.0.learner.top_weights(top))
    }
}

#[wasm_bindgen]
pub struct Learning(StreamedRun);

#[wasm_bindgen]
impl Learning {
    #[wasm_bindgen(constructor)]
    pub fn new(options: &str, controls: &str, from: Option<Vec<u8>>) -> Result<Learning> {
        Ok(Self(StreamedRun::new(parse_json(options)?, RunOptions::from_json(controls)?, from)))
    }

    /// The memory that starting will take or, once it has started, that finishing will.
    pub fn need(&self) -> f64 {
        self.0.bytes_needed()
    }

    /// Returns the progress that the bytes made.
    pub fn push(&mut self, bytes: &[u8], is_last: bool) -> Result<JsValue> {
        Ok(to_js(&self.0.push(bytes, is_last)?))
    }

    #[wasm_bindgen(js_name = isDone)]
    pub fn is_done(&self) -> bool {
        self.0.is_done()
    }

    /// Goes on with the later passes, and returns their progress.
    pub fn advance(&mut self, milliseconds: f64) -> Result<JsValue> {
        let run = self.0.run_mut()?;
        super::jobs::run_slice(milliseconds, || run.step().map(|()| run.is_done()))?;
        Ok(to_js(&run.take_progress()))
    }

    /// The saved learner, the summary, and the cache if it was asked for.
    pub fn finish(self) -> Result<Vec<JsValue>> {
        let (learner, summary) = self.0.into_run()?.finish()?;
        let cache = summary.cache.as_deref().map_or(JsValue::UNDEFINED, bytes_to_js);
        Ok(vec![bytes_to_js(&learner), to_js(&summary), cache])
    }
}
