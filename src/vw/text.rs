//! One line of VW's text format: `label tag|namespace:scale feature:value ...`.

use super::context::{Context, Quoted};
use super::hash::Namespace;
use super::label_text::{is_space, looks_like_label, read_label};
use super::number::{looks_numeric, read_number, shortcut};
use super::{Example, Group};
use crate::base::error::{Code, Error, Result, WarningCode};

pub(super) fn read_line(line: &str, example: &mut Example, context: &mut Context) -> Result<()> {
    if line.bytes().all(|byte| matches!(byte, b'|' | b' ')) {
        let problem = format_args!(
            "a line of only bars is an example with no features. To end an event, leave the line \
             empty."
        );
        context.warn(WarningCode::OnlyBars, problem);
    }
    let bar = memchr::memchr(b'|', line.as_bytes());
    read_head(&line[..bar.unwrap_or(line.len())], bar.is_some(), example, context)?;
    let mut sections = Sections { line, at: bar.unwrap_or(line.len()), context };
    while sections.at < line.len() {
        sections.at += 1;
        sections.read_section(example)?;
    }
    Ok(())
}

/// The label's words and the tag, which is a last word that is quoted or touches the bar.
pub(super) fn split_head(head: &str) -> (&str, &str) {
    let words = head.trim_end_matches(is_space);
    let (label, last) = words.split_at(words.trim_end_matches(|letter| !is_space(letter)).len());
    match last.strip_prefix('\'') {
        Some(tag) => (label, tag),
        None if words.len() == head.len() => (label, last),
        None => (words, ""),
    }
}

fn read_head(
    head: &str,
    has_bar: bool,
    example: &mut Example,
    context: &mut Context,
) -> Result<()> {
    if head.is_empty() {
        example.label.kind = context.options.label;
        return Ok(());
    }
    let (label, tag) = split_head(head);
    example.tag.push_str(tag);
    let is_unlabelled = label.trim_start_matches(is_space).is_empty();
    if !has_bar {
        let first = head.split(is_space).next().unwrap_or(head);
        if !first.starts_with('\'') && !looks_like_label(first) {
            let text = Quoted(head);
            let problem = format_args!(
                "{text} is not an example. Write a label, a bar and the features, as in \
                 \"1 | a b:2\", or remove the line."
            );
            return Err(context.error(Code::BadEvent, problem));
        }
        let problem = format_args!("there is no bar, so there are no features. Put | before them.");
        context.warn(WarningCode::NoBar, problem);
    }
    // After a label, a tag of digits is most likely an id.
    if (is_unlabelled || tag.contains(':')) && looks_like_label(tag) && !head.contains('\'') {
        let tag = Quoted(tag);
        let problem = format_args!(
            "{tag} looks like a label but is read as a tag, since no space follows it. Add a \
             space, or write ' before a tag."
        );
        context.warn(WarningCode::LabelAsTag, problem);
    }
    if head.contains('\t') {
        let problem = format_args!(
            "a tab in the label is read as a space. Vowpal Wabbit drops all that comes before it."
        );
        context.warn(WarningCode::TabInLabel, problem);
    }
    read_label(label, &mut example.label, context)
}

struct Sections<'a, 'b> {
    line: &'a str,
    at: usize,
    context: &'a mut Context<'b>,
}

enum Value<'a> {
    Number(f32),
    Text(&'a str),
}

