//! The boosting loop over some columns and every row. It knows nothing of tables.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::callbacks::Answers;
use super::interactions::Interactions;
use super::margins::Margins;
use super::objective::quantile;
use super::on_demand::OnDemand;
use super::progress::{Reached, Reporter, TrainProgress};
use super::row_info::RowInfo;
use crate::base::error::{Code, Error, Result};
use crate::base::random::{Draws, Purpose};
use crate::base::task::Pace;
use crate::model::objective::Link;
use crate::model::params::TreeMethod;
use crate::model::{Params, TrainingReport};
use crate::tree::{
    Binning, Gradient, Grower, Growth, LeafFit, OpenNode, Prepared, RowSample, Split, Tree,
    TreeParams, round_to_grid,
};

/// What each row of a run should predict: training rows first, then validation rows.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Labels {
    pub values: Vec<f32>,
    pub weights: Option<Vec<f32>>,
    pub training_rows: usize,
    /// Where the second half of the validation rows starts, if each is to have a curve of its own.
    pub second_half: Option<usize>,
    /// Of two classes, the label of the one that matters.
    pub positive: f32,
    pub info: RowInfo,
    /// Whether the rounds are automatic. A loss may then do better than XGBoost's, and not the same.
    pub is_automatic: bool,
}

impl Labels {
    pub fn unweighted(values: Vec<f32>, training_rows: usize) -> Self {
        let (weights, second_half, info, is_automatic) = Default::default();
        Self { values, weights, training_rows, second_half, positive: 1.0, info, is_automatic }
    }

    /// The rows that have a curve: those that train, any held-out ones, and any two halves of those.
    pub fn parts(&self) -> Vec<Range<usize>> {
        let (start, end) = (self.training_rows, self.values.len());
        let middle = self.second_half.unwrap_or(end);
        let count = if start == end {
            1
        } else if middle == end {
            2
        } else {
            4
        };
        [0..start, start..end, start..middle, middle..end][..count].to_vec()
    }

    /// By output and then by row: each output's starting margin, plus any offset.
    pub fn margins_from(&self, starts: &[f32]) -> Vec<Vec<f32>> {
        let of_output = |&start: &f32| {
            let mut margins = vec![start; self.values.len()];
            margins.iter_mut().zip(&self.info.offsets).for_each(|(it, offset)| *it += offset);
            margins
        };
        starts.iter().map(of_output).collect()
    }

    pub fn validation_rows(&self) -> usize {
        self.values.len() - self.training_rows
    }

    pub fn weight(&self, row: usize) -> f32 {
        self.weights.as_ref().map_or(1.0, |weights| weights[row])
    }

    /// Each training row's label and weight.
    pub fn training(&self) -> impl Iterator<Item = (f32, f32)> {
        (0..self.training_rows).map(|row| (self.values[row], self.weight(row)))
    }

    /// Over the training rows, weighted.
    pub fn sum(&self, term: &dyn Fn(f64) -> f64) -> f64 {
        self.training().map(|(label, weight)| f64::from(weight) * term(label.into())).sum()
    }

    pub fn mean(&self) -> f64 {
        self.sum(&|label| label) / self.sum(&|_| 1.0)
    }
}

/// All that a run needs besides its columns.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Setup {
    pub labels: Labels,
    pub params: Params,
    pub tree_params: TreeParams,
    pub features: usize,
    pub interactions: Interactions,
    /// How many trees the model has already. Sampling goes by a tree's number.
    pub first_tree: usize,
    /// Whether every other round of a model of quantiles fits the mean. A tail's own gradients come
    /// from few rows, so they learn slowly how the whole distribution moves.
    pub follows_mean: bool,
    /// `None` for a fit whose rounds are not reported.
    pub reporter: Option<Reporter>,
}

impl Setup {
    pub fn binning(&self) -> Binning<'_> {
        Binning {
            rows: self.labels.values.len(),
            training_rows: self.labels.training_rows,
            weights: self.labels.weights.as_deref(),
            max_bin: (self.params.tree_method == TreeMethod::Hist).then_some(self.params.max_bin),
            centres: self.params.extra_trees,
        }
    }
}

/// What boosting has come to, with the rounds after its best one too.
pub struct Boosted {
    pub trees: Vec<Tree>,
    pub report: TrainingReport,
    pub half_curves: [Vec<f64>; 2],
}

