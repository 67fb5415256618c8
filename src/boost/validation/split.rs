//! The split that a user asks for, and how a split is told to them.

use super::names::plural_noun;
use super::{Keyed, Structure};
use crate::base::error::{Code, Error, Result, quote};
use crate::boost::labelled::Examples;
use crate::boost::{Labelled, TrainOptions};
use crate::model::assessment::{Split, SplitKind};
use crate::table::{Column, ColumnType};

/// Which parts of a structure the user decided.
#[derive(Clone, Copy)]
pub struct Origin {
    groups_are_given: bool,
    time_is_given: bool,
    /// Whether the groups, and not the time, name a split that has both.
    pub groups_lead: bool,
}

impl Origin {
    pub fn of(options: &TrainOptions) -> Self {
        let (groups_are_given, time_is_given) = (options.group.is_some(), options.time.is_some());
        Self { groups_are_given, time_is_given, groups_lead: groups_are_given && !time_is_given }
    }
}

impl Structure {
    /// Of the columns that the options name.
    pub fn named(input: &Labelled, rows: &[u32], options: &TrainOptions) -> Result<Self> {
        let column =
            |name: &str, option| input.table.require(name, option).map(|at| input.whole_column(at));
        let groups = |name: &String| Ok(Keyed::groups(&*column(name, "group")?, rows));
        let time = |name: &String| {
            let column = column(name, "time")?;
            if is_ordered(&column) {
                return Ok(Keyed::time(&column, rows));
            }
            let message = format!(
                "The time column {} holds labels, which have no order. Give one of dates or numbers.",
                quote(name)
            );
            Err(Error::new(Code::BadParameter, message).in_column(name))
        };
        Ok(Self {
            groups: options.group.iter().flatten().map(groups).collect::<Result<_>>()?,
            time: options.time.iter().flatten().next().map(time).transpose()?,
            ..Self::default()
        })
    }

    /// The error for a structure that leaves no fold with rows on both sides.
    pub fn unsplittable(&self) -> Error {
        let all = || self.groups.iter().chain(&self.time);
        let names: Vec<String> = all().map(|it| quote(&it.column)).collect();
        let message = format!(
            "The rows cannot be split by {}: too few different values are left for both training \
             and scoring.",
            names.join(" and ")
        );
        let advice = "Choose other columns, or set group or time to false.";
        let error =
            Error::new(Code::BadParameter, message).advising("group=false time=false", advice);
        all().min_by_key(|it| it.count()).map_or(error.clone(), |it| error.in_column(&it.column))
    }
}

impl Split {
    pub fn of(structure: &Structure, origin: Origin) -> Self {
        let groups: Vec<String> = structure.groups.iter().map(|it| it.column.clone()).collect();
        let time = structure.time.as_ref().map(|it| it.column.clone());
        let (kind, column) = match (groups.first(), &time) {
            (Some(group), _) if time.is_none() || origin.groups_lead => {
                (SplitKind::Group, Some(group.clone()))
            }
            (_, Some(time)) => (SplitKind::Time, Some(time.clone())),
            _ => (SplitKind::Random, None),
        };
        let mut reasons: Vec<String> = groups.iter().map(|it| group_reason(it, origin)).collect();
        reasons.extend(time.iter().map(|it| time_reason(it, origin)));
        if kind == SplitKind::Random {
            let searched = match (origin.groups_are_given, origin.time_is_given) {
                (true, true) => "you asked",
                (true, false) => "no column's order makes that flatter the model",
                (false, true) => "no column's repeats make that flatter the model",
                (false, false) => "no column's repeats or order make that flatter the model",
            };
            reasons.push(format!("Rows were split at random, as {searched}."));
            reasons.extend(
                structure.copies.as_ref().map(|_| "Copies of a row stayed together.".into()),
            );
        }
        Self { kind, column, groups, time, reason: reasons.join(" ") }
    }

    /// The user's own rows or folds. Intervals still count the structure's groups and time.
    pub fn given(structure: &Structure, reason: &str) -> Self {
        Self {
            groups: structure.groups.iter().map(|it| it.column.clone()).collect(),
            time: structure.time.as_ref().map(|it| it.column.clone()),
            reason: reason.to_owned(),
            ..Self::default()
        }
    }

    /// Its groups and time in another table that has those columns, unless the options name others.
    pub fn find_in(&self, examples: &Examples, options: &TrainOptions) -> Result<Structure> {
        let input = &examples.input;
        let has = |name: &&String| input.table.position(name).is_some();
        let is_ordered = |name: &&String| {
            input.table.position(name).is_some_and(|at| is_ordered(&input.whole_column(at)))
        };
        let groups = || self.groups.iter().filter(has).cloned().collect();
        let time = || self.time.iter().filter(is_ordered).cloned().collect();
        let named = TrainOptions {
            group: Some(options.group.clone().unwrap_or_else(groups)),
            time: Some(options.time.clone().unwrap_or_else(time)),
            ..TrainOptions::default()
        };
        Structure::named(&examples.input, &examples.rows, &named)
    }

    /// Words to follow a score on this split.
    pub fn description(&self) -> String {
        match (self.kind, self.nouns(), &self.time) {
            (SplitKind::Given, ..) => "on the rows that you chose".to_owned(),
            (_, Some(nouns), Some(_)) => format!("on later rows of {nouns} it has not seen"),
            (_, Some(nouns), None) => format!("on {nouns} it has not seen"),
            (_, None, Some(_)) => "on rows later than any it has seen".to_owned(),
            (_, None, None) => "on rows it has not seen".to_owned(),
        }
    }

    /// Words to follow the score on a random split that stands beside this one.
    pub fn random_description(&self) -> String {
        match (self.nouns(), &self.time) {
            (Some(nouns), Some(_)) => format!("on {nouns} and times it knows"),
            (Some(nouns), None) => format!("on {nouns} it knows"),
            (None, _) => "on rows from times it knows".to_owned(),
        }
    }

    fn nouns(&self) -> Option<String> {
        self.groups.iter().map(|it| plural_noun(it)).reduce(|a, b| format!("{a} and {b}"))
    }
}

fn is_ordered(column: &Column) -> bool {
    matches!(column.kind, ColumnType::Number | ColumnType::Date) || column.has_periods()
}

fn group_reason(column: &str, origin: Origin) -> String {
    let why = match origin.groups_are_given {
        true => "you asked",
        false => "they are so alike that a random split would flatter the model",
    };
    format!("Rows with the same {} stayed together, as {why}.", quote(column))
}

fn time_reason(column: &str, origin: Origin) -> String {
    let why = match origin.time_is_given {
        true => "you asked",
        false => "the target drifts along it and a random split would flatter the model",
    };
    format!("Only rows with a later {} than training's were scored, as {why}.", quote(column))
}
