//! A policy tree, in terms of the user's columns.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::labels::{is_exactly, is_like};
use crate::base::compact::CollectTree;
use crate::base::error::Result;
use crate::base::string_enum::string_enum;
use crate::model::{Encoder, Feature};
use crate::policy::{Estimate, Log};
use crate::table::{
    Cell, Column, Notation, Table, Values, is_missing_word, read_number, read_truth,
};

/// This and the nodes are stored by position, so any change to them needs a new version of the file.
/// @internal
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Question {
    Below {
        threshold: f32,
        missing_passes: bool,
    },
    Is(String),
    Missing(Among),
    /// As `Is`, in a column where case and spacing tell no labels apart.
    IsLike(String),
}

string_enum! {
    /// What a column holds decides what is missing from it: `None` is among numbers, but not among
    /// labels. Among flags, which are features of an event, 0 and false are missing too.
    pub enum Among {
        Labels = "labels",
        Numbers = "numbers",
        /// An event's feature that is there or not, which cannot be told from 1 or 0.
        Flags = "flags",
    }
}

/// The root is first, and children come after their parent. @internal
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[tsify(rename = "StoredNode")]
pub enum PolicyNode {
    Leaf { action: usize, share: f64, gain: Option<Estimate> },
    Split { column: String, question: Question, yes: usize, no: usize, share: f64 },
}

/// How a tree's columns were read, where that was not the usual way.
pub type Notations = BTreeMap<String, Notation>;

impl PolicyNode {
    pub(super) fn column(&self) -> Option<&String> {
        if let Self::Split { column, .. } = self { Some(column) } else { None }
    }
}

pub(crate) fn notations_for(nodes: &[PolicyNode], log: &Log) -> Notations {
    let is_asked = |column: &&Column| nodes.iter().any(|it| it.column() == Some(&column.name));
    let columns = log.context_columns().filter(|_| log.source.is_none()).filter(is_asked);
    let notations = columns.map(|it| (it.name.clone(), notation_of(it)));
    notations.filter(|it| it.1 != Notation::default()).collect_tree()
}

fn notation_of(column: &Column) -> Notation {
    let mut notation = column.full_notation();
    if let Values::Labels { levels, .. } = &column.values {
        let truths = Vec::from_iter(levels.iter().take(3).map(|it| read_truth(it)));
        notation.is_yes_no = matches!(truths[..], [Some(first), Some(second)] if first != second);
    }
    notation
}

impl Question {
    fn encoder(&self, column: &str, notation: &Notation) -> Encoder {
        let level = match self {
            Self::Is(level) | Self::IsLike(level) => Some(vec![level.clone()]),
            _ => None,
        };
        Encoder::new(Feature { notation: notation.clone(), ..Feature::new(column, level) })
    }

    fn passes(&self, encoded: f32) -> bool {
        match *self {
            Self::Below { threshold, missing_passes } => {
                if encoded.is_nan() {
                    missing_passes
                } else {
                    encoded < threshold
                }
            }
            Self::Is(_) | Self::IsLike(_) => !encoded.is_nan(),
            Self::Missing(Among::Flags) => encoded.is_nan() || encoded == 0.0,
            Self::Missing(_) => encoded.is_nan(),
        }
    }

    /// In an event, no word means missing.
    pub fn asks(
        &self,
        column: &str,
        notation: &Notation,
        cell: Cell,
        is_event: bool,
    ) -> Result<bool> {
        Ok(match (self, cell) {
            (Self::Missing(Among::Labels), Cell::Text(text)) => {
                !is_event && (is_missing_word(text) || notation.lists_as_missing(text))
            }
            (Self::Missing(Among::Labels), Cell::Number(number)) => {
                number.is_nan() || notation.missing_numbers().contains(&number)
            }
            (Self::Is(label), Cell::Text(text)) => is_exactly(text, label),
            // `NA` is a gap, and no spelling of sodium.
            (Self::IsLike(label), Cell::Text(text)) => {
                is_like(text, label, notation) && (!is_missing_word(text) || is_missing_word(label))
            }
            (Self::Is(label) | Self::IsLike(label), Cell::Number(number)) => {
                read_number(label) == Some(number)
                    || self.asks(column, notation, Cell::Text(&number.to_string()), is_event)?
            }
            _ => self.passes(self.encoder(column, notation).cell(cell)?),
        })
    }

    /// For each of some rows, whether it passes.
    fn asks_rows(
        &self,
        name: &str,
        notation: &Notation,
        table: &Table,
        rows: &[usize],
    ) -> Result<Vec<bool>> {
        let ask = |cell: Cell| self.asks(name, notation, cell, false);
        let column = table.position(name).map(|at| &table.columns()[at]);
        match (self, column, column.map(|it| &it.values)) {
            (
                Self::Is(_) | Self::IsLike(_),
                Some(column),
                Some(Values::Labels { codes, levels }),
            ) if column.variants.is_none() || !notation.is_case_sensitive => {
                let by_level: Vec<bool> =
                    levels.iter().map(|it| ask(Cell::Text(it))).collect::<Result<_>>()?;
                Ok(rows
                    .iter()
                    .map(|&row| by_level.get(codes[row] as usize) == Some(&true))
                    .collect())
            }
            (Self::Is(label) | Self::IsLike(label), Some(column), _)
                if read_truth(label).is_some() =>
            {
                rows.iter().map(|&row| ask(column.cell(row))).collect()
            }
            (Self::Missing(Among::Labels), Some(column), _) => {
                let is_listed = |row| match column.cell(row) {
                    Cell::Text(text) => notation.lists_as_missing(text),
                    Cell::Number(number) => notation.missing_numbers().contains(&number),
                    Cell::Missing => false,
                };
                Ok(rows.iter().map(|&row| column.is_blank(row) || is_listed(row)).collect())
            }
            _ => {
                let (binding, mut answers) =
                    (self.encoder(name, notation).bind(table)?, Vec::new());
                binding.read(table, rows.iter().copied(), |it| answers.push(self.passes(it)));
                Ok(answers)
            }
        }
    }
}

/// The leaf that each of some rows of a table reaches.
pub(crate) fn leaves(
    nodes: &[PolicyNode],
    notations: &Notations,
    table: &Table,
    rows: &[usize],
) -> Result<Vec<usize>> {
    let mut places = vec![0; rows.len()];
    for (id, node) in nodes.iter().enumerate() {
        if let PolicyNode::Split { column, question, yes, no, .. } = node {
            let notation = notations.get(column).cloned().unwrap_or_default();
            let answers =
                places.iter_mut().zip(question.asks_rows(column, &notation, table, rows)?);
            answers
                .filter(|(place, _)| **place == id)
                .for_each(|(place, passes)| *place = if passes { *yes } else { *no });
        }
    }
    Ok(places)
}
