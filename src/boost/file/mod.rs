//! The model file: XGBoost's JSON, with what XGBoost lacks in one of its attributes.

mod attribute;
mod read;
mod schema;
mod trees;
mod write;

use crate::error::{Code, Error};

fn damaged(problem: impl std::fmt::Display) -> Error {
    Error::new(Code::BadModel, format!("This is not a valid model file: {problem}."))
}

fn unsupported(feature: impl std::fmt::Display) -> Error {
    Error::new(Code::UnsupportedModel, format!("Sherwood cannot score a model with {feature}."))
}
