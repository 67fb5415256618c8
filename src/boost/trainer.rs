//! From a table to a model and the score that it will get on new rows.
//!
//! Rounds and weights are chosen on a random split, so the model is as good as it can be on the groups
//! that it knows. Where that split flatters, models of the same recipe are scored on a cautious one.

use super::dataset::Source;
use super::fits::Fits;
use super::held_out::conformal::too_few_rows;
use super::held_out::scoring::Scoring;
use super::learner::Learner;
use super::on_demand::OnDemand;
use super::options::Effort;
use super::params::AUTO_ROUNDS;
use super::plan::Plan;
use super::portfolio::portfolio;
use super::problem::Problem;
use super::progress::Tracker;
use super::recipe::Member;
use super::search::{FoldModel, Outcome, Search};
use super::text::find_prose;
use super::validation::{Fold, Structure, Survey, pick};
use super::{Labelled, TrainOptions};
use crate::base::error::{Result, Warning, WarningCode};
use crate::base::task::Pace;
use crate::model::drift::Profile;
use crate::model::features::extrapolation::TrainingRange;
use crate::model::{Model, Params};

/// The model of a lower effort, which a task reports while it goes on.
pub struct Interim(pub Model, pub Effort);

/// One fit with no look at the columns and no score, for a model that serves something else.
pub async fn train_plainly(
    input: &Labelled,
    validation: Option<&Labelled>,
    options: &TrainOptions,
    pace: &Pace,
) -> Result<Model> {
    let (problem, tracker) = (&Problem::new(input, validation, options)?, &Tracker::default());
    let is_allowed = |&at: &usize| problem.may_learn_from(&input.table.columns()[at].name);
    let allowed = problem.columns.iter().copied().filter(is_allowed);
    let columns: Vec<_> =
        allowed.map(|position| Source { position, ..Source::default() }).collect();
    let learner = Learner { problem, columns: &columns, copies: None, tracker, pace };
    Ok(one_forest(learner, vec![Plan::whole(problem)], &Structure::default()).await?.model)
}

/// With the default settings or the user's, and no blending.
pub(super) async fn one_forest(
    learner: Learner<'_>,
    folds: Vec<Fold>,
    structure: &Structure,
) -> Result<Outcome> {
    let mut search = Search::open(learner, folds, structure).await?;
    let params = Params::resolve(&learner.problem.options, search.dataset(), &|it| it)?;
    search.add(learner, &[Member::forest(params)]).await?;
    search.conclude(learner, None).await
}

/// For the fits of one model. `fold` is which of how many, in cross-validation.
pub(super) fn tracker_for(problem: &Problem, fold: Option<(usize, usize)>) -> Tracker {
    let options = &problem.options;
    let fits = match options.effort() {
        _ if options.has_validation_table && !options.blends() => 1,
        Effort::Fast if options.validation.is_some() && options.params.refit != Some(true) => 1,
        Effort::Fast => 3,
        Effort::Good => 9,
        Effort::Best => 36,
    };
    Tracker::new(
        options.params.rounds.unwrap_or(fits * AUTO_ROUNDS),
        options.params.rounds.is_none(),
        [fold, options.part],
    )
}

pub(super) async fn survey_of(
    problem: &Problem,
    are_scored: bool,
    tracker: &Tracker,
    pace: &Pace,
) -> Result<Survey> {
    let mut survey = Survey::of(problem, are_scored, pace).await?;
    if problem.options.needs_extras {
        (OnDemand::get().review_survey)(problem, &mut survey);
    }
    let prose = find_prose(problem, &mut survey);
    if !prose.is_empty() {
        let learner = Learner { problem, columns: &[], copies: None, tracker, pace };
        (OnDemand::load(pace).await.try_texts)(learner, &mut survey, prose).await?;
    }
    survey.require_columns(problem).map(|()| survey)
}

pub async fn train(
    input: &Labelled,
    validation: Option<&Labelled>,
    options: &TrainOptions,
    pace: &Pace,
) -> Result<Model> {
    if !options.is_plain(input) {
        let train_each = OnDemand::load(pace).await.train_each_target;
        if options.has_several_targets() {
            return train_each(input, validation, options, pace).await;
        }
    }
    let problem = &Problem::new(input, validation, options)?;
    let tracker = &tracker_for(problem, None);
    let survey = survey_of(problem, Plan::scores(problem), tracker, pace).await?;
    train_surveyed(problem, &survey, tracker, pace).await
}

