//! LambdaMART: each pair of a query's rows in which the better should come first is pushed apart, as
//! hard as swapping the two would change the query's score.

use wide::f32x4;

use super::{Gradient, Labels, Loss, Metric, Objective, Params, Setting, Strip};
use crate::base::math::exp_negative;
use crate::base::parallel;
use crate::boost::queries::{Queries, USUAL_CUTOFF, gain, sort_by_score};

/// XGBoost's: only pairs with a row among so many of the highest count.
const USUAL_TOP: usize = 32;

/// Up to this, whole labels are taken for grades, each of which is worth twice the one below.
const MAX_GRADE: f32 = 5.0;

/// What XGBoost stores for a number of pairs that was not set.
const UNSET: f64 = u32::MAX as f64;

pub struct LambdaRank(pub Objective);

impl Params {
    fn top(&self) -> usize {
        self.lambdarank_num_pair_per_sample.unwrap_or(USUAL_TOP)
    }
}

/// One query's rows from the highest score down. Each list has three spare entries, so that any row
/// can start four lanes.
#[derive(Default)]
struct Ranked {
    keys: Vec<u64>,
    scores: Vec<f32>,
    /// e to the power of the score less the highest.
    powers: Vec<f32>,
    /// NaN in the spare entries.
    gains: Vec<f32>,
    /// Swapping two rows changes the metric by their gains' difference times that of the upper one's
    /// first entry and the lower one's second.
    effects: [Vec<f32>; 2],
    g: Vec<f32>,
    h: Vec<f32>,
}

fn lanes(values: &[f32], at: usize) -> f32x4 {
    f32x4::from_array(*values[at..].first_chunk().expect("the list has spare entries"))
}

fn add_lanes(values: &mut [f32], at: usize, terms: f32x4) {
    let sums = (lanes(values, at) + terms).to_array();
    values[at..at + 4].copy_from_slice(&sums);
}

/// In one order on every platform.
fn total(lanes: f32x4) -> f32 {
    let [a, b, c, d] = lanes.to_array();
    (a + b) + (c + d)
}

impl Ranked {
    /// Gives what the changes of the metric are to be divided by. `rows` are from the best label down.
    fn fill(
        &mut self,
        Strip { margins, labels, params, .. }: Strip,
        rows: &[u32],
        discounts: &[f32],
    ) -> f32 {
        let (margins, count) = (&margins.outputs[0], rows.len());
        sort_by_score(&mut self.keys, rows, margins);
        let is_exponential =
            params.objective == Objective::RankNdcg && params.has_exponential_gains();
        let gain_of = |row: u32| gain(labels.values[row as usize], is_exponential);
        let [upper, lower] = &mut self.effects;
        for list in [
            &mut self.scores,
            &mut self.powers,
            &mut self.gains,
            &mut self.g,
            &mut self.h,
            upper,
            lower,
        ] {
            list.clear();
            list.resize(count + 3, 0.0);
        }
        for (at, row) in self.keys.iter().map(|&key| key as u32).enumerate() {
            (self.scores[at], self.gains[at]) = (margins[row as usize], gain_of(row));
        }
        self.gains[count..].fill(f32::NAN);
        let peak = self.scores[0];
        for (power, score) in self.powers.iter_mut().zip(&self.scores[..count]) {
            *power = exp_negative(score - peak);
        }
        let [upper, lower] = &mut self.effects;
        match params.objective {
            Objective::RankNdcg => {
                upper[..count].copy_from_slice(&discounts[..count]);
                lower[..count].copy_from_slice(&discounts[..count]);
                let ideal = rows.iter().zip(discounts).take(params.top());
                ideal.map(|(&row, discount)| gain_of(row) * discount).sum()
            }
            Objective::RankMap => {
                let (mut hits, mut reciprocals) = (0.0, 0.0);
                for (at, &is_hit) in self.gains[..count].iter().enumerate() {
                    let (is_hit, rank) = (f64::from(is_hit), at as f64 + 1.0);
                    hits += is_hit;
                    lower[at] = (hits / rank - reciprocals) as f32;
                    reciprocals += is_hit / rank;
                    upper[at] = ((hits + 1.0 - is_hit) / rank - reciprocals) as f32;
                }
                hits as f32
            }
            _ => {
                upper.fill(1.0);
                1.0
            }
        }
    }

