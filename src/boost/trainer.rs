//! The boosting loop, in short steps so that its caller can report, yield and cancel between them.

use rayon::prelude::*;
use serde::Serialize;

use super::dataset::Dataset;
use super::margins::Margins;
use super::random::{Draws, Purpose};
use super::{Labelled, Metric, Model, Params, Report, TrainOptions};
use crate::error::{Code, Error, Result, Warning};
use crate::tree::{BinnedColumn, BinnedMatrix, Cuts, Gradient, Grower, Tree, round_to_grid};

/// About how many cells each thread bins in one step.
const CELLS_PER_STEP: usize = 1 << 21;

/// The most margins, which are rows times outputs: 2 GB of wasm's 4.
const MOST_MARGINS: usize = 1 << 29;

/// One finished round.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Progress {
    pub round: usize,
    pub rounds: usize,
    pub metric: Metric,
    pub train: f64,
    pub validation: Option<f64>,
}

pub struct Trainer {
    data: Dataset,
    params: Params,
    target: Option<String>,
    base_score: Vec<f32>,
    margins: Margins,
    gradients: Vec<Gradient>,
    /// The columns binned so far. Once they all are, they move into the grower.
    binned: Vec<BinnedColumn>,
    grower: Option<Grower>,
    trees: Vec<Tree>,
    report: Report,
    /// From 1.
    best_round: usize,
}

impl Trainer {
    pub fn new(
        input: &Labelled,
        validation: Option<&Labelled>,
        options: &TrainOptions,
    ) -> Result<Self> {
        let data = Dataset::new(input, validation, options)?;
        let params = Params::resolve(options, &data)?;
        let (rows, training, outputs) = (data.labels.len(), data.training_rows, data.outputs);
        if rows.saturating_mul(outputs) > MOST_MARGINS {
            let message = format!(
                "{rows} rows times {outputs} classes is over the limit of {MOST_MARGINS}. Use fewer \
                 rows, or merge rare classes."
            );
            return Err(Error::new(Code::TooLarge, message));
        }
        let loss = params.objective.loss();
        let base_score = match params.base_score {
            Some(score) => vec![score as f32; outputs],
            None => loss.base_score(outputs, &data.labels[..training], data.weights.as_deref()),
        };
        let margins = Margins::new(loss, &base_score, rows);
        let metric = params.eval_metric;
        let judged = if rows > training { training..rows } else { 0..training };
        let report = Report {
            metric,
            train: Vec::new(),
            validation: Vec::new(),
            baseline: metric.measure(&margins, &data.labels, data.weights.as_deref(), judged),
            train_rows: training,
            validation_rows: data.validation_rows(),
        };
        Ok(Self {
            data,
            params,
            target: options.target.clone(),
            base_score,
            margins,
            gradients: vec![Gradient::default(); training],
            binned: Vec::new(),
            grower: None,
            trees: Vec::new(),
            report,
            best_round: 0,
        })
    }

    pub fn is_done(&self) -> bool {
        let round = self.report.train.len();
        let has_stalled = |patience| round >= self.best_round + patience;
        round == self.params.rounds || self.params.early_stopping_rounds.is_some_and(has_stalled)
    }

    /// Bins a few columns or grows one level of a tree. Returns the round, if that finished one.
    pub fn step(&mut self) -> Result<Option<Progress>> {
        let Some(grower) = &mut self.grower else {
            self.bin_some_columns();
            return Ok(None);
        };
        let (data, params, tree) = (&self.data, &self.params, self.trees.len());
        let output = tree % data.outputs;
        if !grower.is_growing() {
            self.margins.gradients(
                output,
                &data.labels,
                data.weights.as_deref(),
                &mut self.gradients,
            );
            if !round_to_grid(&mut self.gradients) {
                return Err(diverged(tree / data.outputs));
            }
            let row_draws = Draws::new(params.seed, Purpose::Rows, tree);
            let is_sampled = |row| row_draws.uniform(row) < params.subsample;
            let column_draws = Draws::new(params.seed, Purpose::Columns, tree);
            grower.start(
                &self.gradients,
                (params.subsample < 1.0).then_some(&is_sampled),
                column_draws.choose(data.features.len(), params.colsample_bytree),
            );
        }
        grower.grow_level(&self.gradients);
        if grower.is_growing() {
            return Ok(None);
        }
        let grown = grower.finish(&mut self.margins.outputs[output]);
        if !grown.is_finite() {
            return Err(diverged(tree / data.outputs));
        }
        self.trees.push(grown);
        (output + 1 == data.outputs).then(|| self.end_round()).transpose()
    }

