//! The negative log-likelihood of counts.

use super::{Evaluator, Strip, mean};

pub struct PoissonNloglik;

impl Evaluator for PoissonNloglik {
    fn evaluate(&self, rows: Strip, end: usize) -> f64 {
        mean(rows, end, losses)
    }
}

fn losses(rows: Strip, out: &mut [f64]) {
    rows.map(0, out, |margin, label| {
        let (margin, label) = (f64::from(margin), f64::from(label));
        libm::lgamma(label + 1.0) + libm::exp(margin) - label * margin
    });
}
