//! What it means that a decision has no outcome. Only the user can know, so it is asked.

use crate::base::error::{Code, Error};
use crate::base::options::Given;

/// Up to this share of decisions, or this many, are taken for outcomes that were lost.
const MAX_LOST_SHARE: f64 = 0.05;
const MAX_LOST_COUNT: usize = 2;

/// The `missingOutcome` option.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum MissingOutcome {
    #[default]
    Unstated,
    Unknown,
    Is(f32),
}

impl MissingOutcome {
    pub fn read(given: Given) -> Result<Self, Error> {
        match given.value == "unknown" {
            true => Ok(Self::Unknown),
            false => {
                Ok(Self::Is(given.number("a number, such as 0, or 'unknown'", |_| true)? as f32))
            }
        }
    }

    pub fn number(self) -> Option<f32> {
        if let Self::Is(number) = self { Some(number) } else { None }
    }

    pub fn are_many(lacking: usize, total: usize) -> bool {
        lacking > MAX_LOST_COUNT && lacking as f64 > MAX_LOST_SHARE * total as f64
    }

    /// `finding` is a sentence that says how many lack an outcome, and where.
    pub fn question(finding: &str) -> Error {
        let message = format!(
            "{finding} If that means 0, as where only clicks or purchases are recorded, leaving \
             them out would favour the wrong action."
        );
        let advice = "Set missingOutcome to 0, or to 'unknown' to leave them out.";
        Error::new(Code::AmbiguousInput, message).advising("missingOutcome", advice)
    }

    /// For an event that still has no cost, though a number was given for such events.
    pub fn unfillable() -> Error {
        let message = "the event has no cost, and does not say which action was taken with what \
            probability, so no cost can be filled in. Log those for every decision. To leave such \
            events out, set missingOutcome to 'unknown'.";
        Error::new(Code::BadLabel, message)
    }
}
