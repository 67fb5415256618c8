//! Measuring a model that puts rows in order: those of each query, or those whose events come first.

use std::collections::BTreeMap;

use super::uncertainty::{Clusters, Estimate};
use super::{Assessor, Truth};
use crate::boost::booster::Labels;
use crate::boost::concordance::{Events, share_in_order};
use crate::boost::queries::{Queries, RankMetric};
use crate::model::assessment::MetricName;

pub fn measure_order(
    assessor: &Assessor,
    margins: &[f32],
    truth: Truth,
    clusters: &Clusters,
) -> BTreeMap<MetricName, Estimate> {
    let mut found = BTreeMap::new();
    if assessor.objective.is_survival() {
        let events =
            Events { lowers: truth.labels, uppers: &truth.info.uppers, weights: truth.weights };
        let pairs = events.pairs(&assessor.objective.risks(margins));
        let (share, total) = share_in_order(&pairs);
        // Each pair is in the total twice, once for each of its rows.
        let influence = |row: usize| {
            2.0 * (pairs[row][0] - share * pairs[row][1]) / total.max(f64::MIN_POSITIVE)
        };
        found.insert(MetricName::Concordance, clusters.estimate(share, influence));
        return found;
    }
    let rows = truth.labels.len();
    let labels =
        Labels { info: truth.info.clone(), ..Labels::unweighted(truth.labels.to_vec(), rows) };
    let queries = Queries::of(&labels, 0..rows);
    let mut measure = |name: MetricName, metric: RankMetric| {
        // A query with nothing to find says nothing of the model, and is left out.
        let scores = queries.scores(metric, margins, assessor.cutoff);
        let scored = || {
            queries
                .all
                .iter()
                .zip(&scores)
                .filter_map(|(rows, it)| Some((rows[0] as usize, (*it)?)))
        };
        let total = scored().map(|(row, _)| truth.weight(row)).sum::<f64>().max(f64::MIN_POSITIVE);
        let mean =
            (scored().map(|(row, score)| truth.weight(row) * score).sum::<f64>() / total).min(1.0);
        let mut influences = vec![0.0; rows];
        scored()
            .for_each(|(row, score)| influences[row] = truth.weight(row) * (score - mean) / total);
        found.insert(name, clusters.estimate(mean, |row| influences[row]));
    };
    measure(MetricName::Ndcg, RankMetric::Ndcg { is_exponential: assessor.has_exponential_gains });
    // Where every row is a hit, as with ratings from 1 up, any order is perfect.
    if assessor.loss == MetricName::Map || truth.labels.contains(&0.0) {
        measure(MetricName::Map, RankMetric::AveragePrecision);
    }
    found
}
