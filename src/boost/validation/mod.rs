//! Which rows may be on opposite sides of a split.

mod folds;
pub mod names;

pub use folds::{deal, hold_out};
