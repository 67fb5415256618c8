//! Judging a regression.

use serde::Serialize;

use super::{Assessment, Judge, Metrics, Score, Truth};
use crate::boost::loss::quantile;
use crate::boost::math::pinball;
use crate::table::widen;

const SAMPLE_ROWS: usize = 1000;

/// Evenly spaced rows, to plot.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Sample {
    pub actual: Vec<f64>,
    pub predicted: Vec<f64>,
}

pub(super) fn assess(judge: &Judge, margins: &[f32], truth: Truth) -> Assessment {
    let (predictions, rows) = (judge.predictions(margins), truth.labels.len());
    let best_constant = |alpha: f64| {
        let pairs = (0..rows).map(|row| (truth.labels[row], truth.weight(row))).collect();
        f64::from(quantile(pairs, alpha as f32, true))
    };
    let of = |row: usize, output: usize| f64::from(predictions[row * judge.outputs + output]);
    let pinball = judge.alphas.as_ref().map(|alphas| {
        let mut score = Score { value: 0.0, baseline: 0.0 };
        for (output, &alpha) in alphas.iter().enumerate() {
            let constant = best_constant(alpha);
            score.value += truth.mean(|row, label| pinball(label - of(row, output), alpha))
                / alphas.len() as f64;
            score.baseline +=
                truth.mean(|_, label| pinball(label - constant, alpha)) / alphas.len() as f64;
        }
        score
    });

    // Of several quantiles, the one nearest the median stands for the prediction.
    let off_centre = |&output: &usize| {
        judge.alphas.as_ref().map_or(0, |alphas| ((alphas[output] - 0.5).abs() * 1e9) as u64)
    };
    let central = (0..judge.outputs).min_by_key(off_centre).unwrap_or(0);
    let (mean, median) = (truth.mean(|_, label| label), best_constant(0.5));
    let error = truth.mean(|row, label| (label - of(row, central)) * (label - of(row, central)));
    let variance = truth.mean(|_, label| (label - mean) * (label - mean));
    let metrics = Metrics {
        rmse: Some(Score { value: error.sqrt(), baseline: variance.sqrt() }),
        mae: Some(Score {
            value: truth.mean(|row, label| (label - of(row, central)).abs()),
            baseline: truth.mean(|_, label| (label - median).abs()),
        }),
        r2: (variance > 0.0).then(|| Score { value: 1.0 - error / variance, baseline: 0.0 }),
        pinball,
        ..Metrics::default()
    };
    let count = rows.min(SAMPLE_ROWS) as u64;
    let picked = (0..count).map(|index| (index * rows as u64 / count) as usize);
    let (actual, predicted) =
        picked.map(|row| (widen(truth.labels[row]), of(row, central))).unzip();
    Assessment { metrics, sample: Some(Sample { actual, predicted }), ..Assessment::default() }
}
