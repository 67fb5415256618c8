//! Boosting: from a table and options to a model and its score.

pub mod assess;
mod booster;
mod cross_validation;
mod dataset;
mod fit;
mod held_out;
mod labelled;
mod margins;
mod matrix;
mod metrics;
mod neutral;
mod node_stats;
mod objective;
mod options;
mod params;
mod plan;
mod positive;
mod problem;
mod rounds;
mod shard;
mod target;
mod trainer;
mod training_ranges;
pub mod validation;

pub use booster::TrainProgress;
pub use cross_validation::{CrossValidation, FoldChoice, cross_validate};
pub use fit::Fit;
pub use labelled::Labelled;
pub use node_stats::{NodeStats, NodeStatsOptions, node_stats};
pub use options::{Task, TrainOptions};
pub use shard::Shard;
pub use trainer::{train, train_plainly};
