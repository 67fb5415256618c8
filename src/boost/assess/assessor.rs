//! From margins and labels to scores with intervals, and a verdict against the baselines.

use std::collections::BTreeMap;

use super::uncertainty::{Clusters, Estimate, StandardError, interval, next_period};
use super::{amounts, classes};
use crate::base::compact::CollectTree;
use crate::boost::RowInfo;
use crate::boost::on_demand::OnDemand;
use crate::boost::queries::USUAL_CUTOFF;
use crate::boost::validation::{Structure, periods, pick};
use crate::model::assessment::{Assessment, Baseline, MetricName, Metrics, Score, Verdict};
use crate::model::objective::Link;
use crate::model::{Model, Objective};

/// A forecast's score is compared among about this many stretches of time.
const PERIODS: usize = 10;

/// Each fold's rows train the other folds' models, so their errors are correlated, and the plain
/// standard error is too small. In pure noise, where every pair of rows counts twice, it is too
/// small by about the square root of 2. `benches/scores.mjs` checks the coverage of both factors.
const INFLATION: f64 = 1.2;
const INFLATION_IN_NOISE: f64 = 1.55;

/// A few dozen rows or groups often lack the large errors that new ones bring, and so seem steady.
const UNSEEN_TAIL: f64 = 4.0;

/// With so many scored rows the learning curve has flattened: a loss falls by at most this share
/// as the rows grow by a factor of e. The rest of the gap to training is groups learned by heart.
const MANY_ROWS: usize = 10_000;
const MAX_LATE_SLOPE: f64 = 0.08;

/// A model that leads by fewer standard errors than this may have learned only noise.
const CLEAR_LEAD: f64 = 6.0;

/// The fewest events or queries that give a verdict on an order.
const MIN_ORDERED: f64 = 10.0;

/// What must be known of a model to judge its margins.
pub struct Assessor {
    pub(super) objective: Objective,
    pub link: Link,
    pub outputs: usize,
    pub(super) classes: Option<usize>,
    pub(super) positive: Option<usize>,
    /// The quantiles that the outputs aim at, if they do.
    pub(super) alphas: Option<Vec<f64>>,
    pub(super) central_output: usize,
    quantile_order: Vec<usize>,
    /// The metric nearest to what the model was trained for.
    pub(super) loss: MetricName,
    /// In ranking: how many of a query's rows count, and how its labels do.
    pub(super) cutoff: usize,
    pub(super) has_exponential_gains: bool,
}

/// Rows' labels and weights.
#[derive(Clone, Copy)]
pub struct Truth<'a> {
    pub labels: &'a [f32],
    pub weights: Option<&'a [f32]>,
    pub info: &'a RowInfo,
}

/// How the scored rows came about. The default is independent rows and one model.
#[derive(Default)]
pub struct Design {
    /// Each row's group, under each grouping.
    pub groupings: Vec<Vec<u32>>,
    /// Each row's stretch of time, numbered from 0.
    pub periods: Option<Vec<u32>>,
    /// In a forecast, the last label that was known for each row.
    pub last_values: Option<Vec<f32>>,
    /// Whether the margins come from several models.
    pub has_folds: bool,
    /// If the margins were put on the scale of a final model, whose rounds these rows helped to
    /// choose: those before. Only the log loss could gain by that scale, so it is taken from these.
    pub unaligned: Option<Vec<f32>>,
    /// Where the final model learns from more rows than those that were scored: their scores on
    /// their own training rows, and what share of its rows they had.
    pub training: Option<(Metrics, f64)>,
}

/// Predictions or margins row by row, or with a `stride` of 0, one row's for all.
pub(super) struct Forecast {
    pub values: Vec<f32>,
    pub stride: usize,
}

pub(super) struct Measured {
    pub estimates: BTreeMap<MetricName, Estimate>,
    /// Only its plots are filled in.
    pub plots: Assessment,
}

impl Design {
    pub fn of(structure: &Structure) -> Self {
        Self {
            groupings: structure.groupings().into_iter().map(<[u32]>::to_vec).collect(),
            periods: structure.time.as_ref().map(|time| periods(&time.keys, PERIODS)),
            ..Self::default()
        }
    }
}

