//! What a formula's operators and functions mean for numbers, dates and labels.

use super::builder::{Builder, Slot};
use crate::base::error::{Warning, WarningCode, closest, quote};
use crate::model::features::formula::Operator;
use crate::model::{DatePart, Encoder, Encoding, Feature};
use crate::table::{Cell, Column, DAY_MS, DateText, Values, is_missing_word, read_truth};

/// Each with the least and the most values that it takes.
const FUNCTIONS: [(&str, usize, usize); 14] = [
    ("abs", 1, 1),
    ("day", 1, 1),
    ("fill", 2, 2),
    ("floor", 1, 1),
    ("hour", 1, 1),
    ("if", 3, 3),
    ("ln", 1, 1),
    ("max", 2, 2),
    ("min", 2, 2),
    ("missing", 1, 1),
    ("month", 1, 1),
    ("round", 1, 2),
    ("sqrt", 1, 1),
    ("weekday", 1, 1),
];

/// A problem, as the end of a sentence.
type Outcome<T> = Result<T, String>;

#[derive(Clone)]
pub enum Value<'a> {
    Number(Slot),
    /// In whole milliseconds since 1970, so that differences are exact.
    Moment(Slot),
    /// A column of labels or of dates, whose use is still to be seen.
    Column(&'a Column),
    Text(String),
}

#[derive(Default)]
pub struct Compiler {
    pub builder: Builder,
    pub warnings: Vec<Warning>,
}

fn levels_of(column: &Column) -> &[String] {
    if let Values::Labels { levels, .. } = &column.values { levels } else { &[] }
}

fn is_yes_no(levels: &[String]) -> bool {
    levels.len() <= 2 && levels.iter().all(|it| read_truth(it).is_some())
}

impl Value<'_> {
    fn is_date(&self) -> bool {
        matches!(self, Self::Moment(_)) || matches!(self, Self::Column(it) if it.dates.is_some())
    }
}

impl Compiler {
    pub fn number(&mut self, value: &Value) -> Outcome<Slot> {
        match value {
            Value::Number(slot) => Ok(*slot),
            _ if value.is_date() => Err("a date is no number. Subtract another, or take its month, day, weekday or hour".into()),
            Value::Column(column) if is_yes_no(levels_of(column)) => {
                let yes = levels_of(column).iter().find(|it| read_truth(it) == Some(true));
                Ok(self.has_label(column, yes.map_or("yes", String::as_str)))
            }
            Value::Column(Column { name, .. }) => {
                Err(format!("{} holds labels and no numbers. Compare it with a label in quotes", quote(name)))
            }
            _ => Err("text in quotes can only be compared with labels or dates. Put a column's name in [brackets]".into()),
        }
    }

    fn moment(&mut self, value: &Value) -> Outcome<Slot> {
        match value {
            Value::Moment(slot) => Ok(*slot),
            Value::Column(column) if value.is_date() => {
                let days = self.date_part(column, DatePart::Time);
                Ok(self.milliseconds(days))
            }
            Value::Text(text) => match DateText::read(text.trim()).and_then(DateText::certain) {
                Some(moment) => Ok(self.builder.constant(moment)),
                None => Err(format!("{} is no date such as \"2024-01-31\"", quote(text))),
            },
            _ => Err("a date goes only with another, such as \"2024-01-31\" in quotes".into()),
        }
    }

    fn milliseconds(&mut self, days: Slot) -> Slot {
        let inexact = self.builder.with_constant(Operator::Multiply, days, DAY_MS);
        self.builder.nearest(inexact)
    }

    fn date_part(&mut self, column: &Column, part: DatePart) -> Slot {
        let order = column.dates.as_ref().and_then(|it| it.order);
        self.builder.operand(column, Encoding::Date(part, order))
    }

    /// The model keeps no other labels than it needs to read the column as the table did.
    fn label_code(&mut self, column: &Column, first: Option<&str>) -> Slot {
        let levels = levels_of(column);
        let is_needed =
            |it: &&String| Some(it.as_str()) != first && (is_missing_word(it) || is_yes_no(levels));
        let others = levels.iter().filter(is_needed).cloned();
        let mut kept: Vec<String> = first.map(str::to_owned).into_iter().chain(others).collect();
        if kept.is_empty() {
            kept.push("label".to_owned());
        }
        self.builder.operand(column, Encoding::Levels(kept))
    }

