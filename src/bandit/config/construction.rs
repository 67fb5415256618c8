//! From what a user passes, VW's string or an options object, to a learner.

use serde_json::Value;

use super::arguments::{Arguments, bad};
use crate::bandit::{Config, Learner};
use crate::base::error::Result;
use crate::vw::{is_hashed_as_json, sniff};

impl Learner {
    /// `head` is the start of the log that it will learn from, if there is one, and `from` a saved
    /// learner to go on with.
    pub fn from_options(options: &Value, head: Option<&[u8]>, from: Option<&[u8]>) -> Result<Self> {
        let resume = |saved, more| {
            let mut learner = Self::load(saved)?;
            learner.reconfigure(more).map(|()| learner)
        };
        let mut learner = match (options, from) {
            (Value::String(text), None) => Self::new(Config::parse(text)?),
            (Value::Object(object), None) => {
                Self::new(Config::from_object(object, head.map(sniff).transpose()?.as_ref())?)
            }
            (Value::String(text), Some(saved)) => resume(saved, Arguments::parse(text)?),
            (Value::Object(object), Some(saved)) => resume(saved, Arguments::from_object(object)?),
            _ => Err(bad("The options are an object, or a string as VW takes it.")),
        }?;
        learner.expect_format(|| head.is_some_and(is_hashed_as_json));
        Ok(learner)
    }

    /// The memory that the weights of [`Learner::from_options`] would take.
    pub fn table_bytes(options: &Value, from: Option<&[u8]>) -> Option<usize> {
        let config = match (options, from) {
            (_, Some(saved)) => Self::saved_config(saved),
            (Value::String(text), _) => Config::parse(text),
            _ => {
                let bits = options.get("bits").map(|bits| ("bits".to_owned(), bits.clone()));
                Config::from_object(&bits.into_iter().collect(), None)
            }
        };
        config.ok().map(|it| it.table_bytes())
    }
}
