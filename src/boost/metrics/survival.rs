//! The negative log-likelihoods of the two models of survival, and the concordance.

use super::{Evaluator, Strip, mean};
use crate::boost::concordance::{Events, share_in_order};
use crate::boost::objective::{Noise, by_time, risk_sets};

/// For each event.
pub struct CoxNloglik;
pub struct AftNloglik;
pub struct Concordance;

impl Evaluator for CoxNloglik {
    fn evaluate(&self, Strip { margins, labels, start, .. }: Strip, end: usize) -> f64 {
        let margins = &margins.outputs[0];
        let (sorted, peak) = by_time(labels, margins, start..end);
        let totals = risk_sets(&sorted, |it| it.risk * it.weight);
        let (mut loss, mut events, mut last) = (0.0, 0.0, (f64::NAN, 0.0));
        for (it, &total) in
            sorted.iter().zip(&totals).filter(|it| it.0.has_event && it.0.weight > 0.0)
        {
            if total != last.0 {
                last = (total, libm::log(total));
            }
            loss += f64::from(it.weight) * (last.1 - f64::from(margins[it.row as usize] - peak));
            events += f64::from(it.weight);
        }
        if events > 0.0 { loss / events } else { 0.0 }
    }
}

impl Evaluator for AftNloglik {
    fn evaluate(&self, rows: Strip, end: usize) -> f64 {
        mean(rows, end, |Strip { margins, labels, params, start }, losses| {
            let noise = Noise::of(params);
            let margins = &margins.outputs[0][start..][..losses.len()];
            noise.for_each_row(labels, start, margins, |row, it| {
                losses[row - start] = noise.loss(it)
            });
        })
    }
}

impl Evaluator for Concordance {
    fn evaluate(&self, Strip { margins, labels, params, start }: Strip, end: usize) -> f64 {
        let events = Events {
            lowers: &labels.values[start..end],
            uppers: &labels.info.uppers[start..end],
            weights: labels.weights.as_ref().map(|it| &it[start..end]),
        };
        share_in_order(&events.pairs(&params.objective.risks(&margins.outputs[0][start..end]))).0
    }
}
