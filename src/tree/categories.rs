//! The best set of levels on a categorical column.

use super::smoothing::smoothed;
use super::split::SplitEvaluator;
use super::thresholds::scan;
use super::{Rule, Split, Sums};
use crate::sketch::to_key;

/// The column's best split, if it takes the lead in `evaluator`. `order` is scratch space.
#[inline(never)]
pub(super) fn best_categories(
    evaluator: &mut SplitEvaluator,
    feature: usize,
    levels: &[Sums],
    missing: Sums,
    noise: f64,
    order: &mut Vec<u64>,
) -> Option<Split> {
    let (mut codes, right, missing_left) = if levels.len() < evaluator.params.max_cat_to_onehot {
        one_against_the_rest(evaluator, levels, missing)?
    } else if evaluator.params.cat_smoothing > 0.0 {
        smoothed(evaluator, levels, missing, noise, order)?
    } else {
        ordered_by_weight(evaluator, levels, order)?
    };
    codes.sort_unstable();
    let left = evaluator.total - right;
    Some(Split { feature, rule: Rule::Among(codes), missing_left, gain: evaluator.gain, left })
}

/// The codes that go right, that side's sums, and whether missing values go left.
pub(super) type Choice = (Vec<u32>, Sums, bool);

fn one_against_the_rest(
    evaluator: &mut SplitEvaluator,
    levels: &[Sums],
    missing: Sums,
) -> Option<Choice> {
    let mut best = None;
    for (code, &level) in (0..).zip(levels) {
        for (right, missing_left) in [(level, true), (level + missing, false)] {
            if evaluator.enter(right, 0) {
                best = Some((code, right, missing_left));
            }
        }
    }
    best.map(|(code, right, missing_left)| (vec![code], right, missing_left))
}

fn ordered_by_weight(
    evaluator: &mut SplitEvaluator,
    levels: &[Sums],
    order: &mut Vec<u64>,
) -> Option<Choice> {
    // The weight in the high half and the code in the low, so that equal weights sort by code.
    let key = |(code, &level)| u64::from(to_key(evaluator.params.weight(level))) << 32 | code;
    order.clear();
    order.extend((0..).zip(levels).map(key));
    let reach = evaluator.params.max_cat_threshold.min(levels.len()).saturating_sub(1);
    sort_ends(order, reach);

    let level = |&key: &u64| levels[key as u32 as usize];
    let lowest = scan(evaluator, order[..reach].iter().map(level), 0);
    let highest = scan(evaluator, order.iter().rev().take(reach).map(level), 0);
    let (listed, right, missing_left) = match highest {
        Some((taken, left)) => (levels.len() - taken, evaluator.total - left, false),
        None => lowest.map(|(taken, right)| (taken, right, true))?,
    };
    Some((order[..listed].iter().map(|&key| key as u32).collect(), right, missing_left))
}

/// Puts the first and last `reach` keys in their sorted places. The scans read no others.
pub(super) fn sort_ends(keys: &mut [u64], reach: usize) {
    if keys.len() <= 4 * reach {
        return keys.sort_unstable();
    }
    keys.select_nth_unstable(reach);
    let (low, rest) = keys.split_at_mut(reach);
    let (_, _, high) = rest.select_nth_unstable(rest.len() - reach - 1);
    low.sort_unstable();
    high.sort_unstable();
}
