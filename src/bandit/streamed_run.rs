//! A run over a log that arrives in pieces of any size.

use serde_json::Value;

use super::{LearnControls, LearnProgress, Learner, Run, Summary};
use crate::base::error::{Code, Error, Place, Result};
use crate::base::task::Pace;
use crate::vw::{Rewards, SNIFFED_BYTES};

/// The most of a log that is held, to join its rewards.
const MAX_HELD_BYTES: usize = 1 << 30;

/// It starts once enough of the log has come to tell what kind of learner it is for.
pub struct StreamedRun {
    learner_options: Value,
    options: LearnControls,
    /// A saved learner to go on from.
    from: Option<Vec<u8>>,
    pending: Vec<u8>,
    rewards: Rewards,
    run: Option<Run>,
}

impl StreamedRun {
    pub fn new(learner_options: Value, options: LearnControls, from: Option<Vec<u8>>) -> Self {
        Self {
            learner_options,
            options,
            from,
            pending: Vec::new(),
            rewards: Rewards::default(),
            run: None,
        }
    }

    /// The memory that starting will take. Bad options are refused later, once the log has shown what
    /// kind of learner they are for.
    pub fn bytes_needed(&self) -> usize {
        Learner::table_bytes(&self.learner_options, self.from.as_deref()).unwrap_or(0)
    }

    /// Returns the progress that the bytes made.
    pub fn push(&mut self, bytes: &[u8]) -> Result<Vec<LearnProgress>> {
        if self.pending.try_reserve(bytes.len()).is_err() {
            return Err(too_large_to_join());
        }
        self.pending.extend(bytes);
        self.scan(bytes, false)?;
        let mut run = match self.run.take() {
            Some(run) => run,
            None if self.must_wait()? => return Ok(Vec::new()),
            None => self.start()?,
        };
        let ready = self.pending.len() - self.pending.len() % Run::CHUNK;
        let mut chunks = self.pending[..ready].chunks(Run::CHUNK);
        rayon::scope(|_| chunks.try_for_each(|chunk| run.push(chunk, false)))?;
        self.pending.drain(..ready);
        Ok(self.run.insert(run).take_progress())
    }

    fn scan(&mut self, bytes: &[u8], is_last: bool) -> Result<()> {
        if self.options.join_rewards != Some(false) {
            self.rewards.scan(bytes, is_last);
        }
        let is_too_late = self.run.is_some() && self.rewards.are_apart();
        let Some(line) = is_too_late.then(|| self.rewards.first_line()).flatten() else {
            return Ok(());
        };
        let message =
            format!("Line {line} is a reward, and its decision has been learned already.");
        let advice = "Set joinRewards to true to read the whole log first, or to false to leave such lines out.";
        Err(Error::new(Code::AmbiguousInput, message)
            .at(Place::Line(line))
            .advising("joinRewards", advice))
    }

    /// Whether to hold what has come: it may be too little to tell the kind of log, or await rewards.
    fn must_wait(&self) -> Result<bool> {
        let has_rewards = self.rewards.first_line().is_some();
        match self.options.join_rewards {
            _ if self.pending.len() > MAX_HELD_BYTES => {
                if has_rewards {
                    Err(too_large_to_join())
                } else {
                    Ok(false)
                }
            }
            _ if self.pending.len() < SNIFFED_BYTES => {
                Ok(self.learner_options.is_object() || self.rewards.may_come())
            }
            given => Ok(given.unwrap_or(has_rewards || self.rewards.awaits_rewards)),
        }
    }

    fn start(&mut self) -> Result<Run> {
        let head = &self.pending[..self.pending.len().min(SNIFFED_BYTES)];
        let learner =
            Learner::from_options(&self.learner_options, Some(head), self.from.take().as_deref())?;
        Run::new(learner, self.options.clone())
    }

    /// Learns from the rest. Gives what [`Run::finish`] does.
    pub async fn finish(mut self, pace: Pace) -> Result<(Vec<u8>, Summary)> {
        self.scan(&[], true)?;
        let (mut warnings, is_joined) = (Vec::new(), self.rewards.are_apart());
        if is_joined {
            let missing = self.options.missing_outcome;
            (self.pending, warnings) = self.rewards.join(&self.pending, missing, &pace).await?;
        }
        let mut run = self.run.take().map_or_else(|| self.start(), Ok)?;
        run.mark_joined(is_joined);
        let (learner, mut summary) = run.complete(&self.pending, &pace).await?;
        summary.warnings.extend(warnings);
        Ok((learner, summary))
    }
}

fn too_large_to_join() -> Error {
    let message = "A log whose rewards have lines of their own may be 1 GB at most, and must fit in \
        memory. Learn from a part at a time, with from.";
    Error::new(Code::TooLarge, message)
}
