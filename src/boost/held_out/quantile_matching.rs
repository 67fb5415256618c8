//! Putting a fold's margins on the final model's scale, so that a threshold means the same for both.

use crate::base::compact::SortFloats;

/// Its multiples, less their whole parts, fill the unit interval evenly.
const GOLDEN_RATIO: f64 = 1.618_033_988_749_895;

/// Moves each of `margins` from its rank among `own` to the value of that rank among `wanted`.
///
/// Those two are the fold's and the final model's margins for the same rows, which both learned
/// from. All three hold `outputs` margins for each row.
pub fn match_quantiles(margins: &mut [f32], own: &[f32], wanted: &[f32], outputs: usize) {
    for output in 0..outputs {
        let [own, wanted] = [own, wanted].map(|all| {
            let mut sorted: Vec<f32> = all[output..].iter().step_by(outputs).copied().collect();
            sorted.sort_ascending();
            sorted
        });
        for (row, margin) in margins.iter_mut().skip(output).step_by(outputs).enumerate() {
            *margin = matched(*margin, &own, &wanted, (row as f64 * GOLDEN_RATIO).fract());
        }
    }
}

/// A short model gives many rows one margin. `place`, from 0 to 1, spreads them over their ranks.
fn matched(margin: f32, own: &[f32], wanted: &[f32], place: f64) -> f32 {
    let (below, through) =
        (own.partition_point(|&it| it < margin), own.partition_point(|&it| it <= margin));
    if through > below {
        return wanted[below + (place * (through - below) as f64) as usize];
    }
    let (lower, upper) = (below.saturating_sub(1), below.min(own.len() - 1));
    if lower == upper {
        return wanted[lower] + (margin - own[lower]);
    }
    let share = (margin - own[lower]) / (own[upper] - own[lower]);
    wanted[lower] + share * (wanted[upper] - wanted[lower])
}
