//! Predictions for one row. Those for a table are in [`table`].

pub(crate) mod array_layout;
pub(crate) mod batch_predict;
pub(crate) mod forest;
pub(crate) mod interval;
pub(crate) mod quantiles;
mod row_masks;
mod row_walk;
pub(crate) mod scorer;
pub(crate) mod table;

use std::sync::OnceLock;

use super::features::binding::{is_gap, is_unseen, with_unseen_code};
use super::features::columns::{by_column, columns_of_each, complete_columns};
use super::features::computed::Computed;
use super::features::encoder::Encoder;
use super::features::extrapolation::TrainingRange;
use super::objective::Link;
use super::{Feature, Model};
use crate::base::error::{Result, Warning, WarningCode, quote};
use crate::table::Cell;
use forest::Forest;
use interval::Interval;
use quantiles::uncross;
use row_walk::RowWalk;

/// About how many times each thread walks a row through a tree in one step.
pub(crate) const WALKS_PER_STEP: usize = 1 << 19;

pub struct Predictor {
    pub(crate) forest: Forest,
    /// Made for the first row, since tables do without it.
    walk: OnceLock<RowWalk>,
    /// For each feature, with the position of its cell, or of the first of its formula's.
    encoders: Vec<(Encoder, usize)>,
    pub(crate) computed: Computed,
    unseen_codes: Vec<Option<u32>>,
    link: Link,
    quantile_order: Vec<usize>,
}

/// All that a model says of one row.
pub struct RowPrediction {
    pub values: Vec<f32>,
    pub interval: Option<[f32; 2]>,
    pub warnings: Vec<Warning>,
}

impl Predictor {
    pub fn new(model: &Model) -> Self {
        let columns = columns_of_each(&model.features).into_iter().map(|[column, _]| column);
        let (mut encoders, mut next) = (Vec::new(), by_column(&model.features).count());
        for (feature, column) in model.features.iter().zip(columns) {
            let encoder = Encoder::new(feature.clone());
            let place = if encoder.operands.is_empty() { column } else { next };
            next += encoder.operands.len();
            encoders.push((encoder, place));
        }
        Self {
            forest: Forest::new(model),
            walk: OnceLock::new(),
            encoders,
            computed: Computed::new(&model.features),
            unseen_codes: model.features.iter().map(Feature::unseen_code).collect(),
            link: model.objective.link(),
            quantile_order: model.quantile_order(),
        }
    }

    /// One prediction for each output. `cells` are in the order of the model's columns, and then of
    /// each formula's operands.
    pub fn row(&self, cells: &[Cell]) -> Result<Vec<f32>> {
        Ok(self.values(&self.encode_all(cells)?))
    }

    /// The same with its range and its warnings. `model` is the one that the predictor was made of.
    pub fn describe_row(&self, model: &Model, cells: &[Cell]) -> Result<RowPrediction> {
        let features = self.encode_all(cells)?;
        let values = self.values(&features);
        let around = |it: &Interval| {
            it.around(values[model.central_output()], |at| self.for_trees(&features, at))
        };
        let beyond =
            |it: &TrainingRange| it.check_cell(&model.features[it.feature], features[it.feature]);
        let unseen = self.encoders.iter().zip(&model.features).zip(&features);
        let unseen = unseen.filter(|(_, value)| is_unseen(**value));
        let unseen =
            unseen.map(|(((_, column), feature), _)| unseen_warning(&feature.name, cells[*column]));
        let gaps = complete_columns(model, &self.forest.used).filter(|it| is_gap(features[it.1]));
        let unseen = unseen.chain(gaps.map(|(name, _)| gap_warning(name)));
        let warnings = unseen.chain(model.ranges.iter().filter_map(beyond)).collect();
        Ok(RowPrediction { interval: model.interval.as_ref().map(around), values, warnings })
    }

    pub fn margins(&self, cells: &[Cell]) -> Result<Vec<f32>> {
        Ok(self.sums(&self.encode_all(cells)?))
    }

    /// The forest's features. Cells that no tree reads are checked too.
    pub(crate) fn encode(&self, cells: &[Cell]) -> Result<Vec<f32>> {
        Ok(self.narrow(&self.encode_all(cells)?))
    }

    fn encode_all(&self, cells: &[Cell]) -> Result<Vec<f32>> {
        let encode = |(at, (encoder, _)): (usize, &(Encoder, _))| match encoder.operands.len() {
            0 => encoder.cell(self.cell(cells, at)),
            _ => encoder.cell(self.formula_value(cells, at)?.map_or(Cell::Missing, Cell::Number)),
        };
        let mut values: Vec<f32> =
            self.encoders.iter().enumerate().map(encode).collect::<Result<_>>()?;
        self.computed.complete(&mut values, &|feature| self.cell(cells, feature));
        if let Some(at) =
            self.forest.offset.map(|it| self.forest.used[it]).filter(|&at| values[at].is_nan())
        {
            return Err(self.encoders[at].0.missing_offset());
        }
        Ok(values)
    }

    /// Of a feature that has a formula.
    pub fn formula_value(&self, cells: &[Cell], feature: usize) -> Result<Option<f64>> {
        let (encoder, first) = &self.encoders[feature];
        encoder.formula_value(cells.get(*first..).unwrap_or_default())
    }

    /// The one of a feature's column.
    pub(crate) fn cell<'a>(&self, cells: &[Cell<'a>], feature: usize) -> Cell<'a> {
        cells.get(self.encoders[feature].1).copied().unwrap_or(Cell::Missing)
    }

    fn narrow(&self, features: &[f32]) -> Vec<f32> {
        self.forest.used.iter().map(|&feature| self.for_trees(features, feature)).collect()
    }

    fn for_trees(&self, features: &[f32], feature: usize) -> f32 {
        with_unseen_code(features[feature], self.unseen_codes[feature])
    }

    fn sums(&self, features: &[f32]) -> Vec<f32> {
        let (used, Forest { trees, tree_outputs, starting_margins, sums_in_doubles, .. }) =
            (self.narrow(features), &self.forest);
        let mut margins: Vec<f64> = starting_margins.iter().map(|&it| it.into()).collect();
        let leaves = self.walk.get_or_init(|| RowWalk::new(trees)).leaf_values(trees, &used);
        for (&leaf, &output) in leaves.iter().zip(tree_outputs) {
            let sum = margins[output] + f64::from(leaf);
            margins[output] = if *sums_in_doubles { sum } else { f64::from(sum as f32) };
        }
        let offset = self.forest.offset.map_or(-0.0, |at| used[at]);
        margins.into_iter().map(|it| it as f32 + offset).collect()
    }

    fn values(&self, features: &[f32]) -> Vec<f32> {
        let mut values = self.sums(features);
        self.link.transform(&mut values);
        uncross(&mut values, &self.quantile_order);
        values
    }
}

fn unseen_warning(column: &str, cell: Cell) -> Warning {
    let shown = match cell {
        Cell::Number(number) => number.to_string(),
        Cell::Text(text) => quote(text),
        Cell::Missing => unreachable!("a gap is no category"),
    };
    let message =
        format!("Column {} has {shown}, a category that training never saw.", quote(column));
    Warning::new(WarningCode::UnseenCategory, message).in_column(column).counting(1)
}

fn gap_warning(column: &str) -> Warning {
    let message = format!("Column {} is missing, which it never was in training.", quote(column));
    Warning::new(WarningCode::UnseenMissing, message).in_column(column).counting(1)
}
