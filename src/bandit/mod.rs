//! Online linear learners and contextual bandits. From its option strings, they compute what Vowpal
//! Wabbit does.
//!
//! Lower cost is better throughout, and arithmetic is in 32 bits and in VW's order, since one bit's
//! difference in a score can change which action ranks first.

mod audit;
mod bins;
mod choice;
mod config;
mod coverage;
mod explore;
mod file;
mod forgetting;
mod label_digest;
mod learner;
mod linear;
mod merge;
mod printing;
mod progress;
mod random;
mod reductions;
mod run;
mod session;
mod streamed_run;

pub use audit::{Audit, AuditTerm, Weight, WeightedFeature};
pub use config::options::{BanditOptions, LearnerOptions, LinearOptions};
pub use config::{Config, Task};
pub use coverage::Coverage;
pub use label_digest::LabelDigest;
pub use learner::{Learner, Outcome};
pub use merge::Merger;
pub use progress::LearnProgress;
pub use reductions::cb_adf::ActionScore;
pub use run::{LearnControls, Run, Summary};
pub use session::Session;
pub use streamed_run::StreamedRun;
