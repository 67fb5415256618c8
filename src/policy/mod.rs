//! From a log of decisions to what a policy would have earned, and to a better policy.

mod estimators;
mod learn;
mod log;
mod model;
pub mod search;
mod uplift;

pub use estimators::costs::ActionCosts;
pub use estimators::evaluate::{PolicyControls, evaluate};
pub use estimators::interval::Estimate;
pub use estimators::propensities::Candidate;
pub use estimators::{Comparison, Evaluation, Verdict};
pub use learn::learn_log;
pub use log::from_events::{EventLogReader, ReadLogOptions};
pub use log::from_table::{TableLogOptions, log_from_table};
pub use log::groups::{Clusters, GroupOption, Groups};
pub use log::{ACTION_COLUMN, Decision, Log, Measure, Source};
pub use model::Policy;
pub use model::assign::{AssignOptions, assign};
pub use model::chooser::Chooser;
pub use model::tree::{Among, Notations, PolicyNode, Question};
pub use search::FindOptions;
pub use search::find::{Found, PolicyReport, find};
pub use uplift::{UpliftOptions, UpliftReport, uplift};
