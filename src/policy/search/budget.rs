//! The option `budget`, and how much of it a policy uses.

use serde::Serialize;
use tsify::Tsify;

use crate::base::error::{Result, Warning, WarningCode};
use crate::base::options::Given;
use crate::base::typescript;
use crate::policy::estimators::costs::Costs;
use crate::policy::estimators::propensities::Propensities;
use crate::policy::log::Log;

typescript! {
    "/** The most that a policy may do: treat a `share` of the rows, or spend a mean `cost` for each row. */
export type Budget =
    | { share: number }
    | {
        cost: number;
        /** With false, costs count only against the budget, and so need not be in the outcome's units. */
        net?: boolean | undefined;
    };"
}

#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub limit: f64,
    pub limits_cost: bool,
    pub is_net: bool,
}

/// How much of its budget the recommended policy uses, on the log's rows.
#[derive(Serialize, Tsify)]
pub struct BudgetUse {
    /// The action of the rows that are not treated.
    #[tsify(type = "ActionName")]
    pub baseline: String,
    /// The share of rows that get another.
    pub share: f64,
    /// The mean cost for each row.
    pub cost: f64,
}

impl Budget {
    pub(super) fn read(given: Given) -> Result<Self> {
        let expected = "{ share } from 0 to 1, or { cost } for each row, from 0 up";
        let fields: Vec<(String, Given)> = given.by_name(expected, Ok)?;
        let field = |name: &str| fields.iter().find(|it| it.0 == name).map(|it| it.1.value);
        let number = |name: &str| field(name).and_then(|it| it.as_f64()).filter(|&it| it >= 0.0);
        let net = field("net").and_then(|it| it.as_bool());
        match (number("share"), number("cost"), fields.len() - usize::from(net.is_some())) {
            (Some(limit @ ..=1.0), _, 1) if net.is_none() => {
                Ok(Self { limit, limits_cost: false, is_net: true })
            }
            (_, Some(limit), 1) => {
                Ok(Self { limit, limits_cost: true, is_net: net.unwrap_or(true) })
            }
            _ => Err(given.refuse(expected)),
        }
    }

    /// Of a policy's choices. The warning is for a budget that holds nothing back.
    pub fn measure(
        &self,
        log: &Log,
        costs: &Costs,
        baseline: usize,
        choices: &Propensities,
    ) -> (BudgetUse, Option<Warning>) {
        let rows = log.decisions.len();
        let mean = |term: &dyn Fn(usize) -> f64| {
            let offers = (0..rows).flat_map(|at| choices.of(log, at));
            offers.map(|(offer, chance)| chance * term(offer)).sum::<f64>() / rows as f64
        };
        let share = mean(&|offer| (log.offers[offer] as usize != baseline).into());
        let cost = mean(&|offer| costs.of_offer(log, offer));
        let dearest = |at| log.offers_of(at).map(|it| costs.of_offer(log, it)).fold(0.0, f64::max);
        let message = if !self.limits_cost {
            None
        } else if self.limit * rows as f64 > (0..rows).map(dearest).sum() {
            Some(
                "The budget covers the dearest action for every row. It is a mean for each row, so divide a total by the number of rows.",
            )
        } else if self.is_net && share == 0.0 && self.limit > 0.0 {
            Some(
                "No action is predicted to gain more than it costs. If costs are not in the outcome's units, set the budget's net to false.",
            )
        } else {
            None
        };
        let warning = message.map(|it| Warning::new(WarningCode::UnusedBudget, it));
        (BudgetUse { baseline: log.actions.label(baseline), share, cost }, warning)
    }
}
