//! Asking a bandit what it would do in each of a log's decisions. It learns nothing from them.

use serde_json::{Map, Value, json};

use super::mismatch::FeatureSurvey;
use super::propensities::Propensities;
use crate::bandit::{LabelDigest, Learner};
use crate::base::error::{Code, Error, Result};
use crate::base::task::Pace;
use crate::policy::log::from_events::CHUNK_BYTES;
use crate::policy::log::{Log, Source};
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

/// What the bandit would do in each offer, and what its events were like.
struct Answers {
    probabilities: Vec<f64>,
    survey: FeatureSurvey,
}

/// Also tells whether the bandit has learned from the log.
pub(crate) async fn replay(
    log: &Log,
    learner: &mut Learner,
    pace: &Pace,
) -> Result<(Propensities, bool)> {
    let has_action_lines = log.source.as_ref().map(|source| source.options.multiline);
    let suits = match learner.fixed_actions() {
        Some(count) => has_action_lines != Some(true) && count == log.actions.count(),
        None => has_action_lines != Some(false),
    };
    if !suits {
        let message = "The bandit is for another kind of log, or another number of actions. Evaluate one that learned from a log like this.";
        return Err(Error::new(Code::WrongFormat, message));
    }
    let survey = FeatureSurvey::new(log.decisions.len());
    let mut answers = Answers { probabilities: vec![0.0; log.offers.len()], survey };
    match &log.source {
        Some(source) => replay_events(log, source, learner, &mut answers, pace).await?,
        None => replay_rows(log, learner, &mut answers, pace).await?,
    }
    let mut trail = LabelDigest::default();
    let has_seen_it = log.decisions.iter().any(|it| {
        let cost = -(log.measure.sign() as f32) * it.outcome;
        trail.add((it.taken - it.first_offer) as usize, cost, it.probability as f32);
        trail == learner.label_digest
    });
    let probabilities = match answers.survey.finish(learner) {
        Some(warning) => Propensities::Mismatched(answers.probabilities, warning),
        None => Propensities::Each(answers.probabilities),
    };
    Ok((probabilities, has_seen_it))
}

fn ask(
    log: &Log,
    decision: usize,
    learner: &mut Learner,
    event: &Event,
    Answers { probabilities, survey }: &mut Answers,
) -> Result<()> {
    learner.process(event, false)?;
    let (found, offers) = (learner.prediction(), log.offers_of(decision));
    survey.add(decision, log.decisions[decision].taken as usize - offers.start, event, learner);
    let total: f64 = found.iter().map(|&chance| f64::from(chance)).sum();
    for offer in offers.clone() {
        let position = if learner.fixed_actions().is_some() {
            log.offers[offer] as usize
        } else {
            offer - offers.start
        };
        probabilities[offer] = found.get(position).map_or(0.0, |&chance| f64::from(chance) / total);
    }
    Ok(())
}

async fn replay_events(
    log: &Log,
    source: &Source,
    learner: &mut Learner,
    answers: &mut Answers,
    pace: &Pace,
) -> Result<()> {
    let ParseOptions { label, multiline, skip_bad, .. } = source.options;
    let mut reader = LogReader::new(ParseOptions {
        label,
        multiline,
        skip_bad,
        keep_names: true,
        ..learner.event_options(false)
    });
    let (mut batch, mut decision, count) =
        (Batch::default(), 0, source.bytes.len().div_ceil(CHUNK_BYTES));
    for (index, chunk) in source.bytes.chunks(CHUNK_BYTES).enumerate() {
        reader.read(chunk, index + 1 == count, &mut batch)?;
        for event in batch.events() {
            if source.lines.get(decision) == Some(&event.line) {
                ask(log, decision, learner, event, answers)?;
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
    answers: &mut Answers,
    pace: &Pace,
) -> Result<()> {
    let options = ParseOptions { keep_names: true, ..learner.event_options(true) };
    let mut event = Event::default();
    let columns: Vec<(&Column, Form)> = (log.context_columns().chain(log.withheld_columns()))
        .map(|column| (column, known_form(log, column, learner)))
        .collect();
    let actions: Value = (0..log.actions.count())
        .map(|action| json!({ "A": { "id": log.actions.label(action) } }))
        .collect();
    let actions = if learner.fixed_actions().is_some() {
        String::new()
    } else {
        format!(",\"_multi\":{actions}")
    };
    for (decision, logged) in log.decisions.iter().enumerate() {
        let context: Map<String, Value> = columns
            .iter()
            .filter_map(|&(column, form)| member(column, logged.row as usize, form))
            .collect();
        parse_event(
            &format!("{{\"U\":{}{actions}}}", Value::Object(context)),
            &options,
            &mut event,
            &mut WarningCounter::default(),
        )?;
        ask(log, decision, learner, &event, answers)?;
        if decision % ROWS_PER_STEP == 0 {
            pace.pause(decision, log.decisions.len()).await;
        }
    }
    Ok(())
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
