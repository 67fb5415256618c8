//! Every row's running prediction during training, and the gradients that follow from it.

use rayon::prelude::*;

use super::math::{exp_negative, sigmoid};
use super::objective::Loss;
use crate::tree::{BLOCK_ROWS, Gradient};

const LEAST_HESSIAN: f32 = 1e-16;

pub struct Margins {
    pub loss: Loss,
    /// By output, then by row.
    pub outputs: Vec<Vec<f32>>,
    /// For softmax, as the round began: each row's largest margin, and its sum of e^(margin - that).
    /// They let each class's gradient be worked out just before its tree, in one shared buffer.
    pub peaks: Vec<f32>,
    pub totals: Vec<f32>,
}

impl Margins {
    pub fn new(loss: Loss, base_score: &[f32], rows: usize) -> Self {
        let outputs =
            base_score.iter().map(|&base| vec![loss.starting_margin(base); rows]).collect();
        let peaks = vec![0.0; if loss == Loss::Softmax { rows } else { 0 }];
        let mut margins = Self { loss, outputs, totals: peaks.clone(), peaks };
        margins.end_round();
        margins
    }

    pub fn end_round(&mut self) {
        let blocks =
            self.peaks.par_chunks_mut(BLOCK_ROWS).zip(self.totals.par_chunks_mut(BLOCK_ROWS));
        blocks.enumerate().for_each(|(block, (peaks, totals))| {
            let outputs = || self.outputs.iter().map(|margins| &margins[block * BLOCK_ROWS..]);
            peaks.fill(f32::MIN);
            for margins in outputs() {
                for (peak, &margin) in peaks.iter_mut().zip(margins) {
                    *peak = if margin > *peak { margin } else { *peak };
                }
            }
            totals.fill(0.0);
            for margins in outputs() {
                for ((total, &peak), &margin) in totals.iter_mut().zip(&*peaks).zip(margins) {
                    *total += exp_negative(margin - peak);
                }
            }
        });
    }

    /// Fills `gradients` for the first rows, which are those that train.
    pub fn gradients(
        &self,
        output: usize,
        labels: &[f32],
        weights: Option<&[f32]>,
        gradients: &mut [Gradient],
    ) {
        gradients.par_chunks_mut(BLOCK_ROWS).enumerate().for_each(|(block, gradients)| {
            let start = block * BLOCK_ROWS;
            self.block_gradients(output, start, &labels[start..], gradients);
            if let Some(weights) = weights {
                for (pair, weight) in gradients.iter_mut().zip(&weights[start..]) {
                    *pair = Gradient { g: pair.g * weight, h: pair.h * weight };
                }
            }
        });
    }

    fn block_gradients(&self, output: usize, start: usize, labels: &[f32], out: &mut [Gradient]) {
        let rows = out.iter_mut().zip(self.outputs[output][start..].iter().zip(labels));
        let floor = |h: f32| if h < LEAST_HESSIAN { LEAST_HESSIAN } else { h };
        match self.loss {
            Loss::Squared => rows.for_each(|(pair, (margin, label))| {
                *pair = Gradient { g: margin - label, h: 1.0 };
            }),
            Loss::Logistic => rows.for_each(|(pair, (&margin, label))| {
                let p = sigmoid(margin);
                *pair = Gradient { g: p - label, h: floor(p * (1.0 - p)) };
            }),
            Loss::Softmax => {
                let scales = self.peaks[start..].iter().zip(&self.totals[start..]);
                rows.zip(scales).for_each(|((pair, (margin, &label)), (peak, total))| {
                    let p = exp_negative(margin - peak) / total;
                    let truth = if label == output as f32 { 1.0 } else { 0.0 };
                    *pair = Gradient { g: p - truth, h: floor(2.0 * p * (1.0 - p)) };
                });
            }
        }
    }
}
