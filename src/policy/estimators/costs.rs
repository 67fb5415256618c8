//! What actions cost: a number for each, a column that was known beforehand, or what was spent.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::outcome_model::{Folds, OutcomeModel, cross_fit};
use crate::base::error::{Code, Error, Result, quote};
use crate::base::options::{Given, bad_parameter};
use crate::base::task::Pace;
use crate::model::{Encoder, Feature};
use crate::policy::log::Log;
use crate::policy::log::balance::is_consequence;
use crate::table::{Cell, Column, Notation};

#[derive(Clone, Debug)]
pub enum Cost {
    Fixed(f64),
    Column(String),
}

/// The option `actionCosts`.
#[derive(Clone, Debug, Default)]
pub enum ActionCosts {
    #[default]
    Free,
    /// By the actions' labels.
    Each(BTreeMap<String, Cost>),
    Column(String),
}

impl ActionCosts {
    pub(super) fn read(given: Given) -> Result<Self> {
        let expected = "a plain object of finite numbers or columns' names by action, such as \
                        { coupon: 2 }, or one column's name";
        let cost = |it: Given| match it.value.as_f64() {
            Some(cost) => Ok(Cost::Fixed(cost.clamp(f32::MIN.into(), f32::MAX.into()))),
            // JSON has no such numbers, so they come as text.
            None if ["NaN", "Infinity", "-Infinity"].contains(&&*it.text()) => {
                Err(it.refuse(expected))
            }
            None => it.string(expected).map(Cost::Column),
        };
        given.column().map(Self::Column).or_else(|_| given.by_name(expected, cost).map(Self::Each))
    }
}

/// Stored by position in a policy's file.
#[derive(Clone, Serialize, Deserialize)]
pub struct CostColumn {
    pub name: String,
    notation: Notation,
    /// It stands for an empty cell of a new row.
    mean: f32,
}

impl CostColumn {
    fn encoder(&self) -> Encoder {
        Encoder::new(Feature { notation: self.notation.clone(), ..Feature::new(&self.name, None) })
    }

    fn or_mean(&self, cost: f32) -> f32 {
        if cost.is_nan() { self.mean } else { cost }
    }

    pub fn read(&self, cell: Cell) -> Result<f32> {
        self.encoder().cell(cell).map(|it| self.or_mean(it))
    }

    fn read_all(&self, log: &Log) -> Result<Vec<f32>> {
        let by_row = self.encoder().read_all(&log.contexts)?;
        Ok(log.decisions.iter().map(|it| by_row[it.row as usize]).collect())
    }
}

/// How a policy knows what each action would cost on any row. The maps are by the actions' labels.
#[derive(Clone, Default)]
pub struct CostRule {
    pub fixed: BTreeMap<String, f64>,
    pub columns: BTreeMap<String, CostColumn>,
    /// Predicts what will be spent, where the log shows that only afterwards.
    pub model: Option<OutcomeModel>,
}

/// The costs in one log.
pub struct Costs {
    by_action: Vec<f64>,
    /// Empty unless they vary from row to row.
    by_offer: Vec<f32>,
    /// By decision, where `by_offer` is only a prediction.
    spent: Vec<f32>,
}

impl Costs {
    pub fn free(log: &Log) -> Self {
        Self { by_action: vec![0.0; log.actions.count()], by_offer: Vec::new(), spent: Vec::new() }
    }

    pub fn of_offer(&self, log: &Log, offer: usize) -> f64 {
        let own = self.by_offer.get(offer).copied().unwrap_or(0.0);
        self.by_action[log.offers[offer] as usize] + f64::from(own)
    }

    pub fn of_decision(&self, log: &Log, decision: usize) -> f64 {
        match self.spent.get(decision) {
            Some(&spent) => spent.into(),
            None => self.of_offer(log, log.decisions[decision].taken as usize),
        }
    }
}

impl CostRule {
    /// Also gives the log's own costs. One column for all actions spares the `untreated` one.
    pub async fn learn(
        log: &Log,
        given: &ActionCosts,
        untreated: Option<usize>,
        pace: &Pace,
    ) -> Result<(Self, Costs)> {
        let mut rule = Self::default();
        match given {
            ActionCosts::Free => {}
            ActionCosts::Each(each) => {
                for (label, cost) in each {
                    let action = log.require_action(label, "actionCosts")?;
                    rule.set(log, action, cost, pace).await?;
                }
            }
            ActionCosts::Column(name) => {
                let (column, _, values) = read_column(log, name)?;
                if is_spent(log, column, &values, pace).await {
                    return Self::of_spending(log, name, values, pace).await;
                }
                let untreated = untreated.ok_or_else(|| {
                    bad_parameter(format!(
                        "Say which actions cost what column {0} holds, as in actionCosts: {{ coupon: {0} }}, \
                         or set baseline to the one that is free.",
                        quote(name)
                    ))
                })?;
                for action in (0..log.actions.count()).filter(|&it| it != untreated) {
                    rule.set(log, action, &Cost::Column(name.clone()), pace).await?;
                }
            }
        }
        let costs = rule.costs_in(log, pace).await?;
        Ok((rule, costs))
    }

