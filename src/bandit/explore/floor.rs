//! A minimum probability for every action.

use crate::bandit::reductions::cb_adf::ActionScore;

/// Projects onto the distributions in which every action has its share of `epsilon`: the small
/// probabilities rise to it, and the others all give up the same amount. Unless `floors_all`, an
/// action of probability 0 stays there.
pub fn enforce_min_probability(
    entries: &mut [ActionScore],
    epsilon: f32,
    floors_all: bool,
    sorted: &mut Vec<f32>,
) {
    if epsilon == 0.0 {
        return;
    }
    let counts = |entry: &ActionScore| floors_all || entry.score > 0.0;
    sorted.clear();
    sorted.extend(entries.iter().filter(|entry| counts(entry)).map(|entry| entry.score));
    sorted.sort_unstable_by(|a, b| b.total_cmp(a));
    let count = sorted.len();
    let is_uniform = epsilon > 0.999;
    let floor = if is_uniform { 1.0 } else { epsilon } / count as f32;

    let (mut sum, mut shift) = (0.0, 1.0);
    for (index, &probability) in sorted.iter().enumerate().filter(|_| !is_uniform) {
        sum += probability;
        let shared = ((count - index - 1) as f32 * floor + sum - 1.0) / (index + 1) as f32;
        if index == 0 || probability > shared + floor {
            shift = shared;
        }
    }
    for entry in entries.iter_mut().filter(|entry| counts(entry)) {
        entry.score = (entry.score - shift).max(floor);
    }
}
