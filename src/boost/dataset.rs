//! The rows and columns of one run: training rows first, then validation rows.

use std::sync::Arc;

use super::feature::{Binding, Encoder, Feature};
use super::holdout::hold_out;
use super::target::{Target, constant_target};
use super::{Classes, Objective, TrainOptions};
use crate::error::{Code, Error, Result, Warning, plural, quote};
use crate::table::{Column, ColumnType, Table};

/// With fewer rows, `rounds: 'auto'` holds none out.
const LEAST_ROWS_TO_HOLD_OUT: usize = 20;

/// A table, with its target and weights where they were given as arrays and not by name.
#[derive(Clone)]
pub struct Labelled {
    pub table: Arc<Table>,
    /// A table of one column.
    pub target: Option<Arc<Table>>,
    /// A table of one column.
    pub weight: Option<Arc<Table>>,
}

/// Some rows of one table, and how its columns give the features.
struct Part {
    table: Arc<Table>,
    rows: Vec<u32>,
    bindings: Vec<Binding>,
}

pub struct Dataset {
    pub features: Vec<Feature>,
    pub objective: Objective,
    pub classes: Option<Classes>,
    pub outputs: usize,
    pub labels: Vec<f32>,
    pub weights: Option<Vec<f32>>,
    pub training_rows: usize,
    pub warnings: Vec<Warning>,
    parts: Vec<Part>,
}

impl Dataset {
    pub fn new(
        input: &Labelled,
        validation: Option<&Labelled>,
        options: &TrainOptions,
    ) -> Result<Self> {
        let mut warnings = Vec::new();
        let (table, position) = input.target_column(options)?;
        let target_column = &table.columns()[position];
        let target = Target::choose(target_column, input.target.is_some(), options, &mut warnings)?;
        if input.target.is_some() {
            // The caller never sees the table that an array becomes.
            let rounding = table.warnings().iter().filter(|it| it.code == "rounded-numbers");
            warnings.extend(rounding.cloned());
        }
        let columns = choose_columns(&input.table, options, &mut warnings)?;

        let mut examples = input.examples(&target, options, &mut warnings)?;
        if examples.iter().all(|example| example.label == examples[0].label) {
            return Err(constant_target(target_column));
        }
        let mut training_rows = examples.len();
        if validation.is_none() {
            training_rows -= move_holdout_last(&mut examples, &target, options, &mut warnings)?;
        }
        let rows = || examples[..training_rows].iter().map(|example| example.row as usize);
        let features: Vec<Feature> = columns.iter().map(|it| Feature::of(it, rows())).collect();
        let mut parts = vec![Part::new(&input.table, &examples, &features)?];
        if let Some(validation) = validation {
            let mut noticed = Vec::new();
            let mut add = || {
                let held = validation.examples(&target, options, &mut noticed)?;
                parts.push(Part::new(&validation.table, &held, &features)?);
                examples.extend(held);
                Ok(())
            };
            let explain = |message: String| format!("In the validation table: {message}");
            add().map_err(|error: Error| Error { message: explain(error.message), ..error })?;
            noticed.extend(
                parts[1].bindings.iter().filter_map(|b| b.unseen_warning(&validation.table)),
            );
            warnings
                .extend(noticed.into_iter().map(|w| Warning { message: explain(w.message), ..w }));
        }

        let is_weighted = examples.iter().any(|example| example.weight != 1.0);
        if target.objective == Objective::SquaredError {
            warnings.extend(explain_tiny_spread(&examples[..training_rows], &target_column.name));
        }
        Ok(Self {
            features,
            objective: target.objective,
            outputs: target.outputs(),
            classes: target.classes,
            labels: examples.iter().map(|example| example.label).collect(),
            weights: is_weighted.then(|| examples.iter().map(|example| example.weight).collect()),
            training_rows,
            warnings,
            parts,
        })
    }

    pub fn validation_rows(&self) -> usize {
        self.labels.len() - self.training_rows
    }

    /// One feature's value in every row.
    pub fn values(&self, feature: usize) -> Vec<f32> {
        let mut values = Vec::with_capacity(self.labels.len());
        for Part { table, rows, bindings } in &self.parts {
            let rows = rows.iter().map(|&row| row as usize);
            bindings[feature].read(table, rows, |value| values.push(value));
        }
        values
    }
}

#[derive(Clone, Copy)]
struct Example {
    row: u32,
    label: f32,
    weight: f32,
}

