//! Turning a ranking into probabilities, so that the best action is tried most but not always.
//!
//! An explorer is a file with a [`Definition`] and an [`Explore`], and a line in the list below.

mod bag;
pub(super) mod cover;
mod epsilon;
mod explorer;
pub(super) mod first;
mod floor;
pub(super) mod regcb;
mod round;
pub(super) mod softmax;
pub(super) mod squarecb;
mod voting;

use super::config::keys::{CB_EXPLORE, CB_EXPLORE_ADF, CB_SAMPLE, EPSILON, FIRST_ONLY};
use super::config::settings::Settings;
use crate::base::error::Result;
use crate::base::options::bad_parameter;
use crate::base::string_enum::{StringEnum, string_enum};
use explorer::{Definition, Explore};
pub use round::{ExplorerState, Round};

macro_rules! explorers {
    ($($variant:ident = $name:tt in $file:ident,)+) => {
        string_enum! {
            /// How a bandit shares its choices between the action that looks best and the others.
            pub enum Explorer { $($variant = $name,)+ }
        }

        impl Explorer {
            pub(super) fn definition(self) -> &'static Definition {
                match self { $(Self::$variant => &$file::DEFINITION,)+ }
            }
        }
    };
}

// The first is an options object's default. `benches/explorers.mjs` compares them.
explorers! {
    SquareCb = "squarecb" in squarecb,
    Epsilon = "epsilon" in epsilon,
    First = "first" in first,
    Softmax = "softmax" in softmax,
    Bag = "bag" in bag,
    Cover = "cover" in cover,
    RegCb = "regcb" in regcb,
}

/// An explorer, and the settings that all explorers share.
pub struct Exploration {
    pub explorer: Box<dyn Explore>,
    pub epsilon: Option<f32>,
    /// Whether the actions that tie for the best share its probability.
    pub shares_ties: bool,
    /// `--cb_sample`: whether a drawn action is moved to the front.
    pub samples: bool,
}

impl Exploration {
    /// `None` for a learner that does not explore.
    pub fn read(given: &Settings) -> Result<Option<Self>> {
        let definitions = Explorer::ALL.iter().map(|name| name.definition());
        let mut chosen = definitions.filter_map(|it| Some((given.first_of(it.selectors)?, it)));
        let (name, definition) = chosen.next().unzip();
        if let (Some(first), Some((second, _))) = (name, chosen.next()) {
            let message = format!("--{first} and --{second} are two explorers. Keep one.");
            return Err(bad_parameter(message));
        }
        if !given.has(&CB_EXPLORE_ADF) && !given.has(&CB_EXPLORE) {
            let Some(name) = name.or(given.first_of(&[&EPSILON, &CB_SAMPLE])) else {
                return Ok(None);
            };
            return Err(bad_parameter(format!("--{name} needs --cb_explore_adf or --cb_explore.")));
        }
        Ok(Some(Self {
            explorer: (definition.unwrap_or(&epsilon::DEFINITION).build)(given)?,
            epsilon: given.number(&EPSILON)?,
            shares_ties: !given.has(&FIRST_ONLY),
            samples: given.has(&CB_SAMPLE),
        }))
    }
}
