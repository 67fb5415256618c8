//! The rows and features of one fit: training rows first, then those that it watches.

use std::ops::Range;
use std::sync::Arc;

use super::booster::Labels;
use super::labelled::{Examples, Labelled};
use super::neutral::add_unseen_codes;
use super::options::Readers;
use super::problem::{IN_VALIDATION, Problem, in_validation};
use super::row_info::RowInfo;
use super::text::{Corpus, common_labels};
use super::validation::pick;
use crate::base::error::{Result, Warning};
use crate::base::parallel;
use crate::model::features::binding::Binding;
use crate::model::features::computed::Computed;
use crate::model::features::encoder::{Encoder, bind_all, explain_merging};
use crate::model::{Classes, Encoding, Feature, Model, Objective, Params};
use crate::table::{Column, Notation, Table, Values};
use crate::tree::{Cells, RawColumn};

/// Which of a column's cells become the levels of a category.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum KeptLabels {
    /// Any that are neither numbers nor dates.
    #[default]
    All,
    /// Numbers too, since they name groups, of which new rows may bring new ones.
    Ids,
    /// Those of so many rows. Rarer ones may be personal.
    Common(u32),
    None,
}

/// A column to learn from.
#[derive(Clone, Default)]
pub struct Source {
    pub position: usize,
    pub labels: KeptLabels,
    /// If its words are learned from.
    pub corpus: Option<Arc<Corpus>>,
}

/// Some rows of one table, and how its columns give the features.
struct Part {
    input: Labelled,
    rows: Vec<u32>,
    bindings: Vec<Binding>,
    /// For each row of a table with sparse columns, its place in the run, if it has one.
    places: Vec<Option<u32>>,
}

