//! Where a model fails: the segments with the largest errors, scores by a column, and the worst rows.

use serde::Serialize;
use tsify::Tsify;

use super::conditions::{Binned, Condition};
use super::slice_search::search;
use super::table::{AssessOptions, Scored, each_target};
use super::{Assessor, Design, Truth};
use crate::base::compact::{SortShort, sort_rows};
use crate::base::error::{Code, Error, Result, Warning};
use crate::base::options::{Given, options};
use crate::base::task::Pace;
use crate::boost::Labelled;
use crate::boost::labelled::Examples;
use crate::boost::validation::{Structure, pick};
use crate::model::assessment::{MetricName, Metrics};
use crate::model::objective::Link;
use crate::model::{Classes, Model, predicted_class};
use crate::sketch::to_key;
use crate::table::{ColumnType, widen};

const MAX_SEGMENTS: usize = 5;
/// How many candidates are scored in full, to fill those places.
const MAX_SCORED: usize = 40;
const MAX_SEARCHED_COLUMNS: usize = 50;

options! {
    /// For `ws.errors`.
    pub struct ErrorOptions("errors") {
        ..truth: AssessOptions,
        /// Any column of the table. Each of its labels or ranges is then scored.
        by: Option<String> = Given::column,
        /// How many of the worst rows to give. The default is 20.
        count: Option<usize> = |it| it.whole(0, 100_000),
    }
}

/// Where a model's errors are.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ErrorAnalysis {
    /// True where the model learned from some of the rows. Of its training table, only the rows that
    /// were held out then count, each with the prediction of a model that had not seen it.
    pub held_out: bool,
    /// What counts as error: `'logloss'` for classes and `'mae'` for numbers.
    pub metric: MetricName,
    pub overall: Slice,
    /// Up to five, whose errors are larger beyond chance. Most of each lies outside those before it.
    pub segments: Vec<Slice>,
    /// Empty without the option `by`.
    pub by: Vec<Slice>,
    /// The worst first.
    pub worst: Vec<WorstRow>,
    pub warnings: Vec<Warning>,
}

/// Some rows that have something in common, and their scores.
#[derive(Serialize, Tsify)]
pub struct Slice {
    /// Such as `carat ≥ 1.5 and cut is Fair`.
    pub description: String,
    /// The same as a `filter` of `ws.transform`. It is empty for all rows.
    pub filter: String,
    pub rows: usize,
    pub metrics: Metrics,
    /// The mean target, or the share of the class that matters if one does.
    pub actual: Option<f64>,
    /// What was predicted for that. A gap between the two is a bias, and no mere noise.
    pub predicted: Option<f64>,
}

/// A row, and how wrong its prediction is.
#[derive(Serialize, Tsify)]
pub struct WorstRow {
    /// Its index in the table.
    pub row: u32,
    #[tsify(type = "ClassLabel")]
    pub actual: Outcome,
    #[tsify(type = "ClassLabel")]
    pub predicted: Outcome,
    /// For classes, that of the actual one.
    pub probability: Option<f64>,
    /// The size of the miss, or for classes the log loss.
    pub error: f64,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Outcome {
    Number(f64),
    Text(String),
}

struct Analyst<'a> {
    model: &'a Model,
    assessor: Assessor,
    examples: Examples,
    structure: Structure,
    margins: Vec<f32>,
    predictions: Vec<f32>,
}

pub async fn analyse_errors(
    model: &Model,
    input: &Labelled,
    options: ErrorOptions,
    pace: &Pace,
) -> Result<ErrorAnalysis> {
    if model.objective.orders_rows() {
        let message = format!(
            "errors needs each row's own error, and under {} a row has none. Use assess.",
            model.objective
        );
        return Err(Error::new(Code::UnsupportedModel, message));
    }
    let (model, truth) = each_target(model, options.truth)?.swap_remove(0);
    let (model, table) = (&*model, &input.table);
    let mut scored = Scored::new(model, input, truth)?;
    let by = options.by.map(|name| table.require(&name, "by")).transpose()?;
    let (margins, is_held_out) = scored.unflattering_margins(model, pace).await?;
    let Scored { assessor, examples, structure, warnings } = scored;
    let predictions = assessor.predictions(&margins);
    let analyst = Analyst { model, assessor, examples, structure, margins, predictions };
    let all: Vec<u32> = (0..analyst.examples.rows.len() as u32).collect();
    let losses: Vec<f64> = (0..all.len()).map(|at| analyst.loss(at)).collect();
    let overall =
        analyst.slice(Condition { words: "All rows".to_owned(), ..Condition::default() }, &all);
    let mut slices = Vec::new();
    if let Some(column) = by.map(|at| Binned::new(&table.columns()[at], &analyst.examples.rows, 5))
    {
        for bin in 0..column.count() {
            let own: Vec<u32> = all
                .iter()
                .copied()
                .filter(|&at| usize::from(column.bins[at as usize]) == bin)
                .collect();
            slices.extend(
                (!own.is_empty()).then(|| analyst.slice(column.condition(bin..bin + 1), &own)),
            );
            pace.pause(0, 1).await;
        }
    }
    let mut order = all;
    sort_rows(&mut order, &Vec::from_iter(losses.iter().map(|&it| !to_key(it as f32))));
    let worst = order.iter().take(options.count.unwrap_or(20)).map(|&at| analyst.row(at as usize));
    Ok(ErrorAnalysis {
        held_out: is_held_out,
        metric: analyst.metric(),
        worst: worst.collect(),
        segments: analyst.segments(&losses, &overall, pace).await,
        overall,
        by: slices,
        warnings,
    })
}

