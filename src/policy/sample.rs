//! The estimators, on some of a log's decisions.

use serde::Serialize;

use super::chances::Chances;
use super::interval::{Estimate, Linear};
use super::log::{Log, Measure};
use crate::error::{Warning, plural, quote};

const LEAST_EFFECTIVE_ROWS: f64 = 30.0;
/// The most of a policy's choices that may be of actions that the log never tried.
const MOST_UNTRIED: f64 = 0.01;

const DIRECT_NOTE: &str =
    "This interval ignores the bias of the outcome model, which may be far larger.";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Better,
    Worse,
    CannotTell,
}

#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    pub verdict: Verdict,
    pub ips: Estimate,
    pub snips: Estimate,
    pub dr: Estimate,
}

#[derive(Clone, Debug, Serialize)]
pub struct Direct {
    pub value: f64,
    pub low: f64,
    pub high: f64,
    note: &'static str,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct WeightSummary {
    pub mean: f64,
    pub p99: f64,
    pub max: f64,
    pub top_share: f64,
}

#[derive(Clone, Debug, Serialize)]
pub struct RareAction {
    pub action: String,
    pub tried: usize,
    pub share: f64,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Evaluation {
    pub measure: Measure,
    pub rows: usize,
    pub ips: Estimate,
    pub snips: Estimate,
    pub dm: Direct,
    pub dr: Estimate,
    pub supported: bool,
    pub effective_sample_size: f64,
    pub weights: WeightSummary,
    pub rare_actions: Vec<RareAction>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub difference: Option<Comparison>,
    pub assumptions: Vec<String>,
    pub warnings: Vec<Warning>,
}

/// A log's outcomes as rewards, net of what each action costs.
#[derive(Clone, Copy)]
pub struct Rewards<'a> {
    pub log: &'a Log,
    /// For each offer, from a model that did not see its decision.
    pub predictions: &'a [f32],
    pub action_costs: &'a [f64],
}

impl Rewards<'_> {
    fn net(self, outcome: f32, offer: usize) -> f64 {
        self.log.measure.sign() * f64::from(outcome)
            - self.action_costs[self.log.offers[offer] as usize]
    }

    pub fn observed(self, decision: usize) -> f64 {
        self.net(self.log.decisions[decision].outcome, self.log.decisions[decision].taken as usize)
    }

    pub fn predicted(self, offer: usize) -> f64 {
        self.net(self.predictions[offer], offer)
    }

    /// The doubly robust score: an unbiased guess at an offer's reward.
    pub fn score(self, decision: usize, offer: usize) -> f64 {
        let (logged, guess) = (self.log.decisions[decision], self.predicted(offer));
        guess
            + if offer == logged.taken as usize {
                (self.observed(decision) - guess) / logged.probability
            } else {
                0.0
            }
    }
}

/// At least one decision.
pub struct Sample<'a> {
    rewards: Rewards<'a>,
    decisions: &'a [usize],
    /// How many decisions each stands for, with a mean of 1.
    counts: Vec<f64>,
    range: [f64; 2],
}

/// One policy on a sample.
pub struct Trial {
    /// IPS, SNIPS and DR.
    estimators: [Linear; 3],
    pub evaluation: Evaluation,
}

