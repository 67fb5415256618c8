//! Splitting a category by what its levels would do on new rows.
//!
//! Among thousands of levels, some always look extreme by chance, and a split on them outbids real
//! ones. So each level's gradient is taken as a true effect plus noise. The effects' variance is
//! what the levels show beyond the noise's, and splits are judged on each effect's posterior mean,
//! which picking the extremes does not bias. A column of pure noise then gains next to nothing.

use super::Sums;
use super::categories::{Choice, sort_ends};
use super::split::SplitEvaluator;
use super::thresholds::scan;
use crate::sketch::to_key;

/// `noise` is the variance of the node's gradients for each unit of hessian. Missing values count
/// as a level. The side with fewer levels is the listed one, so unseen levels go with the many.
pub(super) fn smoothed(
    evaluator: &mut SplitEvaluator,
    levels: &[Sums],
    missing: Sums,
    noise: f64,
    order: &mut Vec<u64>,
) -> Option<Choice> {
    let (params, mean) = (evaluator.params, evaluator.total.g / evaluator.total.h);
    let level = |code: u32| levels.get(code as usize).copied().unwrap_or(missing);
    let present = || (0..=levels.len() as u32).filter(|&code| level(code).h > 0.0);

    let (mut excess, mut scale) = (0.0, 0.0);
    for Sums { g, h } in present().map(level) {
        let (residual, damping) = (g - h * mean, 1.0 / (h + params.lambda));
        // Taking the node's own mean away removes this share of a level's variance.
        let free = h * (1.0 - h / evaluator.total.h);
        excess += (residual * residual - params.cat_smoothing * noise * free) * damping;
        scale += free * h * damping;
    }
    if excess <= 0.0 || scale <= 0.0 {
        return None;
    }
    // A level with this much hessian keeps half of its apparent effect.
    let half_trust = noise * scale / excess;
    let effect = |Sums { g, h }: Sums| (g - h * mean) / (h + half_trust);

    order.clear();
    order.extend(
        present().map(|code| u64::from(to_key(effect(level(code)) as f32)) << 32 | u64::from(code)),
    );
    let reach = (order.len() / 2).min(params.max_cat_threshold - 1);
    sort_ends(order, reach);
    let expected = |&key: &u64| {
        let sums = level(key as u32);
        Sums { g: sums.h * (mean + effect(sums)), ..sums }
    };
    let lowest = scan(evaluator, order[..reach].iter().map(expected), 0);
    let taken = match scan(evaluator, order.iter().rev().take(reach).map(expected), 0) {
        Some((count, _)) => &order[order.len() - count..],
        None => &order[..lowest?.0],
    };

    let is_level = |&code: &u32| (code as usize) < levels.len();
    let right = taken.iter().fold(Sums::default(), |sum, &key| sum + level(key as u32));
    let codes: Vec<u32> = taken.iter().map(|&key| key as u32).filter(is_level).collect();
    if codes.is_empty() {
        // XGBoost cannot store an empty list, so missing values alone go left.
        return Some(((0..levels.len() as u32).collect(), evaluator.total - right, true));
    }
    let missing_left = codes.len() == taken.len();
    Some((codes, right, missing_left))
}
