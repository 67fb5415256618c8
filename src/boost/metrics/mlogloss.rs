//! The negative log-likelihood of several classes.

use super::{Evaluator, Strip, mean};

pub struct Mlogloss;

impl Evaluator for Mlogloss {
    fn evaluate(&self, rows: Strip, end: usize) -> f64 {
        mean(rows, end, losses)
    }
}

fn losses(rows: Strip, out: &mut [f64]) {
    let Strip { margins, labels, start, .. } = rows;
    for (loss, row) in out.iter_mut().zip(start..) {
        let shortfall = margins.peaks[row] - margins.outputs[labels.values[row] as usize][row];
        *loss = (libm::logf(margins.totals[row]) + shortfall).into();
    }
}
