//! From what a user passes, VW's string or an options object, to a learner.

use serde_json::Value;

use super::arguments::{Arguments, bad};
use super::{Config, Learner};
use crate::error::Result;
use crate::example::sniff;

impl Learner {
    /// `head` is the start of the log that it will learn from, if there is one, and `from` a saved
    /// learner to go on with.
    pub fn from_options(options: &Value, head: Option<&[u8]>, from: Option<&[u8]>) -> Result<Self> {
        let resume = |saved, more| {
            let mut learner = Self::load(saved)?;
            learner.reconfigure(more).map(|()| learner)
        };
        match (options, from) {
            (Value::String(text), None) => Self::new(Config::parse(text)?),
            (Value::Object(object), None) => {
                Self::new(Config::from_object(object, head.map(sniff).transpose()?.as_ref())?)
            }
            (Value::String(text), Some(saved)) => resume(saved, Arguments::parse(text)?),
            (Value::Object(object), Some(saved)) => resume(saved, Arguments::from_object(object)?),
            _ => Err(bad("The options are an object, or a string as VW takes it.")),
        }
    }
}
