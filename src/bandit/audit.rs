//! Weights by name, and why an event scored as it did.

use serde::Serialize;
use tsify::Tsify;

use super::config::Task;
use super::learner::{Learner, expand};
use super::linear::terms::{Name, Terms};
use crate::base::error::Result;
use crate::vw::{Event, Group};

/// One entry in a learner's table. Features that hash to the same slot share it.
#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Weight {
    /// As in VW's audit: `U^hour`, `U^device^phone*A^id^news`. Absent unless names were kept.
    pub name: Option<String>,
    /// Its position in the table of weights.
    pub slot: usize,
    /// As stored.
    pub weight: f32,
    /// After L1 and L2: what a prediction uses.
    pub effective_weight: f32,
}

/// What one feature or interaction adds to a score.
#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct AuditTerm {
    /// As in VW's audit: `U^hour`, `U^device^phone*A^id^news`.
    pub name: String,
    pub hash: u32,
    /// Its position in the table of weights.
    pub slot: usize,
    /// The feature's value in this event, or for an interaction the product of its parts'.
    pub value: f32,
    /// As stored.
    pub weight: f32,
    /// After L1 and L2: what a prediction uses.
    pub effective_weight: f32,
    /// `value` times `effectiveWeight`.
    pub contribution: f32,
}

/// Why one action, class or prediction scored as it did.
#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct Audit {
    /// The action's position in the event, or the class less 1.
    pub index: usize,
    /// The sum of the contributions. For a bandit it is a cost, so lower is better.
    pub score: f32,
    /// A bandit's chance of choosing it.
    pub probability: Option<f32>,
    /// The largest contribution first. A bandit that adapts puts those that all actions share last.
    pub terms: Vec<AuditTerm>,
}

/// One of an example's own features, with what a learner has learned of it.
#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct WeightedFeature {
    /// Which line of the event it is on, from 0.
    pub line: usize,
    pub namespace: String,
    /// Without its namespace.
    pub name: String,
    pub value: f32,
    pub hash: u32,
    /// Its position in the table of weights.
    pub slot: usize,
    /// As stored.
    pub weight: f32,
    /// After L1 and L2: what a prediction uses.
    pub effective_weight: f32,
}

impl Name for String {
    fn of(group: &Group, position: usize) -> Self {
        match group.names.get(position) {
            Some(named) if named.namespace.is_empty() => named.name.clone(),
            Some(named) => format!("{}^{}", named.namespace, named.name),
            None => format!("#{}", group.features[position].hash),
        }
    }

    fn constant() -> Self {
        "Constant".to_owned()
    }

    fn joined(&self, separator: char, other: &Self) -> Self {
        format!("{self}{separator}{other}")
    }

    fn mark_action(&mut self, action: usize) {
        *self = format!("{self}[{action}]");
    }
}

/// What every action has alike, such as the constant, is no reason to choose one.
fn put_shared_terms_last(audits: &mut [Audit]) {
    let keys = |audit: &Audit| {
        let key = |it: &AuditTerm| (it.slot as u64) << 32 | u64::from(it.value.to_bits());
        Vec::from_iter(audit.terms.iter().map(key))
    };
    let mut shared = audits.first().map_or(Vec::new(), keys);
    shared.sort_unstable();
    for mut own in audits.iter().map(keys) {
        own.sort_unstable();
        shared.retain(|key| own.binary_search(key).is_ok());
    }
    for audit in audits {
        let mut is_shared = keys(audit).into_iter().map(|key| shared.binary_search(&key).is_ok());
        let last: Vec<_> = audit.terms.extract_if(.., |_| is_shared.next() == Some(true)).collect();
        audit.terms.extend(last);
    }
}

