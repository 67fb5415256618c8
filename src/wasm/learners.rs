use serde_json::Value;
use wasm_bindgen::prelude::*;

use super::convert::{bytes_to_js, from_json, options_from_json, to_js};
use super::examples::Example;
use crate::bandit;
use crate::bandit::{Run, RunOptions};
use crate::base::error::{Code, Error, Result};
use crate::vw::{Event, ParseOptions, parse_event, sniff};

/// How much of a log decides what kind it is.
const HEAD: usize = 1 << 20;

/// A log's format, or nothing if the bytes are no log's.
#[wasm_bindgen(js_name = logFormat)]
pub fn log_format(head: &[u8]) -> JsValue {
    to_js(&sniff(head).ok().map(|log| log.format))
}

/// A learner, and the event that the next call is about.
#[wasm_bindgen]
pub struct Learner {
    learner: bandit::Learner,
    event: Event,
    /// `None` if the event was not JSON.
    json_is_object: Option<bool>,
}

impl From<bandit::Learner> for Learner {
    fn from(learner: bandit::Learner) -> Self {
        Self { learner, event: Event::default(), json_is_object: None }
    }
}

#[wasm_bindgen]
impl Learner {
    #[wasm_bindgen(constructor)]
    pub fn new(options: &str) -> Result<Learner> {
        bandit::Learner::from_options(&from_json(options)?, None, None).map(Self::from)
    }

    pub fn load(bytes: &[u8]) -> Result<Learner> {
        bandit::Learner::load(bytes).map(Self::from)
    }

    #[wasm_bindgen(js_name = seedDraws)]
    pub fn seed_draws(&mut self, seed: Option<f64>) {
        self.learner.seed_draws(seed.map(|seed| seed as u64));
    }

    #[wasm_bindgen(js_name = tableBytes)]
    pub fn table_bytes(&self) -> usize {
        self.learner.config().table_bytes()
    }

    pub fn park(&mut self) -> Vec<u32> {
        self.learner.offload_table()
    }

    pub fn unpark(&mut self, words: &[u32]) -> Result<()> {
        self.learner.restore_table(words)
    }

    pub fn save(&self, for_vw: bool) -> Vec<u8> {
        if for_vw { self.learner.save_for_vw() } else { self.learner.save() }
    }

    #[wasm_bindgen(js_name = isBandit)]
    pub fn is_bandit(&self) -> bool {
        self.learner.config().is_bandit()
    }

    #[wasm_bindgen(js_name = fixedActions)]
    pub fn fixed_actions(&self) -> Option<usize> {
        self.learner.fixed_actions()
    }

    pub fn options(&self) -> String {
        self.learner.config().arguments.to_string()
    }

    pub fn warnings(&self) -> JsValue {
        to_js(&self.learner.warnings())
    }

    pub fn read(&mut self, text: &str, is_object: bool, keep_names: bool) -> Result<()> {
        self.learner.expect_format(|| text.starts_with('{'));
        let options = ParseOptions { keep_names, ..self.learner.event_options(is_object) };
        parse_event(text, &options, &mut self.event, &mut self.learner.warnings)?;
        self.json_is_object = text.starts_with('{').then_some(is_object);
        // A lone event's line would only mislead.
        self.event.line = 0;
        Ok(())
    }

    #[wasm_bindgen(js_name = readExample)]
    pub fn read_example(&mut self, example: &Example) -> Result<()> {
        self.learner.expect_format(|| example.text.starts_with('{'));
        self.event = self.learner.adopt(&example.text, &example.options, &example.event)?;
        self.json_is_object = example.text.starts_with('{').then_some(example.options.chain_hash);
        self.event.line = 0;
        Ok(())
    }

    pub fn credit(&mut self, index: usize, cost: f32, probability: f32) -> Result<()> {
        self.learner.set_outcome(&mut self.event, index, cost, probability)
    }

