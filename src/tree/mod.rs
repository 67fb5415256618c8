//! Growing one tree from gradients, by XGBoost's rules.
//!
//! Growth is three steps that a driver repeats over any set of open nodes:
//! find each one's best split on any subset of the columns, apply it, and move the rows.
//! [`Grower`] holds the steps, and runs them all itself where it has every column.

mod bin_search;
mod bins;
mod bitmap_partition;
mod categories;
mod columns;
mod cuts;
mod gradient;
mod grower;
mod growth;
mod histogram;
mod node;
mod partition;
mod route;
mod search;
mod smoothing;
mod sorted;
mod split;
mod thresholds;

pub use bin_search::{BinSearch, STRIP};
pub use bins::BinnedColumn;
pub use columns::{Binning, Cells, Prepared, RawColumn};
pub use cuts::Cuts;
pub use gradient::{Gradient, Sums, round_to_grid};
pub use grower::{Grower, LeafFit, Narrowing};
pub use growth::{Growth, OpenNode};
pub use node::{Branch, MAX_DEPTH, Node, Rule, Tree};
pub use partition::{BLOCK_ROWS, RowSample};
pub use split::{Bounds, Split, TreeParams};
