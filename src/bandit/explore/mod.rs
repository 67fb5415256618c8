//! Turning a ranking into probabilities, so that the best action is tried most but not always.

mod bounds;
mod ensembles;
mod floor;

use super::linear::loss::{exp, power};
use super::linear::terms::Terms;
use super::random::Random;
use super::reductions::cb_adf::{ActionScore, Observed, Policies};
use crate::vw::Rules;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Strategy {
    Greedy,
    First { events: u64 },
    Softmax { lambda: f32 },
    Bag { policies: usize, greedify: bool },
    Cover { policies: usize, psi: f32, floors_all: bool },
    SquareCb { scale: f32, exponent: f32 },
    RegCb { mellowness: f32, low: f32, high: f32, is_optimistic: bool },
}

impl Strategy {
    /// Whether it needs true estimates of cost, and not only their order.
    pub fn is_regression_based(self) -> bool {
        matches!(self, Self::SquareCb { .. } | Self::RegCb { .. })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Exploration {
    pub strategy: Strategy,
    pub epsilon: Option<f32>,
    pub shares_ties: bool,
}

impl Exploration {
    /// How many of the first actions count as tied for the best.
    fn tied(&self, ranking: &[ActionScore]) -> usize {
        let best = ranking[0].score;
        let is_tied = |next: &&ActionScore| {
            (next.score - best).abs() <= 1e-4 * (next.score.abs() + best.abs())
        };
        if self.shares_ties { ranking.iter().take_while(is_tied).count() } else { 1 }
    }
}

/// What exploring remembers, and its scratch space.
pub struct Explorer {
    /// How many events it has learned from.
    pub events: u64,
    pub random: Random,
    votes: Vec<ActionScore>,
    scores: Vec<f32>,
    sorted: Vec<f32>,
}

/// One event's actions, and what to learn from it.
#[derive(Clone, Copy)]
pub struct Turn<'a> {
    pub exploration: Exploration,
    pub rules: Rules,
    pub terms: &'a Terms,
    pub feedback: Option<Observed>,
}

impl Explorer {
    pub fn new(seed: u64) -> Self {
        Self {
            events: 0,
            random: Random(seed),
            votes: Vec::new(),
            scores: Vec::new(),
            sorted: Vec::new(),
        }
    }

    /// Gives the probabilities from before the feedback, in VW's order, and learns the feedback.
    pub fn run(&mut self, turn: Turn, policies: &mut Policies, out: &mut Vec<ActionScore>) {
        match turn.exploration.strategy {
            Strategy::Bag { policies: count, greedify } => {
                self.bag(turn, count, greedify, policies, out)
            }
            Strategy::Cover { policies: count, psi, floors_all } => {
                self.cover(turn, count, psi, floors_all, policies, out)
            }
            strategy => {
                policies.rank(turn.terms, 0, out);
                self.spread(turn, policies, out);
                if let Some(mut seen) = turn.feedback {
                    // VW overlooks the last action here.
                    let is_overlooked =
                        turn.rules.last_action_weighted && seen.action + 1 == out.len();
                    if strategy.is_regression_based() && !is_overlooked {
                        seen.probability = 1.0;
                    }
                    policies.learn(turn.terms, 0, seen);
                }
            }
        }
        self.events = self.events.saturating_add(turn.feedback.is_some().into());
    }

    /// Replaces one policy's scores by probabilities.
    fn spread(&mut self, turn: Turn, policies: &Policies, ranking: &mut [ActionScore]) {
        let Exploration { strategy, epsilon, .. } = turn.exploration;
        let (count, best) = (ranking.len() as f32, ranking[0].score);
        let gap = |score: f32| ((score - best) / policies.linear.unit()).min(f32::MAX);
        match strategy {
            Strategy::First { events } if self.events < events => fill(ranking, |_| 1.0 / count),
            Strategy::First { .. } => {
                fill(ranking, |_| 0.0);
                ranking[0].score = 1.0;
            }
            Strategy::Softmax { lambda } => {
                fill(ranking, |score| exp(-lambda * gap(score)));
                normalise(ranking);
            }
            Strategy::SquareCb { scale, exponent } => {
                let gamma = (scale * power(self.events as f32, exponent)).min(f32::MAX);
                let (top, rest) = ranking.split_at_mut(1);
                fill(rest, |score| 1.0 / (count + gamma * gap(score)));
                top[0].score = 1.0 - rest.iter().map(|entry| entry.score).sum::<f32>();
            }
            Strategy::RegCb { mellowness, low, high, is_optimistic } => {
                let bounds = bounds::Bounds::new(
                    &policies.linear,
                    mellowness,
                    [low, high],
                    ranking.len(),
                    self.events,
                );
                bounds.spread(turn, is_optimistic, ranking);
                // VW's RegCB takes no notice of epsilon.
                if turn.rules.regcb_ignores_epsilon {
                    return;
                }
            }
            Strategy::Greedy | Strategy::Bag { .. } | Strategy::Cover { .. } => {
                let (epsilon, tied) = (epsilon.unwrap_or(0.05), turn.exploration.tied(ranking));
                fill(ranking, |_| epsilon / count);
                return fill(&mut ranking[..tied], |floor| floor + (1.0 - epsilon) / tied as f32);
            }
        }
        floor::enforce_min_probability(ranking, epsilon.unwrap_or(0.0), true, &mut self.sorted);
    }
}

fn fill(entries: &mut [ActionScore], change: impl Fn(f32) -> f32) {
    entries.iter_mut().for_each(|entry| entry.score = change(entry.score));
}

fn normalise(entries: &mut [ActionScore]) {
    let total: f32 = entries.iter().map(|entry| entry.score).sum();
    fill(entries, |score| score / total);
}
