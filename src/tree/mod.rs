//! Growing one tree from gradients, by XGBoost's rules.
//!
//! Growth is three steps that a driver repeats over any set of open nodes:
//! [`HistogramSearch::best_splits`] on any subset of the columns, [`Growth::apply`], and
//! [`Rows::partition`]. [`Grower`] is the driver for threads that share their memory.

mod bins;
mod categories;
mod cuts;
mod gradient;
mod grower;
mod growth;
mod histogram;
mod node;
mod rows;
mod search;
mod split;
mod thresholds;

pub use bins::{BinnedColumn, BinnedMatrix, Router};
pub use cuts::Cuts;
pub use gradient::{Gradient, Sums, round_to_grid};
pub use grower::Grower;
pub use growth::{Growth, OpenNode};
pub use node::{Branch, Node, Rule, Tree};
pub use rows::{BLOCK_ROWS, Rows};
pub use search::HistogramSearch;
pub use split::{Split, TreeParams};
