use js_sys::Uint8Array;
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::jobs::Job;
use super::{Typed, typed};
use crate::bandit::{LearnControls, LearnProgress, StreamedRun, Summary};
use crate::base::error::Result;
use crate::base::options::{Options, parse_json};
use crate::vw::{Format, sniff};
use crate::wasm::convert::{all_to_js, to_js, untyped};

/// A log's format, or nothing if the bytes are no log's.
#[wasm_bindgen(js_name = logFormat)]
pub fn log_format(head: &[u8]) -> Option<Ts<Format>> {
    sniff(head).ok().map(|log| to_js(&log.format))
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
