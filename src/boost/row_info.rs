//! What some tasks know of each row besides its label and its weight.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::validation::pick;

/// Each list has an entry for every row, or is empty.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct RowInfo {
    /// Added to the row's margins.
    pub offsets: Vec<f32>,
    /// In survival, the latest time of the event, whose earliest is the label. It is infinite if the
    /// event has not come yet.
    pub uppers: Vec<f32>,
    /// In ranking, rows of one query have one number.
    pub queries: Vec<u32>,
    /// For the user's own functions: the row's index in its table.
    pub rows: Vec<u32>,
    /// The rows in the order in which the loss walks them, once it has sorted them.
    #[serde(skip)]
    pub(super) order: OnceLock<Vec<u32>>,
    /// The logarithms of each row's label and upper bound, once the loss has taken them.
    #[serde(skip)]
    pub(super) log_bounds: OnceLock<Vec<[f64; 2]>>,
}

impl RowInfo {
    pub fn offset(&self, row: usize) -> f32 {
        self.offsets.get(row).copied().unwrap_or(0.0)
    }

    /// Of some of the rows.
    pub fn of_rows(&self, positions: &[u32]) -> Self {
        let mut picked = Self::default();
        picked.add_rows(self, positions, 0);
        picked
    }

    /// Adds some rows of another table or fold, whose queries are other ones than these rows'.
    pub fn extend(&mut self, other: &Self, positions: &[u32]) {
        self.add_rows(other, positions, self.queries.iter().max().map_or(0, |last| last + 1));
    }

    fn add_rows(&mut self, other: &Self, positions: &[u32], first_query: u32) {
        fn add<T: Copy>(own: &mut Vec<T>, other: &[T], positions: &[u32]) {
            if !other.is_empty() {
                own.append(&mut pick(other, positions));
            }
        }
        let before = self.queries.len();
        add(&mut self.offsets, &other.offsets, positions);
        add(&mut self.uppers, &other.uppers, positions);
        add(&mut self.queries, &other.queries, positions);
        add(&mut self.rows, &other.rows, positions);
        self.queries[before..].iter_mut().for_each(|query| *query += first_query);
    }
}
