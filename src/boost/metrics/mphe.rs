//! The mean pseudo-Huber error.

use super::{Evaluator, Strip, map_residuals, mean};

pub struct Mphe;

impl Evaluator for Mphe {
    fn evaluate(&self, rows: Strip, end: usize) -> f64 {
        mean(rows, end, losses)
    }
}

fn losses(rows: Strip, out: &mut [f64]) {
    let slope = f64::from(rows.params.slope());
    map_residuals(rows, out, |miss| {
        miss * miss / ((1.0 + miss * miss / (slope * slope)).sqrt() + 1.0)
    });
}
