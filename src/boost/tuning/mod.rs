//! Searching for settings. Every trial gets one cheap fit, and only the best few get all the folds.

mod ranges;

use serde::Serialize;
use serde_json::Value;
use tsify::Tsify;

use super::learner::Learner;
use super::params::AUTO_ROUNDS;
use super::plan::Plan;
use super::portfolio;
use super::problem::Problem;
use super::progress::{FitKind, Tracker};
use super::recipe::Member;
use super::search::{Search, Tried};
use super::trainer::{Finisher, survey_of};
use super::validation::{Fold, pick};
use super::{Labelled, TrainOptions};
use crate::base::compact::SortShort;
use crate::base::error::Result;
use crate::base::options::{Given, Options, bad_parameter, choose, options};
use crate::base::task::Pace;
use crate::model::objective::Link;
use crate::model::{Metric, Model, Objective, ParamOptions, Params};
use ranges::{Ranges, Settings, default_ranges, draw_trials, read_ranges};

const DEFAULT_TRIALS: usize = 40;
const MAX_TRIALS: usize = 1000;

/// One trial in so many goes on to all the folds.
const TRIALS_PER_FINALIST: usize = 8;
const MIN_FINALISTS: usize = 3;

/// First fits that run side by side.
const TRIALS_AT_ONCE: usize = 4;

/// With more rows and no folds, a trial's first fit takes half of them.
const MIN_ROWS_TO_THIN: usize = 10_000;

options! {
    /// Training's options, which hold for every trial, and what the trials differ in.
    pub struct TuneOptions("tune") {
        ..train: TrainOptions,
        /// How many sets of settings to try, up to 1,000. The default is 40.
        trials: Option<usize> = |it| it.whole(1, MAX_TRIALS),
        /// The settings to vary, by name. The default is seven that usually matter.
        #[tsify(type = "Record<string, Range>")]
        ranges: Option<Ranges> = read_ranges,
        /// What trials are ranked and stopped by, as in an assessment or as `evalMetric`.
        #[tsify(type = "Metric | MetricName")]
        metric: Option<String> = |it| Given::string(it, "a metric's name"),
    }
}

/// One set of settings, and how it did. Its scores chose the winner, and so may flatter it.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Trial {
    /// Those that were varied. They can be given to `ws.train`.
    #[tsify(type = "ParamOptions")]
    pub params: Settings,
    /// The metric in the one fit that every trial gets.
    pub first_score: f64,
    /// Whether that fit was all that it got.
    pub dropped: bool,
    /// The metric over all folds, or `firstScore` if it was dropped.
    pub score: f64,
    /// Where that score was reached.
    pub rounds: usize,
}

/// How the search of `ws.tune` went.
#[derive(Serialize, Tsify)]
pub struct TrialResults {
    /// In the order that they ran.
    pub trials: Vec<Trial>,
    /// The winner's index in `trials`.
    pub best: usize,
    /// What their scores are of.
    pub metric: Metric,
}

/// An assessment's names stand for the metric that ranks models alike.
fn metric_named(name: &str, objective: Objective) -> Result<Metric> {
    let has_many_classes = objective.link() == Link::Softmax;
    Ok(match name {
        "accuracy" | "error" if has_many_classes => Metric::Merror,
        "logloss" if has_many_classes => Metric::Mlogloss,
        "accuracy" => Metric::Error,
        "averagePrecision" => Metric::Aucpr,
        "r2" => Metric::Rmse,
        "pinball" => Metric::Quantile,
        _ => choose("metric", name)?,
    })
}

fn problem_of(
    input: &Labelled,
    validation: Option<&Labelled>,
    options: &TuneOptions,
) -> Result<Problem> {
    if options.train.has_several_targets() {
        return Err(bad_parameter(
            "tune takes one target, as several may each need other settings.",
        ));
    }
    let mut problem = Problem::new(input, validation, &options.train)?;
    problem.options.needs_extras = true;
    let TrainOptions { params, effort, on_model, .. } = &mut problem.options;
    if let Some(metric) =
        options.metric.as_ref().map(|it| metric_named(it, problem.target.objective)).transpose()?
        && params.eval_metric.replace(metric).is_some_and(|it| it != metric)
    {
        return Err(bad_parameter("metric and evalMetric name two metrics. Keep one of them."));
    }
    if *on_model {
        return Err(bad_parameter("tune has no model to give before its last. Leave onModel out."));
    }
    if options.train.from.is_some() {
        return Err(bad_parameter(
            "tune cannot continue a model, which may have learned from the rows that score the trials. Leave from out.",
        ));
    }
    // A blend is weighed by the loss, and its other members lie outside any ranges.
    problem.options.has_own_search =
        effort.is_none() && (options.ranges.is_some() || params.eval_metric.is_some());
    Ok(problem)
}

