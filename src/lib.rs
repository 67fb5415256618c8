//! Sherwood's engine. A module uses only those listed before it, and none does I/O of its own.

pub mod error;

pub mod table;

pub use error::{Code, Error, Result, Warning};
