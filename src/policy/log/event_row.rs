//! One line of an event as a policy's cells, by the names that its log gave to features.
//!
//! The JavaScript that a tree exports follows the same rules.

use std::collections::BTreeSet;

use super::event_features::{features, split_level, write_name};
use crate::base::error::{Code, Error, Result, closest, quote};
use crate::table::widen;
use crate::vw::Example;

pub(crate) struct EventRow(Vec<(String, f32)>);

/// The ways in which VW's text format may have had to spell a value, after the value itself.
pub(crate) fn spellings(text: &str) -> [String; 2] {
    let other = match text {
        "1" => "true".to_owned(),
        "0" => "false".to_owned(),
        _ => text.replace([' ', '\t', ':', '|'], "_"),
    };
    [text.to_owned(), other]
}

fn column_of(name: &str) -> &str {
    split_level(name).map_or(name, |parts| parts.0)
}

impl EventRow {
    pub fn new(line: &Example) -> Self {
        let named = features(line).map(|(feature, value)| {
            let mut name = String::new();
            write_name(&mut name, feature);
            (name, value)
        });
        Self(named.collect())
    }

    /// An absent feature is 0, and a repeated one adds up.
    pub fn number(&self, column: &str) -> f64 {
        let wanted = split_level(column);
        let term = |(name, value): &(String, f32)| match (split_level(name), wanted) {
            (Some((own, text)), None) if own == column => {
                fast_float2::parse(text.trim()).ok().filter(|number: &f32| number.is_finite())
            }
            (Some((own, text)), Some((column, level))) => {
                (own == column && spellings(text).iter().any(|it| it == level)).then_some(*value)
            }
            _ => (name == column).then_some(*value),
        };
        self.0.iter().filter_map(term).sum::<f32>().clamp(f32::MIN, f32::MAX).into()
    }

    pub fn label(&self, column: &str, levels: &BTreeSet<String>) -> Option<String> {
        let known = |text: &str| spellings(text).into_iter().find(|it| levels.contains(it));
        self.0.iter().filter(|it| column_of(&it.0) == column).find_map(|(name, value)| {
            let (text, may_be_zero) = match split_level(name) {
                Some((_, level)) => (level.to_owned(), false),
                None => (widen(*value).to_string(), true),
            };
            match *value == 0.0 {
                true => known(&text).filter(|_| may_be_zero),
                false => known(&text).or(Some(text)),
            }
        })
    }

    /// Any feature may be absent, so a context is refused only if it has a slip for one of the
    /// `used` columns, or nothing at all that the log had.
    pub fn check(&self, used: &[&str], logged: &BTreeSet<String>) -> Result<()> {
        let is_logged = |name: &str| logged.contains(name) || logged.contains(column_of(name));
        let is_absent =
            |column: &&str| self.0.iter().all(|it| column_of(&it.0) != column_of(column));
        let absent: Vec<&str> = used.iter().copied().filter(is_absent).collect();
        let mut is_familiar = absent.len() < used.len() || self.0.iter().any(|it| is_logged(&it.0));
        let mut stranger = None;
        for (name, value) in self.0.iter().filter(|it| it.1 != 0.0 && !is_logged(&it.0)) {
            let stray = column_of(name);
            // New tags turn up all the time, and may well look like old ones.
            let is_tag = *value == 1.0 && stray == name;
            let is_alike = |column: &&str| {
                let digits = |text: &str| text.replace(|it: char| !it.is_ascii_digit(), "");
                !is_tag
                    && (column.eq_ignore_ascii_case(stray)
                        || (column.len() > 3 && digits(column) == digits(stray)))
            };
            let is_nested_otherwise = |column: &&str| {
                let is_inside =
                    |long: &str, short: &str| long.split_once('.').is_some_and(|it| it.1 == short);
                !is_tag && (is_inside(stray, column) || is_inside(column, stray))
            };
            let meant = closest(stray, absent.iter().copied().filter(is_alike));
            if let Some(column) = meant.or(absent.iter().copied().find(is_nested_otherwise)) {
                return Err(lacks(stray, column));
            }
            let namespace = stray.find('.').map(|dot| &stray[..=dot]).filter(|_| is_tag);
            is_familiar |=
                namespace.is_some_and(|it| logged.iter().any(|name| name.starts_with(it)));
            stranger.get_or_insert(stray);
        }
        match (stranger, absent.first()) {
            (Some(stray), Some(column)) if !is_familiar => Err(lacks(stray, column)),
            _ => Ok(()),
        }
    }
}

fn lacks(stray: &str, column: &str) -> Error {
    let message = format!(
        "The context has {}, which the log did not, and lacks the policy's column {}. Pass it in the shape that was logged.",
        quote(stray),
        quote(column)
    );
    Error::new(Code::MissingColumn, message).in_column(column)
}

/// Each logged column, and for `colour=red` also `colour`.
pub(crate) fn logged_names(columns: &[String]) -> BTreeSet<String> {
    columns.iter().flat_map(|name| [name.clone(), column_of(name).to_owned()]).collect()
}
