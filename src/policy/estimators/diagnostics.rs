//! Whether a log can support an estimate, and if not, why.

use serde::Serialize;
use tsify::Tsify;

use super::interval::Estimate;
use super::propensities::Propensities;
use crate::base::compact::SortFloats;
use crate::base::error::{Warning, WarningCode, plural, quote};
use crate::policy::log::Log;
use crate::policy::log::groups::Groups;

pub(crate) const MIN_EFFECTIVE_ROWS: f64 = 30.0;
/// The most of a policy's choices that may be of actions that the log never tried.
const MAX_UNTRIED: f64 = 0.01;
/// Rows whose action was this likely say nothing of the others, unless they are so many that the
/// logger would have strayed a few times on rows like them.
const NEARLY_SURE: f64 = 0.99;
const MIN_STRAYS: f64 = 5.0;

/// Of the importance weights. `topShare` is the heaviest 1%'s share of their sum.
#[derive(Clone, Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct WeightSummary {
    pub mean: f64,
    pub p99: f64,
    pub max: f64,
    pub top_share: f64,
}

/// An action, how often the log tried it, and its share of the policy's choices.
#[derive(Clone, Debug, Serialize, Tsify)]
pub struct RareAction {
    #[tsify(type = "ActionName")]
    pub action: String,
    pub tried: usize,
    pub share: f64,
}

/// How far the log did what a policy does.
pub struct Overlap {
    pub rare_actions: Vec<RareAction>,
    /// The share of the policy's choices that the log never tried, at all or on such rows.
    pub untried: f64,
}

impl Overlap {
    pub fn new(log: &Log, decisions: &[usize], probabilities: &Propensities) -> Self {
        let rows = decisions.len() as f64;
        let mut uses = vec![(0, 0.0); log.actions.count()];
        // An action is tried once on each user who gets it.
        let user = |at: usize| log.repeats().map_or(at, |groups| groups.of_decision[at] as usize);
        let mut tries: Vec<(usize, usize)> =
            decisions.iter().map(|&at| (user(at), log.action_taken(at))).collect();
        tries.sort_unstable();
        tries.dedup();
        tries.into_iter().for_each(|(_, action)| uses[action].0 += 1);
        let draws = log.repeats().map(Groups::draws);
        let (mut tried, mut against_the_odds, mut strays) = (0.0, 0.0, 0.0);
        for &at in decisions {
            let logged = log.decisions[at];
            for (offer, chance) in probabilities.of(log, at) {
                let (count, share) = &mut uses[log.offers[offer] as usize];
                *share += chance / rows;
                // Among actions that come and go, one that was never tried is only to be expected.
                if *count == 0 && log.has_fixed_actions {
                    continue;
                }
                tried += chance;
                if logged.probability >= NEARLY_SURE && offer != logged.taken as usize {
                    against_the_odds += chance;
                    strays += chance
                        * (1.0 - logged.probability)
                        * draws.as_ref().map_or(1.0, |it| it[at]);
                }
            }
        }
        if strays < MIN_STRAYS {
            tried -= against_the_odds;
        }
        let min_share = if log.has_fixed_actions { 0.0 } else { MAX_UNTRIED };
        let rare_actions = (uses.into_iter().enumerate())
            .filter(|(_, it)| (it.0 as f64) < MIN_EFFECTIVE_ROWS && it.1 > min_share)
            .map(|(action, (tried, share))| RareAction {
                action: log.actions.label(action),
                tried,
                share,
            })
            .collect();
        Self { rare_actions, untried: 1.0 - tried / rows }
    }
}

pub struct Support {
    pub effective_sample_size: f64,
    pub mean_weight: f64,
    /// The standard error of that mean.
    pub weight_error: f64,
    pub untried: f64,
    pub outcomes_vary: bool,
}

impl Support {
    pub fn weakness(&self, log: &Log) -> Option<Warning> {
        let leaks = log.warnings.iter().filter(|it| it.code == WarningCode::TargetLeak);
        let leak = leaks
            .filter_map(|it| it.column.as_ref())
            .find(|&name| log.context_columns().any(|it| it.name == *name));
        let blame = |otherwise| match log.has_estimated_probabilities {
            true => {
                ". The columns may nearly determine the action, so that its probabilities cannot be \
                     estimated. Leave out those that do with ignore, or state the design in probability"
            }
            false => otherwise,
        };
        let cause = if self.untried > MAX_UNTRIED {
            format!(
                "{:.0}% of the policy's choices are actions that the log never tried on such rows{}",
                100.0 * self.untried,
                blame("")
            )
        } else if self.effective_sample_size < MIN_EFFECTIVE_ROWS {
            format!(
                "it says as much of this policy as {} would, and 30 are needed",
                log.describe_count(self.effective_sample_size as usize)
            )
        } else if (self.mean_weight - 1.0).abs() > (4.0 * self.weight_error).clamp(0.05, 0.25) {
            format!(
                "the weights average {:.2} and not 1{}",
                self.mean_weight,
                blame(", so it rarely did what this policy does, or its probabilities are wrong")
            )
        } else if !self.outcomes_vary {
            "every outcome in it is the same".to_owned()
        } else {
            format!(
                "column {} gives the outcome away, which hides what the actions do",
                quote(leak?)
            )
        };
        Some(Warning::new(
            WarningCode::WeakLog,
            format!("The log cannot support an estimate: {cause}."),
        ))
    }
}

/// Both estimate one value, so intervals that do not even meet show that an assumption has failed.
pub fn disagreement(dr: Estimate, snips: Estimate) -> Option<Warning> {
    let message = "The DR and SNIPS intervals do not overlap, so at least one is wrong. Check the \
                   probabilities, and that every column was known before the action.";
    (dr.low > snips.high || snips.low > dr.high)
        .then(|| Warning::new(WarningCode::EstimatesDisagree, message))
}

pub fn summarise(mut weights: Vec<f64>, mean: f64) -> WeightSummary {
    let (total, cut) = (weights.iter().sum::<f64>(), weights.len() - weights.len().div_ceil(100));
    let (_, &mut p99, above) = weights.select_nth_unstable_by(cut, f64::total_cmp);
    above.sort_ascending();
    let top = p99 + above.iter().sum::<f64>();
    WeightSummary {
        mean,
        p99,
        max: above.last().copied().unwrap_or(p99),
        top_share: if total > 0.0 { top / total } else { 0.0 },
    }
}

pub fn explain_rare(log: &Log, rare: &[RareAction]) -> Option<Warning> {
    let first = rare.first()?;
    let message = format!(
        "The policy takes {} that the log tried under 30 times, such as {} with {}.",
        plural(rare.len(), "action"),
        quote(&first.action),
        log.describe_count(first.tried)
    );
    Some(Warning::new(WarningCode::RareActions, message).counting(rare.len()))
}
