//! A column that is worked out from others, by a formula that the user wrote.

use serde::{Deserialize, Serialize};

use super::Feature;
use crate::base::string_enum::string_enum;

string_enum! {
    /// All that a formula comes down to, and so all that an export must know. @internal
    pub enum Operator {
        Add = "+",
        Subtract = "-",
        Multiply = "*",
        Divide = "/",
        /// Comparisons give 1 or 0.
        Less = "<",
        Equal = "=",
        /// The second unless the first is 0, and then the third.
        If = "if",
        /// The first, or the second where that is missing.
        Fill = "fill",
        Floor = "floor",
        Sqrt = "sqrt",
        Log = "log",
    }
}

/// An operator and the slots that it reads. One that needs fewer than three repeats its last.
pub type Step = (Operator, usize, usize, usize);

/// Its slots are the operands, the constants and each step's result. The last is its value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Formula {
    /// As the user wrote it.
    pub text: String,
    /// A number, one part of a date, or a category in which only the first level has the code 0.
    pub operands: Vec<Feature>,
    pub constants: Vec<f64>,
    pub steps: Vec<Step>,
}

impl Formula {
    /// For a row whose operands are in `slots`. NaN is missing, as is whatever a float cannot hold.
    pub fn value(&self, slots: &mut Vec<f64>) -> f64 {
        slots.extend_from_slice(&self.constants);
        for &(operator, a, b, c) in &self.steps {
            let (a, b, c) = (slots[a], slots[b], slots[c]);
            let value = match operator {
                Operator::Fill if a.is_nan() => b,
                Operator::Fill => a,
                _ if a.is_nan() => a,
                Operator::If if a == 0.0 => c,
                Operator::If => b,
                _ if b.is_nan() => b,
                Operator::Add => a + b,
                Operator::Subtract => a - b,
                Operator::Multiply => a * b,
                Operator::Divide => a / b,
                Operator::Less => f64::from(a < b),
                Operator::Equal => f64::from(a == b),
                Operator::Floor => a.floor(),
                Operator::Sqrt => a.sqrt(),
                Operator::Log => libm::log(a),
            };
            slots.push(if value.abs() < 3.4e38 { value + 0.0 } else { f64::NAN });
        }
        slots[slots.len() - 1]
    }

    pub fn is_valid(&self) -> bool {
        let first = self.operands.len() + self.constants.len();
        let reads_earlier =
            |(at, step): (usize, &Step)| step.1.max(step.2).max(step.3) < first + at;
        !self.operands.is_empty()
            && self.operands.iter().all(|it| it.formula.is_none() && !it.is_words())
            && self.steps.iter().enumerate().all(reads_earlier)
    }
}
