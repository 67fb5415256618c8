//! The one way in which this module trains boosted trees.

use std::sync::Arc;

use crate::base::error::Result;
use crate::base::task::Pace;
use crate::boost::validation::hold_out;
use crate::boost::{Labelled, TrainOptions, train_plainly};
use crate::model::Model;

const VALIDATION_SHARE: f64 = 0.2;

/// Some rows of a table to learn from.
pub struct TrainingRows<'a> {
    pub rows: &'a [usize],
    /// Each one's label, or with `classes` its class's index.
    pub labels: &'a [f32],
    pub classes: Option<usize>,
    pub users: Option<&'a [u32]>,
}

/// Trains on most of the users, and stops early by the others. Gives `None` if they cannot be so
/// divided, or if those to train on all have one label.
pub async fn fit_with_early_stopping(
    input: &Labelled,
    TrainingRows { rows, labels, classes, users }: TrainingRows<'_>,
    options: &TrainOptions,
    pace: &Pace,
) -> Result<Option<Model>> {
    let is_held =
        hold_out(labels, classes, users, VALIDATION_SHARE, options.params.seed.unwrap_or(0));
    let mut kept = labels.iter().zip(&is_held).filter(|it| !it.1).map(|it| it.0);
    let first = kept.next();
    if !is_held.contains(&true) || kept.all(|label| Some(label) == first) {
        return Ok(None);
    }
    let part = |is_validation: bool| {
        let mut marks = vec![false; input.table.rows()];
        rows.iter().zip(&is_held).for_each(|(&row, &held)| marks[row] = held == is_validation);
        Labelled { rows: Some(Arc::new(marks)), ..input.clone() }
    };
    train_plainly(&part(false), Some(&part(true)), options, pace).await.map(Some)
}
