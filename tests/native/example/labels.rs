use sherwood::base::error::WarningCode;

use super::*;

fn label(text: &str, kind: LabelKind) -> Label {
    parse_label(text, &single(kind), &mut WarningCounter::default()).unwrap()
}

#[test]
fn reads_every_kind() {
    let simple = label("-1.5 2 0.5", Simple);
    assert_eq!((simple.value, simple.weight, simple.initial), (Some(-1.5), 2.0, 0.5));
    let class = label("3 0.5", Multiclass);
    assert_eq!((class.choice, class.weight), (Some(3), 0.5));
    let cost = |action, cost, probability| Cost { action, cost, probability };
    assert_eq!(label("1:2 3", CostSensitive).costs, [cost(1, Some(2.0), 0.0), cost(3, None, 0.0)]);
    assert_eq!(label("1 2:-1:0.5 3:4", Bandit).observed(), Some((2, -1.0, 0.5)));
    assert_eq!(label("a:1:1", Bandit).costs[0].action, 1009084850);
    assert!(label("shared", Bandit).is_shared);
    let judged = label("2 1:0:0.5", Evaluation);
    assert_eq!((judged.choice, judged.observed()), (Some(2), Some((1, 0.0, 0.5))));
}

#[test]
fn doubtful_labels_warn_and_may_teach_nothing() {
    for (text, expected, is_test, codes) in [
        ("1", "1", true, &[][..]),
        ("1:2:1.5", "1:2:1", false, &["probability-clamped"]),
        ("1:2:-1", "1:2", true, &["probability-clamped", "no-probability"]),
        ("1:2:0", "1:2", true, &["no-probability"]),
        ("1::0.5", "1:0.5", true, &["no-probability"]),
        ("shared:1", "shared", true, &["shared-cost"]),
        ("shared 0:1:0.5", "shared", true, &["shared-cost"]),
    ] {
        let mut warnings = WarningCounter::default();
        let label = parse_label(text, &single(Bandit), &mut warnings).unwrap();
        assert_eq!((label.to_string().as_str(), label.is_test()), (expected, is_test));
        assert_eq!(
            warnings.to_vec().iter().map(|it| it.code.to_string()).collect::<Vec<_>>(),
            codes
        );
    }
}

#[test]
fn bad_labels_are_errors_with_their_line() {
    for (kind, text, mention) in [
        (Bandit, "1:2:0.5:4", "too many fields"),
        (Bandit, "1:nan:0.5", "cost \"nan\""),
        (Bandit, "1:2:NaN", "probability \"NaN\""),
        (Bandit, "1:2x:0.5", "cost \"2x\""),
        (Bandit, "1:inf:0.5", "cost \"inf\""),
        (Bandit, "::", "no action"),
        (Bandit, "Shared", "as shared"),
        (Evaluation, "1:2:0.5", "under two words"),
        (CostSensitive, "1:2:0.5", "too many fields"),
        (Multiclass, "1.5", "whole number"),
        (Simple, "1 tag", "write '"),
        (Simple, "1 -2", "0 or more"),
        (Simple, "1 2 3 4", "too many words"),
        (Simple, "1:2:0.5", "learner for costs"),
    ] {
        assert_refused(format!("| a\n\n{text} | b"), &single(kind), Code::BadLabel, 3, mention);
    }
}

#[test]
fn merged_notes_add_up_and_keep_the_first_line() {
    let (mut late, mut early) = (WarningCounter::default(), WarningCounter::default());
    late.add(WarningCode::NoBar, 9, || "late".into());
    late.add(WarningCode::NoBar, 10, || unreachable!());
    early.add(WarningCode::NoBar, 2, || "early".into());
    early.add(WarningCode::OnlyBars, 0, || "nowhere".into());
    late.merge(&early);
    let found = late.to_vec().into_iter().map(|it| (it.message, it.line, it.count));
    let expected = [("early".into(), Some(2), Some(3)), ("nowhere".into(), None, Some(1))];
    assert_eq!(found.collect::<Vec<_>>(), expected);
}
