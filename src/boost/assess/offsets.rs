//! The baseline of a model with offsets, which must not be credited with what they alone tell.

use super::{Assessor, Truth};
use crate::boost::objective::quantile;
use crate::model::objective::Link;

const HALVINGS: usize = 30;

/// No margin under a link needs to move further.
const MAX_SHIFT: f32 = 100.0;

/// Row by row: the offsets, plus the constant that suits these rows best.
pub fn offset_baseline(assessor: &Assessor, truth: Truth) -> Vec<f32> {
    let offsets = &truth.info.offsets;
    let residual_quantile = |&alpha: &f64| {
        let pair = |row: usize| (truth.labels[row] - offsets[row], truth.weight(row) as f32);
        quantile((0..offsets.len()).map(pair).collect(), alpha as f32, true)
    };
    let excess = |shift: f32| {
        let mut predictions = Vec::from_iter(offsets.iter().map(|it| it + shift));
        assessor.link.transform(&mut predictions);
        truth.mean(|row, label| f64::from(predictions[row]) - label)
    };
    let halve = |(low, high): (f32, f32), _| {
        let middle = (low + high) / 2.0;
        if excess(middle) < 0.0 { (middle, high) } else { (low, middle) }
    };
    let shifts = match (&assessor.alphas, assessor.link) {
        _ if assessor.objective.orders_rows() => vec![0.0],
        (Some(alphas), _) => alphas.iter().map(residual_quantile).collect(),
        (_, Link::Identity) if assessor.aims_at_median() => vec![residual_quantile(&0.5)],
        (_, Link::Identity) => vec![-excess(0.0) as f32],
        _ => vec![(0..HALVINGS).fold((-MAX_SHIFT, MAX_SHIFT), halve).0],
    };
    offsets.iter().flat_map(|offset| shifts.iter().map(move |shift| offset + shift)).collect()
}
