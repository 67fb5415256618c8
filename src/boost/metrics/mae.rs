//! The mean absolute error.

use super::{Evaluator, Strip, map_residuals, mean};

pub struct Mae;

impl Evaluator for Mae {
    fn evaluate(&self, rows: Strip, end: usize) -> f64 {
        mean(rows, end, losses)
    }
}

fn losses(rows: Strip, out: &mut [f64]) {
    map_residuals(rows, out, f64::abs);
}
