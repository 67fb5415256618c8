//! How a log is read.

use serde::{Deserialize, Serialize};

use super::{LabelKind, Rules};
use crate::base::error::Result;
use crate::base::options::Given;
use crate::base::string_enum::{StringEnum, string_enum};

string_enum! {
    /// The form in which a log holds its events.
    #[tsify(rename = "LogFormat")]
    pub enum Format {
        Text = "text",
        Json = "json",
        Dsjson = "dsjson",
        Cache = "cache",
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ParseOptions {
    /// `None` goes by the content. A cache is always known by its first bytes.
    pub format: Option<Format>,
    pub label: LabelKind,
    /// Whether an event has a line for each action.
    pub multiline: bool,
    /// VW's `--hash_seed`.
    pub hash_seed: u32,
    /// VW's `--hash all`: names of only digits are hashed like any other.
    pub hash_all: bool,
    /// VW's `--chain_hash`, for JSON strings.
    pub chain_hash: bool,
    pub rules: Rules,
    /// Counts bad events in a warning, where they would be errors.
    pub skip_bad: bool,
    pub keep_names: bool,
    /// For those who read names and not hashes: zeros stay, JSON's text keeps its spaces, and a
    /// number under its key `id` is a category.
    pub as_written: bool,
    /// Makes a probability outside 0 to 1 an error, where it would be clamped.
    pub strict_probabilities: bool,
    /// VW hashes the default namespace one way in text and another in JSON. The corrected rules
    /// use one way for both, and this picks JSON's.
    #[serde(skip)]
    pub hashes_as_json: bool,
    /// The cost of a decision that names its action and probability, but no cost.
    #[serde(skip)]
    pub missing_cost: Option<f32>,
}

impl Format {
    /// The `format` option. It cannot ask for a cache, which is known by its first bytes.
    pub(crate) fn read(given: Given) -> Result<Self> {
        let format = given.choice().ok().filter(|&it| it != Self::Cache);
        format.ok_or_else(|| given.refuse_choice(&Self::NAMES[..Self::Cache as usize]))
    }

    pub(super) fn description(self) -> &'static str {
        match self {
            Format::Text => "VW text",
            Format::Json => "JSON",
            Format::Dsjson => "DSJSON",
            Format::Cache => "a cache",
        }
    }
}
