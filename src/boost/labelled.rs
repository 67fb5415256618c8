//! A table with what to learn from it.

use std::borrow::Cow;
use std::sync::Arc;

use super::TrainOptions;
use super::assess::Truth;
use super::on_demand::OnDemand;
use super::row_info::RowInfo;
use super::target::Target;
use super::validation::pick;
use crate::base::error::{Code, Error, Result, Warning, WarningCode, plural, quote};
use crate::model::features::encoder::Encoder;
use crate::model::{Feature, Model};
use crate::table::{Column, Table};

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
    /// Where other machines hold some of the columns: given each one's copy, returns the owner's.
    pub pooling: Option<fn(&Column) -> Column>,
}

/// Some rows of a table, with their labels.
#[derive(Clone)]
pub struct Examples {
    pub input: Labelled,
    pub rows: Vec<u32>,
    pub labels: Vec<f32>,
    /// Only if some are not 1.
    pub weights: Option<Vec<f32>>,
    pub info: RowInfo,
}

impl Examples {
    pub fn truth(&self) -> Truth<'_> {
        Truth { labels: &self.labels, weights: self.weights.as_deref(), info: &self.info }
    }
}

impl From<Table> for Labelled {
    fn from(table: Table) -> Self {
        Self { table: Arc::new(table), target: None, weight: None, rows: None, pooling: None }
    }
}

impl Labelled {
    /// A column with its values, wherever it is held.
    pub(super) fn whole_column(&self, position: usize) -> Cow<'_, Column> {
        let own = &self.table.columns()[position];
        self.pooling.map_or(Cow::Borrowed(own), |pool| Cow::Owned(pool(own)))
    }

    /// A table that has every column's values for some rows, and which of its rows they are.
    pub(super) fn gather(&self, rows: &[u32]) -> (Arc<Table>, Vec<u32>) {
        let Some(pool) = self.pooling else { return (Arc::clone(&self.table), rows.to_vec()) };
        let columns = self.table.columns().iter().map(|column| pool(column).select(rows));
        (Arc::new(Table::new(columns.collect())), (0..rows.len() as u32).collect())
    }

    /// The options, with a target and a weight from the model or the file where they name none.
    pub(super) fn with_roles(&self, options: &TrainOptions, model: Option<&Model>) -> TrainOptions {
        let roles = &self.table.roles;
        let known = model.and_then(|model| model.target.clone()).or(roles.target.clone());
        let named = options.target.as_ref().or(options.lower_bound.as_ref());
        TrainOptions {
            target: named.cloned().or(known.filter(|_| self.target.is_none())),
            weight: options.weight.clone().or(roles.weight.clone()),
            ..options.clone()
        }
    }

    /// With the model's target from its formula, if that is wanted and the table lacks it.
    pub(super) fn with_worked_out_target(
        &self,
        model: &Model,
        options: &TrainOptions,
    ) -> Result<Self> {
        let mut input = self.clone();
        if let [feature] = &model.worked_out_target[..]
            && feature.formula.is_some()
            && options.target.as_ref() == Some(&feature.name)
            && self.table.position(&feature.name).is_none()
        {
            let values = Encoder::new(feature.clone()).formula_values(&self.table)?;
            input.target =
                Some(Arc::new(Table::new(vec![Column::of_numbers(&feature.name, values)])));
        }
        Ok(input)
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

    pub(super) fn weights(
        &self,
        options: &TrainOptions,
        labels: &[f32],
    ) -> Result<Option<Vec<f32>>> {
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
    ) -> Result<Examples> {
        let (table, position) = self.target_column(options)?;
        let column = &table.columns()[position];
        let mut labels = target.labels(table, position, self.target.is_some())?;
        let info = match options.needs_extras {
            true => (OnDemand::get().read_rows)(self, options, &mut labels, warnings)?,
            false => RowInfo::default(),
        };
        if let Some(first) = labels.iter().position(|label| label.is_nan()) {
            let count = labels.iter().filter(|label| label.is_nan()).count();
            let place = table.place(first);
            let (rows, name) = (plural(count, "row"), quote(&column.name));
            let message =
                format!("Left out {rows} with no value for the target {name}, first at {place}.");
            let warning = Warning::new(WarningCode::MissingTarget, message);
            warnings.push(warning.in_column(&column.name).at(place).counting(count));
        }
        let weights = self.weights(options, &labels)?;
        let counts = |&row: &u32| {
            self.rows.as_ref().is_none_or(|marks| marks[row as usize])
                && !labels[row as usize].is_nan()
                && !info.uppers.get(row as usize).is_some_and(|it| it.is_nan())
                && weights.as_ref().is_none_or(|weights| weights[row as usize] > 0.0)
        };
        let rows: Vec<u32> = (0..labels.len() as u32).filter(counts).collect();
        if rows.is_empty() {
            let message =
                format!("No row has both a target {} and a weight above 0.", quote(&column.name));
            return Err(Error::new(Code::BadTarget, message).in_column(&column.name));
        }
        let weights =
            weights.map(|it| pick(&it, &rows)).filter(|it| it.iter().any(|&it| it != 1.0));
        let (labels, info) = (pick(&labels, &rows), info.of_rows(&rows));
        Ok(Examples { input: self.clone(), rows, labels, weights, info })
    }
}
