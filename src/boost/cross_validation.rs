//! Training once for each fold, and scoring each model on the rows that it did not see.

use std::sync::Arc;

use serde::Serialize;

use super::assess::{Assessment, Judge, Metrics};
use super::dataset::Dataset;
use super::validation::deal;
use super::{Classes, Job, Labelled, Metric, Model, Prediction, Progress, TrainOptions, Trainer};
use crate::error::{Code, Error, Result, Warning, plural};

#[derive(Serialize)]
pub struct Fold {
    pub rows: usize,
    pub rounds: usize,
    pub metrics: Metrics,
}

/// The metric's mean over the folds after each round.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Curve {
    pub metric: Metric,
    pub train: Vec<f64>,
    pub validation: Vec<f64>,
    pub best_rounds: usize,
}

#[derive(Serialize)]
pub struct CrossValidation {
    pub folds: Vec<Fold>,
    /// Of all folds' predictions together.
    pub assessment: Assessment,
    /// Only where every fold runs the same rounds.
    pub curve: Option<Curve>,
    pub classes: Option<Classes>,
    pub warnings: Vec<Warning>,
    /// For each row of the table and each output. NaN in a row that was left out.
    #[serde(skip)]
    pub predictions: Vec<f32>,
}

enum Stage {
    Training(Box<Trainer>),
    Scoring(Box<(Model, Prediction)>),
    Done(Judge),
}

pub struct CrossValidator {
    input: Labelled,
    options: TrainOptions,
    /// Every row that counts, and the fold of each.
    data: Dataset,
    fold_of: Vec<usize>,
    fold_count: usize,
    stage: Option<Stage>,
    /// For the rows of `data`, row by row.
    margins: Vec<f32>,
    folds: Vec<Fold>,
    curve: Option<Curve>,
}

impl CrossValidator {
    pub fn new(input: Labelled, mut options: TrainOptions, folds: usize) -> Result<Self> {
        let all_rows = TrainOptions { rounds: Some(1), validation: None, ..options.clone() };
        let data = Dataset::new(&input, None, &all_rows)?;
        let labels = &data.labels.values;
        if !(2..=labels.len().min(1000)).contains(&folds) {
            let rows = plural(labels.len(), "row");
            let message =
                format!("folds must be from 2 to 1000 and no more than the {rows}, not {folds}.");
            return Err(Error::new(Code::BadParameter, message));
        }
        // Stopping on the fold itself would flatter its score.
        if options.rounds.is_some() && options.early_stopping_rounds.is_some() {
            options.validation.get_or_insert(0.2);
        }
        let fold_of = deal(labels, data.is_indexed, None, folds, options.seed.unwrap_or(0));
        let (stage, margins, results, curve) = Default::default();
        let mut validator = Self {
            input,
            options,
            data,
            fold_of,
            fold_count: folds,
            stage,
            margins,
            folds: results,
            curve,
        };
        validator.stage = Some(validator.start_fold()?);
        Ok(validator)
    }

    pub fn is_done(&self) -> bool {
        matches!(self.stage, Some(Stage::Done(_)))
    }

    /// The current fold's, while it trains.
    pub fn trainer(&mut self) -> Option<&mut Trainer> {
        if let Some(Stage::Training(trainer)) = &mut self.stage { Some(trainer) } else { None }
    }

    /// It is of no more use after an error.
    pub fn step(&mut self) -> Result<Option<Progress>> {
        match &mut self.stage {
            Some(Stage::Training(trainer)) if !trainer.is_done() => return trainer.step(),
            Some(Stage::Scoring(scoring)) if !scoring.1.is_done() => scoring.1.step(),
            _ => {
                self.stage = match self.stage.take() {
                    Some(Stage::Training(trainer)) => Some(self.start_scoring(*trainer)?),
                    Some(Stage::Scoring(scoring)) => Some(self.end_fold(&scoring.0, scoring.1)?),
                    done => done,
                };
            }
        }
        Ok(None)
    }

