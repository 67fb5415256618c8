//! Other libraries' model files.

mod load;
pub mod xgboost;

pub use load::LoadOptions;
