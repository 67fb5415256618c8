//! The features of some rows that are spread over a table. A few thousand show any change of note.

use super::Profile;
use crate::base::compact::SortShort;
use crate::base::random::{Draws, Purpose};
use crate::model::Model;
use crate::model::features::binding::{UNSEEN, with_unseen_code};
use crate::model::predict::batch_predict::BatchReader;
use crate::model::predict::scorer::LOCKSTEP_ROWS;
use crate::model::predict::table::BatchPredictor;

const MAX_ROWS: usize = 2048;
const MIN_ROWS: usize = 256;
/// A wide model's sample has fewer rows.
const MAX_CELLS: usize = 1 << 20;

#[derive(Clone, Default)]
pub struct Sample {
    /// By the model's feature. Those that are not read have no values.
    pub(super) values: Vec<Vec<f32>>,
}

/// One row at random from each of at most `most` equal stretches of `rows`.
pub(super) fn spread(rows: usize, most: usize) -> Vec<u32> {
    let (count, draws) = (rows.min(most), Draws::new(0, Purpose::Drift, 0));
    let start = |at: usize| (at as u64 * rows as u64 / count as u64) as u32;
    let pick = |at| start(at) + draws.bits(at) as u32 % (start(at + 1) - start(at));
    (0..count).map(pick).collect()
}

pub(super) fn rows_for(model: &Model) -> usize {
    (MAX_CELLS / model.features.len()).clamp(MIN_ROWS, MAX_ROWS)
}

impl Sample {
    /// Of the features that are `used` or that the profile has.
    pub fn take(model: &Model, profile: &Profile, batches: &BatchReader, used: &[usize]) -> Self {
        let features = used.iter().copied().chain(profile.features.iter().map(|it| it.feature));
        Self::read(model, batches, features.collect(), &spread(batches.len(), rows_for(model)))
    }

    pub(super) fn read(
        model: &Model,
        batches: &BatchReader,
        mut features: Vec<usize>,
        rows: &[u32],
    ) -> Self {
        features.sort_short_by(Ord::cmp);
        features.dedup();
        let (mut flat, mut values) = (Vec::new(), vec![Vec::new(); model.features.len()]);
        batches.read_raw(&features, rows, &mut flat);
        for (&feature, own) in features.iter().zip(flat.chunks_mut(rows.len())) {
            // The trees take such a label for a gap, but it is none.
            if model.features[feature].is_open {
                let is_label = |row: u32| batches.has_label(feature, row as usize);
                let hidden = own.iter_mut().zip(rows).filter(|it| it.0.is_nan() && is_label(*it.1));
                hidden.for_each(|(value, _)| *value = UNSEEN);
            }
            values[feature] = own.to_vec();
        }
        Self { values }
    }

    /// The first feature is always read.
    pub(super) fn rows(&self) -> usize {
        self.values.first().map_or(0, Vec::len)
    }

    /// Takes in the sample of a file's next part, which has this share of all the rows so far.
    pub fn merge(&mut self, next: Self, share: f64, part: usize) {
        if self.values.is_empty() {
            return *self = next;
        }
        let (rows, draws) = (self.rows(), Draws::new(0, Purpose::Drift, part));
        for row in (0..rows).filter(|&row| draws.uniform(row) < share) {
            let pairs = self.values.iter_mut().zip(&next.values).filter(|it| !it.1.is_empty());
            pairs.for_each(|(own, new)| own[row] = new[row * new.len() / rows]);
        }
    }

    /// Row by row, one for each output.
    pub(super) fn predict(&self, model: &Model, predictor: &BatchPredictor) -> Vec<f32> {
        let (outputs, mut features) = (model.outputs(), Vec::new());
        let mut predictions = vec![0.0; self.rows() * outputs];
        for (block, values) in predictions.chunks_mut(LOCKSTEP_ROWS * outputs).enumerate() {
            features.clear();
            for &feature in &predictor.forest.used {
                let own = &self.values[feature][block * LOCKSTEP_ROWS..][..values.len() / outputs];
                let code = model.features[feature].unseen_code();
                features.extend(own.iter().map(|&value| with_unseen_code(value, code)));
            }
            predictor.block(&features, values);
        }
        predictions
    }
}
