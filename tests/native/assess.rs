//! Metrics against their definitions.

use proptest::prelude::*;
use sherwood::boost::RowInfo;
use sherwood::boost::assess::{Assessor, Design, Truth};
use sherwood::model::assessment::MetricName::*;
use sherwood::model::assessment::{Assessment, Score, Verdict};
use sherwood::model::{Classes, Model, Objective};

use crate::support::{Random, seeded};

fn assert_score(score: Option<&Score>, value: f64, baseline: f64) {
    let score = score.unwrap();
    assert!(
        (score.value - value).abs() < 1e-6 && (score.baseline - baseline).abs() < 1e-6,
        "{score:?}, {value}, {baseline}"
    );
}

fn assess(
    assessor: &Assessor,
    margins: &[f32],
    labels: &[f32],
    weights: Option<&[f32]>,
) -> Assessment {
    assessor.assess(
        margins,
        Truth { labels, weights, info: &RowInfo::default() },
        &Design::default(),
    )
}

fn two_classes() -> Assessor {
    let classes = Some(Classes::Numbers(vec![0.0, 1.0]));
    Assessor::of(&Model {
        objective: Objective::Logistic,
        base_score: vec![0.5],
        classes,
        ..Model::default()
    })
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn two_classes_are_scored_by_the_definitions(seed: u64, rows in 2..300usize, levels in 1..400usize) {
        let mut random = Random(seed);
        let margins: Vec<f32> = (0..rows).map(|_| random.below(levels) as f32 / levels as f32 * 6.0 - 3.0).collect();
        let labels: Vec<f32> = (0..rows).map(|row| if row < 2 { row } else { random.below(2) } as f32).collect();
        let weights: Vec<f32> = (0..rows).map(|_| random.pick(&[0.5, 1.0, 4.0])).collect();
        let found = assess(&two_classes(), &margins, &labels, Some(&weights));

        let sum = |term: &dyn Fn(usize) -> f64| (0..rows).map(|row| f64::from(weights[row]) * term(row)).sum::<f64>();
        let (y, p) = (|row: usize| f64::from(labels[row]), |row: usize| 1.0 / (1.0 + f64::from(-margins[row]).exp()));
        let (total, positives) = (sum(&|_| 1.0), sum(&y));
        let share = positives / total;
        let loss = |p: &dyn Fn(usize) -> f64| -sum(&|row| y(row) * p(row).ln() + (1.0 - y(row)) * (1.0 - p(row)).ln()) / total;
        assert_score(found.metrics.get(&Logloss), loss(&p), loss(&|_| share));
        let right = sum(&|row| ((p(row) > 0.5) == (y(row) == 1.0)).into());
        assert_score(found.metrics.get(&Accuracy), right / total, share.max(1.0 - share));
        let outranks = |a: usize, b: usize| f64::from(margins[a] > margins[b]) + f64::from(margins[a] == margins[b]) / 2.0;
        let wins = sum(&|a| y(a) * sum(&|b| (1.0 - y(b)) * outranks(a, b)));
        assert_score(found.metrics.get(&Auc), wins / positives / (total - positives), 0.5);
        let precision = |at: usize| sum(&|row| y(row) * f64::from(margins[row] >= margins[at])) / sum(&|row| (margins[row] >= margins[at]).into());
        assert_score(found.metrics.get(&AveragePrecision), sum(&|row| y(row) * precision(row)) / positives, share);

        assert!(found.metrics.values().all(|it| it.low <= it.value && it.value <= it.high && it.high.is_finite()));
        assert_eq!(found.confusion.unwrap()[1][0], sum(&|row| y(row) * f64::from(p(row) <= 0.5)));
        let curve = &found.curves.unwrap()[0];
        for point in &curve.points {
            let is_called = |row| f64::from(p(row) > f64::from(point.threshold) - 1e-6);
            assert_eq!(point.true_positives, sum(&|row| y(row) * is_called(row)));
            assert_eq!(point.false_positives, sum(&|row| (1.0 - y(row)) * is_called(row)));
        }
        assert_eq!(curve.points.last().map(|last| last.true_positive_rate + last.false_positive_rate), Some(2.0));
        assert!(curve.calibration.is_sorted_by(|a, b| a.predicted < b.predicted));
        assert!((curve.calibration.iter().map(|bin| bin.observed * bin.weight).sum::<f64>() - positives).abs() < 1e-9);
    }
}

