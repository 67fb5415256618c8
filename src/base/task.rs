//! Long work is plain `async` code that pauses often. Its driver runs it a step at a time, and
//! between steps can report progress, check memory, or cancel it by dropping it.

use std::any::Any;
use std::pin::Pin;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll, Waker};

use serde::Serialize;
use tsify::Tsify;

use super::error::Result;

/// How far `ws.evaluate`, `ws.uplift` or `ws.findPolicy` has got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Tsify)]
#[tsify(rename = "PolicyProgress")]
pub struct StageProgress {
    #[tsify(type = "'modelling' | 'searching' | 'comparing'")]
    pub stage: &'static str,
    /// From 0 to 1, for the whole call.
    pub share: f64,
}

/// Memory that a task is about to take.
/// @internal
#[derive(Clone, Copy, Serialize, Tsify)]
pub struct Reservation {
    /// What takes it, as the subject of a sentence.
    pub purpose: &'static str,
    pub bytes: f64,
}

/// What passes between a task and its driver.
#[derive(Default)]
struct Shared {
    progress: StageProgress,
    reports: Vec<Box<dyn Any + Send>>,
    reservation: Option<Reservation>,
    lent: Option<Box<dyn Any + Send>>,
}

fn lock(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A task's side of it: lets some part of the work pause, and say how far it has come.
#[derive(Clone)]
pub struct Pace {
    shared: Arc<Mutex<Shared>>,
    stage: &'static str,
    start: f64,
    span: f64,
}

impl Pace {
    /// The pace of the stretch between two shares of this one's.
    pub fn stage(&self, stage: &'static str, from: f64, to: f64) -> Self {
        let (start, span) = (self.start + from * self.span, (to - from) * self.span);
        Self { shared: Arc::clone(&self.shared), stage, start, span }
    }

    /// The pace of one of several equal parts.
    pub fn part(&self, index: usize, count: usize) -> Self {
        self.stage(self.stage, index as f64 / count as f64, (index + 1) as f64 / count as f64)
    }

    /// Ends a step, with so much of this part done.
    pub fn pause(&self, done: usize, of: usize) -> impl Future<Output = ()> + use<> {
        let progress = &mut lock(&self.shared).progress;
        let share = self.start + self.span * (done as f64 / of.max(1) as f64).min(1.0);
        *progress = StageProgress { stage: self.stage, share: share.max(progress.share) };
        let mut has_paused = false;
        std::future::poll_fn(move |_| {
            if std::mem::replace(&mut has_paused, true) { Poll::Ready(()) } else { Poll::Pending }
        })
    }

    /// Leaves a report, such as a finished round, for [`Task::take_reports`].
    pub fn report(&self, report: impl Any + Send) {
        lock(&self.shared).reports.push(Box::new(report));
    }

    /// Ends a step before taking memory, so that the driver can refuse it.
    pub fn reserve(&self, purpose: &'static str, bytes: f64) -> impl Future<Output = ()> + use<> {
        lock(&self.shared).reservation = Some(Reservation { purpose, bytes });
        self.pause(0, 1)
    }

    /// Lets the driver work on a value, through [`Task::with_lent`], while `pause` lasts.
    pub async fn lend<T: Any + Send>(&self, value: T, pause: impl Future<Output = ()>) -> T {
        lock(&self.shared).lent = Some(Box::new(value));
        pause.await;
        let lent = lock(&self.shared).lent.take().and_then(|it| it.downcast().ok());
        *lent.expect("a driver leaves it in place")
    }
}

/// The driver's side.
pub struct Task<'a, T> {
    work: Pin<Box<dyn Future<Output = Result<T>> + Send + 'a>>,
    shared: Arc<Mutex<Shared>>,
    result: Option<T>,
}

impl<'a, T> Task<'a, T> {
    pub fn new<Work: Future<Output = Result<T>> + Send + 'a>(
        start: impl FnOnce(Pace) -> Work,
    ) -> Self {
        let shared = Arc::default();
        let pace = Pace { shared: Arc::clone(&shared), stage: "", start: 0.0, span: 1.0 };
        Self { work: Box::pin(start(pace)), shared, result: None }
    }

    pub fn is_done(&self) -> bool {
        self.result.is_some()
    }

    /// It is of no more use after an error.
    pub fn step(&mut self) -> Result<()> {
        lock(&self.shared).reservation = None;
        if !self.is_done()
            && let Poll::Ready(result) =
                self.work.as_mut().poll(&mut Context::from_waker(Waker::noop()))
        {
            self.result = Some(result?);
        }
        Ok(())
    }

    /// `None` for work that names no stages.
    pub fn progress(&self) -> Option<StageProgress> {
        let progress = Some(lock(&self.shared).progress).filter(|it| !it.stage.is_empty())?;
        Some(if self.is_done() { StageProgress { share: 1.0, ..progress } } else { progress })
    }

    pub fn take_reports(&mut self) -> Vec<Box<dyn Any + Send>> {
        std::mem::take(&mut lock(&self.shared).reports)
    }

    /// What the next step will take, if it has said.
    pub fn reservation(&self) -> Option<Reservation> {
        lock(&self.shared).reservation
    }

    /// `None` unless the task has just lent a `Lent`.
    pub fn with_lent<Lent: Any, R>(&mut self, work: impl FnOnce(&mut Lent) -> R) -> Option<R> {
        lock(&self.shared).lent.as_mut()?.downcast_mut().map(work)
    }

    /// Runs any steps that are left.
    pub fn finish(mut self) -> Result<T> {
        loop {
            match self.result.take() {
                Some(result) => return Ok(result),
                None => self.step()?,
            }
        }
    }
}
