//! The pinball loss, as a mean over the quantiles.

use super::{Evaluator, Strip, mean};
use crate::base::math::pinball;

pub struct Quantile;

impl Evaluator for Quantile {
    fn evaluate(&self, rows: Strip, end: usize) -> f64 {
        mean(rows, end, losses)
    }
}

fn losses(rows: Strip, out: &mut [f64]) {
    let Strip { margins, labels, params, start } = rows;
    for (loss, row) in out.iter_mut().zip(start..) {
        let each = margins.outputs.iter().zip(params.quantile_alpha.iter().flatten());
        let each =
            each.map(|(output, &alpha)| pinball((labels.values[row] - output[row]).into(), alpha));
        *loss = each.sum::<f64>() / margins.outputs.len() as f64;
    }
}
