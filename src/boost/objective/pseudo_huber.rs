//! The pseudo-Huber loss: squared error for small misses, and absolute error for large ones.

use super::intercept::newton_step;
use super::{Gradient, Labels, Loss, Metric, Params, Setting, Strip, quantile};

pub struct PseudoHuber;

impl Params {
    pub(in crate::boost) fn slope(&self) -> f32 {
        self.huber_slope.unwrap_or(1.0) as f32
    }
}

impl Loss for PseudoHuber {
    fn metrics(&self, _: &Params) -> &'static [Metric] {
        &[Metric::Mphe, Metric::Rmse, Metric::Mae]
    }

    fn gradients(&self, rows: Strip, output: usize, out: &mut [Gradient]) {
        // The true hessian vanishes far from the label, and Newton's step then overshoots without
        // bound. That of iteratively reweighted least squares never does.
        let (slope, is_exact) = (rows.params.slope(), !rows.labels.is_automatic);
        rows.map(output, out, |margin, label| {
            let (miss, relative) = (margin - label, (margin - label) / slope);
            let square = 1.0 + relative * relative;
            let weight = 1.0 / square.sqrt();
            Gradient { g: miss * weight, h: if is_exact { weight / square } else { weight } }
        });
    }

    fn base_scores(&self, labels: &Labels, params: &Params, _: usize) -> Vec<f32> {
        vec![if labels.is_automatic { labels.quantile(0.5) } else { newton_step(labels, params) }]
    }

    fn set_defaults(&self, params: &mut Params, stored: &dyn Fn(&str) -> Option<f64>) {
        params.huber_slope = stored("huber_slope").or(Some(1.0));
    }

    /// The slope becomes the labels' median distance from their median.
    fn suit(&self, params: &mut Params, labels: &Labels) {
        let median = labels.quantile(0.5);
        let distances = labels.training().map(|(label, weight)| ((label - median).abs(), weight));
        let distances: Vec<_> = distances.filter(|it| it.0 > 0.0 && it.0.is_finite()).collect();
        if !distances.is_empty() {
            params.huber_slope = Some(quantile(distances, 0.5, true).into());
        }
    }

    fn units(&self, _: &Labels, params: &Params) -> (f64, f64) {
        (1.0, f64::from(params.slope() * params.slope()).min(1.0))
    }

    fn settings(&self, params: &Params, _: usize, _: &Labels) -> Vec<Setting> {
        vec![("pseudo_huber_param", "huber_slope", params.slope().to_string())]
    }
}
