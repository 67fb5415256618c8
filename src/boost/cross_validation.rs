//! Training once for each fold, and scoring each model on the rows that it did not see.

use serde::Serialize;
use tsify::Tsify;

use super::assess::Assessor;
use super::fits::Fits;
use super::held_out::scoring::{quantiles_to_calibrate, without_leaks};
use super::held_out::{HeldOut, shift};
use super::learner::Learner;
use super::plan::Plan;
use super::portfolio::members;
use super::problem::Problem;
use super::progress::Tracker;
use super::search::{FoldModel, Search};
use super::tasks::{each_target, mean_metrics, without_repeats};
use super::trainer::{no_splits, one_forest, survey_of, tracker_for};
use super::validation::{Fold, Folds, Keyed, Structure, pick};
use super::{Labelled, TrainOptions};
use crate::base::error::{Code, Error, Result, Warning, plural};
use crate::base::task::Pace;
use crate::model::assessment::{AlternativeKind, Assessment, Metrics, Split};
use crate::model::{Classes, Metric, Model, TrainingReport};
use crate::table::{Column, Table};

const MAX_FOLDS: usize = 1000;

/// How many folds to draw, or the user's own.
#[derive(Clone)]
pub enum FoldChoice {
    Count(usize),
    /// The name of a column with each row's fold.
    Column(String),
    /// A table of one such column.
    Labels(std::sync::Arc<Table>),
}

/// A fold's number of scored rows, the rounds that its model kept, and its scores.
#[derive(Serialize, Tsify)]
pub struct FoldScore {
    pub rows: usize,
    pub rounds: usize,
    pub metrics: Metrics,
}

/// The metric's mean over the folds after each round.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Curve {
    pub metric: Metric,
    pub train: Vec<f64>,
    pub validation: Vec<f64>,
    pub best_rounds: usize,
}

/// How the models of `ws.crossValidate` scored.
#[derive(Serialize, Tsify)]
#[tsify(rename = "FoldResults")]
pub struct CrossValidation {
    /// Each fold's number of scored rows, the rounds that its model kept, and its scores.
    pub folds: Vec<FoldScore>,
    /// Of all folds' predictions together.
    pub assessment: Assessment,
    /// With a number of rounds and one target, and no early stopping: the mean score after each round.
    pub curve: Option<Curve>,
    #[serde(skip)]
    pub classes: Option<Classes>,
    pub warnings: Vec<Warning>,
    /// For each row of the table and each output. NaN in a row that was not scored.
    #[serde(skip)]
    pub predictions: Vec<f32>,
}

pub async fn cross_validate(
    input: &Labelled,
    options: TrainOptions,
    choice: FoldChoice,
    pace: &Pace,
) -> Result<CrossValidation> {
    if !options.has_several_targets() {
        return cross_validate_one(input, options, choice, pace).await;
    }
    let mut all = Vec::new();
    for own in each_target(input, &options)? {
        all.push(cross_validate_one(input, own, choice.clone(), pace).await?);
    }
    let fold = |at: usize| {
        let each = Vec::from_iter(all.iter().filter_map(|it| it.folds.get(at)));
        let most = |of: fn(&FoldScore) -> usize| each.iter().map(|it| of(it)).max().unwrap_or(0);
        let metrics = mean_metrics(&Vec::from_iter(each.iter().map(|it| &it.metrics)));
        FoldScore { rows: most(|it| it.rows), rounds: most(|it| it.rounds), metrics }
    };
    let by_row =
        (0..input.table.rows()).flat_map(|row| all.iter().map(move |it| it.predictions[row]));
    Ok(CrossValidation {
        folds: (0..all.iter().map(|it| it.folds.len()).max().unwrap_or(0)).map(fold).collect(),
        predictions: by_row.collect(),
        warnings: without_repeats(all.iter().flat_map(|it| &it.warnings)),
        assessment: Assessment::of_targets(all.into_iter().map(|it| it.assessment).collect()),
        curve: None,
        classes: None,
    })
}

