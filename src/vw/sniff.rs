//! Works out how to read a log that came with no options.

use super::cache::{CacheReader, MAGIC};
use super::context::Context;
use super::detect::format_of_event;
use super::framing::Framer;
use super::label_text::words;
use super::layout::{LineRun, label_of};
use super::lines::{lines, trim_start};
use super::parse::read_event;
use super::{Batch, Event, Format, LabelKind, ParseOptions, WarningCounter};
use crate::base::error::{Code, Error, Result};

/// How much of a log decides what kind it is.
pub const SNIFFED_BYTES: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sniffed {
    pub format: Format,
    /// A class cannot be told from a value, so text never gives `Multiclass`.
    pub label: LabelKind,
    pub multiline: bool,
    /// The largest action or class seen in a single-line log.
    pub max_action: u32,
}

/// Looks at up to the first 1 MB of a log, whose last line may be cut.
pub fn sniff(head: &[u8]) -> Result<Sniffed> {
    let head = &head[..head.len().min(SNIFFED_BYTES)];
    if head.starts_with(MAGIC) {
        return sniff_cache(head);
    }
    let mut framer = Framer::new();
    framer.push(head, true, &ParseOptions::default())?;
    let empty =
        || Error::new(Code::EmptyInput, "The log is empty. Check that it is the right file.");
    let format = framer.format.ok_or_else(empty)?;
    let lines =
        framer.frames.iter().map(|frame| (&framer.text[frame.range.clone()], frame.follows_gap));
    let lines: Vec<(&str, bool)> = lines.collect();

    let (label, multiline) = match format {
        Format::Text => {
            let with_bars = lines.iter().filter(|(line, _)| line.contains('|')).count();
            if 2 * with_bars < lines.len() {
                let message = "This is not a log of VW text, JSON or DSJSON: most lines have no \
                               bar. A line of text looks like \"1 | a b:2\".";
                return Err(Error::new(Code::WrongFormat, message));
            }
            if is_table_with_bars(&lines) {
                let message = "This looks like a table whose cells are separated by bars. If it \
                               is a log of VW text, give VW's options as a string.";
                return Err(Error::new(Code::WrongFormat, message));
            }
            text_shape(&lines)
        }
        _ => json_shape(lines.iter().map(|(line, _)| *line), format),
    };
    let options = ParseOptions { label, ..ParseOptions::default() };
    let mut event = Event::default();
    let mut max_action = 0;
    for (line, _) in &lines {
        if !multiline && try_line(line, format, &options, &mut event) {
            max_action = max_action.max(largest_action(&event));
        }
    }
    Ok(Sniffed { format, label, multiline, max_action })
}

/// The kind of label in one event's text, and whether the event has a line for each action.
pub fn sniff_event(text: &str, format: Option<Format>) -> Result<(LabelKind, bool)> {
    let text = trim_start(text).trim_end_matches(['\n', '\r']);
    Ok(match format_of_event(text, format, 1)? {
        Format::Text if text.trim_end().contains(['\n', '\r']) => (LabelKind::Bandit, true),
        Format::Text => {
            let mut run = LineRun::default();
            lines(text).for_each(|line| run.add(line));
            if run.has_shared {
                (LabelKind::Bandit, true)
            } else {
                (kind_of([text].into_iter()), false)
            }
        }
        format => json_shape([text].into_iter(), format),
    })
}

/// Whether the start of a log is JSON, or a cache that was hashed as JSON is.
pub fn is_hashed_as_json(head: &[u8]) -> bool {
    if head.starts_with(MAGIC) {
        return CacheReader::options_of(head).is_ok_and(|it| it.hashes_as_json);
    }
    sniff(head).is_ok_and(|log| log.format != Format::Text)
}

fn sniff_cache(head: &[u8]) -> Result<Sniffed> {
    let options = CacheReader::options_of(head)?;
    let mut batch = Batch::default();
    CacheReader::default().read(
        head,
        false,
        &options,
        &mut batch,
        &mut WarningCounter::default(),
    )?;
    let ParseOptions { label, multiline, .. } = options;
    let max_action = batch.events().filter(|_| !multiline).map(largest_action).max().unwrap_or(0);
    Ok(Sniffed { format: Format::Cache, label, multiline, max_action })
}

