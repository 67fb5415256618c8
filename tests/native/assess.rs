//! Metrics against their definitions.

use proptest::prelude::*;
use sherwood::boost::assess::{Judge, Score};
use sherwood::boost::{Classes, Model, Objective};

use crate::support::{Random, seeded};

fn assert_score(score: Option<Score>, value: f64, baseline: f64) {
    let score = score.unwrap();
    assert!(
        (score.value - value).abs() < 1e-6 && (score.baseline - baseline).abs() < 1e-6,
        "{score:?}, {value}, {baseline}"
    );
}

fn two_classes() -> Judge {
    let classes = Some(Classes::Numbers(vec![0.0, 1.0]));
    Judge::of(&Model {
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
        let found = two_classes().assess(&margins, &labels, Some(&weights));

        let sum = |term: &dyn Fn(usize) -> f64| (0..rows).map(|row| f64::from(weights[row]) * term(row)).sum::<f64>();
        let (y, p) = (|row: usize| f64::from(labels[row]), |row: usize| 1.0 / (1.0 + f64::from(-margins[row]).exp()));
        let (total, positives) = (sum(&|_| 1.0), sum(&y));
        let share = positives / total;
        let loss = |p: &dyn Fn(usize) -> f64| -sum(&|row| y(row) * p(row).ln() + (1.0 - y(row)) * (1.0 - p(row)).ln()) / total;
        assert_score(found.metrics.logloss, loss(&p), loss(&|_| share));
        let right = sum(&|row| ((p(row) > 0.5) == (y(row) == 1.0)).into());
        assert_score(found.metrics.accuracy, right / total, share.max(1.0 - share));
        let outranks = |a: usize, b: usize| f64::from(margins[a] > margins[b]) + f64::from(margins[a] == margins[b]) / 2.0;
        let wins = sum(&|a| y(a) * sum(&|b| (1.0 - y(b)) * outranks(a, b)));
        assert_score(found.metrics.auc, wins / positives / (total - positives), 0.5);
        let precision = |at: usize| sum(&|row| y(row) * f64::from(margins[row] >= margins[at])) / sum(&|row| (margins[row] >= margins[at]).into());
        assert_score(found.metrics.average_precision, sum(&|row| y(row) * precision(row)) / positives, share);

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
    let judge = Judge::of(&Model { base_score: vec![0.0], ..Model::default() });
    let metrics = judge.assess(&[1.0, 3.0, 6.0], &[1.0, 2.0, 9.0], None).metrics;
    assert_score(metrics.rmse, (10.0f64 / 3.0).sqrt(), (38.0f64 / 3.0).sqrt());
    assert_score(metrics.mae, 4.0 / 3.0, 8.0 / 3.0);
    assert_score(metrics.r2, 1.0 - 10.0 / 38.0, 0.0);
    assert_eq!(judge.assess(&[1.0, 3.0], &[2.0, 2.0], None).metrics.r2, None);
}

#[test]
fn one_class_has_no_area() {
    let metrics = two_classes().assess(&[40.0, -1.0], &[0.0, 0.0], None).metrics;
    assert_eq!((metrics.auc, metrics.average_precision), (None, None));
    assert_score(metrics.logloss, (40.0 + (-1.0f64).exp().ln_1p()) / 2.0, 0.0);
}
