//! The squared error of ln(1 + x), for amounts whose errors count as ratios.

use super::intercept::newton_step;
use super::{Gradient, Labels, Loss, Metric, Params, Strip};

pub struct SquaredLogError;

/// A prediction at -1 or below has no logarithm.
const MIN_PREDICTION: f32 = -1.0 + 1e-6;

/// How far a prediction's logarithm is above the label's.
#[inline(always)]
pub fn log_miss(prediction: f32, label: f32) -> f32 {
    libm::logf((prediction.max(MIN_PREDICTION) + 1.0) / (label + 1.0))
}

impl Loss for SquaredLogError {
    fn metrics(&self, _: &Params) -> &'static [Metric] {
        &[Metric::Rmsle, Metric::Rmse, Metric::Mae]
    }

    fn gradients(&self, rows: Strip, output: usize, out: &mut [Gradient]) {
        let is_automatic = rows.labels.is_automatic;
        rows.map(output, out, |margin, label| {
            if is_automatic {
                // The true hessian turns negative where a prediction is e times too high, and that
                // of Gauss and Newton does not. Near -1, one row would outweigh all the others.
                let margin = margin.max(label.min(0.0) / 2.0 - 0.5);
                let slope = 1.0 / (margin + 1.0);
                return Gradient { g: log_miss(margin, label) * slope, h: slope * slope };
            }
            let (miss, slope) = (log_miss(margin, label), 1.0 / (margin.max(MIN_PREDICTION) + 1.0));
            Gradient { g: miss * slope, h: ((1.0 - miss) * slope * slope).max(1e-6) }
        });
    }

    fn demands_of(&self, label: f32) -> Option<&'static str> {
        (label <= -1.0).then_some("more than -1")
    }

    fn base_scores(&self, labels: &Labels, params: &Params, _: usize) -> Vec<f32> {
        // From a high start, a small amount is the difference of large ones, and their errors swamp it.
        vec![if labels.is_automatic { labels.quantile(0.05) } else { newton_step(labels, params) }]
    }

    fn is_likelihood(&self) -> bool {
        false
    }

    /// Rows with large labels have the least hessians, and must still be able to fill a leaf.
    fn units(&self, labels: &Labels, _: &Params) -> (f64, f64) {
        let large = f64::from(labels.quantile(0.99)) + 1.0;
        (1.0 / (large * large), (large * large).min(1.0))
    }
}
