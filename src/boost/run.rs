//! A call that makes several fits. It is written as `async` code, and its driver may take each fit
//! over and share its columns among workers.

use std::sync::{Arc, Mutex};

use super::{Fit, Progress};
use crate::base::error::Result;
use crate::base::task::{Pace, Task};
use crate::model::Model;

/// Holds a fit on its way to the driver, and again on its way back.
type Handover = Arc<Mutex<Option<Fit>>>;

pub struct Run<T> {
    task: Task<T>,
    handover: Handover,
    fit: Option<Fit>,
}

/// The task's side of a run.
pub(super) struct Driver {
    pub pace: Pace,
    handover: Handover,
}

fn swap(handover: &Handover, fit: Option<Fit>) -> Option<Fit> {
    std::mem::replace(&mut *handover.lock().expect("nothing panics while it is held"), fit)
}

impl Driver {
    /// Gives what [`Fit::finish`] does.
    pub async fn fit(&self, fit: Fit) -> (Model, [Vec<f64>; 2]) {
        swap(&self.handover, Some(fit));
        self.pace.pause(0, 1).await;
        swap(&self.handover, None).expect("the task resumes when its fit is done").finish()
    }
}

impl<T> Run<T> {
    pub(super) fn start<Work: Future<Output = Result<T>> + Send + 'static>(
        work: impl FnOnce(Driver) -> Work,
    ) -> Self {
        let handover = Handover::default();
        let task = Task::new(|pace| work(Driver { pace, handover: Arc::clone(&handover) }));
        Self { task, handover, fit: None }
    }

    pub fn is_done(&self) -> bool {
        self.task.is_done()
    }

    /// The next fit, if it has yet to begin. It may then be given to [`Shard`](super::Shard)s.
    pub fn waiting_fit(&mut self) -> Option<&mut Fit> {
        self.fit.as_mut().filter(|fit| fit.can_be_sharded())
    }

    /// Returns the round, if the step finished one that is reported. An error ends the run.
    pub fn step(&mut self) -> Result<Option<Progress>> {
        if let Some(fit) = self.fit.as_mut().filter(|fit| !fit.is_done()) {
            return fit.step();
        }
        swap(&self.handover, self.fit.take());
        self.task.step()?;
        self.fit = swap(&self.handover, None);
        Ok(None)
    }

    /// Runs any steps that are left.
    pub fn finish(mut self) -> Result<T> {
        while !self.is_done() {
            self.step()?;
        }
        self.task.finish()
    }
}
