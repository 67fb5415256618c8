//! Vowpal Wabbit's examples: labels, hashed features, and the formats that carry them.

mod event;
mod label;
mod options;

pub use event::{Event, Example, Feature, FeatureName, Group};
pub use label::{Cost, Label, LabelKind};
pub use options::{Format, ParseOptions};
