//! Scoring the margins during training. Each metric is one file, behind [`Evaluator`].

mod auc;
mod error;
mod gamma_deviance;
mod logloss;
mod mae;
mod merror;
mod mlogloss;
mod mphe;
mod poisson_nloglik;
mod quantile;
mod ranking;
mod rmse;
mod rmsle;
mod survival;
mod tweedie_nloglik;

use std::ops::Range;

use super::booster::Labels;
use super::margins::{Margins, Strip};
use super::on_demand::OnDemand;
use crate::base::math::sigmoid;
use crate::base::parallel;
use crate::model::objective::Link;
use crate::model::{Metric, Params};
use crate::tree::BLOCK_ROWS;

/// Rows scored at a time, into a buffer on the stack.
const STRIP: usize = 512;

pub trait Evaluator: Sync {
    /// Of the rows from the strip's start up to `end`.
    fn evaluate(&self, rows: Strip, end: usize) -> f64;
}

impl Metric {
    fn evaluator(self) -> &'static dyn Evaluator {
        match self {
            Self::Rmse => &rmse::Rmse,
            Self::Logloss => &logloss::Logloss,
            Self::Mlogloss => &mlogloss::Mlogloss,
            _ => (OnDemand::get().evaluator)(self),
        }
    }

    pub(super) fn rare_evaluator(self) -> &'static dyn Evaluator {
        match self {
            Self::Mae => &mae::Mae,
            Self::Error => &error::Error,
            Self::Merror => &merror::Merror,
            Self::Auc => &auc::Area(|curves| curves.auc),
            Self::Aucpr => &auc::Area(|curves| curves.average_precision),
            Self::Quantile => &quantile::Quantile,
            Self::PoissonNloglik => &poisson_nloglik::PoissonNloglik,
            Self::TweedieNloglik => &tweedie_nloglik::TweedieNloglik,
            Self::GammaDeviance => &gamma_deviance::GammaDeviance,
            Self::Mphe => &mphe::Mphe,
            Self::Rmsle => &rmsle::Rmsle,
            Self::Ndcg => &ranking::Ranking { is_ndcg: true },
            Self::Map => &ranking::Ranking { is_ndcg: false },
            Self::CoxNloglik => &survival::CoxNloglik,
            Self::AftNloglik => &survival::AftNloglik,
            Self::Concordance => &survival::Concordance,
            _ => unreachable!("the rest are common, or the user's own"),
        }
    }

    pub(super) fn prefers(self, new: f64, old: f64) -> bool {
        if self.is_maximised() { new > old } else { new < old }
    }

    /// The first round with the best score, from 1.
    pub(super) fn best_round(self, curve: &[f64]) -> usize {
        let better = |best, next| if self.prefers(curve[next], curve[best]) { next } else { best };
        1 + (0..curve.len()).fold(0, better)
    }

    pub(super) fn measure(
        self,
        margins: &Margins,
        labels: &Labels,
        params: &Params,
        rows: Range<usize>,
    ) -> f64 {
        self.evaluator().evaluate(Strip { margins, labels, params, start: rows.start }, rows.end)
    }
}

/// The weighted mean of the losses that `losses` fills in for each strip of rows.
fn mean(rows: Strip, end: usize, losses: fn(Strip, &mut [f64])) -> f64 {
    // Blocks of a fixed size, added in order, give the same bits at any thread count.
    let block = |start| sum(Strip { start, ..rows }, end.min(start + BLOCK_ROWS), losses);
    let blocks: Vec<f64> = parallel::map((rows.start..end).step_by(BLOCK_ROWS), block);
    let total_weight = rows.labels.weights.as_ref().map_or((end - rows.start) as f64, |weights| {
        weights[rows.start..end].iter().map(|&weight| f64::from(weight)).sum()
    });
    blocks.iter().sum::<f64>() / total_weight
}

fn sum(rows: Strip, end: usize, fill: fn(Strip, &mut [f64])) -> f64 {
    let mut lanes = [0.0; 8];
    for start in (rows.start..end).step_by(STRIP) {
        let mut losses = [0.0; STRIP];
        fill(Strip { start, ..rows }, &mut losses[..STRIP.min(end - start)]);
        if let Some(weights) = &rows.labels.weights {
            let weighted = losses.iter_mut().zip(&weights[start..end]);
            weighted.for_each(|(loss, &weight)| *loss *= f64::from(weight));
        }
        for eight in losses.as_chunks::<8>().0 {
            lanes.iter_mut().zip(eight).for_each(|(lane, loss)| *lane += loss);
        }
    }
    lanes.iter().sum()
}

/// Fills in a function of each row's prediction less its label.
#[inline(always)]
fn map_residuals(rows: Strip, losses: &mut [f64], of: impl Fn(f64) -> f64) {
    let loss = |value: f32, label: f32| of(f64::from(value) - f64::from(label));
    match rows.params.objective.link() {
        Link::Logit => rows.map(0, losses, |margin, label| loss(sigmoid(margin), label)),
        Link::Log => rows.map(0, losses, |margin, label| loss(libm::expf(margin), label)),
        _ => rows.map(0, losses, loss),
    }
}