    /// Adds up the pairs, and gives the sum of their pushes.
    #[inline(never)]
    fn push_pairs(&mut self, top: usize, counts_gains: bool) -> f32 {
        let (count, zero, one) = (self.keys.len(), f32x4::splat(0.0), f32x4::splat(1.0));
        // Rows that are far apart already count for less, unless all are level.
        let nearness =
            f32x4::splat(if self.scores[0] == self.scores[count - 1] { 1.0 } else { 0.01 });
        let mut pushes = 0.0;
        for upper in 0..top.min(count) {
            let [score, power, gain, effect] =
                [&self.scores, &self.powers, &self.gains, &self.effects[0]]
                    .map(|it| f32x4::splat(it[upper]));
            let (mut g, mut h, mut sizes) = (zero, zero, zero);
            for at in (upper + 1..count).step_by(4) {
                let excess = gain - lanes(&self.gains, at);
                let size = if counts_gains { excess.abs() } else { one };
                let change = size * (effect - lanes(&self.effects[1], at)).abs()
                    / (score - lanes(&self.scores, at) + nearness);
                let change = change & excess.abs().simd_gt(zero);
                let theirs = lanes(&self.powers, at);
                let upset = theirs / (power + theirs);
                // The upper row is pulled up if it is the better one, and otherwise down.
                let push = change * ((one & excess.simd_lt(zero)) - upset);
                let curvature = (change + change) * upset * (one - upset);
                add_lanes(&mut self.g, at, -push);
                add_lanes(&mut self.h, at, curvature);
                (g, h, sizes) = (g + push, h + curvature, sizes + push.abs());
            }
            self.g[upper] += total(g);
            self.h[upper] += total(h);
            pushes += total(sizes);
        }
        pushes
    }
}

impl Loss for LambdaRank {
    fn metrics(&self, _: &Params) -> &'static [Metric] {
        match self.0 {
            Objective::RankMap => &[Metric::Map, Metric::Ndcg],
            _ => &[Metric::Ndcg, Metric::Map],
        }
    }

    fn couples_rows(&self) -> bool {
        true
    }

    fn is_likelihood(&self) -> bool {
        false
    }

    fn gradients(&self, strip: Strip, _: usize, out: &mut [Gradient]) {
        let Strip { labels, params, .. } = strip;
        let queries = Queries::of(labels, 0..out.len());
        let weight = |rows: &[u32]| labels.weight(rows[0] as usize);
        let weights: f64 = queries.all.iter().map(|rows| f64::from(weight(rows))).sum();
        let mean_weight = (weights / queries.all.len() as f64) as f32;
        let of_batch = |batch: &[&[u32]]| {
            let (mut ranked, mut found) = (Ranked::default(), Vec::new());
            for rows in batch {
                let label = |at: usize| labels.values[rows[at] as usize];
                if label(0) == label(rows.len() - 1) {
                    continue;
                }
                let unit = ranked.fill(strip, rows, &queries.discounts);
                let pushes = ranked.push_pairs(params.top(), self.0 != Objective::RankPairwise);
                // A query with many pairs counts for little more than one with few.
                let sum = 2.0 * f64::from(pushes) / f64::from(unit);
                let damping = if sum > 0.0 { (libm::log2(1.0 + sum) / sum) as f32 } else { 1.0 };
                let scale = damping / unit * (weight(rows) / mean_weight);
                let pairs = ranked
                    .g
                    .iter()
                    .zip(&ranked.h)
                    .map(|(g, h)| Gradient { g: g * scale, h: h * scale });
                found.extend(ranked.keys.iter().map(|&key| key as u32).zip(pairs));
            }
            found
        };
        out.fill(Gradient::default());
        for batch in parallel::map(queries.batches().into_iter(), of_batch) {
            batch.into_iter().for_each(|(row, pair)| out[row as usize] = pair);
        }
    }

    fn demands_of(&self, label: f32) -> Option<&'static str> {
        match self.0 {
            Objective::RankMap => (label != 0.0 && label != 1.0).then_some("0 or 1"),
            _ => (label < 0.0).then_some("0 or more"),
        }
    }

    fn base_scores(&self, _: &Labels, _: &Params, _: usize) -> Vec<f32> {
        vec![0.0]
    }

    fn set_defaults(&self, params: &mut Params, stored: &dyn Fn(&str) -> Option<f64>) {
        let top = stored("lambdarank_num_pair_per_sample").filter(|&it| (1.0..UNSET).contains(&it));
        params.lambdarank_num_pair_per_sample = Some(top.map_or(USUAL_TOP, |it| it as usize));
        params.ndcg_exp_gain = Some(stored("ndcg_exp_gain") != Some(0.0));
        params.eval_at = params.lambdarank_num_pair_per_sample;
    }

    fn suit(&self, params: &mut Params, labels: &Labels) {
        params.eval_at = Some(USUAL_CUTOFF);
        params.ndcg_exp_gain = Some(are_grades(&labels.values));
    }

    /// The gradients are divided by the mean weight already.
    fn units(&self, labels: &Labels, _: &Params) -> (f64, f64) {
        (labels.training_rows as f64 / labels.sum(&|_| 1.0), 1.0)
    }

    fn settings(&self, params: &Params, _: usize, _: &Labels) -> Vec<Setting> {
        let flag = u8::from(params.has_exponential_gains()).to_string();
        vec![
            ("lambdarank_param", "lambdarank_pair_method", "topk".to_owned()),
            ("lambdarank_param", "lambdarank_num_pair_per_sample", params.top().to_string()),
            ("lambdarank_param", "ndcg_exp_gain", flag),
        ]
    }
}

fn are_grades(labels: &[f32]) -> bool {
    labels.iter().all(|&it| it <= MAX_GRADE && it.fract() == 0.0)
}