pub struct Booster {
    pub setup: Setup,
    pub(super) margins: Margins,
    /// Under `follows_mean`, each output's sum of the trees that fit the mean.
    means: Margins,
    gradients: Vec<Gradient>,
    pub grower: Grower,
    pub(super) result: Boosted,
    /// From 1.
    best_round: usize,
    /// Whether the user's own functions must be asked before it goes on.
    pub(super) is_waiting: bool,
    pub(super) answers: Answers,
}

impl Booster {
    /// `margins` are where each output starts in each row.
    pub fn new(setup: Setup, margins: Vec<Vec<f32>>, columns: Vec<Prepared>) -> Self {
        let Setup { labels, params, .. } = &setup;
        let (rows, training) = (labels.values.len(), labels.training_rows);
        let margins = Margins::new(params.objective.link(), margins);
        let judged = if rows > training { training..rows } else { 0..training };
        let report = TrainingReport {
            metric: params.eval_metric,
            train: Vec::new(),
            validation: Vec::new(),
            baseline: match params.eval_metric {
                metric if metric.is_custom() => 0.0,
                metric => metric.measure(&margins, labels, params, judged),
            },
            train_rows: training,
            validation_rows: rows - training,
            parts: Vec::new(),
        };
        let mean = labels.mean() as f32;
        let means =
            vec![vec![mean; rows]; if setup.follows_mean { margins.outputs.len() } else { 0 }];
        Self {
            means: Margins::new(Link::Identity, means),
            margins,
            gradients: vec![Gradient::default(); training],
            grower: Grower::new(columns, rows, setup.tree_params.clone()),
            result: Boosted { trees: Vec::new(), report, half_curves: Default::default() },
            best_round: 0,
            is_waiting: params.has_callbacks(),
            answers: Answers::default(),
            setup,
        }
    }

    pub fn is_done(&self) -> bool {
        let (round, params) = (self.result.report.train.len(), &self.setup.params);
        let has_stalled = |patience| round >= self.best_round + patience;
        round == params.rounds || params.early_stopping_rounds.is_some_and(has_stalled)
    }

    pub fn report(&self) -> &TrainingReport {
        &self.result.report
    }

    /// Of the last round.
    pub fn progress(&self) -> Option<TrainProgress> {
        let (TrainingReport { metric, train, validation, .. }, params) =
            (self.report(), &self.setup.params);
        let known = params.early_stopping_rounds.is_none().then_some(params.rounds);
        let reached = Reached {
            round: train.len(),
            of: self.is_done().then_some(train.len()).or(known),
            train: *train.last()?,
            validation: validation.last().copied(),
        };
        Some(self.setup.reporter?.progress(*metric, reached))
    }

    /// Makes one level's splits, or one leaf's. True if that finished a round.
    pub fn step(&mut self) -> Result<bool> {
        let splits = self.propose()?;
        self.grower.decide(splits);
        self.grower.route();
        self.close()
    }

    /// Has the driver ask the user's functions, if it waits for them. `fit` tells it from others.
    pub async fn ask(&mut self, fit: usize, pace: &Pace) -> Result<()> {
        if self.is_waiting { (OnDemand::get().consult)(self, fit, pace).await } else { Ok(()) }
    }

    pub fn finish(self) -> Boosted {
        self.result
    }

    fn output(&self) -> usize {
        self.result.trees.len() / self.setup.params.parallel_trees() % self.margins.outputs.len()
    }

    fn fits_mean(&self) -> bool {
        self.setup.follows_mean && self.result.report.train.len().is_multiple_of(2)
    }

