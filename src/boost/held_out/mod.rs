//! Predictions for rows that a model did not learn from, gathered over folds.

pub(crate) mod conformal;
pub(crate) mod quantile_matching;
pub(crate) mod scoring;

use super::assess::{Assessor, Design};
use super::labelled::Examples;
use super::objective::quantile;
use super::problem::Problem;
use super::search::FoldModel;
use super::validation::{History, Structure, periods, pick};
use crate::base::error::Result;
use crate::base::task::Pace;
use crate::model::assessment::Assessment;
use crate::model::{HeldOutRows, Model};
use quantile_matching::match_quantiles;

/// How many of its own training rows a fold's model is tried on.
const TRAINING_SAMPLE: usize = 1000;
/// A model carries at most about so many held-out margins.
const MAX_KEPT_MARGINS: usize = 1 << 18;

pub struct HeldOut<'a> {
    problem: &'a Problem,
    structure: &'a Structure,
    history: Option<&'a History>,
    /// Positions among the problem's rows, fold after fold.
    pub positions: Vec<u32>,
    /// Row by row.
    pub margins: Vec<f32>,
    /// The same before they were put on the final model's scale, if they were.
    unaligned: Vec<f32>,
    /// How many rows there are at the end of each fold.
    ends: Vec<usize>,
    last_values: Vec<f32>,
    /// Some training rows of each fold, with their margins.
    seen: (Vec<u32>, Vec<f32>),
    /// Of all folds together.
    training_rows: usize,
}

pub async fn margins_of(model: &Model, examples: &Examples, pace: &Pace) -> Result<Vec<f32>> {
    let (table, rows) = examples.input.gather(&examples.rows);
    Ok(model.margins(table, Some(rows), pace).await?.values)
}

impl<'a> HeldOut<'a> {
    pub fn new(
        problem: &'a Problem,
        structure: &'a Structure,
        history: Option<&'a History>,
    ) -> Self {
        let (positions, margins, unaligned, ends, last_values, seen, training_rows) =
            Default::default();
        let history = history.filter(|_| structure.time.is_some());
        Self {
            problem,
            structure,
            history,
            positions,
            margins,
            unaligned,
            ends,
            last_values,
            seen,
            training_rows,
        }
    }

    /// `stands_for` is the refitted model that the scores are for, if there is one.
    pub async fn add(
        &mut self,
        fitted: &FoldModel,
        stands_for: Option<&Model>,
        pace: &Pace,
    ) -> Result<()> {
        let (FoldModel { fold, model }, problem) = (fitted, self.problem);
        let stride = fold.train.len().div_ceil(TRAINING_SAMPLE);
        let seen: Vec<u32> = fold.train.iter().copied().step_by(stride).collect();
        let both = problem.examples(&[&fold.test[..], &seen].concat());
        let mut margins = margins_of(model, &both, pace).await?;
        let own = fold.test.len() * model.outputs();
        if let Some(last) =
            stands_for.filter(|it| it.classes.is_some() || it.objective.is_survival())
        {
            let wanted = margins_of(last, &problem.examples(&seen), pace).await?;
            self.unaligned.extend(&margins[..own]);
            let (scored, seen) = margins.split_at_mut(own);
            match_quantiles(scored, seen, &wanted, last.outputs());
            seen.copy_from_slice(&wanted);
        }
        self.seen.0.extend(seen);
        self.seen.1.extend(margins.drain(own..));
        self.margins.extend(margins);
        self.positions.extend(&fold.test);
        self.ends.push(self.positions.len());
        self.last_values.extend(self.history.iter().flat_map(|it| it.last_values(problem, fold)));
        self.training_rows += fold.train.len();
        Ok(())
    }

    /// `model` is the one that the scores are for, and has learned from so many rows.
    pub fn assess(&self, model: &Model, rows: usize) -> Assessment {
        let assessor = Assessor::of(model);
        let on_training = || {
            let seen = self.problem.examples(&self.seen.0);
            assessor.assess(&self.seen.1, seen.truth(), &Design::default()).metrics
        };
        let share = self.training_rows as f64 / self.ends.len() as f64 / rows as f64;
        let design = Design {
            // The two halves of one held-out share have one model.
            has_folds: self.ends.len() > 2 || self.positions.len() == self.problem.rows.len(),
            unaligned: (!self.unaligned.is_empty()).then(|| self.unaligned.clone()),
            // A sample of the training rows holds no whole queries.
            training: (share < 1.0 && !model.objective.is_ranking())
                .then(|| (on_training(), share)),
            ..self.design(0)
        };
        assessor.assess(&self.margins, self.problem.examples(&self.positions).truth(), &design)
    }

