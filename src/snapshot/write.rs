//! Writing a snapshot, a frame at a time.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use super::frames::{frame, opening};
use super::{LogHead, Part, Value};
use crate::table::Column;

/// About how much a frame holds, unless one column is larger.
const FRAME_BYTES: usize = 1 << 20;

/// Makes a frame when its turn has come, from values that it keeps alive until then.
type Step = Box<dyn FnOnce(&mut u32) -> Vec<u8>>;

pub struct SnapshotWriter {
    steps: VecDeque<Step>,
    checksum: u32,
}

impl SnapshotWriter {
    pub fn new(values: &[Value], names: String) -> Self {
        let mut writer = Self { steps: VecDeque::new(), checksum: 0 };
        writer.steps.push_back(Box::new(|_| opening()));
        for (position, value) in values.iter().enumerate() {
            writer.add(value, &values[..position]);
        }
        writer.then(&Arc::new(names), |names| Part::Names(names.into()));
        writer
    }

    fn add(&mut self, value: &Value, earlier: &[Value]) {
        match value {
            Value::Table(table) => {
                self.add_columns(table, |table| table.columns());
                self.then(table, |table| Part::Table(table.head()));
                if !table.formulas.is_empty() {
                    self.then(table, |table| Part::Formulas(table.formulas[..].into()));
                }
                if let Some(filtered) = &table.filtered {
                    self.then(&Arc::new(filtered.clone()), |it| Part::Filtered(Cow::Borrowed(it)));
                }
            }
            Value::Model(model) => {
                self.add_bytes(&Arc::new(model.save()), |file| file);
                self.then(model, |_| Part::Model);
                for rows in &model.held_out {
                    self.then(&Arc::new(rows.clone()), |rows| Part::HeldOut(Cow::Borrowed(rows)));
                }
            }
            Value::File(file) => {
                self.add_bytes(file, |file| file);
                self.then(file, |_| Part::File);
            }
            Value::Log(log) => {
                let is_its =
                    |it: &Value| matches!(it, Value::Table(it) if Arc::ptr_eq(it, &log.contexts));
                let shared = earlier.iter().position(is_its);
                if shared.is_none() {
                    self.add_columns(&log.contexts, |table| table.columns());
                    self.then(&log.contexts, |table| Part::Contexts(table.head()));
                }
                self.add_columns(log, |log| &log.offer_columns);
                self.add_bytes(log, |log| log.source.as_ref().map_or(&[], |it| &it.bytes));
                if log.groups.is_some() {
                    self.then(log, |log| {
                        Part::Groups(Cow::Borrowed(log.groups.as_ref().expect("it has users")))
                    });
                }
                self.then(log, move |log| Part::Log(shared, Box::new(LogHead::of(log))));
            }
        }
    }

    fn add_columns<T: 'static>(&mut self, owner: &Arc<T>, columns: fn(&T) -> &[Column]) {
        for run in runs(columns(owner)) {
            self.then(owner, move |owner| Part::Columns(columns(owner)[run].into()));
        }
    }

    fn add_bytes<T: 'static>(&mut self, owner: &Arc<T>, bytes: fn(&T) -> &[u8]) {
        let length = bytes(owner).len();
        for start in (0..length).step_by(FRAME_BYTES) {
            let run = start..length.min(start + FRAME_BYTES);
            self.then(owner, move |owner| Part::Bytes(bytes(owner)[run].into()));
        }
    }

    fn then<T: 'static>(&mut self, owner: &Arc<T>, part: impl FnOnce(&T) -> Part + 'static) {
        let owner = Arc::clone(owner);
        self.steps.push_back(Box::new(move |checksum| frame(&part(&owner), checksum)));
    }
}

impl Iterator for SnapshotWriter {
    type Item = Vec<u8>;

    fn next(&mut self) -> Option<Vec<u8>> {
        self.steps.pop_front().map(|step| step(&mut self.checksum))
    }
}

fn runs(columns: &[Column]) -> Vec<Range<usize>> {
    let (mut runs, mut start, mut bytes) = (Vec::new(), 0, 0);
    for (end, column) in (1..).zip(columns) {
        bytes += column.bytes();
        if bytes >= FRAME_BYTES || end == columns.len() {
            runs.push(start..end);
            (start, bytes) = (end, 0);
        }
    }
    runs
}
