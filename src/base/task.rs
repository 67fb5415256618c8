//! Long work written as plain `async` code, which its caller runs one step at a time.

use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Waker};

use serde::Serialize;

use super::error::Result;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Standing {
    pub stage: &'static str,
    /// Of the whole task.
    pub share: f64,
}

/// Lets some part of a task pause, and say how far it has come.
#[derive(Clone)]
pub struct Pace {
    standing: Arc<Mutex<Standing>>,
    stage: &'static str,
    start: f64,
    span: f64,
}

impl Pace {
    /// The pace of the stretch between two shares of this one's.
    pub fn stage(&self, stage: &'static str, from: f64, to: f64) -> Self {
        let (start, span) = (self.start + from * self.span, (to - from) * self.span);
        Self { standing: Arc::clone(&self.standing), stage, start, span }
    }

    /// The pace of one of several equal parts.
    pub fn part(&self, index: usize, count: usize) -> Self {
        self.stage(self.stage, index as f64 / count as f64, (index + 1) as f64 / count as f64)
    }

    /// Ends a step, with so much of this part done.
    pub async fn pause(&self, done: usize, of: usize) {
        if let Ok(mut standing) = self.standing.lock() {
            let share = self.start + self.span * (done as f64 / of.max(1) as f64).min(1.0);
            *standing = Standing { stage: self.stage, share: share.max(standing.share) };
        }
        let mut has_paused = false;
        std::future::poll_fn(|_| {
            if std::mem::replace(&mut has_paused, true) { Poll::Ready(()) } else { Poll::Pending }
        })
        .await;
    }
}

pub struct Task<T> {
    work: Pin<Box<dyn Future<Output = Result<T>> + Send>>,
    standing: Arc<Mutex<Standing>>,
    result: Option<T>,
}

impl<T> Task<T> {
    pub fn new<Work: Future<Output = Result<T>> + Send + 'static>(
        start: impl FnOnce(Pace) -> Work,
    ) -> Self {
        let standing = Arc::default();
        let pace = Pace { standing: Arc::clone(&standing), stage: "", start: 0.0, span: 1.0 };
        Self { work: Box::pin(start(pace)), standing, result: None }
    }

    pub fn is_done(&self) -> bool {
        self.result.is_some()
    }

    /// It is of no more use after an error.
    pub fn step(&mut self) -> Result<()> {
        if !self.is_done()
            && let Poll::Ready(result) =
                self.work.as_mut().poll(&mut Context::from_waker(Waker::noop()))
        {
            self.result = Some(result?);
        }
        Ok(())
    }

    pub fn standing(&self) -> Standing {
        let standing = self.standing.lock().map(|it| *it).unwrap_or_default();
        if self.is_done() { Standing { share: 1.0, ..standing } } else { standing }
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
