//! The tasks that read more of a table than one target: ranking, survival, several targets and offsets.

mod feature_union;
mod offset;
mod ranking;
mod roles;
mod several_targets;
mod survival;
mod survival_curve;

pub use roles::{choose_target, settle_roles};
pub use several_targets::{each_target, mean_metrics, train_each_target, without_repeats};
pub use survival_curve::survival_curve;

use super::problem::Problem;
use super::row_info::RowInfo;
use super::validation::Survey;
use super::{Labelled, TrainOptions};
use crate::base::error::{Code, Error, Result, Warning, quote};
use crate::model::{Encoder, Feature};
use crate::table::Table;

/// For every row of the table. `labels` are NaN where a row has no target, and may be corrected.
pub fn read_rows(
    input: &Labelled,
    options: &TrainOptions,
    labels: &mut [f32],
    warnings: &mut Vec<Warning>,
) -> Result<RowInfo> {
    let mut info = RowInfo::default();
    match options.params.objective {
        Some(it) if it.is_survival() => {
            info.uppers = survival::read_uppers(input, options, labels, warnings)?
        }
        Some(it) if it.is_ranking() => {
            info.queries = ranking::read_queries(input, options, labels)?
        }
        _ => {}
    }
    if let Some(feature) = &options.read.offset {
        info.offsets = offset::read_offsets(input, feature, labels)?;
    }
    if options.has_callbacks() {
        info.rows = (0..labels.len() as u32).collect();
    }
    Ok(info)
}

pub fn review_survey(problem: &Problem, survey: &mut Survey) {
    match problem.target.objective {
        it if it.is_ranking() => ranking::keep_queries_whole(survey, &problem.options),
        it if it.is_survival() => survival::find_leaks(problem, survey),
        _ => {}
    }
}

/// A column that the table has is taken as it is, even if the model could work it out.
fn read_column(feature: &Feature, table: &Table) -> Result<Vec<f32>> {
    let formula = feature.formula.clone().filter(|_| table.position(&feature.name).is_none());
    Encoder::new(Feature { formula, ..feature.clone() }).read_all(table)
}

/// `role` is what the column is to the task, and `problem` ends the sentence.
fn bad_cell(table: &Table, row: usize, (role, name): (&str, &str), problem: &str) -> Error {
    let place = table.place(row);
    let message = format!("At {place}, the {role} {} {problem}", quote(name));
    Error::new(Code::BadValue, message).in_column(name).at(place)
}