async fn cross_validate_one(
    input: &Labelled,
    mut options: TrainOptions,
    choice: FoldChoice,
    pace: &Pace,
) -> Result<CrossValidation> {
    if options.interval.is_some() {
        let message = "crossValidate gives no model, and so no interval. Leave it out.";
        return Err(Error::new(Code::BadParameter, message));
    }
    if options.on_model {
        let message = "crossValidate gives no model. Leave onModel out.";
        return Err(Error::new(Code::BadParameter, message));
    }
    // Stopping on the fold itself would flatter its score.
    if options.params.rounds.is_some() && options.params.early_stopping_rounds.is_some() {
        options.validation.get_or_insert(0.2);
    }
    let mut problem = Problem::new(input, None, &options)?;
    let (count, given) = match &choice {
        FoldChoice::Count(count) => (*count, None),
        FoldChoice::Column(name) => {
            let position = input.table.require(name, "folds");
            let position = position.map_err(|it| it.with_code(Code::BadParameter))?;
            problem.columns.retain(|&it| it != position);
            read_folds(&problem, &input.table.columns()[position])?
        }
        FoldChoice::Labels(table) => read_folds(&problem, &table.columns()[0])?,
    };
    if !(2..=problem.rows.len().min(MAX_FOLDS)).contains(&count) {
        let rows = plural(problem.rows.len(), "row");
        let message = format!(
            "folds must be from 2 to {MAX_FOLDS} and no more than the {rows}, not {count}."
        );
        return Err(Error::new(Code::BadParameter, message));
    }
    score_folds(&problem, count, given, pace).await
}

fn read_folds(problem: &Problem, column: &Column) -> Result<(usize, Option<Keyed>)> {
    let table = &problem.input.table;
    if column.len() != table.rows() {
        let (given, rows) = (plural(column.len(), "value"), plural(table.rows(), "row"));
        let message = format!("The folds array has {given}, but the table has {rows}.");
        return Err(Error::new(Code::BadParameter, message));
    }
    if let Some(&row) = problem.rows.iter().find(|&&row| column.is_missing(row as usize)) {
        let place = table.place(row as usize);
        let message =
            format!("The fold is missing at {place}. Give every row a number or a label.");
        return Err(Error::new(Code::BadValue, message).at(place));
    }
    let keyed = Keyed::groups(column, &problem.rows);
    Ok((keyed.count(), Some(keyed)))
}

async fn score_folds(
    problem: &Problem,
    count: usize,
    given: Option<Keyed>,
    pace: &Pace,
) -> Result<CrossValidation> {
    let silent = &Tracker::default();
    let survey = survey_of(problem, true, silent, pace).await?;
    let (structure, strata) = (&survey.structure, problem.strata(&problem.labels));
    let copies = structure.copies.as_deref();
    let learner = Learner { problem, columns: &survey.columns, copies, tracker: silent, pace };
    let folds = given.as_ref().map_or_else(|| structure.folds(strata, count, 1), Folds::given);
    let history = survey.history(problem).filter(|_| given.is_none());
    let mut held_out = HeldOut::new(problem, structure, history.as_ref());
    let (mut scores, mut reports, mut last) = (Vec::new(), Vec::new(), None);
    for (index, fold) in folds.iter().enumerate() {
        let tracker = &tracker_for(problem, Some((index, count)));
        let fitted = train_fold(Learner { tracker, ..learner }, fold, structure).await?;
        held_out.add(&fitted, None, pace).await?;
        let Assessment { rows, metrics, .. } = held_out.assess_last_fold(&fitted.model);
        scores.push(FoldScore { rows, rounds: fitted.model.rounds(), metrics });
        reports.extend(fitted.model.report.clone().filter(|_| watches_folds(problem)));
        last = Some(fitted);
    }
    let FoldModel { model, fold } = last.ok_or_else(|| structure.unsplittable())?;

    let mut alternatives = Vec::new();
    let random = structure.randomised();
    let beside = random.holdout(strata, 0.2).iter().next();
    if let Some(fold) = beside.filter(|_| given.is_none() && !structure.is_random()) {
        let mut held_out = HeldOut::new(problem, &random, None);
        let fitted = train_fold(learner, fold, structure).await?;
        held_out.add(&fitted, None, pace).await?;
        let (found, description) =
            (held_out.assess(&model, problem.rows.len()), survey.split.random_description());
        alternatives.push(found.into_alternative(AlternativeKind::Random, description));
    }
    let leak_folds = if count <= 5 { folds.iter().collect() } else { vec![fold] };
    alternatives.extend(without_leaks(learner, &survey, leak_folds, history.as_ref()).await?);
    let split = match given {
        Some(_) => Split::given(structure, "Each of the folds that you gave was scored in turn."),
        None => survey.split.clone(),
    };
    let assessment = Assessment { alternatives, ..held_out.assess(&model, problem.rows.len()) };

    let curve = (!reports.is_empty()).then(|| {
        let TrainingReport { metric, train, validation, .. } = TrainingReport::mean(&reports);
        Curve { best_rounds: metric.best_round(&validation), metric, train, validation }
    });
    Ok(CrossValidation {
        folds: scores,
        assessment: assessment.on(split),
        curve,
        classes: model.classes.clone(),
        warnings: [&problem.warnings[..], &survey.warnings, no_splits(&model).as_slice()].concat(),
        predictions: by_table_row(problem, &held_out, &model),
    })
}