    /// The model so far, cut back to its best round if training stops early.
    pub fn finish(mut self) -> (Model, Vec<Warning>) {
        let stops_early = self.params.early_stopping_rounds.is_some();
        self.params.rounds = if stops_early { self.best_round } else { self.report.train.len() };
        self.trees.truncate(self.params.rounds * self.data.outputs);
        if self.trees.iter().all(|tree| tree.nodes.len() == 1) {
            let message = "No split was found, so the model predicts the same for every row. There \
                may be too few rows for minChildWeight, too high a gamma, or a target or weights on \
                a tiny scale.";
            self.data.warnings.push(Warning::new("no-splits", message));
        }
        let model = Model {
            objective: self.params.objective,
            base_score: self.base_score,
            features: self.data.features,
            classes: self.data.classes,
            tree_outputs: (0..self.trees.len()).map(|tree| tree % self.data.outputs).collect(),
            trees: self.trees,
            parallel_trees: 1,
            target: self.target,
            params: Some(self.params),
            report: Some(self.report),
        };
        (model, self.data.warnings)
    }

    /// Runs every step, for a caller with no need to pause.
    pub fn run(mut self) -> Result<(Model, Vec<Warning>)> {
        while !self.is_done() {
            self.step()?;
        }
        Ok(self.finish())
    }

    fn bin_some_columns(&mut self) {
        let (data, rows) = (&self.data, self.data.labels.len());
        let count = (CELLS_PER_STEP / rows).max(1) * rayon::current_num_threads();
        let next = self.binned.len()..data.features.len().min(self.binned.len() + count);
        let bin = |feature: usize| {
            let values = data.values(feature);
            if let Some(levels) = &data.features[feature].categories {
                return BinnedColumn::categories(feature, &values, levels.len());
            }
            let weights = data.weights.as_deref();
            let cuts = Cuts::sketch(&values, data.training_rows, weights, self.params.max_bin);
            BinnedColumn::numbers(feature, &values, cuts)
        };
        self.binned.par_extend(next.into_par_iter().with_max_len(1).map(bin));
        if self.binned.len() == data.features.len() {
            let matrix = BinnedMatrix::new(std::mem::take(&mut self.binned));
            self.grower = Some(Grower::new(matrix, rows, self.params.for_trees()));
        }
    }

    fn end_round(&mut self) -> Result<Progress> {
        self.margins.end_round();
        let (data, report) = (&self.data, &mut self.report);
        let metric = report.metric;
        let measure =
            |rows| metric.measure(&self.margins, &data.labels, data.weights.as_deref(), rows);
        let train = measure(0..data.training_rows);
        let held_out = data.training_rows..data.labels.len();
        let validation = (!held_out.is_empty()).then(|| measure(held_out));
        if !(train + validation.unwrap_or(0.0)).is_finite() {
            return Err(diverged(report.train.len()));
        }
        report.train.push(train);
        report.validation.extend(validation);
        let round = report.train.len();
        let is_best =
            |score| round == 1 || metric.prefers(score, report.validation[self.best_round - 1]);
        if validation.is_some_and(is_best) {
            self.best_round = round;
        }
        Ok(Progress { round, rounds: self.params.rounds, metric, train, validation })
    }
}

fn diverged(finished_rounds: usize) -> Error {
    let message = format!(
        "In round {}, training went beyond the range of 32-bit floats. Lower eta, raise lambda, or \
         scale down a huge target or huge weights.",
        finished_rounds + 1
    );
    Error::new(Code::Diverged, message)
}