pub(super) async fn train_surveyed(
    problem: &Problem,
    survey: &Survey,
    tracker: &Tracker,
    pace: &Pace,
) -> Result<Model> {
    let (options, plan) = (&problem.options, Plan::new(problem, &survey.structure)?);
    let copies = survey.structure.copies.as_deref();
    let learner = Learner { problem, columns: &survey.columns, copies, tracker, pace };
    let mut finisher = Finisher::new(learner, survey, &plan);

    let searched: usize = plan.search.iter().map(|it| it.train.len()).sum();
    let later = finisher.refit.training_rows() + finisher.check.training_rows();
    tracker.expect(3.0 * learner.dataset_work(searched + later));
    let mut search = Search::open(learner, plan.search.clone(), &plan.searched_on).await?;
    let stages = portfolio(problem, search.dataset())?;
    let work_from = |stage: usize, rows: usize| {
        stages[stage..].iter().flat_map(|it| &it.1).map(|it| it.work(rows)).sum::<f64>()
    };
    for (stage, (effort, members)) in stages.iter().enumerate() {
        tracker.expect(work_from(stage, searched + later) + learner.dataset_work(later));
        for member in members {
            search.add(learner, std::slice::from_ref(member)).await?;
        }
        let is_last = stage + 1 == stages.len();
        if is_last || options.on_model {
            let outcome = search.conclude(learner, options.blends().then_some(*effort)).await?;
            let model = finisher
                .finish(
                    &plan.at(problem, *effort),
                    outcome,
                    search.warnings(learner),
                    work_from(stage + 1, searched + later),
                )
                .await?;
            if is_last {
                return Ok(model);
            }
            pace.report(Interim(model, *effort));
        }
    }
    unreachable!("a portfolio has a stage")
}

/// Fits a recipe to all rows and scores it. A later recipe reuses the fits of an earlier one.
pub(super) struct Finisher<'a> {
    learner: Learner<'a>,
    survey: &'a Survey,
    refit: Fits,
    check: Fits,
}

impl<'a> Finisher<'a> {
    pub fn new(learner: Learner<'a>, survey: &'a Survey, plan: &Plan) -> Self {
        let whole = plan.refits.then(|| Plan::whole(learner.problem));
        Self {
            refit: Fits::new(Vec::from_iter(whole)),
            check: Fits::new(plan.check.clone()),
            learner,
            survey,
        }
    }

    /// `work_after` is what is still to come once this is done.
    pub async fn finish(
        &mut self,
        plan: &Plan,
        outcome: Outcome,
        noticed: Vec<Warning>,
        work_after: f64,
    ) -> Result<Model> {
        let Self { learner, survey, .. } = *self;
        let scoring = Scoring { learner, survey, plan };
        let (problem, coarse) =
            (learner.problem, Plan::check_recipe(learner.problem, &outcome.recipe));
        let work = self.refit.work(learner, &outcome.refit_recipe(learner, &self.refit))
            + self.check.work(learner, &coarse);
        learner.tracker.expect(work + scoring.leak_work() + work_after);
        let mut model = match plan.refits {
            true => outcome.refit(learner, &mut self.refit).await?,
            false => outcome.model,
        };
        let models = self.check.follow(learner, &coarse).await?;
        let checked =
            plan.check.iter().cloned().zip(models).map(|(fold, model)| FoldModel { fold, model });

        let mut warnings =
            [&problem.warnings[..], &survey.warnings, &noticed, &plan.warnings].concat();
        warnings.extend(no_splits(&model));
        if problem.given.is_some() {
            scoring.on_given_table(&mut model).await?;
        } else if !outcome.fold_models.is_empty() {
            scoring.on_own_rows(&mut model, outcome.fold_models, checked.collect()).await?;
        } else if let Some(level) = problem.options.interval {
            return Err(too_few_rows(level, 0));
        }
        let profile = Some(training_profile(&model, problem)?);
        if !problem.input.table.formulas.is_empty() {
            (OnDemand::load(learner.pace).await.remember_formulas)(
                &mut model,
                &problem.input.table,
            )?;
        }
        model.threshold = problem.options.from.as_ref().and_then(|it| it.threshold);
        Ok(Model { ranges: TrainingRange::all_of(&model, survey), profile, warnings, ..model })
    }
}

pub(super) fn training_profile(model: &Model, problem: &Problem) -> Result<Profile> {
    let picked = pick(&problem.rows, &Profile::pick(model, problem.rows.len()));
    let (table, rows) = problem.input.gather(&picked);
    Profile::of(model, table, rows, problem.rows.len())
}

pub(super) fn no_splits(model: &Model) -> Option<Warning> {
    let message = "No split was found, so the model predicts the same for every row. There may be \
        too few rows for minChildWeight, or too high a gamma or minGain.";
    model
        .trees
        .iter()
        .all(|tree| tree.nodes.len() == 1)
        .then(|| Warning::new(WarningCode::NoSplits, message))
}