    /// The best split of each open node on these columns. It begins a tree if none is growing.
    pub fn propose(&mut self) -> Result<Vec<Option<Split>>> {
        // The trees that a round averages share their gradients.
        let is_first = self.result.trees.len().is_multiple_of(self.setup.params.parallel_trees());
        if !self.grower.is_growing() && is_first {
            self.differentiate()?;
        }
        let Setup { params, features, interactions, first_tree, .. } = &self.setup;
        let draws =
            |purpose| Draws::new(params.seed, purpose, first_tree + self.result.trees.len());
        if !self.grower.is_growing() {
            let sample = RowSample { draws: draws(Purpose::Rows), share: params.subsample };
            let columns =
                draws(Purpose::Columns).narrow(vec![true; *features], params.colsample_bytree);
            self.grower.start(
                &self.gradients,
                (params.subsample < 1.0).then_some(sample),
                columns,
                draws(Purpose::Thresholds),
            );
        }
        let narrow = |of_tree: &[bool], node: &OpenNode, growth: &Growth| {
            let mut allowed =
                (params.colsample_bylevel * params.colsample_bynode < 1.0).then(|| {
                    let of_level = draws(Purpose::Levels)
                        .within(node.depth)
                        .narrow(of_tree.to_vec(), params.colsample_bylevel);
                    draws(Purpose::Nodes).within(node.id).narrow(of_level, params.colsample_bynode)
                });
            if !interactions.columns.is_empty() {
                let allowed = allowed.get_or_insert_with(|| of_tree.to_vec());
                (OnDemand::get().narrow)(interactions, growth, node.id, allowed);
            }
            allowed
        };
        Ok(self.grower.propose(&self.gradients, &narrow))
    }

    fn differentiate(&mut self) -> Result<()> {
        let (output, Setup { labels, params, .. }) = (self.output(), &self.setup);
        if params.has_custom_objective() {
            std::mem::swap(&mut self.gradients, &mut self.answers.gradients[output]);
            self.gradients.truncate(labels.training_rows);
        } else {
            let (margins, loss) = match self.fits_mean() {
                true => (&self.means, Params::default().loss()),
                false => (&self.margins, params.loss()),
            };
            margins.gradients(loss, output, labels, params, &mut self.gradients);
        }
        if round_to_grid(&mut self.gradients) { Ok(()) } else { Err(self.diverged()) }
    }

    /// Ends the tree and the round, if their time has come. True at the end of a round.
    pub fn close(&mut self) -> Result<bool> {
        if self.grower.is_growing() {
            return Ok(false);
        }
        let (output, labels) = (self.output(), &self.setup.labels);
        if self.fits_mean() {
            self.grower.finish(&mut self.means.outputs[output], None);
        }
        let alpha = self.setup.params.loss().leaf_quantile(&self.setup.params, output);
        let fit = alpha.filter(|_| !self.fits_mean()).map(|alpha| {
            move |rows: &[usize], margins: &[f32]| {
                let residuals =
                    rows.iter().map(|&row| (labels.values[row] - margins[row], labels.weight(row)));
                quantile(residuals.collect(), alpha, labels.weights.is_some())
            }
        });
        let grown = self
            .grower
            .finish(&mut self.margins.outputs[output], fit.as_ref().map(|fit| fit as LeafFit));
        if !grown.is_finite() {
            return Err(self.diverged());
        }
        self.result.trees.push(grown);
        let size = self.setup.params.parallel_trees() * self.margins.outputs.len();
        if !self.result.trees.len().is_multiple_of(size) {
            return Ok(false);
        }
        self.margins.end_round();
        self.is_waiting = self.setup.params.has_callbacks();
        if self.is_waiting { Ok(true) } else { self.record_round(Vec::new()).map(|()| true) }
    }

    /// `scores` are of the labels' parts. With none, it measures them.
    pub(super) fn record_round(&mut self, mut scores: Vec<f64>) -> Result<()> {
        let Setup { labels, params, .. } = &self.setup;
        let metric = params.eval_metric;
        for rows in labels.parts().into_iter().skip(scores.len()) {
            scores.push(metric.measure(&self.margins, labels, params, rows));
        }
        let (train, validation) = (scores[0], scores.get(1).copied());
        if !(train + validation.unwrap_or(0.0)).is_finite() {
            return Err(self.diverged());
        }
        let Boosted { report, half_curves, .. } = &mut self.result;
        half_curves.iter_mut().zip(scores.iter().skip(2)).for_each(|(curve, &it)| curve.push(it));
        report.train.push(train);
        report.validation.extend(validation);
        let round = report.train.len();
        let is_best =
            |score| round == 1 || metric.prefers(score, report.validation[self.best_round - 1]);
        if validation.is_some_and(is_best) {
            self.best_round = round;
        }
        Ok(())
    }

    fn diverged(&self) -> Error {
        let message = format!(
            "In round {}, training went beyond the range of 32-bit floats. Lower eta, raise lambda, or \
             scale down a huge target or huge weights.",
            self.result.report.train.len() + 1
        );
        Error::new(Code::Diverged, message)
    }
}