    async fn set(&mut self, log: &Log, action: usize, cost: &Cost, pace: &Pace) -> Result<()> {
        let label = log.actions.label(action);
        let name = match cost {
            Cost::Column(name) => name,
            Cost::Fixed(cost) => {
                self.fixed.insert(label, *cost);
                return Ok(());
            }
        };
        let (column, reader, values) = read_column(log, name)?;
        if is_spent(log, column, &values, pace).await {
            let message = format!(
                "Column {0} differs between the actions, so it cannot say beforehand what {1} would cost. \
                 If it holds what each row's action did cost, set actionCosts: {0}.",
                quote(name),
                quote(&label)
            );
            return Err(bad_parameter(message).in_column(name));
        }
        require_all(log, name, &values)?;
        self.columns.insert(label, reader);
        Ok(())
    }

    async fn of_spending(
        log: &Log,
        name: &str,
        mut spent: Vec<f32>,
        pace: &Pace,
    ) -> Result<(Self, Costs)> {
        if log.context_columns().any(|it| it.name == name) {
            let message = format!(
                "Column {} holds what each row's action cost, which no policy can know beforehand. \
                 Leave it out of the log's columns with ignore.",
                quote(name)
            );
            return Err(bad_parameter(message).in_column(name));
        }
        // An action with no cost in any row is free.
        let mut firsts = vec![None; log.actions.count()];
        for (at, &cost) in spent.iter().enumerate().filter(|it| !it.1.is_nan()) {
            firsts[log.action_taken(at)].get_or_insert(cost);
        }
        let first = |at: usize| firsts[log.action_taken(at)];
        (0..spent.len()).filter(|&at| first(at).is_none()).for_each(|at| spent[at] = 0.0);
        require_all(log, name, &spent)?;
        let mut rule = Self::default();
        if (0..spent.len()).all(|at| spent[at] == first(at).unwrap_or(0.0)) {
            let known = firsts.iter().enumerate().filter_map(|(at, it)| Some((at, (*it)?)));
            rule.fixed.extend(known.map(|(at, cost)| (log.actions.label(at), cost.into())));
            let costs = rule.costs_in(log, pace).await?;
            return Ok((rule, costs));
        }
        let (all, mut by_offer) = (Vec::from_iter(0..spent.len()), vec![0.0; log.offers.len()]);
        let folds = Folds::usual(log, &all);
        cross_fit(log, &spent, &folds, &mut by_offer, &pace.stage("modelling", 0.0, 0.7)).await?;
        rule.model = Some(OutcomeModel::fit(log, &spent, &all, 0, &pace.part(3, 4)).await?);
        Ok((rule, Costs { by_offer, spent, ..Costs::free(log) }))
    }

    pub async fn costs_in(&self, log: &Log, pace: &Pace) -> Result<Costs> {
        let mut costs = Costs::free(log);
        for (label, &cost) in &self.fixed {
            log.find_action(label).inspect(|&action| costs.by_action[action] = cost);
        }
        if self.model.is_some() || !self.columns.is_empty() {
            costs.by_offer.resize(log.offers.len(), 0.0);
        }
        if let Some(model) = &self.model {
            let all = Vec::from_iter(0..log.decisions.len());
            model.predict(log, &all, &mut costs.by_offer, pace).await?;
        }
        for (label, column) in &self.columns {
            let Some(action) = log.find_action(label) else { continue };
            for (at, cost) in column.read_all(log)?.into_iter().enumerate() {
                log.offer_of(at, action).inspect(|&it| costs.by_offer[it] = column.or_mean(cost));
            }
        }
        Ok(costs)
    }
}

/// With its value in each decision.
fn read_column<'a>(log: &'a Log, name: &str) -> Result<(&'a Column, CostColumn, Vec<f32>)> {
    let column = &log.contexts.columns()[log.contexts.require(name, "actionCosts")?];
    let reader = CostColumn { name: name.to_owned(), notation: column.full_notation(), mean: 0.0 };
    let values = reader.read_all(log)?;
    let mean = values.iter().map(|&it| f64::from(it)).sum::<f64>() / values.len() as f64;
    Ok((column, CostColumn { mean: mean as f32, ..reader }, values))
}

/// Whether a column shows the action: one has nothing in it and another has, or they differ in it.
async fn is_spent(log: &Log, column: &Column, values: &[f32], pace: &Pace) -> bool {
    let mut tallies = vec![(0, 0); log.actions.count()];
    for (at, cost) in values.iter().enumerate() {
        let (rows, paid) = &mut tallies[log.action_taken(at)];
        (*rows, *paid) = (*rows + 1, *paid + usize::from(cost.abs() > 0.0));
    }
    let paid_share = tallies.iter().map(|it| it.1).sum::<usize>() as f64 / values.len() as f64;
    let is_free = |&(rows, paid): &(usize, usize)| paid == 0 && paid_share * rows as f64 > 5.0;
    tallies.iter().any(is_free) || is_consequence(log, column, pace).await
}

fn require_all(log: &Log, name: &str, values: &[f32]) -> Result<()> {
    let Some(at) = values.iter().position(|it| it.is_nan()) else { return Ok(()) };
    let place = log.contexts.place(log.decisions[at].row as usize);
    let message = format!("The cost {} is missing at {place}. Write 0 for none.", quote(name));
    Err(Error::new(Code::BadValue, message).in_column(name).at(place))
}
