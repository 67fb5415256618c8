//! A workspace's values in one file. Their names are the package's business, and pass as text.

mod frames;
mod read;
mod stored_log;
mod write;

use std::borrow::Cow;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use read::{Snapshot, SnapshotReader};
pub use stored_log::log_bytes;
pub use write::SnapshotWriter;

use crate::model::{HeldOutRows, Model};
use crate::policy::{Groups, Log};
use crate::table::{Column, ColumnFormula, ColumnVersion1, Filtered, Table, TableHead};
use stored_log::LogHead;

#[derive(Clone)]
pub enum Value {
    Table(Arc<Table>),
    /// One that was made from a table shares it with an earlier value, if the table is one.
    Log(Arc<Log>),
    Model(Arc<Model>),
    /// A learner, a policy or a sketch, in its own format.
    File(Arc<Vec<u8>>),
}

/// What one frame holds. Columns and bytes pile up until a later part says whose they are.
#[derive(Serialize, Deserialize)]
enum Part<'a> {
    ColumnsVersion1(Vec<ColumnVersion1>),
    Bytes(Cow<'a, [u8]>),
    Table(TableHead),
    /// The table of the log that comes next, and no value by itself.
    Contexts(TableHead),
    /// With the position of its table among the values, unless that came as `Contexts`.
    Log(Option<usize>, Box<LogHead<'a>>),
    /// The bytes were its XGBoost JSON.
    Model,
    File,
    /// The last part of a file.
    Names(Cow<'a, str>),
    /// The users of the log that comes next. Parts are stored by position, so new ones go last.
    Groups(Cow<'a, Groups>),
    Columns(Cow<'a, [Column]>),
    /// Those of the table before it.
    Formulas(Cow<'a, [ColumnFormula]>),
    /// Those of the model before it.
    HeldOut(Cow<'a, HeldOutRows>),
    /// Of the table before it.
    Filtered(Cow<'a, Filtered>),
}
