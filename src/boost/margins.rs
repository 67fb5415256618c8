//! Every row's running prediction during training, and the gradients that follow from it.

use rayon::prelude::*;

use super::booster::Labels;
use super::loss::Loss;
use crate::base::math::{exp_negative, sigmoid};
use crate::model::Params;
use crate::tree::{BLOCK_ROWS, Gradient};

const MIN_HESSIAN: f32 = 1e-16;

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
    pub fn new(loss: Loss, outputs: Vec<Vec<f32>>) -> Self {
        let peaks = vec![0.0; if loss == Loss::Softmax { outputs[0].len() } else { 0 }];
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
        labels: &Labels,
        params: &Params,
        gradients: &mut [Gradient],
    ) {
        gradients.par_chunks_mut(BLOCK_ROWS).enumerate().for_each(|(block, gradients)| {
            let start = block * BLOCK_ROWS;
            self.block_gradients(output, start, labels, params, gradients);
            if let Some(weights) = &labels.weights {
                for (pair, weight) in gradients.iter_mut().zip(&weights[start..]) {
                    *pair = Gradient { g: pair.g * weight, h: pair.h * weight };
                }
            }
        });
    }

    fn block_gradients(
        &self,
        output: usize,
        start: usize,
        labels: &Labels,
        params: &Params,
        out: &mut [Gradient],
    ) {
        let (positive_weight, power) = (params.scale_pos_weight as f32, params.power());
        let (positive, labels) = (labels.positive, &labels.values[start..]);
        let alpha = params.quantile(output).unwrap_or_default();
        let rows = out.iter_mut().zip(self.outputs[output][start..].iter().zip(labels));
        let floor = |h: f32| if h < MIN_HESSIAN { MIN_HESSIAN } else { h };
        match self.loss {
            Loss::Squared => rows.for_each(|(pair, (margin, label))| {
                *pair = Gradient { g: margin - label, h: 1.0 };
            }),
            Loss::Logistic => rows.for_each(|(pair, (&margin, &label))| {
                let (p, weight) =
                    (sigmoid(margin), if label == positive { positive_weight } else { 1.0 });
                *pair = Gradient { g: (p - label) * weight, h: floor(p * (1.0 - p)) * weight };
            }),
            Loss::Absolute => rows.for_each(|(pair, (margin, label))| {
                *pair =
                    Gradient { g: f32::from(margin > label) - f32::from(margin < label), h: 1.0 };
            }),
            Loss::Quantile => rows.for_each(|(pair, (margin, label))| {
                *pair = Gradient { g: f32::from(margin >= label) - alpha, h: 1.0 };
            }),
            // The larger hessian keeps the steps short where the counts are near 0.
            Loss::Poisson => rows.for_each(|(pair, (&margin, label))| {
                let h = libm::expf(margin + params.max_delta_step as f32);
                *pair = Gradient { g: libm::expf(margin) - label, h };
            }),
            Loss::Tweedie => rows.for_each(|(pair, (&margin, label))| {
                let (a, b) = (
                    label * libm::expf((1.0 - power) * margin),
                    libm::expf((2.0 - power) * margin),
                );
                *pair = Gradient { g: b - a, h: (2.0 - power) * b - (1.0 - power) * a };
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
