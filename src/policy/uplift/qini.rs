//! The gain of treating rows in the order of their predicted gain, each judged by a model that did
//! not see it. Rows are ranked within their folds, as the folds' models differ in their means.

use serde::Serialize;
use tsify::Tsify;

use super::effects::Arms;
use crate::base::error::Result;
use crate::base::random::{Draws, Purpose};
use crate::base::task::Pace;
use crate::policy::estimators::Verdict;
use crate::policy::estimators::gain_model::{GainModels, predict_each};
use crate::policy::estimators::instability::of_choosing;
use crate::policy::estimators::interval::{Estimate, Linear, USUAL_QUANTILE};
use crate::policy::search::best_of;
use crate::sketch::to_key;

const STEPS: usize = 100;

/// Gains are over the baseline, and above 0 is better, for costs too.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Qini {
    /// Whether targeting beats treating at random: whether `lead` is shown to be above 0.
    pub verdict: Verdict,
    /// Whether it does so, and some share is also shown to gain. An action that harms all may not.
    pub pays: bool,
    /// How far the curve is above treating at random, on average over all shares.
    pub lead: Estimate,
    /// For each share from 0 to 1, in steps of 0.01.
    pub curve: Vec<QiniPoint>,
    /// From the fifth of the rows with the highest predicted gain, down.
    pub fifths: Vec<Fifth>,
}

/// What treating a share of the rows gains, as a mean over all rows, treated or not.
#[derive(Serialize, Tsify)]
pub struct QiniPoint {
    pub share: f64,
    /// If those with the highest predicted gain each get their best action.
    pub gain: Estimate,
    /// If they are drawn at random, and get the action that is best on average.
    pub random: f64,
}

/// The mean gain of a treated row, in a fifth of the rows.
#[derive(Serialize, Tsify)]
pub struct Fifth {
    pub predicted: f64,
    pub gain: Estimate,
}

/// One row under one action: its doubly robust gain, and how much that moves with its outcome.
#[derive(Clone, Copy, Default)]
struct Score {
    gain: f64,
    leverage: f64,
}

/// By decision, as the sample has them all.
pub struct HeldOutGains<'a> {
    arms: &'a Arms<'a>,
    gains: &'a GainModels,
    /// Decision by decision, for each action but the baseline.
    predicted: Vec<f32>,
}

struct Ranked {
    /// The share of the fold's rows that come before it.
    rank: f64,
    predicted: f32,
    /// Under the row's own best action, and under the best on average.
    scores: [Score; 2],
}

impl<'a> HeldOutGains<'a> {
    pub async fn new(arms: &'a Arms<'a>, gains: &'a GainModels, pace: &Pace) -> Result<Self> {
        let (log, outputs) = (arms.sample.rewards.log, gains.whole.len());
        let mut predicted = vec![0.0; log.decisions.len() * outputs];
        for (fold, models) in gains.crossed.iter().enumerate() {
            let (inside, pace) = (gains.folds.inside(fold), pace.part(fold, gains.folds.count));
            let own = predict_each(models, log, &inside, &pace).await?;
            for (&at, own) in inside.iter().zip(own.chunks(outputs)) {
                predicted[at * outputs..][..outputs].copy_from_slice(own);
            }
        }
        Ok(Self { arms, gains, predicted })
    }

    fn predicted(&self, at: usize, output: usize) -> f32 {
        self.predicted[at * self.gains.whole.len() + output]
    }

    fn action(&self, output: usize) -> usize {
        output + usize::from(output >= self.arms.baseline)
    }

    fn score(&self, at: usize, output: usize) -> Score {
        let [own, base] =
            [self.action(output), self.arms.baseline].map(|it| &self.arms.all[it].mean);
        let count = self.arms.sample.counts[at];
        Score {
            gain: own.value - base.value + (own.deviations[at] - base.deviations[at]) / count,
            leverage: (own.leverages[at] - base.leverages[at]) / count,
        }
    }

    fn mean_prediction(&self, inside: &[usize], output: usize) -> f64 {
        inside.iter().map(|&at| f64::from(self.predicted(at, output))).sum::<f64>()
            / inside.len() as f64
    }

    /// In standard errors, how clearly one action's gains rise with those that were predicted.
    pub fn evidence(&self, output: usize) -> f64 {
        let (sample, action) = (self.arms.sample, self.action(output));
        let mut standardised = vec![0.0; sample.decisions.len()];
        for inside in (0..self.gains.folds.count).map(|fold| self.gains.folds.inside(fold)) {
            let mean = self.mean_prediction(&inside, output);
            let deviation = |at: usize| f64::from(self.predicted(at, output)) - mean;
            let squares: f64 = inside.iter().map(|&at| deviation(at) * deviation(at)).sum();
            let spread = (squares / inside.len() as f64).sqrt();
            for at in inside.into_iter().filter(|_| spread > 1e-9 * mean.abs()) {
                standardised[at] = deviation(at) / spread;
            }
        }
        let mean_gain = self.arms.gain(action).value;
        let term = |at: usize| standardised[at] * (self.score(at, output).gain - mean_gain);
        let mean = sample.mean(term);
        let (total, variance) =
            (mean * standardised.len() as f64, sample.variance(|at| term(at) - mean));
        match variance > 0.0 && self.arms.supports(action) {
            true => total / (variance + of_choosing(total, variance)).sqrt(),
            false => 0.0,
        }
    }

