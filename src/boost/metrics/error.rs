//! The share of rows that get the wrong one of two classes.

use super::{Evaluator, Strip, mean};

pub struct Error;

impl Evaluator for Error {
    fn evaluate(&self, rows: Strip, end: usize) -> f64 {
        mean(rows, end, losses)
    }
}

fn losses(rows: Strip, out: &mut [f64]) {
    rows.map(0, out, |margin, label| (if margin > 0.0 { 1.0 - label } else { label }).into());
}
