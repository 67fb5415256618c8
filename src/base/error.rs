//! Failures and warnings: a stable code, a message that says what to do, and the place.

use serde::{Deserialize, Serialize};

pub type Result<T> = std::result::Result<T, Error>;

/// The stable part of an error. JavaScript sees these in kebab case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Code {
    EmptyInput,
    RaggedRow,
    MalformedFile,
    BadEncoding,
    /// The input can be read in two ways, and an option settles which.
    AmbiguousInput,
    /// A column turned out to be text after its numbers' spellings were dropped.
    LateTypeChange,
    BadValue,
    InfiniteValue,
    UnknownColumn,
    MissingColumn,
    BadTarget,
    ConstantTarget,
    NoFeatures,
    UnknownParameter,
    BadParameter,
    BadModel,
    UnsupportedModel,
    Diverged,
    TooLarge,
    BadLabel,
    BadEvent,
    BadCache,
    BadSnapshot,
    /// The log is of another kind than the learner reads.
    WrongFormat,
}

#[derive(Clone, Debug, PartialEq, Serialize, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub code: Code,
    pub message: String,
    /// The 1-based line of the file.
    pub line: Option<usize>,
    /// The 0-based row, for data that came from no file.
    pub row: Option<usize>,
    /// The column's name.
    pub column: Option<String>,
}

/// Where a row came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Line(usize),
    Row(usize),
}

impl std::fmt::Display for Place {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Place::Line(line) => write!(out, "line {line}"),
            Place::Row(row) => write!(out, "row index {row}"),
        }
    }
}

impl Error {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), line: None, row: None, column: None }
    }

    pub fn at(mut self, place: Place) -> Self {
        match place {
            Place::Line(line) => self.line = Some(line),
            Place::Row(row) => self.row = Some(row),
        }
        self
    }

    pub fn in_column(mut self, name: &str) -> Self {
        self.column = Some(name.to_owned());
        self
    }
}

/// Something that the user should know of, though the work went on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Warning {
    pub code: String,
    pub message: String,
    pub line: Option<usize>,
    pub row: Option<usize>,
    pub column: Option<String>,
    /// How many rows or cells it concerns.
    pub count: Option<usize>,
}

impl Warning {
    pub fn new(code: &str, message: impl Into<String>) -> Self {
        let (code, message) = (code.to_owned(), message.into());
        Self { code, message, line: None, row: None, column: None, count: None }
    }

    pub fn at(mut self, place: Place) -> Self {
        match place {
            Place::Line(line) => self.line = Some(line),
            Place::Row(row) => self.row = Some(row),
        }
        self
    }

    pub fn in_column(mut self, name: &str) -> Self {
        self.column = Some(name.to_owned());
        self
    }

    /// Says first what it concerns.
    pub fn about(self, subject: &str) -> Self {
        Self { message: format!("{subject}: {}", self.message), ..self }
    }

    pub fn counting(mut self, count: usize) -> Self {
        self.count = Some(count);
        self
    }
}

/// A user's text in quotes, cut short so that it cannot swamp a message.
pub fn quote(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("\"{}…\"", &text[..end]),
        None => format!("\"{text}\""),
    }
}

/// `1 row`, `2 rows`.
pub fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The name that `typed` is most likely a slip for, if any is close.
pub fn closest<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let simplify = |name: &str| -> String {
        name.chars().filter(|c| c.is_alphanumeric()).take(64).flat_map(char::to_lowercase).collect()
    };
    let typed = simplify(typed);
    let tolerance = (typed.chars().count() / 3).max(1);
    names
        .into_iter()
        .map(|name| (strsim::osa_distance(&typed, &simplify(name)), name))
        .filter(|&(distance, _)| distance <= tolerance)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, name)| name)
}
