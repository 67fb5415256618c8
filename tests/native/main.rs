//! The engine's tests, in one binary so that they link once.
#![cfg(not(target_arch = "wasm32"))]

mod table;
