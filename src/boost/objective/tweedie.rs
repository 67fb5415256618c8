//! The Tweedie loss, for amounts that are often 0, and the gamma loss, which is its power of 2.

use super::{Gradient, Labels, Loss, Metric, Params, Setting, Strip};

pub struct Tweedie;
pub struct Gamma;

impl Params {
    pub(in crate::boost) fn variance_power(&self) -> f32 {
        self.tweedie_variance_power.unwrap_or(2.0) as f32
    }
}

impl Loss for Tweedie {
    fn metrics(&self, _: &Params) -> &'static [Metric] {
        &[Metric::TweedieNloglik, Metric::Rmse, Metric::Mae]
    }

    fn gradients(&self, rows: Strip, output: usize, out: &mut [Gradient]) {
        let power = rows.params.variance_power();
        rows.map(output, out, |margin, label| {
            let a = label * libm::expf((1.0 - power) * margin);
            let b = libm::expf((2.0 - power) * margin);
            Gradient { g: b - a, h: (2.0 - power) * b - (1.0 - power) * a }
        });
    }

    fn demands_of(&self, label: f32) -> Option<&'static str> {
        (label < 0.0).then_some("0 or more")
    }

    fn base_scores(&self, labels: &Labels, _: &Params, _: usize) -> Vec<f32> {
        vec![(labels.mean() as f32).max(f32::MIN_POSITIVE)]
    }

    fn set_defaults(&self, params: &mut Params, stored: &dyn Fn(&str) -> Option<f64>) {
        params.tweedie_variance_power = stored("tweedie_variance_power").or(Some(1.5));
    }

    fn units(&self, labels: &Labels, params: &Params) -> (f64, f64) {
        let (mean, power) = (labels.mean(), params.tweedie_variance_power.unwrap_or(2.0));
        (if mean > 0.0 { libm::pow(mean, 2.0 - power) } else { 1.0 }, 1.0)
    }

    fn settings(&self, params: &Params, _: usize, _: &Labels) -> Vec<Setting> {
        let power = params.variance_power().to_string();
        vec![("tweedie_regression_param", "tweedie_variance_power", power)]
    }
}

impl Loss for Gamma {
    fn metrics(&self, _: &Params) -> &'static [Metric] {
        &[Metric::GammaDeviance, Metric::Rmse, Metric::Mae]
    }

    fn gradients(&self, rows: Strip, output: usize, out: &mut [Gradient]) {
        Tweedie.gradients(rows, output, out);
    }

    fn demands_of(&self, label: f32) -> Option<&'static str> {
        (label <= 0.0).then_some("more than 0")
    }

    fn base_scores(&self, labels: &Labels, params: &Params, outputs: usize) -> Vec<f32> {
        Tweedie.base_scores(labels, params, outputs)
    }
}
