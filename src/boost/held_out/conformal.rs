//! Finding an [`Interval`] by normalised conformal prediction.
//!
//! A few small trees learn how large the held-out errors are. The errors, divided by that spread,
//! then say how far the range must reach to hold the share that was asked for.

use crate::base::compact::SortShort;
use crate::base::error::{Code, Error, Result, plural};
use crate::base::task::Pace;
use crate::boost::labelled::Examples;
use crate::boost::matrix::{Fitted, Matrix};
use crate::boost::objective::quantile;
use crate::boost::validation::{Strata, Structure, pick};
use crate::model::predict::batch_predict::BatchReader;
use crate::model::predict::interval::Interval;
use crate::model::{Metric, Model, Objective, Params};
use crate::tree::Tree;

const MAX_ROWS: usize = 20_000;
const MAX_FEATURES: usize = 24;
const FOLDS: usize = 3;

/// With fewer errors to learn from, every range has the same width.
const MIN_ROWS_TO_ADAPT: usize = 60;

/// Held-out rows to calibrate on.
pub struct Calibration<'a> {
    pub examples: &'a Examples,
    pub predictions: &'a [f32],
    /// Of those rows.
    pub structure: &'a Structure,
    pub is_unsigned: bool,
}

impl Calibration<'_> {
    pub async fn interval(self, model: &Model, level: f64, pace: &Pace) -> Result<Interval> {
        let (rows, needed) =
            (self.predictions.len(), (level / (1.0 - level) - 1e-9).ceil() as usize);
        if rows < needed {
            return Err(too_few_rows(level, rows));
        }
        let sample: Vec<u32> = (0..rows as u32).step_by(rows.div_ceil(MAX_ROWS)).collect();
        let (labels, predictions) =
            (pick(&self.examples.labels, &sample), pick(self.predictions, &sample));
        let errors = Errors {
            residuals: labels.iter().zip(&predictions).map(|(label, it)| label - it).collect(),
            weights: self.examples.weights.as_ref().map(|weights| pick(weights, &sample)),
            level: level as f32,
        };
        let features = telling_features(model, self.structure);
        let (table, rows) = self.examples.input.gather(&pick(&self.examples.rows, &sample));
        let (mut matrix, mut values) = (Matrix::default(), Vec::new());
        BatchReader::new(model, &features, table, Some(rows))?.read(0..sample.len(), &mut values);
        for (values, &feature) in values.chunks(sample.len()).zip(&features) {
            matrix.push(values.to_vec(), model.features[feature].code_count());
        }
        matrix.push(predictions, None);
        let timeless = Structure { time: None, ..self.structure.of_rows(&sample) };
        let (logs, mut trees) = errors.learn_spread(&matrix, &timeless, pace).await?;

        let (power, [below, above]) = errors.best_reach(&logs);
        trees.retain(|_| power > 0.0);
        trees.iter_mut().flat_map(|tree| &mut tree.nodes).for_each(|node| node.value *= power);
        let features = if trees.is_empty() { Vec::new() } else { features };
        Ok(Interval { level, below, above, is_unsigned: self.is_unsigned, features, trees })
    }
}

pub fn too_few_rows(level: f64, rows: usize) -> Error {
    let message = format!(
        "An interval of {level} cannot be measured on {}. Give more rows, or ask for a lower share.",
        plural(rows, "held-out row")
    );
    Error::new(Code::BadParameter, message)
}

/// Those that the model gains most from. A new group or a later time says nothing of the spread, and
/// a text's score has learned from the rows that are calibrated on.
fn telling_features(model: &Model, structure: &Structure) -> Vec<usize> {
    let mut gains = vec![0.0; model.features.len()];
    model.trees.iter().flat_map(Tree::branches).for_each(|(_, it)| gains[it.feature] += it.gain);
    let splits_by =
        |name: &str| structure.groups.iter().chain(&structure.time).any(|it| it.column == name);
    let mut features: Vec<usize> = (0..gains.len())
        .filter(|&at| !splits_by(&model.features[at].name) && !model.features[at].is_words())
        .collect();
    features.sort_short_by(|&a, &b| gains[b].total_cmp(&gains[a]));
    features.truncate(MAX_FEATURES);
    features
}

