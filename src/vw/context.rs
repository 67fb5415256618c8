//! What every parser carries: the options, the line, and somewhere to put warnings.

use std::fmt::Arguments;

use super::{ParseOptions, WarningCounter};
use crate::base::error::{Code, Error, Place, WarningCode};

pub(super) struct Context<'a> {
    pub options: &'a ParseOptions,
    pub warnings: &'a mut WarningCounter,
    pub line: usize,
}

impl Context<'_> {
    #[cold]
    pub fn error(&self, code: Code, problem: Arguments<'_>) -> Error {
        error_at(self.line, code, problem)
    }

    #[cold]
    pub fn warn(&mut self, code: WarningCode, problem: Arguments<'_>) {
        let line = self.line;
        self.warnings.add(code, line, || format!("Line {line}: {problem}"));
    }
}

pub(super) fn error_at(line: usize, code: Code, problem: Arguments<'_>) -> Error {
    Error::new(code, format!("Line {line}: {problem}")).at(Place::Line(line))
}

/// Quotes a user's text only when it is printed, so that a repeated warning allocates nothing.
pub(super) struct Quoted<'a>(pub &'a str);

impl std::fmt::Display for Quoted<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&crate::base::error::quote(self.0))
    }
}
