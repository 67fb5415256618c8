//! The steps of training that only some calls need. In WebAssembly their code is not in the core
//! module, so training reaches them through pointers, which its driver supplies once it has loaded them.

use std::collections::BTreeMap;
use std::pin::Pin;
use std::sync::OnceLock;

use super::additive::Additive;
use super::assess::{AssessOptions, Assessor, Clusters, Estimate, Truth};
use super::booster::{Booster, Labels};
use super::dataset::Dataset;
use super::held_out::conformal::Calibration;
use super::interactions::Interactions;
use super::labelled::Examples;
use super::learner::Learner;
use super::metrics::Evaluator;
use super::objective::Loss;
use super::problem::Problem;
use super::row_info::RowInfo;
use super::target::Target;
use super::validation::Survey;
use super::{Labelled, TrainOptions, tasks};
use crate::base::error::{Result, Warning};
use crate::base::task::Pace;
use crate::model::assessment::{Assessment, MetricName};
use crate::model::predict::interval::Interval;
use crate::model::{Feature, Metric, Model, Objective, Params, SurvivalCurve};
use crate::table::Table;
use crate::tree::Growth;

type Step<'a, T> = Pin<Box<dyn Future<Output = Result<T>> + Send + 'a>>;
type Estimates = BTreeMap<MetricName, Estimate>;
type Train =
    for<'a> fn(&'a Labelled, Option<&'a Labelled>, &'a TrainOptions, &'a Pace) -> Step<'a, Model>;
type Assess = for<'a> fn(
    &'a Model,
    &'a Labelled,
    AssessOptions,
    &'a Pace,
) -> Step<'a, (Assessment, Vec<Warning>)>;
type ChooseTarget = fn(&Labelled, &mut TrainOptions, &mut Vec<Warning>) -> Result<Target>;
type ReadRows = fn(&Labelled, &TrainOptions, &mut [f32], &mut Vec<Warning>) -> Result<RowInfo>;

static SUPPLIED: OnceLock<OnDemand> = OnceLock::new();

/// What a task lends its driver to ask for them.
pub struct Request;

pub struct OnDemand {
    pub(super) try_texts: for<'a> fn(Learner<'a>, &'a mut Survey, Vec<usize>) -> Step<'a, ()>,
    pub(super) add_scores: for<'a> fn(Learner<'a>, &'a mut Dataset, &'a [u32]) -> Step<'a, ()>,
    pub(super) with_derived:
        for<'a> fn(&'a Dataset, &'a Additive, &'a Params, &'a Pace) -> Step<'a, Dataset>,
    pub(super) interval:
        for<'a> fn(Calibration<'a>, &'a Model, f64, &'a Pace) -> Step<'a, Interval>,
    pub(super) remember_formulas: fn(&mut Model, &Table) -> Result<()>,
    /// The rest are for a call that [`TrainOptions::is_plain`] is false of.
    pub(super) loss: fn(Objective) -> Option<&'static dyn Loss>,
    pub(super) evaluator: fn(Metric) -> &'static dyn Evaluator,
    pub(super) choose_target: ChooseTarget,
    pub(super) settle_roles: fn(&Labelled, &mut TrainOptions, Option<&Model>) -> Result<()>,
    pub(super) read_rows: ReadRows,
    pub(super) review_survey: fn(&Problem, &mut Survey),
    pub(super) complete_params: fn(&mut Params, &TrainOptions, &Dataset) -> Result<()>,
    pub(super) scores_after_offsets: fn(&Labels, &Params, usize) -> Vec<f32>,
    pub(super) interactions: fn(&[Vec<String>], &[Feature]) -> Interactions,
    pub(super) narrow: fn(&Interactions, &Growth, usize, &mut [bool]),
    pub(super) consult: for<'a> fn(&'a mut Booster, usize, &'a Pace) -> Step<'a, ()>,
    pub(super) measure_order: fn(&Assessor, &[f32], Truth, &Clusters) -> Estimates,
    pub(super) offset_baseline: fn(&Assessor, Truth) -> Vec<f32>,
    pub(super) survival_curve: fn(&Model, &Examples, &[f32]) -> Option<SurvivalCurve>,
    pub(super) train_each_target: Train,
    pub(super) assess_each_target: Assess,
}

impl OnDemand {
    pub fn supply() {
        SUPPLIED.get_or_init(|| Self {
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
            loss: Objective::rare_loss,
            evaluator: Metric::rare_evaluator,
            choose_target: tasks::choose_target,
            settle_roles: tasks::settle_roles,
            read_rows: tasks::read_rows,
            review_survey: tasks::review_survey,
            complete_params: Params::complete,
            scores_after_offsets: super::objective::scores_after_offsets,
            interactions: Interactions::new,
            narrow: Interactions::narrow,
            consult: |booster, fit, pace| Box::pin(booster.consult(fit, pace)),
            measure_order: super::assess::measure_order,
            offset_baseline: super::assess::offset_baseline,
            survival_curve: tasks::survival_curve,
            train_each_target: |input, validation, options, pace| {
                Box::pin(tasks::train_each_target(input, validation, options, pace))
            },
            assess_each_target: |model, input, options, pace| {
                Box::pin(super::assess::assess_each_target(model, input, options, pace))
            },
        });
    }

    /// Only after [`OnDemand::load`], or in a call that is itself outside the core.
    pub(super) fn get() -> &'static Self {
        #[cfg(not(target_arch = "wasm32"))]
        Self::supply();
        SUPPLIED.get().expect("a driver in WebAssembly supplies them")
    }

    pub(super) async fn load(pace: &Pace) -> &'static Self {
        if cfg!(target_arch = "wasm32") && SUPPLIED.get().is_none() {
            pace.lend(Request, pace.reserve("Training", 0.0)).await;
        }
        Self::get()
    }
}
