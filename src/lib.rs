//! Sherwood's engine. A module uses only those listed before it, and none does I/O of its own.

pub mod base;

pub mod sketch;

pub mod table;

pub mod vw;

pub mod tree;

pub mod model;

pub mod boost;

pub mod bandit;

pub mod policy;

pub mod snapshot;

pub use base::error::{Code, Error, Result, Warning, WarningCode};

#[cfg(target_arch = "wasm32")]
mod wasm;
