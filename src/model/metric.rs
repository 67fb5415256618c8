//! The metrics that training can watch.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Metric {
    Rmse,
    Mae,
    Logloss,
    Mlogloss,
    Error,
    Merror,
    Auc,
    /// Average precision.
    Aucpr,
    Quantile,
    PoissonNloglik,
    TweedieNloglik,
    GammaDeviance,
}
