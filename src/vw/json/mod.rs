//! VW's JSON and DSJSON, read straight into an event with no tree in between.

mod flat;
mod labels;
mod members;
mod visit;

use serde::de::DeserializeSeed;

use super::context::Context;
use super::hash::Namespace;
use super::label_text::needs_multiline;
use super::{Event, Format};
use crate::base::error::{Code, Error, Result, WarningCode};
pub use flat::FlatEvent;
use labels::LabelFields;
use visit::{Role, Visit};

/// How a line of a DSJSON log starts that only marks a place.
pub(super) const CHECKPOINT: &str = "[CHECKPOINT";

/// What belongs to the example that is being read.
#[derive(Default)]
struct Current {
    index: usize,
    label: LabelFields,
    /// How many groups have their final place. VW orders them by where their objects end.
    placed: usize,
}

/// What a DSJSON record says beside its context.
#[derive(Default)]
struct Record {
    has_context: bool,
    has_ranking: bool,
    /// The first of "a" and of "p" are the action that was taken, from 1, and its probability.
    first_action: Option<f64>,
    first_probability: Option<f64>,
    skips_learning: bool,
    drop_probability: f32,
}

struct Reader<'a, 'b> {
    event: &'a mut Event,
    context: &'a mut Context<'b>,
    format: Format,
    default_namespace: Namespace<'static>,
    current: Current,
    record: Record,
    has_actions: bool,
    /// Serde can only carry its own errors out of a visitor.
    failure: Option<Error>,
}

/// Returns whether the event is one to learn from.
pub(super) fn read_json(
    text: &str,
    format: Format,
    event: &mut Event,
    context: &mut Context,
) -> Result<bool> {
    if format == Format::Dsjson && text.starts_with(CHECKPOINT) {
        context.warn(
            WarningCode::NotAnEvent,
            format_args!("a checkpoint is not an event, and is skipped."),
        );
        return Ok(false);
    }
    let mut reader = Reader::new(format, event, context);
    let role = if format == Format::Dsjson { Role::Record } else { Role::Example };
    let mut json = serde_json::Deserializer::from_str(text);
    let outcome =
        Visit { reader: &mut reader, role }.deserialize(&mut json).and_then(|()| json.end());
    match outcome {
        Ok(()) => reader.finish(),
        Err(error) => {
            Err(reader.failure.take().unwrap_or_else(|| malformed(&error, text, reader.context)))
        }
    }
}

pub(super) fn read_flat(flat: FlatEvent, event: &mut Event, context: &mut Context) -> Result<()> {
    let mut reader = Reader::new(Format::Json, event, context);
    reader.read_flat(flat)?;
    reader.finish().map(drop)
}

impl<'a, 'b> Reader<'a, 'b> {
    fn new(format: Format, event: &'a mut Event, context: &'a mut Context<'b>) -> Self {
        event.push().label.kind = context.options.label;
        Self {
            default_namespace: Namespace::default_of_json(context.options),
            event,
            context,
            format,
            current: Current::default(),
            record: Record::default(),
            has_actions: false,
            failure: None,
        }
    }

    fn finish(&mut self) -> Result<bool> {
        if self.format == Format::Dsjson && !self.record.has_context {
            let problem =
                format_args!("a record with no context \"c\" is not an event, and is skipped.");
            self.context.warn(WarningCode::NotAnEvent, problem);
            self.event.clear();
            return Ok(false);
        }
        match (self.has_actions, self.context.options.multiline) {
            (true, false) => return Err(needs_multiline("\"_multi\"", self.context)),
            (false, true) if self.format == Format::Dsjson && !self.record.has_ranking => {
                self.event.clear();
                return Ok(self.finish_record());
            }
            (false, true) => {
                let problem = format_args!(
                    "there is no \"_multi\" list of actions. For a log without one, use a learner \
                     such as --cb_explore with the number of actions."
                );
                return Err(self.context.error(Code::WrongFormat, problem));
            }
            _ => {}
        }
        self.finish_label()?;
        self.event.examples_mut()[0].label.is_shared = self.has_actions;
        Ok(self.format == Format::Json || self.finish_record())
    }

    fn finish_record(&mut self) -> bool {
        let (code, reason) = match self.record {
            Record { skips_learning: true, .. } => {
                (WarningCode::SkipLearn, "\"_skipLearn\" is set")
            }
            Record { has_ranking: false, .. } => (WarningCode::NoRanking, "\"a\" lists no actions"),
            Record { drop_probability: 1.0, .. } => (WarningCode::AlwaysDropped, "\"pdrop\" is 1"),
            Record { drop_probability, .. } => {
                self.event.drop_probability = drop_probability;
                return true;
            }
        };
        self.context.warn(code, format_args!("{reason}, so nothing is learned from the event."));
        false
    }
}

fn malformed(error: &serde_json::Error, json: &str, context: &mut Context) -> Error {
    let text = error.to_string();
    let fault = text.split(" at line ").next().unwrap_or(&text);
    let rest = json.get(error.column().saturating_sub(1)..).unwrap_or_default();
    let advice = if rest.starts_with("NaN") || rest.starts_with("Infinity") {
        "JSON has no NaN or Infinity. Write null for a missing value."
    } else {
        "Write one whole object on each line."
    };
    context.line += error.line().saturating_sub(1);
    let problem =
        format_args!("the JSON is malformed at byte {}: {fault}. {advice}", error.column());
    context.error(Code::BadEvent, problem)
}
