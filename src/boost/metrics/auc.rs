//! The area under the ROC curve, or under the precision-recall curve.

use super::{Evaluator, Strip};
use crate::boost::assess::rank;
use crate::model::assessment::ClassCurves;

/// With the way to pick the area.
pub struct Area(pub fn(ClassCurves) -> f64);

impl Evaluator for Area {
    fn evaluate(&self, Strip { margins, labels, start, .. }: Strip, end: usize) -> f64 {
        let outcome = |at: usize| {
            let share = 1.0 - (labels.values[start + at] - labels.positive).abs();
            (share.into(), labels.weight(start + at).into())
        };
        let sign = 2.0 * labels.positive - 1.0;
        let scores = margins.outputs[0][start..end].iter().map(|margin| sign * margin + 0.0);
        ClassCurves::new(1, &rank(scores, outcome).0, |score| score).map_or(0.5, self.0)
    }
}
