//! The engine's tests, in one binary so that they link once.
#![cfg(not(target_arch = "wasm32"))]

mod bandit;
mod example;
mod model_file;
mod sketch;
mod support;
mod table;
mod training;
mod tree;
