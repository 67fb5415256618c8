//! Asking a bandit what it would do in each of a log's decisions. It learns nothing from them.

use serde_json::{Map, Value, json};

use super::chances::Chances;
use super::from_events::CHUNK_BYTES;
use super::log::{Log, Source};
use crate::bandit::{Learner, Trail};
use crate::error::{Code, Error, Result};
use crate::example::{Batch, Event, LogReader, Notes, ParseOptions, parse_event};
use crate::table::{Cell, Column};
use crate::task::Pace;

const ROWS_PER_STEP: usize = 256;

/// Also tells whether the bandit has learned from the log.
pub(super) async fn replay(
    log: &Log,
    learner: &mut Learner,
    pace: &Pace,
) -> Result<(Chances, bool)> {
    let has_action_lines = log.source.as_ref().map(|source| source.options.multiline);
    let suits = match learner.fixed_actions() {
        Some(count) => has_action_lines != Some(true) && count == log.actions.count(),
        None => has_action_lines != Some(false),
    };
    if !suits {
        let message = "The bandit is for another kind of log, or another number of actions. Evaluate one that learned from a log like this.";
        return Err(Error::new(Code::WrongFormat, message));
    }
    let mut chances = vec![0.0; log.offers.len()];
    match &log.source {
        Some(source) => replay_events(log, source, learner, &mut chances, pace).await?,
        None => replay_rows(log, learner, &mut chances, pace).await?,
    }
    let mut trail = Trail::default();
    let has_seen_it = log.decisions.iter().any(|it| {
        let cost = -(log.measure.sign() as f32) * it.outcome;
        trail.add((it.taken - it.first_offer) as usize, cost, it.probability as f32);
        trail == learner.trail
    });
    Ok((Chances::Each(chances), has_seen_it))
}

fn ask(
    log: &Log,
    decision: usize,
    learner: &mut Learner,
    event: &Event,
    chances: &mut [f64],
) -> Result<()> {
    learner.process(event, false)?;
    let (found, offers) = (learner.prediction(), log.offers_of(decision));
    let total: f64 = found.iter().map(|&chance| f64::from(chance)).sum();
    for offer in offers.clone() {
        let position = if learner.fixed_actions().is_some() {
            log.offers[offer] as usize
        } else {
            offer - offers.start
        };
        chances[offer] = found.get(position).map_or(0.0, |&chance| f64::from(chance) / total);
    }
    Ok(())
}

async fn replay_events(
    log: &Log,
    source: &Source,
    learner: &mut Learner,
    chances: &mut [f64],
    pace: &Pace,
) -> Result<()> {
    let ParseOptions { label, multiline, skip_bad, .. } = source.options;
    let mut reader =
        LogReader::new(ParseOptions { label, multiline, skip_bad, ..learner.event_options(false) });
    let (mut batch, mut decision, count) =
        (Batch::default(), 0, source.bytes.len().div_ceil(CHUNK_BYTES));
    for (index, chunk) in source.bytes.chunks(CHUNK_BYTES).enumerate() {
        reader.read(chunk, index + 1 == count, &mut batch)?;
        for event in batch.events() {
            if source.lines.get(decision) == Some(&event.line) {
                ask(log, decision, learner, event, chances)?;
                decision += 1;
            }
        }
        pace.pause(index, count).await;
    }
    Ok(())
}

/// Each row becomes the event that an app would have made of it.
async fn replay_rows(
    log: &Log,
    learner: &mut Learner,
    chances: &mut [f64],
    pace: &Pace,
) -> Result<()> {
    let (options, mut event) = (learner.event_options(true), Event::default());
    let actions: Value = (0..log.actions.count())
        .map(|action| json!({ "A": { "id": log.actions.label(action) } }))
        .collect();
    let actions = if learner.fixed_actions().is_some() {
        String::new()
    } else {
        format!(",\"_multi\":{actions}")
    };
    for (decision, logged) in log.decisions.iter().enumerate() {
        let context: Map<String, Value> = log
            .context_columns()
            .chain(log.withheld_columns())
            .filter_map(|column| member(column, logged.row as usize))
            .collect();
        parse_event(
            &format!("{{\"U\":{}{actions}}}", Value::Object(context)),
            &options,
            &mut event,
            &mut Notes::default(),
        )?;
        ask(log, decision, learner, &event, chances)?;
        if decision % ROWS_PER_STEP == 0 {
            pace.pause(decision, log.decisions.len()).await;
        }
    }
    Ok(())
}

fn member(column: &Column, row: usize) -> Option<(String, Value)> {
    let value = match column.cell(row) {
        Cell::Missing | Cell::Text("false") => return None,
        Cell::Text("true") => true.into(),
        Cell::Text(text) => text.into(),
        Cell::Number(number) if column.name == "id" => number.to_string().into(),
        Cell::Number(number) => number.into(),
    };
    Some((format!("{}{}", if column.name.starts_with('_') { "." } else { "" }, column.name), value))
}
