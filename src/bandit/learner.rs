//! One learner of any kind: an event goes in, and a prediction and a loss come out.

use std::collections::BTreeMap;

use super::bins::Bins;
use super::config::{Config, Task};
use super::explore::{ExplorerState, Round};
use super::label_digest::LabelDigest;
use super::linear::loss::Loss;
use super::linear::terms::{Name, Terms};
use super::linear::{Linear, MAX_MAGNITUDE};
use super::random::Random;
use super::reductions::cb_adf::{ActionScore, Counts, Observed, Policies};
use super::reductions::classes::rank_classes;
use crate::base::error::{Code, Error, Result, Warning, WarningCode, quote};
use crate::vw::{Event, Label, WarningCounter, murmur};

/// What a learner made of one event, before learning from it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outcome {
    /// A regression's prediction.
    pub value: f32,
    /// Actions or classes from 0, the chosen one first: with an explorer their probabilities, and
    /// otherwise their scores.
    pub ranking: Vec<ActionScore>,
    /// Already times the weight. `None` if the event has no label.
    pub loss: Option<f32>,
    pub weight: f32,
    pub features: usize,
}

pub struct Learner {
    pub(super) config: Config,
    pub(super) policies: Policies,
    pub(super) explorer: ExplorerState,
    /// Draws for `choose`, apart from those of learning so that replaying a log gives the same model.
    pub(super) choice_random: Option<Random>,
    /// Whether it learned from JSON in which strings were joined to their keys and not chain-hashed.
    pub(super) joins_strings: bool,
    /// The name of the first term seen in each slot, where names were kept.
    pub(super) names: BTreeMap<u32, String>,
    pub(super) bins: Bins,
    /// The last event with its numbers binned, in a bandit that bins them.
    pub(super) binned: Event,
    pub(super) terms: Terms,
    /// The actions or classes, from 0, that the current event allows.
    pub(super) allowed: Vec<usize>,
    pub(super) outcome: Outcome,
    pub warnings: WarningCounter,
    pub label_digest: LabelDigest,
}

impl Learner {
    pub fn new(config: Config) -> Result<Self> {
        let models = config.models;
        let policies = Policies {
            linear: Linear::new(config.rule.clone(), config.bits, models)?,
            cost_type: config.cost_type,
            min_probability: config.min_probability,
            counts: vec![Counts::default(); models],
            estimates: Vec::new(),
        };
        Ok(Self {
            policies,
            explorer: ExplorerState::new(config.seed.unwrap_or(0)),
            choice_random: config.seed.map(Random::scrambled),
            joins_strings: false,
            names: BTreeMap::new(),
            bins: Bins::default(),
            binned: Event::default(),
            terms: Terms::default(),
            allowed: Vec::new(),
            outcome: Outcome::default(),
            warnings: WarningCounter::default(),
            label_digest: LabelDigest::default(),
            config,
        })
    }

    pub fn config(&self) -> &Config {
        &self.config
    }

    /// Predicts, scores the prediction if the event has a label, and then learns if told to. After
    /// an error, nothing has been learned.
    pub fn process(&mut self, event: &Event, learns: bool) -> Result<&Outcome> {
        let (shared, lines) = event.split_shared();
        let Some(first) = lines.first() else {
            self.outcome.ranking.clear();
            (self.outcome.loss, self.outcome.weight, self.outcome.features) = (None, 1.0, 0);
            return Ok(&self.outcome);
        };
        if self.config.task != Task::ActionLines && (shared.is_some() || lines.len() > 1) {
            let message = "This learner takes one line for each event. For a line for each action, use --cb_explore_adf.";
            return Err(Error::new(Code::WrongFormat, message));
        }
        let seen = self.read_label(event)?;
        if learns && self.config.auto_interactions && seen.is_some() {
            self.cross_new_groups(event);
        }
        if self.config.adaptation.is_some() {
            self.bins.apply(event, &mut self.binned);
        }
        let features = self.config.adaptation.map_or(event, |_| &self.binned);
        expand(&mut self.terms, &self.config, features, &self.allowed)?;
        (self.outcome.weight, self.outcome.features) =
            (1.0 / (1.0 - event.drop_probability), self.terms.count());
        match self.config.task {
            Task::Regression => self.regress(&first.label, learns, event.line),
            Task::Classes(_) => self.classify(&first.label, learns),
            Task::Legacy(count) | Task::Evaluation(count) => {
                self.run_legacy(count, &first.label, seen, learns)
            }
            Task::ActionLines | Task::ActionCopies(_) => self.run_actions(event, seen, learns),
        }
        if learns && self.outcome.loss.is_some() {
            self.policies.linear.time += f64::from(self.outcome.weight);
            seen.inspect(|seen| self.label_digest.add(seen.action, seen.cost, seen.probability));
            if self.config.adaptation.is_some() {
                self.bins.observe(event);
                self.follow_change();
            }
        }
        Ok(&self.outcome)
    }

