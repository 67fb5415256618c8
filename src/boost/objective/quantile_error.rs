//! The pinball loss, with an output for each quantile.

use super::{Gradient, Labels, Loss, Metric, Params, Setting, Strip};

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

    fn leaf_quantile(&self, params: &Params, output: usize) -> Option<f32> {
        Some(alphas(params)[output] as f32)
    }

    fn setting(&self, params: &Params, _: usize, _: &Labels) -> Option<Setting> {
        let alphas: Vec<String> = alphas(params).iter().map(f64::to_string).collect();
        Some(("quantile_loss_param", "quantile_alpha", format!("[{}]", alphas.join(","))))
    }
}

impl Labels {
    pub(super) fn quantile(&self, alpha: f32) -> f32 {
        quantile(self.training().collect(), alpha, self.weights.is_some())
    }
}

/// The quantile of at least one `(value, weight)`, by XGBoost's two rules: with weights it is one of
/// the values, and without it lies between two.
pub fn quantile(mut pairs: Vec<(f32, f32)>, alpha: f32, is_weighted: bool) -> f32 {
    let order = |a: &(f32, f32), b: &(f32, f32)| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1));
    if is_weighted {
        pairs.sort_unstable_by(order);
        let mut left = f64::from(alpha) * pairs.iter().map(|pair| f64::from(pair.1)).sum::<f64>();
        let reached = pairs.iter().position(|pair| {
            left -= f64::from(pair.1);
            left <= 0.0
        });
        return pairs[reached.unwrap_or(pairs.len() - 1)].0;
    }
    let position =
        (f64::from(alpha) * (pairs.len() + 1) as f64 - 1.0).clamp(0.0, (pairs.len() - 1) as f64);
    let (_, &mut (low, _), above) = pairs.select_nth_unstable_by(position as usize, order);
    let high = above.iter().map(|pair| pair.0).reduce(f32::min).unwrap_or(low);
    (f64::from(low) + position.fract() * (f64::from(high) - f64::from(low))) as f32
}