impl Learner {
    /// One entry for each action or class that the event allows. Of several policies, it shows the first.
    pub fn audit(&mut self, event: &Event) -> Result<Vec<Audit>> {
        let random = self.explorer.random;
        if self.process(event, false)?.features == 0 && event.split_shared().1.is_empty() {
            return Ok(Vec::new());
        }
        // `--cb_sample` draws on every prediction, and looking should change nothing.
        self.explorer.random = random;
        let mut named = Terms::<String>::default();
        expand(&mut named, &self.config, self.features_of(event), &self.allowed)?;
        let probabilities = self.config.is_bandit().then(|| self.prediction());
        let has_models =
            matches!(self.config.task, Task::Classes(_) | Task::Legacy(_) | Task::Evaluation(_));
        let linear = &self.policies.linear;
        let audit = |(position, &index): (usize, &usize)| {
            let (line, model) = if has_models { (0, index) } else { (position, 0) };
            let describe = |(term, name): (&super::linear::terms::Term, &String)| {
                let slot = linear.slot(term.index, model);
                let (weight, effective_weight, value) =
                    (linear.weights[slot], linear.effective(slot), term.value);
                let contribution = value * effective_weight + 0.0;
                AuditTerm {
                    name: name.clone(),
                    hash: term.index,
                    slot,
                    value,
                    weight,
                    effective_weight,
                    contribution,
                }
            };
            let mut terms: Vec<AuditTerm> =
                named.of(line).iter().zip(named.names(line)).map(describe).collect();
            terms.sort_by(|a, b| b.contribution.abs().total_cmp(&a.contribution.abs()));
            let probability = probabilities.as_ref().map(|probabilities| probabilities[index]);
            Audit {
                index,
                score: linear.predict(named.of(line), model, 0.0).raw,
                probability,
                terms,
            }
        };
        let mut audits: Vec<Audit> = self.allowed.iter().enumerate().map(audit).collect();
        if self.config.adaptation.is_some() {
            put_shared_terms_last(&mut audits);
        }
        Ok(audits)
    }

    /// Records the names of the last event's terms, if one is in a slot that has none.
    pub(super) fn keep_names(
        &mut self,
        event: &Event,
        is_named: &mut Vec<bool>,
        named: &mut Terms<String>,
    ) -> Result<()> {
        let linear = &self.policies.linear;
        is_named.resize(linear.weights.len(), false);
        let mut terms = (0..self.terms.actions()).flat_map(|action| self.terms.of(action));
        if terms.all(|term| is_named[linear.slot(term.index, 0)]) {
            return Ok(());
        }
        if self.config.auto_interactions {
            named.invalidate_interactions();
        }
        expand(named, &self.config, self.features_of(event), &self.allowed)?;
        for (term, name) in
            (0..named.actions()).flat_map(|line| named.of(line).iter().zip(named.names(line)))
        {
            let slot = linear.slot(term.index, 0);
            if !std::mem::replace(&mut is_named[slot], true) {
                self.names.entry(slot as u32).or_insert_with(|| name.clone());
            }
        }
        Ok(())
    }

    /// Each line's own features, with the weights that the first model has for them.
    pub fn inspect(&self, event: &Event) -> Vec<WeightedFeature> {
        let mut binned = Event::default();
        self.bins.apply(event, &mut binned);
        let event = self.config.adaptation.map_or(event, |_| &binned);
        let (linear, (stride, kept_bits)) = (&self.policies.linear, self.config.layout());
        let mut features = Vec::new();
        for (line, example) in event.examples().iter().enumerate() {
            for (feature, named) in
                example.groups().iter().flat_map(|group| group.features.iter().zip(&group.names))
            {
                let slot = linear.slot(feature.hash.wrapping_mul(stride) & kept_bits, 0);
                let (weight, effective_weight) = (linear.weights[slot], linear.effective(slot));
                let (namespace, name, value, hash) =
                    (named.namespace.clone(), named.name.clone(), feature.value, feature.hash);
                features.push(WeightedFeature {
                    line,
                    namespace,
                    name,
                    value,
                    hash,
                    slot,
                    weight,
                    effective_weight,
                });
            }
        }
        features
    }

    /// The `top` largest effective weights that are not 0.
    pub fn top_weights(&self, top: usize) -> Vec<Weight> {
        let linear = &self.policies.linear;
        let mut slots: Vec<usize> =
            (0..linear.weights.len()).filter(|&slot| linear.effective(slot) != 0.0).collect();
        slots.sort_by(|&a, &b| linear.effective(b).abs().total_cmp(&linear.effective(a).abs()));
        slots.into_iter().take(top).map(|slot| self.weight_in(slot)).collect()
    }

    fn weight_in(&self, slot: usize) -> Weight {
        let linear = &self.policies.linear;
        let models = slot.saturating_sub(self.config.models - 1) as u32..=slot as u32;
        let name = self.names.range(models).next_back().map(|(&first, name)| {
            match slot - first as usize {
                0 => name.clone(),
                model => format!("{name}[{model}]"),
            }
        });
        Weight {
            name,
            slot,
            weight: linear.weights[slot],
            effective_weight: linear.effective(slot),
        }
    }
}
