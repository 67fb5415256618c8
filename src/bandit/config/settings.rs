//! A learner's settings. VW's option string and an options object are both read into these.

use super::keys::{CUBIC, INTERACTIONS, QUADRATIC};
use crate::base::error::{Result, quote};
use crate::base::math::{parse_float, parse_single};
use crate::base::options::{Given, bad_parameter};
use crate::base::string_enum::StringEnum;

/// The values that a setting takes. Ranges include their ends.
#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Flag,
    Number(f32, f32),
    Whole(u64, u64),
    Choice(&'static [&'static str]),
    Text,
}

pub const FINITE: Kind = Kind::Number(f32::MIN, f32::MAX);
pub const NON_NEGATIVE: Kind = Kind::Number(0.0, f32::MAX);
pub const SHARE: Kind = Kind::Number(0.0, 1.0);

/// The definition of one setting.
#[derive(Debug)]
pub struct Key {
    /// VW's long name, without its dashes.
    pub name: &'static str,
    pub kind: Kind,
    /// The member of an options object that gives its value, if one does.
    pub option: Option<&'static str>,
}

#[derive(Clone, Copy, Debug)]
enum Value {
    Flag,
    Number(f32),
    Whole(u64),
    Text,
}

#[derive(Clone, Debug)]
pub struct Setting {
    pub key: &'static Key,
    /// `None` if the key does not take it. That is an error only if a learner uses the setting.
    value: Option<Value>,
    /// How `learner.options` and saved files write the value.
    pub spelling: String,
}

/// In the order in which they were given. Where a key takes one value, the last counts.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub(super) list: Vec<Setting>,
    /// Whether the user wrote an options object, and so knows them by its names.
    pub(super) is_from_object: bool,
}

impl PartialEq for Key {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Key {
    pub const fn new(name: &'static str, kind: Kind) -> Self {
        Self { name, kind, option: None }
    }

    pub const fn option(self, option: &'static str) -> Self {
        Self { option: Some(option), ..self }
    }

    /// Reads a number of an options object, which must be one that the key takes.
    pub fn read(&self, given: Given) -> Result<f64> {
        let text = given.text();
        let number = self.parse(&text).and_then(|_| parse_float(&text));
        number.ok_or_else(|| given.refuse(&self.expected()))
    }

    fn parse(&self, text: &str) -> Option<Value> {
        match self.kind {
            Kind::Flag => Some(Value::Flag),
            Kind::Number(min, max) => {
                parse_single(text).filter(|x| (min..=max).contains(x)).map(Value::Number)
            }
            Kind::Whole(min, max) => {
                text.parse().ok().filter(|x| (min..=max).contains(x)).map(Value::Whole)
            }
            Kind::Choice(names) => names.contains(&text).then_some(Value::Text),
            Kind::Text => Some(Value::Text),
        }
    }

    fn expected(&self) -> String {
        match self.kind {
            Kind::Number(f32::MIN, _) => "a finite number".to_owned(),
            Kind::Number(min, f32::MAX) => format!("a number from {min} up"),
            Kind::Number(min, max) => format!("a number from {min} to {max}"),
            Kind::Whole(min, max) => format!("a whole number from {min} to {max}"),
            Kind::Choice(names) => names.join(" or "),
            Kind::Flag | Kind::Text => unreachable!("it takes any text"),
        }
    }

    pub fn refuse<T>(&self, expected: &str, text: &str) -> Result<T> {
        Err(bad_parameter(format!("--{} must be {expected}, not {}.", self.name, quote(text))))
    }
}

impl Settings {
    /// The value is read from the spelling, so that a saved learner loads with the same bits.
    pub fn push(&mut self, key: &'static Key, spelling: &str) {
        self.list.push(Setting { key, value: key.parse(spelling), spelling: spelling.to_owned() });
    }

    /// Spells it as JSON does.
    pub fn push_number(&mut self, key: &'static Key, number: f64) {
        let is_integer =
            number.fract() == 0.0 && (i64::MIN as f64..u64::MAX as f64).contains(&number);
        let json = || serde_json::Value::from(number).to_string();
        self.push(key, &if is_integer { number.to_string() } else { json() });
    }

    pub fn flag(&mut self, key: &'static Key) {
        if !self.has(key) {
            self.push(key, "");
        }
    }

    pub fn remove(&mut self, keys: &[&Key]) {
        self.list.retain(|it| !keys.contains(&it.key));
    }

    /// Lets `later` replace the settings that it has. Interactions add up: weights rest on them.
    pub fn overlay(&mut self, later: Settings) {
        self.list.retain(|it| match [&QUADRATIC, &CUBIC, &INTERACTIONS].contains(&it.key) {
            true => !later.texts(it.key).any(|text| text == it.spelling),
            false => !later.has(it.key),
        });
        self.list.extend(later.list);
    }

    pub fn has(&self, key: &Key) -> bool {
        self.list.iter().any(|it| it.key == key)
    }

    /// The name of the first of `keys` that is set.
    pub fn first_of(&self, keys: &[&Key]) -> Option<&'static str> {
        keys.iter().find(|key| self.has(key)).map(|key| key.name)
    }

    /// What a message calls a setting.
    pub fn name_of(&self, key: &Key) -> String {
        let option = key.option.filter(|_| self.is_from_object);
        option.map_or_else(|| format!("--{}", key.name), str::to_owned)
    }

    pub fn texts(&self, key: &Key) -> impl Iterator<Item = &str> {
        self.list.iter().filter(move |it| it.key == key).map(|it| it.spelling.as_str())
    }

    fn value(&self, key: &Key) -> Result<Option<Value>> {
        match self.list.iter().rfind(|it| it.key == key) {
            Some(Setting { value: None, spelling, .. }) => key.refuse(&key.expected(), spelling),
            found => Ok(found.and_then(|it| it.value)),
        }
    }

    pub fn number(&self, key: &Key) -> Result<Option<f32>> {
        Ok(if let Some(Value::Number(number)) = self.value(key)? { Some(number) } else { None })
    }

    pub fn whole(&self, key: &Key) -> Result<Option<u64>> {
        Ok(if let Some(Value::Whole(number)) = self.value(key)? { Some(number) } else { None })
    }

    pub fn word(&self, key: &Key) -> Result<Option<&str>> {
        self.value(key).map(|_| self.texts(key).last())
    }

    pub fn choice<E: StringEnum>(&self, key: &Key) -> Result<Option<E>> {
        Ok(self.word(key)?.and_then(E::from_name))
    }
}
