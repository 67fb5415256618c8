//! The negative log-likelihood of two classes.

use super::{Evaluator, STRIP, Strip, mean};
use crate::base::math::ln_1p;

pub struct Logloss;

impl Evaluator for Logloss {
    fn evaluate(&self, rows: Strip, end: usize) -> f64 {
        mean(rows, end, losses)
    }
}

fn losses(rows: Strip, out: &mut [f64]) {
    // Kept apart from the widening, the loop takes four rows at once.
    let mut narrow = [0.0; STRIP];
    rows.map_with_odds(&mut narrow[..out.len()], |margin, odds, label| {
        // Taken from the margin's own side, a confident hit loses no digits.
        let wrong_share = if margin > 0.0 { 1.0 - label } else { label };
        ln_1p(odds) + wrong_share * margin.abs()
    });
    out.iter_mut().zip(&narrow).for_each(|(loss, &narrow)| *loss = narrow.into());
}
