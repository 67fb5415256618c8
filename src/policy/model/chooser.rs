//! A policy's choice for one row of a table, or for one event.

use std::collections::{BTreeMap, BTreeSet};

use super::Policy;
use super::allocation::gain_of;
use super::tree::{Among, PolicyNode, Question};
use crate::base::error::{Code, Error, Result, quote};
use crate::model::{Encoding, Model, Predictor};
use crate::policy::log::ACTION_COLUMN;
use crate::policy::log::event_features::identify;
use crate::policy::log::event_row::{EventRow, logged_names, spellings};
use crate::policy::log::from_events::naming_options;
use crate::policy::search::best_of;
use crate::table::{Cell, Notation};
use crate::vw::{Event, Format, ParseOptions, WarningCounter, parse_event};

/// Where each of a model's columns is among the policy's.
type Places = Vec<Option<usize>>;

pub struct Chooser {
    pub policy: Policy,
    columns: Vec<String>,
    /// The known levels of each column that does not hold numbers.
    levels: BTreeMap<String, BTreeSet<String>>,
    /// `None` where any action may be offered.
    actions: Option<BTreeSet<String>>,
    logged_names: BTreeSet<String>,
    /// Of the outcomes and of the costs.
    predictors: [Option<(Predictor, Places)>; 2],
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
        let models = policy.boosted().map_or([None; 2], |it| it.models());
        for feature in models.iter().flatten().flat_map(|it| &it.features) {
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
        let columns = policy.columns();
        let places: BTreeMap<&String, usize> = columns.iter().zip(0..).collect();
        let bind = |model: &Model| {
            let names = model.column_names();
            (Predictor::new(model), names.iter().map(|it| places.get(it).copied()).collect())
        };
        Self {
            predictors: models.map(|it| it.map(bind)),
            columns,
            levels,
            actions: (policy.actions.as_ref())
                .map(|all| (0..all.count()).map(|it| all.label(it)).collect()),
            logged_names: logged_names(policy.event_columns.as_deref().unwrap_or_default()),
            policy,
        }
    }

    pub fn numeric_columns(&self) -> Vec<&String> {
        self.columns.iter().filter(|name| !self.levels.contains_key(*name)).collect()
    }

    /// A tree's action, or a boosted policy's position among `offered`. The cells are in the order
    /// of the policy's columns. `draw`, from 0 to 1, settles ties under a budget.
    pub fn choose_for_row(&self, cells: &[Cell], offered: &[String], draw: f64) -> Result<usize> {
        if let Some(nodes) = self.policy.nodes() {
            return self.descend(nodes, cells);
        }
        best(offered.iter().map(|name| self.appeal(name, cells, draw)))
    }

    /// The same for an event in VW's JSON, which for a boosted policy lists the actions.
    pub fn choose_for_event(&self, json: &str, draw: f64) -> Result<usize> {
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
            self.appeal(
                &logged.unwrap_or(name),
                &Vec::from_iter(values.iter().map(Value::cell)),
                draw,
            )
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
    fn appeal(&self, action: &str, cells: &[Cell], draw: f64) -> Result<f64> {
        if let Some(known) = self.actions.as_ref().filter(|all| !all.contains(action)) {
            let listed: Vec<String> = known.iter().take(12).map(|it| quote(it)).collect();
            let message = format!(
                "The action {} was not in the policy's log. Offer only those of policy.actions, such as {}.",
                quote(action),
                listed.join(", ")
            );
            return Err(Error::new(Code::BadParameter, message));
        }
        let Some(boosted) = self.policy.boosted() else { return Ok(0.0) };
        let cell = |&place: &Option<usize>| match place {
            Some(at) if self.columns[at] == ACTION_COLUMN => Cell::Text(action),
            _ => place.and_then(|at| cells.get(at).copied()).unwrap_or(Cell::Missing),
        };
        let predict = |model: usize| match &self.predictors[model] {
            Some((predictor, places)) => predictor.row(&Vec::from_iter(places.iter().map(cell))),
            None => Ok(vec![0.0]),
        };
        let own_cost = match (boosted.costs.columns.get(action), &boosted.costs.model) {
            (Some(column), _) => {
                let at = self.columns.iter().position(|it| *it == column.name);
                column.read(cell(&at))?
            }
            (None, Some(model)) => model.outcome(predict(1)?[0]),
            (None, None) => 0.0,
        };
        let cost = boosted.costs.fixed.get(action).unwrap_or(&0.0) + f64::from(own_cost);
        let (predicted, all) = (predict(0)?, self.policy.actions.as_ref());
        let own = || all.and_then(|all| (0..all.count()).find(|&it| all.label(it) == action));
        Ok(match boosted.allocation.and_then(|it| Some((it, own()?))) {
            Some((budget, own)) => {
                let gain = gain_of(own, budget.baseline, &predicted);
                budget.appeal(budget.price(draw), own, [gain, cost])
            }
            None => {
                self.policy.measure.sign() * f64::from(boosted.model.outcome(predicted[0])) - cost
            }
        })
    }
}

/// Of a column that describes the action, the feature's own name.
fn action_feature(column: &str) -> Option<&str> {
    column.strip_prefix(ACTION_COLUMN).map(|rest| rest.strip_prefix(' ').unwrap_or(rest))
}

fn best(appeals: impl Iterator<Item = Result<f64>>) -> Result<usize> {
    Ok(best_of(appeals.collect::<Result<Vec<f64>>>()?.into_iter()).1)
}
