//! Decisions that were made: what was known, what was on offer, what was taken and what came of it.

pub(crate) mod balance;
pub(crate) mod event_features;
pub(crate) mod event_row;
pub(crate) mod fingerprint;
pub(crate) mod from_events;
pub(crate) mod from_table;
pub(crate) mod groups;
mod of_rows;
pub(crate) mod propensity;
pub(crate) mod screen;
pub(crate) mod to_events;

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use crate::base::error::{Code, Error, Result, Warning, closest, plural, quote};
use crate::base::math::parse_float;
use crate::base::string_enum::string_enum;
use crate::model::Classes;
use crate::table::{Column, Table, read_number};
use crate::vw::ParseOptions;
use groups::{Clusters, Groups};
use screen::FINDINGS;

/// The column of the action's name. Those of its features begin with this and a space.
pub const ACTION_COLUMN: &str = "(action)";

pub(super) const MAX_ACTIONS: usize = 1000;
const CONTROL_WORDS: &str = "0 baseline control false holdout no none nothing placebo untreated";
/// Of all decisions together.
const MAX_OFFERS: usize = 1 << 26;

string_enum! {
    /// Whether more is better, or less.
    pub enum Measure {
        Reward = "reward",
        Cost = "cost",
    }
}

impl Measure {
    /// Times an outcome, it gives a reward.
    pub fn sign(self) -> f64 {
        if self == Self::Reward { 1.0 } else { -1.0 }
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Decision {
    /// In the table of contexts.
    pub row: u32,
    /// Its offers are those from here to the next decision's first.
    pub first_offer: u32,
    pub taken: u32,
    /// The offer that an evaluation label names.
    pub named: Option<u32>,
    /// In the log's measure.
    pub outcome: f32,
    pub probability: f64,
    /// How many decisions it stands for, where the logger dropped some.
    pub weight: f32,
}

/// A log's own text, from which a bandit must hash the events for itself.
pub struct Source {
    pub bytes: Vec<u8>,
    pub options: ParseOptions,
    /// Where each decision starts.
    pub lines: Vec<usize>,
}

pub struct Log {
    pub measure: Measure,
    pub decisions: Vec<Decision>,
    pub contexts: Arc<Table>,
    /// The columns of `contexts` that a policy may use.
    pub columns: Vec<usize>,
    pub actions: Classes,
    /// Each offer's action.
    pub offers: Vec<u32>,
    /// A row for each offer.
    pub offer_columns: Vec<Column>,
    /// Whether every decision offers each action once.
    pub has_fixed_actions: bool,
    pub has_estimated_probabilities: bool,
    /// `None` for a log from a table.
    pub source: Option<Source>,
    /// `None` where each decision counts by itself.
    pub groups: Option<Groups>,
    pub assumptions: Vec<String>,
    pub warnings: Vec<Warning>,
    /// Each offer's cross-fitted outcome, once some evaluation has needed it.
    pub(crate) predictions: OnceLock<Vec<f32>>,
}

impl Log {
    pub fn offers_of(&self, decision: usize) -> Range<usize> {
        let end = self
            .decisions
            .get(decision + 1)
            .map_or(self.offers.len(), |next| next.first_offer as usize);
        self.decisions[decision].first_offer as usize..end
    }

    pub fn offer_of(&self, decision: usize, action: usize) -> Option<usize> {
        let offers = self.offers_of(decision);
        // A table's offers are in the order of its actions.
        let likely = Some(offers.start + action).filter(|it| offers.contains(it));
        likely.into_iter().chain(offers).find(|&offer| self.offers[offer] as usize == action)
    }

    pub(super) fn outcomes(&self) -> Vec<f32> {
        self.decisions.iter().map(|it| it.outcome).collect()
    }

    pub fn cost_of(&self, decision: &Decision) -> f32 {
        0.0 - self.measure.sign() as f32 * decision.outcome
    }

    pub fn action_taken(&self, decision: usize) -> usize {
        self.offers[self.decisions[decision].taken as usize] as usize
    }

    pub fn context_columns(&self) -> impl Iterator<Item = &Column> {
        self.columns.iter().map(|&at| &self.contexts.columns()[at])
    }

    /// The ids and consequences that were left out, which only a policy from elsewhere may read.
    pub(super) fn withheld_columns(&self) -> impl Iterator<Item = &Column> {
        let screened = self.screened_names().filter_map(|name| self.contexts.position(name));
        let users = self.groups.iter().flat_map(|it| it.withheld.iter().copied());
        let withheld: BTreeSet<usize> =
            screened.filter(|at| !self.columns.contains(at)).chain(users).collect();
        withheld.into_iter().map(|at| &self.contexts.columns()[at])
    }

    /// What was found to be an id or a consequence.
    pub(super) fn screened_names(&self) -> impl Iterator<Item = &str> {
        let findings = self.warnings.iter().filter(|it| FINDINGS.contains(&it.code));
        findings.filter_map(|it| it.column.as_deref())
    }

    /// Its users, if any of them has several decisions.
    pub(super) fn repeats(&self) -> Option<&Groups> {
        self.groups.as_ref().filter(|groups| groups.count < self.decisions.len())
    }

    /// The user of each of some decisions, if users repeat.
    pub(super) fn users(&self, decisions: &[usize]) -> Option<Vec<u32>> {
        self.repeats().map(|groups| decisions.iter().map(|&at| groups.of_decision[at]).collect())
    }

    pub(super) fn clusters(&self, decisions: &[usize]) -> Option<Clusters> {
        self.users(decisions).map(|users| Clusters::new(&users))
    }

    /// How many users some decisions have, or where none repeat, how many they are.
    pub(super) fn count_users(&self, decisions: &[usize]) -> usize {
        self.clusters(decisions).map_or(decisions.len(), |it| it.count())
    }

    /// `3 rows`, or where users repeat, the likes of `3 customers`.
    pub(super) fn describe_count(&self, count: usize) -> String {
        match self.repeats() {
            Some(groups) if count != 1 => format!("{count} {}", groups.noun()),
            Some(_) => plural(count, "user"),
            None => plural(count, "row"),
        }
    }

    pub fn find_action(&self, label: &str) -> Option<usize> {
        match &self.actions {
            Classes::Numbers(numbers) => {
                let number = read_number(label)?;
                numbers.iter().position(|&it| it == number)
            }
            Classes::Texts(texts) => texts.iter().position(|it| it == label).or_else(|| {
                // A number cannot say whether it was written `0` or `0.0`.
                let number = read_number(label).filter(|it| it.to_string() == label)?;
                let mut equal =
                    (0..texts.len()).filter(|&at| parse_float(&texts[at]) == Some(number));
                equal.next().filter(|_| equal.next().is_none())
            }),
        }
    }

    /// The action that `option` names.
    pub fn require_action(&self, label: &str, option: &str) -> Result<usize> {
        self.find_action(label).ok_or_else(|| {
            let labels: Vec<String> = (0..self.actions.count().min(MAX_ACTIONS))
                .map(|it| self.actions.label(it))
                .collect();
            let listed: Vec<String> = labels.iter().take(12).map(|it| quote(it)).collect();
            let hint = match closest(label, labels.iter().map(String::as_str))
                .filter(|_| label.len() > 2)
            {
                Some(close) => format!("Did you mean {}?", quote(close)),
                None => format!(
                    "It has {}{}.",
                    listed.join(", "),
                    if labels.len() > 12 { ", …" } else { "" }
                ),
            };
            let message =
                format!("{option} names {}, which is no action of the log. {hint}", quote(label));
            Error::new(Code::BadParameter, message)
        })
    }

    /// The one action whose name says that nothing was done.
    pub(super) fn require_control(&self) -> Result<usize> {
        let is_control = |&action: &usize| {
            let label = self.actions.label(action).to_lowercase();
            let mut words = label.split([' ', '_', '-']);
            words.any(|word| {
                CONTROL_WORDS.split(' ').any(|it| it == word && (it != "0" || it == label))
            })
        };
        match (0..self.actions.count()).filter(is_control).collect::<Vec<_>>()[..] {
            [only] => Ok(only),
            _ => {
                let labels =
                    (0..self.actions.count().min(12)).map(|it| quote(&self.actions.label(it)));
                let message = format!(
                    "Set baseline to the action that leaves a row untreated, as in {{ action: 'none' }}. \
                     The log has {}.",
                    Vec::from_iter(labels).join(", ")
                );
                Err(Error::new(Code::BadParameter, message))
            }
        }
    }

    /// A row for each `(decision, offer)`, with the context's columns, any `others` of the
    /// contexts, and the offer's.
    pub(super) fn join(&self, pairs: &[(usize, usize)], others: &[&Column]) -> Table {
        let (rows, offers): (Vec<usize>, Vec<usize>) = pairs
            .iter()
            .map(|&(decision, offer)| (self.decisions[decision].row as usize, offer))
            .unzip();
        let contexts =
            self.context_columns().chain(others.iter().copied()).map(|column| column.take(&rows));
        let table = Table::new(
            contexts.chain(self.offer_columns.iter().map(|column| column.take(&offers))).collect(),
        );
        if self.source.is_some() { table.open_to_any_column() } else { table }
    }
}

/// A context's column may not pass for one of the action's.
pub(super) fn check_name(column: &Column) -> Result<()> {
    if !column.name.starts_with(ACTION_COLUMN) {
        return Ok(());
    }
    let message = format!(
        "Column {} starts with \"{ACTION_COLUMN}\", which is kept for the action itself. Rename it or leave it out.",
        quote(&column.name)
    );
    Err(Error::new(Code::BadValue, message).in_column(&column.name))
}

pub(super) fn check_size(offers: usize) -> Result<()> {
    if offers <= MAX_OFFERS {
        return Ok(());
    }
    let message = format!(
        "The log's rows times their actions is over the limit of {MAX_OFFERS}. Use fewer of either."
    );
    Err(Error::new(Code::TooLarge, message))
}
