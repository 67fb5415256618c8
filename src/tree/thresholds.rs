//! The best threshold on a numeric column.

use super::split::Contest;
use super::{Rule, Split, Sums};

/// The column's best split, if it takes the lead in `contest`.
pub(super) fn best_threshold(
    contest: &mut Contest,
    feature: usize,
    thresholds: &[f32],
    bins: &[Sums],
    missing: Sums,
) -> Option<Split> {
    // Rising, with missing values on the right.
    let rising = scan(contest, bins[..thresholds.len()].iter());
    let mut best = rising.map(|(taken, left)| (taken - 1, left, false));
    if missing != Sums::default() {
        // Falling, with them on the left. Parting present from missing has been tried already.
        if let Some((taken, right)) = scan(contest, bins[1..].iter().rev()) {
            best = Some((bins.len() - 1 - taken, contest.total - right, true));
        }
    }
    best.map(|(last_left_bin, left, missing_left)| Split {
        feature,
        rule: Rule::Below(thresholds[last_left_bin]),
        missing_left,
        gain: contest.gain,
        left,
    })
}

/// Enters each leading run of `bins`. Returns the length and sums of the last to take the lead.
pub(super) fn scan<'a>(
    contest: &mut Contest,
    bins: impl Iterator<Item = &'a Sums>,
) -> Option<(usize, Sums)> {
    let mut side = Sums::default();
    let mut best = None;
    for (index, &bin) in bins.enumerate() {
        side += bin;
        if contest.enter(side) {
            best = Some((index + 1, side));
        }
    }
    best
}
