//! Measuring a regression.

use std::collections::BTreeMap;

use super::assessor::{Forecast, Measured};
use super::uncertainty::{Clusters, Estimate};
use super::{Assessor, Truth};
use crate::base::math::pinball;
use crate::boost::objective::quantile;
use crate::model::assessment::{Assessment, MetricName, Sample};
use crate::table::widen;

const SAMPLE_ROWS: usize = 1000;

/// What a prediction for a row aims at.
#[derive(Clone, Copy)]
enum Aim {
    Mean,
    Median,
    /// The mean of ln(1 + x), as an x.
    LogMean,
    Quantile(usize),
}

pub(super) fn measure(
    assessor: &Assessor,
    predictions: &Forecast,
    truth: Truth,
    clusters: &Clusters,
) -> Measured {
    let predict = |row: usize, aim: Aim| match aim {
        Aim::Quantile(output) => f64::from(predictions.at(row, output)),
        _ => f64::from(predictions.at(row, assessor.central_output)),
    };
    let rows = truth.labels.len();
    let count = rows.min(SAMPLE_ROWS) as u64;
    let picked = (0..count).map(|index| (index * rows as u64 / count) as usize);
    let (actual, predicted) =
        picked.map(|row| (widen(truth.labels[row]), predict(row, Aim::Mean))).unzip();
    Measured {
        estimates: estimates(assessor, &predict, truth, clusters),
        plots: Assessment { sample: Some(Sample { actual, predicted }), ..Assessment::default() },
    }
}

pub(super) fn baseline(
    assessor: &Assessor,
    last: Option<&[f32]>,
    truth: Truth,
    clusters: &Clusters,
) -> BTreeMap<MetricName, Estimate> {
    let start = |row: usize| last.map_or(0.0, |last| last[row]);
    let best_offset = |alpha: f64| {
        let pair = |row: usize| (truth.labels[row] - start(row), truth.weight(row) as f32);
        f64::from(quantile((0..truth.labels.len()).map(pair).collect(), alpha as f32, true))
    };
    let offsets: Vec<f64> = assessor.alphas.iter().flatten().map(|&it| best_offset(it)).collect();
    let log_mean = || libm::exp(truth.mean(|_, label| log_of(label))) - 1.0;
    let (mean, median, log_mean) = match last {
        Some(_) => (0.0, 0.0, 0.0),
        None => (
            truth.mean(|_, label| label),
            best_offset(0.5),
            if assessor.loss == MetricName::Rmsle { log_mean() } else { 0.0 },
        ),
    };
    let predict = |row: usize, aim: Aim| {
        f64::from(start(row))
            + match aim {
                Aim::Mean => mean,
                Aim::Median => median,
                Aim::LogMean => log_mean,
                Aim::Quantile(output) => offsets[output],
            }
    };
    estimates(assessor, &predict, truth, clusters)
}

/// Of 1 more than an amount, which as in XGBoost is kept above 0.
fn log_of(amount: f64) -> f64 {
    libm::log((amount + 1.0).max(1e-6))
}

fn root(squared: Estimate) -> Estimate {
    let root = squared.value.sqrt();
    squared.mapped(root, if root > 0.0 { 0.5 / root } else { 0.0 })
}

fn estimates(
    assessor: &Assessor,
    predict: &dyn Fn(usize, Aim) -> f64,
    truth: Truth,
    clusters: &Clusters,
) -> BTreeMap<MetricName, Estimate> {
    let (square, mean) = (|it: f64| it * it, truth.mean(|_, label| label));
    let squared = truth.estimate(clusters, |row, label| square(label - predict(row, Aim::Mean)));
    let absolute = truth.estimate(clusters, |row, label| (label - predict(row, Aim::Median)).abs());
    let variance = truth.estimate(clusters, |_, label| square(label - mean));
    let unexplained = squared.value / variance.value;
    let mut found = BTreeMap::new();
    found.extend([(MetricName::Rmse, root(squared.clone())), (MetricName::Mae, absolute)]);
    if variance.value > 0.0 {
        let excess = squared.plus(-unexplained, &variance);
        found.insert(MetricName::R2, excess.mapped(1.0 - unexplained, -1.0 / variance.value));
    }
    if assessor.loss == MetricName::Rmsle {
        let miss = |row, label| square(log_of(label) - log_of(predict(row, Aim::LogMean)));
        found.insert(MetricName::Rmsle, root(truth.estimate(clusters, miss)));
    }
    if let Some(alphas) = &assessor.alphas {
        let loss = |row: usize, label: f64| {
            let of = |(output, &alpha)| pinball(label - predict(row, Aim::Quantile(output)), alpha);
            alphas.iter().enumerate().map(of).sum::<f64>() / alphas.len() as f64
        };
        found.insert(MetricName::Pinball, truth.estimate(clusters, loss));
    }
    found
}
