//! Noticing that a log's features are not those that a bandit learned.
//!
//! New users and retired actions are ordinary, so one sign is not enough. Much of what it learned
//! must be absent, while the log has a strange feature in its place, or has fewer features.

use std::collections::{BTreeMap, BTreeSet};

use crate::bandit::{Coverage, Learner};
use crate::base::error::{Warning, WarningCode, quote};
use crate::policy::log::event_features::{family, write_name};
use crate::vw::Event;

/// About how many events have their features' names looked at.
const MAX_SURVEYED: usize = 20_000;
/// Slots are shared, so some of a strange feature's values seem known by chance.
const MAX_STRANGE_SHARE: f64 = 0.1;

#[derive(Default)]
struct Tally {
    seen: usize,
    known: usize,
    hashes: BTreeSet<u32>,
}

impl Tally {
    fn add(&mut self, hash: u32, learner: &Learner) {
        self.seen += 1;
        self.known += usize::from(learner.knows(hash));
        self.hashes.insert(hash);
    }

    /// Ids that hardly repeat are strange in any new log.
    fn is_strange(&self, events: usize) -> bool {
        (self.known as f64) < MAX_STRANGE_SHARE * self.seen as f64
            && 10 * self.seen >= events
            && 2 * self.hashes.len() <= self.seen
    }
}

#[derive(Default)]
pub(crate) struct FeatureSurvey {
    step: usize,
    events: usize,
    coverage: Coverage,
    contexts: BTreeMap<String, Tally>,
    actions: Tally,
}

impl FeatureSurvey {
    pub fn new(decisions: usize) -> Self {
        Self { step: decisions.div_ceil(MAX_SURVEYED), ..Self::default() }
    }

    /// Takes the event that the learner processed last, with its features' names.
    pub fn add(&mut self, decision: usize, taken: usize, event: &Event, learner: &Learner) {
        learner.add_coverage(taken, &mut self.coverage);
        if !decision.is_multiple_of(self.step) {
            return;
        }
        self.events += 1;
        let (context, actions) = match event.split_shared() {
            (None, [line]) => (Some(line), &[][..]),
            parts => parts,
        };
        for group in context.iter().flat_map(|line| line.groups()) {
            for (feature, named) in group.features.iter().zip(&group.names) {
                let mut name = String::new();
                write_name(&mut name, named);
                name.truncate(family(&name).map_or(name.len(), str::len));
                self.contexts.entry(name).or_default().add(feature.hash, learner);
            }
        }
        let features = actions.iter().flat_map(|line| line.groups()).flat_map(|it| &it.features);
        features.for_each(|feature| self.actions.add(feature.hash, learner));
    }

    pub fn finish(self, learner: &Learner) -> Option<Warning> {
        if !learner.misses_features(&self.coverage) {
            return None;
        }
        let strange = self.contexts.iter().find(|it| it.1.is_strange(self.events)).map(|it| it.0);
        let finding = match strange {
            Some(name) => format!("has {}, which the bandit never saw in that form", quote(name)),
            None if self.actions.is_strange(self.events) => {
                "describes its actions by features that the bandit never saw".to_owned()
            }
            None if learner.had_more_features(&self.coverage) => {
                "has fewer features in each event".to_owned()
            }
            None => return None,
        };
        let message = format!(
            "The log cannot support this estimate: it lacks features that the bandit learned, and \
             {finding}. Give each feature the name, the nesting and the type, number or text, that \
             it had in learning."
        );
        let warning = Warning::new(WarningCode::WeakLog, message);
        Some(if let Some(name) = strange { warning.in_column(name) } else { warning })
    }
}
