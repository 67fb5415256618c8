//! A run over a log that arrives in pieces of any size.

use serde_json::Value;

use super::{LearnControls, LearnProgress, Learner, Run, Summary};
use crate::base::error::Result;
use crate::base::task::Pace;
use crate::vw::SNIFFED_BYTES;

/// It starts once enough of the log has come to tell what kind of learner it is for.
pub struct StreamedRun {
    learner_options: Value,
    options: LearnControls,
    /// A saved learner to go on from.
    from: Option<Vec<u8>>,
    pending: Vec<u8>,
    run: Option<Run>,
}

impl StreamedRun {
    pub fn new(learner_options: Value, options: LearnControls, from: Option<Vec<u8>>) -> Self {
        Self { learner_options, options, from, pending: Vec::new(), run: None }
    }

    /// The memory that starting will take. Bad options are refused later, once the log has shown what
    /// kind of learner they are for.
    pub fn bytes_needed(&self) -> usize {
        Learner::table_bytes(&self.learner_options, self.from.as_deref()).unwrap_or(0)
    }

    /// Returns the progress that the bytes made.
    pub fn push(&mut self, bytes: &[u8], is_last: bool) -> Result<Vec<LearnProgress>> {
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

    /// Ends the first pass, and makes any others. Gives what [`Run::finish`] does.
    pub async fn finish(mut self, pace: Pace) -> Result<(Vec<u8>, Summary)> {
        self.push(&[], true)?.into_iter().for_each(|row| pace.report(row));
        let mut run = self.run.expect("the last push starts it");
        while !run.is_done() {
            pace.pause(0, 1).await;
            run.step()?;
            run.take_progress().into_iter().for_each(|row| pace.report(row));
        }
        pace.reserve("Handing over the learner", run.learner().saving_bytes()).await;
        run.finish()
    }
}
