//! A policy's choice for one row of a table, or for one event.

use std::collections::{BTreeMap, BTreeSet};

use super::tree::{Among, PolicyNode, Question};
use super::{Policy, Rule};
use crate::base::error::{Code, Error, Result, quote};
use crate::model::{Encoding, Predictor};
use crate::policy::log::ACTION_COLUMN;
use crate::policy::log::event_features::identify;
use crate::policy::log::event_row::{EventRow, logged_names, spellings};
use crate::policy::log::from_events::naming_options;
use crate::policy::search::best_of;
use crate::table::{Cell, Notation};
use crate::vw::{Event, Format, ParseOptions, WarningCounter, parse_event};

pub struct Chooser {
    pub policy: Policy,
    columns: Vec<String>,
    /// The known levels of each column that does not hold numbers.
    levels: BTreeMap<String, BTreeSet<String>>,
    /// `None` where any action may be offered.
    actions: Option<BTreeSet<String>>,
    logged_names: BTreeSet<String>,
    predictor: Option<Predictor>,
}

/// A cell of an event.
enum Value {
    Number(f64),
    Label(Option<String>),
}

impl Value {
    fn cell(&self) -> Cell<'_> {
        match self {
            Self::Number(number) => Cell::Number(*number),
            Self::Label(label) => label.as_deref().map_or(Cell::Missing, Cell::Text),
        }
    }
}

impl Chooser {
    pub fn new(policy: Policy) -> Self {
        let mut levels: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
        let mut note = |column: &String, own: &[String]| {
            levels.entry(column.clone()).or_default().extend(own.iter().cloned());
        };
        for feature in policy.model().iter().flat_map(|it| &it.features) {
            if feature.encoding != Encoding::Number {
                note(&feature.name, feature.categories().unwrap_or_default());
            }
        }
        for node in policy.nodes().unwrap_or_default() {
            let PolicyNode::Split { column, question, .. } = node else { continue };
            match question {
                Question::Is(level) | Question::IsLike(level) => {
                    note(column, std::slice::from_ref(level))
                }
                Question::Missing(Among::Labels) => note(column, &[]),
                _ => {}
            }
        }
        Self {
            columns: policy.columns(),
            levels,
            actions: (policy.actions.as_ref())
                .map(|all| (0..all.count()).map(|it| all.label(it)).collect()),
            logged_names: logged_names(policy.event_columns.as_deref().unwrap_or_default()),
            predictor: policy.model().map(Predictor::new),
            policy,
        }
    }

    pub fn numeric_columns(&self) -> Vec<&String> {
        self.columns.iter().filter(|name| !self.levels.contains_key(*name)).collect()
    }

    /// A tree's action, or a boosted policy's position among `offered`. The cells are in the order
    /// of the policy's columns.
    pub fn choose_for_row(&self, cells: &[Cell], offered: &[String]) -> Result<usize> {
        if let Some(nodes) = self.policy.nodes() {
            return self.descend(nodes, cells);
        }
        best(offered.iter().map(|name| self.appeal(name, cells)))
    }

    /// The same for an event in VW's JSON, which for a boosted policy lists the actions.
    pub fn choose_for_event(&self, json: &str) -> Result<usize> {
        let (nodes, mut event) = (self.policy.nodes(), Event::default());
        let options =
            ParseOptions { format: Some(Format::Json), ..naming_options(nodes.is_none()) };
        parse_event(json, &options, &mut event, &mut WarningCounter::default())?;
        let Some((context, actions)) = event.examples().split_first() else {
            return Err(Error::new(Code::BadEvent, "The event has no context."));
        };
        let context = EventRow::new(context);
        let names = self.columns.iter().map(String::as_str);
        let used: Vec<&str> = names.filter(|name| action_feature(name).is_none()).collect();
        context.check(&used, &self.logged_names)?;
        let mut values: Vec<Value> =
            self.columns.iter().map(|column| self.read(&context, column, column)).collect();
        if let Some(nodes) = nodes {
            return self.descend(nodes, &Vec::from_iter(values.iter().map(Value::cell)));
        }
        best(actions.iter().map(|line| {
            let row = EventRow::new(line);
            for (column, value) in self.columns.iter().zip(&mut values) {
                if let Some(feature) = action_feature(column) {
                    *value = self.read(&row, feature, column);
                }
            }
            let name = identify(line).0;
            let known = self.actions.as_ref().or(self.levels.get(ACTION_COLUMN));
            let logged =
                spellings(&name).into_iter().find(|it| known.is_some_and(|all| all.contains(it)));
            self.appeal(&logged.unwrap_or(name), &Vec::from_iter(values.iter().map(Value::cell)))
        }))
    }

    fn read(&self, row: &EventRow, feature: &str, column: &str) -> Value {
        match self.levels.get(column) {
            Some(levels) => Value::Label(row.label(feature, levels)),
            None => Value::Number(row.number(feature)),
        }
    }

    fn descend(&self, nodes: &[PolicyNode], cells: &[Cell]) -> Result<usize> {
        let (is_event, mut id) = (self.policy.event_columns.is_some(), 0);
        let usual = Notation::default();
        loop {
            match &nodes[id] {
                PolicyNode::Leaf { action, .. } => return Ok(*action),
                PolicyNode::Split { column, question, yes, no, .. } => {
                    let found = self.columns.iter().zip(cells).find(|(name, _)| *name == column);
                    let cell = found.map_or(Cell::Missing, |it| *it.1);
                    let notation = self.policy.notations.get(column).unwrap_or(&usual);
                    id = if question.asks(column, notation, cell, is_event)? { *yes } else { *no };
                }
            }
        }
    }

    /// An action's predicted reward, net of its cost.
    fn appeal(&self, action: &str, cells: &[Cell]) -> Result<f64> {
        if let Some(known) = self.actions.as_ref().filter(|all| !all.contains(action)) {
            let listed: Vec<String> = known.iter().take(12).map(|it| quote(it)).collect();
            let message = format!(
                "The action {} was not in the policy's log. Offer only those of policy.actions, such as {}.",
                quote(action),
                listed.join(", ")
            );
            return Err(Error::new(Code::BadParameter, message));
        }
        let Rule::Boosted(model, costs) = &self.policy.rule else { return Ok(0.0) };
        let cells: Vec<Cell> = (self.columns.iter().zip(cells))
            .map(|(column, &cell)| if column == ACTION_COLUMN { Cell::Text(action) } else { cell })
            .collect();
        let prediction = match &self.predictor {
            Some(predictor) => predictor.row(&cells)?[0],
            None => 0.0,
        };
        let outcome = f64::from(model.outcome(prediction));
        Ok(self.policy.measure.sign() * outcome - costs.get(action).unwrap_or(&0.0))
    }
}

/// Of a column that describes the action, the feature's own name.
fn action_feature(column: &str) -> Option<&str> {
    column.strip_prefix(ACTION_COLUMN).map(|rest| rest.strip_prefix(' ').unwrap_or(rest))
}

fn best(appeals: impl Iterator<Item = Result<f64>>) -> Result<usize> {
    Ok(best_of(appeals.collect::<Result<Vec<f64>>>()?.into_iter()).1)
}
