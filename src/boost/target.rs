//! What a target column means: which objective, which classes, and each row's label.

use std::collections::{BTreeMap, BTreeSet};

use super::{Labelled, Task, TrainOptions};
use crate::base::compact::{CollectTree, SortFloats};
use crate::base::error::{Code, Error, Result, Warning, WarningCode, quote};
use crate::model::features::binding::is_unseen;
use crate::model::features::encoder::{EXACT_INTEGERS, Encoder, lost_labels};
use crate::model::objective::Link;
use crate::model::{Classes, Feature, Model, Objective};
use crate::table::{Cell, Column, ColumnType, Notation, Table, Values, read_number, widen};

const MAX_CLASSES: usize = 1000;
const AS_CLASSES: &str = "task=classification";

/// Up to this many whole numbers may well be classes.
const FEW_VALUES: usize = 10;

impl Classes {
    /// A column's different values, or over 1,000 of them. Words among numbers make them all texts.
    pub fn of_column(column: &Column) -> Result<Self> {
        match distinct_values(column, column.spellings.has_words()) {
            Self::Numbers(_) if column.has_lost_digits() => Err(lost_labels(&column.name)),
            classes => Ok(classes),
        }
    }

    /// Adds a class in its place, unless it is there or of the other kind.
    pub fn include(&mut self, label: &str) {
        match (self, read_number(label)) {
            (Self::Numbers(numbers), Some(number)) if !numbers.contains(&number) => {
                numbers.insert(numbers.partition_point(|&it| it < number), number);
            }
            (Self::Texts(texts), _) if !texts.iter().any(|it| it == label) => {
                texts.insert(texts.partition_point(|it| it.as_str() < label), label.to_owned());
            }
            _ => {}
        }
    }
}

pub struct Target {
    pub objective: Objective,
    pub classes: Option<Classes>,
    /// Whether labels are class indices, and not the column's own numbers.
    pub is_indexed: bool,
    /// The index of the class that matters.
    pub positive: Option<usize>,
    pub notation: Notation,
}

