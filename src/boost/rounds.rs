//! Choosing the number of rounds on held-out rows, so that no row is scored at a number that it chose.

use super::Fit;
use super::dataset::Dataset;
use super::problem::Problem;
use super::validation::{Fold, Structure, deal, pick};
use crate::base::error::{Result, Warning};
use crate::base::task::Pace;
use crate::model::features::Source;
use crate::model::{Model, Params, TrainingReport};

/// What the fits of one model share.
#[derive(Clone, Copy)]
pub struct Learner<'a> {
    pub problem: &'a Problem,
    pub columns: &'a [Source],
    pub pace: &'a Pace,
}

/// Whether the first fit of a search reports its rounds, and as which fold.
#[derive(Clone, Copy)]
pub enum Reporting {
    Silent,
    Aloud(Option<usize>),
}

/// A model, with the rows that it learned from and those that it may be scored on.
pub struct Trial {
    pub fold: Fold,
    pub model: Model,
}

pub struct Search {
    /// For more fits of the chosen number of rounds.
    pub params: Params,
    /// The first fold's model at that number, with the folds' mean curves as its report.
    pub model: Model,
    pub trials: Vec<Trial>,
    pub warnings: Vec<Warning>,
}

impl Learner<'_> {
    /// A fit of a set number of rounds.
    pub async fn fit(self, positions: &[u32], params: &Params) -> Result<Model> {
        let data =
            Dataset::new(self.problem, self.columns, self.problem.examples(positions), None)?;
        Ok(self.prepare(data, params.clone())?.run(self.pace).await?.0)
    }

    /// Fits each fold, watching its scored rows or a validation table, and stops where the options
    /// say. There is at least one fold. A lone one may have no rows to score.
    pub async fn search(
        self,
        mut folds: Vec<Fold>,
        structure: &Structure,
        reporting: Reporting,
    ) -> Result<Search> {
        let options = &self.problem.options;
        let may_stop =
            options.params.rounds.is_none() || options.params.early_stopping_rounds.is_some();
        let middle = match &mut folds[..] {
            [only] if may_stop => self.order_in_halves(only, structure),
            _ => None,
        };
        let mut data = self.dataset(&folds[0])?;
        data.labels.second_half = middle.map(|middle| data.labels.training_rows + middle);
        let (params, warnings) = (
            Params::resolve(options, &data)?,
            [data.unseen_warnings(self.problem), data.merging.clone()].concat(),
        );
        let mut first = self.prepare(data, params.clone())?;
        if let Reporting::Aloud(fold) = reporting {
            (first.setup.is_silent, first.setup.fold) = (false, fold);
        }
        let (model, half_curves) = first.run(self.pace).await?;

        let (metric, stops) = (params.eval_metric, params.early_stopping_rounds.is_some());
        let ran = report_of(&model).train.len();
        // The first fold shows about where the best round is, so the others need not wait as long.
        let enough = 2 * metric.best_round(&report_of(&model).validation) + 15;
        let rounds = if stops { ran.min(enough) } else { ran };
        let fixed = Params { rounds, early_stopping_rounds: None, ..params };
        let mut models = vec![model];
        for fold in &folds[1..] {
            models.push(self.prepare(self.dataset(fold)?, fixed.clone())?.run(self.pace).await?.0);
        }

        let reports: Vec<TrainingReport> = models.iter().map(|it| report_of(it).clone()).collect();
        let earlier = options.from.as_ref().map_or(0, |model| model.rounds());
        let best = |curve: &[f64]| if stops { metric.best_round(curve) } else { rounds };
        let cut =
            |mut model: Model, curve: &[f64]| model.truncate(earlier + best(curve)).map(|()| model);
        let report = TrainingReport::mean(&reports);
        let mut model = cut(models[0].clone(), &report.validation)?;
        let mut trials = Vec::new();
        if let Some(middle) = middle {
            let Fold { train, test } = folds.remove(0);
            for (test, other) in [&test[..middle], &test[middle..]].into_iter().zip([1, 0]) {
                let fold = Fold { train: train.clone(), test: test.to_vec() };
                trials.push(Trial { fold, model: cut(models[0].clone(), &half_curves[other])? });
            }
        }
        for (index, (fold, model)) in folds.into_iter().zip(models).enumerate() {
            let mut others = reports.clone();
            others.drain(index..index + usize::from(reports.len() > 1));
            trials.push(Trial {
                fold,
                model: cut(model, &TrainingReport::mean(&others).validation)?,
            });
        }
        let params = Params { rounds: best(&report.validation), ..fixed };
        model.report = Some(report);
        Ok(Search { params, model, trials, warnings })
    }

    /// Trains the rounds that a search chose again, on more rows.
    pub async fn refit(self, search: &Search, positions: &[u32]) -> Result<Model> {
        let params = search.model.params.clone().map(|params| Params { refit: true, ..params });
        let report = search.model.report.clone();
        Ok(Model { params, report, ..self.fit(positions, &search.params).await? })
    }

    fn dataset(self, fold: &Fold) -> Result<Dataset> {
        let Self { problem, columns, .. } = self;
        let held_out = (!fold.test.is_empty()).then(|| problem.examples(&fold.test));
        Dataset::new(
            problem,
            columns,
            problem.examples(&fold.train),
            held_out.or(problem.given.clone()),
        )
    }

    fn prepare(self, data: Dataset, params: Params) -> Result<Fit> {
        let options = &self.problem.options;
        let follows_mean = params.quantile_alpha.is_some()
            && options.params.rounds.is_none()
            && options.from.is_none()
            && !piles_up_at_an_end(&self.problem.labels);
        let mut fit = Fit::new(data, params, options.from.as_deref())?;
        fit.setup.follows_mean = follows_mean;
        Ok(fit)
    }

    /// Puts the scored rows in two halves, each to choose for the other. Returns where they meet.
    fn order_in_halves(self, fold: &mut Fold, structure: &Structure) -> Option<usize> {
        let problem = self.problem;
        let groups = structure.groupings().first().map(|groups| pick(groups, &fold.test));
        let (labels, are_classes) =
            (pick(&problem.labels, &fold.test), problem.class_count().is_some());
        let mut halves =
            deal(&labels, are_classes, groups.as_deref(), 2, problem.seed()).into_iter();
        let second: Vec<u32> = fold.test.extract_if(.., |_| halves.next() == Some(1)).collect();
        let middle = (!second.is_empty()).then_some(fold.test.len());
        fold.test.extend(second);
        middle
    }
}

fn report_of(model: &Model) -> &TrainingReport {
    model.report.as_ref().expect("a fit leaves a report")
}

/// As counts do at 0. A tail then stays at that end wherever the mean goes.
fn piles_up_at_an_end(labels: &[f32]) -> bool {
    [f32::min, f32::max].into_iter().any(|extreme| {
        let end = labels.iter().copied().reduce(extreme);
        10 * labels.iter().filter(|&&label| Some(label) == end).count() > labels.len()
    })
}
