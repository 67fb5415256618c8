//! A log's decisions as the events that a bandit takes, with its hashes and the features' names.

use serde_json::{Map, Value, json};

use super::from_events::CHUNK_BYTES;
use super::{Log, Source};
use crate::bandit::Learner;
use crate::base::error::{Code, Error, Result};
use crate::base::task::Pace;
use crate::table::{Cell, Column, read_boolean, read_number};
use crate::vw::{Batch, Event, LogReader, ParseOptions, WarningCounter, parse_event};

const ROWS_PER_STEP: usize = 256;
/// How many of a column's cells show in which form a bandit knows it.
const MAX_CELLS_TRIED: usize = 200;

/// How an app may have passed a cell. A table's reader cannot tell the postcode `75001` from `"75001"`.
#[derive(Clone, Copy)]
enum Form {
    AsRead,
    Text,
    Number,
    Flag,
    /// `name=value`, as in VW's text.
    Joined,
}

pub struct EventReader<'a> {
    log: &'a Log,
    options: ParseOptions,
    /// Of a log from a table.
    columns: Vec<(&'a Column, Form)>,
}

impl<'a> EventReader<'a> {
    /// A table's events have these `columns`. Those of a file are as they were logged.
    pub fn new(
        log: &'a Log,
        learner: &Learner,
        columns: impl Iterator<Item = &'a Column>,
    ) -> Result<Self> {
        let has_action_lines = log.source.as_ref().map(|source| source.options.multiline);
        let suits = match learner.fixed_actions() {
            Some(count) => has_action_lines != Some(true) && count == log.actions.count(),
            None => has_action_lines != Some(false),
        };
        if !suits || !learner.config().is_bandit() {
            let message = "The learner is for another kind of log, or another number of actions. Use a bandit that suits this log.";
            return Err(Error::new(Code::WrongFormat, message));
        }
        let is_table = log.source.is_none();
        let columns = columns.filter(|_| is_table).map(|it| (it, known_form(log, it, learner)));
        let options = ParseOptions { keep_names: true, ..learner.event_options(is_table) };
        Ok(Self { log, options, columns: columns.collect() })
    }

    /// `visit` gets each decision's number and its event.
    pub async fn for_each(
        self,
        pace: &Pace,
        visit: impl FnMut(usize, &mut Event) -> Result<()>,
    ) -> Result<()> {
        match &self.log.source {
            Some(source) => self.read_source(source, pace, visit).await,
            None => self.read_rows(pace, visit).await,
        }
    }

    async fn read_source(
        self,
        source: &Source,
        pace: &Pace,
        mut visit: impl FnMut(usize, &mut Event) -> Result<()>,
    ) -> Result<()> {
        let ParseOptions { label, multiline, skip_bad, .. } = source.options;
        let mut reader =
            LogReader::new(ParseOptions { label, multiline, skip_bad, ..self.options });
        let (mut batch, mut decision, count) =
            (Batch::default(), 0, source.bytes.len().div_ceil(CHUNK_BYTES));
        for (index, chunk) in source.bytes.chunks(CHUNK_BYTES).enumerate() {
            reader.read(chunk, index + 1 == count, &mut batch)?;
            for event in batch.events_mut() {
                if source.lines.get(decision) == Some(&event.line) {
                    visit(decision, event)?;
                    decision += 1;
                }
            }
            pace.pause(index, count).await;
        }
        Ok(())
    }

    /// Each row becomes the event that an app would have made of it.
    async fn read_rows(
        self,
        pace: &Pace,
        mut visit: impl FnMut(usize, &mut Event) -> Result<()>,
    ) -> Result<()> {
        let Self { log, options, columns } = self;
        let actions: Value = (0..log.actions.count())
            .map(|action| json!({ "A": { "id": log.actions.label(action) } }))
            .collect();
        let actions =
            if options.multiline { format!(",\"_multi\":{actions}") } else { String::new() };
        let mut event = Event::default();
        for (decision, logged) in log.decisions.iter().enumerate() {
            let context: Map<String, Value> = columns
                .iter()
                .filter_map(|&(column, form)| member(column, logged.row as usize, form))
                .collect();
            let text = format!("{{\"U\":{}{actions}}}", Value::Object(context));
            parse_event(&text, &options, &mut event, &mut WarningCounter::default())?;
            visit(decision, &mut event)?;
            if decision % ROWS_PER_STEP == 0 {
                pace.pause(decision, log.decisions.len()).await;
            }
        }
        Ok(())
    }
}

/// The form in which the bandit knows the most of a column's cells.
fn known_form(log: &Log, column: &Column, learner: &Learner) -> Form {
    let options = ParseOptions { multiline: false, ..learner.event_options(true) };
    let mut event = Event::default();
    let mut count_known = |form: Form| {
        let sample = log.decisions.iter().step_by(log.decisions.len().div_ceil(MAX_CELLS_TRIED));
        let members = sample.filter_map(|it| member(column, it.row as usize, form));
        let is_known = |(name, value): &(String, Value)| {
            let text = json!({ "U": { name: value } }).to_string();
            parse_event(&text, &options, &mut event, &mut WarningCounter::default()).is_ok() && {
                let groups = event.examples().iter().flat_map(|line| line.groups());
                groups.flat_map(|it| &it.features).any(|it| learner.knows(it.hash))
            }
        };
        members.filter(is_known).count()
    };
    let mut best = (count_known(Form::AsRead), Form::AsRead);
    for form in [Form::Text, Form::Number, Form::Flag, Form::Joined] {
        // Slots are shared, so a few cells seem known in any form.
        let count = count_known(form);
        if count > 2 * best.0 {
            best = (count, form);
        }
    }
    best.1
}

fn member(column: &Column, row: usize, form: Form) -> Option<(String, Value)> {
    let cell = column.cell(row);
    let text = || match cell {
        Cell::Text(text) => text.to_owned(),
        Cell::Number(number) => number.to_string(),
        Cell::Missing => String::new(),
    };
    let mut name =
        format!("{}{}", if column.name.starts_with('_') { "." } else { "" }, column.name);
    let value = match (cell, form) {
        (Cell::Missing, _) | (Cell::Text("false"), Form::AsRead) => return None,
        (Cell::Text("true"), Form::AsRead) => true.into(),
        (_, Form::Joined) => {
            name = format!("{name}={}", text());
            true.into()
        }
        (Cell::Text(text), Form::Number) => read_number(text)?.into(),
        (Cell::Text(text), Form::Flag) => read_boolean(text)?.into(),
        (Cell::Number(number), Form::AsRead) if column.name != "id" => number.into(),
        (Cell::Number(number), Form::Number) => number.into(),
        _ => text().into(),
    };
    Some((name, value))
}
