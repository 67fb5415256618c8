use js_sys::Uint8Array;
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::convert::{Typed, all_to_js, to_js, typed, untyped};
use super::jobs::Job;
use crate::bandit::{
    self, Audit, LearnControls, LearnProgress, Session, StreamedRun, Summary, Weight,
    WeightedFeature,
};
use crate::base::error::{Result, Warning};
use crate::base::options::{Options, parse_json};
use crate::vw::{Format, sniff};

/// A log's format, or nothing if the bytes are no log's.
#[wasm_bindgen(js_name = logFormat)]
pub fn log_format(head: &[u8]) -> Option<Ts<Format>> {
    sniff(head).ok().map(|log| to_js(&log.format))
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

    pub fn offload(&mut self) -> Vec<u32> {
        self.0.learner.offload_table()
    }

    pub fn restore(&mut self, words: &[u32]) -> Result<()> {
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

    pub fn warnings(&self) -> Vec<Ts<Warning>> {
        all_to_js(&self.0.learner.warnings())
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

    pub fn audit(&mut self) -> Result<Vec<Ts<Audit>>> {
        Ok(all_to_js(&self.0.audit()?))
    }

    pub fn inspect(&self) -> Vec<Ts<WeightedFeature>> {
        all_to_js(&self.0.inspect())
    }

    pub fn strongest(&self, top: usize) -> Vec<Ts<Weight>> {
        all_to_js(&self.0.learner.top_weights(top))
    }
}

/// The learner is its saved file. @internal
#[derive(Serialize, Tsify)]
struct LearnResults {
    learner: Typed<Uint8Array>,
    #[tsify(type = "RunSummary")]
    summary: Summary,
    cache: Option<Typed<Uint8Array>>,
}

#[wasm_bindgen]
pub struct Learning(StreamedRun);

#[wasm_bindgen]
impl Learning {
    #[wasm_bindgen(constructor)]
    pub fn new(options: &str, controls: &str, from: Option<Vec<u8>>) -> Result<Learning> {
        Ok(Self(StreamedRun::new(parse_json(options)?, LearnControls::from_json(controls)?, from)))
    }

    /// The memory that starting will take.
    pub fn need(&self) -> usize {
        self.0.bytes_needed()
    }

    /// Returns the progress that the bytes made.
    pub fn push(&mut self, bytes: &[u8]) -> Result<Vec<Ts<LearnProgress>>> {
        Ok(all_to_js(&self.0.push(bytes, false)?))
    }

    #[wasm_bindgen(unchecked_return_type = "JobOf<LearnResults>")]
    pub fn finish(self) -> Job {
        Job::converting(
            |pace| self.0.finish(pace),
            |(learner, mut summary)| {
                let cache = summary.cache.take().map(|it| typed(&it));
                untyped(&LearnResults { learner: typed(&learner), summary, cache })
            },
        )
    }
}
