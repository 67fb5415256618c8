//! The rows and columns of one run: training rows first, then validation rows.

use std::sync::Arc;

use super::binding::Binding;
use super::booster::Labels;
use super::encoder::Encoder;
use super::labelled::Example;
use super::options::name_of;
use super::target::{Target, constant_target};
use super::validation::hold_out;
use super::{Classes, Encoding, Feature, Labelled, Model, Objective, Task, TrainOptions};
use crate::error::{Code, Error, Result, Warning, plural, quote};
use crate::table::{Column, ColumnType, Table};
use crate::tree::{Cells, RawColumn};

/// With fewer rows, `rounds: 'auto'` holds none out.
const LEAST_ROWS_TO_HOLD_OUT: usize = 20;

/// From here up, it holds out a smaller share, and they are not worth a second fit.
pub const MANY_ROWS: usize = 100_000;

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
    /// Whether labels are class indices.
    pub is_indexed: bool,
    pub target: Option<String>,
    pub labels: Labels,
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
        let earlier = options.from.as_deref();
        let options = &input.with_roles(options, earlier);
        let (table, position) = input.target_column(options)?;
        let target_column = &table.columns()[position];
        let target = match earlier {
            Some(model) => {
                check_continuation(model, options).and(Target::of(model, input, options))?
            }
            None => Target::choose(target_column, input.target.is_some(), options, &mut warnings)?,
        };
        if input.target.is_some() {
            // The caller never sees the table that an array becomes.
            let rounding = table.warnings().iter().filter(|it| it.code == "rounded-numbers");
            warnings.extend(rounding.cloned());
        }
        let columns = match earlier {
            Some(_) => Vec::new(),
            None => choose_columns(&input.table, options, &mut warnings)?,
        };

        let mut examples = input.examples(&target, options, &mut warnings)?;
        if earlier.is_none() && examples.iter().all(|example| example.label == examples[0].label) {
            return Err(constant_target(target_column));
        }
        let mut training_rows = examples.len();
        if validation.is_none() {
            training_rows -= move_holdout_last(&mut examples, &target, options, &mut warnings)?;
        }
        let rows = || examples[..training_rows].iter().map(|example| example.row as usize);
        let fresh = || {
            let own = columns.iter().flat_map(|it| Feature::all_of(it, rows())).collect();
            if let Some(pool) = input.pooling { pool(&input.table, own) } else { own }
        };
        let features: Vec<Feature> = earlier.map_or_else(fresh, |model| model.features.clone());
        let mut parts = vec![Part::new(&input.table, &examples, 0, &features)?];
        if earlier.is_some() {
            warnings
                .extend(parts[0].bindings.iter().filter_map(|it| it.unseen_warning(&input.table)));
        }
        if let Some(validation) = validation {
            let mut noticed = Vec::new();
            let mut add = || {
                let held = validation.examples(&target, options, &mut noticed)?;
                parts.push(Part::new(&validation.table, &held, examples.len(), &features)?);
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
            is_indexed: target.is_indexed,
            target: options.target.clone(),
            labels: Labels {
                values: examples.iter().map(|example| example.label).collect(),
                weights: is_weighted
                    .then(|| examples.iter().map(|example| example.weight).collect()),
                training_rows,
            },
            warnings,
            parts,
        })
    }

    /// Each table, and the rows of it that the run has, in the run's order.
    pub fn parts(&self) -> impl Iterator<Item = (&Arc<Table>, &[u32])> {
        self.parts.iter().map(|part| (&part.table, part.rows.as_slice()))
    }

    /// Whether it has validation rows from the training table itself.
    pub fn holds_out(&self) -> bool {
        self.parts.len() == 1 && self.labels.validation_rows() > 0
    }

    /// Those of the training table.
    pub fn rows(&self) -> &[u32] {
        &self.parts[0].rows
    }

    /// About how many values a feature stores.
    pub fn cell_count(&self, feature: usize) -> usize {
        let count = |part: &Part| {
            part.bindings[feature].stored(&part.table).map_or(part.rows.len(), |it| it.0.len())
        };
        self.parts.iter().map(count).sum()
    }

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
    fn new(
        table: &Arc<Table>,
        examples: &[Example],
        before: usize,
        features: &[Feature],
    ) -> Result<Self> {
        let bind = |feature: &Feature| Encoder::new(feature.clone()).bind(table);
        let bindings: Vec<Binding> = features.iter().map(bind).collect::<Result<_>>()?;
        let rows: Vec<u32> = examples.iter().map(|example| example.row).collect();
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

fn check_continuation(model: &Model, options: &TrainOptions) -> Result<()> {
    let objective = name_of(model.objective);
    let task = if model.classes.is_some() { Task::Classification } else { Task::Regression };
    let is_unbinnable = |feature: &&Feature| {
        feature.encoding == Encoding::Codes
            || feature.categories().is_some_and(|it| it.len() > Column::MAX_LEVELS)
    };
    let is_ignored = |feature: &&Feature| options.ignore.contains(&feature.name);
    let problem = if model.objective.loss().is_none() {
        format!("Sherwood scores {objective} but does not train it")
    } else if options.objective.is_some_and(|it| it != model.objective)
        || options.task.is_some_and(|it| it != task)
    {
        format!("its objective is {objective}. Leave objective and task out")
    } else if let Some(feature) = model.features.iter().find(is_unbinnable) {
        format!(
            "it lacks the names of the categories of {}, or has over 65,535",
            quote(&feature.name)
        )
    } else if let Some(feature) = model.features.iter().find(is_ignored) {
        format!("it reads {}, which ignore names", quote(&feature.name))
    } else {
        return Ok(());
    };
    Err(Error::new(Code::BadParameter, format!("The model cannot be continued: {problem}.")))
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
            "Column {name} is left out, as it holds text that rarely repeats, like an identifier. To \
             use it, read it with types: {{ {name}: 'category' }}."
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
        (None, None) if rows < MANY_ROWS => 0.2,
        (None, None) => 0.1,
    };
    let labels: Vec<f32> = examples.iter().map(|example| example.label).collect();
    let classes = target.classes.as_ref().filter(|_| target.is_indexed).map(Classes::count);
    let mut marks = hold_out(&labels, classes, None, share, options.seed.unwrap_or(0)).into_iter();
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
