//! A run over a log that arrives in pieces of any size.

use serde_json::Value;

use super::{Learner, Progress, Run, RunOptions};
use crate::base::error::{Code, Error, Result};
use crate::vw::SNIFFED_BYTES;

/// It starts once enough of the log has come to tell what kind of learner it is for.
pub struct StreamedRun {
    learner_options: Value,
    options: RunOptions,
    /// A saved learner to go on from.
    from: Option<Vec<u8>>,
    pending: Vec<u8>,
    run: Option<Run>,
}

impl StreamedRun {
    pub fn new(learner_options: Value, options: RunOptions, from: Option<Vec<u8>>) -> Self {
        Self { learner_options, options, from, pending: Vec::new(), run: None }
    }

    /// The memory that starting will take or, once it has started, that finishing will.
    pub fn bytes_needed(&self) -> f64 {
        match &self.run {
            Some(run) => run.learner().saving_bytes(),
            // Bad options are refused once the log has shown what kind of learner they are for.
            None => Learner::table_bytes(&self.learner_options, self.from.as_deref()).unwrap_or(0)
                as f64,
        }
    }

    /// Returns the progress that the bytes made.
    pub fn push(&mut self, bytes: &[u8], is_last: bool) -> Result<Vec<Progress>> {
        self.pending.extend(bytes);
        let has_head = is_last || self.pending.len() >= SNIFFED_BYTES;
        let run = match &mut self.run {
            Some(run) => run,
            None if self.learner_options.is_object() && !has_head => return Ok(Vec::new()),
            none => {
                let head = &self.pending[..self.pending.len().min(SNIFFED_BYTES)];
                let from = self.from.take();
                let learner =
                    Learner::from_options(&self.learner_options, Some(head), from.as_deref())?;
                none.insert(Run::new(learner, self.options.clone())?)
            }
        };
        let ready = self.pending.len() - if is_last { 0 } else { self.pending.len() % Run::CHUNK };
        rayon::scope(|_| {
            let mut chunks = self.pending[..ready].chunks(Run::CHUNK);
            chunks.try_for_each(|chunk| run.push(chunk, false))?;
            if is_last { run.push(&[], true) } else { Ok(()) }
        })?;
        self.pending.drain(..ready);
        Ok(run.take_progress())
    }

    pub fn is_done(&self) -> bool {
        self.run.as_ref().is_none_or(Run::is_done)
    }

    pub fn run_mut(&mut self) -> Result<&mut Run> {
        self.run.as_mut().ok_or_else(not_started)
    }

    pub fn into_run(self) -> Result<Run> {
        self.run.ok_or_else(not_started)
    }
}

fn not_started() -> Error {
    Error::new(Code::EmptyInput, "No part of the log has been read.")
}
