//! Which rows to look at first, and the main reasons for each one's prediction, in words.

use std::sync::Arc;

use serde::Serialize;
use tsify::Tsify;

use crate::base::compact::sort_rows;
use crate::base::error::{Code, Error, Result, quote};
use crate::base::options::{Cancellable, Given, bad_parameter, options};
use crate::base::task::Pace;
use crate::model::features::columns::by_column;
use crate::model::{Encoder, Feature, Model, Objective, predicted_class};
use crate::sketch::to_key;
use crate::table::{Cell, Table, widen};

/// Each is an object with a sentence, so a whole large table's would fill the memory.
const MAX_REASONS: usize = 1 << 20;
const MAX_SHOWN_CHARACTERS: usize = 40;

options! {
    /// For `ws.rank`.
    pub struct RankOptions("rank") {
        ..control: Cancellable,
        /// The class whose probability orders the rows. The default is that of the model's threshold,
        /// or else the class that matters. Of several targets, it names one, by default the first.
        #[tsify(type = "ClassLabel")]
        label: Option<String> = |it| Ok(it.text()),
    }
}

options! {
    /// For `ws.reasons`.
    pub struct ReasonOptions("reasons") {
        ..control: Cancellable,
        /// The most reasons for a row. The default is 3.
        count: Option<usize> = |it| it.whole(1, 100),
        /// The indices of the rows to explain, in any order. The default is all.
        #[tsify(type = "ArrayLike<number>")]
        rows: Option<Vec<u32>> = read_rows,
        /// The class whose probability is explained. The default is that of the model's threshold, or
        /// else the class that matters, or else each row's own. Of several targets, it names one.
        #[tsify(type = "ClassLabel")]
        label: Option<String> = |it| Ok(it.text()),
    }
}

fn read_rows(given: Given) -> Result<Vec<u32>> {
    let index = |it: Given| it.whole(0, u32::MAX as usize).map(|it| it as u32);
    given.items("an array of row indices")?.into_iter().map(index).collect()
}

/// One of the columns that move a row's prediction most.
#[derive(Debug, Serialize, Tsify)]
pub struct Reason {
    pub column: String,
    /// Its SHAP value, on the scale of margins. Above 0, it raises the number or the class's probability.
    pub contribution: f32,
    /// Such as `tenure is 2, which raises the chance of yes`.
    pub text: String,
}

impl Model {
    fn class_in_question(&self, label: Option<&str>) -> Result<Option<usize>> {
        let Some(label) = label else {
            return Ok(self.threshold.map(|it| it.0).or(self.positive_class()));
        };
        let found = match &self.classes {
            Some(all) => (0..all.count()).find(|&at| all.label(at) == label),
            None => self.targets.iter().position(|it| it.name == label),
        };
        found.map(Some).ok_or_else(|| {
            bad_parameter(format!(
                "label must be one of the model's classes or targets, not {}.",
                quote(label)
            ))
        })
    }

    /// The rows from the highest prediction down. Ties keep their order.
    pub async fn rank(
        &self,
        table: Arc<Table>,
        options: &RankOptions,
        pace: &Pace,
    ) -> Result<Vec<u32>> {
        let (class, outputs) = (self.class_in_question(options.label.as_deref())?, self.outputs());
        if class.is_none() && self.classes.is_some() {
            return Err(bad_parameter("None of the model's classes matters more than the others.")
                .advising("label", "Name the one to rank by as label."));
        }
        let values = self.predict(table, pace).await?.values;
        let score = |row: &[f32]| match (class, outputs) {
            (Some(0), 1) => -row[0],
            (Some(_), 1) => row[0],
            _ => row[class.unwrap_or(self.central_output())],
        };
        let keys: Vec<u32> = values.chunks(outputs).map(|row| !to_key(score(row))).collect();
        let mut rows = (0..keys.len() as u32).collect();
        sort_rows(&mut rows, &keys);
        Ok(rows)
    }