impl Target {
    /// The target of a model that exists already.
    pub fn of(model: &Model, input: &Labelled, options: &TrainOptions) -> Result<Self> {
        let (table, position) = input.target_column(options)?;
        let is_fraction = |number: &f32| number.fract() > 0.0;
        let is_soft = model.objective == Objective::Logistic
            && model.classes == Some(Classes::Numbers(vec![0.0, 1.0]))
            && matches!(&table.columns()[position].values, Values::Numbers(it) if it.iter().any(is_fraction));
        let is_indexed = model.classes.is_some() && !is_soft;
        Ok(Self {
            objective: model.objective,
            classes: model.classes.clone(),
            is_indexed,
            positive: model.positive_class(),
            notation: model.target_notation.clone(),
        })
    }
    /// An array's words are labels even among numbers, since no `types` could say so.
    pub fn choose(
        column: &Column,
        is_array: bool,
        options: &TrainOptions,
        warnings: &mut Vec<Warning>,
    ) -> Result<Self> {
        let name = quote(&column.name);
        let refuse = |code, message: String| -> Result<Self> {
            Err(Error::new(code, message).in_column(&column.name))
        };
        let has_words = is_array && column.spellings.has_words();
        if column.kind == ColumnType::Date && options.task != Some(Task::Classification) {
            let message =
                format!("The target {name} holds dates. Predict a number of days instead.");
            let advice = "Or to take each date as a class, set task: 'classification'.";
            return refuse(Code::BadTarget, message).map_err(|it| it.advising(AS_CLASSES, advice));
        }
        let (values, notation) = (distinct_values(column, has_words), column.full_notation());
        let count = values.count();
        if count == 0 {
            return refuse(Code::BadTarget, format!("The target {name} is missing in every row."));
        }
        if count == 1 {
            return Err(constant_target(column));
        }
        let seems_a_quantity = has_words && count > FEW_VALUES;
        let task = chosen_task(options)?.or(seems_a_quantity.then_some(Task::Regression));
        let numbers = match &values {
            Classes::Numbers(numbers) => Some(numbers),
            Classes::Texts(texts) if task == Some(Task::Regression) => {
                let word = texts.iter().find(|text| read_number(text).is_none());
                let word = quote(word.unwrap_or(&texts[0]));
                let message =
                    format!("Regression needs numbers, but the target {name} holds {word}.");
                let advice = "Correct it, or set task: 'classification'.";
                return refuse(Code::BadTarget, message)
                    .map_err(|it| it.advising(AS_CLASSES, advice));
            }
            Classes::Texts(_) => None,
        };

        // XGBoost's logistic loss also learns from probabilities.
        let is_soft = options.params.objective == Some(Objective::Logistic)
            && count > 2
            && numbers.is_some_and(|numbers| numbers.iter().all(|n| (0.0..=1.0).contains(n)));
        if is_soft {
            let classes = Some(Classes::Numbers(vec![0.0, 1.0]));
            return Ok(Self {
                objective: Objective::Logistic,
                classes,
                is_indexed: false,
                positive: Some(1),
                notation,
            });
        }
        if task.map_or(numbers.is_some() && count > 2, |task| task == Task::Regression) {
            let are_whole = numbers.is_some_and(|numbers| numbers.iter().all(|n| n.fract() == 0.0));
            if task.is_none() && are_whole && count <= FEW_VALUES {
                let message = format!(
                    "The target {name} has only {count} different whole numbers, and is treated as \
                     a quantity."
                );
                let warning =
                    Warning::new(WarningCode::FewTargetValues, message).in_column(&column.name);
                warnings.push(
                    warning
                        .advising(AS_CLASSES, "If they are classes, set task: 'classification'."),
                );
            }
            warnings.extend(explain_rounding(column));
            let objective = options.params.objective.unwrap_or(Objective::SquaredError);
            return Ok(Self {
                objective,
                classes: None,
                is_indexed: false,
                positive: None,
                notation,
            });
        }

        if count > MAX_CLASSES || (column.kind == ColumnType::Text && count > FEW_VALUES) {
            let message = format!(
                "The target {name} has too many different values to be classes: the limit is \
                 {MAX_CLASSES}, and they must repeat. Choose another target."
            );
            let advice = "Or for a quantity, read it as numbers and set task: 'regression'.";
            return refuse(Code::BadTarget, message)
                .map_err(|it| it.advising("task=regression", advice));
        }
        if column.has_lost_digits() {
            return Err(lost_labels(&column.name));
        }
        let default = if count == 2 { Objective::Logistic } else { Objective::Softprob };
        let objective = options.params.objective.unwrap_or(default);
        if objective == Objective::Logistic && count > 2 {
            let message =
                format!("binary:logistic needs two classes, but the target {name} has {count}.");
            return refuse(Code::BadTarget, message);
        }
        if let Some(given) =
            options.xgboost.num_class.filter(|&n| n != count && (n, count) != (1, 2))
        {
            let message =
                format!("num_class is {given}, but the target {name} has {count} classes.");
            return refuse(Code::BadParameter, message);
        }
        Ok(Self { objective, classes: Some(values), is_indexed: true, positive: None, notation })
    }

    /// How many margins each row has.
    pub fn outputs(&self) -> usize {
        match (&self.classes, self.objective.link()) {
            (Some(classes), Link::Softmax) => classes.count(),
            _ => 1,
        }
    }

    /// Each row's label, or NaN where it has none. The table may be another than the training one.
    pub fn labels(&self, table: &Table, position: usize, is_array: bool) -> Result<Vec<f32>> {
        let column = &table.columns()[position];
        let categories = match &self.classes {
            Some(Classes::Texts(texts)) => Some(texts.clone()),
            _ => None,
        };
        let has_names = categories.is_some();
        let feature =
            Feature { notation: self.notation.clone(), ..Feature::new(&column.name, categories) };
        let binding = Encoder::new(feature).bind_at(table, position)?;
        let mut labels = Vec::with_capacity(table.rows());
        binding.append(table, 0..table.rows(), &mut labels);
        let is_word =
            |row| is_array && !has_names && column.is_missing(row) && !column.is_blank(row);
        let gaps: Vec<bool> = (labels.iter().enumerate())
            .map(|(row, &label)| label.is_nan() && !is_unseen(label) && !is_word(row))
            .collect();
        if let (Some(Classes::Numbers(classes)), true) = (&self.classes, self.is_indexed) {
            let indices: BTreeMap<u64, f32> = (0..)
                .zip(classes)
                .map(|(at, &class)| (class_key(class as f32, || class), at as f32))
                .collect_tree();
            for (row, label) in labels.iter_mut().enumerate() {
                let exact = || match column.cell(row) {
                    Cell::Text(text) => self.notation.read_number(text).unwrap_or(f64::NAN),
                    _ => column.exact(row),
                };
                *label = *indices.get(&class_key(*label, exact)).unwrap_or(&f32::NAN);
            }
        }

        let problem = |row: usize| match labels[row] {
            _ if gaps[row] => None,
            label if label.is_nan() && !self.is_indexed => Some("not a number".to_owned()),
            label if label.is_nan() => Some("a class that the training rows lack".to_owned()),
            label => (self.objective.loss().and_then(|loss| loss.demands_of(label)))
                .map(|range| format!("{label}, but {} needs {range}", self.objective)),
        };
        match (0..table.rows())
            .find_map(|row| problem(row).map(|problem| (table.place(row), problem)))
        {
            None => Ok(labels),
            Some((place, problem)) => {
                let message =
                    format!("At {place}, the target {} is {problem}.", quote(&column.name));
                Err(Error::new(Code::BadTarget, message).in_column(&column.name).at(place))
            }
        }
    }
}

