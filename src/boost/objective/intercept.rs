//! Starting margins for the losses that have no formula for them, and for rows with offsets.

use super::{Gradient, Labels, Params, quantile};
use crate::boost::margins::Margins;
use crate::model::objective::Link;

const MAX_STEPS: usize = 30;

/// The longest step under a link, where the loss is far from quadratic.
const MAX_STEP: f64 = 2.0;

/// The sums of the training rows' gradients and hessians, when `start` is added to their offsets.
fn slopes(labels: &Labels, params: &Params, start: f64) -> (f64, f64) {
    let margins = Margins::new(params.objective.link(), labels.margins_from(&[start as f32]));
    let mut pairs = vec![Gradient::default(); labels.training_rows];
    margins.gradients(params.loss(), 0, labels, params, &mut pairs);
    pairs.iter().fold((0.0, 0.0), |(g, h), it| (g + f64::from(it.g), h + f64::from(it.h)))
}

/// XGBoost's starting margin: one Newton step from 0.
pub fn newton_step(labels: &Labels, params: &Params) -> f32 {
    let (g, h) = slopes(labels, params, 0.0);
    (-g / h.max(1e-6)) as f32
}

/// The margin with the least loss, by the secant method from `start`.
pub fn best_margin(labels: &Labels, params: &Params, mut start: f64) -> f32 {
    let mut last: Option<(f64, f64)> = None;
    for _ in 0..MAX_STEPS {
        let (g, h) = slopes(labels, params, start);
        let secant = last.map(|(at, slope)| (g - slope) / (start - at));
        // Some losses' hessians are too high on purpose, but never ten times so.
        let mut step = -g / secant.map_or(h, |it| it.max(h / 10.0));
        if params.objective.link() != Link::Identity {
            step = step.clamp(-MAX_STEP, MAX_STEP);
        }
        if !step.is_finite() || step.abs() < 1e-5 * (1.0 + start.abs()) {
            break;
        }
        (last, start) = (Some((start, g)), start + step);
    }
    start as f32
}

/// Each output's base score. As in XGBoost, a number of rounds starts from the offsets alone.
pub fn scores_after_offsets(labels: &Labels, params: &Params, outputs: usize) -> Vec<f32> {
    let link = params.objective.link();
    let residuals = || {
        let of =
            |(row, (label, weight)): (usize, (f32, f32))| (label - labels.info.offset(row), weight);
        labels.training().enumerate().map(of).collect()
    };
    let score = |output: usize| {
        let mut margin = [match params.loss().leaf_quantile(params, output) {
            _ if !labels.is_automatic => 0.0,
            Some(alpha) => quantile(residuals(), alpha, labels.weights.is_some()),
            None => best_margin(labels, params, 0.0),
        }];
        link.transform(&mut margin);
        margin[0].clamp(if link == Link::Identity { f32::MIN } else { f32::MIN_POSITIVE }, f32::MAX)
    };
    (0..outputs).map(score).collect()
}
