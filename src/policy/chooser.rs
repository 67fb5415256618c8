//! A learned policy: choosing with it, and its file.

use serde::{Deserialize, Serialize};

use super::chances::Chances;
use super::evaluate::ActionCosts;
use super::log::{ACTION_COLUMN, Log, Measure};
use super::outcome_model::OutcomeModel;
use super::search::best_of;
use super::tree::{PolicyNode, leaves};
use crate::boost::{Classes, Model, ModelColumn, Predictor};
use crate::envelope::Envelope;
use crate::error::Result;
use crate::table::Cell;
use crate::task::Pace;

const FILE: Envelope = Envelope { magic: b"SHWDPOL", version: 1, noun: "policy" };

/// Those of a tree of depth 6.
const MOST_NODES: usize = 127;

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
    /// Of the log that it learned from.
    pub(super) fingerprint: u32,
    pub(super) rule: Rule,
}

/// Fields go by position, so any change here needs a new version.
#[derive(Serialize, Deserialize)]
struct Version1 {
    measure: Measure,
    actions: Option<Classes>,
    fingerprint: u32,
    /// Empty in a boosted policy.
    nodes: Vec<PolicyNode>,
    /// An XGBoost model, with the offset and the scale of its predictions.
    model: (Option<Vec<u8>>, f64, f64),
    action_costs: ActionCosts,
}

impl Policy {
    pub fn nodes(&self) -> Option<&[PolicyNode]> {
        if let Rule::Tree(nodes) = &self.rule { Some(nodes) } else { None }
    }

    pub fn model(&self) -> Option<&Model> {
        if let Rule::Boosted(model, _) = &self.rule { model.trees.as_ref() } else { None }
    }

    /// The columns whose cells it takes, in order.
    pub fn columns(&self) -> Vec<String> {
        let mut names: Vec<String> = self
            .model()
            .iter()
            .flat_map(|it| ModelColumn::all_of(&it.features))
            .map(|it| it.name)
            .collect();
        for node in self.nodes().unwrap_or_default() {
            if let PolicyNode::Split { column, .. } = node
                && !names.contains(column)
            {
                names.push(column.clone());
            }
        }
        names
    }

    /// A tree's action for a row.
    pub fn decide(&self, cells: &[Cell]) -> Result<usize> {
        let (nodes, columns, mut id) = (self.nodes().unwrap_or_default(), self.columns(), 0);
        loop {
            match &nodes[id] {
                PolicyNode::Leaf { action, .. } => return Ok(*action),
                PolicyNode::Split { column, question, yes, no, .. } => {
                    let cell = columns
                        .iter()
                        .zip(cells)
                        .find(|(name, _)| *name == column)
                        .map_or(Cell::Missing, |it| *it.1);
                    id = if question.asks(column, cell)? { *yes } else { *no };
                }
            }
        }
    }

    /// How much a boosted policy likes one action in a row. `predictor` is that of its model.
    pub fn appeal(
        &self,
        predictor: Option<&Predictor>,
        label: &str,
        cells: &[Cell],
    ) -> Result<f64> {
        let Rule::Boosted(model, costs) = &self.rule else { return Ok(0.0) };
        let prediction =
            predictor.map_or(Ok(0.0), |predictor| predictor.row(cells).map(|values| values[0]))?;
        Ok(self.measure.sign() * f64::from(model.outcome(prediction))
            - costs.get(label).unwrap_or(&0.0))
    }

    pub(super) async fn chances(&self, log: &Log, pace: &Pace) -> Result<Chances> {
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
                    leaves(nodes, &log.contexts, &rows)?,
                );
                Ok(Chances::of_actions(log, |decision| actions[leaves[decision]]))
            }
            Rule::Boosted(model, costs) => {
                let mut outcomes = vec![0.0; log.offers.len()];
                model.predict(log, &all, &mut outcomes, pace).await?;
                let cost_of =
                    |action| costs.get(&log.actions.label(action)).copied().unwrap_or(0.0);
                let costs: Vec<f64> = (0..log.actions.count()).map(cost_of).collect();
                Ok(greedy(log, |offer| {
                    self.measure.sign() * f64::from(outcomes[offer])
                        - costs[log.offers[offer] as usize]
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
        FILE.seal(&Version1 {
            measure: self.measure,
            actions: self.actions.clone(),
            fingerprint: self.fingerprint,
            nodes,
            model,
            action_costs,
        })
    }

    pub fn load(bytes: &[u8]) -> Result<Self> {
        let Version1 {
            measure,
            actions,
            fingerprint,
            nodes,
            model: (trees, offset, scale),
            action_costs,
        } = FILE.open(bytes)?;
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
        if nodes.len() > MOST_NODES || !nodes.iter().enumerate().all(&mut fits) {
            return Err(FILE.damaged(
                "its tree is too large, or has a child or an action that is out of range",
            ));
        }
        let trees = trees.as_deref().map(Model::load).transpose()?;
        let rule = match nodes.is_empty() {
            true => Rule::Boosted(Box::new(OutcomeModel { trees, offset, scale }), action_costs),
            false => Rule::Tree(nodes),
        };
        Ok(Self { measure, actions, fingerprint, rule })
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

/// Always the first of the offers with the most appeal.
pub(super) fn greedy(log: &Log, appeal: impl Fn(usize) -> f64) -> Chances {
    let best = |decision| {
        let offers = log.offers_of(decision);
        Some((offers.start + best_of(offers.map(&appeal)).1) as u32)
    };
    Chances::Sure((0..log.decisions.len()).map(best).collect())
}
