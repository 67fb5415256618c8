//! How well scores rank one class above the rest, at every threshold.

use crate::model::assessment::{CalibrationBin, ClassCurves, CurvePoint};
use crate::sketch::{from_key, to_key};

/// A curve has a point wherever the two rates have together risen by this much.
const POINT_SPACING: f64 = 0.01;
const CALIBRATION_BINS: f64 = 10.0;

/// The rows that share one score.
pub struct Tier {
    score: f32,
    positives: f64,
    negatives: f64,
}

/// The tiers from the highest score down, and each row's. `outcome` gives a row's share of the
/// class and its weight.
pub fn rank(
    scores: impl Iterator<Item = f32>,
    outcome: impl Fn(usize) -> (f64, f64),
) -> (Vec<Tier>, Vec<u32>) {
    let mut keys: Vec<u64> =
        scores.zip(0..).map(|(score, row)| u64::from(!to_key(score)) << 32 | row).collect();
    keys.sort_unstable();
    let mut tier_of = vec![0; keys.len()];
    let tier = |(tied, index): (&[u64], u32)| {
        tied.iter().for_each(|&key| tier_of[key as u32 as usize] = index);
        let mut tier =
            Tier { score: from_key(!(tied[0] >> 32) as u32), positives: 0.0, negatives: 0.0 };
        for (share, weight) in tied.iter().map(|&key| outcome(key as u32 as usize)) {
            tier.positives += weight * share;
            tier.negatives += weight * (1.0 - share);
        }
        tier
    };
    (keys.chunk_by(|a, b| a >> 32 == b >> 32).zip(0..).map(tier).collect(), tier_of)
}

/// For each tier and each of the two areas, how far it moves with the weight of a row of the class,
/// and of another row. For the area under the ROC curve these are DeLong's placements.
pub fn influences(ranking: &ClassCurves, tiers: &[Tier]) -> Vec<[[f64; 2]; 2]> {
    let &ClassCurves { positives, negatives, auc, average_precision, .. } = ranking;
    let (mut hits, mut misses) = (positives, negatives);
    // How the precision at this tier's and lower tiers' positives moves with a row above them.
    let (mut raised, mut lowered) = (0.0, 0.0);
    let of = |tier: &Tier| {
        let above = (hits + misses).max(tier.positives + tier.negatives);
        let precision = hits / above;
        raised += tier.positives * (1.0 - precision) / above;
        lowered += tier.positives * precision / above;
        let beaten = 1.0 - (misses - tier.negatives / 2.0) / negatives;
        let beating = (hits - tier.positives / 2.0) / positives;
        hits -= tier.positives;
        misses -= tier.negatives;
        [
            [(beaten - auc) / positives, (beating - auc) / negatives],
            [(precision - average_precision + raised) / positives, -lowered / positives],
        ]
    };
    let mut found: Vec<_> = tiers.iter().rev().map(of).collect();
    found.reverse();
    found
}

impl ClassCurves {
    /// `None` unless there are rows both of the class and not of it.
    pub fn new(class_index: usize, tiers: &[Tier], probability: fn(f32) -> f32) -> Option<Self> {
        let positives: f64 = tiers.iter().map(|tier| tier.positives).sum();
        let negatives: f64 = tiers.iter().map(|tier| tier.negatives).sum();
        if positives == 0.0 || negatives == 0.0 {
            return None;
        }
        let (mut hits, mut misses, mut wins, mut precisions, mut next_point) =
            (0.0, 0.0, 0.0, 0.0, 0.0);
        let (mut points, mut bins) =
            (Vec::new(), vec![CalibrationBin::default(); CALIBRATION_BINS as usize]);
        for (index, tier) in tiers.iter().enumerate() {
            let (weight, threshold) = (tier.positives + tier.negatives, probability(tier.score));
            let depth = (hits + misses + weight / 2.0) / (positives + negatives);
            let bin =
                &mut bins[((1.0 - depth) * CALIBRATION_BINS).min(CALIBRATION_BINS - 1.0) as usize];
            bin.predicted += f64::from(threshold) * weight;
            bin.observed += tier.positives;
            bin.weight += weight;

            // A tie counts as half a win.
            wins += tier.negatives * (hits + tier.positives / 2.0);
            hits += tier.positives;
            misses += tier.negatives;
            let precision = hits / (hits + misses);
            precisions += tier.positives * precision;
            let (true_positive_rate, false_positive_rate) = (hits / positives, misses / negatives);
            // The last row above a half gives the confusion matrix's own point.
            let is_edge = tiers
                .get(index + 1)
                .is_none_or(|next| threshold > 0.5 && probability(next.score) <= 0.5);
            if is_edge || true_positive_rate + false_positive_rate >= next_point {
                next_point = true_positive_rate + false_positive_rate + POINT_SPACING;
                let (true_positives, false_positives) = (hits, misses);
                points.push(CurvePoint {
                    threshold,
                    true_positives,
                    false_positives,
                    true_positive_rate,
                    false_positive_rate,
                    precision,
                });
            }
        }
        bins.retain(|bin| bin.weight > 0.0);
        for bin in &mut bins {
            (bin.predicted, bin.observed) = (bin.predicted / bin.weight, bin.observed / bin.weight);
        }
        let (auc, average_precision) = (wins / (positives * negatives), precisions / positives);
        Some(Self {
            class_index,
            positives,
            negatives,
            auc,
            average_precision,
            points,
            calibration: bins,
        })
    }
}
