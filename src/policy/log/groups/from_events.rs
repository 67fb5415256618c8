//! The users of a log of events. They may be named by a feature of the context (`user=ann` or
//! `user:17`), by a namespace with one feature in each event (`|user ann`), by the tag, or by any
//! field of the JSON.

use std::collections::BTreeMap;

use super::detect::{Detector, PropensitySource};
use super::json_field::read_field;
use super::levels::Levels;
use super::{Choice, GroupOption, apply};
use crate::base::error::{Code, Error, Place, Result, closest, quote};
use crate::base::task::Pace;
use crate::policy::log::event_features::{Entries, FeatureStore};
use crate::policy::log::{Log, event_features};
use crate::table::{Column, MIN_INEXACT_WHOLE, MISSING_CODE, Values};

/// What `group` calls an event's tag.
pub const TAG: &str = "_tag";

/// Where each user's name is a feature of its own, returns how many of those have no column.
pub async fn group_events(
    log: &mut Log,
    option: &GroupOption,
    features: &FeatureStore,
    tags: &FeatureStore,
    pace: &Pace,
) -> Result<usize> {
    if matches!(option, GroupOption::Off) {
        return Ok(0);
    }
    let mut families: BTreeMap<&str, Vec<&Entries>> = BTreeMap::new();
    for (name, entries) in features.entries().chain(tags.entries()) {
        family(name).into_iter().for_each(|it| families.entry(it).or_default().push(entries));
    }
    let choice = match option {
        GroupOption::Named(name) => Some(read_named(log, name, features, &families, pace).await?),
        _ => detect(log, features, &families, pace).await,
    };
    let Some(choice) = choice else { return Ok(0) };
    let name = choice.name.clone();
    let is_column = log.contexts.position(&name).is_some();
    let members = families.get(name.as_str()).filter(|_| !is_column && name != TAG);
    let is_member = |column: &str| members.is_some() && family(column) == Some(&name);
    let kept = log.context_columns().filter(|it| is_member(&it.name)).count();
    apply(log, choice, true, |column| column == name || is_member(column));
    Ok(members.map_or(0, |it| it.len() - kept))
}

/// Also `user` for `user_17`.
fn family(feature: &str) -> Option<&str> {
    let stem = feature.trim_end_matches(|it: char| it.is_ascii_digit());
    let numbered =
        Some(stem.trim_end_matches(['_', '-'])).filter(|it| stem != feature && !it.is_empty());
    event_features::family(feature).or(numbered)
}

async fn detect(
    log: &Log,
    features: &FeatureStore,
    families: &BTreeMap<&str, Vec<&Entries>>,
    pace: &Pace,
) -> Option<Choice> {
    let rows = log.decisions.len();
    let mut detector = Detector::new(log, &log.columns, PropensitySource::Logged);
    let read = |column: &Column| match column.values {
        Values::Labels { .. } => Levels::of_column(log, column),
        _ => read_numbers(features, &column.name, rows),
    };
    detector.consider_columns(read, pace).await;
    for column in log.context_columns().filter(|it| matches!(it.values, Values::Numbers(_))) {
        let is_long = |number: &f32| number.abs() >= MIN_INEXACT_WHOLE;
        if let Some(source) = log.source.as_ref().filter(|_| column.floats().iter().any(is_long))
            && read(column).have_merged()
        {
            detector.consider(&column.name, read_field(source, &column.name, pace).await);
        }
    }
    for (name, members) in families {
        let is_common = 10 * members.iter().map(|it| it.len()).sum::<usize>() >= rows;
        if is_common
            && log.contexts.position(name).is_none()
            && let Ok(levels) = read_family(members, rows)
        {
            detector.consider(name, levels);
            pace.pause(0, 1).await;
        }
    }
    detector.finish()
}

async fn read_named(
    log: &Log,
    name: &str,
    features: &FeatureStore,
    families: &BTreeMap<&str, Vec<&Entries>>,
    pace: &Pace,
) -> Result<Choice> {
    let (rows, quoted) = (log.decisions.len(), quote(name));
    let source = log.source.as_ref().expect("a log of events has its text");
    let refuse = |code, message: String| Error::new(code, message).in_column(name);
    let choose = |levels| Ok(Choice { name: name.to_owned(), levels, reason: None });
    // The JSON itself has every digit of a long number, and every name of a very large log.
    let field = read_field(source, name, pace).await;
    if field.count > 0 {
        return choose(field);
    }
    let numbers = read_numbers(features, name, rows);
    match families.get(name) {
        Some(members) => choose(read_family(members, rows).map_err(|row| {
            let line = source.lines[row];
            let message = format!(
                "Line {line}: the group {quoted} has several features, or one with a value, so it \
                 does not name one user. Name a single feature, as in \"{name}.id\"."
            );
            refuse(Code::BadValue, message).at(Place::Line(line))
        })?),
        None if numbers.have_merged() => {
            let message = format!(
                "The group {quoted} has numbers too long for 32-bit floats, which merge users. Log \
                 it as a category, with \"=\" in place of \":\"."
            );
            Err(refuse(Code::AmbiguousInput, message))
        }
        None if numbers.count > 0 => choose(numbers),
        None => {
            let columns = log.context_columns().map(|it| it.name.as_str());
            let advice = match closest(name, columns.chain(families.keys().copied())) {
                Some(close) => format!("Did you mean {}?", quote(close)),
                None => format!(
                    "Name a feature or a namespace of the context, a field of the JSON, or \"{TAG}\"."
                ),
            };
            Err(refuse(Code::UnknownColumn, format!("No event has the group {quoted}. {advice}")))
        }
    }
}

/// The error is the first event that has two members, or one that is no plain flag.
fn read_family(members: &[&Entries], rows: usize) -> std::result::Result<Levels, usize> {
    let (mut codes, mut first_bad) = (vec![MISSING_CODE; rows], usize::MAX);
    for (entries, code) in members.iter().zip(0..) {
        for &(row, value) in entries.iter() {
            let earlier = std::mem::replace(&mut codes[row as usize], code);
            if value != 1.0 || ![MISSING_CODE, code].contains(&earlier) {
                first_bad = first_bad.min(row as usize);
            }
        }
    }
    if first_bad < rows { Err(first_bad) } else { Ok(Levels::of_codes(codes)) }
}

/// Unlike a column, this tells user 0 from an event with no user.
fn read_numbers(features: &FeatureStore, name: &str, rows: usize) -> Levels {
    let mut numbers = vec![f32::NAN; rows];
    features.mentions(name).for_each(|(row, value)| numbers[row as usize] = value);
    Levels::of_numbers(numbers.into_iter())
}
