//! The steps of training that only some tables need. In WebAssembly their code is not in the core
//! module, so training borrows them from its driver, which first loads them.

use std::pin::Pin;

use super::additive::Additive;
use super::dataset::Dataset;
use super::held_out::conformal::Calibration;
use super::learner::Learner;
use super::validation::Survey;
use crate::base::error::Result;
use crate::base::task::Pace;
use crate::model::predict::interval::Interval;
use crate::model::{Model, Params};
use crate::table::Table;

type Step<'a, T> = Pin<Box<dyn Future<Output = Result<T>> + Send + 'a>>;

#[derive(Clone, Copy)]
pub struct OnDemand {
    pub(super) try_texts: for<'a> fn(Learner<'a>, &'a mut Survey, Vec<usize>) -> Step<'a, ()>,
    pub(super) add_scores: for<'a> fn(Learner<'a>, &'a mut Dataset, &'a [u32]) -> Step<'a, ()>,
    pub(super) with_derived:
        for<'a> fn(&'a Dataset, &'a Additive, &'a Params, &'a Pace) -> Step<'a, Dataset>,
    pub(super) interval:
        for<'a> fn(Calibration<'a>, &'a Model, f64, &'a Pace) -> Step<'a, Interval>,
    pub(super) remember_formulas: fn(&mut Model, &Table) -> Result<()>,
}

impl OnDemand {
    pub fn linked() -> Self {
        Self {
            try_texts: |learner, survey, profiles| {
                Box::pin(super::text::try_texts(learner, survey, profiles))
            },
            add_scores: |learner, data, training| {
                Box::pin(super::text::add_scores(learner, data, training))
            },
            with_derived: |data, additive, params, pace| {
                Box::pin(super::derivation::with_derived(data, additive, params, pace))
            },
            interval: |on, model, level, pace| Box::pin(on.interval(model, level, pace)),
            remember_formulas: Model::remember_formulas,
        }
    }

    /// The driver fills in the empty `Option` that the task lends it.
    pub(super) async fn load(pace: &Pace) -> Self {
        if cfg!(not(target_arch = "wasm32")) {
            return Self::linked();
        }
        pace.lend(None, pace.reserve("Training", 0.0))
            .await
            .expect("a driver in WebAssembly supplies them")
    }
}