#[test]
fn a_regression_is_scored_beside_the_mean_and_the_median() {
    let assessor = Assessor::of(&Model { base_score: vec![0.0], ..Model::default() });
    let metrics = assess(&assessor, &[1.0, 3.0, 6.0], &[1.0, 2.0, 9.0], None).metrics;
    assert_score(metrics.get(&Rmse), (10.0f64 / 3.0).sqrt(), (38.0f64 / 3.0).sqrt());
    assert_score(metrics.get(&Mae), 4.0 / 3.0, 8.0 / 3.0);
    assert_score(metrics.get(&R2), 1.0 - 10.0 / 38.0, 0.0);
    assert_eq!(assess(&assessor, &[1.0, 3.0], &[2.0, 2.0], None).metrics.get(&R2), None);
}

#[test]
fn one_class_has_no_area() {
    let metrics = assess(&two_classes(), &[40.0, -1.0], &[0.0, 0.0], None).metrics;
    assert_eq!((metrics.get(&Auc), metrics.get(&AveragePrecision)), (None, None));
    assert_score(metrics.get(&Logloss), (40.0 + (-1.0f64).exp().ln_1p()) / 2.0, 0.0);
}

/// Rows of two classes, whose margins tell them apart somewhat.
fn scored_rows(rows: usize, random: &mut Random) -> (Vec<f32>, Vec<f32>) {
    let row = |_| {
        let margin = 4.0 * random.uniform() - 3.0;
        (margin as f32, f32::from(random.uniform() < 1.0 / (1.0 + (-margin).exp())))
    };
    (0..rows).map(row).unzip()
}

#[test]
fn intervals_are_as_wide_as_the_scores_vary_between_samples() {
    let mut random = Random(3);
    let sample = |_| {
        let (margins, labels) = scored_rows(1000, &mut random);
        assess(&two_classes(), &margins, &labels, None).metrics
    };
    let samples: Vec<_> = (0..400).map(sample).collect();
    for name in [Logloss, Accuracy, Auc, AveragePrecision] {
        let mean = |term: &dyn Fn(Score) -> f64| {
            samples.iter().map(|it| term(it[&name])).sum::<f64>() / 400.0
        };
        let centre = mean(&|it| it.value);
        let deviation = mean(&|it| (it.value - centre).powi(2)).sqrt();
        let ratio = mean(&|it| it.high - it.low) / (2.0 * 1.96 * deviation);
        assert!((0.9..1.1).contains(&ratio), "{name:?}: {ratio}");
    }
}

#[test]
fn copies_within_groups_narrow_no_interval() {
    let (margins, labels) = scored_rows(300, &mut Random(4));
    let once = assess(&two_classes(), &margins, &labels, None);
    let design =
        Design { groupings: vec![(0..3000).map(|row| row % 300).collect()], ..Design::default() };
    let truth = Truth { labels: &labels.repeat(10), weights: None, info: &RowInfo::default() };
    let copied = two_classes().assess(&margins.repeat(10), truth, &design);
    for (name, score) in once.metrics {
        let ratio =
            (copied.metrics[&name].high - copied.metrics[&name].low) / (score.high - score.low);
        assert!((0.97..1.03).contains(&ratio), "{name:?}: {ratio}");
    }
}

#[test]
fn the_verdict_needs_more_than_chance_and_every_baseline() {
    let assessor = Assessor::of(&Model { base_score: vec![0.0], ..Model::default() });
    let labels: Vec<f32> = (0..200).map(|row| (row % 10) as f32).collect();
    let verdict = |rows: usize, predict: fn(f32) -> f32, last_values| {
        let margins: Vec<f32> = labels[..rows].iter().map(|&label| predict(label)).collect();
        let truth = Truth { labels: &labels[..rows], weights: None, info: &RowInfo::default() };
        assessor.assess(&margins, truth, &Design { last_values, ..Design::default() }).verdict
    };
    assert_eq!(verdict(200, |label| label + 1.0, None), Verdict::Better);
    assert_eq!(verdict(3, |label| label + 0.1, None), Verdict::CannotTell);
    assert_eq!(verdict(200, |_| 4.5, None), Verdict::CannotTell);
    assert_eq!(verdict(200, |label| 9.0 - label, None), Verdict::Worse);
    assert_eq!(verdict(200, |label| label + 1.0, Some(labels.clone())), Verdict::Worse);
}
