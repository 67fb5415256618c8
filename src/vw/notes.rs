//! Warnings, counted by kind.

use crate::base::error::Warning;

#[derive(Clone, Debug, PartialEq)]
struct Note {
    code: &'static str,
    line: usize,
    message: String,
    count: usize,
}

/// Each kind keeps the message and the line of its first case.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Notes {
    kinds: Vec<Note>,
}

impl Notes {
    /// Line 0 means no line. The message is only made the first time.
    pub fn add(&mut self, code: &'static str, line: usize, message: impl FnOnce() -> String) {
        match self.find(code) {
            Some(note) => note.count = note.count.saturating_add(1),
            None => self.kinds.push(Note { code, line, message: message(), count: 1 }),
        }
    }

    pub fn merge(&mut self, other: &Notes) {
        for theirs in &other.kinds {
            let Some(ours) = self.find(theirs.code) else {
                self.kinds.push(theirs.clone());
                continue;
            };
            ours.count = ours.count.saturating_add(theirs.count);
            if (1..ours.line).contains(&theirs.line) {
                *ours = Note { count: ours.count, ..theirs.clone() };
            }
        }
    }

    pub fn clear(&mut self) {
        self.kinds.clear();
    }

    /// In the order in which the kinds first came.
    pub fn warnings(&self) -> Vec<Warning> {
        let warning = |note: &Note| Warning {
            line: (note.line > 0).then_some(note.line),
            ..Warning::new(note.code, note.message.as_str()).counting(note.count)
        };
        self.kinds.iter().map(warning).collect()
    }

    fn find(&mut self, code: &str) -> Option<&mut Note> {
        self.kinds.iter_mut().find(|note| note.code == code)
    }
}
