//! Failures and warnings: a stable code, a message that says what to do, and the place.

use serde::{Deserialize, Serialize, Serializer};
use tsify::Tsify;

use super::string_enum::string_enum;
pub use super::warning::WarningCode;

pub type Result<T> = std::result::Result<T, Error>;

string_enum! {
    /// The kinds of failure. They are stable, so test these and not the message.
    #[tsify(rename = "ErrorCode")]
    pub enum Code {
        EmptyInput = "empty-input",
        RaggedRow = "ragged-row",
        MalformedFile = "malformed-file",
        BadEncoding = "bad-encoding",
        /// The input can be read in two ways, and an option settles which.
        AmbiguousInput = "ambiguous-input",
        /// A column turned out to be text after its numbers' spellings were dropped.
        LateTypeChange = "late-type-change",
        BadValue = "bad-value",
        InfiniteValue = "infinite-value",
        UnknownColumn = "unknown-column",
        MissingColumn = "missing-column",
        BadTarget = "bad-target",
        ConstantTarget = "constant-target",
        NoFeatures = "no-features",
        UnknownParameter = "unknown-parameter",
        BadParameter = "bad-parameter",
        BadModel = "bad-model",
        UnsupportedModel = "unsupported-model",
        Diverged = "diverged",
        TooLarge = "too-large",
        BadLabel = "bad-label",
        BadEvent = "bad-event",
        BadCache = "bad-cache",
        BadSnapshot = "bad-snapshot",
        /// The log is of another kind than the learner reads.
        WrongFormat = "wrong-format",
        // Only the package's JavaScript raises the rest.
        UnknownName = "unknown-name",
        UnreadableSource = "unreadable-source",
        ThreadsUnavailable = "threads-unavailable",
        EngineFailed = "engine-failed",
        DataLost = "data-lost",
        Disposed = "disposed",
        NotStored = "not-stored",
    }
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

/// What an error or a warning says. The fields are there for programs, and the message for people.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(remote = "Self")]
pub struct Diagnostic<Kind> {
    /// The kind. It is stable, unlike the message.
    pub code: Kind,
    pub message: String,
    /// The 1-based line of the file.
    pub line: Option<usize>,
    /// The 0-based row, for data that came from no file.
    pub row: Option<usize>,
    /// The name of the column that it concerns.
    pub column: Option<String>,
    /// How many rows or cells it concerns.
    pub count: Option<usize>,
    /// How many there are in all, where `count` is a part of them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub total: Option<usize>,
    /// Present where an option would settle it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub advice: Option<Advice>,
}

/// A message in parts, for an app that offers controls of its own in place of the options.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Advice {
    /// The message without the sentence that names the options.
    pub finding: String,
    /// The likeliest first.
    pub options: Vec<AdvisedOption>,
}

/// An option that would settle an error or a warning.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct AdvisedOption {
    pub name: String,
    /// What to set it to, if one value is right. For `types`, it is the type of the `column`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
}

/// Something to know of, though the work went on.
#[tsify::declare]
pub type Warning = Diagnostic<WarningCode>;

/// Boxed, since a large `Result` adds code to every function that returns one.
#[derive(Clone, Debug, PartialEq)]
pub struct Error(Box<Diagnostic<Code>>);

impl<Kind> Diagnostic<Kind> {
    pub fn new(code: Kind, message: impl Into<String>) -> Self {
        let (line, row, column, count, total, advice) = Default::default();
        Self { code, message: message.into(), line, row, column, count, total, advice }
    }

    pub fn at(self, place: Place) -> Self {
        match place {
            Place::Line(line) => Self { line: Some(line), ..self },
            Place::Row(row) => Self { row: Some(row), ..self },
        }
    }

    pub fn in_column(self, name: &str) -> Self {
        Self { column: Some(name.to_owned()), ..self }
    }

    pub fn counting(self, count: usize) -> Self {
        Self { count: Some(count), ..self }
    }

    /// Says first what it concerns.
    pub fn about(mut self, subject: &str) -> Self {
        let findings = self.advice.iter_mut().map(|advice| &mut advice.finding);
        findings.chain([&mut self.message]).for_each(|text| *text = format!("{subject}: {text}"));
        self
    }

    /// Ends the message with a sentence about `options`, which are listed as in `"types=text missing"`.
    pub fn advising(self, options: &str, sentence: &str) -> Self {
        let option = |text: &str| {
            let (name, value) = text.split_once('=').unzip();
            AdvisedOption { name: name.unwrap_or(text).to_owned(), value: value.map(str::to_owned) }
        };
        let message = format!("{} {sentence}", self.message);
        let advice =
            Advice { finding: self.message, options: options.split(' ').map(option).collect() };
        Self { message, advice: Some(advice), ..self }
    }
}

impl Error {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Diagnostic::new(code, message).into()
    }

    pub fn at(self, place: Place) -> Self {
        self.0.at(place).into()
    }

    pub fn in_column(self, name: &str) -> Self {
        self.0.in_column(name).into()
    }

    pub fn about(self, subject: &str) -> Self {
        self.0.about(subject).into()
    }

    pub fn advising(self, options: &str, sentence: &str) -> Self {
        self.0.advising(options, sentence).into()
    }

    pub fn counting(self, count: usize, total: usize) -> Self {
        Diagnostic { total: Some(total), ..self.0.counting(count) }.into()
    }

    /// Like `at`, for a message that does not name the place yet.
    pub fn naming(mut self, place: Place) -> Self {
        let findings = self.0.advice.iter_mut().map(|advice| &mut advice.finding);
        findings.chain([&mut self.0.message]).for_each(|it| *it += &format!(" It is at {place}."));
        self.at(place)
    }

    pub fn with_code(self, code: Code) -> Self {
        Diagnostic { code, ..*self.0 }.into()
    }
}

impl From<Diagnostic<Code>> for Error {
    fn from(diagnostic: Diagnostic<Code>) -> Self {
        Self(Box::new(diagnostic))
    }
}

impl std::ops::Deref for Error {
    type Target = Diagnostic<Code>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl std::fmt::Display for Error {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

impl Serialize for Error {
    fn serialize<S: Serializer>(&self, out: S) -> std::result::Result<S::Ok, S::Error> {
        Diagnostic::serialize(&self.0, out)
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
