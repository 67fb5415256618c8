//! Several fits side by side. On a small table that keeps threads busier than sharing each fit does.

use super::booster::Booster;
use super::fit::{Fit, Grown};
use super::progress::{Reached, Reporter};
use crate::base::error::Result;
use crate::base::parallel;
use crate::base::task::Pace;

/// The folds of one set of settings. They stop early together, by their mean curve.
struct Folds {
    boosters: Vec<Booster>,
    patience: Option<usize>,
    /// The round, from 1, and its score.
    best: (usize, f64),
    is_done: bool,
}

/// `fits` are in groups of `folds`. The first group that is still running is the one reported.
pub async fn run_in_lockstep(
    mut fits: Vec<Fit>,
    folds: usize,
    reporter: Option<Reporter>,
    pace: &Pace,
) -> Result<Vec<Grown>> {
    pace.reserve("Training", fits.iter().map(|fit| fit.need() as f64).sum()).await;
    let (mut groups, mut max_rounds) = (Vec::new(), Some(0));
    for group in fits.chunks_mut(folds) {
        let (mut boosters, params) = (Vec::new(), &group[0].setup.params);
        let patience = params.early_stopping_rounds;
        max_rounds = max_rounds.filter(|_| patience.is_none()).map(|it| params.rounds.max(it));
        for fit in group {
            fit.find_earlier_margins(pace).await?;
            boosters.push(fit.booster(pace).await?);
        }
        groups.push(Folds { boosters, patience, best: (0, f64::NAN), is_done: false });
    }
    ask_each(&mut groups, pace).await?;
    while let Some(first) = groups.iter().position(|it| !it.is_done) {
        let running = groups.iter_mut().filter(|it| !it.is_done).flat_map(|it| &mut it.boosters);
        let grown: Vec<Result<bool>> =
            parallel::map(Vec::from_iter(running).into_iter(), grow_tree);
        if grown.into_iter().try_fold(false, |_, ends_round| ends_round)? {
            ask_each(&mut groups, pace).await?;
            groups.iter_mut().filter(|it| !it.is_done).for_each(Folds::end_round);
            let reached = groups[first].reached();
            let of = groups.iter().all(|it| it.is_done).then_some(reached.round).or(max_rounds);
            let metric = groups[first].boosters[0].report().metric;
            reporter.inspect(|it| pace.report(it.progress(metric, Reached { of, ..reached })));
        }
        pace.pause(0, 1).await;
    }
    let boosters = groups.into_iter().flat_map(|it| it.boosters);
    Ok(fits.into_iter().zip(boosters).map(|(fit, it)| fit.finish(it.finish())).collect())
}

async fn ask_each(groups: &mut [Folds], pace: &Pace) -> Result<()> {
    for (fit, booster) in groups.iter_mut().flat_map(|it| &mut it.boosters).enumerate() {
        booster.ask(fit, pace).await?;
    }
    Ok(())
}

/// True if that finished a round.
fn grow_tree(booster: &mut Booster) -> Result<bool> {
    loop {
        let ends_round = booster.step()?;
        if !booster.grower.is_growing() {
            return Ok(ends_round);
        }
    }
}

impl Folds {
    fn reached(&self) -> Reached {
        let reports = || self.boosters.iter().map(Booster::report);
        let count = self.boosters.len() as f64;
        let validation: Option<f64> = reports().map(|it| it.validation.last()).sum();
        Reached {
            round: self.boosters[0].report().train.len(),
            of: None,
            train: reports().filter_map(|it| it.train.last()).sum::<f64>() / count,
            validation: validation.map(|sum| sum / count),
        }
    }

    fn end_round(&mut self) {
        let (Reached { round, validation, .. }, params) =
            (self.reached(), &self.boosters[0].setup.params);
        let is_best = |&score: &f64| round == 1 || params.eval_metric.prefers(score, self.best.1);
        self.best = validation.filter(is_best).map_or(self.best, |score| (round, score));
        self.is_done =
            round == params.rounds || self.patience.is_some_and(|it| round >= self.best.0 + it);
    }
}
