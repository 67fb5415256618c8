//! Cross-entropy, with an output for each class.

use super::{Gradient, Labels, Loss, Metric, Params, Setting, Strip, floor_hessian};
use crate::base::math::exp_negative;

pub struct Softmax;

impl Loss for Softmax {
    fn metrics(&self, _: &Params) -> &'static [Metric] {
        &[Metric::Mlogloss, Metric::Merror]
    }

    fn gradients(&self, rows: Strip, output: usize, out: &mut [Gradient]) {
        let Strip { margins, labels, start, .. } = rows;
        let scales = margins.peaks[start..].iter().zip(&margins.totals[start..]);
        let rows = margins.outputs[output][start..].iter().zip(&labels.values[start..]);
        for ((pair, (margin, &label)), (peak, total)) in out.iter_mut().zip(rows).zip(scales) {
            let p = exp_negative(margin - peak) / total;
            let truth = if label == output as f32 { 1.0 } else { 0.0 };
            *pair = Gradient { g: p - truth, h: floor_hessian(2.0 * p * (1.0 - p)) };
        }
    }

    fn base_scores(&self, labels: &Labels, _: &Params, outputs: usize) -> Vec<f32> {
        let (mut sums, total) = (vec![0.0; outputs], labels.sum(&|_| 1.0));
        labels.training().for_each(|(label, weight)| sums[label as usize] += f64::from(weight));
        let logs: Vec<f64> = sums.iter().map(|sum| libm::log(sum / total + 1e-6)).collect();
        let mean = logs.iter().sum::<f64>() / outputs as f64;
        logs.iter().map(|log| (log - mean) as f32).collect()
    }

    fn settings(&self, _: &Params, outputs: usize, _: &Labels) -> Vec<Setting> {
        vec![("softmax_multiclass_param", "num_class", outputs.to_string())]
    }
}
