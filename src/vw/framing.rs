//! Cuts a stream of text into the stretches that hold one event each.

use std::ops::Range;

use super::context::error_at;
use super::detect::format_of_log;
use super::lines::is_blank;
use super::{Format, ParseOptions};
use crate::base::error::{Code, Error, Result};
use crate::base::text::Decoder;

/// The limit of one event, and so of one line.
pub(super) const MAX_EVENT_BYTES: usize = 16 << 20;
pub(super) const MAX_EVENT_LINES: usize = 100_000;

#[derive(Clone)]
pub(super) struct Frame {
    pub range: Range<usize>,
    pub line: usize,
    /// Whether an empty line comes just before it.
    pub follows_gap: bool,
    /// Whether the log ends before an empty line closes it.
    pub ends_log: bool,
}

pub(super) struct Framer {
    decoder: Decoder,
    pub text: String,
    /// The events that the latest bytes completed.
    pub frames: Vec<Frame>,
    pub format: Option<Format>,
    /// An event of several lines that has not ended yet.
    pub open: Option<Frame>,
    line: usize,
    line_start: usize,
    /// How far the search for the end of the line has come.
    searched: usize,
    follows_gap: bool,
}

impl Framer {
    pub fn new() -> Self {
        Self {
            decoder: Decoder::default(),
            text: String::new(),
            frames: Vec::new(),
            format: None,
            open: None,
            line: 1,
            line_start: 0,
            searched: 0,
            follows_gap: false,
        }
    }

    /// After an error, `frames` still has the events that came before it.
    pub fn push(&mut self, bytes: &[u8], is_last: bool, options: &ParseOptions) -> Result<()> {
        self.forget_frames();
        self.decoder.decode(bytes, is_last, &mut self.text);
        if is_last && !self.text.ends_with('\n') {
            self.text.push('\n');
        }
        while let Some(offset) = memchr::memchr(b'\n', &self.text.as_bytes()[self.searched..]) {
            let end = self.searched + offset;
            self.take_line(self.line_start..end, options)?;
            (self.line, self.line_start, self.searched) = (self.line + 1, end + 1, end + 1);
        }
        self.searched = self.text.len();
        if is_last {
            self.frames.extend(self.open.take().map(|open| Frame { ends_log: true, ..open }));
        }
        self.check_line(self.text.len())
    }

    fn forget_frames(&mut self) {
        self.frames.clear();
        let done = self.open.as_ref().map_or(self.line_start, |open| open.range.start);
        self.text.drain(..done);
        self.line_start -= done;
        self.searched -= done;
        if let Some(open) = &mut self.open {
            open.range = 0..open.range.end - done;
        }
    }

    fn check_line(&self, end: usize) -> Result<()> {
        if end - self.line_start > MAX_EVENT_BYTES { Err(too_large(self.line)) } else { Ok(()) }
    }

    fn take_line(&mut self, range: Range<usize>, options: &ParseOptions) -> Result<()> {
        self.check_line(range.end)?;
        let text = &self.text[range.clone()];
        if is_blank(text) {
            self.frames.extend(self.open.take());
            self.follows_gap = true;
            return Ok(());
        }
        if self.format.is_none() {
            self.format = Some(format_of_log(text, options.format, self.line)?);
        }
        let follows_gap = std::mem::take(&mut self.follows_gap);
        let frame = Frame { range, line: self.line, follows_gap, ends_log: false };
        match &mut self.open {
            Some(open) => {
                let bytes = frame.range.end - open.range.start;
                if bytes > MAX_EVENT_BYTES || frame.line - open.line >= MAX_EVENT_LINES {
                    return Err(too_large(open.line));
                }
                open.range.end = frame.range.end;
            }
            None if options.multiline && self.format == Some(Format::Text) => {
                self.open = Some(frame)
            }
            None => self.frames.push(frame),
        }
        Ok(())
    }
}

pub(super) fn too_large(line: usize) -> Error {
    let problem = format_args!(
        "an event may have {} MB and {MAX_EVENT_LINES} lines at most. Check that the log has its \
         line breaks, and an empty line after each event of several lines.",
        MAX_EVENT_BYTES >> 20
    );
    error_at(line, Code::TooLarge, problem)
}
