//! The model file: XGBoost's JSON or UBJSON, with what XGBoost lacks in one of its attributes.

mod attribute;
mod categories;
mod checksum;
mod other_files;
mod outputs;
mod read;
mod schema;
mod tokens;
mod trees;
mod ubjson;
mod write;

use crate::base::error::{Code, Error};

fn damaged(problem: impl std::fmt::Display) -> Error {
    Error::new(Code::BadModel, format!("This is not a valid model file: {problem}."))
}

fn unsupported(feature: impl std::fmt::Display) -> Error {
    Error::new(Code::UnsupportedModel, format!("Sherwood cannot score a model with {feature}."))
}
