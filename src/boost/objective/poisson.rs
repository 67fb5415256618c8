//! The Poisson loss, for counts.

use super::{Gradient, Labels, Loss, Metric, Params, Setting, Strip};

pub struct Poisson;

impl Loss for Poisson {
    fn metrics(&self, _: &Params) -> &'static [Metric] {
        &[Metric::PoissonNloglik, Metric::Rmse, Metric::Mae]
    }

    fn gradients(&self, rows: Strip, output: usize, out: &mut [Gradient]) {
        // The larger hessian keeps the steps short where the counts are near 0.
        let max_step = rows.params.max_delta_step as f32;
        rows.map(output, out, |margin, label| Gradient {
            g: libm::expf(margin) - label,
            h: libm::expf(margin + max_step),
        });
    }

    fn demands_of(&self, label: f32) -> Option<&'static str> {
        (label < 0.0).then_some("0 or more")
    }

    fn base_scores(&self, labels: &Labels, _: &Params, _: usize) -> Vec<f32> {
        vec![(labels.mean() as f32).max(f32::MIN_POSITIVE)]
    }

    fn set_defaults(&self, params: &mut Params, stored: &dyn Fn(&str) -> Option<f64>) {
        params.max_delta_step = stored("max_delta_step").unwrap_or(0.7);
    }

    /// Counts have a unit of their own, but rates have none.
    fn units(&self, labels: &Labels, _: &Params) -> (f64, f64) {
        let are_rates = labels.training().any(|(label, _)| label.fract() != 0.0);
        (if are_rates { labels.mean() } else { 1.0 }, 1.0)
    }

    fn settings(&self, params: &Params, _: usize, _: &Labels) -> Vec<Setting> {
        vec![("poisson_regression_param", "max_delta_step", params.max_delta_step.to_string())]
    }
}
