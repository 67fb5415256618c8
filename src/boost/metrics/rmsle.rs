//! The root of the mean squared error of ln(1 + x).

use super::{Evaluator, Strip, mean};
use crate::boost::objective::log_miss;

pub struct Rmsle;

impl Evaluator for Rmsle {
    fn evaluate(&self, rows: Strip, end: usize) -> f64 {
        mean(rows, end, losses).sqrt()
    }
}

fn losses(rows: Strip, out: &mut [f64]) {
    rows.map(0, out, |margin, label| {
        let miss = f64::from(log_miss(margin, label));
        miss * miss
    });
}
