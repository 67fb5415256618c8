//! The share of rows that get the wrong one of several classes.

use super::{Evaluator, Strip, mean};

pub struct Merror;

impl Evaluator for Merror {
    fn evaluate(&self, rows: Strip, end: usize) -> f64 {
        mean(rows, end, losses)
    }
}

fn losses(rows: Strip, out: &mut [f64]) {
    let Strip { margins, labels, start, .. } = rows;
    for (loss, row) in out.iter_mut().zip(start..) {
        let top = margins.outputs.iter().position(|class| class[row] == margins.peaks[row]);
        *loss = (top != Some(labels.values[row] as usize)).into();
    }
}
