use sherwood::vw::DifferenceKind;
use sherwood::vw::DifferenceKind::{ExtraFeature, FeatureValue, Lines, MissingFeature};

use super::*;

const LABEL: DifferenceKind = DifferenceKind::Label;

fn kinds(first: &str, second: &str, options: &ParseOptions) -> Vec<DifferenceKind> {
    let found = diff_events(&parse(first, options), &parse(second, options), 18);
    found.iter().map(|difference| difference.kind).collect()
}

#[test]
fn features_match_by_slot_and_values_to_a_millionth() {
    for (first, second, expected) in [
        ("|a x y |b z", "'tag |b z |a y x", &[][..]),
        ("| 5:2 6:3 5:1", "| 262149:1 6:3 5:2", &[]),
        ("| x:-1000", "| x:-1000.0005", &[]),
        ("| x:-1000", "| x:-1000.002", &[FeatureValue]),
        ("| x:1e-9", "| x:2e-9", &[FeatureValue]),
        ("| x:3e38", "| x:-3e38", &[FeatureValue]),
        ("| x:1e-25 y:1e-30", "| x:-1e-22", &[]),
        ("| 1 2", "| 2 3", &[MissingFeature, ExtraFeature]),
        ("| x x", "| x:2", &[FeatureValue, MissingFeature]),
        ("-1 2 3 | x", "-1.0000005 2.000001 3.000001 | x", &[]),
        ("-1 | x", "-1.00001 | x", &[LABEL]),
        ("1 2 | x", "1 | x", &[LABEL]),
        ("1 1 -2 | x", "1 1 -3 | x", &[LABEL]),
        ("0 | x", "| x", &[LABEL]),
    ] {
        assert_eq!(kinds(first, second, &single(Simple)), expected, "{first} against {second}");
    }
}

#[test]
fn like_infinities_are_equal() {
    let valued = |value| {
        let mut event = parse("| x", &single(Simple));
        event.examples_mut()[0].label.value = Some(value);
        event
    };
    let count = |other| diff_events(&valued(f32::INFINITY), &valued(other), 18).len();
    assert_eq!([f32::INFINITY, f32::NEG_INFINITY, 1e38].map(count), [0, 1, 1]);
}

#[test]
fn actions_and_costs_are_exact_and_probabilities_within_a_hundredth() {
    let differs = |label| !kinds("1:2:0.1 |", label, &single(Bandit)).is_empty();
    assert!(!differs("1:2:0.1009 |"));
    assert!(
        ["1:2:0.102 |", "1:2.000001:0.1 |", "2:2:0.1 |", "1:2:0.1 2 |"].into_iter().all(differs)
    );
}

#[test]
fn events_compare_action_by_action() {
    assert_eq!(kinds("shared |\n| a\n| b", "| a\n| b", &multiline()), []);
    assert_eq!(kinds("| a\n| b", "| a\n| b\n| c", &multiline()), [Lines]);
    let event = |cost| parse(&format!("shared | u\n| a\n0:{cost}:0.5 | b"), &multiline());
    let found = diff_events(&event(1), &event(2), 18);
    let message = "Action 1: The costs differ: the first has the bandit label \"0:1:0.5\" and the \
                   second has the bandit label \"0:2:0.5\".";
    assert_eq!((found[0].message.as_str(), found[0].index), (message, Some(2)));
}
