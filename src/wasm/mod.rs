//! The only Rust that knows of JavaScript: conversions and nothing else.

mod apply;
mod convert;
mod examples;
mod heap;
mod jobs;
mod learners;
mod models;
mod policies;
mod shards;
mod sketches;
mod snapshots;
mod tables;
mod tasks;

use wasm_bindgen::prelude::*;

#[cfg(not(target_feature = "simd128"))]
compile_error!("The wasm builds need `-C target-feature=+simd128`. Build with `npm run build`.");

#[cfg(feature = "threads")]
#[expect(unused_imports, reason = "naming it links the pool's exports into the module")]
use wasm_bindgen_rayon::init_thread_pool;

#[wasm_bindgen(js_name = reportPanics)]
pub fn report_panics() {
    console_error_panic_hook::set_once();
}

#[wasm_bindgen]
pub fn closest(typed: &str, names: Vec<String>) -> Option<String> {
    crate::base::error::closest(typed, names.iter().map(String::as_str)).map(str::to_owned)
}
