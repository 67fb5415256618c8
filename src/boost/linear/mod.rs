//! Linear models with a ridge penalty, under any smooth loss. Additive models and text are fitted so.

mod design;
mod path;
mod solver;
mod steps;

pub use design::{Basis, Block, Codes, Design, TermKind, add_scaled, dot};
pub use path::trace;
pub use solver::Solver;
pub use steps::{Steps, tabulate};
