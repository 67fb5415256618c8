//! A log as a snapshot holds it, and the checks that one passes on its way back.

use std::borrow::Cow;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::base::error::Warning;
use crate::model::Classes;
use crate::policy::{Decision, Groups, Log, Measure, Source};
use crate::table::{Column, Table};
use crate::vw::ParseOptions;

/// All of a log but its columns, its text and its users.
#[derive(Serialize, Deserialize)]
pub struct LogHead<'a> {
    measure: Measure,
    decisions: Cow<'a, [Decision]>,
    columns: Vec<usize>,
    actions: Classes,
    offers: Cow<'a, [u32]>,
    has_fixed_actions: bool,
    has_estimated_probabilities: bool,
    source: Option<(ParseOptions, Cow<'a, [usize]>)>,
    assumptions: Vec<String>,
    warnings: Vec<Warning>,
}

impl<'a> LogHead<'a> {
    pub fn of(log: &'a Log) -> Self {
        Self {
            measure: log.measure,
            decisions: (&log.decisions).into(),
            columns: log.columns.clone(),
            actions: log.actions.clone(),
            offers: (&log.offers).into(),
            has_fixed_actions: log.has_fixed_actions,
            has_estimated_probabilities: log.has_estimated_probabilities,
            source: log.source.as_ref().map(|it| (it.options.clone(), (&it.lines).into())),
            assumptions: log.assumptions.clone(),
            warnings: log.warnings.clone(),
        }
    }

    /// `None` if the parts make no log.
    pub fn assemble(
        self,
        contexts: Arc<Table>,
        offer_columns: Vec<Column>,
        bytes: Vec<u8>,
        groups: Option<Groups>,
    ) -> Option<Log> {
        let log = Log {
            measure: self.measure,
            decisions: self.decisions.into_owned(),
            contexts,
            columns: self.columns,
            actions: self.actions,
            offers: self.offers.into_owned(),
            offer_columns,
            has_fixed_actions: self.has_fixed_actions,
            has_estimated_probabilities: self.has_estimated_probabilities,
            source: self.source.map(|(options, lines)| Source {
                bytes,
                options,
                lines: lines.into_owned(),
            }),
            groups,
            assumptions: self.assumptions,
            warnings: self.warnings,
            predictions: Default::default(),
        };
        is_sound(&log).then_some(log)
    }
}

fn is_sound(log: &Log) -> bool {
    let (offers, actions) = (log.offers.len(), log.actions.count());
    let decision_is_sound = |(index, decision): (usize, &Decision)| {
        let own = log.offers_of(index);
        (decision.row as usize) < log.contexts.rows()
            && own.end <= offers
            && (!log.has_fixed_actions || own.len() == actions)
            && decision
                .named
                .iter()
                .chain([&decision.taken])
                .all(|&it| own.contains(&(it as usize)))
            && decision.outcome.is_finite()
            && decision.weight.is_finite()
            && decision.weight >= 0.0
            && decision.probability > 0.0
            && decision.probability <= 1.0
    };
    !log.decisions.is_empty()
        && log.decisions.iter().enumerate().all(decision_is_sound)
        && log.offers.iter().all(|&action| (action as usize) < actions)
        && log.columns.iter().all(|&column| column < log.contexts.columns().len())
        && log.offer_columns.iter().all(|column| column.len() == offers)
        && log.groups.as_ref().is_none_or(|groups| groups.is_sound(log))
        && log.source.as_ref().is_none_or(|source| source.lines.len() == log.decisions.len())
}

/// About how much memory a log takes, besides the table that it was made from.
pub fn log_bytes(log: &Log) -> usize {
    let own = |it: &Source| log.contexts.bytes() + it.bytes.len() + 4 * it.lines.len();
    size_of_val(log.decisions.as_slice())
        + 4 * log.offers.len()
        + log.groups.as_ref().map_or(0, |groups| 4 * groups.of_decision.len())
        + log.offer_columns.iter().map(Column::bytes).sum::<usize>()
        + log.source.as_ref().map_or(0, own)
}
