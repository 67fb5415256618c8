//! The features that are no mere reading of a cell: scores of text, and derived features.

use super::binding::Binding;
use super::derived::Derived;
use super::text::TextScorer;
use super::{Encoding, Feature};
use crate::table::{Cell, Table};

#[derive(Clone, Copy)]
enum Step {
    Read,
    /// Which scorer, and which of its scores.
    Score(usize, usize),
    Derive(Derived),
}

pub struct Computed {
    /// By feature.
    steps: Vec<Step>,
    scorers: Vec<TextScorer>,
}

impl Computed {
    pub fn new(features: &[Feature]) -> Self {
        let mut scorers: Vec<TextScorer> = Vec::new();
        let step = |feature: &Feature| match &feature.encoding {
            Encoding::Words(score, weights) => {
                if *score == 0 {
                    scorers.push(TextScorer::default());
                }
                let last = scorers.len() - 1;
                scorers[last].add(weights);
                Step::Score(last, *score)
            }
            Encoding::Derived(derived) => Step::Derive(*derived),
            _ => Step::Read,
        };
        Self { steps: features.iter().map(step).collect(), scorers }
    }

    pub fn has_text(&self) -> bool {
        !self.scorers.is_empty()
    }

    /// The scorer of a feature that is a score of text, and which score it is.
    pub fn scorer(&self, feature: usize) -> Option<(&TextScorer, usize)> {
        match self.steps[feature] {
            Step::Score(scorer, score) => Some((&self.scorers[scorer], score)),
            _ => None,
        }
    }

    /// Fills them in among one row's features. `cell_of` gives the cell of a feature's column.
    pub fn complete<'a>(&self, values: &mut [f32], cell_of: &dyn Fn(usize) -> Cell<'a>) {
        for (feature, step) in self.steps.iter().enumerate() {
            match *step {
                Step::Score(scorer, 0) => {
                    let scores = self.scorers[scorer].scores(cell_of(feature));
                    values[feature..][..scores.len()].copy_from_slice(&scores);
                }
                Step::Derive(it) => values[feature] = it.of(values[it.1], values[it.2]),
                _ => {}
            }
        }
    }

    /// Adds some features of some rows to `values`, feature by feature. `bindings` are of all features.
    #[inline(never)]
    pub fn read(
        &self,
        features: &[usize],
        (table, bindings): (&Table, &[Binding]),
        rows: impl Iterator<Item = usize> + Clone,
        values: &mut Vec<f32>,
    ) {
        let mut scored: (usize, Vec<Vec<f32>>) = (usize::MAX, Vec::new());
        for &feature in features {
            let mut read = |at: usize| bindings[at].append(table, rows.clone(), values);
            match self.steps[feature] {
                Step::Read => read(feature),
                Step::Derive(derived) => {
                    derived.operands().into_iter().for_each(read);
                    let (end, count) = (values.len(), rows.clone().count());
                    let (left, right) = values[end - 2 * count..].split_at_mut(count);
                    left.iter_mut().zip(right).for_each(|(a, b)| *a = derived.of(*a, *b));
                    values.truncate(end - count);
                }
                Step::Score(scorer, score) => {
                    if scored.0 != scorer {
                        let cell = |row| bindings[feature].cell(table, row);
                        let of_row = |row| self.scorers[scorer].scores(cell(row));
                        scored = (scorer, rows.clone().map(of_row).collect());
                    }
                    values.extend(scored.1.iter().map(|scores| scores[score]));
                }
            }
        }
    }
}
