//! The names that users know an enum's variants by.

use serde::Serialize;

/// An objective's or a metric's name, as users write it.
pub fn name_of(variant: impl Serialize) -> String {
    serde_json::to_string(&variant).unwrap_or_default().replace('"', "")
}
