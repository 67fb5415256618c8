//! Online linear learners and contextual bandits that compute what Vowpal Wabbit does.
//!
//! Lower cost is better throughout, and arithmetic is in 32 bits and in VW's order, since one bit's
//! difference in a score can change which action ranks first.

mod allowed;
mod arguments;
mod audit;
mod choice;
mod classes;
mod config;
mod crossing;
mod explore;
mod familiarity;
mod file;
mod interactions;
mod learner;
mod linear;
mod loss;
mod objects;
mod outliers;
mod policy;
mod printing;
mod random;
mod recipe;
mod run;
mod span;
mod tally;
mod terms;
mod trail;

pub use arguments::Arguments;
pub use audit::{Audit, AuditTerm, Weight, WeightedFeature};
pub use config::{Config, Task};
pub use familiarity::Coverage;
pub use learner::{Learner, Outcome};
pub use policy::Scored;
pub use run::{Run, RunOptions, Summary};
pub use tally::Progress;
pub use trail::Trail;
