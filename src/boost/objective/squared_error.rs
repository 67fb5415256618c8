//! Squared error, which predicts the mean.

use super::{Gradient, Labels, Loss, Metric, Params, Strip};

pub struct SquaredError;

impl Loss for SquaredError {
    fn metrics(&self, _: &Params) -> &'static [Metric] {
        &[Metric::Rmse, Metric::Mae]
    }

    fn gradients(&self, rows: Strip, output: usize, out: &mut [Gradient]) {
        rows.map(output, out, |margin, label| Gradient { g: margin - label, h: 1.0 });
    }

    fn units(&self, labels: &Labels, _: &Params) -> (f64, f64) {
        let mean = labels.mean();
        (
            1.0,
            (labels.sum(&|label| (label - mean) * (label - mean)) / labels.sum(&|_| 1.0)).min(1.0),
        )
    }
}
