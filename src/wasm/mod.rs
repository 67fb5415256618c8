//! The only Rust that knows of JavaScript: conversions and nothing else.

mod convert;
mod examples;
mod learners;
mod models;
#[cfg(not(feature = "small"))]
mod workspace;

use wasm_bindgen::prelude::*;

#[cfg(not(target_feature = "simd128"))]
compile_error!("The wasm builds need `-C target-feature=+simd128`. Build with `npm run build`.");

#[wasm_bindgen]
pub fn closest(typed: &str, names: Vec<String>) -> Option<String> {
    crate::base::error::closest(typed, names.iter().map(String::as_str)).map(str::to_owned)
}