    /// The event that was processed last, with the features that its terms were made of.
    pub(super) fn features_of<'a>(&'a self, event: &'a Event) -> &'a Event {
        self.config.adaptation.map_or(event, |_| &self.binned)
    }

    fn regress(&mut self, label: &Label, learns: bool, line: usize) {
        let (linear, terms) = (&mut self.policies.linear, self.terms.of(0));
        let weight = self.outcome.weight * label.weight;
        let score = match label.value {
            Some(value) if learns => linear.learn(terms, 0, value, weight, label.initial),
            _ => linear.predict(terms, 0, label.initial),
        };
        if linear.rule.loss == Loss::Logistic && label.value.is_some_and(|value| value.abs() != 1.0)
        {
            self.warnings.add(WarningCode::LogisticLabel, line, || {
                "Logistic loss expects the labels -1 and 1. To it, 0 means an even chance.".into()
            });
        }
        let loss = label.value.map(|value| weight * linear.rule.loss.value(score.clipped, value));
        (self.outcome.value, self.outcome.loss, self.outcome.weight) =
            (linear.output(score), loss, weight);
    }

    fn classify(&mut self, label: &Label, learns: bool) {
        let cost = |position: usize| label.costs.get(position).and_then(|entry| entry.cost);
        let candidates = self
            .allowed
            .iter()
            .enumerate()
            .map(|(at, &class)| (class, cost(at).filter(|_| learns)));
        rank_classes(
            &mut self.policies.linear,
            self.terms.of(0),
            candidates,
            &mut self.outcome.ranking,
        );
        let chosen = self.allowed.iter().position(|&class| class == self.outcome.ranking[0].action);
        let lowest = label.costs.iter().filter_map(|entry| entry.cost).reduce(f32::min);
        self.outcome.loss =
            chosen.and_then(cost).zip(lowest).map(|(chosen, lowest)| chosen - lowest);
    }

    fn run_legacy(&mut self, count: usize, label: &Label, seen: Option<Observed>, learns: bool) {
        let (terms, feedback, ranking) =
            (self.terms.of(0), seen.filter(|_| learns), &mut self.outcome.ranking);
        match label.choice.and_then(|choice| {
            self.allowed.iter().position(|&action| action + 1 == choice as usize)
        }) {
            Some(action) => {
                self.policies.estimate_legacy_costs(terms, count, &self.allowed, feedback);
                ranking.clear();
                ranking.push(ActionScore { action, score: self.policies.estimates[action] });
            }
            None => self.policies.run_legacy(terms, count, &self.allowed, feedback, ranking),
        }
        let top = ranking[0].action;
        self.outcome.loss =
            seen.map(|seen| seen.unbiased_cost(top, self.policies.estimates[top], 0.0));
        ranking.iter_mut().for_each(|entry| entry.action = self.allowed[entry.action]);
    }

