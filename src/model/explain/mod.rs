//! Why a model predicts what it does. Explanations speak of columns, not of the features made from them.

mod contributions;
mod dependence;
mod importance;
mod paths;
mod quadrature;
mod reasons;
mod shap;

pub use contributions::Contributions;
pub use dependence::{Dependence, DependenceOptions};
pub use importance::{Importance, ImportanceMeasure};
pub use paths::TreePath;
pub use reasons::{RankOptions, ReasonOptions};
