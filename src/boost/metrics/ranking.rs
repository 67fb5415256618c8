//! NDCG and mean average precision. As in XGBoost, a query with nothing to find scores 1.

use super::{Evaluator, Strip};
use crate::boost::queries::{Queries, RankMetric};

pub struct Ranking {
    pub is_ndcg: bool,
}

impl Evaluator for Ranking {
    fn evaluate(&self, Strip { margins, labels, params, start }: Strip, end: usize) -> f64 {
        let metric = match self.is_ndcg {
            true => RankMetric::Ndcg { is_exponential: params.has_exponential_gains() },
            false => RankMetric::AveragePrecision,
        };
        let queries = Queries::of(labels, start..end);
        let scores = queries.scores(metric, &margins.outputs[0], params.eval_at.unwrap_or(0));
        let (mut sum, mut total) = (0.0, 0.0);
        for (rows, score) in queries.all.iter().zip(scores) {
            let weight = f64::from(labels.weight(rows[0] as usize));
            (sum, total) = (sum + weight * score.unwrap_or(1.0), total + weight);
        }
        sum / total
    }
}
