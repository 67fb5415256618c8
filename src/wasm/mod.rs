//! The only Rust that knows of JavaScript: conversions and nothing else.

mod convert;
mod examples;
mod heap;
mod jobs;
mod learners;
mod models;
mod policies;
mod scoring;
mod shards;
mod sketches;
mod snapshots;
mod tables;
mod training;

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

#[wasm_bindgen]
pub fn closest(typed: &str, names: Vec<String>) -> Option<String> {
    crate::base::error::closest(typed, names.iter().map(String::as_str)).map(str::to_owned)
}