    fn run_actions(&mut self, event: &Event, seen: Option<Observed>, learns: bool) {
        self.check_features(event);
        let mut feedback = seen.filter(|_| learns);
        if let Some(feedback) = &mut feedback {
            if self.policies.linear.cost_range.is_empty() {
                self.shift_intercept(feedback.cost);
            }
            feedback.cost = self.clip_cost(feedback.cost);
        }
        let Self { config, policies, terms, outcome: Outcome { ranking, loss, .. }, .. } = self;
        if let Some(exploration) = &config.exploration {
            if let Some(seen) = seen.filter(|_| learns) {
                exploration.explorer.check_cost(seen.cost, event.line, &mut self.warnings);
            }
            let (rules, state) = (&config.rules, &mut self.explorer);
            Round { exploration, rules, terms, feedback, policies, state, ranking }.run();
            let expected = |seen: Observed| {
                ranking
                    .iter()
                    .map(|it| seen.unbiased_cost(it.action, 0.0, 0.0) * it.score * seen.weight)
                    .sum()
            };
            *loss = seen.map(expected);
            if exploration.samples {
                sample(&mut self.explorer.random, event, feedback, ranking);
            }
        } else {
            policies.rank(terms, 0, ranking);
            let top = ranking[0].action;
            let estimate = feedback.map_or(0.0, |feedback| {
                policies.learn(terms, 0, feedback);
                policies.estimates[top]
            });
            *loss = seen.map(|seen| seen.unbiased_cost(top, estimate, 0.0));
        }
        ranking.iter_mut().for_each(|entry| entry.action = self.allowed[entry.action]);
    }

    /// The warnings about the events so far.
    pub fn warnings(&self) -> Vec<Warning> {
        let (mut warnings, seen) = (self.warnings.to_vec(), self.terms.seen_groups());
        let unused = self
            .config
            .patterns
            .iter()
            .filter(|pattern| !seen.is_empty() && !pattern.is_satisfied_by(seen));
        let unused: Vec<String> =
            unused.map(|pattern| quote(&String::from_utf8_lossy(&pattern.0))).collect();
        if !unused.is_empty() && !self.config.auto_interactions {
            let present = (32..127u8)
                .filter(|&id| seen[usize::from(id)])
                .map(|id| quote(&char::from(id).to_string()));
            let message = format!(
                "These interactions match nothing: {}. The namespaces seen begin with {}.",
                unused.join(", "),
                present.collect::<Vec<_>>().join(", ")
            );
            warnings
                .push(Warning::new(WarningCode::UnusedInteraction, message).counting(unused.len()));
        }
        warnings
    }
}

/// Fills `terms` with one entry for each action that has terms of its own.
pub(super) fn expand<N: Name>(
    terms: &mut Terms<N>,
    config: &Config,
    event: &Event,
    allowed: &[usize],
) -> Result<()> {
    let (shared, lines) = event.split_shared();
    terms.clear();
    match (config.task, lines) {
        (Task::ActionCopies(_), [line]) => {
            allowed.iter().try_for_each(|&copy| terms.push(config, None, line, copy))?
        }
        _ => lines.iter().try_for_each(|line| terms.push(config, shared, line, 0))?,
    }
    if terms.are_in_range() {
        return Ok(());
    }
    let message = format!(
        "A feature or an interaction is beyond ±{MAX_MAGNITUDE:e}. Scale it down, or pass it as text."
    );
    Err(Error::new(Code::BadValue, message))
}

/// `--cb_sample`: moves a drawn action to the front, or the logged one while learning.
fn sample(
    random: &mut Random,
    event: &Event,
    feedback: Option<Observed>,
    ranking: &mut [ActionScore],
) {
    let seed = event.examples()[0].tag.strip_prefix("seed=");
    let mut own = seed.map(|seed| Random(murmur(seed.as_bytes(), 0).into()));
    let logged =
        feedback.and_then(|seen| ranking.iter().position(|entry| entry.action == seen.action));
    let front = logged.unwrap_or_else(|| {
        own.as_mut().unwrap_or(random).pick(ranking.iter().map(|entry| entry.score))
    });
    ranking.swap(0, front);
}
