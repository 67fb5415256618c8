//! The quirks of Vowpal Wabbit that a parser or a learner may repeat.

use serde::{Deserialize, Serialize};

/// One field for each quirk, true where VW's behaviour is kept. VW's option string and VW's model
/// file get [`Rules::VW`], and an options object gets [`Rules::CORRECTED`]. Files store only which
/// of the two was used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "bool", into = "bool")]
#[non_exhaustive]
pub struct Rules {
    /// A decimal in text is read by VW's fast method, and may be off in its last bits.
    pub inexact_decimals: bool,
    /// A namespace's scale does not apply to a category, as in `|a:2 color:red`.
    pub unscaled_categories: bool,
    /// A `null` in a JSON array takes no position, so the numbers after it move up.
    pub null_shifts_array: bool,
    /// With `--hash_seed` or `--hash all`, the default namespace has one hash in text and another
    /// in JSON.
    pub default_hash_by_format: bool,
    /// `--normalized` without `--adaptive` scales by the adaptive power, `power_t` - 1, and not -1.
    pub adaptive_norm_power: bool,
    /// The learning rate and the explorer's settings do not scale with the range of the costs.
    pub absolute_cost_scale: bool,
    /// A cost far beyond the usual ones is learned in full.
    pub unclipped_outliers: bool,
    /// SquareCB and RegCB weight an event's last action by 1 / probability, unlike the others.
    pub last_action_weighted: bool,
    /// RegCB ignores `--epsilon`.
    pub regcb_ignores_epsilon: bool,
    /// Cover orders equally likely actions by scores that it sums by rank, and not by action.
    pub cover_sums_by_rank: bool,
    /// A run learns from a log in which many events have no cost, without asking what that means.
    pub allows_missing_costs: bool,
}

impl Rules {
    pub const VW: Self = Self::new(false);
    pub const CORRECTED: Self = Self::new(true);

    const fn new(corrected: bool) -> Self {
        let as_vw = !corrected;
        Self {
            inexact_decimals: as_vw,
            unscaled_categories: as_vw,
            null_shifts_array: as_vw,
            default_hash_by_format: as_vw,
            adaptive_norm_power: as_vw,
            absolute_cost_scale: as_vw,
            unclipped_outliers: as_vw,
            last_action_weighted: as_vw,
            regcb_ignores_epsilon: as_vw,
            cover_sums_by_rank: as_vw,
            allows_missing_costs: as_vw,
        }
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self::VW
    }
}

/// From the `corrected` flag of a file or of `parseExample`.
impl From<bool> for Rules {
    fn from(corrected: bool) -> Self {
        Self::new(corrected)
    }
}

impl From<Rules> for bool {
    fn from(rules: Rules) -> Self {
        rules == Rules::CORRECTED
    }
}
