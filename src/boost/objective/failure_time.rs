//! The accelerated failure time model: the logarithm of the time is the margin plus noise.

use super::intercept::best_margin;
use super::{Gradient, Labels, Loss, Metric, Noise, Params, Setting, Strip};
use crate::model::params::AftDistribution;

pub struct FailureTime;

/// So many rows choose the noise's scale.
const SAMPLE_ROWS: usize = 1024;

/// The mean logarithm of the training rows' times.
fn mean_log_time(labels: &Labels) -> f64 {
    let total = labels.sum(&|time| f64::from(u8::from(time > 0.0)));
    if total > 0.0 {
        labels.sum(&|it| if it > 0.0 { libm::log(it) } else { 0.0 }) / total
    } else {
        0.0
    }
}

impl Loss for FailureTime {
    fn metrics(&self, _: &Params) -> &'static [Metric] {
        &[Metric::AftNloglik, Metric::Concordance]
    }

    fn gradients(
        &self,
        Strip { margins, labels, params, start }: Strip,
        _: usize,
        out: &mut [Gradient],
    ) {
        let noise = Noise::of(params);
        noise.for_each_row(labels, start, &margins.outputs[0][start..][..out.len()], |row, it| {
            let (g, h) = noise.slopes(it);
            out[row - start] = Gradient { g: g as f32, h: h as f32 };
        });
    }

    fn base_scores(&self, labels: &Labels, params: &Params, _: usize) -> Vec<f32> {
        let best =
            || libm::expf(best_margin(labels, params, mean_log_time(labels)).clamp(-80.0, 80.0));
        vec![if labels.is_automatic { best() } else { 0.5 }]
    }

    fn set_defaults(&self, params: &mut Params, stored: &dyn Fn(&str) -> Option<f64>) {
        params.aft_loss_distribution.get_or_insert(AftDistribution::Normal);
        params.aft_loss_distribution_scale = stored("aft_loss_distribution_scale").or(Some(1.0));
    }

    /// The scale becomes the likeliest one for a model with no trees.
    fn suit(&self, params: &mut Params, labels: &Labels) {
        let rows = (0..labels.training_rows).step_by(labels.training_rows.div_ceil(SAMPLE_ROWS));
        let (shape, mut start) = (Noise::of(params).shape, mean_log_time(labels));
        let mut least_loss = |scale: f64| {
            let (noise, mut loss) = (Noise { shape, scale }, 0.0);
            for _ in 0..4 {
                let (mut slope, mut curvature) = (0.0, 0.0);
                loss = 0.0;
                for row in rows.clone() {
                    let (margin, weight) =
                        (start + f64::from(labels.info.offset(row)), f64::from(labels.weight(row)));
                    noise.for_each_row(labels, row, &[margin as f32], |_, it| {
                        let (g, h) = noise.slopes(it);
                        (slope, curvature) = (slope + weight * g, curvature + weight * h);
                        loss += weight * noise.loss(it);
                    });
                }
                start -= (slope / curvature).clamp(-scale, scale);
            }
            loss
        };
        // From wide to narrow, so that each fit starts near its end. Below the last, XGBoost's limit
        // on the hessian would bind.
        let mut best = (f64::INFINITY, 1.0);
        for scale in [4.0, 3.0, 2.4, 2.0, 1.6, 1.3, 1.0, 0.8, 0.65, 0.5, 0.4, 0.3] {
            let loss = least_loss(scale);
            best = if loss < best.0 { (loss, scale) } else { best };
        }
        params.aft_loss_distribution_scale = Some(best.1);
    }

    fn units(&self, _: &Labels, params: &Params) -> (f64, f64) {
        let Noise { scale, .. } = Noise::of(params);
        (1.0 / (scale * scale), 1.0)
    }

    fn settings(&self, params: &Params, _: usize, _: &Labels) -> Vec<Setting> {
        let Noise { shape, scale } = Noise::of(params);
        vec![
            ("aft_loss_param", "aft_loss_distribution", shape.to_string()),
            ("aft_loss_param", "aft_loss_distribution_scale", (scale as f32).to_string()),
        ]
    }
}
