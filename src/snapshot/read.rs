//! Reading a snapshot that is pushed in, in chunks.

use std::mem::take;
use std::sync::Arc;

use super::frames::{Frames, damaged};
use super::{Part, Value};
use crate::base::error::Result;
use crate::model::Model;
use crate::policy::Groups;
use crate::table::{Column, ColumnType, Table};

pub struct Snapshot {
    pub values: Vec<Value>,
    pub names: String,
}

#[derive(Default)]
pub struct SnapshotReader {
    frames: Frames,
    columns: Vec<Column>,
    bytes: Vec<u8>,
    contexts: Option<Arc<Table>>,
    groups: Option<Groups>,
    values: Vec<Value>,
    names: Option<String>,
}

impl SnapshotReader {
    pub fn push(&mut self, bytes: &[u8]) -> Result<()> {
        self.frames.push(bytes)?;
        while self.names.is_none()
            && let Some(part) = self.frames.pop()?
        {
            let position = self.values.len() + 1;
            self.accept(part).ok_or_else(|| {
                damaged(format!("its value number {position} contradicts itself"))
            })?;
        }
        if self.names.is_some() && !self.frames.is_empty() {
            return Err(damaged("more follows its end"));
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Snapshot> {
        let names = self.names.ok_or_else(|| damaged("it is cut short"))?;
        Ok(Snapshot { values: self.values, names })
    }

    fn accept(&mut self, part: Part) -> Option<()> {
        match part {
            Part::ColumnsVersion1(columns) => {
                self.accept(Part::Columns(columns.into_iter().map(Column::from).collect()))?;
            }
            Part::Columns(columns) => {
                columns.iter().all(Column::is_sound).then_some(())?;
                self.columns.extend(columns.into_owned());
            }
            Part::Bytes(bytes) => self.bytes.extend_from_slice(&bytes),
            Part::Table(head) => {
                let table = Table::assemble(head, take(&mut self.columns))?;
                self.values.push(Value::Table(Arc::new(table)));
            }
            Part::Contexts(head) => {
                self.contexts = Some(Arc::new(Table::assemble(head, take(&mut self.columns))?));
            }
            Part::Log(shared, head) => {
                let contexts = match shared.map(|position| self.values.get(position)) {
                    None => self.contexts.take()?,
                    Some(Some(Value::Table(table))) => Arc::clone(table),
                    Some(_) => return None,
                };
                let log = head.assemble(
                    contexts,
                    take(&mut self.columns),
                    take(&mut self.bytes),
                    self.groups.take(),
                )?;
                self.values.push(Value::Log(Arc::new(log)));
            }
            Part::Groups(groups) => self.groups = Some(groups.into_owned()),
            Part::Model => {
                let model = Model::load(&take(&mut self.bytes)).ok()?;
                self.values.push(Value::Model(Arc::new(model)));
            }
            Part::Formulas(formulas) => {
                let Value::Table(table) = self.values.last_mut()? else { return None };
                let is_number = |name| {
                    table
                        .position(name)
                        .is_some_and(|at| table.columns()[at].kind == ColumnType::Number)
                };
                formulas.iter().all(|it| is_number(&it.name)).then_some(())?;
                Arc::get_mut(table)?.formulas = formulas.into_owned();
            }
            Part::Filtered(filtered) => {
                let Value::Table(table) = self.values.last_mut()? else { return None };
                let rows = &filtered.source_rows;
                let are_inside =
                    rows.last().is_some_and(|&last| (last as usize) < filtered.source_size);
                (rows.len() == table.rows()
                    && rows.is_sorted()
                    && are_inside
                    && filtered.source_size <= u32::MAX as usize / 2)
                    .then_some(())?;
                Arc::get_mut(table)?.filtered = Some(filtered.into_owned());
            }
            Part::HeldOut(rows) => {
                let Value::Model(model) = self.values.last_mut()? else { return None };
                let targets = model.targets.len().max(1);
                let is_sound = !rows.rows.is_empty()
                    && model.held_out.len() < targets
                    && rows.labels.len() == rows.rows.len()
                    && rows.rows.len().checked_mul(model.outputs() / targets)
                        == Some(rows.margins.len());
                Arc::get_mut(model).filter(|_| is_sound)?.held_out.push(rows.into_owned());
            }
            Part::File => self.values.push(Value::File(Arc::new(take(&mut self.bytes)))),
            Part::Names(names) => self.names = Some(names.into_owned()),
        }
        Some(())
    }
}
