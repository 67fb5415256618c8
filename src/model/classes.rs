//! The classes that a model tells apart.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// Numbers in order of value, or texts in order of code point. Of two, one that the user names as
/// positive is second. @internal
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Classes {
    Numbers(Vec<f64>),
    Texts(Vec<String>),
}

crate::base::typescript! {
    "/** A class as the target names it. Booleans become `'false'` and `'true'`. */
export type ClassLabel = string | number;"
}

impl Classes {
    pub fn label(&self, index: usize) -> String {
        match self {
            Self::Numbers(numbers) => numbers[index].to_string(),
            Self::Texts(texts) => texts[index].clone(),
        }
    }

    pub fn count(&self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.len(),
            Self::Texts(texts) => texts.len(),
        }
    }
}
