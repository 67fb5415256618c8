//! An automatic model together with each fold's, for a caller that scores held-out rows itself.

use super::dataset::Source;
use super::fits::Fits;
use super::learner::Learner;
use super::plan::Plan;
use super::portfolio::members;
use super::problem::Problem;
use super::progress::Tracker;
use super::recipe::Member;
use super::search::Search;
use super::validation::{Fold, Structure};
use super::{Labelled, TrainOptions};
use crate::base::error::Result;
use crate::base::task::Pace;
use crate::model::{Model, Params};

/// Who gains from an action often turns on a cut-off, which the usual members blur.
fn sharpened(lead: &Params) -> Member {
    let (seed, eta) = (lead.seed + 100, (2.0 * lead.eta).min(0.3));
    let usual = lead.clone();
    Member::forest(Params { extra_trees: false, max_depth: 2, max_bin: 1024, eta, seed, ..usual })
}

/// Gives the model of all rows, and for each fold one of the other folds' rows. Every column is
/// used. `fold_of` is by the table's rows, and each fold must have some that count.
pub async fn train_on_folds(
    input: &Labelled,
    fold_of: &[usize],
    folds: usize,
    options: &TrainOptions,
    pace: &Pace,
) -> Result<(Model, Vec<Model>)> {
    let (problem, tracker) = (&Problem::new(input, None, options)?, &Tracker::default());
    let source = |&position: &usize| Source { position, ..Source::default() };
    let columns = &Vec::from_iter(problem.columns.iter().map(source));
    let (searching, refitting) = (&pace.stage("modelling", 0.0, 0.8), &pace.part(4, 5));
    let learner = Learner { problem, columns, copies: None, tracker, pace: &searching.part(0, 99) };
    let fold = |fold: usize| {
        let is_inside = |&at: &u32| fold_of[problem.rows[at as usize] as usize] == fold;
        let (test, train) = problem.all_positions().into_iter().partition(is_inside);
        Fold { train, test }
    };
    let folds = (0..folds).map(fold).collect();
    let mut search = Search::open(learner, folds, &Structure::default()).await?;
    let mut members = members(problem, search.dataset())?;
    members.extend(members[0].forest.as_ref().map(sharpened));
    for (at, member) in members.iter().enumerate() {
        let learner = Learner { pace: &searching.part(at, members.len()), ..learner };
        search.add(learner, std::slice::from_ref(member)).await?;
    }
    let outcome = search.conclude(learner, options.blending()).await?;
    let mut whole = Fits::new(vec![Plan::whole(problem)]);
    let model = outcome.refit(Learner { pace: refitting, ..learner }, &mut whole).await?;
    Ok((model, outcome.fold_models.into_iter().map(|it| it.model).collect()))
}
