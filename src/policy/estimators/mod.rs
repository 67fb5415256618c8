//! The estimators, on some of a log's decisions.

pub(crate) mod arms;
pub(crate) mod costs;
pub(crate) mod diagnostics;
pub(crate) mod evaluate;
pub(crate) mod fit;
pub(crate) mod gain_model;
pub(crate) mod instability;
pub(crate) mod interval;
pub(crate) mod mismatch;
pub(crate) mod outcome_model;
pub(crate) mod propensities;
pub(crate) mod replay;

use serde::Serialize;
use tsify::Tsify;

use super::log::groups::Clusters;
use super::log::{Log, Measure};
use crate::base::error::{Warning, WarningCode};
pub use crate::model::assessment::Verdict;
use costs::Costs;
use diagnostics::{
    Overlap, RareAction, Support, WeightSummary, disagreement, explain_rare, summarise,
};
use interval::{Estimate, Linear, USUAL_QUANTILE, Users};
use propensities::Propensities;

const DIRECT_NOTE: &str =
    "This interval ignores the bias of the outcome model, which may be far larger.";

/// A policy's value less another's, on the same rows. The verdict follows `dr`.
#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Comparison {
    pub verdict: Verdict,
    /// The difference by inverse propensity scoring.
    pub ips: Estimate,
    /// The difference by self-normalised inverse propensity scoring.
    pub snips: Estimate,
    /// The doubly robust difference, and the one to go by.
    pub dr: Estimate,
}

/// The direct method's estimate, with a note on what its interval leaves out.
#[derive(Clone, Debug, Serialize, Tsify)]
pub struct DirectEstimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
    note: &'static str,
}

/// The mean outcome that a policy would have had.
#[derive(Clone, Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Evaluation {
    pub measure: Measure,
    pub rows: usize,
    /// How many users those rows have, if the log has a `group`.
    pub groups: Option<usize>,
    /// Inverse propensity scoring: outcomes weighted by the policy's probability over the log's.
    pub ips: Estimate,
    /// `ips` over the mean weight. For a policy that never matches the log, the log's mean.
    pub snips: Estimate,
    /// The direct method. Its note says that the interval ignores the model's bias.
    pub dm: DirectEstimate,
    /// Doubly robust, and the one to go by.
    pub dr: Estimate,
    /// If not, a `weak-log` warning says why, and the intervals span every outcome seen.
    pub supported: bool,
    /// About how many rows, or with a `group` users, logged by this policy would say as much.
    pub effective_sample_size: f64,
    /// Of the importance weights, whose mean should be near 1. `topShare` is the heaviest 1%'s.
    pub weights: WeightSummary,
    /// The actions that the policy takes, and the log tried under 30 times or on under 30 users.
    pub rare_actions: Vec<RareAction>,
    /// Against the `baseline`, if one was given.
    pub difference: Option<Comparison>,
    /// What must hold for the estimates to be right, in sentences.
    pub assumptions: Vec<String>,
    pub warnings: Vec<Warning>,
}

/// A log's outcomes as rewards, net of what each action costs.
#[derive(Clone, Copy)]
pub struct Rewards<'a> {
    pub log: &'a Log,
    /// For each offer, from a model that did not see its decision.
    pub predictions: &'a [f32],
    pub costs: &'a Costs,
}

impl Rewards<'_> {
    pub fn observed(self, decision: usize) -> f64 {
        self.log.measure.sign() * f64::from(self.log.decisions[decision].outcome)
            - self.costs.of_decision(self.log, decision)
    }

    pub fn predicted(self, offer: usize) -> f64 {
        self.log.measure.sign() * f64::from(self.predictions[offer])
            - self.costs.of_offer(self.log, offer)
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

    /// The furthest that any user's total lies from the mean, as a mean outcome. A small user's is
    /// spread over the rows of a typical one, since a single row is extreme far more easily.
    fn range_of_users(self, users: &Clusters) -> [f64; 2] {
        let rows = self.log.decisions.len();
        let totals = users.sums((0..rows).map(|at| (at, self.observed(at))));
        let (mean, typical) = (totals.iter().sum::<f64>() / rows as f64, users.typical_size());
        let spread =
            |(total, &size): (&f64, &f64)| mean + (total - mean * size) / size.max(typical);
        let means = totals.iter().zip(users.sizes()).map(spread);
        means.fold([mean, mean], |[low, high], it| [low.min(it), high.max(it)])
    }
}