impl Forecast {
    pub fn at(&self, row: usize, output: usize) -> f32 {
        self.values[row * self.stride + output]
    }
}

impl Assessor {
    pub fn of(model: &Model) -> Self {
        let alphas = model.quantiles();
        let loss = match (&model.classes, model.objective) {
            (Some(_), Objective::Hinge) => MetricName::Accuracy,
            (Some(_), _) => MetricName::Logloss,
            _ if alphas.is_some() => MetricName::Pinball,
            (_, Objective::AbsoluteError | Objective::PseudoHuber) => MetricName::Mae,
            (_, Objective::SquaredLogError) => MetricName::Rmsle,
            (_, Objective::RankMap) => MetricName::Map,
            (_, objective) if objective.is_ranking() => MetricName::Ndcg,
            (_, objective) if objective.is_survival() => MetricName::Concordance,
            _ => MetricName::Rmse,
        };
        Self {
            objective: model.objective,
            cutoff: model.params.as_ref().and_then(|it| it.eval_at).unwrap_or(USUAL_CUTOFF),
            has_exponential_gains: model.setting("ndcg_exp_gain").is_none_or(|it| it != [0.0]),
            link: model.objective.link(),
            outputs: model.outputs(),
            classes: model.classes.as_ref().map(|classes| classes.count()),
            positive: model.positive_class(),
            alphas,
            central_output: model.central_output(),
            quantile_order: model.quantile_order(),
            loss,
        }
    }