    /// Only the actions that the log supports take part, unless there are none.
    fn rank(&self) -> Vec<Ranked> {
        let (sample, folds) = (self.arms.sample, &self.gains.folds);
        let supports = |output: usize| self.arms.supports(self.action(output));
        let outputs = 0..self.gains.whole.len();
        let best = |gain: &dyn Fn(usize) -> f64| {
            best_of(outputs.clone().map(|it| if supports(it) { gain(it) } else { f64::MIN })).1
        };
        let unranked = |at: usize| {
            let output = best(&|output| self.predicted(at, output).into());
            Ranked {
                rank: 0.0,
                predicted: self.predicted(at, output),
                scores: [self.score(at, output); 2],
            }
        };
        let mut rows = Vec::from_iter((0..sample.decisions.len()).map(unranked));
        // A file may be sorted by its outcome, so ties are drawn.
        let draws = Draws::new(folds.seed, Purpose::Ties, 0);
        for inside in (0..folds.count).map(|fold| folds.inside(fold)) {
            let usual = best(&|output| self.mean_prediction(&inside, output));
            let key = |&at: &usize| (!to_key(rows[at].predicted), draws.bits(at) as u32, at);
            let mut order = Vec::from_iter(inside.iter().map(key));
            order.sort_unstable();
            let (total, mut before) =
                (inside.iter().map(|&at| sample.counts[at]).sum::<f64>(), 0.0);
            for (_, _, at) in order {
                rows[at].rank = (before + sample.counts[at] / 2.0) / total;
                rows[at].scores[1] = self.score(at, usual);
                before += sample.counts[at];
            }
        }
        rows
    }

    pub async fn qini(&self, pace: &Pace) -> Qini {
        let (sample, rows) = (self.arms.sample, self.rank());
        let (count, centre) = (rows.len() as f64, self.arms.all[self.arms.baseline].mean.centre);
        let means = [0, 1].map(|kind| sample.mean(|at| rows[at].scores[kind].gain));
        let is_supported = self.arms.others().any(|it| self.arms.supports(it));
        // `weight` is what a row's own action counts for, and `share` is its mean over all ranks.
        let lead_term = |at: usize, weight: f64, share: f64| {
            let [own, usual] = rows[at].scores;
            let gain = (weight - share) * (own.gain - means[0]) + share * (own.gain - usual.gain);
            Score { gain, leverage: weight * own.leverage - share * usual.leverage }
        };
        let estimate = |term: &dyn Fn(usize) -> Score, lead: &dyn Fn(usize) -> Score| {
            let (value, mean_lead) =
                (sample.mean(|at| term(at).gain), sample.mean(|at| lead(at).gain));
            let linear =
                sample.linear(value, centre, |at| term(at).gain - value, |at| term(at).leverage);
            let instability =
                of_choosing(count * mean_lead, sample.variance(|at| lead(at).gain - mean_lead));
            let found = sample.interval(&Linear { instability, ..linear }, USUAL_QUANTILE);
            if is_supported { found } else { found.spanning(sample.any_difference()) }
        };
        let between = |from: f64, to: f64, scale: f64| {
            let weight = |at: usize| if (from..to).contains(&rows[at].rank) { scale } else { 0.0 };
            let term = |at: usize| {
                let Score { gain, leverage } = rows[at].scores[0];
                Score { gain: weight(at) * gain, leverage: weight(at) * leverage }
            };
            estimate(&term, &|at| lead_term(at, weight(at), scale * (to - from)))
        };
        let nothing = Estimate { value: 0.0, low: 0.0, high: 0.0 };
        let mut curve = vec![QiniPoint { share: 0.0, gain: nothing, random: 0.0 }];
        for step in 1..=STEPS {
            let share = step as f64 / STEPS as f64;
            curve.push(QiniPoint {
                share,
                gain: between(0.0, share, 1.0),
                random: share * means[1],
            });
            pace.pause(step, STEPS).await;
        }
        let fifth = |index: u8| {
            let [from, to] = [index, index + 1].map(|it| f64::from(it) / 5.0);
            let weight = |at: usize| f64::from((from..to).contains(&rows[at].rank));
            let share = sample.mean(weight).max(f64::MIN_POSITIVE);
            let predicted = sample.mean(|at| weight(at) * f64::from(rows[at].predicted)) / share;
            Fifth { predicted, gain: between(from, to, 1.0 / share) }
        };
        let mean_lead = |at: usize| lead_term(at, 1.0 - rows[at].rank, 0.5);
        let lead = estimate(&mean_lead, &mean_lead);
        // A ranking that does worse than chance is no finding, only bad luck.
        let verdict = if lead.low > 0.0 { Verdict::Better } else { Verdict::CannotTell };
        let pays = verdict == Verdict::Better && curve.iter().any(|it| it.gain.low > 0.0);
        Qini { verdict, pays, lead, curve, fifths: (0..5).map(fifth).collect() }
    }
}