    /// For the model to keep. Of very many rows, evenly spaced ones.
    pub fn rows(&self, outputs: usize) -> HeldOutRows {
        let (mut positions, mut margins) = (Vec::new(), Vec::new());
        for at in (0..self.positions.len()).step_by(self.margins.len() / MAX_KEPT_MARGINS + 1) {
            positions.push(self.positions[at]);
            margins.extend_from_slice(&self.margins[at * outputs..][..outputs]);
        }
        let Examples { input, rows, labels, .. } = self.problem.examples(&positions);
        HeldOutRows::new(&input.table, rows, margins, labels)
    }

    /// Of the fold that was added last, by itself.
    pub fn assess_last_fold(&self, model: &Model) -> Assessment {
        let start = self.ends.iter().rev().nth(1).copied().unwrap_or(0);
        let (margins, examples) = (
            &self.margins[start * model.outputs()..],
            self.problem.examples(&self.positions[start..]),
        );
        Assessor::of(model).assess(margins, examples.truth(), &self.design(start))
    }

    /// Of the rows from `start` on.
    fn design(&self, start: usize) -> Design {
        let last_values = self.history.map(|_| self.last_values[start..].to_vec());
        Design { last_values, ..Design::of(&self.structure.of_rows(&self.positions[start..])) }
    }

    /// The rows to calibrate on, as indices into `positions`: under a time, the later half.
    pub fn recent(&self) -> Vec<u32> {
        let all = 0..self.positions.len() as u32;
        match &self.structure.time {
            Some(time) if self.positions.len() >= 200 => {
                let halves = periods(&pick(&time.keys, &self.positions), 2);
                let last = halves.iter().copied().max();
                all.filter(|&at| Some(halves[at as usize]) == last).collect()
            }
            _ => all.collect(),
        }
    }

    /// What each quantile must move by for the right share of rows to lie below it. Each fold's own
    /// margins move by what the other folds ask for.
    pub fn calibrate(&mut self, alphas: &[f64]) -> Vec<f32> {
        let (examples, recent) = (self.problem.examples(&self.positions), self.recent());
        let shifts = |rows: &[u32]| quantile_shifts(alphas, &self.margins, &examples, rows);
        let overall = shifts(&recent);
        let folds: Vec<_> =
            [0].iter().chain(&self.ends).zip(&self.ends).map(|(&a, &b)| a..b).collect();
        let by_others = |fold: &std::ops::Range<usize>| {
            let mut others = recent.clone();
            others.retain(|&at| !fold.contains(&(at as usize)));
            if others.is_empty() { vec![0.0; alphas.len()] } else { shifts(&others) }
        };
        let each: Vec<Vec<f32>> = folds.iter().map(by_others).collect();
        for (fold, shifts) in folds.iter().zip(each) {
            shift(&mut self.margins[fold.start * alphas.len()..fold.end * alphas.len()], &shifts);
        }
        overall
    }
}

/// For each quantile, that quantile of its residuals in some of the examples.
pub fn quantile_shifts(
    alphas: &[f64],
    margins: &[f32],
    examples: &Examples,
    rows: &[u32],
) -> Vec<f32> {
    let of = |(output, &alpha): (usize, &f64)| {
        let residual = |&at: &u32| {
            let weight = examples.weights.as_ref().map_or(1.0, |weights| weights[at as usize]);
            (examples.labels[at as usize] - margins[at as usize * alphas.len() + output], weight)
        };
        quantile(rows.iter().map(residual).collect(), alpha as f32, examples.weights.is_some())
    };
    alphas.iter().enumerate().map(of).collect()
}

/// Adds to each output of each row.
pub fn shift(margins: &mut [f32], shifts: &[f32]) {
    margins.iter_mut().zip(shifts.iter().cycle()).for_each(|(margin, shift)| *margin += shift);
}
