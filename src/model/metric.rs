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
        /// The mean pseudo-Huber error.
        Mphe = "mphe",
        Rmsle = "rmsle",
        Ndcg = "ndcg",
        /// Mean average precision.
        Map = "map",
        CoxNloglik = "cox-nloglik",
        AftNloglik = "aft-nloglik",
        Concordance = "concordance",
        /// A function of the user's, of which less is better.
        Custom = "custom",
        /// The same under `maximize`.
        CustomMax = "custom-max",
        /// How far the loss of the user's own objective has moved since the first round.
        LossChange = "loss-change",
    }
}

impl Metric {
    /// Whether more is better.
    pub fn is_maximised(self) -> bool {
        use Metric::*;
        matches!(self, Auc | Aucpr | Ndcg | Map | Concordance | CustomMax)
    }

    /// Whether a function of the user's must be asked for it.
    pub fn is_custom(self) -> bool {
        matches!(self, Self::Custom | Self::CustomMax | Self::LossChange)
    }
}
