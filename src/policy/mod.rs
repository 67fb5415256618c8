//! From a log of decisions to what a policy would have earned, and to a better policy.

mod balance;
mod chances;
mod chooser;
mod diagnostics;
mod evaluate;
mod event_features;
mod event_row;
mod find;
mod fingerprint;
mod from_events;
mod from_table;
mod grid;
mod grow;
mod interval;
mod learned;
mod log;
mod outcome_model;
mod prune;
mod replay;
mod sample;
pub mod search;
mod tree;

pub use chances::Candidate;
pub use chooser::Chooser;
pub use evaluate::{ActionCosts, evaluate};
pub use find::{FindOptions, Found, find};
pub use from_events::{EventLogReader, ReadLogOptions};
pub use from_table::{TableLogOptions, log_from_table};
pub use interval::Estimate;
pub use learned::Policy;
pub use log::{ACTION_COLUMN, Decision, Log, Measure, Source};
pub use sample::{Comparison, Evaluation, Verdict};
pub use tree::{Among, PolicyNode, Question};
