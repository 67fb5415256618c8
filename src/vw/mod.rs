//! Vowpal Wabbit's examples: labels, hashed features, and the formats that carry them.

mod batch;
mod cache;
mod context;
mod decode;
mod detect;
mod diff;
mod event;
mod framing;
mod hash;
mod json;
mod label;
mod label_text;
mod layout;
mod missing_outcome;
mod number;
mod options;
mod parse;
mod reader;
mod rules;
mod sniff;
mod text;
mod warning_counter;

pub use batch::Batch;
pub use cache::CacheWriter;
pub(crate) use decode::TextDecoder;
pub use diff::{Difference, DifferenceKind, diff_events, slot_of};
pub use event::{Event, Example, Feature, FeatureName, Group};
pub use hash::murmur;
pub use label::{Cost, Label, LabelKind};
pub use missing_outcome::MissingOutcome;
pub use options::{Format, ParseOptions};
pub use parse::{parse_event, parse_label, replace_label};
pub use reader::LogReader;
pub use rules::Rules;
pub use sniff::{Sniffed, is_hashed_as_json, sniff, sniff_event};
pub use warning_counter::WarningCounter;
