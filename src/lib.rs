//! Sherwood's engine. A module uses only those listed before it, and none does I/O of its own.

pub mod error;

mod envelope;

pub mod task;

pub mod sketch;

pub mod table;

pub mod example;

pub mod tree;

pub mod boost;

pub mod bandit;

pub mod policy;

pub mod workspace;

pub use error::{Code, Error, Result, Warning};

#[cfg(target_arch = "wasm32")]
mod wasm;