impl Analyst<'_> {
    fn metric(&self) -> MetricName {
        match (&self.model.classes, self.assessor.link) {
            (None, _) => MetricName::Mae,
            (_, Link::Step) => MetricName::Accuracy,
            _ => MetricName::Logloss,
        }
    }

    fn outputs(&self, at: usize) -> &[f32] {
        &self.predictions[at * self.assessor.outputs..][..self.assessor.outputs]
    }

    fn probability(&self, at: usize, class: usize) -> f64 {
        match *self.outputs(at) {
            [_] if self.assessor.link != Link::Step => {
                let margin = f64::from(self.margins[at]);
                1.0 / (1.0 + libm::exp(if class == 1 { -margin } else { margin }))
            }
            [second] => f64::from(if class == 1 { second } else { 1.0 - second }),
            ref each => each[class].into(),
        }
    }

    fn loss(&self, at: usize) -> f64 {
        let label = self.examples.labels[at];
        match self.metric() {
            MetricName::Mae => {
                (f64::from(label) - f64::from(self.outputs(at)[self.assessor.central_output])).abs()
            }
            MetricName::Accuracy => 1.0 - self.probability(at, label.round() as usize),
            _ => -libm::log(self.probability(at, label.round() as usize).max(1e-30)),
        }
    }

    fn row(&self, at: usize) -> WorstRow {
        let (label, outputs) = (self.examples.labels[at], self.outputs(at));
        let (row, error) = (self.examples.rows[at], self.loss(at));
        let Some(classes) = &self.model.classes else {
            let [actual, predicted] =
                [label, outputs[self.assessor.central_output]].map(|it| Outcome::Number(widen(it)));
            return WorstRow { row, actual, predicted, probability: None, error };
        };
        let class = label.round() as usize;
        let [actual, predicted] =
            [class, predicted_class(outputs, self.model.threshold)].map(|at| match classes {
                Classes::Numbers(numbers) => Outcome::Number(numbers[at]),
                Classes::Texts(texts) => Outcome::Text(texts[at].clone()),
            });
        WorstRow { row, actual, predicted, probability: Some(self.probability(at, class)), error }
    }

    fn slice(&self, Condition { words, formula }: Condition, positions: &[u32]) -> Slice {
        let (outputs, Examples { labels, weights, .. }) = (self.assessor.outputs, &self.examples);
        let of = |&at: &u32| &self.margins[at as usize * outputs..][..outputs];
        let margins: Vec<f32> = positions.iter().flat_map(of).copied().collect();
        let (labels, weights) =
            (pick(labels, positions), weights.as_ref().map(|it| pick(it, positions)));
        let info = &self.examples.info.of_rows(positions);
        let truth = Truth { labels: &labels, weights: weights.as_deref(), info };
        let metrics = self
            .assessor
            .assess(&margins, truth, &Design::of(&self.structure.of_rows(positions)))
            .metrics;
        let means = match (&self.model.classes, self.assessor.positive) {
            (None, _) => {
                let central = |at: usize, _| {
                    self.outputs(positions[at] as usize)[self.assessor.central_output].into()
                };
                Some((truth.mean(|_, label| label), truth.mean(central)))
            }
            (_, class) => class.map(|class| {
                let share = truth.mean(|_, label| f64::from(label.round() as usize == class));
                (share, truth.mean(|at, _| self.probability(positions[at] as usize, class)))
            }),
        };
        let (actual, predicted) = means.unzip();
        Slice {
            description: words,
            filter: formula,
            rows: positions.len(),
            metrics,
            actual,
            predicted,
        }
    }

    /// Only the model's own columns are searched, since another may be a result of the target.
    async fn segments(&self, losses: &[f64], overall: &Slice, pace: &Pace) -> Vec<Slice> {
        let (table, metric) = (&self.examples.input.table, self.metric());
        let mut names: Vec<(String, f64)> =
            self.model.column_names().into_iter().zip(self.model.gain_shares()).collect();
        names.sort_short_by(|a, b| b.1.total_cmp(&a.1));
        let usable = names.iter().filter_map(|it| Some(&table.columns()[table.position(&it.0)?]));
        let mut columns = Vec::new();
        for column in usable.filter(|it| it.kind != ColumnType::Text).take(MAX_SEARCHED_COLUMNS) {
            columns.push(Binned::new(column, &self.examples.rows, 10));
            pace.pause(0, 1).await;
        }
        let (mut segments, mut is_covered, mut scored) = (Vec::new(), vec![false; losses.len()], 0);
        let mean = losses.iter().sum::<f64>() / losses.len() as f64;
        for candidate in search(&columns, losses, pace).await {
            let positions = candidate.positions(&columns, losses.len());
            let covered = positions.iter().filter(|&&at| is_covered[at as usize]).count();
            // A wider segment that owes its errors to one that is listed says nothing new.
            let rest = positions
                .iter()
                .filter(|&&at| !is_covered[at as usize])
                .map(|&at| losses[at as usize]);
            let is_new = 2 * covered < positions.len()
                && rest.sum::<f64>() > 1.1 * mean * (positions.len() - covered) as f64;
            pace.pause(0, 1).await;
            if !is_new {
                continue;
            }
            let slice = self.slice(candidate.condition(&columns), &positions);
            // The search counted rows, and the interval counts groups and stretches of time.
            let (own, usual) = (slice.metrics[&metric], overall.metrics[&metric].value);
            if if metric.is_share() { own.high < usual } else { own.low > usual } {
                positions.iter().for_each(|&at| is_covered[at as usize] = true);
                segments.push(slice);
            }
            scored += 1;
            if segments.len() == MAX_SEGMENTS || scored == MAX_SCORED {
                break;
            }
        }
        segments
    }
}
