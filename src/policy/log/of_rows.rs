//! Rows that await a decision, in the shape of a log, so that a policy can be asked about them.

use std::sync::Arc;

use super::{ACTION_COLUMN, Decision, Log, Measure, check_size};
use crate::base::error::Result;
use crate::model::Classes;
use crate::table::{Column, Table};

impl Log {
    /// Each of some rows of a table offers every action, and has so far taken the first.
    pub(crate) fn of_rows(
        table: &Arc<Table>,
        rows: &[usize],
        columns: Vec<usize>,
        actions: Classes,
        measure: Measure,
    ) -> Result<Self> {
        let count = actions.count();
        check_size(rows.len().saturating_mul(count))?;
        let decision = |(index, &row): (usize, &usize)| Decision {
            row: row as u32,
            first_offer: (index * count) as u32,
            taken: (index * count) as u32,
            named: None,
            outcome: 0.0,
            probability: 1.0,
            weight: 1.0,
        };
        let offers: Vec<u32> = (0..count as u32).cycle().take(rows.len() * count).collect();
        let labels = (0..count).map(|action| actions.label(action)).collect();
        Ok(Self {
            measure,
            decisions: rows.iter().enumerate().map(decision).collect(),
            contexts: Arc::clone(table),
            columns,
            offer_columns: vec![Column::of_labels(ACTION_COLUMN, offers.clone(), labels)],
            actions,
            offers,
            has_fixed_actions: true,
            has_estimated_probabilities: false,
            source: None,
            groups: None,
            assumptions: Vec::new(),
            warnings: Vec::new(),
            predictions: Default::default(),
        })
    }
}
