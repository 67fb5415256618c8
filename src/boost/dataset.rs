//! The rows and features of one fit: training rows first, then those that it watches.

use std::sync::Arc;

use super::booster::Labels;
use super::labelled::Examples;
use super::problem::{IN_VALIDATION, Problem, in_validation};
use crate::base::error::{Result, Warning};
use crate::model::features::Source;
use crate::model::features::binding::Binding;
use crate::model::features::encoder::{Encoder, explain_merging};
use crate::model::{Classes, Feature, Objective};
use crate::table::{Column, Notation, Table, Values};
use crate::tree::{Cells, RawColumn};

/// Some rows of one table, and how its columns give the features.
struct Part {
    table: Arc<Table>,
    rows: Vec<u32>,
    bindings: Vec<Binding>,
    /// For each row of a table with sparse columns, its place in the run, if it has one.
    places: Vec<Option<u32>>,
}

pub struct Dataset {
    pub features: Vec<Feature>,
    pub objective: Objective,
    pub classes: Option<Classes>,
    pub outputs: usize,
    pub positive: Option<usize>,
    pub target: Option<String>,
    pub target_notation: Notation,
    pub labels: Labels,
    /// Of columns with numbers that their features cannot tell apart.
    pub merging: Vec<Warning>,
    parts: Vec<Part>,
}

impl Dataset {
    /// A continued model brings its own features, in place of those of `columns`.
    pub fn new(
        problem: &Problem,
        columns: &[Source],
        training: Examples,
        watched: Option<Examples>,
    ) -> Result<Self> {
        let Problem { input, options, target, .. } = problem;
        let rows = || training.rows.iter().map(|&row| row as usize);
        let mut features = options.from.as_ref().map_or(Vec::new(), |model| model.features.clone());
        let is_full = |column: &Column| !rows().any(|row| column.is_missing(row));
        let is_void = |column: &Column| {
            matches!(column.values, Values::Numbers(_)) && rows().all(|row| column.is_missing(row))
        };
        for feature in features.iter_mut().filter(|it| it.is_complete || it.is_empty) {
            let column = input.table.position(&feature.name).map(|at| input.whole_column(at));
            feature.is_complete &= column.as_ref().is_some_and(|it| is_full(it));
            feature.is_empty &= column.as_ref().is_none_or(|it| is_void(it));
        }
        let mut merging = Vec::new();
        for &Source { position, holds_ids } in columns.iter().filter(|_| options.from.is_none()) {
            let column = input.whole_column(position);
            merging.extend(explain_merging(&column).filter(|_| !holds_ids));
            let own = if holds_ids { Feature::of_ids } else { Feature::all_of }(&column, rows());
            let (is_complete, is_empty) = (is_full(&column), is_void(&column));
            features.extend(own.into_iter().map(|it| Feature { is_complete, is_empty, ..it }));
            // A sparse table leaves its zeros out, and a row to predict may well spell them.
            let omits_zeros =
                matches!(&column.values, Values::Sparse { numbers, .. } if !numbers.contains(&0.0));
            if let Some(feature) = features.last_mut().filter(|_| omits_zeros && !is_complete)
                && options.params.rounds.is_none()
            {
                feature.notation.missing.push("0".to_owned());
            }
        }
        let all = || [&training].into_iter().chain(&watched);
        let weights =
            |it: &Examples| it.weights.clone().unwrap_or_else(|| vec![1.0; it.rows.len()]);
        let labels = Labels {
            values: all().flat_map(|it| &it.labels).copied().collect(),
            weights: all()
                .any(|it| it.weights.is_some())
                .then(|| all().flat_map(weights).collect()),
            training_rows: training.rows.len(),
            second_half: None,
            positive: target.positive.map_or(1.0, |class| class as f32),
        };
        let mut parts = vec![Part::new(training, 0, &features)?];
        if let Some(watched) = watched {
            parts.push(Part::new(watched, labels.training_rows, &features).map_err(in_validation)?);
        }
        Ok(Self {
            features,
            objective: target.objective,
            outputs: target.outputs(),
            classes: target.classes.clone(),
            positive: target.positive,
            target: options.target.clone(),
            target_notation: target.notation.clone(),
            labels,
            merging,
            parts,
        })
    }

    /// Of categories that a continued model lacks, or that only a validation table has.
    pub fn unseen_warnings(&self, problem: &Problem) -> Vec<Warning> {
        let of = |part: &Part| -> Vec<Warning> {
            part.bindings.iter().filter_map(|it| it.unseen_warning(&part.table)).collect()
        };
        let own = self.parts.first().filter(|_| problem.options.from.is_some());
        let given = self.parts.get(1).filter(|_| problem.given.is_some());
        let in_given = given.into_iter().flat_map(of).map(|it| it.about(IN_VALIDATION));
        own.into_iter().flat_map(of).chain(in_given).collect()
    }

    /// Each table, and the rows of it that the run has, in the run's order.
    pub fn parts(&self) -> impl Iterator<Item = (&Arc<Table>, &[u32])> {
        self.parts.iter().map(|part| (&part.table, part.rows.as_slice()))
    }

    /// About how many values a feature stores.
    pub fn cell_count(&self, feature: usize) -> usize {
        let count = |part: &Part| {
            part.bindings[feature].stored(&part.table).map_or(part.rows.len(), |it| it.0.len())
        };
        self.parts.iter().map(count).sum()
    }

    #[inline(never)]
    pub fn column(&self, feature: usize) -> RawColumn {
        let cells = self.sparse_cells(feature).unwrap_or_else(|| {
            let mut values = Vec::with_capacity(self.labels.values.len());
            for Part { table, rows, bindings, .. } in &self.parts {
                bindings[feature]
                    .read(table, rows.iter().map(|&row| row as usize), |value| values.push(value));
            }
            Cells::Dense(values)
        });
        RawColumn {
            feature,
            levels: self.features[feature].categories().map(<[String]>::len),
            cells,
        }
    }

    fn sparse_cells(&self, feature: usize) -> Option<Cells> {
        let mut keys = Vec::new();
        for Part { table, bindings, places, .. } in &self.parts {
            let (rows, values) = bindings[feature].stored(table)?;
            let key = |(&row, value): (&u32, &f32)| {
                Some(u64::from(places[row as usize]?) << 32 | u64::from(value.to_bits()))
            };
            keys.extend(rows.iter().zip(values).filter_map(key));
        }
        keys.sort_unstable();
        let (rows, values) =
            keys.into_iter().map(|key| ((key >> 32) as u32, f32::from_bits(key as u32))).unzip();
        Some(Cells::Sparse { rows, values })
    }
}

impl Part {
    /// Its rows come after `before` others in the run.
    fn new(examples: Examples, before: usize, features: &[Feature]) -> Result<Self> {
        let (table, rows) = (&examples.input.table, examples.rows);
        let bind = |feature: &Feature| Encoder::new(feature.clone()).bind(table);
        let bindings: Vec<Binding> = features.iter().map(bind).collect::<Result<_>>()?;
        let mut places = Vec::new();
        if bindings.iter().any(|binding| binding.stored(table).is_some()) {
            places.resize(table.rows(), None);
            rows.iter()
                .zip(before as u32..)
                .for_each(|(&row, place)| places[row as usize] = Some(place));
        }
        Ok(Self { table: Arc::clone(table), rows, bindings, places })
    }
}
