use tsify::Ts;
use wasm_bindgen::prelude::*;

use super::convert::all_to_js;
use crate::bandit::{self, Audit, Session, Weight, WeightedFeature};
use crate::base::error::{Result, Warning};
use crate::base::options::parse_json;
use crate::vw::FlatEvent;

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

    pub fn save(&self, for_vw: bool) -> Result<Vec<u8>> {
        if for_vw { self.0.learner.save_for_vw() } else { Ok(self.0.learner.save()) }
    }

    #[wasm_bindgen(js_name = setHalfLife)]
    pub fn set_half_life(&mut self, options: &str) -> Result<()> {
        self.0.set_half_life(options)
    }

    #[wasm_bindgen(js_name = setClasses)]
    pub fn set_classes(&mut self, count: usize) -> Result<()> {
        self.0.learner.set_classes(count)
    }

    pub fn teach(
        &mut self,
        event: &str,
        index: usize,
        cost: f32,
        probability: f32,
        imitates: bool,
    ) -> Result<()> {
        self.0.teach(event, index, cost, probability, imitates)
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

    #[wasm_bindgen(unchecked_return_type = "Warning[]")]
    pub fn warnings(&self) -> Vec<Ts<Warning>> {
        all_to_js(&self.0.learner.warnings())
    }

    pub fn read(&mut self, text: &str, is_object: bool, keep_names: bool) -> Result<()> {
        self.0.read(text, is_object, keep_names)
    }

    #[wasm_bindgen(js_name = readFlat)]
    pub fn read_flat(&mut self, ascii: &[u8], features: &[f64]) -> Result<()> {
        let text = std::str::from_utf8(ascii).expect("the package sends only ASCII");
        self.0.read_flat(FlatEvent { text, features: features.as_chunks().0 })
    }

    #[wasm_bindgen(js_name = readToScore)]
    pub fn read_to_score(&mut self, text: &str, is_object: bool, keep_names: bool) -> Result<()> {
        self.0.read_to_score(text, is_object, keep_names)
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

#[wasm_bindgen]
pub struct Merger(bandit::Merger);

#[wasm_bindgen]
impl Merger {
    #[wasm_bindgen(constructor)]
    pub fn new(base: Option<Vec<u8>>, like: &[u8]) -> Result<Merger> {
        bandit::Merger::new(base.as_deref(), like).map(Self)
    }

    pub fn add(&mut self, saved: &[u8]) -> Result<()> {
        self.0.add(saved)
    }

    pub fn finish(self) -> Learner {
        Learner(Session::new(self.0.finish()))
    }
}
