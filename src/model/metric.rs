//! The metrics that training can watch.

use crate::base::string_enum::string_enum;

string_enum! {
    /// A score for progress and early stopping, by XGBoost's name. It must suit the objective.
    #[derive(Default)]
    pub enum Metric {
        #[default]
        Rmse = "rmse",
        Mae = "mae",
        Logloss = "logloss",
        Mlogloss = "mlogloss",
        Error = "error",
        Merror = "merror",
        Auc = "auc",
        /// Average precision.
        Aucpr = "aucpr",
        Quantile = "quantile",
        PoissonNloglik = "poisson-nloglik",
        TweedieNloglik = "tweedie-nloglik",
        GammaDeviance = "gamma-deviance",
    }
}