pub async fn tune(
    input: &Labelled,
    validation: Option<&Labelled>,
    options: &TuneOptions,
    pace: &Pace,
) -> Result<(Model, TrialResults)> {
    let (problem, count) =
        (&problem_of(input, validation, options)?, options.trials.unwrap_or(DEFAULT_TRIALS));
    let tracker = &Tracker::new(
        (2 * count + 36) * problem.options.params.rounds.unwrap_or(AUTO_ROUNDS),
        true,
        [None; 2],
    );
    let survey = survey_of(problem, true, tracker, pace).await?;
    let plan = Plan::for_tuning(problem, &survey.structure)?;
    let copies = survey.structure.copies.as_deref();
    let learner = Learner { problem, columns: &survey.columns, copies, tracker, pace };
    let (first_fold, raced) = first_fold(problem, &plan);

    let finalists = (count / TRIALS_PER_FINALIST).max(MIN_FINALISTS).min(count);
    let rows: usize = plan.search.iter().map(|it| it.train.len()).sum();
    let later = FitKind::Trees.work((finalists + 2) * rows + 3 * problem.rows.len())
        + learner.dataset_work(2 * rows);
    tracker.expect(FitKind::Trees.work((count + 1) * first_fold.train.len()) + later);
    let mut search = Search::open(learner, vec![first_fold], &plan.searched_on).await?;
    let usual = Params::resolve(&problem.options, search.dataset(), &|it| it)?;
    let settings = draw_trials(&ranges_for(options, &usual)?, count, problem.seed());
    let member = |settings: &Settings| {
        let own = ParamOptions::from_value(&Value::Object(settings.clone()))?;
        Ok(Member::forest(Params::resolve(&problem.options, search.dataset(), &|it| {
            it.overridden_by(&own)
        })?))
    };
    let members: Vec<Member> = settings.iter().map(member).collect::<Result<_>>()?;
    for members in members.chunks(TRIALS_AT_ONCE) {
        search.add(learner, members).await?;
        search.fits.forget_forests();
    }
    let first = |(params, it): (Settings, &Tried)| Trial {
        params,
        first_score: it.score(),
        dropped: true,
        score: it.score(),
        rounds: it.member.rounds(),
    };
    let mut trials: Vec<Trial> = settings.into_iter().zip(&search.tried).map(first).collect();
    let metric = usual.eval_metric;
    let order =
        |a: f64, b: f64| if metric.is_maximised() { b.total_cmp(&a) } else { a.total_cmp(&b) };
    let mut ranked = Vec::from_iter(0..count);
    ranked.sort_short_by(|&a, &b| order(trials[a].score, trials[b].score));

    search = Search::open(learner, plan.search.clone(), &plan.searched_on).await?;
    for (&at, done) in ranked[..finalists].iter().zip(0..) {
        search.add(learner, &members[at..=at]).await?;
        let (trial, tried) = (&mut trials[at], &search.tried[done]);
        (trial.dropped, trial.score, trial.rounds) = (false, tried.score(), tried.member.rounds());
    }
    if problem.options.blends() {
        search.add(learner, &portfolio::members(problem, search.dataset())?[1..]).await?;
    }
    // Each part of the rows is scored with the trial that the other parts choose.
    let winner = |part: Option<usize>| {
        let score = |at: usize| {
            part.map_or_else(
                || search.tried[at].score(),
                |part| search.tried[at].scores_by_others[part],
            )
        };
        (0..finalists).min_by(|&a, &b| order(score(a), score(b))).unwrap_or(0)
    };
    let chosen =
        |part| Vec::from_iter([winner(part)].into_iter().chain(finalists..search.tried.len()));
    let (best, choices) = (ranked[winner(None)], search.choices(&chosen));
    let mut outcome = search.conclude_from(learner, problem.options.blending(), &choices).await?;
    raced.inspect(|&fold| _ = outcome.fold_models.remove(fold));
    let mut finisher = Finisher::new(learner, &survey, &plan);
    let model = finisher.finish(&plan, outcome, search.warnings(learner), 0.0).await?;
    Ok((model, TrialResults { trials, best, metric }))
}

fn ranges_for(options: &TuneOptions, usual: &Params) -> Result<Ranges> {
    let is_fixed =
        |(name, range): &(String, ranges::Range)| range.is_fixed_by(name, &options.train.params);
    let Some(given) = &options.ranges else {
        return Ok(default_ranges(usual).into_iter().filter(|it| !is_fixed(it)).collect());
    };
    match given.iter().find(|it| is_fixed(it)) {
        Some((name, _)) => {
            Err(bad_parameter(format!("{name} has both a range and a value. Keep one of them.")))
        }
        None => Ok(given.clone()),
    }
}

/// The fold of each trial's first fit. If it is one of the plan's, also which: its rows help to choose
/// the finalists, and so cannot score the model.
fn first_fold(problem: &Problem, plan: &Plan) -> (Fold, Option<usize>) {
    let (middle, structure) = (plan.search.len() / 2, &plan.searched_on);
    if plan.search.len() > 1 {
        return (plan.search[middle].clone(), Some(middle));
    }
    let mut rows = plan.search[0].train.clone();
    if rows.len() >= MIN_ROWS_TO_THIN {
        structure.thin(&mut rows, 0.5, problem.seed());
    }
    let (labels, within) = (pick(&problem.labels, &rows), structure.of_rows(&rows));
    let inner = within.holdout(problem.strata(&labels), 0.25).iter().next();
    let among_all = |it: Fold| Fold { train: pick(&rows, &it.train), test: pick(&rows, &it.test) };
    (inner.map_or_else(|| plan.search[0].clone(), among_all), None)
}
