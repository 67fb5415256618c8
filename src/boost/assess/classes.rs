//! Measuring a classification.

use std::collections::BTreeMap;

use super::assessor::{Forecast, Measured};
use super::ranking::influences;
use super::uncertainty::{Clusters, Estimate};
use super::{Assessor, Truth, rank};
use crate::base::math::sigmoid;
use crate::base::parallel;
use crate::model::assessment::{Assessment, ClassCurves, MetricName};
use crate::model::objective::Link;

/// How much of a class a row is. With one output, a label may itself be a probability.
fn share(assessor: &Assessor, label: f32, class: usize) -> f64 {
    match assessor.outputs {
        1 => f64::from(if class == 1 { label } else { 1.0 - label }),
        _ => f64::from(label as usize == class),
    }
}

pub(super) fn measure(
    assessor: &Assessor,
    margins: &Forecast,
    truth: Truth,
    clusters: &Clusters,
) -> Measured {
    let (classes, rows) = (assessor.outputs.max(2), truth.labels.len());
    let share = |row: usize, class: usize| share(assessor, truth.labels[row], class);
    let margin = |row: usize, class: usize| match assessor.outputs {
        1 => f64::from(margins.at(row, 0)) * class as f64,
        _ => f64::from(margins.at(row, class)),
    };
    let mut confusion = vec![vec![0.0; classes]; classes];
    let (mut losses, mut hits) = (Vec::with_capacity(rows), Vec::with_capacity(rows));
    let (mut top, mut log_total) = (0, 0.0);
    for row in 0..rows {
        if row == 0 || margins.stride > 0 {
            let higher =
                |top, class| if margin(row, class) > margin(row, top) { class } else { top };
            top = (0..classes).fold(0, higher);
            let scaled = (0..classes).map(|class| libm::exp(margin(row, class) - margin(row, top)));
            log_total = libm::log(scaled.sum());
        }
        let mut loss = 0.0;
        for class in (0..classes).filter(|&class| share(row, class) > 0.0) {
            confusion[class][top] += truth.weight(row) * share(row, class);
            loss += share(row, class) * (log_total + margin(row, top) - margin(row, class));
        }
        losses.push(loss);
        hits.push(share(row, top) as f32);
    }
    let accuracy = truth.estimate(clusters, |row, _| hits[row].into());
    let mut estimates = BTreeMap::new();
    estimates.insert(MetricName::Accuracy, accuracy);
    if assessor.link != Link::Step {
        estimates.insert(MetricName::Logloss, truth.estimate(clusters, |row, _| losses[row]));
    }
    let (curves, areas) = rank_classes(assessor, margins, truth, clusters);
    estimates.extend([MetricName::Auc, MetricName::AveragePrecision].into_iter().zip(areas));
    let (confusion, curves) = (Some(confusion), Some(curves));
    Measured { estimates, plots: Assessment { confusion, curves, ..Assessment::default() } }
}

/// The curves, and both areas if there are any: the positive class's, or else their means.
fn rank_classes(
    assessor: &Assessor,
    margins: &Forecast,
    truth: Truth,
    clusters: &Clusters,
) -> (Vec<ClassCurves>, Vec<Estimate>) {
    let is_binary = assessor.outputs == 1;
    let probabilities = Forecast { values: assessor.predictions(&margins.values), ..*margins };
    let curve = |class: usize| {
        // Margins still tell rows apart where their probabilities round to 1.
        let score = |row| match (is_binary, class) {
            (true, 0) => 0.0 - margins.at(row, 0),
            (true, _) => margins.at(row, 0),
            _ => probabilities.at(row, class),
        };
        let probability: fn(f32) -> f32 = match (is_binary, class) {
            // Rounded down from what `predictRow` gives, so that the row itself reaches it.
            (true, 0) => |score| (1.0 - sigmoid(-score)).next_down().max(0.0),
            (true, _) => sigmoid,
            _ => |probability| probability,
        };
        let outcome = |row| (share(assessor, truth.labels[row], class), truth.weight(row));
        let (tiers, tier_of) = rank((0..truth.labels.len()).map(score), outcome);
        let ranking = ClassCurves::new(class, &tiers, probability)?;
        let by_tier = influences(&ranking, &tiers);
        let area = |value: f64, which: usize| {
            clusters.estimate(value, |row| {
                let ((share, weight), [member, other]) =
                    (outcome(row), by_tier[tier_of[row] as usize][which]);
                weight * (share * member + (1.0 - share) * other)
            })
        };
        let areas = vec![area(ranking.auc, 0), area(ranking.average_precision, 1)];
        Some((ranking, areas))
    };
    let shown = match (assessor.outputs, assessor.positive) {
        (1 | 2, Some(class)) => class..class + 1,
        _ => 0..assessor.outputs,
    };
    let found: Vec<_> = parallel::map(shown, curve).into_iter().flatten().collect();
    let counts =
        |it: &&(ClassCurves, _)| assessor.positive.is_none_or(|class| it.0.class_index == class);
    let counted: Vec<&Vec<Estimate>> = found.iter().filter(counts).map(|it| &it.1).collect();
    let mean = |which: usize| {
        let first = counted.first()?[which].clone();
        let sum = counted[1..].iter().fold(first, |sum, areas| sum.plus(1.0, &areas[which]));
        let (total, count) = (sum.value, counted.len() as f64);
        Some(sum.mapped((total / count).min(1.0), 1.0 / count))
    };
    let areas = (0..2).filter_map(mean).collect();
    (found.into_iter().map(|it| it.0).collect(), areas)
}

/// The classes' shares, or their best blend with each row's last class.
pub(super) fn baseline(
    assessor: &Assessor,
    last: Option<&[f32]>,
    truth: Truth,
    clusters: &Clusters,
) -> BTreeMap<MetricName, Estimate> {
    let prior = |class| truth.mean(|row, _| share(assessor, truth.labels[row], class));
    let priors: Vec<f64> = (0..assessor.outputs.max(2)).map(prior).collect();
    let blend = |row: usize, class: usize, trust: f64| {
        let recent = last.map_or(0.0, |last| share(assessor, last[row], class));
        libm::log((trust * recent + (1.0 - trust) * priors[class]).max(1e-17))
    };
    let loss = |trust: f64| -truth.mean(|row, label| blend(row, label.round() as usize, trust));
    let tried = [0.01, 0.1, 0.25, 0.5, 0.75, 0.9, 0.99].iter().filter(|_| last.is_some());
    let best = tried.map(|&trust| (loss(trust), trust)).min_by(|a, b| a.0.total_cmp(&b.0));
    let trust = best.map_or(0.0, |it| it.1);
    let margin = |row: usize, output: usize| match assessor.outputs {
        1 => (blend(row, 1, trust) - blend(row, 0, trust)) as f32,
        _ => blend(row, output, trust) as f32,
    };
    let (rows, stride) = last.map_or((1, 0), |last| (last.len(), assessor.outputs));
    let cells = (0..rows).flat_map(|row| (0..assessor.outputs).map(move |output| (row, output)));
    let values = cells.map(|(row, output)| margin(row, output)).collect();
    measure(assessor, &Forecast { values, stride }, truth, clusters).estimates
}
