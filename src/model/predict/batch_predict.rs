//! Reading a table as a model's features, a block of rows at once. Columns match by name.

use std::ops::Range;
use std::sync::Arc;

use crate::base::error::{Code, Error, Result, Warning};
use crate::base::parallel;
use crate::base::task::Pace;
use crate::model::features::binding::{Binding, with_unseen_code};
use crate::model::features::columns::complete_columns;
use crate::model::features::computed::Computed;
use crate::model::features::encoder::{Encoder, bind_all};
use crate::model::features::extrapolation::TrainingRange;
use crate::model::features::text::text_of;
use crate::model::{Feature, Model};
use crate::table::Table;

/// The most numbers that one call gives: 1 GB.
const MAX_VALUES: usize = 1 << 28;

const MAX_TEXTS_PER_STEP: usize = 256;

pub struct BatchReader {
    pub table: Arc<Table>,
    /// By the model's feature.
    pub bindings: Vec<Binding>,
    pub computed: Computed,
    /// The features to read.
    used: Vec<usize>,
    unseen_codes: Vec<Option<u32>>,
    /// The name of each column that is read and had no gaps in training, with one of its features.
    complete: Vec<(String, usize)>,
    /// The rows to read, if not all.
    rows: Option<Vec<u32>>,
    ranges: Vec<(TrainingRange, Feature)>,
}

impl BatchReader {
    pub fn new(
        model: &Model,
        used: &[usize],
        table: Arc<Table>,
        rows: Option<Vec<u32>>,
    ) -> Result<Self> {
        let bindings = bind_all(&model.features, &table)?;
        let batches = Self::bound(model, used, table, rows, bindings);
        if let Some(offset) = model.offset.filter(|it| used.contains(it)) {
            let (all, mut values) = (|| (0..batches.len() as u32).collect(), Vec::new());
            let rows = batches.rows.clone().unwrap_or_else(all);
            batches.read_raw(&[offset], &rows, &mut values);
            if let Some(at) = values.iter().position(|it| it.is_nan()) {
                let error = Encoder::new(model.features[offset].clone()).missing_offset();
                return Err(error.naming(batches.table.place(rows[at] as usize)));
            }
        }
        Ok(batches)
    }

    pub fn bound(
        model: &Model,
        used: &[usize],
        table: Arc<Table>,
        rows: Option<Vec<u32>>,
        bindings: Vec<Binding>,
    ) -> Self {
        let ranges =
            model.ranges.iter().map(|&it| (it, model.features[it.feature].clone())).collect();
        let unseen_codes = used.iter().map(|&at| model.features[at].unseen_code()).collect();
        let complete = complete_columns(model, used).map(|(name, at)| (name.to_owned(), at));
        let (used, complete) = (used.to_vec(), complete.collect());
        let computed = Computed::new(&model.features);
        Self { table, bindings, computed, used, unseen_codes, complete, rows, ranges }
    }

    pub fn len(&self) -> usize {
        self.rows.as_ref().map_or(self.table.rows(), Vec::len)
    }

    /// Room for `width` results in each row.
    pub async fn allocate<T: Clone + Default>(&self, width: usize, pace: &Pace) -> Result<Vec<T>> {
        let (rows, mut values) = (self.len(), Vec::new());
        pace.reserve("The result", size_of::<T>() as f64 * rows as f64 * width as f64).await;
        let count = rows.saturating_mul(width);
        if count > MAX_VALUES || values.try_reserve_exact(count).is_err() {
            let message = format!(
                "{rows} rows of {width} results each is over the limit of {MAX_VALUES}, or over the \
                 memory left. Take the table in parts."
            );
            return Err(Error::new(Code::TooLarge, message));
        }
        values.resize(count, T::default());
        Ok(values)
    }

    /// The rows of each step: about `rows_each` for each thread, in whole blocks.
    pub fn steps(
        &self,
        rows_each: usize,
        block: usize,
    ) -> impl Iterator<Item = Range<usize>> + use<> {
        let rows_each =
            if self.computed.has_text() { rows_each.min(MAX_TEXTS_PER_STEP) } else { rows_each };
        self.steps_of(rows_each.max(1).next_multiple_of(block) * rayon::current_num_threads())
    }

    pub fn steps_of(&self, rows: usize) -> impl Iterator<Item = Range<usize>> + use<> {
        let end = self.len();
        (0..end).step_by(rows).map(move |start| start..end.min(start + rows))
    }

    /// Replaces `features` by those of some rows, feature by feature.
    pub fn read(&self, positions: Range<usize>, features: &mut Vec<f32>) {
        features.clear();
        let (source, count) = ((&*self.table, &self.bindings[..]), positions.len());
        match &self.rows {
            Some(rows) => self.read_raw(&self.used, &rows[positions], features),
            None => self.computed.read(&self.used, source, positions, features),
        }
        for (values, &code) in features.chunks_mut(count.max(1)).zip(&self.unseen_codes) {
            if code.is_some() {
                values.iter_mut().for_each(|it| *it = with_unseen_code(*it, code));
            }
        }
    }

    /// Adds any features of any of the table's rows to `values`, with new labels left as they are read.
    pub fn read_raw(&self, features: &[usize], rows: &[u32], values: &mut Vec<f32>) {
        let rows = rows.iter().map(|&row| row as usize);
        self.computed.read(features, (&self.table, &self.bindings), rows, values);
    }

    pub fn has_label(&self, feature: usize, row: usize) -> bool {
        text_of(self.bindings[feature].cell(&self.table, row)).is_some()
    }

    /// Has `work` fill each block's part of `values`, which are `width` for each row from `rows.start`.
    pub fn fill<T: Send>(
        &self,
        rows: Range<usize>,
        (block, width): (usize, usize),
        values: &mut [T],
        work: impl Fn(&[f32], &mut [T]) + Sync,
    ) {
        let blocks = values[..rows.len() * width].chunks_mut(block * width).enumerate();
        parallel::for_each(blocks, |(index, values)| {
            let features = &mut Vec::with_capacity(self.used.len() * block);
            let first = rows.start + index * block;
            self.read(first..first + values.len() / width, features);
            work(features, values);
        });
    }

    /// There are none for a choice of rows, which only training makes.
    pub fn warnings(&self) -> Vec<Warning> {
        if self.rows.is_some() {
            return Vec::new();
        }
        let beyond = |(range, feature): &(TrainingRange, Feature)| {
            range.check_table(feature, &self.bindings[range.feature], &self.table)
        };
        let unseen = self.bindings.iter().filter_map(|binding| binding.unseen_warning(&self.table));
        let gaps = |(name, at): &(String, usize)| self.bindings[*at].gap_warning(name, &self.table);
        let unseen = unseen.chain(self.complete.iter().filter_map(gaps));
        unseen.chain(self.ranges.iter().filter_map(beyond)).collect()
    }
}