    /// A bandit's probabilities, each class's cost, or a regression's one prediction.
    pub fn process(&mut self, learns: bool) -> Result<Vec<f32>> {
        let learns = learns && !self.learner.config().arguments.has("testonly");
        let has_label = self.learner.process(&self.event, learns)?.loss.is_some();
        if let Some(is_object) = self.json_is_object.filter(|_| learns && has_label) {
            self.learner.fix_string_hashing(is_object);
        }
        if learns && !has_label {
            let message = || {
                "An event has no label, or no cost with a probability, and teaches nothing.".into()
            };
            self.learner.warnings.add("unlabelled-event", 0, message);
        }
        Ok(self.learner.prediction())
    }

    pub fn draw(&mut self, probabilities: &[f32]) -> usize {
        self.learner.draw(probabilities, || js_sys::Math::random().to_bits())
    }

    pub fn audit(&mut self) -> Result<JsValue> {
        Ok(to_js(&self.learner.audit(&self.event)?))
    }

    pub fn inspect(&self) -> JsValue {
        to_js(&self.learner.inspect(&self.event))
    }

    pub fn strongest(&self, top: usize) -> JsValue {
        to_js(&self.learner.top_weights(top))
    }
}

/// A run, which starts once enough of its log has come to tell what kind it is.
#[wasm_bindgen]
pub struct Learning {
    options: Value,
    controls: RunOptions,
    from: Option<Vec<u8>>,
    waiting: Vec<u8>,
    run: Option<Run>,
}

#[wasm_bindgen]
impl Learning {
    #[wasm_bindgen(constructor)]
    pub fn new(options: &str, controls: &str, from: Option<Vec<u8>>) -> Result<Learning> {
        let (options, controls) = (from_json(options)?, options_from_json(controls)?);
        Ok(Self { options, controls, from, waiting: Vec::new(), run: None })
    }

    /// The memory that starting will take or, once it has started, that finishing will.
    pub fn need(&self) -> f64 {
        let table = || bandit::Learner::table_bytes(&self.options, self.from.as_deref());
        match &self.run {
            Some(run) => run.learner().saving_bytes(),
            // Bad options are refused once the log has shown what kind of learner they are for.
            None => table().unwrap_or(0) as f64,
        }
    }

    /// Returns the progress that the bytes made.
    pub fn push(&mut self, bytes: &[u8], is_last: bool) -> Result<JsValue> {
        self.waiting.extend(bytes);
        let run = match &mut self.run {
            Some(run) => run,
            None if self.options.is_object() && self.waiting.len() < HEAD && !is_last => {
                return Ok(js_sys::Array::new().into());
            }
            none => {
                let head = &self.waiting[..self.waiting.len().min(HEAD)];
                let learner = bandit::Learner::from_options(
                    &self.options,
                    Some(head),
                    self.from.take().as_deref(),
                )?;
                none.insert(Run::new(learner, self.controls.clone())?)
            }
        };
        let ready = self.waiting.len() - if is_last { 0 } else { self.waiting.len() % Run::CHUNK };
        rayon::scope(|_| {
            self.waiting[..ready]
                .chunks(Run::CHUNK)
                .try_for_each(|chunk| run.push(chunk, false))?;
            if is_last { run.push(&[], true) } else { Ok(()) }
        })?;
        self.waiting.drain(..ready);
        Ok(to_js(&run.take_progress()))
    }

    #[wasm_bindgen(js_name = isDone)]
    pub fn is_done(&self) -> bool {
        self.run.as_ref().is_none_or(Run::is_done)
    }

    /// Goes on with the later passes, and returns their progress.
    pub fn advance(&mut self, milliseconds: f64) -> Result<JsValue> {
        let run = self.run.as_mut().ok_or_else(not_started)?;
        super::jobs::run_slice(milliseconds, || run.step().map(|()| run.is_done()))?;
        Ok(to_js(&run.take_progress()))
    }

    /// The saved learner, the summary, and the cache if it was asked for.
    pub fn finish(self) -> Result<Vec<JsValue>> {
        let (learner, summary) = self.run.ok_or_else(not_started)?.finish()?;
        Ok(vec![
            bytes_to_js(&learner),
            to_js(&summary),
            summary.cache.as_deref().map_or(JsValue::UNDEFINED, bytes_to_js),
        ])
    }
}

fn not_started() -> Error {
    Error::new(Code::EmptyInput, "No part of the log has been read.")
}