#[derive(Clone)]
pub struct Dataset {
    pub features: Vec<Feature>,
    pub objective: Objective,
    pub classes: Option<Classes>,
    pub outputs: usize,
    pub positive: Option<usize>,
    pub target: Option<String>,
    pub target_notation: Notation,
    pub labels: Labels,
    /// The feature that is the offset.
    pub offset: Option<usize>,
    readers: Readers,
    query: Option<String>,
    /// Of columns with numbers that their features cannot tell apart.
    pub merging: Vec<Warning>,
    /// By feature, the values of those that are computed. Others have none.
    pub computed: Vec<Vec<f32>>,
    /// By feature, whether it is set aside as one among too many. Those past its end are not.
    pub set_aside: Vec<bool>,
    parts: Arc<Vec<Part>>,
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
        for source in columns.iter().filter(|_| options.from.is_none()) {
            let column = input.whole_column(source.position);
            let holds_ids =
                source.labels == KeptLabels::Ids && input.table.formula(&column.name).is_none();
            merging.extend(explain_merging(&column).filter(|_| !holds_ids));
            let mut own = match source.labels {
                KeptLabels::Ids if holds_ids => Feature::of_ids(&column, rows()),
                KeptLabels::All | KeptLabels::Ids => Feature::all_of(&column, rows()),
                KeptLabels::Common(min_rows) => {
                    vec![common_labels(&column, &training.rows, min_rows)]
                }
                KeptLabels::None => Vec::new(),
            };
            if source.corpus.is_some() {
                let (outputs, is_open) = (target.outputs(), true);
                let score = |at| Feature::like(&column, Encoding::Words(at, Default::default()));
                own.extend((0..outputs).map(score));
                own = own.into_iter().map(|it| Feature { is_open, ..it }).collect();
            }
            let is_open = own.iter().any(|it| it.is_open);
            let (is_complete, is_empty) = (!is_open && is_full(&column), is_void(&column));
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
        let mut offset = options.from.as_ref().and_then(|model| model.offset);
        if let Some(feature) = options.read.offset.as_ref().filter(|_| offset.is_none()) {
            offset = Some(features.len());
            features.push(feature.clone());
        }
        let all = || [&training].into_iter().chain(&watched);
        let weights =
            |it: &Examples| it.weights.clone().unwrap_or_else(|| vec![1.0; it.rows.len()]);
        let mut info = RowInfo::default();
        all().for_each(|it| info.extend(&it.info, &Vec::from_iter(0..it.rows.len() as u32)));
        let labels = Labels {
            info,
            is_automatic: options.params.rounds.is_none(),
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
        let mut data = Self {
            computed: vec![Vec::new(); features.len()],
            set_aside: Vec::new(),
            features,
            objective: target.objective,
            outputs: target.outputs(),
            classes: target.classes.clone(),
            positive: target.positive,
            target: options.target.clone(),
            target_notation: target.notation.clone(),
            labels,
            offset,
            readers: options.read.clone(),
            query: options.query().cloned(),
            merging,
            parts: Arc::new(parts),
        };
        if options.from.is_some() {
            data.compute(0, 0..data.features.len())?;
        }
        Ok(data)
    }

    /// Adds to the computed ones among `features` their values in the parts from `first` on.
    pub fn compute(&mut self, first: usize, features: Range<usize>) -> Result<()> {
        let is_computed =
            |&at: &usize| self.features[at].is_words() || self.features[at].derived().is_some();
        let wanted: Vec<usize> = features.filter(is_computed).collect();
        for part in self.parts[first..].iter().filter(|_| !wanted.is_empty()) {
            let ((table, rows), mut values) = (part.input.gather(&part.rows), Vec::new());
            let (bindings, rows) =
                (bind_all(&self.features, &table)?, rows.iter().map(|&it| it as usize));
            Computed::new(&self.features).read(&wanted, (&table, &bindings), rows, &mut values);
            for (&feature, values) in wanted.iter().zip(values.chunks(part.rows.len())) {
                self.computed[feature].extend(values);
            }
        }
        Ok(())
    }

    pub fn outputs_under(&self, params: &Params) -> usize {
        params.quantile_alpha.as_ref().map_or(self.outputs, Vec::len)
    }

    /// The model that a fit's trees join: a continued one, or else one with no trees.
    pub fn starting_model(&self, params: &Params, earlier: Option<&Model>) -> Model {
        let fresh = || Model {
            objective: params.objective,
            base_score: params.starting_scores(self.outputs_under(params), &self.labels),
            classes: self.classes.clone(),
            ..Model::default()
        };
        let mut model = earlier.cloned().unwrap_or_else(fresh);
        model.features = self.features.clone();
        model.sorts_quantiles = params.quantile_alpha.is_some();
        if params.neutral_missing {
            add_unseen_codes(&mut model.features, &mut model.trees);
        }
        model.forget_best_iteration();
        model.forget_assessment();
        model.parallel_trees = params.parallel_trees();
        (model.offset, model.query) = (self.offset, self.query.clone());
        let offsets = self.labels.info.offsets.iter().take(self.labels.training_rows);
        let total: f64 = offsets.map(|&it| f64::from(it)).sum();
        model.mean_offset = (total / self.labels.training_rows as f64) as f32;
        model.event = self.readers.event.as_slice().to_vec();
        model.upper_bound = self.readers.upper_bound.as_slice().to_vec();
        model.objective_settings = params.objective_settings(model.outputs(), &self.labels);
        model.target = self.target.clone();
        model.target_notation = self.target_notation.clone();
        model.positive = self.positive;
        model
    }

    /// Of categories that a continued model lacks, or that only a validation table has.
    pub fn unseen_warnings(&self, problem: &Problem) -> Vec<Warning> {
        let of = |part: &Part| -> Vec<Warning> {
            part.bindings.iter().filter_map(|it| it.unseen_warning(&part.input.table)).collect()
        };
        let own = self.parts.first().filter(|_| problem.options.from.is_some());
        let given = self.parts.get(1).filter(|_| problem.given.is_some());
        let in_given = given.into_iter().flat_map(of).map(|it| it.about(IN_VALIDATION));
        own.into_iter().flat_map(of).chain(in_given).collect()
    }

    /// Each table, and the rows of it that the run has, in the run's order.
    pub fn parts(&self) -> impl Iterator<Item = (&Labelled, &[u32])> {
        self.parts.iter().map(|part| (&part.input, part.rows.as_slice()))
    }

    /// About how many values a feature stores.
    pub fn cell_count(&self, feature: usize) -> usize {
        if !self.computed[feature].is_empty() {
            return self.computed[feature].len();
        }
        let count = |part: &Part| {
            part.bindings[feature]
                .stored(&part.input.table)
                .map_or(part.rows.len(), |it| it.0.len())
        };
        match self.is_set_aside(feature) {
            true => 0,
            // Machines plan their fits by this, and must all plan alike.
            false if self.is_pooled() => self.labels.values.len(),
            false => self.parts.iter().map(count).sum(),
        }
    }

    /// Whether other machines hold some of its columns.
    fn is_pooled(&self) -> bool {
        self.parts[0].input.pooling.is_some()
    }

    pub fn is_set_aside(&self, feature: usize) -> bool {
        self.set_aside.get(feature) == Some(&true) || self.offset == Some(feature)
    }

    /// Has `work` take each of some features, wherever their columns are held.
    pub fn map_columns<T: Send>(
        &self,
        features: impl Iterator<Item = usize>,
        work: impl Fn(RawColumn) -> T + Sync,
    ) -> Result<Vec<T>> {
        // Machines fetch columns from each other in one order, and so on one thread.
        let fetch = |feature| Ok((feature, self.pooled_column(feature)?));
        let fetched: Vec<_> = features.map(fetch).collect::<Result<_>>()?;
        Ok(parallel::map(fetched.into_iter(), |(at, pooled)| {
            work(pooled.unwrap_or_else(|| self.column(at)))
        }))
    }

    /// `None` unless another machine may hold it.
    fn pooled_column(&self, feature: usize) -> Result<Option<RawColumn>> {
        let is_local = !self.computed[feature].is_empty() || self.is_set_aside(feature);
        if is_local || !self.is_pooled() {
            return Ok(None);
        }
        let (encoder, mut values) = (Encoder::new(self.features[feature].clone()), Vec::new());
        for Part { input, rows, bindings, .. } in self.parts.iter() {
            let column = input.whole_column(bindings[feature].column).into_owned();
            values.extend(pick(&encoder.read_all(&Table::new(vec![column]))?, rows));
        }
        Ok(Some(RawColumn { cells: Cells::Dense(values), ..self.column(feature) }))
    }

    #[inline(never)]
    pub fn column(&self, feature: usize) -> RawColumn {
        if self.is_set_aside(feature) {
            let cells = Cells::Sparse { rows: Vec::new(), values: Vec::new() };
            return RawColumn { feature, levels: None, cells };
        }
        if !self.computed[feature].is_empty() {
            return RawColumn {
                feature,
                levels: None,
                cells: Cells::Dense(self.computed[feature].clone()),
            };
        }
        let cells = self.sparse_cells(feature).unwrap_or_else(|| {
            let mut values = Vec::with_capacity(self.labels.values.len());
            for Part { input: Labelled { table, .. }, rows, bindings, .. } in self.parts.iter() {
                bindings[feature].append(table, rows.iter().map(|&row| row as usize), &mut values);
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
        for Part { input: Labelled { table, .. }, bindings, places, .. } in self.parts.iter() {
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
        let bindings = bind_all(features, table)?;
        let mut places = Vec::new();
        if bindings.iter().any(|binding| binding.stored(table).is_some()) {
            places.resize(table.rows(), None);
            rows.iter()
                .zip(before as u32..)
                .for_each(|(&row, place)| places[row as usize] = Some(place));
        }
        Ok(Self { input: examples.input, rows, bindings, places })
    }
}
