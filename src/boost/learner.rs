//! What the fits of one call share.

use super::dataset::{Dataset, Source};
use super::on_demand::OnDemand;
use super::problem::Problem;
use super::progress::{FitKind, Tracker};
use super::screening::set_weak_aside;
use super::validation::Fold;
use crate::base::error::Result;
use crate::base::task::Pace;

#[derive(Clone, Copy)]
pub struct Learner<'a> {
    pub problem: &'a Problem,
    pub columns: &'a [Source],
    /// Rows that are copies of each other have one number.
    pub copies: Option<&'a [u32]>,
    pub tracker: &'a Tracker,
    pub pace: &'a Pace,
}

impl Learner<'_> {
    /// Of a fold's training rows. If it `watches`, then of its scored rows or a validation table too.
    pub async fn dataset(self, fold: &Fold, watches: bool) -> Result<Dataset> {
        let Self { problem, columns, pace, .. } = self;
        let held_out = (!fold.test.is_empty()).then(|| problem.examples(&fold.test));
        let watched = held_out.or(problem.given.clone()).filter(|_| watches);
        let mut data = Dataset::new(problem, columns, problem.examples(&fold.train), watched)?;
        pace.pause(0, 1).await;
        if columns.iter().any(|it| it.corpus.is_some()) {
            (OnDemand::load(pace).await.add_scores)(self, &mut data, &fold.train).await?;
        }
        if problem.options.blends() {
            set_weak_aside(&mut data, pace).await?;
        }
        Ok(data)
    }

    /// Of making datasets of so many training rows.
    pub fn dataset_work(self, rows: usize) -> f64 {
        if self.columns.iter().any(|it| it.corpus.is_some()) {
            FitKind::Words.work(rows)
        } else {
            0.0
        }
    }
}
