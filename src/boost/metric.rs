//! Scoring the margins during training.

use std::ops::Range;

use rayon::prelude::*;

use super::assess::rank;
use super::booster::Labels;
use super::loss::Loss;
use super::margins::Margins;
use crate::base::math::{pinball, sigmoid, softplus};
use crate::model::assessment::Ranking;
use crate::model::{Metric, Params};
use crate::tree::BLOCK_ROWS;

/// Rows scored at a time, into a buffer on the stack.
const STRIP: usize = 512;

impl Metric {
    pub(super) fn ranks(self) -> bool {
        matches!(self, Self::Auc | Self::Aucpr)
    }

    pub(super) fn prefers(self, new: f64, old: f64) -> bool {
        if self.ranks() { new > old } else { new < old }
    }

    /// The first round with the best score, from 1.
    pub(super) fn best_round(self, curve: &[f64]) -> usize {
        let better = |best, next| if self.prefers(curve[next], curve[best]) { next } else { best };
        1 + (0..curve.len()).fold(0, better)
    }

    pub(super) fn measure(
        self,
        margins: &Margins,
        labels: &Labels,
        params: &Params,
        rows: Range<usize>,
    ) -> f64 {
        if self.ranks() {
            let outcome = |at: usize| {
                let share = 1.0 - (labels.values[rows.start + at] - labels.positive).abs();
                (share.into(), labels.weight(rows.start + at).into())
            };
            let sign = 2.0 * labels.positive - 1.0;
            let scores = margins.outputs[0][rows.clone()].iter().map(|margin| sign * margin + 0.0);
            let (tiers, _) = rank(scores, outcome);
            let area = |it: Ranking| if self == Self::Auc { it.auc } else { it.average_precision };
            return Ranking::new(1, &tiers, |score| score).map_or(0.5, area);
        }
        // Blocks of a fixed size, added in order, give the same bits at any thread count.
        let block =
            |start| self.sum(margins, labels, params, start..rows.end.min(start + BLOCK_ROWS));
        let blocks: Vec<f64> =
            rows.clone().into_par_iter().step_by(BLOCK_ROWS).map(block).collect();
        let total_weight = labels.weights.as_ref().map_or(rows.len() as f64, |weights| {
            weights[rows].iter().map(|&weight| f64::from(weight)).sum()
        });
        let mean = blocks.iter().sum::<f64>() / total_weight;
        if self == Self::Rmse { mean.sqrt() } else { mean }
    }

    fn sum(self, margins: &Margins, labels: &Labels, params: &Params, rows: Range<usize>) -> f64 {
        let mut lanes = [0.0; 8];
        for start in rows.clone().step_by(STRIP) {
            let mut losses = [0.0; STRIP];
            self.row_losses(margins, params, start, &labels.values[start..rows.end], &mut losses);
            if let Some(weights) = &labels.weights {
                let weighted = losses.iter_mut().zip(&weights[start..rows.end]);
                weighted.for_each(|(loss, &weight)| *loss *= f64::from(weight));
            }
            for eight in losses.as_chunks::<8>().0 {
                lanes.iter_mut().zip(eight).for_each(|(lane, loss)| *lane += loss);
            }
        }
        lanes.iter().sum()
    }

    fn row_losses(
        self,
        margins: &Margins,
        params: &Params,
        start: usize,
        labels: &[f32],
        losses: &mut [f64],
    ) {
        let first = &margins.outputs[0][start..];
        let residual = |margin: f32, label: f32| {
            let value = match margins.loss {
                Loss::Logistic => sigmoid(margin),
                Loss::Poisson | Loss::Tweedie => libm::expf(margin),
                _ => margin,
            };
            f64::from(value) - f64::from(label)
        };
        let rows = losses.iter_mut().zip(first.iter().zip(labels));
        match self {
            Self::Rmse => rows.for_each(|(loss, (&m, &y))| *loss = residual(m, y) * residual(m, y)),
            Self::Mae => rows.for_each(|(loss, (&m, &y))| *loss = residual(m, y).abs()),
            Self::Logloss => {
                // Kept apart from the widening, the loop takes four rows at once.
                let mut narrow = [0.0; STRIP];
                for (loss, (&m, &y)) in narrow.iter_mut().zip(first.iter().zip(labels)) {
                    // Taken from the margin's own side, a confident hit loses no digits.
                    let wrong_share = if m > 0.0 { 1.0 - y } else { y };
                    *loss = softplus(-m.abs()) + wrong_share * m.abs();
                }
                rows.zip(narrow).for_each(|((loss, _), narrow)| *loss = narrow.into());
            }
            Self::Error => rows.for_each(|(loss, (&m, &y))| {
                *loss = (if m > 0.0 { 1.0 - y } else { y }).into();
            }),
            Self::Mlogloss => rows.zip(start..).for_each(|((loss, (_, &y)), row)| {
                let shortfall = margins.peaks[row] - margins.outputs[y as usize][row];
                *loss = (libm::logf(margins.totals[row]) + shortfall).into();
            }),
            Self::Merror => rows.zip(start..).for_each(|((loss, (_, &y)), row)| {
                let top = margins.outputs.iter().position(|class| class[row] == margins.peaks[row]);
                *loss = (top != Some(y as usize)).into();
            }),
            Self::Quantile => rows.zip(start..).for_each(|((loss, (_, &y)), row)| {
                let each = margins.outputs.iter().zip(params.quantile_alpha.iter().flatten());
                let sum: f64 =
                    each.map(|(output, &alpha)| pinball((y - output[row]).into(), alpha)).sum();
                *loss = sum / margins.outputs.len() as f64;
            }),
            Self::PoissonNloglik => rows.for_each(|(loss, (&m, &y))| {
                let (m, y) = (f64::from(m), f64::from(y));
                *loss = libm::lgamma(y + 1.0) + libm::exp(m) - y * m;
            }),
            Self::TweedieNloglik => rows.for_each(|(loss, (&m, &y))| {
                let (m, y, power) = (f64::from(m), f64::from(y), f64::from(params.power()));
                // The integral of e^(km), which at k = 0 is m itself.
                let term = |k: f64| if k == 0.0 { m } else { libm::exp(k * m) / k };
                *loss = term(2.0 - power) - y * term(1.0 - power);
            }),
            Self::GammaDeviance => rows.for_each(|(loss, (&m, &y))| {
                let log_ratio = libm::log(y.into()) - f64::from(m);
                *loss = 2.0 * (libm::exp(log_ratio) - log_ratio - 1.0);
            }),
            Self::Auc | Self::Aucpr => unreachable!("an area is no sum over rows"),
        }
    }
}