    /// For each row, the largest first.
    pub async fn reasons(
        &self,
        table: Arc<Table>,
        options: ReasonOptions,
        pace: &Pace,
    ) -> Result<Vec<Vec<Reason>>> {
        let (class, count) =
            (self.class_in_question(options.label.as_deref())?, options.count.unwrap_or(3));
        let rows = options.rows.unwrap_or_else(|| (0..table.rows() as u32).collect());
        if rows.iter().any(|&row| row as usize >= table.rows()) {
            return Err(bad_parameter(format!(
                "rows must be an array of row indices, each below {}.",
                table.rows()
            )));
        }
        if rows.len().saturating_mul(count) > MAX_REASONS {
            let message = format!(
                "One call gives {MAX_REASONS} reasons at most. Take the table in parts, with rows."
            );
            return Err(Error::new(Code::TooLarge, message));
        }
        let found = self.explain_rows(Arc::clone(&table), Some(rows.clone()), true, pace).await?;
        let columns: Vec<_> = by_column(&self.features).map(|it| &it[0]).collect();
        let mut computed = Vec::new();
        for &feature in &columns {
            computed.push(if feature.formula.is_some() {
                Encoder::new(feature.clone()).formula_values(&table)?
            } else {
                Vec::new()
            });
        }
        let cell = |at: usize, row: usize| match (
            computed[at].get(row),
            table.position(&columns[at].name),
        ) {
            (Some(value), _) if !value.is_nan() => describe(Cell::Number(to_digits(*value))),
            (None, Some(position)) => {
                let column = &table.columns()[position];
                describe(
                    column
                        .written(row)
                        .filter(|_| !column.is_missing(row))
                        .map_or_else(|| column.cell(row), Cell::Text),
                )
            }
            _ => describe(Cell::Missing),
        };
        let (width, mut reasons) = (columns.len() + 1, Vec::new());
        for (&row, values) in rows.iter().zip(found.values.chunks(width * self.outputs())) {
            let (subject, effects) = self.effects_on(class, values, width);
            let keys: Vec<u32> = effects.iter().map(|it| !to_key(it.abs())).collect();
            let mut order =
                (0..keys.len() as u32).filter(|&at| effects[at as usize] != 0.0).collect();
            sort_rows(&mut order, &keys);
            let reason = |&at: &u32| {
                let (column, contribution) =
                    (columns[at as usize].name.clone(), effects[at as usize]);
                let verb = if contribution > 0.0 { "raises" } else { "lowers" };
                let text = format!(
                    "{column} is {}, which {verb} {subject}",
                    cell(at as usize, row as usize)
                );
                Reason { column, contribution, text }
            };
            reasons.push(order.iter().take(count).map(reason).collect());
            if reasons.len().is_multiple_of(1024) {
                pace.pause(0, 1).await;
            }
        }
        Ok(reasons)
    }

    /// What an output of a model with no classes is, in words.
    fn subject(&self, output: usize) -> String {
        let target = self.targets.get(output);
        let name = target.map(|it| it.name.as_str()).or(self.target.as_deref()).unwrap_or("value");
        match (self.objective, target.and_then(Feature::categories)) {
            (_, Some([_, label])) => format!("the chance that {name} is {label}"),
            (Objective::Cox, _) => "the risk".to_owned(),
            (Objective::FailureTime, _) => "the predicted time".to_owned(),
            (objective, _) if objective.is_ranking() => "the score".to_owned(),
            _ => format!("the predicted {name}"),
        }
    }

    /// What is explained, in words, and each column's effect on it. `values` are a row's SHAP values.
    fn effects_on(&self, class: Option<usize>, values: &[f32], width: usize) -> (String, Vec<f32>) {
        let of = |output: usize| &values[output * width..][..width - 1];
        let Some(classes) = &self.classes else {
            let output = class.unwrap_or(self.central_output());
            return (self.subject(output), of(output).to_vec());
        };
        let margins: Vec<f32> = values.chunks(width).map(|it| it.iter().sum()).collect();
        let class = class.unwrap_or_else(|| predicted_class(&margins, None));
        let subject = format!(
            "the chance that {} is {}",
            self.target.as_deref().unwrap_or("the class"),
            classes.label(class)
        );
        if margins.len() == 1 {
            return (subject, of(0).iter().map(|&it| if class == 0 { -it } else { it }).collect());
        }
        // A class gains only where its margin rises against those of its rivals, each as likely as it is.
        let rivals = || (0..margins.len()).filter(|&at| at != class);
        let top = rivals().map(|at| margins[at]).fold(f32::MIN, f32::max);
        let weights: Vec<f32> = margins.iter().map(|it| libm::expf((it - top).min(0.0))).collect();
        let total: f32 = rivals().map(|at| weights[at]).sum();
        let effect = |column: usize| {
            of(class)[column] - rivals().map(|at| weights[at] * of(at)[column]).sum::<f32>() / total
        };
        (subject, (0..width - 1).map(effect).collect())
    }
}

/// A quotient has more digits than anyone reads.
fn to_digits(value: f64) -> f64 {
    let scale =
        (0..8).map(|it| 10_u32.pow(it).into()).find(|scale: &f64| value.abs() * scale >= 1000.0);
    scale.map_or(widen(value as f32), |scale| (value * scale).round() / scale)
}

fn describe(cell: Cell) -> String {
    match cell {
        Cell::Missing => "missing".to_owned(),
        Cell::Number(number) => number.to_string(),
        Cell::Text(text) => match text.char_indices().nth(MAX_SHOWN_CHARACTERS) {
            Some((end, _)) => format!("{}…", &text[..end]),
            None => text.to_owned(),
        },
    }
}
