//! The weighted quantile summary of Chen and Guestrin (2016, appendix A), and a stream on top.
//!
//! Errors are in rank, as a share of the total weight.

mod floats;
mod public;
mod query;
mod stream;
mod summary;

pub use floats::{from_key, to_key};
pub use public::QuantileSketch;
pub use stream::QuantileStream;
pub use summary::{Entry, Summary};
