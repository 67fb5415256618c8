//! The users of a log from a table.

use super::detect::{Detector, PropensitySource};
use super::levels::Levels;
use super::name_hints::{Hint, hint};
use super::{Choice, GroupOption, apply};
use crate::base::error::{Code, Diagnostic, Error, Result, Warning, WarningCode, quote};
use crate::base::task::Pace;
use crate::policy::log::Log;
use crate::table::Column;

/// `roles` are the columns of the action, the outcome and any probability. An ignored column may
/// name the users: leaving it out does not make their rows independent.
pub async fn group_table(
    log: &mut Log,
    option: &GroupOption,
    roles: &[usize],
    propensities: PropensitySource,
    pace: &Pace,
) -> Result<()> {
    let choice = match option {
        GroupOption::Off => None,
        GroupOption::Named(name) => Some(read_named(log, name, roles)?),
        GroupOption::Detect => {
            let all = 0..log.contexts.columns().len();
            let columns: Vec<usize> = all.filter(|at| !roles.contains(at)).collect();
            let mut detector = Detector::new(log, &columns, propensities);
            detector.consider_columns(|column| Levels::of_column(log, column), pace).await;
            let choice = detector.finish();
            let is_suspect = |column: &&Column| match &choice {
                Some(choice) => choice.name == column.name,
                None => hint(&column.name) >= Hint::Entity,
            };
            let suspects = columns.iter().map(|&at| &log.contexts.columns()[at]).filter(is_suspect);
            let merged =
                suspects.filter_map(|it| explain_merging(log, it, WarningCode::MergedUsers));
            let merged: Vec<Warning> = merged.collect();
            log.warnings.extend(merged);
            choice
        }
    };
    if let Some(choice) = choice {
        let name = choice.name.clone();
        apply(log, choice, propensities == PropensitySource::Logged, |column| column == name);
    }
    Ok(())
}

fn read_named(log: &Log, name: &str, roles: &[usize]) -> Result<Choice> {
    let position = log.contexts.require(name, "group")?;
    let column = &log.contexts.columns()[position];
    let refuse = |code, message: String| Err(Error::new(code, message).in_column(name));
    if roles.contains(&position) {
        let message = format!(
            "The group column {} is also the action, the outcome or the probability. Set group to \
             the column that names each row's user.",
            quote(name)
        );
        return refuse(Code::BadParameter, message);
    }
    if let Some(merging) = explain_merging(log, column, Code::AmbiguousInput) {
        return Err(merging.into());
    }
    let levels = Levels::of_column(log, column);
    if levels.count == 0 {
        let message = format!("The group column {} is missing in every row.", quote(name));
        return refuse(Code::BadValue, message);
    }
    Ok(Choice { name: name.to_owned(), levels, reason: None })
}

fn explain_merging<Kind>(log: &Log, column: &Column, code: Kind) -> Option<Diagnostic<Kind>> {
    (column.has_lost_digits() && Levels::of_column(log, column).have_merged()).then(|| {
        let name = quote(&column.name);
        let finding = format!(
            "Column {name} was read as numbers, which lost the digits that tell one user from another."
        );
        let advice = format!("To count users by it, read it with types: {{ {name}: 'text' }}.");
        Diagnostic::new(code, finding).in_column(&column.name).advising("types=text", &advice)
    })
}
