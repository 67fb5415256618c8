//! A task of the engine, run a slice of time at once so that its worker can hear a cancel.

use std::any::Any;

use js_sys::Uint8Array;
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::shards::Shard;
use super::{Typed, typed};
use crate::bandit::LearnProgress;
use crate::base::error::Result;
use crate::base::task::{Pace, Reservation, Task};
use crate::boost::{Effort, Fit, Interim, OnDemand, Question, Request, TrainProgress};
use crate::wasm::convert::{to_js, untyped};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(thread_local_v2, js_name = performance)]
    static CLOCK: web_sys::Performance;
}

crate::base::typescript! {
    "/** A job whose result is known. @internal */
export type JobOf<Result> = Omit<Job, 'finish'> & { finish(): Result };"
}

/// @internal
#[derive(Serialize, Tsify)]
struct PackedInterim {
    packed: Typed<Uint8Array>,
    effort: Effort,
}

/// JavaScript's values belong to one thread, so a result is converted only once it is asked for.
type Conversion = Box<dyn FnOnce() -> JsValue + Send>;

#[wasm_bindgen]
pub struct Job(Task<'static, Conversion>);

impl Job {
    /// Its result is plain data.
    pub fn new<T: Serialize + Send + 'static, Work: Future<Output = Result<T>> + Send + 'static>(
        start: impl FnOnce(Pace) -> Work + Send + 'static,
    ) -> Self {
        Self::converting(start, |result| untyped(&result))
    }

    /// `None` unless it waits for the user's functions.
    pub(super) fn with_question<T>(&mut self, work: impl FnOnce(&mut Question) -> T) -> Option<T> {
        self.0.with_lent(work)
    }

    pub fn converting<T: Send + 'static, Work: Future<Output = Result<T>> + Send + 'static>(
        start: impl FnOnce(Pace) -> Work + Send + 'static,
        convert: fn(T) -> JsValue,
    ) -> Self {
        Self(Task::new(move |pace| async move {
            let result = start(pace).await?;
            Ok(Box::new(move || convert(result)) as Conversion)
        }))
    }
}

#[wasm_bindgen]
impl Job {
    #[wasm_bindgen(js_name = isDone)]
    pub fn is_done(&self) -> bool {
        self.0.is_done()
    }

    /// Works until the time is up or it reserves memory, and gives what there is to report. The loop
    /// runs on a pool thread, so the pool is woken once, and not for each parallel part of each step.
    #[wasm_bindgen(
        unchecked_return_type = "(TrainProgress | PackedInterim | LearnProgress | PolicyProgress)[]"
    )]
    pub fn advance(&mut self, milliseconds: f64) -> Result<Vec<JsValue>> {
        let task = &mut self.0;
        rayon::scope(|_| -> Result<()> {
            let now = || CLOCK.with(web_sys::Performance::now);
            let deadline = now() + milliseconds;
            task.step()?;
            while !task.is_done() && task.reservation().is_none() && now() < deadline {
                task.step()?;
            }
            Ok(())
        })?;
        let convert = |report: &Box<dyn Any + Send>| {
            let round = report.downcast_ref::<TrainProgress>().map(untyped);
            let packed = |it: &Interim| {
                untyped(&PackedInterim { packed: typed(&it.0.pack()), effort: it.1 })
            };
            let interim = || report.downcast_ref().map(packed);
            round.or_else(|| report.downcast_ref::<LearnProgress>().map(untyped)).or_else(interim)
        };
        let stage = task.progress().as_ref().map(untyped);
        Ok(task.take_reports().iter().filter_map(convert).chain(stage).collect())
    }

    pub fn reservation(&self) -> Option<Ts<Reservation>> {
        self.0.reservation().as_ref().map(to_js)
    }

    #[wasm_bindgen(unchecked_return_type = "unknown")]
    pub fn finish(self) -> Result<JsValue> {
        self.0.finish().map(|convert| convert())
    }

    /// Whether it waits for `supplyExtras`.
    #[wasm_bindgen(js_name = needsExtras)]
    pub fn needs_extras(&mut self) -> bool {
        self.0.with_lent(|_: &mut Request| ()).is_some()
    }

    /// If a fit is about to start, how many workers could gain by sharing its columns. The methods
    /// below are about that fit.
    #[wasm_bindgen(js_name = worthwhileWorkers)]
    pub fn worthwhile_workers(&mut self) -> Option<usize> {
        self.0.with_lent(|fit: &mut Fit| fit.worthwhile_workers())
    }

    pub fn owners(&mut self, workers: usize) -> Vec<u32> {
        self.0.with_lent(|fit: &mut Fit| fit.owners(workers)).unwrap_or_default()
    }

    pub fn header(&mut self) -> Vec<u8> {
        self.0.with_lent(Fit::shard_header).unwrap_or_default()
    }

    pub fn column(&mut self, feature: usize) -> Vec<u8> {
        self.0.with_lent(|fit: &mut Fit| fit.shard_column(feature)).unwrap_or_default()
    }

    pub fn accept(&mut self, shard: Shard) {
        self.0.with_lent(|fit: &mut Fit| fit.accept(shard.0));
    }
}

/// For an instance that has every export.
#[wasm_bindgen(js_name = supplyExtras)]
pub fn supply_extras() {
    OnDemand::supply();
}
