//! The accelerated failure time model: the logarithm of the time is the margin plus noise.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI};

use super::intercept::best_margin;
use super::{Gradient, Labels, Loss, Metric, Params, Setting, Strip};
use crate::base::math::{exp_negative, scaled_erfc, sigmoid};
use crate::model::params::AftDistribution;

pub struct FailureTime;

/// XGBoost's limits on a gradient's size, on a hessian, and on a likelihood.
const MAX_SLOPE: f64 = 15.0;
const MIN_HESSIAN: f64 = 1e-16;
const MIN_LIKELIHOOD: f64 = 1e-12;

const NORMAL_PEAK: f64 = FRAC_2_SQRT_PI * FRAC_1_SQRT_2 / 2.0;

/// So many rows choose the noise's scale.
const SAMPLE_ROWS: usize = 1024;

#[derive(Clone, Copy)]
pub struct Noise {
    shape: AftDistribution,
    scale: f64,
}

impl Noise {
    pub fn of(params: &Params) -> Self {
        Self {
            shape: params.aft_loss_distribution.unwrap_or(AftDistribution::Normal),
            scale: f64::from(params.aft_loss_distribution_scale.unwrap_or(1.0) as f32),
        }
    }

    /// A row's bounds in the noise's own units. A time of 0 or of infinity is infinite there.
    fn standardise(self, labels: &Labels, row: usize, margin: f64) -> [f64; 2] {
        let logs = labels.info.log_bounds.get_or_init(|| {
            let bounds = labels.values.iter().zip(&labels.info.uppers);
            bounds.map(|(&lower, &upper)| [lower, upper].map(|it| libm::log(it.into()))).collect()
        });
        logs[row].map(|log| (log - margin) / self.scale)
    }

    fn cumulative(self, z: f64) -> f64 {
        match self.shape {
            _ if z.is_infinite() => f64::from(u8::from(z > 0.0)),
            AftDistribution::Normal => 0.5 * (1.0 + libm::erf(z * FRAC_1_SQRT_2)),
            AftDistribution::Logistic => 1.0 / (1.0 + libm::exp(-z)),
            AftDistribution::Extreme => 1.0 - libm::exp(-libm::exp(z)),
        }
    }

    fn density(self, z: f64) -> f64 {
        match self.shape {
            _ if z.abs() > 700.0 => 0.0,
            AftDistribution::Normal => libm::exp(-z * z / 2.0) * NORMAL_PEAK,
            AftDistribution::Logistic => {
                let odds = libm::exp(-z.abs());
                odds / ((1.0 + odds) * (1.0 + odds))
            }
            AftDistribution::Extreme => libm::exp(z - libm::exp(z)),
        }
    }

    /// The slope of the density's logarithm, and how fast that falls.
    fn log_slopes(self, z: f64) -> (f64, f64) {
        match self.shape {
            AftDistribution::Normal => (-z, 1.0),
            AftDistribution::Logistic => {
                let below = self.cumulative(z);
                (1.0 - 2.0 * below, 2.0 * below * (1.0 - below))
            }
            AftDistribution::Extreme => {
                let power = libm::exp(z);
                (1.0 - power, power)
            }
        }
    }

    /// The chance that the noise is above `z`, its hazard there, and how fast that rises. Most rows are
    /// still waiting for their event, and 32-bit floats take a quarter of the time for them.
    #[inline(always)]
    fn tail(self, z: f32) -> (f32, f32, f32) {
        match self.shape {
            AftDistribution::Normal => {
                let bell = exp_negative(-z * z / 2.0);
                let lesser = bell * scaled_erfc(z.abs() * FRAC_1_SQRT_2 as f32) / 2.0;
                let chance = if z > 0.0 { lesser } else { 1.0 - lesser };
                let hazard = bell * NORMAL_PEAK as f32 / chance;
                (chance, hazard, hazard * (hazard - z))
            }
            AftDistribution::Logistic => {
                let (chance, hazard) = (sigmoid(-z), sigmoid(z));
                (chance, hazard, hazard * chance)
            }
            AftDistribution::Extreme => {
                let hazard = libm::expf(z);
                (exp_negative(-hazard), hazard, hazard)
            }
        }
    }

    /// The negative log-likelihood of an event between two times, or at one if they are equal.
    pub fn loss(self, labels: &Labels, row: usize, margin: f64) -> f64 {
        let [low, high] = self.standardise(labels, row, margin);
        let likelihood = match labels.values[row] == labels.info.uppers[row] {
            true => self.density(low) / (self.scale * f64::from(labels.values[row])),
            false if is_in_tail(low, high) => {
                return -f64::from(libm::logf(self.tail(low as f32).0));
            }
            false => self.cumulative(high) - self.cumulative(low),
        };
        -libm::log(likelihood.max(MIN_LIKELIHOOD))
    }

    /// The loss's first two derivatives by the margin.
    fn slopes(self, labels: &Labels, row: usize, margin: f64) -> (f64, f64) {
        let [low, high] = self.standardise(labels, row, margin);
        let (g, h) = if labels.values[row] == labels.info.uppers[row] {
            self.log_slopes(low)
        } else if is_in_tail(low, high) {
            let (_, hazard, rise) = self.tail(low as f32);
            (-f64::from(hazard), rise.into())
        } else {
            let [(f_low, slope_low), (f_high, slope_high)] = [low, high].map(|z| {
                let density = self.density(z);
                (density, if density > 0.0 { density * self.log_slopes(z).0 } else { 0.0 })
            });
            let mass = self.cumulative(high) - self.cumulative(low);
            let g = (f_high - f_low) / mass;
            let h = g * g - (slope_high - slope_low) / mass;
            // So far out in a tail that the mass is lost, the loss is that of the nearer bound.
            let far = || self.log_slopes(if low > 0.0 { 1e9 } else { -1e9 });
            if (g + h).is_finite() { (g, h) } else { far() }
        };
        (
            (g / self.scale).clamp(-MAX_SLOPE, MAX_SLOPE),
            (h / (self.scale * self.scale)).clamp(MIN_HESSIAN, MAX_SLOPE),
        )
    }
}

/// Whether a row has no upper bound, and a lower one that is not so far out that XGBoost's limits apply.
fn is_in_tail(low: f64, high: f64) -> bool {
    high == f64::INFINITY && (-40.0..3.0).contains(&low)
}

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
        for (pair, row) in out.iter_mut().zip(start..) {
            let (g, h) = noise.slopes(labels, row, margins.outputs[0][row].into());
            *pair = Gradient { g: g as f32, h: h as f32 };
        }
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
                    let (g, h) = noise.slopes(labels, row, margin);
                    (slope, curvature) = (slope + weight * g, curvature + weight * h);
                    loss += weight * noise.loss(labels, row, margin);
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
