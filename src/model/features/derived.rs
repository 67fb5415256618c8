//! A feature that is worked out from two others.

use serde::{Deserialize, Serialize};

use super::{Encoding, Feature};
use crate::base::string_enum::string_enum;

string_enum! {
    /// How a derived feature combines two others. A product is of their distances from a centre.
    pub enum Operation {
        Sum = "+",
        Difference = "-",
        Product = "*",
        Ratio = "/",
    }
}

/// The operation, its two features, and what is first subtracted from each.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Derived(pub Operation, pub usize, pub usize, pub f32, pub f32);

impl Derived {
    pub fn operands(self) -> [usize; 2] {
        [self.1, self.2]
    }

    /// It is missing where an operand is, and where it would be infinite.
    #[inline]
    pub fn of(self, left: f32, right: f32) -> f32 {
        let (left, right) = (left - self.3, right - self.4);
        let value = match self.0 {
            Operation::Sum => left + right,
            Operation::Difference => left - right,
            Operation::Product => left * right,
            Operation::Ratio => left / right,
        };
        if value.is_finite() { value } else { f32::NAN }
    }

    /// `None` unless both operands are numbers or parts of dates among `features`.
    pub fn feature(self, features: &[Feature]) -> Option<Feature> {
        let operand = |at: usize| features.get(at).filter(|it| it.is_measured());
        let (left, right) = (operand(self.1)?, operand(self.2)?);
        let name = format!("{} {} {}", left.label(), self.0, right.label());
        let is_complete = left.is_complete && right.is_complete && self.0 != Operation::Ratio;
        Some(Feature { is_complete, ..Feature::encoded(&name, Encoding::Derived(self)) })
    }
}
