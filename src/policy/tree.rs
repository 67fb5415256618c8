//! A policy tree, in terms of the user's columns.

use serde::{Deserialize, Serialize};

use super::Estimate;
use super::labels::{fold, is_exactly};
use crate::boost::{Encoder, Feature};
use crate::error::Result;
use crate::table::{Cell, Table, Values, is_missing_word, read_boolean};

/// This and the nodes are stored by position, so any change to them needs a new version of the file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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

/// What a column holds decides what is missing from it: `None` is among numbers, but not among labels.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Among {
    Labels,
    Numbers,
    /// An event's feature that is there or not, which cannot be told from 1 or 0.
    Flags,
}

/// The root is first, and children come after their parent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum PolicyNode {
    Leaf { action: usize, share: f64, gain: Option<Estimate> },
    Split { column: String, question: Question, yes: usize, no: usize, share: f64 },
}

impl Question {
    fn encoder(&self, column: &str) -> Encoder {
        let level = match self {
            Self::Is(level) | Self::IsLike(level) => Some(vec![level.clone()]),
            _ => None,
        };
        Encoder::new(Feature::new(column, level))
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
    pub fn asks(&self, column: &str, cell: Cell, is_event: bool) -> Result<bool> {
        Ok(match (self, cell) {
            (Self::Missing(Among::Labels), Cell::Text(text)) => !is_event && is_missing_word(text),
            (Self::Missing(Among::Labels), Cell::Number(number)) => number.is_nan(),
            (Self::Is(label), Cell::Text(text)) => is_exactly(text, label),
            (Self::Is(label), Cell::Number(number)) if is_exactly(&number.to_string(), label) => {
                true
            }
            (Self::IsLike(label), Cell::Text(text)) if fold(text) == fold(label) => true,
            (Self::IsLike(label), Cell::Number(number))
                if fold(&number.to_string()) == fold(label) =>
            {
                true
            }
            _ => self.passes(self.encoder(column).cell(cell)?),
        })
    }

    /// For each of some rows, whether it passes.
    fn asks_rows(&self, column: &str, table: &Table, rows: &[usize]) -> Result<Vec<bool>> {
        let values = table.position(column).map(|at| &table.columns()[at].values);
        if let (Self::Is(_) | Self::IsLike(_), Some(Values::Labels { codes, levels })) =
            (self, values)
        {
            let ask = |level: &String| self.asks(column, Cell::Text(level), false);
            let by_level: Vec<bool> = levels.iter().map(ask).collect::<Result<_>>()?;
            return Ok(rows
                .iter()
                .map(|&row| by_level.get(codes[row] as usize) == Some(&true))
                .collect());
        }
        let mut answers = Vec::with_capacity(rows.len());
        if let (Self::Is(label) | Self::IsLike(label), Some(at)) = (self, table.position(column))
            && read_boolean(label).is_some()
        {
            let ask = |&row: &usize| self.asks(column, table.columns()[at].cell(row), false);
            return rows.iter().map(ask).collect();
        }
        match table.position(column).filter(|_| *self == Self::Missing(Among::Labels)) {
            Some(at) => answers.extend(rows.iter().map(|&row| table.columns()[at].is_blank(row))),
            None => {
                self.encoder(column).bind(table)?.read(table, rows.iter().copied(), |encoded| {
                    answers.push(self.passes(encoded));
                })
            }
        }
        Ok(answers)
    }
}

/// The leaf that each of some rows of a table reaches.
pub(super) fn leaves(nodes: &[PolicyNode], table: &Table, rows: &[usize]) -> Result<Vec<usize>> {
    let mut places = vec![0; rows.len()];
    for (id, node) in nodes.iter().enumerate() {
        if let PolicyNode::Split { column, question, yes, no, .. } = node {
            let answers = places.iter_mut().zip(question.asks_rows(column, table, rows)?);
            answers
                .filter(|(place, _)| **place == id)
                .for_each(|(place, passes)| *place = if passes { *yes } else { *no });
        }
    }
    Ok(places)
}
