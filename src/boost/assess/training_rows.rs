//! Keeping the rows that a model learned from out of a look at its errors.

use super::table::Scored;
use crate::base::error::{Result, Warning, WarningCode};
use crate::base::task::Pace;
use crate::boost::labelled::Examples;
use crate::boost::validation::pick;
use crate::model::{HeldOutRows, Model};

/// What one of a table's examples was to training.
#[derive(Clone, Copy, PartialEq)]
enum Use {
    New,
    Learned,
    /// With its position among the held-out rows.
    HeldOut(usize),
}

impl Scored {
    /// Leaves out the examples that the model only learned from. Gives the others' margins, and
    /// whether any were of its training table.
    pub async fn unflattering_margins(
        &mut self,
        model: &Model,
        pace: &Pace,
    ) -> Result<(Vec<f32>, bool)> {
        let uses = model.held_out.first().and_then(|kept| uses_of(kept, &self.examples));
        let are_all = |wanted| uses.as_ref().is_some_and(|all| all.iter().all(|&it| it == wanted));
        if are_all(Use::Learned)
            || (model.held_out.is_empty() && has_training_size(model, &self.examples))
        {
            let message = "The model may have learned from these rows, and has no held-out \
                prediction for them. If so, it does better on them than it will on new ones.";
            self.warnings.push(Warning::new(WarningCode::TrainingRows, message));
        }
        let is_mixed = !are_all(Use::New) && !are_all(Use::Learned);
        let Some((kept, uses)) = model.held_out.first().zip(uses).filter(|_| is_mixed) else {
            return Ok((self.margins(model, pace).await?, false));
        };
        let fresh = if uses.contains(&Use::New) {
            self.margins(model, pace).await?
        } else {
            self.warnings.clear();
            Vec::new()
        };
        let (mut positions, mut margins, outputs) = (Vec::new(), Vec::new(), model.outputs());
        for (position, own) in uses.into_iter().enumerate() {
            let (all, at) = match own {
                Use::Learned => continue,
                Use::New => (&fresh, position),
                Use::HeldOut(at) => (&kept.margins, at),
            };
            positions.push(position as u32);
            margins.extend_from_slice(&all[at * outputs..][..outputs]);
        }
        let Examples { rows, labels, weights, info, .. } = &mut self.examples;
        *info = info.of_rows(&positions);
        (*rows, *labels) = (pick(rows, &positions), pick(labels, &positions));
        weights.iter_mut().for_each(|it| *it = pick(it, &positions));
        self.structure = self.structure.of_rows(&positions);
        Ok((margins, true))
    }
}

/// `None` unless the examples are of the training table's source, with the same target.
fn uses_of(kept: &HeldOutRows, examples: &Examples) -> Option<Vec<Use>> {
    let table = &examples.input.table;
    let sources: Vec<u32> = examples.rows.iter().map(|&row| table.source_row(row)).collect();
    let by_filter = |&row: &u32| if kept.was_filtered_out(row) { Use::New } else { Use::Learned };
    let (mut uses, mut found) = (Vec::from_iter(sources.iter().map(by_filter)), 0);
    for (at, (row, &label)) in kept.rows.iter().zip(&kept.labels).enumerate() {
        if let Ok(position) = sources.binary_search(row) {
            (examples.labels[position] == label).then_some(())?;
            (uses[position], found) = (Use::HeldOut(at), found + 1);
        }
    }
    // A table that has grown since, or was read another way, is known by having all of them.
    (found == kept.rows.len() || table.source_fingerprint() == kept.source_fingerprint)
        .then_some(uses)
}

/// A model's file keeps no rows, so their number is all there is to go by.
fn has_training_size(model: &Model, examples: &Examples) -> bool {
    let fitted = model.report.as_ref().map(|it| it.train_rows + it.validation_rows);
    let source = examples.input.table.filtered.as_ref().map(|it| it.source_size);
    let sizes = [Some(examples.rows.len()), source];
    [fitted, model.assessment.as_ref().map(|it| it.rows)]
        .iter()
        .any(|it| it.is_some() && sizes.contains(it))
}
