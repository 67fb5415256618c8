//! The best threshold on a numeric column.

use super::split::SplitEvaluator;
use super::{Cuts, Rule, Split, Sums};

/// The column's best split, if it takes the lead in `evaluator`.
pub(super) fn best_threshold(
    evaluator: &mut SplitEvaluator,
    feature: usize,
    cuts: &Cuts,
    bins: &[Sums],
    missing: Sums,
) -> Option<Split> {
    let (trend, thresholds) = (evaluator.params.trend(feature), &cuts.thresholds);
    // Rising, with missing values on the right.
    let rising = scan_bins::<true>(evaluator, &bins[..thresholds.len()], trend);
    let mut best = rising.map(|(taken, left)| (thresholds[taken - 1], left, false));
    if missing != Sums::default() {
        // Falling, with them on the left. Parting present from missing again matters under a trend.
        if let Some((taken, right)) = scan_bins::<false>(evaluator, bins, -trend) {
            best = Some((cuts.lower_edge(bins.len() - taken), evaluator.total - right, true));
        }
    }
    best.map(|(threshold, left, missing_left)| Split {
        feature,
        rule: Rule::Below(threshold),
        missing_left,
        gain: evaluator.gain,
        left,
    })
}

/// The same for one threshold. `draw`, from 0 to 1, places it among the bins that the node spans.
#[inline(never)]
pub(super) fn random_threshold(
    evaluator: &mut SplitEvaluator,
    feature: usize,
    cuts: &Cuts,
    (bins, missing): (&[Sums], Sums),
    draw: f64,
) -> Option<Split> {
    let first = bins.iter().position(|bin| bin.h > 0.0)?;
    let last = bins.iter().rposition(|bin| bin.h > 0.0)?;
    // After the last bin, a threshold parts present from missing.
    let places = last - first + usize::from(missing.h > 0.0);
    let taken = first + 1 + (draw * places as f64) as usize;
    let threshold = *cuts.thresholds.get(taken - 1).filter(|_| places > 0)?;
    let below = bins[first..taken].iter().fold(Sums::default(), |sum, &bin| sum + bin);
    let trend = evaluator.params.trend(feature);
    let mut best = evaluator.enter(below, trend).then_some((below, false));
    if missing.h > 0.0 && evaluator.enter(below + missing, trend) {
        best = Some((below + missing, true));
    }
    let (rule, gain) = (Rule::Below(threshold), evaluator.gain);
    best.map(|(left, missing_left)| Split { feature, rule, missing_left, gain, left })
}

/// [`scan`] from either end of a slice, which hurries over the candidates that have no chance.
#[inline(never)]
fn scan_bins<const RISING: bool>(
    evaluator: &mut SplitEvaluator,
    bins: &[Sums],
    trend: i8,
) -> Option<(usize, Sums)> {
    let (mut side, mut taken, mut best) = (Sums::default(), 0, None);
    while taken < bins.len() {
        taken += if RISING {
            evaluator.pass_over(&mut side, bins[taken..].as_chunks().0.iter().copied())
        } else {
            let pairs = bins[..bins.len() - taken].as_rchunks().1.iter().rev();
            evaluator.pass_over(&mut side, pairs.map(|&[a, b]| [b, a]))
        };
        let bin = |at: usize| bins[if RISING { at } else { bins.len() - 1 - at }];
        let end = bins.len().min(taken + 2);
        while taken < end {
            side += bin(taken);
            taken += 1;
            if evaluator.enter(side, trend) {
                best = Some((taken, side));
            }
        }
        // In a small node most bins are empty, and each would offer the last candidate again.
        while taken < bins.len() && bin(taken) == Sums::default() {
            taken += 1;
        }
    }
    best
}

/// Enters each leading run of `bins`. Returns the length and sums of the last to take the lead.
pub(super) fn scan(
    evaluator: &mut SplitEvaluator,
    bins: impl Iterator<Item = Sums>,
    trend: i8,
) -> Option<(usize, Sums)> {
    let mut side = Sums::default();
    let mut best = None;
    for (index, bin) in bins.enumerate() {
        side += bin;
        if evaluator.enter(side, trend) {
            best = Some((index + 1, side));
        }
    }
    best
}
