//! What one call is to learn: its rows, its target and its options, checked once for all its fits.

use super::labelled::Examples;
use super::on_demand::OnDemand;
use super::row_info::RowInfo;
use super::target::{Target, constant_target};
use super::validation::{Strata, pick};
use super::{Labelled, TrainOptions};
use crate::base::error::{Code, Error, Result, Warning, WarningCode, quote};
use crate::model::{Classes, Objective};
use crate::table::{ColumnType, Values};

pub struct Problem {
    pub input: Labelled,
    /// With the target and the weight filled in.
    pub options: TrainOptions,
    pub target: Target,
    /// The positions of the table's columns, besides the [`TrainOptions::role_columns`].
    pub columns: Vec<usize>,
    /// The table's rows that count, with their labels and weights. Folds are positions among these.
    pub rows: Vec<u32>,
    pub labels: Vec<f32>,
    pub weights: Option<Vec<f32>>,
    pub info: RowInfo,
    /// Of any category that may be learned from.
    pub most_levels: usize,
    /// The rows of a validation table.
    pub given: Option<Examples>,
    pub warnings: Vec<Warning>,
}

impl Problem {
    pub fn new(
        input: &Labelled,
        validation: Option<&Labelled>,
        options: &TrainOptions,
    ) -> Result<Self> {
        options.check_effort()?;
        let mut warnings = Vec::new();
        let earlier = options.from.as_deref();
        let mut options = TrainOptions {
            has_validation_table: validation.is_some(),
            needs_extras: !options.is_plain(input),
            ..input.with_roles(options, earlier)
        };
        let (table, position) = input.target_column(&options)?;
        let column = &table.columns()[position];
        let mut target = match options.needs_extras {
            true => (OnDemand::get().choose_target)(input, &mut options, &mut warnings)?,
            false => Target::choose(column, input.target.is_some(), &options, &mut warnings)?,
        };
        let columns = other_columns(input, &options)?;
        for name in input.table.tied_to(&column.name) {
            if let Err(at) = options.ignore.binary_search(name)
                && !options.insists_on(name)
            {
                options.ignore.insert(at, name.clone());
                let message = format!(
                    "Column {} is left out, since a formula ties it to the target.",
                    quote(name)
                );
                let warning = Warning::new(WarningCode::FormulaColumn, message).in_column(name);
                warnings
                    .push(warning.advising("keep", "If it is known beforehand, name it in keep."));
            }
        }
        if let Some(label) = &options.positive {
            target.name_positive(label, earlier.is_none())?;
        }
        let Examples { rows, labels, weights, info, .. } =
            input.examples(&target, &options, &mut warnings)?;
        if earlier.is_none() && labels.iter().all(|&label| label == labels[0]) {
            return Err(constant_target(column));
        }
        target.positive = target.positive.or_else(|| target.usual_positive(&labels));
        if options.interval.is_some() && target.classes.is_some() {
            let message = format!(
                "interval gives a range for a number, but the target {} has classes.",
                quote(&column.name)
            );
            let advice = "Leave it out, or set task: 'regression'.";
            return Err(Error::new(Code::BadParameter, message).advising("task=regression", advice));
        }
        let read = |validation: &Labelled| {
            let mut noticed = Vec::new();
            let examples = validation.examples(&target, &options, &mut noticed);
            warnings.extend(noticed.into_iter().map(|it| it.about(IN_VALIDATION)));
            examples.map_err(in_validation)
        };
        let given = validation.map(read).transpose()?;
        if target.objective == Objective::SquaredError
            && options.params.rounds.is_some()
            && options.params.min_gain.is_none()
        {
            warnings.extend(explain_tiny_spread(&labels, weights.as_deref(), &column.name));
        }
        let levels = |&at: &usize| {
            let column = input.whole_column(at);
            match &column.values {
                Values::Labels { levels, .. }
                    if column.kind == ColumnType::Category && !options.ignores(&column.name) =>
                {
                    levels.len()
                }
                _ => 0,
            }
        };
        let most_levels =
            columns.iter().filter(|_| options.blends()).map(levels).max().unwrap_or(0);
        let input = input.clone();
        Ok(Self {
            input,
            options,
            target,
            columns,
            rows,
            labels,
            weights,
            info,
            most_levels,
            given,
            warnings,
        })
    }

