//! A learned policy, and what it would do in a log.

pub(crate) mod allocation;
pub(crate) mod assign;
pub(crate) mod boosted;
pub(crate) mod chooser;
mod file;
pub(crate) mod labels;
pub(crate) mod tree;

use std::collections::BTreeSet;

use super::estimators::propensities::Propensities;
use super::log::event_features::split_level;
use super::log::fingerprint::Fingerprint;
use super::log::{ACTION_COLUMN, Log, Measure};
use crate::base::error::{Code, Error, Result, quote};
use crate::base::task::Pace;
use crate::model::Classes;
use boosted::Boosted;
use tree::{Notations, PolicyNode, leaves, notations_for};

#[derive(Clone)]
pub(super) enum Rule {
    Tree(Vec<PolicyNode>),
    Boosted(Box<Boosted>),
}

#[derive(Clone)]
pub struct Policy {
    pub measure: Measure,
    /// `None` where the log's action sets varied.
    pub actions: Option<Classes>,
    /// The columns of its log, if that was of events and not a table.
    pub event_columns: Option<Vec<String>>,
    /// Of that log: by all its columns, and by those that any log for this policy must have.
    fingerprints: [Fingerprint; 2],
    pub(super) rule: Rule,
    pub notations: Notations,
}

impl Rule {
    fn columns(&self) -> Vec<String> {
        let mut names: Vec<String> = match self {
            Self::Boosted(boosted) => boosted.columns().collect(),
            Self::Tree(nodes) => nodes.iter().filter_map(PolicyNode::column).cloned().collect(),
        };
        let mut seen = BTreeSet::new();
        names.retain(|name| seen.insert(name.clone()));
        names
    }
}

/// What the log called its users, so that a context with one is familiar. No user's own name is
/// among them, since policies are handed out.
fn user_features(log: &Log) -> BTreeSet<String> {
    let group = log.groups.as_ref().map(|it| it.name.as_str());
    let namespace = group.map(|name| format!("{name}."));
    let stem = |name: &str| match (&namespace, split_level(name)) {
        (Some(namespace), _) if name.starts_with(namespace) => namespace.clone(),
        (_, Some((column, _))) => column.to_owned(),
        _ => name.to_owned(),
    };
    let families = group.into_iter().chain(log.screened_names());
    let columnless = families.filter(|name| log.contexts.position(name).is_none());
    let stems = columnless.flat_map(|name| [name.to_owned(), format!("{name}.")]);
    log.withheld_columns().map(|it| stem(&it.name)).chain(stems).collect()
}

impl Policy {
    pub(super) fn new(log: &Log, rule: Rule) -> Self {
        let logged = || log.context_columns().map(|it| it.name.clone());
        let own = rule.columns().into_iter().filter(|name| !name.starts_with(ACTION_COLUMN));
        Self {
            notations: match &rule {
                Rule::Tree(nodes) => notations_for(nodes, log),
                Rule::Boosted(_) => Notations::new(),
            },
            measure: log.measure,
            actions: log.has_fixed_actions.then(|| log.actions.clone()),
            event_columns: log
                .source
                .is_some()
                .then(|| logged().chain(user_features(log)).collect()),
            fingerprints: [Fingerprint::new(log, logged()), Fingerprint::new(log, own)],
            rule,
        }
    }

    pub fn nodes(&self) -> Option<&[PolicyNode]> {
        if let Rule::Tree(nodes) = &self.rule { Some(nodes) } else { None }
    }

    fn boosted(&self) -> Option<&Boosted> {
        if let Rule::Boosted(boosted) = &self.rule { Some(boosted) } else { None }
    }

    /// The columns whose cells it takes, in order.
    pub fn columns(&self) -> Vec<String> {
        self.rule.columns()
    }

    /// Whether the log shares most of its rows with the one that it learned from.
    pub(super) fn has_seen(&self, log: &Log) -> bool {
        self.fingerprints.iter().any(|it| it.matches(log))
    }

    /// Absent features are only 0, so nothing else would notice a log of quite other events.
    fn check_features(&self, log: &Log) -> Result<()> {
        let (of_actions, of_context): (Vec<String>, Vec<String>) = (self.columns().into_iter())
            .filter(|name| name != ACTION_COLUMN)
            .partition(|name| name.starts_with(ACTION_COLUMN));
        let mut known = self.event_columns.as_ref().unwrap_or(&of_context).iter();
        let lacks_context =
            log.source.is_some() && !known.any(|name| log.contexts.position(name).is_some());
        let lacks_actions = !log.offer_columns.iter().any(|it| of_actions.contains(&it.name));
        let (column, advice) = match (of_context.first(), of_actions.first()) {
            (Some(column), _) if lacks_context => (column, "whose contexts are"),
            (_, Some(column)) if lacks_actions => (column, "whose actions vary, and are"),
            _ => return Ok(()),
        };
        let message = format!(
            "The log lacks the policy's column {} and all like it. Use a log {advice} described as in the one that it learned from.",
            quote(column)
        );
        Err(Error::new(Code::MissingColumn, message).in_column(column))
    }

    pub(super) async fn probabilities(&self, log: &Log, pace: &Pace) -> Result<Propensities> {
        self.check_features(log)?;
        match &self.rule {
            Rule::Tree(nodes) => {
                let rows: Vec<usize> = log.decisions.iter().map(|it| it.row as usize).collect();
                let action_at = |node: &PolicyNode| match (node, &self.actions) {
                    (PolicyNode::Leaf { action, .. }, Some(actions)) => {
                        log.find_action(&actions.label(*action))
                    }
                    _ => None,
                };
                let (actions, leaves) = (
                    nodes.iter().map(action_at).collect::<Vec<_>>(),
                    leaves(nodes, &self.notations, &log.contexts, &rows)?,
                );
                Ok(Propensities::of_actions(log, |decision| actions[leaves[decision]]))
            }
            Rule::Boosted(boosted) => {
                boosted.probabilities(log, self.actions.as_ref(), self.measure, pace).await
            }
        }
    }

    /// Whether it reads features of the actions themselves, so that they must be passed to it.
    pub fn needs_offers(&self) -> bool {
        self.actions.is_none()
            || self
                .columns()
                .iter()
                .any(|name| name.starts_with(ACTION_COLUMN) && name != ACTION_COLUMN)
    }
}
