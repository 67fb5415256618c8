//! Reading a formula, by precedence climbing.

use std::collections::BTreeMap;

use super::builder::Slot;
use super::functions::{Compiler, Value};
use super::tokens::{Kind, Token, tokenize};
use crate::base::error::{Code, Error, Result, Warning, quote};
use crate::base::options::bad_parameter;
use crate::model::Encoding;
use crate::model::features::formula::Formula;
use crate::table::{Column, ColumnType, Table};

const MAX_DEPTH: usize = 100;
const MAX_STEPS: usize = 2000;
const NOT: u8 = 3;
const COMPARISON: u8 = 4;
const NEGATION: u8 = 7;

pub struct Parsed {
    pub formula: Formula,
    /// The columns that it rests on, also through other formulas.
    pub sources: Vec<String>,
    pub warnings: Vec<Warning>,
}

/// What a formula shares with those of the columns that it names, which become a part of it.
struct Context<'t> {
    table: &'t Table,
    compiler: Compiler,
    /// Each column that has been named, with the value of its formula if it has one.
    columns: BTreeMap<usize, Option<Slot>>,
    depth: usize,
}

struct Parser<'c, 't> {
    context: &'c mut Context<'t>,
    tokens: Vec<Token<'t>>,
    at: usize,
}

pub fn parse<'t>(text: &'t str, table: &'t Table) -> Result<Parsed> {
    let mut context =
        Context { table, compiler: Compiler::default(), columns: BTreeMap::new(), depth: 0 };
    let value = context.compile(text)?;
    let Context { compiler: Compiler { builder, warnings }, columns, .. } = context;
    let formula = builder.finish(text, value);
    if formula.operands.is_empty() {
        return Err(bad_parameter("It uses no column, and so is the same in every row."));
    }
    let sources = columns.keys().map(|&at| table.columns()[at].name.clone()).collect();
    Ok(Parsed { formula, sources, warnings })
}

fn precedence(sign: &str) -> Option<u8> {
    Some(match sign {
        "or" => 1,
        "and" => 2,
        "=" | "!=" | "<" | "<=" | ">" | ">=" => COMPARISON,
        "+" | "-" => 5,
        "*" | "/" => 6,
        "^" => 8,
        _ => return None,
    })
}

impl<'t> Context<'t> {
    fn compile(&mut self, text: &'t str) -> Result<Slot> {
        let mut parser = Parser { context: self, tokens: tokenize(text)?, at: 0 };
        let value = parser.expression(0)?;
        let last = &parser.tokens[parser.at];
        match last.kind {
            Kind::End => parser.context.compiler.number(&value).map_err(|it| last.refuse(&it)),
            Kind::Sign(",") => {
                Err(last.refuse("the formula should end. Decimals take a point, as in 1.5"))
            }
            Kind::Sign(")") => Err(last.refuse("a parenthesis closes that was never opened")),
            _ => Err(last.refuse("a sign such as + is missing")),
        }
    }

    /// Letter case may differ, where that leaves no doubt.
    fn find(&self, name: &str) -> Option<usize> {
        self.table.position(name).or_else(|| {
            let lower = name.to_lowercase();
            let columns = self.table.columns().iter().enumerate();
            let mut alike = columns.filter(|it| it.1.name.to_lowercase() == lower).map(|it| it.0);
            alike.next().filter(|_| alike.next().is_none())
        })
    }

    fn column(&mut self, position: usize) -> Result<Value<'t>> {
        let column: &'t Column = &self.table.columns()[position];
        let slot = match (self.columns.get(&position), self.table.formula(&column.name)) {
            (Some(&Some(slot)), _) => Some(slot),
            (_, Some(formula)) => Some(self.compile(&formula.text)?),
            _ if column.kind == ColumnType::Number => {
                Some(self.compiler.builder.operand(column, Encoding::Number))
            }
            _ => None,
        };
        self.columns.insert(position, slot);
        Ok(slot.map_or(Value::Column(column), Value::Number))
    }
}

