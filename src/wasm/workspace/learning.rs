use std::sync::Arc;

use js_sys::Uint8Array;
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::jobs::Job;
use super::policies::Log;
use super::{Typed, typed};
use crate::bandit::{LearnControls, LearnProgress, StreamedRun, Summary};
use crate::base::error::Result;
use crate::base::options::{Options, parse_json};
use crate::policy::learn_log;
use crate::vw::{Format, Rewards, sniff};
use crate::wasm::convert::{all_to_js, to_js, untyped};

/// A log's format, or nothing if the bytes are no log's.
#[wasm_bindgen(js_name = logFormat)]
pub fn log_format(head: &[u8]) -> Option<Ts<Format>> {
    let mut rewards = Rewards::default();
    rewards.scan(head, true);
    let format = sniff(head).ok().map(|log| log.format);
    format.map(|it| to_js(if rewards.are_apart() { &Format::Dsjson } else { &it }))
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
        Ok(all_to_js(&self.0.push(bytes)?))
    }

    #[wasm_bindgen(unchecked_return_type = "JobOf<LearnResults>")]
    pub fn finish(self) -> Job {
        Job::converting(|pace| self.0.finish(pace), results)
    }
}

fn results((learner, mut summary): (Vec<u8>, Summary)) -> JsValue {
    let cache = summary.cache.take().map(|it| typed(&it));
    untyped(&LearnResults { learner: typed(&learner), summary, cache })
}

#[wasm_bindgen]
impl Log {
    #[wasm_bindgen(unchecked_return_type = "JobOf<LearnResults>")]
    pub fn learn(&self, options: &str, controls: &str, from: Option<Vec<u8>>) -> Result<Job> {
        let (log, options) = (Arc::clone(&self.0), parse_json(options)?);
        let controls = LearnControls::from_json(controls)?;
        Ok(Job::converting(|pace| learn_log(log, options, controls, from, pace), results))
    }
}