impl<'a> Sample<'a> {
    pub fn new(rewards: Rewards<'a>, decisions: &'a [usize]) -> Self {
        let weights = decisions.iter().map(|&at| f64::from(rewards.log.decisions[at].weight));
        let mean = weights.clone().sum::<f64>() / decisions.len() as f64;
        // The whole log says more of what can happen than a part of it does.
        let observed = (0..rewards.log.decisions.len()).map(|at| rewards.observed(at));
        let range = observed.fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], it| {
            [low.min(it), high.max(it)]
        });
        Self { rewards, decisions, counts: weights.map(|weight| weight / mean).collect(), range }
    }

    fn mean(&self, term: impl Fn(usize) -> f64) -> f64 {
        self.counts.iter().enumerate().map(|(at, count)| count * term(at)).sum::<f64>()
            / self.counts.len() as f64
    }

    fn linear(
        &self,
        value: f64,
        centre: f64,
        deviation: impl Fn(usize) -> f64,
        leverage: impl Fn(usize) -> f64,
    ) -> Linear {
        let each = |term: &dyn Fn(usize) -> f64| {
            self.counts.iter().enumerate().map(|(at, count)| count * term(at)).collect()
        };
        Linear { value, centre, deviations: each(&deviation), leverages: each(&leverage) }
    }

    pub fn try_out(&self, chances: &Chances) -> Trial {
        let (rewards, log) = (self.rewards, self.rewards.log);
        let taken = |at: usize| log.decisions[self.decisions[at]].taken as usize;
        let reward = |at: usize| rewards.observed(self.decisions[at]);
        let weights: Vec<f64> = self.decisions.iter().map(|&at| chances.weight(log, at)).collect();
        let directs: Vec<f64> = self
            .decisions
            .iter()
            .map(|&at| {
                chances.of(log, at).map(|(offer, chance)| chance * rewards.predicted(offer)).sum()
            })
            .collect();
        let robust =
            |at: usize| directs[at] + weights[at] * (reward(at) - rewards.predicted(taken(at)));
        let mean_weight = self.mean(|at| weights[at]);
        let [ips, dm, dr] = [
            self.mean(|at| weights[at] * reward(at)),
            self.mean(|at| directs[at]),
            self.mean(robust),
        ];
        let snips = ips / mean_weight;
        let estimators = [
            self.linear(ips, 0.0, |at| weights[at] * reward(at) - ips, |at| weights[at]),
            self.linear(
                snips,
                snips,
                |at| weights[at] * (reward(at) - snips) / mean_weight,
                |at| weights[at] / mean_weight,
            ),
            self.linear(
                dr,
                dr.clamp(self.range[0], self.range[1]),
                |at| robust(at) - dr,
                |at| weights[at],
            ),
        ];
        let direct = self.linear(dm, dm, |at| directs[at] - dm, |_| 0.0);

        let squares = estimators[0].leverages.iter().map(|it| it * it).sum::<f64>();
        let rows = self.decisions.len() as f64;
        let effective_sample_size =
            if squares > 0.0 { (mean_weight * rows) * (mean_weight * rows) / squares } else { 0.0 };
        let weight_error =
            (self.mean(|at| (weights[at] - mean_weight) * (weights[at] - mean_weight)) / rows)
                .sqrt();
        let (rare_actions, untried) = self.rare_actions(chances);
        let weakness = self.weakness(effective_sample_size, mean_weight, weight_error, untried);
        let report = |linear: &Linear| {
            let estimate = linear.estimate(self.range);
            if weakness.is_some() { estimate.spanning(self.range) } else { estimate }
                .times(log.measure.sign())
        };
        let (Estimate { value, low, high }, [ips, snips, dr]) =
            (report(&direct), estimators.each_ref().map(report));
        let evaluation = Evaluation {
            measure: log.measure,
            rows: self.decisions.len(),
            ips,
            snips,
            dm: Direct { value, low, high, note: DIRECT_NOTE },
            dr,
            supported: weakness.is_none(),
            effective_sample_size,
            weights: summarise(weights, mean_weight),
            warnings: weakness.into_iter().chain(explain_rare(&rare_actions)).collect(),
            rare_actions,
            difference: None,
            assumptions: log.assumptions.clone(),
        };
        Trial { estimators, evaluation }
    }

    pub fn compare(&self, policy: &Trial, baseline: &Trial) -> Comparison {
        let is_supported = policy.evaluation.supported && baseline.evaluation.supported;
        let width = self.range[1] - self.range[0];
        let gains = [0, 1, 2].map(|kind| {
            let gain =
                policy.estimators[kind].minus(&baseline.estimators[kind]).estimate(self.range);
            if is_supported { gain } else { gain.spanning([-width, width]) }
        });
        let verdict = match gains[2] {
            Estimate { low, .. } if low > 0.0 => Verdict::Better,
            Estimate { high, .. } if high < 0.0 => Verdict::Worse,
            _ => Verdict::CannotTell,
        };
        let [ips, snips, dr] = gains.map(|gain| gain.times(self.rewards.log.measure.sign()));
        Comparison { verdict, ips, snips, dr }
    }

    /// The rarely tried actions, and the share of the policy's choices that the log never tried.
    fn rare_actions(&self, chances: &Chances) -> (Vec<RareAction>, f64) {
        let log = self.rewards.log;
        let mut uses = vec![(0, 0.0); log.actions.count()];
        for &at in self.decisions {
            uses[log.action_taken(at)].0 += 1;
            chances.of(log, at).for_each(|(offer, chance)| {
                uses[log.offers[offer] as usize].1 += chance / self.decisions.len() as f64
            });
        }
        // Among actions that come and go, one that was never tried is only to be expected.
        let tried: f64 =
            uses.iter().filter(|it| it.0 > 0 || !log.has_fixed_actions).map(|it| it.1).sum();
        let least_share = if log.has_fixed_actions { 0.0 } else { MOST_UNTRIED };
        let rare = uses
            .into_iter()
            .enumerate()
            .filter(|(_, it)| (it.0 as f64) < LEAST_EFFECTIVE_ROWS && it.1 > least_share);
        (
            rare.map(|(action, (tried, share))| RareAction {
                action: log.actions.label(action),
                tried,
                share,
            })
            .collect(),
            1.0 - tried,
        )
    }

    fn weakness(
        &self,
        effective_rows: f64,
        mean_weight: f64,
        weight_error: f64,
        untried: f64,
    ) -> Option<Warning> {
        let cause = if untried > MOST_UNTRIED {
            format!(
                "{:.0}% of the policy's choices are actions that the log never tried",
                100.0 * untried
            )
        } else if effective_rows < LEAST_EFFECTIVE_ROWS {
            format!(
                "it says as much of this policy as {} would, and 30 are needed",
                plural(effective_rows as usize, "row")
            )
        } else if (mean_weight - 1.0).abs() > (4.0 * weight_error).clamp(0.05, 0.25) {
            format!(
                "the weights average {mean_weight:.2} and not 1, so it rarely did what this policy does, or its probabilities are wrong"
            )
        } else if self.range[0] == self.range[1] {
            "every outcome in it is the same".to_owned()
        } else {
            return None;
        };
        Some(Warning::new("weak-log", format!("The log cannot support an estimate: {cause}.")))
    }
}

fn summarise(mut weights: Vec<f64>, mean: f64) -> WeightSummary {
    let (total, cut) = (weights.iter().sum::<f64>(), weights.len() - weights.len().div_ceil(100));
    let (_, &mut p99, above) = weights.select_nth_unstable_by(cut, f64::total_cmp);
    above.sort_unstable_by(f64::total_cmp);
    let top = p99 + above.iter().sum::<f64>();
    WeightSummary {
        mean,
        p99,
        max: above.last().copied().unwrap_or(p99),
        top_share: if total > 0.0 { top / total } else { 0.0 },
    }
}

fn explain_rare(rare: &[RareAction]) -> Option<Warning> {
    let first = rare.first()?;
    let message = format!(
        "The policy takes {} that the log tried under 30 times, such as {} with {}.",
        plural(rare.len(), "action"),
        quote(&first.action),
        plural(first.tried, "row")
    );
    Some(Warning::new("rare-actions", message).counting(rare.len()))
}
