//! A learned policy: what it would do in a log, and its file.

pub(crate) mod chooser;
pub(crate) mod labels;
pub(crate) mod tree;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::estimators::evaluate::ActionCosts;
use super::estimators::outcome_model::OutcomeModel;
use super::estimators::propensities::Propensities;
use super::log::event_features::split_level;
use super::log::fingerprint::Fingerprint;
use super::log::{ACTION_COLUMN, Log, Measure};
use super::search::best_of;
use crate::base::envelope::Envelope;
use crate::base::error::{Code, Error, Result, quote};
use crate::base::task::Pace;
use crate::model::{Classes, Model, ModelColumn};
use tree::{Notations, PolicyNode, leaves, notation_of};

/// Version 2 has `Question::IsLike`, and its tree's [`Notations`] follow the fields of version 1.
const FILE: Envelope = Envelope { magic: b"SHWDPOL", version: 2, noun: "policy" };
const FILE_1: Envelope = Envelope { version: 1, ..FILE };

/// Those of a tree of depth 6.
const MAX_NODES: usize = 127;

#[derive(Clone)]
pub(super) enum Rule {
    Tree(Vec<PolicyNode>),
    /// It takes the action with the best predicted outcome, net of its cost.
    Boosted(Box<OutcomeModel>, ActionCosts),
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

/// Fields go by position, so any change here needs a new version.
#[derive(Serialize, Deserialize)]
struct Version1 {
    measure: Measure,
    actions: Option<Classes>,
    event_columns: Option<Vec<String>>,
    fingerprints: [Fingerprint; 2],
    /// Empty in a boosted policy.
    nodes: Vec<PolicyNode>,
    /// An XGBoost model, with the offset and the scale of its predictions.
    model: (Option<Vec<u8>>, f64, f64),
    action_costs: ActionCosts,
}

impl Rule {
    fn columns(&self) -> Vec<String> {
        let mut names = Vec::new();
        match self {
            Self::Boosted(model, _) => {
                let columns = model.trees.iter().flat_map(|it| ModelColumn::all_of(&it.features));
                names.extend(columns.map(|it| it.name));
            }
            Self::Tree(nodes) => {
                for node in nodes {
                    if let PolicyNode::Split { column, .. } = node
                        && !names.contains(column)
                    {
                        names.push(column.clone());
                    }
                }
            }
        }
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
        let mut notations = Notations::new();
        if log.source.is_none() && matches!(rule, Rule::Tree(_)) {
            let asked = rule.columns();
            let columns = log.context_columns().filter(|it| asked.contains(&it.name));
            notations.extend(columns.map(|it| (it.name.clone(), notation_of(it))));
            notations.retain(|_, it| *it != Default::default());
        }
        Self {
            notations,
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

    pub fn model(&self) -> Option<&Model> {
        if let Rule::Boosted(model, _) = &self.rule { model.trees.as_ref() } else { None }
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
        let all: Vec<usize> = (0..log.decisions.len()).collect();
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
            Rule::Boosted(model, costs) => {
                let mut outcomes = vec![0.0; log.offers.len()];
                model.predict(log, &all, &mut outcomes, pace).await?;
                let cost_of =
                    |action| costs.get(&log.actions.label(action)).copied().unwrap_or(0.0);
                let costs: Vec<f64> = (0..log.actions.count()).map(cost_of).collect();
                // Of a fixed set, it takes no action that it does not know.
                let mut is_known = vec![self.actions.is_none(); costs.len()];
                if let Some(own) = &self.actions {
                    let labels: BTreeSet<String> =
                        (0..own.count()).map(|it| own.label(it)).collect();
                    is_known = (0..costs.len())
                        .map(|it| labels.contains(&log.actions.label(it)))
                        .collect();
                }
                Ok(greedy(log, |offer| {
                    let action = log.offers[offer] as usize;
                    let appeal = self.measure.sign() * f64::from(outcomes[offer]) - costs[action];
                    if is_known[action] { appeal } else { f64::NEG_INFINITY }
                }))
            }
        }
    }

    pub fn save(&self) -> Vec<u8> {
        let (model, action_costs) = match &self.rule {
            Rule::Tree(_) => Default::default(),
            Rule::Boosted(model, costs) => {
                ((model.trees.as_ref().map(Model::save), model.offset, model.scale), costs.clone())
            }
        };
        let nodes = self.nodes().unwrap_or_default().to_vec();
        let fields = Version1 {
            measure: self.measure,
            actions: self.actions.clone(),
            event_columns: self.event_columns.clone(),
            fingerprints: self.fingerprints.clone(),
            nodes,
            model,
            action_costs,
        };
        FILE.seal(&(fields, &self.notations))
    }

    pub fn load(bytes: &[u8]) -> Result<Self> {
        let (fields, notations) = match FILE.version_of(bytes) {
            Some(1) => (FILE_1.open(bytes)?, Notations::new()),
            _ => FILE.open(bytes)?,
        };
        let Version1 {
            measure,
            actions,
            event_columns,
            fingerprints,
            nodes,
            model: (trees, offset, scale),
            action_costs,
        } = fields;
        let mut parents = vec![0; nodes.len()];
        let mut fits = |(id, node): (usize, &PolicyNode)| match *node {
            PolicyNode::Leaf { action, .. } => {
                actions.as_ref().is_some_and(|actions| action < actions.count())
            }
            PolicyNode::Split { yes, no, .. } => [yes, no].iter().all(|&child| {
                child > id
                    && parents.get_mut(child).is_some_and(|count| std::mem::replace(count, 1) == 0)
            }),
        };
        if nodes.len() > MAX_NODES || !nodes.iter().enumerate().all(&mut fits) {
            return Err(FILE.damaged(
                "its tree is too large, or has a child or an action that is out of range",
            ));
        }
        let trees = trees.as_deref().map(Model::load).transpose()?;
        let rule = match nodes.is_empty() {
            true => Rule::Boosted(Box::new(OutcomeModel { trees, offset, scale }), action_costs),
            false => Rule::Tree(nodes),
        };
        Ok(Self { measure, actions, event_columns, fingerprints, rule, notations })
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

/// Always the first of the offers with the most appeal, unless none has any.
pub(super) fn greedy(log: &Log, appeal: impl Fn(usize) -> f64) -> Propensities {
    let best = |decision| {
        let offers = log.offers_of(decision);
        let (most, position) = best_of(offers.clone().map(&appeal));
        (most > f64::NEG_INFINITY).then_some((offers.start + position) as u32)
    };
    Propensities::Sure((0..log.decisions.len()).map(best).collect())
}
