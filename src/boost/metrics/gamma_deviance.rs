//! The deviance of amounts above 0.

use super::{Evaluator, Strip, mean};

pub struct GammaDeviance;

impl Evaluator for GammaDeviance {
    fn evaluate(&self, rows: Strip, end: usize) -> f64 {
        mean(rows, end, losses)
    }
}

fn losses(rows: Strip, out: &mut [f64]) {
    rows.map(0, out, |margin, label| {
        let log_ratio = libm::log(label.into()) - f64::from(margin);
        2.0 * (libm::exp(log_ratio) - log_ratio - 1.0)
    });
}
