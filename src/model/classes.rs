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

/// A class, and the least probability at which a row gets it. Other rows get the likeliest of the rest.
pub type Threshold = (usize, f64);

/// The class that a row gets, from the probability of each class or of the second of two.
pub(crate) fn predicted_class(values: &[f32], threshold: Option<Threshold>) -> usize {
    let probability = |class: usize| match values {
        &[second] => [1.0 - f64::from(second), second.into()][class],
        _ => values[class].into(),
    };
    let (chosen, least) = threshold.unwrap_or((usize::MAX, f64::INFINITY));
    if threshold.is_some() && probability(chosen) >= least {
        return chosen;
    }
    let rest = (0..values.len().max(2)).filter(|&class| class != chosen);
    rest.reduce(|best, at| if probability(at) > probability(best) { at } else { best }).unwrap_or(0)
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
