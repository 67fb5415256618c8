//! The bindings that the small entry points do without: what workers run, policies and sketches.

mod heap;
mod jobs;
mod learning;
mod policies;
mod questions;
mod scored_files;
mod scoring;
mod shards;
mod sketches;
mod snapshots;
mod tables;
mod training;

use serde::Serialize;
use wasm_bindgen::prelude::*;

#[cfg(feature = "threads")]
#[expect(unused_imports, reason = "naming it links the pool's exports into the module")]
use wasm_bindgen_rayon::init_thread_pool;

#[wasm_bindgen(js_name = reportPanics)]
pub fn report_panics() {
    console_error_panic_hook::set_once();
}

#[wasm_bindgen]
extern "C" {
    /// The build adds this function to the glue.
    #[wasm_bindgen(js_name = addExtrasSync)]
    fn add_extras(module: &[u8]);
}

/// Each thread has an instance of its own, and hears no messages while it is in the pool.
#[wasm_bindgen(js_name = addExtrasToPool)]
pub fn add_extras_to_pool(module: &[u8]) {
    rayon::broadcast(|_| add_extras(module));
}

/// A typed array as a field of a result.
#[derive(Serialize)]
pub struct Typed<Array: JsCast>(#[serde(with = "serde_wasm_bindgen::preserve")] Array);

crate::base::typescript! { "export type Typed<Array> = Array;" }

pub fn typed<Array: JsCast + for<'a> From<&'a [T]>, T>(values: &[T]) -> Typed<Array> {
    Typed(values.into())
}