impl<'a> Sections<'a, '_> {
    /// Reads as far as the next bar.
    fn read_section(&mut self, example: &mut Example) -> Result<()> {
        let options = self.context.options;
        let namespace = match self.take_name() {
            "" => Namespace::default_of_text(options),
            name => Namespace::named(name, options),
        };
        let scale = if self.peek() == b':' { self.read_scale(namespace.name)? } else { 1.0 };
        self.read_features(&namespace, scale, example.group_mut(namespace.group))?;
        example.drop_empty_group();
        Ok(())
    }

    fn read_scale(&mut self, name: &str) -> Result<f32> {
        match self.read_value(name)? {
            Value::Number(scale) if scale.is_finite() && !name.is_empty() => Ok(scale),
            _ => {
                let name = Quoted(name);
                let problem = format_args!(
                    "the namespace {name} needs a name and a finite scale, as in |user:2. If it \
                     is a feature, put a space after the bar."
                );
                Err(self.context.error(Code::BadEvent, problem))
            }
        }
    }

    #[inline(never)]
    fn read_features(&mut self, space: &Namespace, scale: f32, group: &mut Group) -> Result<()> {
        let text_scale = if self.context.options.rules.unscaled_categories { 1.0 } else { scale };
        let mut anonymous = 0;
        while self.skip_spaces() != b'|' {
            let name = self.take_name();
            let value =
                if self.peek() == b':' { self.read_value(name)? } else { Value::Number(1.0) };
            match value {
                Value::Number(number) => {
                    let mut value = number * scale;
                    if !value.is_finite() {
                        self.drop_or_refuse(name, number)?;
                        value = 0.0;
                    }
                    if name.is_empty() {
                        let hash = space.hash.wrapping_add(anonymous);
                        space.add(group, hash, value, || format!("[{anonymous}]"));
                        anonymous += 1;
                    } else {
                        space.add(group, space.hash_of(name.as_bytes()), value, || name.to_owned());
                    }
                }
                Value::Text(text) => {
                    let hash = space.chained_hash_of(name.as_bytes(), text.as_bytes());
                    space.add(group, hash, text_scale, || format!("{name}^{text}"));
                }
            }
        }
        Ok(())
    }

    /// Reads a colon and what follows it.
    #[inline(always)]
    fn read_value(&mut self, name: &str) -> Result<Value<'a>> {
        self.at += 1;
        // Only "inf" and "nan" are numbers that start with a letter.
        if matches!(self.peek().to_ascii_lowercase(), b'a'..=b'h' | b'j'..=b'm' | b'o'..=b'z') {
            return Ok(Value::Text(self.take_word()));
        }
        if self.context.options.rules.inexact_decimals
            && let Some((number, length)) = shortcut(&self.line.as_bytes()[self.at..])
        {
            self.at += length;
            return Ok(Value::Number(number));
        }
        self.read_other_value(name)
    }

    #[inline(never)]
    fn read_other_value(&mut self, name: &str) -> Result<Value<'a>> {
        let after_colon = self.at;
        let is_missing = self.skip_spaces() == b'|';
        let is_apart = self.at > after_colon;
        let word = self.take_word();
        if is_missing {
            let name = Quoted(name);
            let problem = format_args!("{name} has a colon but no value, and is read as 1.");
            self.context.warn(WarningCode::MissingValue, problem);
            return Ok(Value::Number(1.0));
        }
        if is_apart {
            let (quoted_name, quoted) = (Quoted(name), Quoted(word));
            if word.contains(':') {
                let problem =
                    format_args!("{quoted_name} has no value. Give it one, or leave it out.");
                return Err(self.context.error(Code::BadValue, problem));
            }
            let problem = format_args!(
                "a space follows the colon of {quoted_name}, and {quoted} is read as its value."
            );
            self.context.warn(WarningCode::SpaceAfterColon, problem);
        }
        // VW takes no shortcut for a number that touches a bar.
        let touches_bar = self.line.as_bytes().get(self.at) == Some(&b'|');
        match read_number(word, !self.context.options.rules.inexact_decimals || touches_bar) {
            Some(number) => Ok(Value::Number(number)),
            None if looks_numeric(word) => Err(self.junk(name, word)),
            None => Ok(Value::Text(word)),
        }
    }

    #[cold]
    fn junk(&self, name: &str, word: &str) -> Error {
        let (name, word) = (Quoted(name), Quoted(word));
        let problem = format_args!(
            "the value {word} of {name} starts like a number but is not one. Write numbers like \
             -1234.5, and a category with = in place of the colon."
        );
        self.context.error(Code::BadValue, problem)
    }

    #[cold]
    fn drop_or_refuse(&mut self, name: &str, number: f32) -> Result<()> {
        let name = Quoted(name);
        if number.is_nan() {
            self.context
                .warn(WarningCode::NanFeature, format_args!("{name} is NaN, and is left out."));
            return Ok(());
        }
        let problem = format_args!("{name} is infinite or beyond 3.4e38. Give it a finite value.");
        Err(self.context.error(Code::InfiniteValue, problem))
    }

    /// The end of the line reads as a bar, since both end a section.
    #[inline]
    fn peek(&self) -> u8 {
        self.line.as_bytes().get(self.at).copied().unwrap_or(b'|')
    }

    #[inline]
    fn skip_spaces(&mut self) -> u8 {
        while matches!(self.peek(), b' ' | b'\t') {
            self.at += 1;
        }
        self.peek()
    }

    #[inline]
    fn take_name(&mut self) -> &'a str {
        self.take_until(|byte| matches!(byte, b' ' | b'\t' | b'|' | b':'))
    }

    #[inline]
    fn take_word(&mut self) -> &'a str {
        self.take_until(|byte| matches!(byte, b' ' | b'\t' | b'|'))
    }

    #[inline]
    fn take_until(&mut self, is_end: impl Fn(u8) -> bool) -> &'a str {
        let rest = &self.line[self.at..];
        let length = rest.bytes().position(is_end).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }
}
