//! A table with what to learn from it.

use std::sync::Arc;

use super::encoder::Encoder;
use super::target::Target;
use super::{Feature, Model, TrainOptions};
use crate::error::{Code, Error, Result, Warning, plural, quote};
use crate::table::Table;

/// A table, with its target and weights where they were given as arrays and not by name.
#[derive(Clone)]
pub struct Labelled {
    pub table: Arc<Table>,
    /// A table of one column.
    pub target: Option<Arc<Table>>,
    /// A table of one column.
    pub weight: Option<Arc<Table>>,
    /// Which rows count, if not all.
    pub rows: Option<Arc<Vec<bool>>>,
    /// Where other machines hold some of the columns: turns this table's features into everyone's.
    pub pooling: Option<Pooling>,
}

type Pooling = fn(&Table, Vec<Feature>) -> Vec<Feature>;

#[derive(Clone, Copy)]
pub(super) struct Example {
    pub row: u32,
    pub label: f32,
    pub weight: f32,
}

impl From<Table> for Labelled {
    fn from(table: Table) -> Self {
        Self { table: Arc::new(table), target: None, weight: None, rows: None, pooling: None }
    }
}

impl Labelled {
    /// The options, with a target and a weight from the model or the file where they name none.
    pub(super) fn with_roles(&self, options: &TrainOptions, model: Option<&Model>) -> TrainOptions {
        let roles = &self.table.roles;
        let known = model.and_then(|model| model.target.clone()).or(roles.target.clone());
        TrainOptions {
            target: options.target.clone().or(known.filter(|_| self.target.is_none())),
            weight: options.weight.clone().or(roles.weight.clone()),
            ..options.clone()
        }
    }

    fn column<'a>(
        &'a self,
        array: &'a Option<Arc<Table>>,
        name: &Option<String>,
        option: &str,
    ) -> Result<Option<(&'a Table, usize)>> {
        match (array, name) {
            (Some(array), _) if array.rows() != self.table.rows() => {
                let (given, rows) =
                    (plural(array.rows(), "value"), plural(self.table.rows(), "row"));
                let message = format!("The {option} array has {given}, but the table has {rows}.");
                Err(Error::new(Code::BadParameter, message))
            }
            (Some(array), _) => Ok(Some((array, 0))),
            (None, Some(name)) => Ok(Some((&self.table, self.table.require(name, option)?))),
            (None, None) => Ok(None),
        }
    }

    pub(super) fn target_column(&self, options: &TrainOptions) -> Result<(&Table, usize)> {
        self.column(&self.target, &options.target, "target")?.ok_or_else(|| {
            let message =
                "No target is given. Set target to a column's name or an array of labels.";
            Error::new(Code::BadTarget, message)
        })
    }

    fn weights(&self, options: &TrainOptions, labels: &[f32]) -> Result<Option<Vec<f32>>> {
        let Some((table, position)) = self.column(&self.weight, &options.weight, "weight")? else {
            return Ok(None);
        };
        let name = &table.columns()[position].name;
        let weights = Encoder::new(Feature::new(name, None)).read_all(table)?;
        let is_bad =
            |&row: &usize| !labels[row].is_nan() && (weights[row].is_nan() || weights[row] < 0.0);
        let Some(row) = (0..weights.len()).find(is_bad) else { return Ok(Some(weights)) };
        let found = if weights[row].is_nan() { "missing" } else { "negative" };
        let place = table.place(row);
        let message = format!(
            "The weight {} is {found} at {place}. Weights are numbers from 0 up.",
            quote(name)
        );
        Err(Error::new(Code::BadValue, message).in_column(name).at(place))
    }

    /// The rows that have a target and some weight. There is at least one.
    pub(super) fn examples(
        &self,
        target: &Target,
        options: &TrainOptions,
        warnings: &mut Vec<Warning>,
    ) -> Result<Vec<Example>> {
        let (table, position) = self.target_column(options)?;
        let column = &table.columns()[position];
        let labels = target.labels(table, position, self.target.is_some())?;
        if let Some(first) = labels.iter().position(|label| label.is_nan()) {
            let count = labels.iter().filter(|label| label.is_nan()).count();
            let place = table.place(first);
            let (rows, name) = (plural(count, "row"), quote(&column.name));
            let message =
                format!("Left out {rows} with no value for the target {name}, first at {place}.");
            let warning = Warning::new("missing-target", message);
            warnings.push(warning.in_column(&column.name).at(place).counting(count));
        }
        let weights = self.weights(options, &labels)?;
        let example = |(row, &label): (usize, &f32)| {
            let weight = weights.as_ref().map_or(1.0, |weights| weights[row]);
            let counts = self.rows.as_ref().is_none_or(|marks| marks[row]);
            (counts && !label.is_nan() && weight > 0.0).then_some(Example {
                row: row as u32,
                label,
                weight,
            })
        };
        let examples: Vec<Example> = labels.iter().enumerate().filter_map(example).collect();
        if examples.is_empty() {
            let message =
                format!("No row has both a target {} and a weight above 0.", quote(&column.name));
            return Err(Error::new(Code::BadTarget, message).in_column(&column.name));
        }
        Ok(examples)
    }
}