    fn has_label(&mut self, column: &Column, label: &str) -> Slot {
        let code = self.label_code(column, Some(label));
        self.builder.not(code)
    }

    fn equals_label(&mut self, column: &Column, text: &str) -> Slot {
        let levels = levels_of(column);
        let encoder = Encoder::new(Feature::like(column, Encoding::Levels(levels.to_vec())));
        let code = encoder.cell(Cell::Text(text)).ok().filter(|it| !it.is_nan());
        if code.is_none() {
            let close = closest(text, levels.iter().take(10_000).map(String::as_str));
            let hint = close.map(|it| format!(" Did you mean {}?", quote(it))).unwrap_or_default();
            let message = format!(
                "A formula looks for {} in column {}, where no row has it.{hint}",
                quote(text),
                quote(&column.name)
            );
            self.warnings
                .push(Warning::new(WarningCode::UnknownLabel, message).in_column(&column.name));
        }
        self.has_label(column, code.map_or(text, |it| &levels[it as usize]))
    }

    /// Two dates, or else two numbers.
    fn alike(&mut self, a: &Value, b: &Value) -> Outcome<[Slot; 2]> {
        let read = if a.is_date() || b.is_date() { Self::moment } else { Self::number };
        Ok([read(self, a)?, read(self, b)?])
    }

    fn equals(&mut self, a: &Value, b: &Value) -> Outcome<Slot> {
        for pair in [(a, b), (b, a)] {
            let (Value::Column(column @ Column { dates: None, .. }), other) = pair else {
                continue;
            };
            match other {
                Value::Text(text) if text.trim().is_empty() => {
                    return Err("an empty cell equals nothing. Use missing(column)".into());
                }
                Value::Text(text) => return Ok(self.equals_label(column, text)),
                Value::Number(slot) if let Some(number) = self.builder.as_constant(*slot) => {
                    return Ok(self.equals_label(column, &number.to_string()));
                }
                _ => {}
            }
        }
        let slots = self.alike(a, b)?;
        Ok(self.builder.step(Operator::Equal, &slots))
    }

    pub fn binary<'a>(&mut self, sign: &str, a: &Value, b: &Value) -> Outcome<Value<'a>> {
        let slot = match sign {
            "=" | "!=" => self.equals(a, b)?,
            "<" | ">=" | ">" | "<=" => {
                let [a, b] = self.alike(a, b)?;
                self.builder
                    .step(Operator::Less, &if matches!(sign, "<" | ">=") { [a, b] } else { [b, a] })
            }
            "+" | "-" if a.is_date() || b.is_date() => return self.with_dates(sign, a, b),
            _ => {
                let [a, b] = [self.number(a)?, self.number(b)?];
                match sign {
                    "+" => self.builder.step(Operator::Add, &[a, b]),
                    "-" => self.builder.step(Operator::Subtract, &[a, b]),
                    "*" => self.builder.step(Operator::Multiply, &[a, b]),
                    "/" => self.builder.step(Operator::Divide, &[a, b]),
                    "and" => self.builder.and(a, b),
                    "or" => self.builder.or(a, b),
                    _ => self.power(a, b)?,
                }
            }
        };
        Ok(Value::Number(if matches!(sign, "!=" | ">=" | "<=") {
            self.builder.not(slot)
        } else {
            slot
        }))
    }

    /// A number is so many days.
    fn with_dates<'a>(&mut self, sign: &str, a: &Value, b: &Value) -> Outcome<Value<'a>> {
        match (sign, a, b) {
            ("+", Value::Number(_), _) => self.with_dates(sign, b, a),
            (_, _, Value::Number(days)) => {
                let operator = if sign == "+" { Operator::Add } else { Operator::Subtract };
                let slots = [self.moment(a)?, self.milliseconds(*days)];
                Ok(Value::Moment(self.builder.step(operator, &slots)))
            }
            ("-", ..) => {
                let slots = self.alike(a, b)?;
                let between = self.builder.step(Operator::Subtract, &slots);
                Ok(Value::Number(self.builder.with_constant(Operator::Divide, between, DAY_MS)))
            }
            _ => Err("only a number of days can be added to a date".into()),
        }
    }

