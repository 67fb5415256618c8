//! The root of the mean squared error.

use super::{Evaluator, Strip, map_residuals, mean};

pub struct Rmse;

impl Evaluator for Rmse {
    fn evaluate(&self, rows: Strip, end: usize) -> f64 {
        mean(rows, end, losses).sqrt()
    }
}

fn losses(rows: Strip, out: &mut [f64]) {
    map_residuals(rows, out, |residual| residual * residual);
}