    /// `margins` are row by row. There is at least one row.
    pub fn assess(&self, margins: &[f32], truth: Truth, design: &Design) -> Assessment {
        let rows = truth.labels.len();
        let periods = design.periods.as_deref().filter(|it| it.iter().any(|&period| period >= 2));
        let clusters =
            Clusters::new(rows, design.groupings.iter().map(Vec::as_slice).chain(periods));
        let Measured { mut estimates, plots } = self.measure(margins, truth, &clusters);
        if let Some(margins) = &design.unaligned {
            let plain = self.measure(margins, truth, &clusters).estimates;
            estimates.extend(plain.into_iter().filter(|it| it.0 == MetricName::Logloss));
        }
        let mut baselines = vec![(Baseline::Constant, self.baseline(None, truth, &clusters))];
        if let Some(last) = &design.last_values {
            baselines.push((Baseline::LastValue, self.baseline(Some(last), truth, &clusters)));
        }
        if !truth.info.offsets.is_empty() {
            let margins = (OnDemand::get().offset_baseline)(self, truth);
            baselines.push((Baseline::Offset, self.measure(&margins, truth, &clusters).estimates));
        }
        let merit = |at: usize| self.loss.direction() * baselines[at].1[&self.loss].value;
        let better = |best, next| if merit(next) > merit(best) { next } else { best };
        let (baseline, best) = &baselines[(1..baselines.len()).fold(0, better)];

        let lead = estimates[&self.loss].clone().plus(-1.0, &best[&self.loss]);
        let is_clear = self.loss.direction() * lead.value > CLEAR_LEAD * lead.standard_error().size;
        let error = |estimate: &Estimate, is_mostly_noise: bool| {
            let inflation = match design.has_folds {
                false => 1.0,
                _ if is_mostly_noise => INFLATION_IN_NOISE,
                _ => INFLATION,
            };
            let plain = estimate.standard_error();
            StandardError { size: plain.size * inflation, ..plain }
        };
        let by_period = self.score_periods(margins, truth, design);
        let independent = Clusters::new(rows, design.groupings.iter().map(Vec::as_slice));
        let has_amounts = self.classes.is_none() && !self.objective.orders_rows();
        let score = |(&name, estimate): (&MetricName, &Estimate)| {
            let units = self.units(name, truth, &independent);
            // The spread of a regression's errors is mostly the target's own, whatever the model.
            let mut error = error(estimate, !has_amounts && !is_clear);
            if design.has_folds && has_amounts {
                error.size *= 1.0 + UNSEEN_TAIL / units;
            }
            let [low, high] = interval(name, estimate.value, error, units);
            let mut score = Score { value: estimate.value, low, high, baseline: best[&name].value };
            let each: Vec<f64> = by_period.iter().filter_map(|it| it.get(&name)).copied().collect();
            score.widen(next_period(name, &each, units / each.len() as f64).into_iter().flatten());
            score.widen(
                design.training.as_ref().and_then(|it| score.with_more_rows(name, rows, it)),
            );
            (name, score)
        };

        // The least lead over a baseline, where 1 is just beyond chance.
        let leads = |name: MetricName, allowance: f64| {
            let lead = |(_, baseline): &(Baseline, BTreeMap<MetricName, Estimate>)| {
                let difference = estimates.get(&name)?.clone().plus(-1.0, &baseline[&name]);
                let chance =
                    error(&difference, name == MetricName::Auc || self.objective.orders_rows())
                        .margin();
                Some(
                    name.direction() * difference.value
                        / (chance + allowance * baseline[&name].value),
                )
            };
            baselines.iter().filter_map(lead).reduce(f64::min).unwrap_or(0.0)
        };
        // Probabilities may be skewed, as by scalePosWeight, and still put the rows in good order.
        // The allowance keeps rounding from making a constant model better than a constant.
        let metrics: Metrics = estimates.iter().map(score).collect_tree();
        // With a handful of positives, the area's own interval is the wider one.
        let wins = |&name: &MetricName| {
            leads(name, 1e-6) > 1.0 && (name != MetricName::Auc || metrics[&name].low > 0.5)
        };
        let winner = [self.loss, MetricName::Auc].into_iter().find(wins);
        // The constant has seen these rows, which gives it an edge that a model cannot be blamed for.
        let edge = 0.01 + 2.0 / independent.count(|_| true) as f64;
        // A few events or queries may fall in order by luck, with no spread to show for it.
        let Score { low, high, baseline: chance, .. } = metrics[&self.loss];
        let is_unsure = self.objective.orders_rows()
            && ((low..=high).contains(&chance)
                || self.units(self.loss, truth, &independent) < MIN_ORDERED);
        let verdict = match winner {
            _ if is_unsure => Verdict::CannotTell,
            Some(_) => Verdict::Better,
            None if leads(self.loss, edge) < -1.0 => Verdict::Worse,
            None => Verdict::CannotTell,
        };
        let metric = winner.unwrap_or(self.loss);
        let at = self.objective.is_ranking().then_some(self.cutoff);
        Assessment { rows, metrics, verdict, metric, baseline: *baseline, at, ..plots }
    }

    pub(super) fn aims_at_median(&self) -> bool {
        self.loss == MetricName::Mae
    }

    pub fn predictions(&self, margins: &[f32]) -> Vec<f32> {
        let mut predictions = margins.to_vec();
        for row in predictions.chunks_mut(self.outputs) {
            self.link.transform(row);
            crate::model::predict::quantiles::uncross(row, &self.quantile_order);
            row.iter_mut().for_each(|value| *value = value.clamp(f32::MIN, f32::MAX));
        }
        predictions
    }

    fn measure(&self, margins: &[f32], truth: Truth, clusters: &Clusters) -> Measured {
        let forecast = |values| Forecast { values, stride: self.outputs };
        match self.classes {
            _ if self.objective.orders_rows() => Measured {
                estimates: (OnDemand::get().measure_order)(self, margins, truth, clusters),
                plots: Assessment::default(),
            },
            Some(_) => classes::measure(self, &forecast(margins.to_vec()), truth, clusters),
            None => amounts::measure(self, &forecast(self.predictions(margins)), truth, clusters),
        }
    }

    /// The best constant for these rows, or the best use of each row's last value.
    fn baseline(
        &self,
        last: Option<&[f32]>,
        truth: Truth,
        clusters: &Clusters,
    ) -> BTreeMap<MetricName, Estimate> {
        match self.classes {
            _ if self.objective.orders_rows() => {
                self.measure(&vec![0.0; truth.labels.len()], truth, clusters).estimates
            }
            Some(_) => classes::baseline(self, last, truth, clusters),
            None => amounts::baseline(self, last, truth, clusters),
        }
    }

