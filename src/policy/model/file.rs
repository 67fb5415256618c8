//! A policy's file.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::allocation::Allocation;
use super::boosted::Boosted;
use super::tree::{Notations, PolicyNode};
use super::{Policy, Rule};
use crate::base::envelope::Envelope;
use crate::base::error::Result;
use crate::model::{Classes, Model};
use crate::policy::estimators::costs::{CostColumn, CostRule};
use crate::policy::estimators::outcome_model::OutcomeModel;
use crate::policy::log::Measure;
use crate::policy::log::fingerprint::Fingerprint;

/// Version 2 has `Question::IsLike`, and its tree's [`Notations`] follow the fields of version 1.
/// [`Version3`] follows those.
const FILE: Envelope = Envelope { magic: b"SHWDPOL", version: 3, noun: "policy" };

/// Those of a tree of depth 6.
const MAX_NODES: usize = 127;

/// An XGBoost model, with the offset and the scale of its predictions.
type StoredModel = (Option<Vec<u8>>, f64, f64);

/// Fields go by position, so any change here needs a new version.
#[derive(Serialize, Deserialize)]
struct Version1 {
    measure: Measure,
    actions: Option<Classes>,
    event_columns: Option<Vec<String>>,
    fingerprints: [Fingerprint; 2],
    /// Empty in a boosted policy.
    nodes: Vec<PolicyNode>,
    model: StoredModel,
    action_costs: BTreeMap<String, f64>,
}

#[derive(Default, Serialize, Deserialize)]
struct Version3 {
    cost_columns: BTreeMap<String, CostColumn>,
    cost_model: Option<StoredModel>,
    allocation: Option<Allocation>,
}

fn store(model: &OutcomeModel) -> StoredModel {
    (model.trees.as_ref().map(Model::save), model.offset, model.scale)
}

fn restore((trees, offset, scale): StoredModel) -> Result<OutcomeModel> {
    Ok(OutcomeModel { trees: trees.as_deref().map(Model::load).transpose()?, offset, scale })
}

impl Policy {
    pub fn save(&self) -> Vec<u8> {
        let boosted = self.boosted();
        let fields = Version1 {
            measure: self.measure,
            actions: self.actions.clone(),
            event_columns: self.event_columns.clone(),
            fingerprints: self.fingerprints.clone(),
            nodes: self.nodes().unwrap_or_default().to_vec(),
            model: boosted.map(|it| store(&it.model)).unwrap_or_default(),
            action_costs: boosted.map(|it| it.costs.fixed.clone()).unwrap_or_default(),
        };
        let more = boosted.map(|it| Version3 {
            cost_columns: it.costs.columns.clone(),
            cost_model: it.costs.model.as_ref().map(store),
            allocation: it.allocation,
        });
        FILE.seal(&(fields, &self.notations, more.unwrap_or_default()))
    }

    pub fn load(bytes: &[u8]) -> Result<Self> {
        let (fields, notations, more): (Version1, Notations, Version3) =
            match FILE.version_of(bytes) {
                Some(1) => (
                    Envelope { version: 1, ..FILE }.open(bytes)?,
                    Notations::new(),
                    Version3::default(),
                ),
                Some(2) => {
                    let (fields, notations) = Envelope { version: 2, ..FILE }.open(bytes)?;
                    (fields, notations, Version3::default())
                }
                _ => FILE.open(bytes)?,
            };
        let Version1 { measure, actions, event_columns, fingerprints, nodes, .. } = fields;
        let count = actions.as_ref().map_or(0, Classes::count);
        let rule = if nodes.is_empty() {
            let cost_model = more.cost_model.map(restore).transpose()?;
            let costs = CostRule {
                fixed: fields.action_costs,
                columns: more.cost_columns,
                model: cost_model,
            };
            let boosted =
                Boosted { model: restore(fields.model)?, costs, allocation: more.allocation };
            check_budget(&boosted, count)?;
            Rule::Boosted(Box::new(boosted))
        } else {
            check_tree(&nodes, count)?;
            Rule::Tree(nodes)
        };
        Ok(Self { measure, actions, event_columns, fingerprints, rule, notations })
    }
}

fn check_budget(boosted: &Boosted, actions: usize) -> Result<()> {
    let has_gains = boosted.model.trees.as_ref().is_some_and(|it| it.outputs() + 1 == actions);
    match boosted.allocation.is_none_or(|it| has_gains && it.baseline < actions) {
        true => Ok(()),
        false => Err(FILE.damaged("its budget does not match its actions")),
    }
}

fn check_tree(nodes: &[PolicyNode], actions: usize) -> Result<()> {
    let mut parents = vec![0; nodes.len()];
    let fits = |(id, node): (usize, &PolicyNode)| match *node {
        PolicyNode::Leaf { action, .. } => action < actions,
        PolicyNode::Split { yes, no, .. } => [yes, no].iter().all(|&child| {
            child > id
                && parents.get_mut(child).is_some_and(|count| std::mem::replace(count, 1) == 0)
        }),
    };
    match nodes.len() <= MAX_NODES && nodes.iter().enumerate().all(fits) {
        true => Ok(()),
        false => {
            Err(FILE
                .damaged("its tree is too large, or has a child or an action that is out of range"))
        }
    }
}