    fn power(&mut self, base: Slot, exponent: Slot) -> Outcome<Slot> {
        let is_allowed = |it: &f64| (2.0 * it).fract() == 0.0 && (0.5..=100.0).contains(&it.abs());
        let exponent = self.builder.as_constant(exponent).filter(is_allowed);
        let exponent =
            exponent.ok_or("a power is a whole or half number up to 100, such as 2, -1 or 0.5")?;
        let raised = if exponent.fract() == 0.0 {
            self.builder.power(base, exponent.abs() as u32)
        } else {
            let root = self.builder.step(Operator::Sqrt, &[base]);
            self.builder.power(root, (2.0 * exponent.abs()) as u32)
        };
        let one = self.builder.constant(1.0);
        Ok(if exponent < 0.0 {
            self.builder.step(Operator::Divide, &[one, raised])
        } else {
            raised
        })
    }

    pub fn call<'a>(&mut self, name: &str, values: &[Value]) -> Outcome<Value<'a>> {
        let name = name.to_ascii_lowercase();
        let Some(&(_, least, most)) = FUNCTIONS.iter().find(|it| it.0 == name) else {
            return Err(format!(
                "there is no such function. They are {}",
                FUNCTIONS.map(|it| it.0).join(", ")
            ));
        };
        if !(least..=most).contains(&values.len()) {
            let count =
                if least == most { least.to_string() } else { format!("{least} or {most}") };
            return Err(format!(
                "there must be {count} in the parentheses, between commas, and not {}",
                values.len()
            ));
        }
        let slot = match (name.as_str(), &values[0]) {
            ("month" | "day" | "weekday" | "hour", value) => {
                let Value::Column(column @ Column { dates: Some(_), .. }) = value else {
                    return Err("a column of dates must be in the parentheses".into());
                };
                let parts = [DatePart::Month, DatePart::Day, DatePart::Weekday, DatePart::Hour];
                let part =
                    parts.into_iter().find(|it| it.to_string() == name).unwrap_or(DatePart::Hour);
                let slot = self.date_part(column, part);
                self.builder.step(Operator::Floor, &[slot])
            }
            ("missing", value) => {
                let slot = match value {
                    _ if value.is_date() => self.moment(value)?,
                    Value::Column(column) => self.label_code(column, None),
                    _ => self.number(value)?,
                };
                self.builder.is_missing(slot)
            }
            ("min" | "max" | "fill" | "if", _) => return self.choose(&name, values),
            ("round", value) => {
                let digits = match values.get(1) {
                    Some(digits) => {
                        self.number(digits).ok().and_then(|it| self.builder.as_constant(it))
                    }
                    None => Some(0.0),
                };
                let digits = digits.filter(|it| it.fract() == 0.0 && (0.0..=10.0).contains(it));
                let digits = digits.ok_or("the decimals must be a whole number from 0 to 10")?;
                let slot = self.number(value)?;
                self.builder.round(slot, 10_u64.pow(digits as u32) as f64)
            }
            (_, value) => {
                let slot = self.number(value)?;
                match name.as_str() {
                    "abs" => self.builder.abs(slot),
                    "floor" => self.builder.step(Operator::Floor, &[slot]),
                    "sqrt" => self.builder.step(Operator::Sqrt, &[slot]),
                    _ => self.builder.step(Operator::Log, &[slot]),
                }
            }
        };
        Ok(Value::Number(slot))
    }

    /// The functions that give one of their last two values, which may be dates.
    fn choose<'a>(&mut self, name: &str, values: &[Value]) -> Outcome<Value<'a>> {
        let (first, second) = (&values[values.len() - 2], &values[values.len() - 1]);
        let [a, b] = self.alike(first, second)?;
        let slot = match name {
            "if" => {
                let test = self.number(&values[0])?;
                self.builder.step(Operator::If, &[test, a, b])
            }
            "fill" => self.builder.step(Operator::Fill, &[a, b]),
            _ => self.builder.extreme(a, b, name == "min"),
        };
        Ok(if first.is_date() || second.is_date() {
            Value::Moment(slot)
        } else {
            Value::Number(slot)
        })
    }
}
