//! From a table to a model and the score that it will get on new rows.
//!
//! The rounds are chosen on a random split, so the model is as good as it can be on the groups that
//! it knows. Where that split flatters, models of the same rounds are scored on a cautious one.

use super::held_out::conformal::too_few_rows;
use super::held_out::scoring::Scoring;
use super::plan::Plan;
use super::problem::Problem;
use super::rounds::{Learner, Reporting};
use super::validation::{Structure, Survey};
use super::{Labelled, TrainOptions};
use crate::base::error::{Result, Warning, WarningCode};
use crate::base::task::Pace;
use crate::model::Model;
use crate::model::features::Source;
use crate::model::features::extrapolation::TrainingRange;

/// One fit with no look at the columns and no score, for a model that serves something else.
pub async fn train_plainly(
    input: &Labelled,
    validation: Option<&Labelled>,
    options: &TrainOptions,
    pace: &Pace,
) -> Result<Model> {
    let problem = &Problem::new(input, validation, options)?;
    let is_allowed = |&at: &usize| problem.may_learn_from(&input.table.columns()[at].name);
    let allowed = problem.columns.iter().copied().filter(is_allowed);
    let columns: Vec<_> = allowed.map(|position| Source { position, holds_ids: false }).collect();
    let (learner, folds) =
        (Learner { problem, columns: &columns, pace }, vec![Plan::whole(problem)]);
    Ok(learner.search(folds, &Structure::default(), Reporting::Silent).await?.model)
}

pub async fn train(
    input: &Labelled,
    validation: Option<&Labelled>,
    options: &TrainOptions,
    pace: &Pace,
) -> Result<Model> {
    let problem = &Problem::new(input, validation, options)?;
    let survey = Survey::of(problem, Plan::scores(problem), pace).await?;
    let plan = Plan::new(problem, &survey.structure)?;
    let learner = Learner { problem, columns: &survey.columns, pace };
    let mut search =
        learner.search(plan.search.clone(), &plan.searched_on, Reporting::Aloud(None)).await?;
    let mut model = match plan.refits {
        true => learner.refit(&search, &problem.all_positions()).await?,
        false => std::mem::take(&mut search.model),
    };

    let mut warnings =
        [&problem.warnings[..], &survey.warnings, &search.warnings, &plan.warnings].concat();
    warnings.extend(no_splits(&model));
    let scoring = Scoring { learner, survey: &survey, plan: &plan };
    if problem.given.is_some() {
        scoring.on_given_table(&mut model).await?;
    } else if !plan.search[0].test.is_empty() {
        scoring.on_own_rows(&mut model, search).await?;
    } else if let Some(level) = problem.options.interval {
        return Err(too_few_rows(level, 0));
    }
    Ok(Model { ranges: TrainingRange::all_of(&model, &survey), warnings, ..model })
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
