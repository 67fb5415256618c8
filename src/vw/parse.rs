//! The text of one event becomes an event, whatever its format.

use super::context::{Context, error_at};
use super::detect::format_of_event;
use super::framing::{MAX_EVENT_BYTES, MAX_EVENT_LINES, too_large};
use super::json::{FlatEvent, read_flat, read_json};
use super::label_text::{needs_multiline, read_label};
use super::lines::{is_blank, lines, trim_start};
use super::text::read_line;
use super::{Event, Format, Label, LabelKind, ParseOptions, WarningCounter};
use crate::base::error::{Code, Error, Result, WarningCode};
use crate::base::text::{FAULT, LineEnds};

/// Reads exactly one event. One that a log would skip comes back without its costs.
pub fn parse_event(
    text: &str,
    options: &ParseOptions,
    event: &mut Event,
    warnings: &mut WarningCounter,
) -> Result<()> {
    if text.len() > MAX_EVENT_BYTES {
        return Err(too_large(1));
    }
    if memchr::memchr(b'\r', text.as_bytes()).is_some() {
        let mut unix = String::new();
        LineEnds::default().copy(text, &mut unix);
        return parse_event(&unix, options, event, warnings);
    }
    let body = trim_start(text);
    let line = lines(&text[..text.len() - body.len()]).count();
    if body.is_empty() {
        return Err(Error::new(
            Code::EmptyInput,
            "The example is empty. Write one like \"| a b:2\".",
        ));
    }
    let format = format_of_event(body, options.format, line)?;
    // Spaces at the end of the last line stay: they tell a label from a tag.
    let last = body.trim_end().len();
    let body = &body[..body[last..].find('\n').map_or(body.len(), |end| last + end)];
    let context = &mut Context { options, warnings, line };
    if !read_event(body, format, event, context)? {
        if event.examples().is_empty() {
            let problem = format_args!("the record has no context \"c\", so it is not an event.");
            return Err(context.error(Code::BadEvent, problem));
        }
        event.examples_mut().iter_mut().for_each(|example| example.label.costs.clear());
    }
    Ok(())
}

/// Gives what [`parse_event`] would for the event's JSON.
pub fn read_flat_event(
    flat: FlatEvent,
    options: &ParseOptions,
    event: &mut Event,
    warnings: &mut WarningCounter,
) -> Result<()> {
    let context = &mut Context { options, warnings, line: 1 };
    event.clear();
    read_flat(flat, event, context)?;
    check_event(event, Format::Json, context)
}

/// Reads a label alone, with no tag or features.
pub fn parse_label(
    text: &str,
    options: &ParseOptions,
    warnings: &mut WarningCounter,
) -> Result<Label> {
    let (text, mut label) = (trim_start(text).trim_end(), Label::default());
    let context = &mut Context { options, warnings, line: 1 };
    if text.contains(['|', '\n', '\r']) {
        let problem =
            format_args!("a label is one line with no bar. Give only what precedes the bar.");
        return Err(context.error(Code::BadLabel, problem));
    }
    if text.is_empty() && options.label == LabelKind::Evaluation {
        let problem = format_args!("an evaluation label is \"chosen action:cost:probability\".");
        return Err(context.error(Code::BadLabel, problem));
    }
    read_label(text, &mut label, context).map_err(|error| error.with_code(Code::BadLabel))?;
    Ok(label)
}

/// Gives one of an event's examples another label, unless that would make the event invalid.
pub fn replace_label(
    event: &mut Event,
    index: usize,
    label: Label,
    options: &ParseOptions,
) -> Result<()> {
    let example = event.examples_mut().get_mut(index);
    let missing = || Error::new(Code::BadParameter, format!("The event has no line {index}."));
    let old = std::mem::replace(&mut example.ok_or_else(missing)?.label, label);
    let context =
        &mut Context { options, warnings: &mut WarningCounter::default(), line: event.line };
    check_event(event, Format::Text, context)
        .inspect_err(|_| event.examples_mut()[index].label = old)
}

/// Returns whether the event is one to learn from. It starts at the context's line.
pub(super) fn read_event(
    text: &str,
    format: Format,
    event: &mut Event,
    context: &mut Context,
) -> Result<bool> {
    event.clear();
    event.line = context.line;
    if let Some(fault) = memchr::memchr(FAULT as u8, text.as_bytes()) {
        return Err(not_text(event.line + lines(&text[..fault]).count() - 1));
    }
    if format == Format::Text {
        read_lines(text, event, context)?;
    } else if !read_json(trim_start(text), format, event, context)? {
        return Ok(false);
    }
    check_event(event, format, context)?;
    Ok(true)
}

pub(super) fn not_text(line: usize) -> Error {
    let problem = format_args!("some bytes are not UTF-8 text. Save the log as UTF-8.");
    error_at(line, Code::BadEncoding, problem)
}

fn read_lines(text: &str, event: &mut Event, context: &mut Context) -> Result<()> {
    for (index, line) in lines(text).map(trim_start).enumerate() {
        context.line = event.line + index;
        if index > 0 && !context.options.multiline {
            return Err(needs_multiline("a second line", context));
        }
        if is_blank(line) {
            let problem = format_args!("an empty line starts a second event. Give one at a time.");
            return Err(context.error(Code::BadEvent, problem));
        }
        if index == MAX_EVENT_LINES {
            return Err(too_large(event.line));
        }
        read_line(line, event.push(), context)?;
    }
    Ok(())
}

fn check_event(event: &Event, format: Format, context: &mut Context) -> Result<()> {
    if !context.options.multiline {
        let shared = event.split_shared().0;
        return shared.map_or(Ok(()), |_| Err(needs_multiline("\"shared\"", context)));
    }
    let mut costs = 0;
    for (index, example) in event.examples().iter().enumerate() {
        context.line = event.line + if format == Format::Text { index } else { 0 };
        if example.label.is_shared && index > 0 {
            let problem = format_args!(
                "\"shared\" may only start an event. Put an empty line between two events."
            );
            return Err(context.error(Code::BadEvent, problem));
        }
        costs += example.label.cost_count();
        if costs > 1 {
            let problem = format_args!(
                "the event has a second cost, but only the chosen action may have one. Put an \
                 empty line between two events."
            );
            return Err(context.error(Code::BadEvent, problem));
        }
    }
    if event.split_shared().1.is_empty() {
        context.warn(WarningCode::NoActions, format_args!("the event has no actions."));
    } else if event.examples().len() == 1 {
        let problem = format_args!("the event has only one line. Check for a stray empty line.");
        context.warn(WarningCode::LoneAction, problem);
    }
    Ok(())
}
