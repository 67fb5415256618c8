//! Reads a log that arrives in chunks.

use rayon::prelude::*;

use super::batch::Slot;
use super::cache::{CacheReader, MAGIC};
use super::context::Context;
use super::framing::{Frame, Framer};
use super::layout::{MultilineDetector, refuse_single_line_log};
use super::parse::read_event;
use super::{Batch, Format, ParseOptions, WarningCounter};
use crate::base::error::{Code, Error, Result, WarningCode};

/// How many events a thread takes at once.
const EVENTS_PER_TASK: usize = 16;

/// Events, warnings and the first error depend neither on the chunks nor on the threads.
pub struct LogReader {
    options: ParseOptions,
    source: Source,
    warnings: WarningCounter,
    failure: Option<Error>,
}

enum Source {
    /// The first bytes, while they could still be the start of a cache.
    Unknown(Vec<u8>),
    Lines(Box<LineReader>),
    Cache(CacheReader),
}

impl LogReader {
    pub fn new(options: ParseOptions) -> Self {
        Self {
            options,
            source: Source::Unknown(Vec::new()),
            warnings: WarningCounter::default(),
            failure: None,
        }
    }

    /// Replaces `batch` with the events that these bytes complete. An error is final.
    pub fn read(&mut self, bytes: &[u8], is_last: bool, batch: &mut Batch) -> Result<()> {
        batch.clear();
        if let Some(error) = &self.failure {
            return Err(error.clone());
        }
        let result = self.read_source(bytes, is_last, batch);
        if let Err(error) = &result {
            batch.clear();
            self.failure = Some(error.clone());
        } else if is_last {
            self.failure = Some(Error::new(Code::BadParameter, "The log has already ended."));
        }
        result
    }

    pub fn warnings(&self) -> &WarningCounter {
        &self.warnings
    }

    /// Known once the first line has come.
    pub fn format(&self) -> Option<Format> {
        match &self.source {
            Source::Unknown(_) => None,
            Source::Lines(reader) => reader.framer.format,
            Source::Cache(_) => Some(Format::Cache),
        }
    }

    /// The text of the first labelled event. A cache has none.
    pub fn sample(&self) -> Option<&str> {
        match &self.source {
            Source::Lines(reader) => reader.sample.as_deref(),
            _ => None,
        }
    }

    fn read_source(&mut self, bytes: &[u8], is_last: bool, batch: &mut Batch) -> Result<()> {
        let Self { options, warnings, .. } = self;
        match &mut self.source {
            Source::Lines(reader) => reader.read(bytes, is_last, options, batch, warnings),
            Source::Cache(reader) => reader.read(bytes, is_last, options, batch, warnings),
            Source::Unknown(start) => {
                start.extend_from_slice(bytes);
                if start.len() < MAGIC.len() && !is_last {
                    return Ok(());
                }
                let start = std::mem::take(start);
                let is_cut_cache = !start.is_empty() && MAGIC.starts_with(&start);
                self.source = if start.starts_with(MAGIC) || is_cut_cache {
                    Source::Cache(CacheReader::default())
                } else {
                    Source::Lines(Box::new(LineReader::new()))
                };
                self.read_source(&start, is_last, batch)
            }
        }
    }
}

struct LineReader {
    framer: Framer,
    reports: Vec<Report>,
    /// The line on which the first event starts.
    first_line: Option<usize>,
    detector: MultilineDetector,
    sample: Option<String>,
}

/// What a thread found in its share of the events.
#[derive(Default)]
struct Report {
    warnings: WarningCounter,
    failure: Option<Error>,
}

impl LineReader {
    fn new() -> Self {
        let (framer, detector) = (Framer::new(), MultilineDetector::default());
        Self { framer, reports: Vec::new(), first_line: None, detector, sample: None }
    }

    fn read(
        &mut self,
        bytes: &[u8],
        is_last: bool,
        options: &ParseOptions,
        batch: &mut Batch,
        warnings: &mut WarningCounter,
    ) -> Result<()> {
        let framed = self.framer.push(bytes, is_last, options);
        let Some(format) = self.framer.format else { return framed };
        let layout = self.check_layout(format, is_last, framed.is_err(), options);

        let Framer { text, frames, .. } = &self.framer;
        let parser = Parser { text, format, options, first_line: self.first_line };
        let slots = batch.extend(frames.len());
        self.reports.resize_with(frames.len().div_ceil(EVENTS_PER_TASK), Report::default);
        (
            slots.par_chunks_mut(EVENTS_PER_TASK),
            frames.par_chunks(EVENTS_PER_TASK),
            &mut self.reports,
        )
            .into_par_iter()
            .for_each(|(slots, frames, report)| {
                report.warnings.clear();
                report.failure = parser.parse(frames, slots, &mut report.warnings).err();
            });
        for report in &mut self.reports {
            warnings.merge(&report.warnings);
            report.failure.take().map_or(Ok(()), Err)?;
        }

        if self.sample.is_none() {
            let labelled = slots.iter().position(|slot| slot.is_kept && slot.event.is_labelled());
            self.sample = labelled.map(|index| text[frames[index].range.clone()].to_owned());
        }
        layout.and(framed)
    }

    /// On an error, it drops the frames from there on, so that earlier errors still come first.
    fn check_layout(
        &mut self,
        format: Format,
        is_last: bool,
        framing_failed: bool,
        options: &ParseOptions,
    ) -> Result<()> {
        let Framer { text, frames, open, .. } = &mut self.framer;
        if self.first_line.is_none()
            && let Some(first) = frames.first().or(open.as_ref().filter(|_| framing_failed))
        {
            self.first_line = Some(first.line);
            if options.multiline && format == Format::Text {
                refuse_single_line_log(&text[first.range.clone()], first.line, first.ends_log)
                    .inspect_err(|_| frames.clear())?;
            }
        }
        if options.multiline || format != Format::Text {
            return Ok(());
        }
        let first_line = self.first_line.unwrap_or(1);
        for index in 0..frames.len() {
            if self.detector.is_over {
                return Ok(());
            }
            if frames[index].follows_gap {
                self.detector.end_run(first_line).inspect_err(|_| frames.truncate(index))?;
            }
            self.detector.add(&text[frames[index].range.clone()]);
        }
        if is_last && !framing_failed { self.detector.end_run(first_line) } else { Ok(()) }
    }
}

struct Parser<'a> {
    text: &'a str,
    format: Format,
    options: &'a ParseOptions,
    first_line: Option<usize>,
}

impl Parser<'_> {
    fn parse(
        &self,
        frames: &[Frame],
        slots: &mut [Slot],
        warnings: &mut WarningCounter,
    ) -> Result<()> {
        for (frame, slot) in frames.iter().zip(slots) {
            slot.fit(frame.range.len());
            let context = &mut Context { options: self.options, warnings, line: frame.line };
            let text = &self.text[frame.range.clone()];
            slot.is_kept = match read_event(text, self.format, &mut slot.event, context) {
                Ok(is_kept) => is_kept,
                Err(error) if self.may_skip(&error, frame) => {
                    let message = || format!("Bad events are skipped. {}", error.message);
                    warnings.add(
                        WarningCode::SkippedEvent,
                        error.line.unwrap_or(frame.line),
                        message,
                    );
                    false
                }
                Err(error) => return Err(error),
            };
        }
        Ok(())
    }

    /// A log of the wrong kind would otherwise be skipped from its first line to its last.
    fn may_skip(&self, error: &Error, frame: &Frame) -> bool {
        self.options.skip_bad
            && !(error.code == Code::WrongFormat && self.first_line == Some(frame.line))
    }
}
