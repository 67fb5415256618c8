//! Tells the formats apart by a log's first line, and refuses files that are no log.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::Format;
use super::context::error_at;
use super::json::CHECKPOINT;
use super::lines::trim_start;
use super::parse::not_text;
use crate::base::error::{Code, Error, Result};
use crate::base::text::FAULT;

/// `given` is checked against the content, and decides between JSON and DSJSON.
pub(super) fn format_of_log(first: &str, given: Option<Format>, line: usize) -> Result<Format> {
    let first = trim_start(first);
    let has_bar = first.contains('|');
    let is_json = first.starts_with('{');
    let other = match first.trim_end() {
        _ if first.contains(FAULT) && !has_bar && !is_json => {
            return Err(not_text(line));
        }
        _ if first.starts_with(CHECKPOINT) && given.is_none_or(|it| it == Format::Dsjson) => {
            return Ok(Format::Dsjson);
        }
        "{" => "JSON that is spread over lines. Write each event on one line",
        _ if first.starts_with('[') && (!has_bar || first.contains('{')) => {
            "a JSON array. Write one object on each line, with no brackets or commas around them"
        }
        _ if first.starts_with('<') && !has_bar => "a web page or XML. Check where it came from",
        _ if !has_bar && ["#", "//", "```"].into_iter().any(|mark| first.starts_with(mark)) => {
            "a comment or a code fence. Remove the lines that are not events"
        }
        first if !is_json && is_table_row(first) => {
            "a table, such as CSV. Read it with readTable, or write lines like \"1 | a b:2\""
        }
        _ => return format_of_event(first, given, line),
    };
    Err(error_at(line, Code::WrongFormat, format_args!("this is not a log but {other}.")))
}

pub(super) fn format_of_event(text: &str, given: Option<Format>, line: usize) -> Result<Format> {
    let is_json = text.strip_prefix('{').is_some_and(|rest| {
        // A tag may start with a brace too.
        rest.trim_start().starts_with(['"', '}']) || !rest.contains('|')
    });
    match given {
        Some(format @ (Format::Json | Format::Dsjson)) if is_json => Ok(format),
        None | Some(Format::Text) if !is_json => Ok(Format::Text),
        None => Ok(json_dialect(text)),
        Some(given) => {
            let found = if is_json { json_dialect(text) } else { Format::Text };
            Err(contradiction(given, found, line))
        }
    }
}

fn contradiction(given: Format, found: Format, line: usize) -> Error {
    let (given, found) = (given.description(), found.description());
    let problem = format_args!(
        "the options ask for {given}, but this is {found}. Leave the format out, and it is \
         recognised."
    );
    error_at(line, Code::WrongFormat, problem)
}

fn is_table_row(line: &str) -> bool {
    match line.matches('|').count() {
        0 => line.contains([',', ';', '\t']),
        1 => false,
        _ => !line.contains([' ', '\t']),
    }
}

/// The members that mark a DSJSON record: a decision, or an outcome that came without one.
#[derive(Deserialize)]
struct Marks {
    c: Option<BTreeMap<String, IgnoredAny>>,
    a: Option<IgnoredAny>,
    #[serde(rename = "EventId")]
    id: Option<IgnoredAny>,
    #[serde(rename = "ActionTaken", alias = "RewardValue")]
    outcome: Option<IgnoredAny>,
}

fn json_dialect(text: &str) -> Format {
    let has = |key: &str| memchr::memmem::find(text.as_bytes(), key.as_bytes()).is_some();
    let is_dsjson = (has("\"c\"") || has("\"EventId\""))
        && match serde_json::from_str::<Marks>(text) {
            Ok(Marks { c: Some(context), id, a, .. }) => {
                context.contains_key("_multi") || (id.is_some() && a.is_some())
            }
            Ok(marks) => marks.id.and(marks.outcome).is_some(),
            Err(error) => !error.is_data() && (has("\"_label_cost\"") || has("\"EventId\"")),
        };
    if is_dsjson { Format::Dsjson } else { Format::Json }
}
