//! Every row's running prediction during training, and the gradients that follow from it.

use super::booster::Labels;
use super::objective::Loss;
use crate::base::math::{exp_negative, lesser_odds};
use crate::base::parallel;
use crate::model::Params;
use crate::model::objective::Link;
use crate::tree::{BLOCK_ROWS, Gradient};

/// The rows from `start` on, with all that a loss or a metric may read of them.
#[derive(Clone, Copy)]
pub struct Strip<'a> {
    pub margins: &'a Margins,
    pub labels: &'a Labels,
    pub params: &'a Params,
    pub start: usize,
}

impl Strip<'_> {
    /// Fills `out` from each row's margin in one output, and its label.
    #[inline(always)]
    pub fn map<T>(self, output: usize, out: &mut [T], of: impl Fn(f32, f32) -> T) {
        let margins = &self.margins.outputs[output][self.start..];
        let rows = margins.iter().zip(&self.labels.values[self.start..]);
        for (out, (&margin, &label)) in out.iter_mut().zip(rows) {
            *out = of(margin, label);
        }
    }

    /// The same under the logit link, from each row's margin, [`lesser_odds`] and label.
    #[inline(always)]
    pub fn map_with_odds<T>(self, out: &mut [T], of: impl Fn(f32, f32, f32) -> T) {
        let Self { margins, labels, start, .. } = self;
        let rows = margins.outputs[0][start..].iter().zip(&margins.odds[start..]);
        for (out, ((&margin, &odds), &label)) in
            out.iter_mut().zip(rows.zip(&labels.values[start..]))
        {
            *out = of(margin, odds, label);
        }
    }
}

pub struct Margins {
    /// By output, then by row.
    pub outputs: Vec<Vec<f32>>,
    /// For softmax, as the round began: each row's largest margin, and its sum of e^(margin - that).
    /// They let each class's gradient be worked out just before its tree, in one shared buffer.
    pub peaks: Vec<f32>,
    pub totals: Vec<f32>,
    /// Under the logit link, as the round began: each row's [`lesser_odds`], which the metric and
    /// the gradient both need.
    odds: Vec<f32>,
}

impl Margins {
    pub fn new(link: Link, outputs: Vec<Vec<f32>>) -> Self {
        let under = |own| vec![0.0; if link == own { outputs[0].len() } else { 0 }];
        let (peaks, odds) = (under(Link::Softmax), under(Link::Logit));
        let mut margins = Self { outputs, totals: peaks.clone(), peaks, odds };
        margins.end_round();
        margins
    }

    pub fn end_round(&mut self) {
        parallel::for_each(self.odds.chunks_mut(BLOCK_ROWS).enumerate(), |(block, odds)| {
            let margins = &self.outputs[0][block * BLOCK_ROWS..];
            odds.iter_mut().zip(margins).for_each(|(odds, &margin)| *odds = lesser_odds(margin));
        });
        let blocks = self.peaks.chunks_mut(BLOCK_ROWS).zip(self.totals.chunks_mut(BLOCK_ROWS));
        parallel::for_each(blocks.enumerate(), |(block, (peaks, totals))| {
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
    pub(super) fn gradients(
        &self,
        loss: &dyn Loss,
        output: usize,
        labels: &Labels,
        params: &Params,
        gradients: &mut [Gradient],
    ) {
        if loss.couples_rows() {
            return loss.gradients(
                Strip { margins: self, labels, params, start: 0 },
                output,
                gradients,
            );
        }
        parallel::for_each(gradients.chunks_mut(BLOCK_ROWS).enumerate(), |(block, gradients)| {
            let start = block * BLOCK_ROWS;
            loss.gradients(Strip { margins: self, labels, params, start }, output, gradients);
            if let Some(weights) = &labels.weights {
                for (pair, weight) in gradients.iter_mut().zip(&weights[start..]) {
                    *pair = Gradient { g: pair.g * weight, h: pair.h * weight };
                }
            }
        });
    }
}
