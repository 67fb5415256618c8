//! Judging a classification.

use rayon::prelude::*;

use super::{Assessment, Judge, Metrics, Ranking, Score, Truth, rank};
use crate::boost::math::sigmoid;
use crate::boost::objective::Link;

pub(super) fn assess(judge: &Judge, classes: usize, margins: &[f32], truth: Truth) -> Assessment {
    let (outputs, rows) = (judge.outputs, truth.labels.len());
    let probabilities = judge.predictions(margins);
    // With one output, a label may itself be a probability.
    let share = |row: usize, class: usize| match (outputs, truth.labels[row]) {
        (1, label) => f64::from(if class == 1 { label } else { 1.0 - label }),
        (_, label) => f64::from(label as usize == class),
    };
    let margin = |row: usize, class: usize| {
        f64::from(if outputs == 1 {
            margins[row] * class as f32
        } else {
            margins[row * outputs + class]
        })
    };

    let mut confusion = vec![vec![0.0; classes]; classes];
    let mut losses = Vec::with_capacity(rows);
    for row in 0..rows {
        let top = (0..classes)
            .fold(0, |top, class| if margin(row, class) > margin(row, top) { class } else { top });
        let log_total = libm::log(
            (0..classes).map(|class| libm::exp(margin(row, class) - margin(row, top))).sum(),
        );
        let mut loss = 0.0;
        for class in (0..classes).filter(|&class| share(row, class) > 0.0) {
            confusion[class][top] += f64::from(truth.weight(row)) * share(row, class);
            loss += share(row, class) * (log_total + margin(row, top) - margin(row, class));
        }
        losses.push(loss);
    }
    let total: f64 = confusion.iter().flatten().sum();
    let priors =
        || confusion.iter().map(|row| row.iter().sum::<f64>() / total).filter(|&prior| prior > 0.0);

    let curve = |class: usize| {
        // Margins still tell rows apart where their probabilities round to 1.
        let score =
            |row| if outputs == 1 { margins[row] } else { probabilities[row * outputs + class] };
        let tiers = rank((0..rows).map(score), |row| (share(row, class), truth.weight(row).into()));
        Ranking::new(class, &tiers, if outputs == 1 { sigmoid } else { |probability| probability })
    };
    let curves: Vec<Ranking> =
        (usize::from(classes == 2)..classes).into_par_iter().filter_map(curve).collect();
    let mean =
        |term: fn(&Ranking) -> f64| curves.iter().map(term).sum::<f64>() / curves.len() as f64;
    let metrics = Metrics {
        logloss: (judge.link != Link::Step).then(|| Score {
            value: truth.mean(|row, _| losses[row]),
            baseline: priors().map(|prior| -prior * libm::log(prior)).sum::<f64>() + 0.0,
        }),
        accuracy: Some(Score {
            value: (0..classes).map(|class| confusion[class][class]).sum::<f64>() / total,
            baseline: priors().fold(0.0, f64::max),
        }),
        auc: (!curves.is_empty()).then(|| Score { value: mean(|it| it.auc), baseline: 0.5 }),
        average_precision: (!curves.is_empty()).then(|| Score {
            value: mean(|it| it.average_precision),
            baseline: mean(|it| it.positives / (it.positives + it.negatives)),
        }),
        ..Metrics::default()
    };
    Assessment {
        metrics,
        confusion: Some(confusion),
        curves: Some(curves),
        ..Assessment::default()
    }
}
