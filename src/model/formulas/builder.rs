//! Putting a formula together from the few operators that every export knows.

use crate::model::features::formula::{Formula, Operator};
use crate::model::{Encoding, Feature};
use crate::table::Column;

/// Where a value is, before it is known how many of each kind there are.
#[derive(Clone, Copy, PartialEq)]
pub enum Slot {
    Operand(usize),
    Constant(usize),
    Step(usize),
}

#[derive(Default)]
pub struct Builder {
    operands: Vec<Feature>,
    constants: Vec<f64>,
    steps: Vec<(Operator, [Slot; 3])>,
}

/// What is there already is used again.
fn place_of<T: PartialEq>(list: &mut Vec<T>, item: T) -> usize {
    list.iter().position(|it| *it == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}

impl Builder {
    pub fn operand(&mut self, column: &Column, encoding: Encoding) -> Slot {
        let has_unseen_code = matches!(encoding, Encoding::Levels(_));
        let feature = Feature { offset: 0.0, has_unseen_code, ..Feature::like(column, encoding) };
        Slot::Operand(place_of(&mut self.operands, feature))
    }

    pub fn constant(&mut self, number: f64) -> Slot {
        Slot::Constant(place_of(&mut self.constants, number))
    }

    pub fn as_constant(&self, slot: Slot) -> Option<f64> {
        if let Slot::Constant(at) = slot { Some(self.constants[at]) } else { None }
    }

    pub fn step(&mut self, operator: Operator, slots: &[Slot]) -> Slot {
        let slots = [0, 1, 2].map(|at| slots[at.min(slots.len() - 1)]);
        Slot::Step(place_of(&mut self.steps, (operator, slots)))
    }

    pub fn with_constant(&mut self, operator: Operator, slot: Slot, number: f64) -> Slot {
        let number = self.constant(number);
        self.step(operator, &[slot, number])
    }

    pub fn size(&self) -> usize {
        self.operands.len() + self.steps.len()
    }

    pub fn negated(&mut self, slot: Slot) -> Slot {
        match self.as_constant(slot) {
            Some(number) => self.constant(0.0 - number),
            None => self.with_constant(Operator::Multiply, slot, -1.0),
        }
    }

    pub fn not(&mut self, slot: Slot) -> Slot {
        self.with_constant(Operator::Equal, slot, 0.0)
    }

    /// As in SQL, one side that is false settles it, even if the other is missing.
    pub fn and(&mut self, a: Slot, b: Slot) -> Slot {
        let [a, b] = [a, b].map(|it| self.not(it));
        let [known_a, known_b] = [a, b].map(|it| self.with_constant(Operator::Fill, it, 0.0));
        let (fails, no) = (self.step(Operator::Add, &[known_a, known_b]), self.constant(0.0));
        let both = self.step(Operator::Equal, &[a, b]);
        self.step(Operator::If, &[fails, no, both])
    }

    pub fn or(&mut self, a: Slot, b: Slot) -> Slot {
        let [a, b] = [a, b].map(|it| self.not(it));
        let neither = self.and(a, b);
        self.not(neither)
    }

    pub fn is_missing(&mut self, slot: Slot) -> Slot {
        let zero = self.with_constant(Operator::Multiply, slot, 0.0);
        self.with_constant(Operator::Fill, zero, 1.0)
    }

    /// `a` where it is below `b`, and otherwise `b`; or the other way round.
    pub fn extreme(&mut self, a: Slot, b: Slot, is_least: bool) -> Slot {
        let is_below = self.step(Operator::Less, &[a, b]);
        self.step(Operator::If, &if is_least { [is_below, a, b] } else { [is_below, b, a] })
    }

    pub fn abs(&mut self, slot: Slot) -> Slot {
        let negated = self.negated(slot);
        self.extreme(slot, negated, false)
    }

    /// A half goes up.
    pub fn nearest(&mut self, slot: Slot) -> Slot {
        let raised = self.with_constant(Operator::Add, slot, 0.5);
        self.step(Operator::Floor, &[raised])
    }

    /// A half goes away from zero, as in a spreadsheet.
    pub fn round(&mut self, slot: Slot, scale: f64) -> Slot {
        let size = self.abs(slot);
        let scaled = self.with_constant(Operator::Multiply, size, scale);
        let whole = self.nearest(scaled);
        let size = self.with_constant(Operator::Divide, whole, scale);
        let (is_negative, negated) =
            (self.with_constant(Operator::Less, slot, 0.0), self.negated(size));
        self.step(Operator::If, &[is_negative, negated, size])
    }

    /// By squaring, since products come out alike everywhere and a library's powers do not.
    pub fn power(&mut self, base: Slot, exponent: u32) -> Slot {
        if exponent == 1 {
            return base;
        }
        let half = self.power(base, exponent / 2);
        let square = self.step(Operator::Multiply, &[half, half]);
        if exponent.is_multiple_of(2) {
            square
        } else {
            self.step(Operator::Multiply, &[square, base])
        }
    }

    pub fn finish(mut self, text: &str, value: Slot) -> Formula {
        if value != Slot::Step(self.steps.len().wrapping_sub(1)) {
            self.steps.push((Operator::Fill, [value; 3]));
        }
        let Self { operands, constants, steps } = self;
        let index = |slot| match slot {
            Slot::Operand(at) => at,
            Slot::Constant(at) => operands.len() + at,
            Slot::Step(at) => operands.len() + constants.len() + at,
        };
        let steps =
            steps.into_iter().map(|(it, [a, b, c])| (it, index(a), index(b), index(c))).collect();
        Formula { text: text.to_owned(), operands, constants, steps }
    }
}
