//! The engine's tests, in one binary so that they link once.
#![cfg(not(target_arch = "wasm32"))]

mod assess;
mod bandit;
mod example;
mod explain;
mod fuzzing;
mod growth;
mod model_file;
mod policy;
mod sketch;
mod snapshot;
mod splits;
mod support;
mod survey;
mod table;
mod text;
mod training;
mod tree;
mod uplift;