impl Part {
    fn new(table: &Arc<Table>, examples: &[Example], features: &[Feature]) -> Result<Self> {
        let bind = |feature: &Feature| Encoder::new(feature.clone()).bind(table);
        let bindings = features.iter().map(bind).collect::<Result<_>>()?;
        let rows = examples.iter().map(|example| example.row).collect();
        Ok(Self { table: Arc::clone(table), rows, bindings })
    }
}

impl From<Table> for Labelled {
    fn from(table: Table) -> Self {
        Self { table: Arc::new(table), target: None, weight: None }
    }
}

impl Labelled {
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

    fn target_column(&self, options: &TrainOptions) -> Result<(&Table, usize)> {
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
        let binding = Encoder::new(Feature { name: name.clone(), categories: None }).bind(table)?;
        let mut weights = Vec::with_capacity(table.rows());
        binding.read(table, 0..table.rows(), |weight| weights.push(weight));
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
    fn examples(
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
            (!label.is_nan() && weight > 0.0).then_some(Example { row: row as u32, label, weight })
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

fn choose_columns<'a>(
    table: &'a Table,
    options: &TrainOptions,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<&'a Column>> {
    let mut is_used = vec![true; table.columns().len()];
    for name in &options.ignore {
        is_used[table.require(name, "ignored")?] = false;
    }
    let named = options.target.iter().chain(&options.weight);
    named.filter_map(|name| table.position(name)).for_each(|position| is_used[position] = false);

    let used =
        table.columns().iter().zip(is_used).filter_map(|(column, used)| used.then_some(column));
    let (texts, usable): (Vec<&Column>, _) =
        used.partition(|column| column.kind == ColumnType::Text);
    let explain = |column: &Column| {
        let name = quote(&column.name);
        format!(
            "Column {name} is left out, as it holds text that rarely repeats. To use it, read it \
             with types: {{ {name}: 'category' }}."
        )
    };
    warnings.extend(
        texts.iter().map(|text| Warning::new("text-column", explain(text)).in_column(&text.name)),
    );
    if usable.is_empty() {
        let advice =
            texts.first().map_or("Add one, or ignore fewer.".to_owned(), |text| explain(text));
        let message = format!("No column besides the target is left to learn from. {advice}");
        return Err(Error::new(Code::NoFeatures, message));
    }
    Ok(usable)
}

/// As in XGBoost, a split must take over 1e-6 from the squared error, whatever the target's scale.
fn explain_tiny_spread(examples: &[Example], name: &str) -> Option<Warning> {
    let sum = |term: &dyn Fn(f64) -> f64| -> f64 {
        examples.iter().map(|it| f64::from(it.weight) * term(it.label.into())).sum()
    };
    let mean = sum(&|label| label) / sum(&|_| 1.0);
    let error = sum(&|label| (label - mean) * (label - mean));
    // Then that least gain is over a tenth of a row's error, and over 0.01% of the whole.
    let is_tiny = error > 0.0 && error < (1e-5 * examples.len() as f64).min(1e-2);
    is_tiny.then(|| {
        let message = format!(
            "The target {} varies so little that the least gain of a split, 1e-6 as in XGBoost, \
             stops the trees early. Scale it up, or the weights if they are tiny.",
            quote(name)
        );
        Warning::new("tiny-target", message).in_column(name)
    })
}

/// Moves the rows to hold out to the end, and counts them.
fn move_holdout_last(
    examples: &mut Vec<Example>,
    target: &Target,
    options: &TrainOptions,
    warnings: &mut Vec<Warning>,
) -> Result<usize> {
    let rows = examples.len();
    let share = match (options.validation, options.rounds) {
        (Some(share), _) => share,
        (None, Some(_)) => return Ok(0),
        (None, None) if rows < LEAST_ROWS_TO_HOLD_OUT => 0.0,
        (None, None) if rows < 100_000 => 0.2,
        (None, None) => 0.1,
    };
    let labels: Vec<f32> = examples.iter().map(|example| example.label).collect();
    let classes = target.classes.as_ref().filter(|_| target.is_indexed).map(Classes::count);
    let mut marks = hold_out(&labels, classes, share, options.seed.unwrap_or(0)).into_iter();
    let held: Vec<Example> = examples.extract_if(.., |_| marks.next() == Some(true)).collect();
    if held.is_empty() {
        let message = format!("With {}, there are too few to hold any out", plural(rows, "row"));
        if options.validation.is_some() {
            return Err(Error::new(
                Code::BadParameter,
                format!("{message} at a share of {share}."),
            ));
        }
        warnings
            .push(Warning::new("no-validation", format!("{message}, so the model is untested.")));
    }
    examples.extend(&held);
    Ok(held.len())
}
