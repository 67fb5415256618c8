//! What each member of a JSON object means.

use super::visit::{Role, Scalar};
use super::{Current, Reader};
use crate::base::error::{Code, Error, Result, WarningCode};
use crate::vw::context::Quoted;
use crate::vw::framing::MAX_EVENT_LINES;
use crate::vw::hash::Namespace;
use crate::vw::number::{looks_numeric, read_number};
use crate::vw::{Example, Format};

impl Reader<'_, '_> {
    pub fn example(&mut self) -> &mut Example {
        &mut self.event.examples_mut()[self.current.index]
    }

    /// The role of a member that is no feature.
    pub fn role_of<'a>(
        &mut self,
        key: &str,
        parent: &Role,
        namespace: Option<&'a Namespace<'a>>,
    ) -> Result<Role<'a>> {
        Ok(match (parent, key) {
            (Role::Ignored, _) => Role::Ignored,
            (Role::Label, _) => Role::LabelField(self.field_named(key, key)?),
            (Role::Record, "c") => Role::RecordContext,
            (Role::Record, "a") => Role::Ranking,
            (Role::Record, "p") if self.context.options.missing_cost.is_some() => {
                Role::Probabilities
            }
            (_, "_slots") => {
                let problem = format_args!(
                    "\"_slots\" belongs to a log of slates or conditional contextual bandits (CCB), \
                     in which an event has several decisions. Only logs with one are read."
                );
                return Err(self.context.error(Code::WrongFormat, problem));
            }
            (Role::Record, "pdrop") => Role::DropProbability,
            (Role::Record, "_skipLearn") => Role::SkipLearn,
            (Role::Record, "_multi" | "_label") => {
                let problem = format_args!(
                    "\"{key}\" is outside the context \"c\", so this is plain JSON, not DSJSON. \
                     Use --json, or leave the format out."
                );
                return Err(self.context.error(Code::WrongFormat, problem));
            }
            (_, "_multi") => {
                if self.format == Format::Json && matches!(parent, Role::Member(_, "c")) {
                    let problem = format_args!(
                        "this looks like DSJSON but is read as plain JSON, so its record's \
                         members become features. Use --dsjson."
                    );
                    self.context.warn(WarningCode::DsjsonAsJson, problem);
                }
                if self.has_actions {
                    let problem = format_args!("an event may have only one \"_multi\".");
                    return Err(self.context.error(Code::BadEvent, problem));
                }
                Role::Actions
            }
            (_, "_text") => namespace.map_or(Role::Ignored, Role::Words),
            (_, "_tag") => Role::Tag,
            (_, "_label") => Role::Label,
            _ => match key.split_at_checked("_label".len()) {
                Some((start, name)) if start.eq_ignore_ascii_case("_label") => {
                    Role::LabelField(self.field_named(name.trim_start_matches('_'), key)?)
                }
                _ => Role::Ignored,
            },
        })
    }

    /// Returns what to go back to after the action.
    pub fn start_action(&mut self) -> Result<Current> {
        let index = self.event.examples().len();
        if index == MAX_EVENT_LINES {
            let problem = format_args!("an event may have {} actions at most.", index - 1);
            return Err(self.context.error(Code::TooLarge, problem));
        }
        self.event.push().label.kind = self.context.options.label;
        Ok(std::mem::replace(&mut self.current, Current { index, ..Current::default() }))
    }

    pub fn close(&mut self, namespace: Option<&Namespace>) {
        if let Some(namespace) = namespace {
            let example = &mut self.event.examples_mut()[self.current.index];
            example.place_group(namespace.group, &mut self.current.placed);
        }
    }

    pub fn read_scalar(&mut self, role: Role, value: Scalar) -> Result<()> {
        match (role, value) {
            (Role::Member(space, "id"), Scalar::Number(id)) if self.context.options.as_written => {
                self.add_category(space, "id", &id.to_string());
            }
            (Role::Member(space, key), Scalar::Number(number)) => {
                let value = self.finite(number, key)?;
                self.add(space, space.hash_of(key.as_bytes()), value, || key.to_owned());
            }
            (Role::Member(space, key), Scalar::Text(text)) => self.add_category(space, key, text),
            (Role::Member(space, key), Scalar::Flag(flag)) => {
                self.add(space, space.hash_of(key.as_bytes()), f32::from(flag), || key.to_owned());
            }
            (Role::Item(space, position), Scalar::Number(number)) => {
                let value = self.finite(number, space.name)?;
                self.add(space, space.hash.wrapping_add(*position), value, || {
                    format!("[{position}]")
                });
                *position += 1;
            }
            (Role::Item(_, position), Scalar::Null) => {
                *position += u32::from(!self.context.options.rules.null_shifts_array);
            }
            (Role::Words(space), Scalar::Text(text)) => {
                for word in text.split([' ', '\t']).filter(|word| !word.is_empty()) {
                    let hash = with_joined("", word, |word| space.hash_of(word));
                    self.add(space, hash, 1.0, || tidy(word));
                }
            }
            (role @ (Role::Record | Role::Example | Role::Action), _) => {
                return Err(self.misplaced(&role));
            }
            (Role::Ignored, _) | (_, Scalar::Null) => {}
            (Role::Tag, Scalar::Text(tag)) => tag.clone_into(&mut self.example().tag),
            (Role::Tag, Scalar::Number(tag)) => self.example().tag = tag.to_string(),
            (Role::Label, Scalar::Text(text)) => self.read_label_text(text)?,
            (Role::Label, Scalar::Number(number)) => self.current.label.value = Some(number),
            (Role::LabelField(field), Scalar::Number(number)) => {
                self.current.label.set(field, number)
            }
            (Role::RankedAction, action) => {
                if let (false, Scalar::Number(action)) = (self.record.has_ranking, action) {
                    self.record.first_action = Some(action);
                }
                self.record.has_ranking = true;
            }
            (Role::RankedProbability, Scalar::Number(probability)) => {
                self.record.first_probability.get_or_insert(probability);
            }
            (Role::Probabilities | Role::RankedProbability, _) => {}
            (Role::SkipLearn, Scalar::Flag(flag)) => self.record.skips_learning = flag,
            (Role::DropProbability, Scalar::Number(chance @ 0.0..=1.0)) => {
                self.record.drop_probability = chance as f32;
            }
            (role, _) => return Err(self.misplaced(&role)),
        }
        Ok(())
    }

    pub fn misplaced(&self, role: &Role) -> Error {
        let (code, rule) = match role {
            Role::Item(space, _) => {
                let name = Quoted(space.name);
                let problem = format_args!(
                    "the array {name} may hold only numbers or objects. Write a set of words as \
                     {{\"red\": true, \"tall\": true}}."
                );
                return self.context.error(Code::BadEvent, problem);
            }
            Role::Label => (Code::BadLabel, "\"_label\" must be a number, text or an object"),
            Role::LabelField(field) => {
                let problem = format_args!("the label's {} must be a number.", field.name());
                return self.context.error(Code::BadLabel, problem);
            }
            Role::Actions | Role::Action => {
                (Code::BadEvent, "\"_multi\" must be an array of objects")
            }
            Role::RecordContext => (Code::BadEvent, "\"c\" must be an object"),
            Role::Ranking | Role::RankedAction => (Code::BadEvent, "\"a\" must be an array of ids"),
            Role::DropProbability => (Code::BadEvent, "\"pdrop\" must be a number from 0 to 1"),
            Role::SkipLearn => (Code::BadEvent, "\"_skipLearn\" must be true or false"),
            Role::Tag | Role::Words(_) => (Code::BadEvent, "\"_tag\" and \"_text\" must be text"),
            _ => (Code::BadEvent, "each line must be a JSON object"),
        };
        self.context.error(code, format_args!("{rule}."))
    }

    fn add(&mut self, space: &Namespace, hash: u32, value: f32, name: impl FnOnce() -> String) {
        if value != 0.0 || self.context.options.as_written {
            space.add(self.example().group_mut(space.group), hash, value, name);
        }
    }

    fn add_category(&mut self, space: &Namespace, key: &str, text: &str) {
        if looks_numeric(text) && text.contains('.') && read_number(text, true).is_some() {
            let (key, text) = (Quoted(key), Quoted(text));
            let problem = format_args!(
                "{key} has the text {text}, which is a category. For a quantity, drop the quotes."
            );
            self.context.warn(WarningCode::NumberAsText, problem);
        }
        if self.context.options.chain_hash {
            let hash = with_joined("", text, |text| space.chained_hash_of(key.as_bytes(), text));
            let spell = if self.context.options.as_written { str::to_owned } else { tidy };
            self.add(space, hash, 1.0, || format!("{key}^{}", spell(text)));
        } else {
            let hash = with_joined(key, text, |name| space.hash_of(name));
            self.add(space, hash, 1.0, || format!("{key}{}", tidy(text)));
        }
    }

    fn finite(&self, number: f64, name: &str) -> Result<f32> {
        Some(number as f32).filter(|value| value.is_finite()).ok_or_else(|| {
            let name = Quoted(name);
            let problem = format_args!("{name} is beyond 3.4e38. Give it a smaller value.");
            self.context.error(Code::InfiniteValue, problem)
        })
    }
}

/// What would end a name in the text format.
fn is_separator(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b':' | b'|')
}

fn tidy(text: &str) -> String {
    text.replace(|letter| u8::try_from(letter).is_ok_and(is_separator), "_")
}

/// Hashes `key` followed by the tidied `text`, on the stack if they are of any usual length.
fn with_joined(key: &str, text: &str, hash: impl FnOnce(&[u8]) -> u32) -> u32 {
    if key.is_empty() && !text.bytes().any(is_separator) {
        return hash(text.as_bytes());
    }
    let mut buffer = [0; 256];
    let Some(joined) = buffer.get_mut(..key.len() + text.len()) else {
        return hash([key, &tidy(text)].concat().as_bytes());
    };
    joined[..key.len()].copy_from_slice(key.as_bytes());
    for (to, byte) in joined[key.len()..].iter_mut().zip(text.bytes()) {
        *to = if is_separator(byte) { b'_' } else { byte };
    }
    hash(joined)
}
