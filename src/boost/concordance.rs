//! Harrell's concordance: among pairs of rows whose order of events is known, the share in which the
//! earlier one has the higher risk.

use super::validation::dense_ranks;
use crate::base::compact::sort_rows;
use crate::sketch::to_key;

/// The weights of the rows so far, by the rank of their risk: a Fenwick tree.
struct Weights(Vec<f64>);

impl Weights {
    fn add(&mut self, rank: u32, weight: f64) {
        let mut at = rank as usize;
        while at < self.0.len() {
            self.0[at] += weight;
            at |= at + 1;
        }
    }

    fn below(&self, rank: u32) -> f64 {
        let (mut end, mut sum) = (rank as usize, 0.0);
        while end > 0 {
            sum += self.0[end - 1];
            end &= end - 1;
        }
        sum
    }
}

/// Each row's event came from `lowers` to `uppers`.
pub struct Events<'a> {
    pub lowers: &'a [f32],
    pub uppers: &'a [f32],
    pub weights: Option<&'a [f32]>,
}

impl Events<'_> {
    /// For each row, the weight of its pairs that are in the right order, and of all its pairs. A tie
    /// of risks counts half.
    #[inline(never)]
    pub fn pairs(&self, risks: &[f64]) -> Vec<[f64; 2]> {
        let (levels, ranks) = dense_ranks(risks);
        let weight = |row: usize| self.weights.map_or(1.0, |it| f64::from(it[row]));
        let sorted = |keys: &[u32]| {
            let mut order = Vec::from_iter(0..keys.len() as u32);
            sort_rows(&mut order, keys);
            Vec::from_iter(order.into_iter().map(|row| row as usize))
        };
        // A row that was last seen at some time has its event after it, and so after one at that time.
        let start = |(&lower, &upper): (&f32, &f32)| to_key(lower) + u32::from(lower < upper);
        let starts = Vec::from_iter(self.lowers.iter().zip(self.uppers).map(start));
        let ends = Vec::from_iter(self.uppers.iter().map(|&it| to_key(it)));
        let mut pairs = vec![[0.0; 2]; risks.len()];
        // First each row meets those that ended before it started, and then the reverse.
        for is_later in [true, false] {
            let flipped = |keys: &[u32]| Vec::from_iter(keys.iter().map(|it| !it));
            let (own, others) = match is_later {
                true => (starts.clone(), ends.clone()),
                false => (flipped(&ends), flipped(&starts)),
            };
            let (mut met, mut total) = (Weights(vec![0.0; levels.len()]), 0.0);
            let mut waiting = sorted(&others).into_iter().peekable();
            for row in sorted(&own) {
                while let Some(other) = waiting.next_if(|&other| others[other] < own[row]) {
                    met.add(ranks[other], weight(other));
                    total += weight(other);
                }
                let safer = (met.below(ranks[row]) + met.below(ranks[row] + 1)) / 2.0;
                pairs[row][0] += weight(row) * if is_later { total - safer } else { safer };
                pairs[row][1] += weight(row) * total;
            }
        }
        pairs
    }
}

/// The concordance, which is a half where there are no pairs, and the weight of all rows' pairs.
pub fn share_in_order(pairs: &[[f64; 2]]) -> (f64, f64) {
    let [right, all] = [0, 1].map(|at| pairs.iter().map(|it| it[at]).sum::<f64>());
    (if all > 0.0 { (right / all).clamp(0.0, 1.0) } else { 0.5 }, all)
}
