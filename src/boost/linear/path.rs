//! Loosening the penalty step by step, until held-out rows say that it is too loose.

use super::Solver;
use crate::base::parallel;
use crate::boost::learner::Learner;
use crate::boost::progress::{FitKind, Reached};
use crate::boost::workload::Workload;
use crate::model::Metric;

const FIRST_PENALTY: f64 = 1000.0;
const PENALTY_RATIO: f64 = 2.5;
const MAX_STEPS: usize = 14;

/// At each step. The next one goes on from where it ends.
const MAX_ITERATIONS: f64 = 16.0;
const MIN_ITERATIONS: f64 = 3.0;

/// Above this penalty, rare levels and words have hardly begun to count, and a flat curve says nothing.
const MAX_SETTLED_PENALTY: f64 = 5.0;

/// A step must take this share from the metric.
const MIN_IMPROVEMENT: f64 = 2e-4;

pub struct Path {
    /// 0 if nothing was learned.
    pub steps: usize,
    /// Each solver's, after that step.
    pub weights: Vec<Vec<f32>>,
}

/// Takes a number of steps, or else as many as are best for the solvers' mean held-out `metric`.
pub async fn trace(
    Learner { problem, tracker, pace, .. }: Learner<'_>,
    solvers: &mut [Solver],
    steps: Option<usize>,
    metric: Metric,
    (kind, work): (FitKind, f64),
) -> Path {
    let reporter = tracker.begin(kind, work);
    let mean = |solvers: &[Solver]| {
        let all: Vec<[f64; 2]> = solvers.iter().map(Solver::scores).collect();
        [0, 1].map(|side| all.iter().map(|it| it[side]).sum::<f64>() / all.len() as f64)
    };
    let keep = |solvers: &[Solver], steps| Path {
        steps,
        weights: solvers.iter().map(|it| it.weights.clone()).collect(),
    };
    let (mut best, mut best_score) = (keep(solvers, 0), mean(solvers)[1]);
    let max_iterations =
        (MAX_ITERATIONS / Workload::of(problem).haste()).max(MIN_ITERATIONS) as usize;
    let (mut penalty, mut step, mut is_done) = (FIRST_PENALTY, 0, steps == Some(0));
    while !is_done {
        parallel::for_each(solvers.iter_mut(), |it| it.set_penalty(penalty));
        for _ in 0..max_iterations {
            let running = Vec::from_iter(solvers.iter_mut().filter(|it| !it.has_converged));
            parallel::for_each(running.into_iter(), Solver::iterate);
            pace.pause(0, 1).await;
        }
        let [train, score] = mean(solvers);
        step += 1;
        let is_better = score < best_score - MIN_IMPROVEMENT * best_score.abs();
        if train.is_finite() && (is_better || steps.is_some()) {
            (best, best_score) = (keep(solvers, step), score);
        }
        let is_worse = score > best_score + 10.0 * MIN_IMPROVEMENT * best_score.abs();
        let has_stalled = step >= best.steps + 2 && (is_worse || penalty < MAX_SETTLED_PENALTY);
        is_done = step == steps.unwrap_or(MAX_STEPS) || has_stalled;
        penalty /= PENALTY_RATIO;
        let of = Some(if is_done { step } else { steps.unwrap_or(MAX_STEPS) });
        let reached =
            Reached { round: step, of, train, validation: steps.is_none().then_some(score) };
        reporter.inspect(|it| pace.report(it.progress(metric, reached)));
    }
    tracker.end(step, None);
    best
}
