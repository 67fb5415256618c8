//! The Tweedie negative log-likelihood, at the objective's power.

use super::{Evaluator, Strip, mean};

pub struct TweedieNloglik;

impl Evaluator for TweedieNloglik {
    fn evaluate(&self, rows: Strip, end: usize) -> f64 {
        mean(rows, end, losses)
    }
}

fn losses(rows: Strip, out: &mut [f64]) {
    let power = f64::from(rows.params.variance_power());
    rows.map(0, out, |margin, label| {
        // The integral of e^(km), which at k = 0 is m itself.
        let term =
            |k: f64| if k == 0.0 { margin.into() } else { libm::exp(k * f64::from(margin)) / k };
        term(2.0 - power) - f64::from(label) * term(1.0 - power)
    });
}
