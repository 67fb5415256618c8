//! The pinball loss, with an output for each quantile.

use super::{Gradient, Labels, Loss, Metric, Params, Setting, Strip};
use crate::sketch::{from_key, to_key};

pub struct QuantileError;

fn alphas(params: &Params) -> &[f64] {
    params.quantile_alpha.as_deref().unwrap_or_default()
}

impl Loss for QuantileError {
    fn metrics(&self, params: &Params) -> &'static [Metric] {
        match alphas(params).len() {
            0 | 1 => &[Metric::Quantile, Metric::Mae, Metric::Rmse],
            _ => &[Metric::Quantile],
        }
    }

    fn gradients(&self, rows: Strip, output: usize, out: &mut [Gradient]) {
        let alpha = alphas(rows.params)[output] as f32;
        rows.map(output, out, |margin, label| Gradient {
            g: f32::from(margin >= label) - alpha,
            h: 1.0,
        });
    }

    fn base_scores(&self, labels: &Labels, params: &Params, _: usize) -> Vec<f32> {
        alphas(params).iter().map(|&alpha| labels.quantile(alpha as f32)).collect()
    }

    fn is_likelihood(&self) -> bool {
        false
    }

    fn leaf_quantile(&self, params: &Params, output: usize) -> Option<f32> {
        Some(alphas(params)[output] as f32)
    }

    fn settings(&self, params: &Params, _: usize, _: &Labels) -> Vec<Setting> {
        let alphas: Vec<String> = alphas(params).iter().map(f64::to_string).collect();
        vec![("quantile_loss_param", "quantile_alpha", format!("[{}]", alphas.join(",")))]
    }
}

impl Labels {
    pub(super) fn quantile(&self, alpha: f32) -> f32 {
        quantile(self.training().collect(), alpha, self.weights.is_some())
    }
}

/// The quantile of at least one `(value, weight)`, by XGBoost's two rules: with weights it is one of
/// the values, and without it lies between two.
pub fn quantile(pairs: Vec<(f32, f32)>, alpha: f32, is_weighted: bool) -> f32 {
    let key =
        |(value, weight): (f32, f32)| u64::from(to_key(value)) << 32 | u64::from(weight.to_bits());
    let mut keys: Vec<u64> = pairs.into_iter().map(key).collect();
    let value = |key: u64| from_key((key >> 32) as u32);
    if is_weighted {
        keys.sort_unstable();
        let weight = |&key: &u64| f64::from(f32::from_bits(key as u32));
        let mut left = f64::from(alpha) * keys.iter().map(weight).sum::<f64>();
        let reached = keys.iter().position(|key| {
            left -= weight(key);
            left <= 0.0
        });
        return value(keys[reached.unwrap_or(keys.len() - 1)]);
    }
    let position =
        (f64::from(alpha) * (keys.len() + 1) as f64 - 1.0).clamp(0.0, (keys.len() - 1) as f64);
    let (_, &mut low, above) = keys.select_nth_unstable(position as usize);
    let [low, high] = [low, above.iter().copied().min().unwrap_or(low)].map(value);
    (f64::from(low) + position.fract() * (f64::from(high) - f64::from(low))) as f32
}
