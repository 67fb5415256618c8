//! One count of rounds, and one share that is done, over all the fits of a call.

use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::base::string_enum::string_enum;
use crate::model::Metric;

/// A fit that may stop early is taken for half done after so many rounds.
const USUAL_ROUNDS: f64 = 100.0;

string_enum! {
    /// What a fit learns: the words of text, an additive model, or trees.
    pub enum FitKind {
        Words = "words",
        Additive = "additive",
        Trees = "trees",
    }
}

/// What `onProgress` gets after each round of training.
#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct TrainProgress {
    /// Rounds finished, from 1. Under automatic rounds it counts on through all fits.
    pub round: usize,
    /// The most rounds that will run.
    pub rounds: usize,
    /// An estimate of how much of the whole call is done, from 0 to 1. It never falls.
    pub share: f64,
    /// Which fit the round belongs to, from 0. Each has curves of its own.
    pub fit: usize,
    pub kind: FitKind,
    pub metric: Metric,
    /// The metric on the training rows.
    pub train: f64,
    /// The metric on the held-out rows, if there are any. A fit on all rows repeats the last one.
    pub validation: Option<f64>,
    /// From 0, in cross-validation.
    pub fold: Option<usize>,
    /// Of several targets, the index of the one that is being trained. Each counts its rounds anew.
    pub target: Option<usize>,
    /// While workers share the columns: what they sent each other in this round.
    pub bytes_sent: Option<usize>,
}

/// Where one fit stands in the call.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Reporter {
    rounds_before: usize,
    max_rounds: usize,
    shares: [f64; 2],
    fit: usize,
    kind: FitKind,
    validation: Option<f64>,
    fold: Option<usize>,
    target: Option<usize>,
}

/// How far a fit has come.
pub struct Reached {
    pub round: usize,
    /// How many it will run, if that is known.
    pub of: Option<usize>,
    pub train: f64,
    pub validation: Option<f64>,
}

impl Reporter {
    pub fn progress(&self, metric: Metric, reached: Reached) -> TrainProgress {
        let (round, [from, to]) = (reached.round as f64, self.shares);
        let left = 1.0 - round / reached.of.map_or(round + USUAL_ROUNDS, |it| it as f64);
        TrainProgress {
            round: self.rounds_before + reached.round,
            rounds: self.max_rounds.max(self.rounds_before + reached.round),
            share: (to - left * (to - from)).max(from),
            fit: self.fit,
            kind: self.kind,
            metric,
            train: reached.train,
            validation: reached.validation.or(self.validation),
            fold: self.fold,
            target: self.target,
            bytes_sent: None,
        }
    }
}

#[derive(Default)]
struct State {
    rounds: usize,
    fits: usize,
    share: f64,
    work_left: f64,
    validation: Option<f64>,
}

/// The default reports nothing.
#[derive(Default)]
pub struct Tracker {
    state: Mutex<State>,
    max_rounds: usize,
    /// With a number of rounds, only the first fit of trees is reported.
    is_automatic: bool,
    end: f64,
    fold: Option<usize>,
    target: Option<usize>,
}

impl Tracker {
    /// `parts` are which of how many folds in cross-validation, and which of how many targets.
    pub fn new(max_rounds: usize, is_automatic: bool, parts: [Option<(usize, usize)>; 2]) -> Self {
        let [(fold, folds), (target, targets)] = parts.map(|it| it.unwrap_or((0, 1)));
        let [share, end] =
            [fold, fold + 1].map(|it| (target * folds + it) as f64 / (targets * folds) as f64);
        let [fold, target] = parts.map(|it| it.map(|it| it.0));
        let state = Mutex::new(State { share, ..State::default() });
        Self { state, max_rounds, is_automatic, end, fold, target }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Says how much [`FitKind::work`] is still to come.
    pub fn expect(&self, work: f64) {
        self.state().work_left = if self.is_automatic { work } else { 0.0 };
    }

    pub fn begin(&self, kind: FitKind, work: f64) -> Option<Reporter> {
        let mut state = self.state();
        let is_first = state.fits == 0 && kind == FitKind::Trees;
        if self.max_rounds == 0 || !(self.is_automatic || is_first) {
            return None;
        }
        state.work_left -= work;
        let left =
            if state.work_left < 0.5 { 0.0 } else { state.work_left / (state.work_left + work) };
        let shares = [state.share, (self.end - left * (self.end - state.share)).max(state.share)];
        (state.share, state.fits) = (shares[1], state.fits + 1);
        Some(Reporter {
            rounds_before: state.rounds,
            max_rounds: self.max_rounds,
            shares,
            fit: state.fits - 1,
            kind,
            validation: state.validation,
            fold: self.fold,
            target: self.target,
        })
    }

    pub fn end(&self, rounds: usize, validation: Option<f64>) {
        let mut state = self.state();
        state.rounds += if self.is_automatic { rounds } else { 0 };
        state.validation = validation.or(state.validation);
    }
}

impl FitKind {
    /// About what it takes to learn from so many rows.
    pub fn work(self, rows: usize) -> f64 {
        rows as f64 * if self == Self::Additive { 1.0 } else { 4.0 }
    }
}
