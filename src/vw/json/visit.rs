//! Walks the JSON, and hands each value to the reader with the role that its place gives it.

use std::borrow::Cow;
use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::Reader;
use super::labels::Field;
use crate::base::error::Result;
use crate::vw::hash::Namespace;

pub(super) enum Role<'a> {
    Ignored,
    /// A DSJSON line, and its members.
    Record,
    RecordContext,
    Ranking,
    RankedAction,
    /// The probabilities of the ranked actions.
    Probabilities,
    RankedProbability,
    DropProbability,
    SkipLearn,
    /// A JSON line or an action, and its members.
    Example,
    Actions,
    Action,
    Tag,
    Label,
    LabelField(Field),
    Words(&'a Namespace<'a>),
    Member(&'a Namespace<'a>, &'a str),
    /// An item of an array, and the position of the next number.
    Item(&'a Namespace<'a>, &'a mut u32),
}

#[derive(Clone, Copy)]
pub(super) enum Scalar<'a> {
    Null,
    Flag(bool),
    Number(f64),
    Text(&'a str),
}

/// One visitor for every role, so that the JSON parser is compiled once.
pub(super) struct Visit<'a, 'b, 'c> {
    pub reader: &'a mut Reader<'b, 'c>,
    pub role: Role<'a>,
}

impl<'b, 'c> Reader<'b, 'c> {
    fn visit<'a>(&'a mut self, role: Role<'a>) -> Visit<'a, 'b, 'c> {
        Visit { reader: self, role }
    }

    fn check<T, E: de::Error>(&mut self, result: Result<T>) -> std::result::Result<T, E> {
        result.map_err(|error| {
            self.failure = Some(error);
            E::custom("")
        })
    }
}

impl Visit<'_, '_, '_> {
    fn scalar<E: de::Error>(self, value: Scalar) -> std::result::Result<(), E> {
        let result = self.reader.read_scalar(self.role, value);
        self.reader.check(result)
    }

    fn refuse<E: de::Error>(self) -> std::result::Result<(), E> {
        let error = self.reader.misplaced(&self.role);
        self.reader.check(Err(error))
    }
}

impl<'de> DeserializeSeed<'de> for Visit<'_, '_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> std::result::Result<(), D::Error> {
        json.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Visit<'_, '_, '_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("JSON")
    }

    fn visit_unit<E: de::Error>(self) -> std::result::Result<(), E> {
        self.scalar(Scalar::Null)
    }

    fn visit_bool<E: de::Error>(self, flag: bool) -> std::result::Result<(), E> {
        self.scalar(Scalar::Flag(flag))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> std::result::Result<(), E> {
        self.scalar(Scalar::Number(number as f64))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> std::result::Result<(), E> {
        self.scalar(Scalar::Number(number as f64))
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> std::result::Result<(), E> {
        self.scalar(Scalar::Number(number))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> std::result::Result<(), E> {
        self.scalar(Scalar::Text(text))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> std::result::Result<(), A::Error> {
        let namespace = match self.role {
            Role::Member(_, key) => Some(Namespace::named(key, self.reader.context.options)),
            Role::Ignored | Role::Ranking | Role::Probabilities | Role::Actions => None,
            _ => return self.refuse(),
        };
        let Visit { reader, role } = self;
        reader.has_actions |= matches!(role, Role::Actions);
        let mut position = 0;
        loop {
            let item = match (&namespace, &role) {
                (Some(namespace), _) => Role::Item(namespace, &mut position),
                (_, Role::Ranking) => Role::RankedAction,
                (_, Role::Probabilities) => Role::RankedProbability,
                (_, Role::Actions) => Role::Action,
                _ => Role::Ignored,
            };
            if items.next_element_seed(reader.visit(item))?.is_none() {
                break;
            }
        }
        reader.close(namespace.as_ref());
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> std::result::Result<(), A::Error> {
        let namespace = match self.role {
            Role::Example | Role::Action | Role::RecordContext => {
                Some(self.reader.default_namespace)
            }
            Role::Member(_, key) => Some(Namespace::named(key, self.reader.context.options)),
            Role::Item(namespace, _) => Some(*namespace),
            Role::Ignored | Role::Record | Role::Label => None,
            _ => return self.refuse(),
        };
        let Visit { reader, role } = self;
        reader.record.has_context |= matches!(role, Role::RecordContext);
        let outer = matches!(role, Role::Action).then(|| reader.start_action());
        let outer = reader.check(outer.transpose())?;
        while let Some(key) = members.next_key_seed(Key)? {
            let member = match &namespace {
                Some(namespace) if !key.starts_with('_') => Role::Member(namespace, &key),
                _ => {
                    let member = reader.role_of(&key, &role, namespace.as_ref());
                    reader.check(member)?
                }
            };
            members.next_value_seed(reader.visit(member))?;
        }
        reader.close(namespace.as_ref());
        if let Some(outer) = outer {
            let finished = reader.finish_label();
            reader.check(finished)?;
            reader.current = outer;
        }
        Ok(())
    }
}

/// A key is borrowed from the line, unless it has escapes.
struct Key;

impl<'de> DeserializeSeed<'de> for Key {
    type Value = Cow<'de, str>;

    fn deserialize<D: Deserializer<'de>>(
        self,
        json: D,
    ) -> std::result::Result<Self::Value, D::Error> {
        json.deserialize_str(self)
    }
}

impl<'de> Visitor<'de> for Key {
    type Value = Cow<'de, str>;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a key")
    }

    fn visit_borrowed_str<E>(self, key: &'de str) -> std::result::Result<Self::Value, E> {
        Ok(Cow::Borrowed(key))
    }

    fn visit_str<E>(self, key: &str) -> std::result::Result<Self::Value, E> {
        Ok(Cow::Owned(key.to_owned()))
    }
}
