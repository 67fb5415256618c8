//! Making sure that the context can change which action is best, and that features stay apart.

use super::Task;
use super::keys::QUADRATIC;
use crate::bandit::learner::Learner;
use crate::bandit::linear::interactions::{Pattern, write_groups};
use crate::base::error::WarningCode;
use crate::vw::{Event, Group};

/// The shared line's groups or, in a log with no such line, those that every action repeats.
fn context_groups(event: &Event) -> impl Iterator<Item = &Group> {
    let (shared, lines) = event.split_shared();
    let candidates = shared.or(lines.first().filter(|_| lines.len() > 1));
    candidates.into_iter().flat_map(|line| line.groups()).filter(move |group| {
        let is_same = |other: &Group| other.id == group.id && other.features == group.features;
        shared.is_some() || lines[1..].iter().all(|line| line.groups().iter().any(is_same))
    })
}

impl Learner {
    /// A pair gets weights only by being learned, so adding it now changes no earlier prediction.
    pub(crate) fn cross_new_groups(&mut self, event: &Event) {
        let (shared, lines) = event.split_shared();
        for context in context_groups(event) {
            let actions = lines.iter().flat_map(|line| line.groups());
            for action in actions.filter(|action| shared.is_some() || action.id != context.id) {
                self.cross([context.id, action.id]);
            }
        }
    }

    fn cross(&mut self, pair: [u8; 2]) {
        let is_known = |known: &Pattern| known.0 == pair || known.0 == [pair[1], pair[0]];
        if !self.config.patterns.iter().any(is_known) {
            self.config.patterns.push(Pattern(pair.to_vec()));
            self.config.settings.push(&QUADRATIC, &write_groups(&pair));
            self.terms.invalidate_interactions();
        }
    }

    /// Reads events as a copy of it has come to, so that the copy's weights apply.
    pub(crate) fn adopt_features_of(&mut self, copy: &Self) {
        let pairs = copy.config.patterns.iter().filter_map(|it| it.0[..].try_into().ok());
        pairs.for_each(|pair| self.cross(pair));
        self.config.hashes_as_json = copy.config.hashes_as_json;
        if copy.joins_strings || copy.config.chain_hash {
            self.fix_string_hashing(copy.config.chain_hash);
        }
    }

    /// Warns of features that can have no effect of their own.
    pub(crate) fn check_features(&mut self, event: &Event) {
        let config = &self.config;
        if config.patterns.is_empty()
            && !config.auto_interactions
            && context_groups(event).next().is_some()
        {
            self.warnings.add(WarningCode::ContextIgnored, event.line, || {
                "With no interaction, the shared context cannot change which action is best. Cross it \
                 with the actions, as -q UA does."
                    .into()
            });
        }
        if !matches!(config.task, Task::ActionCopies(_)) || config.adaptation.is_some() {
            return;
        }
        let (stride, kept_bits) = config.layout();
        let groups = event.examples().iter().flat_map(|line| line.groups());
        let merge = |first: u32, second: u32| {
            first != second
                && (first.wrapping_mul(stride) ^ second.wrapping_mul(stride)) & kept_bits == 0
        };
        let mut neighbours = groups.flat_map(|group| group.features.windows(2));
        if neighbours.any(|pair| merge(pair[0].hash, pair[1].hash)) {
            self.warnings.add(WarningCode::MergedFeatures, event.line, || {
                "With a fixed number of actions, features with neighbouring numbers or places in an \
                 array share a weight, as in VW. Give them names, or use --hash all for numbers."
                    .into()
            });
        }
    }
}
