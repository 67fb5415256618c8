//! Other libraries' model files.

pub mod xgboost;