impl<'t> Parser<'_, 't> {
    fn takes(&mut self, sign: &'static str) -> bool {
        let is_next = self.tokens[self.at].kind == Kind::Sign(sign);
        self.at += usize::from(is_next);
        is_next
    }

    fn close(&mut self) -> Result<()> {
        if self.takes(")") {
            Ok(())
        } else {
            Err(self.tokens[self.at].refuse("a closing parenthesis is missing"))
        }
    }

    /// It goes on while operators bind more tightly than `floor`.
    fn expression(&mut self, floor: u8) -> Result<Value<'t>> {
        self.context.depth += 1;
        if self.context.depth > MAX_DEPTH || self.context.compiler.builder.size() > MAX_STEPS {
            let message = format!(
                "With the formulas that it uses, it is over {MAX_DEPTH} levels deep or {MAX_STEPS} steps long."
            );
            return Err(Error::new(Code::TooLarge, message));
        }
        let (mut left, mut has_compared) = (self.operand()?, false);
        while let Kind::Sign(sign) = self.tokens[self.at].kind
            && let Some(level) = precedence(sign).filter(|&it| it > floor)
        {
            let place = self.at;
            if level == COMPARISON && std::mem::replace(&mut has_compared, true) {
                return Err(self.tokens[place]
                    .refuse("comparisons must be joined by and, as in 1 < x and x < 5"));
            }
            self.at += 1;
            let right = self.expression(level - u8::from(sign == "^"))?;
            left = self
                .context
                .compiler
                .binary(sign, &left, &right)
                .map_err(|it| self.tokens[place].refuse(&it))?;
        }
        self.context.depth -= 1;
        Ok(left)
    }

    fn operand(&mut self) -> Result<Value<'t>> {
        let (place, kind) = (self.at, self.tokens[self.at].kind.clone());
        self.at += usize::from(kind != Kind::End);
        let found = match kind {
            Kind::Number(number) => {
                Ok(Value::Number(self.context.compiler.builder.constant(number)))
            }
            Kind::Text(text) => Ok(Value::Text(text)),
            Kind::Sign("(") => {
                let inner = self.expression(0)?;
                return self.close().map(|()| inner);
            }
            Kind::Sign(sign @ ("-" | "+" | "not")) => {
                let inner = self.expression(if sign == "not" { NOT } else { NEGATION })?;
                let compiler = &mut self.context.compiler;
                compiler.number(&inner).map(|slot| {
                    Value::Number(match sign {
                        "-" => compiler.builder.negated(slot),
                        "not" => compiler.builder.not(slot),
                        _ => slot,
                    })
                })
            }
            Kind::Name(name) if self.takes("(") => {
                let mut values = vec![self.expression(0)?];
                while self.takes(",") {
                    values.push(self.expression(0)?);
                }
                self.close()?;
                self.context.compiler.call(&name, &values)
            }
            Kind::Name(name) | Kind::Column(name) => return self.named(&name, place),
            _ => Err("a column or a number is missing".to_owned()),
        };
        found.map_err(|it| self.tokens[place].refuse(&it))
    }

    fn named(&mut self, name: &str, place: usize) -> Result<Value<'t>> {
        if let Some(position) = self.context.find(name) {
            return self.context.column(position);
        }
        if let Some(truth) = ["false", "true"].iter().position(|it| it.eq_ignore_ascii_case(name)) {
            return Ok(Value::Number(self.context.compiler.builder.constant(truth as f64)));
        }
        let table = self.context.table;
        let starts = |it: &&Column| {
            it.name
                .strip_prefix(name)
                .is_some_and(|rest| !rest.starts_with(|it: char| it.is_alphanumeric() || it == '_'))
        };
        let hint = match table.columns().iter().find(starts) {
            Some(longer) => {
                format!("Put a name with spaces or signs in brackets: [{}].", longer.name)
            }
            None => format!("{} A label goes in quotes.", table.hint(name)),
        };
        let message = format!(
            "There is no column {} (character {}). {hint}",
            quote(name),
            self.tokens[place].place
        );
        Err(Error::new(Code::UnknownColumn, message).in_column(name))
    }
}