/// The bits of a class's number. Only long ones, which are codes, need more than a float's digits.
fn class_key(float: f32, exact: impl FnOnce() -> f64) -> u64 {
    if float.abs() >= EXACT_INTEGERS { exact() } else { f64::from(float + 0.0) }.to_bits()
}

/// Predictions are floats too, so an offset inside the model would not help.
fn explain_rounding(column: &Column) -> Option<Warning> {
    let message = format!(
        "The target {} has values that differ by less than 32-bit floats can show, which is about \
         7 digits, so they count as equal. Subtract a common offset from it.",
        quote(&column.name)
    );
    let warning = Warning::new(WarningCode::RoundedNumbers, message).in_column(&column.name);
    column.resolution.is_coarse().then_some(warning)
}

pub fn constant_target(column: &Column) -> Error {
    let name = quote(&column.name);
    let message = if column.resolution.is_coarse() || column.has_lost_digits() {
        format!(
            "The target {name} is the same in every row that counts, at the precision of 32-bit \
             floats, which hold about 7 digits. Subtract a common offset from it."
        )
    } else {
        format!(
            "The target {name} is the same in every row that counts, so there is nothing to learn. \
             Choose another target."
        )
    };
    Error::new(Code::ConstantTarget, message).in_column(&column.name)
}

fn chosen_task(options: &TrainOptions) -> Result<Option<Task>> {
    let Some(objective) = options.params.objective else { return Ok(options.task) };
    let implied = if objective.classifies() { Task::Classification } else { Task::Regression };
    match options.task {
        Some(task) if task != implied => {
            let message = format!("task '{task}' and objective '{objective}' disagree. Drop one.");
            Err(Error::new(Code::BadParameter, message))
        }
        _ => Ok(Some(implied)),
    }
}

/// The column's different values, in order. It stops looking once they are too many for classes.
fn distinct_values(column: &Column, as_texts: bool) -> Classes {
    match &column.values {
        Values::Labels { levels, .. } => {
            Classes::Texts(levels.iter().take(MAX_CLASSES + 1).cloned().collect())
        }
        Values::Numbers(_) if as_texts => {
            let spell = |(bits, texts): (u64, Vec<String>)| {
                if texts.is_empty() { vec![f64::from_bits(bits).to_string()] } else { texts }
            };
            let texts = column.number_texts().into_iter().flat_map(spell);
            let texts: BTreeSet<String> =
                texts.chain(column.words().map(str::to_owned)).collect_tree();
            Classes::Texts(texts.into_iter().collect())
        }
        Values::Numbers(_) | Values::Sparse { .. } => {
            let mut seen = BTreeSet::new();
            for row in (0..column.len()).filter(|&row| !column.is_missing(row)) {
                let key = class_key(column.number(row), || column.exact(row));
                if seen.insert(key) && seen.len() > MAX_CLASSES {
                    break;
                }
            }
            let shown =
                |it: f64| if it.abs() < EXACT_INTEGERS.into() { widen(it as f32) } else { it };
            let mut values: Vec<f64> = seen.into_iter().map(f64::from_bits).map(shown).collect();
            values.sort_ascending();
            Classes::Numbers(values)
        }
    }
}