    /// How many there are, if the labels are their indices.
    pub fn class_count(&self) -> Option<usize> {
        self.target.classes.as_ref().filter(|_| self.target.is_indexed).map(Classes::count)
    }

    pub fn seed(&self) -> i64 {
        self.options.params.seed.unwrap_or(0)
    }

    pub fn strata<'a>(&self, labels: &'a [f32]) -> Strata<'a> {
        Strata { labels, classes: self.class_count(), seed: self.seed() }
    }

    pub fn all_positions(&self) -> Vec<u32> {
        (0..self.rows.len() as u32).collect()
    }

    pub fn examples(&self, positions: &[u32]) -> Examples {
        Examples {
            input: self.input.clone(),
            rows: pick(&self.rows, positions),
            labels: pick(&self.labels, positions),
            weights: self.weights.as_ref().map(|weights| pick(weights, positions)),
            info: self.info.of_rows(positions),
        }
    }

    /// Whether the user allows the column as a feature. One that is not may still name groups.
    pub fn may_learn_from(&self, name: &str) -> bool {
        match &self.options.from {
            Some(model) => model.features.iter().any(|feature| feature.name == name),
            None => !self.options.ignores(name),
        }
    }
}

pub const IN_VALIDATION: &str = "In the validation table";

pub fn in_validation(error: Error) -> Error {
    error.about(IN_VALIDATION)
}

fn other_columns(input: &Labelled, options: &TrainOptions) -> Result<Vec<usize>> {
    let table = &input.table;
    for name in options.ignore.iter().filter(|_| options.from.is_none()) {
        table.require(name, "ignored")?;
    }
    for name in &options.keep {
        table.require(name, "kept")?;
    }
    let refuse = |name: &str, problem: &str| {
        let message = format!("Column {} is {problem}. Drop one of the two.", quote(name));
        Err(Error::new(Code::BadParameter, message).in_column(name))
    };
    if let Some(name) = options.keep.iter().find(|name| options.ignores(name)) {
        return refuse(name, "both ignored and kept");
    }
    let mut splitting = options.group.iter().chain(&options.time).flatten();
    if let Some(name) = splitting.find(|&name| Some(name) == options.target.as_ref()) {
        return refuse(name, "both the target and what the rows are split by");
    }
    let named: Vec<&String> = options.role_columns().collect();
    Ok((0..table.columns().len())
        .filter(|&at| !named.contains(&&table.columns()[at].name))
        .collect())
}

/// As in XGBoost, a split must take over 1e-6 from the squared error, whatever the target's scale.
fn explain_tiny_spread(labels: &[f32], weights: Option<&[f32]>, name: &str) -> Option<Warning> {
    let sum = |term: &dyn Fn(f64) -> f64| -> f64 {
        let weight = |at: usize| f64::from(weights.map_or(1.0, |weights| weights[at]));
        labels.iter().enumerate().map(|(at, &label)| weight(at) * term(label.into())).sum()
    };
    let mean = sum(&|label| label) / sum(&|_| 1.0);
    let error = sum(&|label| (label - mean) * (label - mean));
    // Then that least gain is over a tenth of a row's error, and over 0.01% of the whole.
    let is_tiny = error > 0.0 && error < (1e-5 * labels.len() as f64).min(1e-2);
    is_tiny.then(|| {
        let message = format!(
            "The target {} varies so little that the least gain of a split, 1e-6 as in XGBoost, \
             stops the trees early. Set minGain: 0, or leave the rounds automatic.",
            quote(name)
        );
        Warning::new(WarningCode::TinyTarget, message).in_column(name)
    })
}
