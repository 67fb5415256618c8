//! Notices a text log whose events have one line where the learner expects several, or the reverse.

use super::context::error_at;
use super::label_text::{SHARED, words};
use super::lines::{lines, trim_start};
use super::text::split_head;
use crate::base::error::{Code, Result};

/// The words of a line's label.
pub(super) fn label_of(line: &str) -> &str {
    split_head(trim_start(line).split('|').next().unwrap_or_default()).0
}

/// The labels in a run of lines with no empty one between them.
#[derive(Clone, Copy, Default)]
pub(super) struct LineRun {
    pub lines: usize,
    labelled: usize,
    pub costed: usize,
    pub has_shared: bool,
    /// Single-line logs count actions from 1, and the others mostly write 0.
    pub has_action_zero: bool,
}

impl LineRun {
    pub fn add(&mut self, line: &str) {
        let label = label_of(line);
        let first = words(label).next();
        self.lines += 1;
        self.labelled += usize::from(first.is_some());
        self.costed += usize::from(label.contains(':'));
        self.has_shared |= first.is_some_and(|word| word.split(':').next() == Some(SHARED));
        self.has_action_zero |= first.is_some_and(|word| word.starts_with("0:"));
    }

    pub fn is_like_one_event(&self) -> bool {
        self.lines > 1 && self.costed == 1
    }

    fn is_like_many_events(&self, is_whole_log: bool) -> bool {
        !self.has_shared
            && match self.costed {
                0 => is_whole_log && self.labelled > 2,
                1 => false,
                2 => is_whole_log && !self.has_action_zero,
                _ => true,
            }
    }
}

/// Looks at what a multi-line learner would take as the log's first event.
pub(super) fn refuse_single_line_log(first: &str, line: usize, is_whole_log: bool) -> Result<()> {
    let mut run = LineRun::default();
    lines(first).for_each(|line| run.add(line));
    if !run.is_like_many_events(is_whole_log) {
        return Ok(());
    }
    let problem = format_args!(
        "each line of this log is an event, but this learner takes a line for each action and an \
         empty line after each event. For labels like 2:1:0.5, use --cb_explore with the number \
         of actions."
    );
    Err(error_at(line, Code::WrongFormat, problem))
}

/// Watches the start of a log that is read line by line, for events that have no `shared` line.
#[derive(Default)]
pub(super) struct MultilineDetector {
    run: LineRun,
    events: usize,
    pub is_over: bool,
}

impl MultilineDetector {
    pub fn add(&mut self, line: &str) {
        self.run.add(line);
        self.is_over |= self.run.costed > 1;
    }

    /// Called at an empty line, and at the end of the log.
    pub fn end_run(&mut self, first_line: usize) -> Result<()> {
        let run = std::mem::take(&mut self.run);
        self.events += usize::from(run.is_like_one_event());
        self.is_over |= run.lines == 1;
        if self.is_over || self.events < 2 {
            return Ok(());
        }
        let problem = format_args!(
            "this log has a line for each action and an empty line after each event, but this \
             learner takes one line for each event. Use --cb_explore_adf or --cb_adf."
        );
        Err(error_at(first_line, Code::WrongFormat, problem))
    }
}
