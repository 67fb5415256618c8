//! From what a user passes, VW's string or an options object, to a learner.

use serde_json::Value;

use super::adaptation::Adaptation;
use super::keys::CB_EXPLORE_ADF;
use super::options::LearnerOptions;
use super::settings::Settings;
use crate::bandit::{Config, Learner};
use crate::base::error::Result;
use crate::base::options::bad_parameter;
use crate::vw::{Rules, Sniffed, is_hashed_as_json, sniff};

impl Config {
    /// From VW's option string, computing what VW would.
    pub fn parse(options: &str) -> Result<Self> {
        Self::new(Settings::parse(options)?, Rules::VW, false)
    }

    /// From an options object, with the corrected rules. `log` is the one that it will learn from.
    pub fn from_object(object: &Value, log: Option<&Sniffed>) -> Result<Self> {
        let options = LearnerOptions::from_object(object)?;
        let settings = options.new_settings(log)?;
        let auto_interactions =
            settings.has(&CB_EXPLORE_ADF) && options.bandit.linear.interactions.is_none();
        let adaptation = Adaptation { is_bayesian: true, half_life: None };
        let mut config = Self::new(settings, Rules::CORRECTED, auto_interactions)?
            .adapting(Some(adaptation).filter(|_| !options.bandit.vw_compatible));
        config.set_half_life(options.bandit.half_life).map(|()| config)
    }
}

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
            (Value::Object(_), None) => {
                Self::new(Config::from_object(options, head.map(sniff).transpose()?.as_ref())?)
            }
            (Value::String(text), Some(saved)) => resume(saved, Settings::parse(text)?),
            (Value::Object(_), Some(saved)) => {
                let options = LearnerOptions::from_object(options)?;
                let mut learner = resume(saved, options.changed_settings()?)?;
                learner.config.set_half_life(options.bandit.half_life)?;
                options.classes.map_or(Ok(()), |count| learner.set_classes(count as usize))?;
                Ok(learner)
            }
            _ => Err(bad_parameter("The options are an object, or a string as VW takes it.")),
        }?;
        learner.expect_format(|| head.is_some_and(is_hashed_as_json));
        Ok(learner)
    }

    /// The memory that the weights of [`Learner::from_options`] would take.
    pub fn table_bytes(options: &Value, from: Option<&[u8]>) -> Option<usize> {
        let config = match (options, from) {
            (_, Some(saved)) => Self::saved_config(saved),
            (Value::String(text), _) => Config::parse(text),
            _ => Config::from_object(&serde_json::json!({ "bits": options.get("bits") }), None),
        };
        config.ok().map(|it| it.table_bytes())
    }
}
