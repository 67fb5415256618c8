//! Boosting: from a table and options to a model, and from a model to predictions and files.

mod dataset;
mod describe;
mod feature;
mod file;
mod holdout;
mod margins;
mod math;
mod metric;
mod model;
mod objective;
mod options;
mod params;
mod predict;
mod random;
mod scorer;
mod target;
mod trainer;

pub use dataset::Labelled;
pub use describe::{NodeView, TreeView};
pub use feature::Feature;
pub use metric::Metric;
pub use model::{Model, Report};
pub use objective::Objective;
pub use options::{Task, TrainOptions};
pub use params::Params;
pub use predict::{Prediction, Predictor};
pub use target::Classes;
pub use trainer::{Progress, Trainer};
