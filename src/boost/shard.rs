//! One worker's part in column-split training: some of the columns, and every row's gradient.
//!
//! All workers repeat the same three calls, and after each of the first two, hear what every other
//! one returned. Everything that travels is bytes, for any transport to carry.

use serde::{Deserialize, Serialize};

use super::TrainProgress;
use super::booster::{Boosted, Booster, Setup};
use super::callbacks::{Question, unanswered};
use crate::base::error::Result;
use crate::tree::{Prepared, RawColumn, Split};

#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    pub setup: Setup,
    pub margins: Vec<Vec<f32>>,
}

enum Stage {
    /// Taking its columns, in rising order of feature.
    Gathering(Box<Header>, Vec<Prepared>),
    Boosting(Box<Booster>),
}

pub struct Shard {
    /// `None` only while one stage turns into the next.
    stage: Option<Stage>,
    splits: Vec<Option<Split>>,
    marks: Vec<u8>,
}

pub(super) fn encode(message: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(message).expect("a message has a postcard form")
}

fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> T {
    postcard::from_bytes(bytes).expect("the bytes come from a worker of this build")
}

impl Shard {
    /// From [`Fit::shard_header`](super::Fit::shard_header).
    pub fn new(header: &[u8]) -> Self {
        Self {
            stage: Some(Stage::Gathering(Box::new(decode(header)), Vec::new())),
            splits: Vec::new(),
            marks: Vec::new(),
        }
    }

    /// Bins one from [`Fit::shard_column`](super::Fit::shard_column).
    pub fn add_column(&mut self, column: &[u8]) {
        if let Some(Stage::Gathering(header, columns)) = &mut self.stage {
            columns.push(decode::<RawColumn>(column).prepare(header.setup.binning()));
        }
    }

    pub fn is_done(&mut self) -> bool {
        self.booster().is_done()
    }

    /// The best split of each open node on this worker's columns.
    pub fn propose(&mut self) -> Result<Vec<u8>> {
        if self.booster().is_waiting {
            return Err(unanswered());
        }
        self.splits = self.booster().propose()?;
        Ok(encode(&self.splits))
    }

    /// Keeps the better splits. The order of hearing does not matter.
    pub fn hear_splits(&mut self, proposal: &[u8]) {
        self.splits = Split::better_each(std::mem::take(&mut self.splits), decode(proposal));
    }

    /// Makes the winning splits. Returns a bitmap of the rows that move, in which those that go
    /// against the way of missing values are marked, for the splits on this worker's columns.
    pub fn decide(&mut self) -> &[u8] {
        let splits = std::mem::take(&mut self.splits);
        let grower = &mut self.booster().grower;
        grower.decide(splits);
        self.marks = grower.marks();
        &self.marks
    }

    /// The same without the zeros at its end, which need not travel.
    pub fn decide_briefly(&mut self) -> &[u8] {
        let marks = self.decide();
        &marks[..marks.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)]
    }

    /// A bitmap may be cut short where the rest is 0.
    pub fn hear_marks(&mut self, marks: &[u8]) {
        self.marks.iter_mut().zip(marks).for_each(|(ours, theirs)| *ours |= theirs);
    }

    /// Moves the rows. Returns the round, if that finished one that is reported.
    pub fn route(&mut self) -> Result<Option<TrainProgress>> {
        let marks = std::mem::take(&mut self.marks);
        self.booster().grower.route_marked(&marks);
        let booster = self.booster();
        let has_ended = booster.close()? && !booster.is_waiting;
        Ok(has_ended.then(|| booster.progress()).flatten())
    }

    /// Before a round, where the user has functions of their own. Every worker must hear the answer.
    pub fn question(&mut self) -> Option<Question> {
        let booster = self.booster();
        booster.is_waiting.then(|| booster.question(0))
    }

    /// Returns the round, if that finished one that is reported.
    pub fn hear_answer(&mut self, answered: Question) -> Result<Option<TrainProgress>> {
        let booster = self.booster();
        booster.hear(answered).map(|()| booster.progress())
    }

    pub(super) fn finish(mut self) -> Boosted {
        self.booster();
        let Some(Stage::Boosting(booster)) = self.stage else {
            unreachable!("it has just been made")
        };
        booster.finish()
    }

    fn booster(&mut self) -> &mut Booster {
        if let Some(Stage::Gathering(header, columns)) =
            self.stage.take_if(|it| matches!(it, Stage::Gathering(..)))
        {
            self.stage = Some(Stage::Boosting(Box::new(Booster::new(
                header.setup,
                header.margins,
                columns,
            ))));
        }
        let Some(Stage::Boosting(booster)) = &mut self.stage else {
            unreachable!("it has just been made")
        };
        booster
    }
}

/// Gives each item to a worker, the dearest first and always to the one with the least so far.
pub(super) fn share_out(costs: impl Iterator<Item = usize>, workers: usize) -> Vec<u32> {
    let mut keys: Vec<u64> = costs
        .zip(0..)
        .map(|(cost, item)| u64::from(!(cost.min(u32::MAX as usize) as u32)) << 32 | item)
        .collect();
    keys.sort_unstable();
    let (mut loads, mut owners) = (vec![0u64; workers], vec![0; keys.len()]);
    for key in keys {
        // The first worker also sends the columns and the progress, so ties go to the last.
        let owner = (0..workers).rev().min_by_key(|&worker| loads[worker]).unwrap_or(0);
        loads[owner] += u64::from(!(key >> 32) as u32);
        owners[key as u32 as usize] = owner as u32;
    }
    owners
}
