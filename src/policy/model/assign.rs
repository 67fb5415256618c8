//! A policy's choice for every row of a table.

use std::sync::Arc;

use super::Policy;
use crate::base::error::Result;
use crate::base::options::{Cancellable, Given, bad_parameter, options};
use crate::base::random::{Draws, Purpose};
use crate::base::task::Pace;
use crate::policy::log::{ACTION_COLUMN, Log};
use crate::policy::search::best_of;
use crate::table::Table;

options! {
    /// For `ws.assign`.
    pub struct AssignOptions("assign") {
        ..control: Cancellable,
        /// Decides who is treated among rows that look alike, where a budget covers only some.
        seed: i64 = Given::seed,
    }
}

/// Each row's position among the policy's actions.
pub async fn assign(
    policy: Policy,
    table: Arc<Table>,
    options: AssignOptions,
    pace: Pace,
) -> Result<Vec<u32>> {
    let Some(actions) = policy.actions.clone().filter(|_| policy.event_columns.is_none()) else {
        return Err(bad_parameter(
            "This policy was found on events, and not on a table. Call its choose for each event.",
        ));
    };
    let names = policy.columns().into_iter().filter(|name| name != ACTION_COLUMN);
    let columns = names.filter_map(|name| table.position(&name)).collect();
    let rows = Vec::from_iter(0..table.rows());
    let log = Log::of_rows(&table, &rows, columns, actions, policy.measure)?;
    let chances = policy.probabilities(&log, &pace.stage("comparing", 0.0, 1.0)).await?;
    let draws = Draws::new(options.seed, Purpose::Ties, 0);
    let draw = |row: usize| {
        let mut left = draws.uniform(row);
        let is_drawn = |(_, chance): (usize, f64)| {
            left -= chance;
            left < 0.0
        };
        let likeliest = || best_of(chances.of(&log, row).map(|it| it.1)).1;
        chances.of(&log, row).position(is_drawn).unwrap_or_else(likeliest) as u32
    };
    Ok(rows.into_iter().map(draw).collect())
}