    /// Each metric in each period of a forecast.
    fn score_periods(
        &self,
        margins: &[f32],
        truth: Truth,
        design: &Design,
    ) -> Vec<BTreeMap<MetricName, f64>> {
        let Some((periods, _)) = design.periods.as_ref().zip(design.last_values.as_ref()) else {
            return Vec::new();
        };
        let score = |period: u32| {
            let rows: Vec<u32> =
                (0..periods.len() as u32).filter(|&row| periods[row as usize] == period).collect();
            let of = |&row: &u32| &margins[row as usize * self.outputs..][..self.outputs];
            let margins: Vec<f32> = rows.iter().flat_map(of).copied().collect();
            let (labels, weights) =
                (pick(truth.labels, &rows), truth.weights.map(|it| pick(it, &rows)));
            let truth =
                Truth { labels: &labels, weights: weights.as_deref(), info: &RowInfo::default() };
            let measured =
                self.measure(&margins, truth, &Clusters::new(rows.len(), [].into_iter()));
            measured.estimates.into_iter().map(|(name, it)| (name, it.value)).collect_tree()
        };
        (0..=periods.iter().copied().max().unwrap_or(0)).map(score).collect()
    }

    /// How many clusters decide a metric. An area rests on those of the rarer side.
    fn units(&self, name: MetricName, truth: Truth, clusters: &Clusters) -> f64 {
        let count = match (name, self.positive) {
            (MetricName::Auc | MetricName::AveragePrecision, Some(class)) => {
                let is_member = |row: usize| truth.labels[row].round() as usize == class;
                clusters.count(is_member).min(clusters.count(|row| !is_member(row)))
            }
            (MetricName::Concordance, _) => {
                clusters.count(|row| truth.info.uppers[row].is_finite())
            }
            _ => clusters.count(|_| true),
        };
        count.max(1) as f64
    }
}

impl Score {
    fn widen(&mut self, values: impl IntoIterator<Item = f64>) {
        for value in values {
            (self.low, self.high) = (self.low.min(value), self.high.max(value));
        }
    }

    /// The good end, moved by what more rows may bring. That is a part of the way to the score on
    /// training rows, and nothing for a model that has learned nothing so far.
    fn with_more_rows(
        &self,
        name: MetricName,
        rows: usize,
        (training, share): &(Metrics, f64),
    ) -> Option<f64> {
        let direction = name.direction();
        let (gap, skill) = (training.get(&name)?.value - self.value, self.value - self.baseline);
        let loss = if direction > 0.0 { 1.0 - self.value } else { self.value };
        let steepest = if rows < MANY_ROWS { f64::INFINITY } else { MAX_LATE_SLOPE * loss };
        let slope = (0.5 * direction * gap).min(direction * skill).min(steepest);
        let gain = slope.max(0.0) * -libm::log(*share);
        Some(match name {
            _ if name.is_share() || name == MetricName::R2 => (self.high + gain).min(1.0),
            _ => (self.low - gain).max(0.0),
        })
    }
}

impl Truth<'_> {
    pub fn weight(self, row: usize) -> f64 {
        self.weights.map_or(1.0, |weights| weights[row].into())
    }

    /// The weighted mean of a term of each row and its label.
    pub(super) fn mean(self, term: impl Fn(usize, f64) -> f64) -> f64 {
        let (sum, total) =
            self.labels.iter().enumerate().fold((0.0, 0.0), |(sum, total), (row, &label)| {
                (sum + self.weight(row) * term(row, label.into()), total + self.weight(row))
            });
        sum / total
    }

    pub(super) fn estimate(
        self,
        clusters: &Clusters,
        term: impl Fn(usize, f64) -> f64,
    ) -> Estimate {
        let mean = self.mean(&term);
        let total: f64 = (0..self.labels.len()).map(|row| self.weight(row)).sum();
        let influence =
            |row| self.weight(row) / total * (term(row, self.labels[row].into()) - mean);
        clusters.estimate(mean, influence)
    }
}
