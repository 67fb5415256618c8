//! Which rows may be on opposite sides of a split.
//!
//! A [`Survey`] finds a table's [`Structure`], which gives the [`Folds`] for every kind of run.

mod copies;
mod dependence;
mod find_groups;
mod find_time;
mod folds;
mod forecast;
mod leaks;
pub mod names;
mod near_copies;
mod pilot;
mod profile;
mod series;
mod split;
mod structure;
mod survey;

pub use folds::{deal, hold_out};
pub(super) use forecast::{History, periods};
pub use leaks::LeakTest;
pub(super) use names::suggests_key;
pub use split::Origin;
pub use structure::{Fold, Folds, Keyed, Strata, Structure, UNRANKED, dense_ranks, pick, sort_key};
pub(super) use survey::Survey;
