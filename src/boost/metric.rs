//! Scoring the margins during training.

use std::ops::Range;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::margins::Margins;
use super::math::{sigmoid, softplus};
use super::objective::Loss;
use crate::tree::BLOCK_ROWS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Metric {
    Rmse,
    Mae,
    Logloss,
    Mlogloss,
    Error,
    Merror,
    Auc,
}

/// Rows scored at a time, into a buffer on the stack.
const STRIP: usize = 512;

impl Metric {
    pub(super) fn prefers(self, new: f64, old: f64) -> bool {
        if self == Self::Auc { new > old } else { new < old }
    }

    pub(super) fn measure(
        self,
        margins: &Margins,
        labels: &[f32],
        weights: Option<&[f32]>,
        rows: Range<usize>,
    ) -> f64 {
        if self == Self::Auc {
            return area_under_roc(&margins.outputs[0], labels, weights, rows);
        }
        // Blocks of a fixed size, added in order, give the same bits at any thread count.
        let block =
            |start| self.sum(margins, labels, weights, start..rows.end.min(start + BLOCK_ROWS));
        let blocks: Vec<f64> =
            rows.clone().into_par_iter().step_by(BLOCK_ROWS).map(block).collect();
        let total_weight = weights.map_or(rows.len() as f64, |weights| {
            weights[rows].iter().map(|&weight| f64::from(weight)).sum()
        });
        let mean = blocks.iter().sum::<f64>() / total_weight;
        if self == Self::Rmse { mean.sqrt() } else { mean }
    }

    fn sum(
        self,
        margins: &Margins,
        labels: &[f32],
        weights: Option<&[f32]>,
        rows: Range<usize>,
    ) -> f64 {
        let mut lanes = [0.0; 8];
        for start in rows.clone().step_by(STRIP) {
            let mut losses = [0.0; STRIP];
            self.row_losses(margins, start, &labels[start..rows.end], &mut losses);
            if let Some(weights) = weights {
                let weighted = losses.iter_mut().zip(&weights[start..rows.end]);
                weighted.for_each(|(loss, &weight)| *loss *= f64::from(weight));
            }
            for eight in losses.as_chunks::<8>().0 {
                lanes.iter_mut().zip(eight).for_each(|(lane, loss)| *lane += loss);
            }
        }
        lanes.iter().sum()
    }

    fn row_losses(self, margins: &Margins, start: usize, labels: &[f32], losses: &mut [f64]) {
        let first = &margins.outputs[0][start..];
        let residual = |margin: f32, label: f32| {
            let value = if margins.loss == Loss::Logistic { sigmoid(margin) } else { margin };
            f64::from(value) - f64::from(label)
        };
        let rows = losses.iter_mut().zip(first.iter().zip(labels));
        match self {
            Self::Rmse => rows.for_each(|(loss, (&m, &y))| *loss = residual(m, y) * residual(m, y)),
            Self::Mae => rows.for_each(|(loss, (&m, &y))| *loss = residual(m, y).abs()),
            Self::Logloss => rows.for_each(|(loss, (&m, &y))| {
                // Taken from the margin's own side, a confident hit loses no digits.
                let wrong_share = if m > 0.0 { 1.0 - y } else { y };
                *loss = (softplus(-m.abs()) + wrong_share * m.abs()).into();
            }),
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
            Self::Auc => unreachable!("the area is no sum over rows"),
        }
    }
}

/// The chance that a positive row outranks a negative one, with ties as half.
fn area_under_roc(
    margins: &[f32],
    labels: &[f32],
    weights: Option<&[f32]>,
    rows: Range<usize>,
) -> f64 {
    let mut ranked: Vec<(f32, u32)> = rows.map(|row| (margins[row], row as u32)).collect();
    ranked.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    let (mut positives, mut negatives, mut wins) = (0.0, 0.0, 0.0);
    for tied in ranked.chunk_by(|a, b| a.0 == b.0) {
        let (mut positive, mut negative) = (0.0, 0.0);
        for &(_, row) in tied {
            let weight = weights.map_or(1.0, |weights| f64::from(weights[row as usize]));
            positive += weight * f64::from(labels[row as usize]);
            negative += weight * f64::from(1.0 - labels[row as usize]);
        }
        wins += positive * (negatives + negative / 2.0);
        positives += positive;
        negatives += negative;
    }
    if positives * negatives > 0.0 { wins / (positives * negatives) } else { 0.5 }
}
