//! Boosting: from a table and options to a model and its score.

pub mod assess;
mod booster;
mod cross_validation;
mod dataset;
mod fit;
mod held_out;
mod labelled;
mod loss;
mod margins;
mod matrix;
mod metric;
mod neutral;
mod node_stats;
mod options;
mod params;
mod plan;
mod positive;
mod problem;
mod rounds;
mod run;
mod shard;
mod target;
mod trainer;
mod training_ranges;
mod user_params;
pub mod validation;

pub use booster::Progress;
pub use cross_validation::{CrossValidation, CrossValidator, FoldChoice};
pub use fit::Fit;
pub use labelled::Labelled;
pub use node_stats::{NodeCounting, NodeStats};
pub use options::{Task, TrainOptions};
pub use run::Run;
pub use shard::Shard;
pub use trainer::Trainer;