struct Errors {
    residuals: Vec<f32>,
    weights: Option<Vec<f32>>,
    level: f32,
}

impl Errors {
    /// Each row's log spread from the trees that did not see it, and the mean of all folds' trees.
    async fn learn_spread(
        &self,
        matrix: &Matrix,
        structure: &Structure,
        pace: &Pace,
    ) -> Result<(Vec<f32>, Vec<Tree>)> {
        let (rows, mean) = (self.residuals.len(), self.mean(|row| self.residuals[row].abs()));
        let (mut logs, mut trees) = (vec![0.0; rows], Vec::new());
        if rows < MIN_ROWS_TO_ADAPT || !mean.is_normal() {
            return Ok((logs, trees));
        }
        let sizes: Vec<f32> = self.residuals.iter().map(|it| it.abs() / mean + 0.01).collect();
        let params = Params {
            objective: Objective::Tweedie,
            tweedie_variance_power: Some(1.5),
            eval_metric: Metric::TweedieNloglik,
            rounds: 50,
            early_stopping_rounds: Some(5),
            eta: 0.15,
            max_depth: 3,
            max_bin: 64,
            min_child_weight: 8.0,
            lambda: 10.0,
            cat_smoothing: 1.0,
            ..Params::default()
        };
        let outermost = Structure {
            groups: structure.groups.iter().take(1).cloned().collect(),
            ..structure.clone()
        };
        let strata = Strata { labels: &sizes, classes: None, seed: 0 };
        let folds: Vec<_> = outermost.folds(strata, FOLDS, 0).iter().collect();
        for fold in &folds {
            let fitted = Fitted { start: 0.0, ..matrix.boost(&sizes, fold, &|_| true, &params)? };
            for &row in &fold.test {
                logs[row as usize] = fitted.margin(|feature| matrix.value(feature, row));
            }
            trees.extend(fitted.trees);
            pace.pause(0, 1).await;
        }
        let nodes = trees.iter_mut().flat_map(|tree: &mut Tree| &mut tree.nodes);
        nodes.for_each(|node| node.value /= folds.len() as f32);
        Ok((logs, trees))
    }

    /// The power of the spread and the reach on each side that have the best interval score, among
    /// those that are no wider than one width for all rows.
    fn best_reach(&self, logs: &[f32]) -> (f32, [f32; 2]) {
        let miss = 1.0 - self.level;
        let mut candidates = Vec::new();
        for power in [0.0, 0.5, 0.75, 1.0] {
            let spreads: Vec<f32> = logs.iter().map(|log| libm::expf(power * log)).collect();
            let scaled = |of: fn(f32) -> f32, share: f32| {
                let pair = |row: usize| (of(self.residuals[row]) / spreads[row], self.weight(row));
                quantile((0..logs.len()).map(pair).collect(), share, self.weights.is_some())
                    .max(0.0)
            };
            let even = [scaled(f32::abs, self.level); 2];
            let skewed = [scaled(|it| -it, 1.0 - miss / 2.0), scaled(|it| it, 1.0 - miss / 2.0)];
            // Each tail needs rows of its own.
            let has_tails = logs.len() as f32 * miss >= 20.0;
            for [below, above] in [even].into_iter().chain(has_tails.then_some(skewed)) {
                let width = self.mean(|row| (below + above) * spreads[row]);
                let outside = self.mean(|row| {
                    let (residual, spread) = (self.residuals[row], spreads[row]);
                    (residual - above * spread).max(-residual - below * spread).max(0.0)
                });
                candidates.push((width, width + 2.0 / miss * outside, (power, [below, above])));
            }
        }
        let plain = candidates[0];
        let allowed = candidates.into_iter().filter(|it| it.0 <= plain.0);
        allowed.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or(plain).2
    }

    fn weight(&self, row: usize) -> f32 {
        self.weights.as_ref().map_or(1.0, |weights| weights[row])
    }

    fn mean(&self, term: impl Fn(usize) -> f32) -> f32 {
        let sum = |term: &dyn Fn(usize) -> f32| -> f64 {
            (0..self.residuals.len())
                .map(|row| f64::from(self.weight(row)) * f64::from(term(row)))
                .sum()
        };
        (sum(&term) / sum(&|_| 1.0)) as f32
    }
}
