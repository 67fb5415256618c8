//! Absolute error, which predicts the median.

use super::{Gradient, Labels, Loss, Metric, Params, Setting, Strip};

pub struct AbsoluteError;

impl Loss for AbsoluteError {
    fn metrics(&self, _: &Params) -> &'static [Metric] {
        &[Metric::Mae, Metric::Rmse]
    }

    fn gradients(&self, rows: Strip, output: usize, out: &mut [Gradient]) {
        let sign = |margin: f32, label: f32| f32::from(margin > label) - f32::from(margin < label);
        rows.map(output, out, |margin, label| Gradient { g: sign(margin, label), h: 1.0 });
    }

    fn base_scores(&self, labels: &Labels, _: &Params, _: usize) -> Vec<f32> {
        vec![labels.quantile(0.5)]
    }

    fn is_likelihood(&self) -> bool {
        false
    }

    fn leaf_quantile(&self, _: &Params, _: usize) -> Option<f32> {
        Some(0.5)
    }

    fn settings(&self, _: &Params, _: usize, _: &Labels) -> Vec<Setting> {
        Vec::new()
    }
}
