//! The noise of the accelerated failure time model, and a row's likelihood under it.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI};

use super::{Labels, Params};
use crate::base::math::{exp_negative, lesser_odds, scaled_erfc, sigmoid};
use crate::model::params::AftDistribution;

/// XGBoost's limits on a gradient's size, on a hessian, and on a likelihood.
const MAX_SLOPE: f64 = 15.0;
const MIN_HESSIAN: f64 = 1e-16;
const MIN_LIKELIHOOD: f64 = 1e-12;

const NORMAL_PEAK: f64 = FRAC_2_SQRT_PI * FRAC_1_SQRT_2 / 2.0;

const BATCH: usize = 32;

#[derive(Clone, Copy)]
pub struct Noise {
    pub(super) shape: AftDistribution,
    pub(super) scale: f64,
}

/// A row's bounds in the noise's own units. A time of 0 or of infinity is infinite there.
#[derive(Clone, Copy)]
pub struct Standardised {
    low: f64,
    high: f64,
    exact_time: Option<f32>,
    /// Of a row with no upper bound: see [`Noise::tails`].
    tail: Option<[f32; 3]>,
}

impl Noise {
    pub fn of(params: &Params) -> Self {
        Self {
            shape: params.aft_loss_distribution.unwrap_or(AftDistribution::Normal),
            scale: f64::from(params.aft_loss_distribution_scale.unwrap_or(1.0) as f32),
        }
    }

    /// Gives `work` the rows from `start` on, which have these margins.
    #[inline(always)]
    pub fn for_each_row(
        self,
        labels: &Labels,
        start: usize,
        margins: &[f32],
        mut work: impl FnMut(usize, Standardised),
    ) {
        let logs = labels.info.log_bounds.get_or_init(|| {
            let bounds = labels.values.iter().zip(&labels.info.uppers);
            bounds.map(|(&lower, &upper)| [lower, upper].map(|it| libm::log(it.into()))).collect()
        });
        let shrink = 1.0 / self.scale;
        for (margins, first) in margins.chunks(BATCH).zip((start..).step_by(BATCH)) {
            let bounds =
                |at: usize| logs[first + at].map(|log| (log - f64::from(margins[at])) * shrink);
            let mut lows = [0.0; BATCH];
            (0..margins.len()).for_each(|at| lows[at] = bounds(at)[0] as f32);
            let tails = self.tails(&lows);
            for at in 0..margins.len() {
                let ([low, high], time) = (bounds(at), labels.values[first + at]);
                let is_exact = time == labels.info.uppers[first + at];
                // Further out, XGBoost's limits apply.
                let is_in_tail = high == f64::INFINITY && (-40.0..3.0).contains(&low);
                let tail = is_in_tail.then(|| tails.each_ref().map(|it| it[at]));
                work(
                    first + at,
                    Standardised { low, high, exact_time: is_exact.then_some(time), tail },
                );
            }
        }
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

    /// The chance that the noise is above each value, its hazard there, and how fast that rises. Most
    /// rows are still waiting for their event, and these loops take four of them at once.
    #[inline(never)]
    fn tails(self, values: &[f32; BATCH]) -> [[f32; BATCH]; 3] {
        let [mut chances, mut hazards, mut rises] = [[0.0; BATCH]; 3];
        match self.shape {
            AftDistribution::Normal => {
                for (at, &z) in values.iter().enumerate() {
                    let bell = exp_negative(-z * z / 2.0);
                    let lesser = bell * scaled_erfc(z.abs() * FRAC_1_SQRT_2 as f32) / 2.0;
                    chances[at] = if z > 0.0 { lesser } else { 1.0 - lesser };
                    hazards[at] = bell * NORMAL_PEAK as f32 / chances[at];
                    rises[at] = hazards[at] * (hazards[at] - z);
                }
            }
            AftDistribution::Logistic => {
                for (at, &z) in values.iter().enumerate() {
                    (chances[at], hazards[at]) = (sigmoid(-z), sigmoid(z));
                    rises[at] = hazards[at] * chances[at];
                }
            }
            AftDistribution::Extreme => {
                for (at, &z) in values.iter().enumerate() {
                    hazards[at] = if z > 0.0 { 1.0 / lesser_odds(z) } else { lesser_odds(z) };
                    (chances[at], rises[at]) = (exp_negative(-hazards[at]), hazards[at]);
                }
            }
        }
        [chances, hazards, rises]
    }

    /// The negative log-likelihood of an event between two times, or at one.
    #[inline(always)]
    pub fn loss(self, Standardised { low, high, exact_time, tail }: Standardised) -> f64 {
        let likelihood = match (exact_time, tail) {
            (Some(time), _) => self.density(low) / (self.scale * f64::from(time)),
            (_, Some([chance, ..])) => return -f64::from(libm::logf(chance)),
            _ => self.cumulative(high) - self.cumulative(low),
        };
        -libm::log(likelihood.max(MIN_LIKELIHOOD))
    }

    /// The loss's first two derivatives by the margin.
    #[inline(always)]
    pub(super) fn slopes(
        self,
        Standardised { low, high, exact_time, tail }: Standardised,
    ) -> (f64, f64) {
        let (g, h) = if exact_time.is_some() {
            self.log_slopes(low)
        } else if let Some([_, hazard, rise]) = tail {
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
