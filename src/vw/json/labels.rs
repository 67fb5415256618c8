//! Labels in JSON. Their fields come in any order, so they are applied when the example ends.

use super::Reader;
use crate::base::error::{Code, Error, Result};
use crate::vw::context::Quoted;
use crate::vw::label_text::{
    check_weight, clamp_probability, known, read_label, warn_if_unobserved,
};
use crate::vw::number::whole;
use crate::vw::{Cost, LabelKind};

#[derive(Clone, Copy)]
pub(super) enum Field {
    Label,
    Weight,
    Initial,
    Action,
    Cost,
    Probability,
    Index,
}

impl Field {
    const ALL: [Field; 7] = {
        use Field::*;
        [Label, Weight, Initial, Action, Cost, Probability, Index]
    };

    pub fn name(self) -> &'static str {
        ["label", "weight", "initial", "action", "cost", "probability", "index"][self as usize]
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct LabelFields {
    pub value: Option<f64>,
    weight: Option<f64>,
    initial: Option<f64>,
    action: Option<f64>,
    cost: Option<f64>,
    probability: Option<f64>,
    index: Option<f64>,
}

impl LabelFields {
    pub fn set(&mut self, field: Field, number: f64) {
        *match field {
            Field::Label => &mut self.value,
            Field::Weight => &mut self.weight,
            Field::Initial => &mut self.initial,
            Field::Action => &mut self.action,
            Field::Cost => &mut self.cost,
            Field::Probability => &mut self.probability,
            Field::Index => &mut self.index,
        } = Some(number);
    }
}

impl Reader<'_, '_> {
    pub fn field_named(&self, name: &str, key: &str) -> Result<Field> {
        let field = Field::ALL.into_iter().find(|field| name.eq_ignore_ascii_case(field.name()));
        field.ok_or_else(|| {
            let key = Quoted(key);
            let problem = format_args!(
                "{key} is no part of a label. The parts are Label, Weight and Initial, or Action, \
                 Cost and Probability."
            );
            self.context.error(Code::BadLabel, problem)
        })
    }

    pub fn read_label_text(&mut self, text: &str) -> Result<()> {
        read_label(text, &mut self.event.examples_mut()[self.current.index].label, self.context)
    }

    pub fn finish_label(&mut self) -> Result<()> {
        self.fill_in_cost();
        let fields = self.current.label;
        if fields.value.or(fields.weight).or(fields.initial).is_some() {
            self.finish_value(fields)?;
        }
        if fields.action.or(fields.cost).or(fields.probability).is_some() {
            self.finish_cost(fields)?;
        }
        if self.current.index == 0 && self.has_actions && self.example().label.has_outcome() {
            self.move_label_to_action(fields.index)?;
        }
        Ok(())
    }

    fn fill_in_cost(&mut self) {
        let Some(cost) = self.context.options.missing_cost else { return };
        let is_labelled = || self.event.examples().iter().any(|it| it.label.has_outcome());
        let fields = &mut self.current.label;
        if fields.cost.is_some() {
            return;
        }
        if self.current.index == 0 && self.record.first_action.is_some() && !is_labelled() {
            fields.probability = fields.probability.or(self.record.first_probability);
            fields.action = fields.action.or(self.record.first_action);
            fields.index = fields.index.or(fields.action.map(|action| action - 1.0));
        }
        fields.cost = fields.probability.map(|_| cost.into());
    }

    fn finish_value(&mut self, fields: LabelFields) -> Result<()> {
        let value = self.narrow(fields.value, Field::Label)?;
        let weight = self.narrow(fields.weight, Field::Weight)?.unwrap_or(1.0);
        let weight = check_weight(weight, self.context)?;
        let initial = self.narrow(fields.initial, Field::Initial)?.unwrap_or(0.0);
        match self.context.options.label {
            LabelKind::Simple => self.example().label.value = value.and_then(known),
            LabelKind::Multiclass => {
                self.example().label.choice = self.count(fields.value, "class")?
            }
            _ => return Err(self.wrong_kind("a value or a weight")),
        }
        let label = &mut self.example().label;
        (label.weight, label.initial) = (weight, initial);
        Ok(())
    }

    fn finish_cost(&mut self, fields: LabelFields) -> Result<()> {
        if self.context.options.label != LabelKind::Bandit {
            return Err(self.wrong_kind("an action, a cost or a probability"));
        }
        let action = self.count(fields.action, "action")?.unwrap_or(0);
        let cost = self.narrow(fields.cost, Field::Cost)?.and_then(known);
        let probability = self.narrow(fields.probability, Field::Probability)?.unwrap_or(0.0);
        let probability = clamp_probability(probability, self.context)?;
        if cost.is_some() || !self.has_actions {
            let label = &mut self.event.examples_mut()[self.current.index].label;
            label.costs.push(Cost { action, cost, probability });
            warn_if_unobserved(label, self.context);
        }
        Ok(())
    }

    fn move_label_to_action(&mut self, index: Option<f64>) -> Result<()> {
        let index = self.count(index, "index")?;
        let (shared, actions) = self.event.examples_mut().split_at_mut(1);
        let count = actions.len();
        let Some(action) = index.and_then(|index| actions.get_mut(index as usize)) else {
            let problem = format_args!(
                "\"_labelIndex\" must say which of the {count} actions was chosen, counting from 0."
            );
            return Err(self.context.error(Code::BadLabel, problem));
        };
        action.label.costs.append(&mut shared[0].label.costs);
        Ok(())
    }

    fn narrow(&self, number: Option<f64>, field: Field) -> Result<Option<f32>> {
        let number = number.map(|number| number as f32);
        if number.is_none_or(f32::is_finite) {
            return Ok(number);
        }
        let problem = format_args!("the label's {} is beyond 3.4e38.", field.name());
        Err(self.context.error(Code::BadLabel, problem))
    }

    fn count(&self, number: Option<f64>, name: &str) -> Result<Option<u32>> {
        let Some(number) = number else { return Ok(None) };
        whole(number).map(Some).ok_or_else(|| {
            let problem = format_args!("the label's {name} must be a whole number from 0 up.");
            self.context.error(Code::BadLabel, problem)
        })
    }

    fn wrong_kind(&self, found: &str) -> Error {
        let kind = self.context.options.label;
        let problem = format_args!(
            "the label has {found}, but this learner reads {kind} labels. Choose a learner that \
             suits the log."
        );
        self.context.error(Code::WrongFormat, problem)
    }
}