/// Whether a name or a bare cell stands where a label would, above lines with as many bars.
fn is_table_with_bars(lines: &[(&str, bool)]) -> bool {
    let lines = || lines.iter().take(20).map(|(line, _)| *line).filter(|line| line.contains('|'));
    let Some(first) = lines().next() else { return false };
    let head = first.split('|').next().unwrap_or("").trim();
    let is_name = head.starts_with(|c: char| c.is_alphabetic() || c == '"')
        && !head.starts_with("shared")
        && !head.contains(':');
    let is_bare = !first.starts_with('|') && !first.contains([' ', ':']);
    (is_name || is_bare || first.starts_with("sep="))
        && lines().skip(1).all(|line| line.matches('|').count() >= first.matches('|').count())
}

fn text_shape(lines: &[(&str, bool)]) -> (LabelKind, bool) {
    let run_of = |lines: &[(&str, bool)]| {
        let mut run = LineRun::default();
        lines.iter().for_each(|(line, _)| run.add(line));
        run
    };
    let runs: Vec<LineRun> =
        lines.chunk_by(|_, (_, follows_gap)| !follows_gap).map(run_of).collect();
    let count = |test: &dyn Fn(&LineRun) -> bool| runs.iter().filter(|run| test(run)).count();
    let kind = kind_of(lines.iter().map(|(line, _)| *line));
    let events = count(&LineRun::is_like_one_event);
    let is_unlabelled = lines.iter().all(|(line, _)| words(label_of(line)).next().is_none());
    let multiline = count(&|run| run.has_shared) > 0
        || (is_unlabelled && count(&|run| run.lines > 1) > 1)
        || (kind == LabelKind::Bandit
            && events > count(&|run| run.costed > 1)
            && (runs.len() > 1 || runs[0].has_action_zero));
    (if multiline { LabelKind::Bandit } else { kind }, multiline)
}

/// The kind that most labels have, so that one bad line decides nothing.
fn kind_of<'a>(lines: impl Iterator<Item = &'a str>) -> LabelKind {
    use LabelKind::*;
    let mut votes = [Evaluation, CostSensitive, Bandit, Simple].map(|kind| (kind, 0));
    for label in lines.map(label_of) {
        let Some(first) = words(label).next() else { continue };
        let colons = words(label).map(|word| word.matches(':').count()).max().unwrap_or(0);
        // `2 1:0:0.5` could also list the allowed actions, but then there are mostly more.
        let kind = match colons {
            0 if words(label).count() > 3 => CostSensitive,
            0 => Simple,
            1 => CostSensitive,
            _ if !first.contains(':') && words(label).count() == 2 => Evaluation,
            _ => Bandit,
        };
        votes.iter_mut().filter(|vote| vote.0 == kind).for_each(|vote| vote.1 += 1);
    }
    votes.into_iter().max_by_key(|vote| vote.1).map_or(Simple, |vote| vote.0)
}

/// Tries each way to read the lines, and takes the first that reads the most.
fn json_shape<'a>(
    lines: impl Iterator<Item = &'a str> + Clone,
    format: Format,
) -> (LabelKind, bool) {
    use LabelKind::*;
    if format == Format::Dsjson {
        return (Bandit, true);
    }
    let mut event = Event::default();
    let mut best = ((Simple, false), 0);
    for shape in [
        (Simple, false),
        (Bandit, true),
        (CostSensitive, false),
        (Evaluation, false),
        (Bandit, false),
    ] {
        let options =
            ParseOptions { label: shape.0, multiline: shape.1, ..ParseOptions::default() };
        let read =
            lines.clone().filter(|line| try_line(line, format, &options, &mut event)).count();
        if read > best.1 {
            best = (shape, read);
        }
    }
    match best {
        // Nothing reads, and the error to show is that of the likeliest shape.
        (_, 0) if lines.clone().any(|line| line.contains("\"_multi\"")) => (Bandit, true),
        (shape, _) => shape,
    }
}

fn try_line(line: &str, format: Format, options: &ParseOptions, event: &mut Event) -> bool {
    let context = &mut Context { options, warnings: &mut WarningCounter::default(), line: 1 };
    read_event(line, format, event, context) == Ok(true)
}

fn largest_action(event: &Event) -> u32 {
    let labels = event.examples().iter().map(|example| &example.label);
    let actions =
        labels.flat_map(|label| label.costs.iter().map(|entry| entry.action).chain(label.choice));
    actions.max().unwrap_or(0)
}