    /// Runs any steps that are left.
    pub fn finish(mut self) -> Result<CrossValidation> {
        let judge = loop {
            match self.stage {
                Some(Stage::Done(judge)) => break judge,
                _ => self.step()?,
            };
        };
        let labels = &self.data.labels;
        let assessment = judge.assess(&self.margins, &labels.values, labels.weights.as_deref());
        let mut predictions = vec![f32::NAN; self.input.table.rows() * judge.outputs];
        for (margins, &row) in self.margins.chunks_mut(judge.outputs).zip(self.data.rows()) {
            judge.link.transform(margins);
            predictions[row as usize * judge.outputs..][..judge.outputs].copy_from_slice(margins);
        }
        let curve = self.curve.map(|curve| {
            let better = |best: usize, next: usize| {
                if curve.metric.prefers(curve.validation[next], curve.validation[best]) {
                    next
                } else {
                    best
                }
            };
            Curve { best_rounds: 1 + (0..curve.validation.len()).fold(0, better), ..curve }
        });
        let Dataset { classes, warnings, .. } = self.data;
        Ok(CrossValidation { folds: self.folds, assessment, curve, classes, warnings, predictions })
    }

    /// With fixed rounds the fold is watched, which changes no tree.
    fn watches_folds(&self) -> bool {
        self.options.rounds.is_some() && self.options.validation.is_none()
    }

    /// The current fold's positions among the rows of `data`.
    fn members(&self) -> Vec<usize> {
        (0..self.fold_of.len()).filter(|&at| self.fold_of[at] == self.folds.len()).collect()
    }

    fn start_fold(&self) -> Result<Stage> {
        let part = |is_held_out: bool| {
            let mut marks = vec![!is_held_out; self.input.table.rows()];
            self.members()
                .into_iter()
                .for_each(|at| marks[self.data.rows()[at] as usize] = is_held_out);
            Labelled { rows: Some(Arc::new(marks)), ..self.input.clone() }
        };
        let watched = self.watches_folds().then(|| part(true));
        let mut trainer = Trainer::new(&part(false), watched.as_ref(), &self.options)?;
        trainer.setup.fold = Some(self.folds.len());
        Ok(Stage::Training(Box::new(trainer)))
    }

    fn start_scoring(&mut self, trainer: Trainer) -> Result<Stage> {
        let (model, warnings) = trainer.run()?;
        for warning in warnings.into_iter().filter(|it| it.code != "unseen-category") {
            if !self
                .data
                .warnings
                .iter()
                .any(|known| (&known.code, &known.column) == (&warning.code, &warning.column))
            {
                self.data.warnings.push(warning);
            }
        }
        if let Some(report) = model.report.as_ref().filter(|_| self.watches_folds()) {
            let zeros = || vec![0.0; report.train.len()];
            let fresh = || Curve {
                metric: report.metric,
                train: zeros(),
                validation: zeros(),
                best_rounds: 0,
            };
            let curve = self.curve.get_or_insert_with(fresh);
            let sums = curve.train.iter_mut().chain(&mut curve.validation);
            sums.zip(report.train.iter().chain(&report.validation))
                .for_each(|(sum, score)| *sum += score / self.fold_count as f64);
        }
        let rows = self.members().into_iter().map(|at| self.data.rows()[at]).collect();
        let prediction = Prediction::margins(&model, Arc::clone(&self.input.table), Some(rows))?;
        Ok(Stage::Scoring(Box::new((model, prediction))))
    }

    fn end_fold(&mut self, model: &Model, prediction: Prediction) -> Result<Stage> {
        let (judge, members, (margins, _)) =
            (Judge::of(model), self.members(), prediction.finish());
        self.margins.resize(self.fold_of.len() * judge.outputs, 0.0);
        for (&at, row) in members.iter().zip(margins.chunks(judge.outputs)) {
            self.margins[at * judge.outputs..][..judge.outputs].copy_from_slice(row);
        }
        let pick = |all: &[f32]| -> Vec<f32> { members.iter().map(|&at| all[at]).collect() };
        let weights = self.data.labels.weights.as_deref().map(pick);
        let metrics =
            judge.assess(&margins, &pick(&self.data.labels.values), weights.as_deref()).metrics;
        self.folds.push(Fold { rows: members.len(), rounds: model.rounds(), metrics });
        if self.folds.len() == self.fold_count { Ok(Stage::Done(judge)) } else { self.start_fold() }
    }
}
