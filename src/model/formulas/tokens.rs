//! A formula's words, numbers and signs.

use crate::base::error::{Error, Result, quote};
use crate::base::math::parse_float;
use crate::base::options::bad_parameter;

const MAX_CHARACTERS: usize = 2000;

/// Each spelling with the sign that it stands for. The longer come first.
const SIGNS: [(&str, &str); 27] = [
    ("<=", "<="),
    (">=", ">="),
    ("!=", "!="),
    ("<>", "!="),
    ("==", "="),
    ("**", "^"),
    ("&&", "and"),
    ("||", "or"),
    ("≤", "<="),
    ("≥", ">="),
    ("≠", "!="),
    ("×", "*"),
    ("÷", "/"),
    ("−", "-"),
    (";", ","),
    ("!", "not"),
    ("<", "<"),
    (">", ">"),
    ("=", "="),
    ("+", "+"),
    ("-", "-"),
    ("*", "*"),
    ("/", "/"),
    ("^", "^"),
    ("(", "("),
    (")", ")"),
    (",", ","),
];

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Number(f64),
    Text(String),
    /// A column or a function.
    Name(String),
    /// A column in brackets.
    Column(String),
    Sign(&'static str),
    End,
}

pub struct Token<'a> {
    pub kind: Kind,
    /// As it was typed.
    pub source: &'a str,
    /// Of its first character, from 1.
    pub place: usize,
}

impl Token<'_> {
    pub fn refuse(&self, problem: &str) -> Error {
        bad_parameter(match self.kind {
            Kind::End => format!("At its end, {problem}."),
            _ => format!("At {} (character {}), {problem}.", quote(self.source), self.place),
        })
    }
}

/// The last is [`Kind::End`].
pub fn tokenize(text: &str) -> Result<Vec<Token<'_>>> {
    if text.chars().count() > MAX_CHARACTERS {
        return Err(bad_parameter(format!("It may have {MAX_CHARACTERS} characters at most.")));
    }
    // A spreadsheet's formula starts with an equals sign.
    let mut rest = text.trim_start().trim_start_matches('=');
    let mut tokens = Vec::new();
    loop {
        rest = rest.trim_start();
        let place = text[..text.len() - rest.len()].chars().count() + 1;
        let (found, length) = next(rest);
        let token = |kind| Token { kind, source: &rest[..length], place };
        tokens.push(match found {
            Ok(kind) => token(kind),
            Err(problem) => return Err(token(Kind::Sign("")).refuse(problem)),
        });
        if length == 0 {
            return Ok(tokens);
        }
        rest = &rest[length..];
    }
}

/// The first token or its fault, and how many bytes it takes.
fn next(text: &str) -> (std::result::Result<Kind, &'static str>, usize) {
    let Some(first) = text.chars().next() else { return (Ok(Kind::End), 0) };
    if let Some((spelling, sign)) = SIGNS.iter().find(|it| text.starts_with(it.0)) {
        return (Ok(Kind::Sign(sign)), spelling.len());
    }
    let closing = match first {
        '"' | '\'' | '`' => first,
        '[' => ']',
        '“' => '”',
        '‘' => '’',
        _ => return word(text, first),
    };
    let (mut inside, mut rest) = (String::new(), &text[first.len_utf8()..]);
    while let Some((part, after)) = rest.split_once(closing) {
        inside.push_str(part);
        // A closing mark that is doubled stands for itself.
        let Some(more) = after.strip_prefix(closing) else {
            let kind = if "[`".contains(first) { Kind::Column(inside) } else { Kind::Text(inside) };
            return (Ok(kind), text.len() - after.len());
        };
        inside.push(closing);
        rest = more;
    }
    (Err("a quote or a bracket is never closed"), text.len())
}

fn word(text: &str, first: char) -> (std::result::Result<Kind, &'static str>, usize) {
    let is_part = |it: char| it.is_alphanumeric() || it == '_' || it == '.';
    let end_from =
        |start: usize| text[start..].find(|it| !is_part(it)).map_or(text.len(), |at| start + at);
    let mut end = end_from(0);
    if end == 0 {
        return (
            Err("a formula has no such sign. Put a name that has one in [brackets]"),
            first.len_utf8(),
        );
    }
    if first.is_ascii_digit() || first == '.' {
        if text[..end].ends_with(['e', 'E']) && text[end..].starts_with(['+', '-']) {
            end = end_from(end + 1);
        }
        return match parse_float(&text[..end]).filter(|it| it.abs() < 3.4e38) {
            None => {
                (Err("that is no number. Put a name that starts with a digit in [brackets]"), end)
            }
            Some(number) if text[end..].starts_with('%') => {
                (Ok(Kind::Number(number / 100.0)), end + 1)
            }
            Some(number) => (Ok(Kind::Number(number)), end),
        };
    }
    let keyword = ["and", "or", "not"].into_iter().find(|it| it.eq_ignore_ascii_case(&text[..end]));
    (Ok(keyword.map_or_else(|| Kind::Name(text[..end].to_owned()), Kind::Sign)), end)
}