/// At least one decision.
pub struct Sample<'a> {
    pub rewards: Rewards<'a>,
    pub decisions: &'a [usize],
    /// How many decisions each stands for, with a mean of 1.
    pub counts: Vec<f64>,
    /// The least and the greatest reward in the log.
    pub range: [f64; 2],
    users: Option<Users>,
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
        let users =
            rewards.log.repeats().zip(rewards.log.clusters(decisions)).map(|(all, clusters)| {
                Users { clusters, range: rewards.range_of_users(&Clusters::new(&all.of_decision)) }
            });
        let counts = weights.map(|weight| weight / mean).collect();
        Self { rewards, decisions, counts, range, users }
    }

    fn clusters(&self) -> Option<&Clusters> {
        self.users.as_ref().map(|users| &users.clusters)
    }

    /// The effective sample size of some weights, and the standard error of their mean.
    fn weigh(&self, weights: &[f64], mean: f64) -> (f64, f64) {
        let rows = self.decisions.len() as f64;
        let counted = weights.iter().zip(&self.counts).map(|(weight, count)| count * weight);
        let (squares, variance): (f64, f64) = match self.clusters() {
            None => (
                counted.map(|it| it * it).sum(),
                self.mean(|at| (weights[at] - mean) * (weights[at] - mean)) / rows,
            ),
            Some(users) => {
                let deviations =
                    (0..weights.len()).map(|at| self.counts[at] * (weights[at] - mean));
                let squares = users.sums(counted.enumerate()).iter().map(|it| it * it).sum();
                (squares, users.variance(deviations) / (rows * rows))
            }
        };
        (if squares > 0.0 { (mean * rows) * (mean * rows) / squares } else { 0.0 }, variance.sqrt())
    }

    /// A term takes a position among the sample's decisions.
    pub fn mean(&self, term: impl Fn(usize) -> f64) -> f64 {
        self.counts.iter().enumerate().map(|(at, count)| count * term(at)).sum::<f64>()
            / self.counts.len() as f64
    }

    /// The usual variance of the total of some deviations from a mean.
    pub fn variance(&self, deviation: impl Fn(usize) -> f64) -> f64 {
        let counted = self.counts.iter().enumerate().map(|(at, count)| count * deviation(at));
        match self.clusters() {
            Some(users) => users.variance(counted),
            None => counted.map(|it| it * it).sum(),
        }
    }

    /// At a quantile of the normal distribution.
    pub fn interval(&self, linear: &Linear, quantile: f64) -> Estimate {
        linear.estimate(self.range, self.users.as_ref(), quantile)
    }

    /// What a difference that the log cannot support may be.
    pub fn any_difference(&self) -> [f64; 2] {
        [self.range[0] - self.range[1], self.range[1] - self.range[0]]
    }

    pub fn linear(
        &self,
        value: f64,
        centre: f64,
        deviation: impl Fn(usize) -> f64,
        leverage: impl Fn(usize) -> f64,
    ) -> Linear {
        let each = |term: &dyn Fn(usize) -> f64| {
            self.counts.iter().enumerate().map(|(at, count)| count * term(at)).collect()
        };
        let (deviations, leverages) = (each(&deviation), each(&leverage));
        Linear { value, centre, deviations, leverages, instability: 0.0 }
    }

    pub fn evaluate_policy(&self, probabilities: &Propensities) -> Trial {
        self.evaluate_cross_fitted(probabilities, 0.0)
    }

    pub fn evaluate_cross_fitted(&self, probabilities: &Propensities, instability: f64) -> Trial {
        let (rewards, log) = (self.rewards, self.rewards.log);
        let taken = |at: usize| log.decisions[self.decisions[at]].taken as usize;
        let reward = |at: usize| rewards.observed(self.decisions[at]);
        let weights: Vec<f64> =
            self.decisions.iter().map(|&at| probabilities.weight(log, at)).collect();
        let directs: Vec<f64> = self
            .decisions
            .iter()
            .map(|&at| {
                probabilities
                    .of(log, at)
                    .map(|(offer, chance)| chance * rewards.predicted(offer))
                    .sum()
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
        // A policy that never matches the log has no weights to normalise, and gets the log's mean.
        let (snips, divisor) = if mean_weight > 0.0 {
            (ips / mean_weight, mean_weight)
        } else {
            (self.mean(reward), 1.0)
        };
        let estimators = [
            self.linear(ips, 0.0, |at| weights[at] * reward(at) - ips, |at| weights[at]),
            self.linear(
                snips,
                snips,
                |at| weights[at] * (reward(at) - snips) / divisor,
                |at| weights[at] / divisor,
            ),
            self.linear(
                dr,
                dr.clamp(self.range[0], self.range[1]),
                |at| robust(at) - dr,
                |at| weights[at],
            ),
        ]
        .map(|it| Linear { instability, ..it });
        let direct = self.linear(dm, dm, |at| directs[at] - dm, |_| 0.0);

        let (effective_sample_size, weight_error) = self.weigh(&weights, mean_weight);
        let Overlap { rare_actions, untried } = Overlap::new(log, self.decisions, probabilities);
        let outcomes_vary = self.range[0] < self.range[1];
        let support =
            Support { effective_sample_size, mean_weight, weight_error, untried, outcomes_vary };
        let weakness = match probabilities {
            Propensities::Mismatched(_, warning) => Some(warning.clone()),
            _ => support.weakness(log),
        };
        let report = |linear: &Linear| {
            let estimate = self.interval(linear, USUAL_QUANTILE);
            if weakness.is_some() { estimate.spanning(self.range) } else { estimate }
                .times(log.measure.sign())
        };
        let (Estimate { value, low, high }, [ips, snips, dr]) =
            (report(&direct), estimators.each_ref().map(report));
        // Weights that fall short of their mean of 1 show that heavy rows are lacking, which IPS's own
        // variance cannot know and SNIPS makes up for.
        let ips = if mean_weight < 1.0 { ips.holding(snips) } else { ips };
        let evaluation = Evaluation {
            measure: log.measure,
            rows: self.decisions.len(),
            groups: log
                .groups
                .as_ref()
                .map(|_| self.clusters().map_or(self.decisions.len(), Clusters::count)),
            ips,
            snips,
            dm: DirectEstimate { value, low, high, note: DIRECT_NOTE },
            dr,
            supported: weakness.is_none(),
            effective_sample_size,
            weights: summarise(weights, mean_weight),
            warnings: weakness
                .into_iter()
                .chain(disagreement(dr, snips))
                .chain(explain_rare(log, &rare_actions))
                .collect(),
            rare_actions,
            difference: None,
            assumptions: log.assumptions.clone(),
        };
        Trial { estimators, evaluation }
    }

    pub fn compare(&self, policy: &Trial, baseline: &Trial) -> Comparison {
        let is_supported = policy.evaluation.supported && baseline.evaluation.supported;
        let gains = [0, 1, 2].map(|kind| {
            let gain = policy.estimators[kind].minus(&baseline.estimators[kind]);
            let gain = self.interval(&gain, USUAL_QUANTILE);
            if is_supported { gain } else { gain.spanning(self.any_difference()) }
        });
        let mut pairs = [&policy.evaluation, &baseline.evaluation]
            .map(|it| (it.dr, it.snips))
            .into_iter()
            .chain([(gains[2], gains[1])]);
        let is_in_doubt = pairs.any(|(dr, snips)| disagreement(dr, snips).is_some());
        let verdict = if is_in_doubt { Verdict::CannotTell } else { gains[2].verdict() };
        let [ips, snips, dr] = gains.map(|gain| gain.times(self.rewards.log.measure.sign()));
        Comparison { verdict, ips, snips, dr }
    }
}

impl Trial {
    /// The warnings that bear on a verdict, each saying whose it is.
    pub fn doubts(&self, whose: &str) -> Vec<Warning> {
        let grave =
            self.evaluation.warnings.iter().filter(|it| {
                [WarningCode::WeakLog, WarningCode::EstimatesDisagree].contains(&it.code)
            });
        grave.map(|it| it.clone().about(whose)).collect()
    }
}

impl Comparison {
    pub(super) fn doubt(&self) -> Option<Warning> {
        disagreement(self.dr, self.snips).map(|it| it.about("For the difference"))
    }
}
