//! Warnings, counted by kind.

use crate::base::error::{Warning, WarningCode};

#[derive(Clone, Debug, PartialEq)]
struct Entry {
    code: WarningCode,
    line: usize,
    message: String,
    count: usize,
}

/// Each kind keeps the message and the line of its first case.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WarningCounter {
    kinds: Vec<Entry>,
}

impl WarningCounter {
    /// Line 0 means no line. The message is only made the first time.
    pub fn add(&mut self, code: WarningCode, line: usize, message: impl FnOnce() -> String) {
        match self.find(code) {
            Some(entry) => entry.count = entry.count.saturating_add(1),
            None => self.kinds.push(Entry { code, line, message: message(), count: 1 }),
        }
    }

    pub fn merge(&mut self, other: &WarningCounter) {
        for theirs in &other.kinds {
            let Some(ours) = self.find(theirs.code) else {
                self.kinds.push(theirs.clone());
                continue;
            };
            ours.count = ours.count.saturating_add(theirs.count);
            if (1..ours.line).contains(&theirs.line) {
                *ours = Entry { count: ours.count, ..theirs.clone() };
            }
        }
    }

    pub fn clear(&mut self) {
        self.kinds.clear();
    }

    /// In the order in which the kinds first came.
    pub fn to_vec(&self) -> Vec<Warning> {
        let warning = |entry: &Entry| Warning {
            line: (entry.line > 0).then_some(entry.line),
            ..Warning::new(entry.code, entry.message.as_str()).counting(entry.count)
        };
        self.kinds.iter().map(warning).collect()
    }

    fn find(&mut self, code: WarningCode) -> Option<&mut Entry> {
        self.kinds.iter_mut().find(|entry| entry.code == code)
    }
}
