//! The rows of each query, and how well scores put them in order.

use std::ops::Range;

use super::booster::Labels;
use crate::base::compact::sort_rows;
use crate::base::parallel;
use crate::model::Params;
use crate::sketch::to_key;

/// How many of a query's first rows are scored, unless the user says.
pub const USUAL_CUTOFF: usize = 10;

/// Above this, XGBoost takes no label as an exponent.
pub const MAX_EXPONENT: f32 = 31.0;

/// A thread takes queries of about so many rows at a time.
const BATCH_ROWS: usize = 4096;

impl Params {
    pub(super) fn has_exponential_gains(&self) -> bool {
        self.ndcg_exp_gain != Some(false)
    }
}

/// What a row is worth at the top of its query.
#[inline(always)]
pub fn gain(label: f32, is_exponential: bool) -> f32 {
    match is_exponential {
        true if label.fract() == 0.0 && label <= MAX_EXPONENT => {
            ((1_u32 << label as u32) - 1) as f32
        }
        true => libm::exp2f(label.min(100.0)) - 1.0,
        false => label,
    }
}

/// Fills `keys` from the highest score down. Each has its row in its low half, which settles ties.
#[inline(never)]
pub fn sort_by_score(keys: &mut Vec<u64>, rows: &[u32], scores: &[f32]) {
    keys.clear();
    let key = |&row: &u32| u64::from(!to_key(scores[row as usize] + 0.0)) << 32 | u64::from(row);
    keys.extend(rows.iter().map(key));
    keys.sort_unstable();
}

/// What a query's order is scored by.
#[derive(Clone, Copy)]
pub enum RankMetric {
    Ndcg {
        is_exponential: bool,
    },
    /// Any label above 0 is a hit.
    AveragePrecision,
}

pub struct Queries<'a> {
    labels: &'a Labels,
    /// Each one's rows, from the best label down.
    pub all: Vec<&'a [u32]>,
    /// What each place is worth.
    pub discounts: Vec<f32>,
}

impl<'a> Queries<'a> {
    /// Those among some rows. No query has rows both inside and outside them.
    pub fn of(labels: &'a Labels, rows: Range<usize>) -> Self {
        let queries = &labels.info.queries;
        let order = labels.info.order.get_or_init(|| {
            let mut order = Vec::from_iter(0..queries.len() as u32);
            sort_rows(
                &mut order,
                &Vec::from_iter(labels.values.iter().map(|&it| !to_key(it + 0.0))),
            );
            sort_rows(&mut order, queries);
            order
        });
        let each = order.chunk_by(|&a, &b| queries[a as usize] == queries[b as usize]);
        let all = Vec::from_iter(each.filter(|own| rows.contains(&(own[0] as usize))));
        let places = 0..all.iter().map(|own| own.len()).max().unwrap_or(0);
        let discounts = places.map(|at| (1.0 / libm::log2(at as f64 + 2.0)) as f32).collect();
        Self { labels, all, discounts }
    }

    pub fn batches(&self) -> Vec<&[&'a [u32]]> {
        let mut rows = 0;
        let ends_batch = |own: &&[u32]| {
            rows = if rows >= BATCH_ROWS { 0 } else { rows } + own.len();
            rows >= BATCH_ROWS
        };
        self.all.split_inclusive(ends_batch).collect()
    }

    /// Each one's score in its first `cutoff` places, or `None` if all its labels are 0. A cutoff of 0
    /// is the whole query.
    pub fn scores(&self, metric: RankMetric, margins: &[f32], cutoff: usize) -> Vec<Option<f64>> {
        let of_batch = |batch: &[&[u32]]| {
            let mut keys = Vec::new();
            let score = |rows: &&[u32]| {
                (self.labels.values[rows[0] as usize] > 0.0).then(|| {
                    sort_by_score(&mut keys, rows, margins);
                    let places = if cutoff == 0 { rows.len() } else { cutoff.min(rows.len()) };
                    self.score(metric, rows, &keys, places)
                })
            };
            Vec::from_iter(batch.iter().map(score))
        };
        parallel::map(self.batches().into_iter(), of_batch).concat()
    }

    /// Tied rows get the mean over all their orders, so that a table that is sorted by its labels
    /// cannot flatter a model (McSherry and Najork, 2008).
    fn score(&self, metric: RankMetric, ideal: &[u32], keys: &[u64], places: usize) -> f64 {
        let worth = |row: u32| {
            let label = self.labels.values[row as usize];
            f64::from(match metric {
                RankMetric::Ndcg { is_exponential } => gain(label, is_exponential),
                RankMetric::AveragePrecision => f32::from(label > 0.0),
            })
        };
        let (mut sum, mut start, mut earlier) = (0.0, 0, 0.0);
        for tied in keys.chunk_by(|a, b| a >> 32 == b >> 32) {
            let (own, count) =
                (tied.iter().map(|&key| worth(key as u32)).sum::<f64>(), tied.len() as f64);
            for place in start..places.min(start + tied.len()) {
                sum += own / count
                    * match metric {
                        RankMetric::Ndcg { .. } => self.discounts[place].into(),
                        RankMetric::AveragePrecision => {
                            let above =
                                (place - start) as f64 * (own - 1.0) / (count - 1.0).max(1.0);
                            (earlier + above + 1.0) / (place + 1) as f64
                        }
                    };
            }
            (start, earlier) = (start + tied.len(), earlier + own);
            if start >= places {
                break;
            }
        }
        let best = |(&row, &discount): (&u32, &f32)| match metric {
            RankMetric::Ndcg { .. } => worth(row) * f64::from(discount),
            RankMetric::AveragePrecision => worth(row),
        };
        (sum / ideal[..places].iter().zip(&self.discounts).map(best).sum::<f64>()).min(1.0)
    }
}