/// With fixed rounds the fold is watched, which changes no tree.
fn watches_folds(problem: &Problem) -> bool {
    problem.options.params.rounds.is_some() && problem.options.validation.is_none()
}

/// Any choice is made on a share of the fold's training rows.
async fn train_fold(learner: Learner<'_>, fold: Fold, structure: &Structure) -> Result<FoldModel> {
    let (problem, random) = (learner.problem, structure.randomised());
    if watches_folds(problem) {
        let model = one_forest(learner, vec![fold.clone()], &random).await?.model;
        return Ok(FoldModel { fold, model });
    }
    let (labels, within) = (pick(&problem.labels, &fold.train), random.of_rows(&fold.train));
    let share = problem.options.validation.or(Plan::usual_share(labels.len()));
    let inner = match share.and_then(|it| within.holdout(problem.strata(&labels), it).iter().next())
    {
        Some(it) => Fold { train: pick(&fold.train, &it.train), test: pick(&fold.train, &it.test) },
        None => Fold { train: fold.train.clone(), test: Vec::new() },
    };
    let holds_out = !inner.test.is_empty();
    let refits = holds_out && Plan::refits(problem, labels.len(), problem.options.effort());
    let (rows, later) = (inner.train.len(), if refits { fold.train.len() } else { 0 });
    learner.tracker.expect(3.0 * learner.dataset_work(rows + later));
    let mut search = Search::open(learner, vec![inner], &random).await?;
    let members = members(problem, search.dataset())?;
    learner.tracker.expect(
        members.iter().map(|it| it.work(rows + later)).sum::<f64>() + learner.dataset_work(later),
    );
    search.add(learner, &members).await?;
    let outcome = search.conclude(learner, problem.options.blending()).await?;
    let mut refit = Fits::new(vec![Fold { train: fold.train.clone(), test: Vec::new() }]);
    learner.tracker.expect(refit.work(learner, &outcome.refit_recipe(learner, &refit)));
    let mut model = match refits {
        true => outcome.refit(learner, &mut refit).await?,
        false => outcome.model,
    };
    if let Some(alphas) = quantiles_to_calibrate(problem, &model).filter(|_| holds_out) {
        let mut held_out = HeldOut::new(problem, &random, None);
        for fitted in &outcome.fold_models {
            held_out.add(fitted, None, learner.pace).await?;
        }
        shift(&mut model.base_score, &held_out.calibrate(&alphas));
    }
    Ok(FoldModel { fold, model })
}

fn by_table_row(problem: &Problem, held_out: &HeldOut, model: &Model) -> Vec<f32> {
    let (outputs, found) = (model.outputs(), Assessor::of(model).predictions(&held_out.margins));
    let mut predictions = vec![f32::NAN; problem.input.table.rows() * outputs];
    for (values, row) in found.chunks(outputs).zip(pick(&problem.rows, &held_out.positions)) {
        predictions[row as usize * outputs..][..outputs].copy_from_slice(values);
    }
    predictions
}
