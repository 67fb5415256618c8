//! Features and tags in the text format.

use super::*;

#[test]
fn hashes_as_vw_does() {
    assert_eq!(murmur(b"a", 0), 1009084850);
    assert_eq!(murmur(b"x", 1009084850), 3378043016);
    let event = parse("|a x y 7 c:red | x -5 é |12 5 |b y", &single(Simple));
    let slots: Vec<u32> = features(&event).iter().map(|it| slot_of(it.hash, 18)).collect();
    assert_eq!(slots, [55432, 42847, 92601, 224398, 170779, 201131, 67463, 17, 152274]);
}

#[test]
fn reads_tags_scales_and_groups() {
    for (line, expected) in [
        ("1 2 id|a x", "1 2 'id a^x:1"),
        ("1 'id |a:2 x y:3 z:0 x", "1 'id a^x:2 a^y:6 a^x:2"),
        ("|User a |b y |Url b", "User^a:1 Url^b:1 b^y:1"),
        ("|a x:0 |b y |a z", "b^y:1 a^z:1"),
        ("| :3 :0 :4 h:0x10 p:+2 e:1e+2", "^[0]:3 ^[2]:4 ^h:16 ^p:2 ^e:100"),
    ] {
        let log = read(line, &single(Simple)).unwrap();
        assert_eq!((log.shown(), log.warned()), (vec![expected.to_owned()], vec![]));
    }
}

#[test]
fn quirks_that_only_change_numbers_are_optional() {
    let values = |rules| {
        let event = parse("|a:2 c:red |b x:0.123", &ParseOptions { rules, ..single(Simple) });
        features(&event).iter().map(|it| it.value).collect::<Vec<_>>()
    };
    assert_eq!(values(Rules::VW), [1.0, 123.0 * (1.0 / 10.0 / 10.0 / 10.0)]);
    assert_eq!(values(Rules::CORRECTED), [2.0, 0.123]);
    assert_ne!(values(Rules::VW)[1], 0.123);
}

#[test]
fn keeps_what_vw_loses() {
    assert_eq!(features(&parse("| x:1.5e-37", &single(Simple)))[0].value, 1.5e-37);
    let event = parse("|a c:red|b y c:infant d:nancy", &single(Simple));
    assert_eq!(show(&event), "a^c^red:1 b^y:1 b^c^infant:1 b^d^nancy:1");
}

#[test]
fn warns_of_doubtful_lines() {
    for (line, expected, code) in [
        ("1|a x", "'1 a^x:1", "label-as-tag"),
        ("1 ", "1", "no-bar"),
        ("1\t|a x", "1 a^x:1", "tab-in-label"),
        ("| x:nan y", "^y:1", "nan-feature"),
        ("| x: 5", "^x:5", "space-after-colon"),
        ("| x: |b y", "^x:1 b^y:1", "missing-value"),
    ] {
        let log = read(format!("0 | a\n{line}\n{line}"), &single(Simple)).unwrap();
        assert_eq!((log.shown()[1].as_str(), log.warned()), (expected, vec![(code, 2, 2)]));
    }
    let log = read("1", &single(Simple)).unwrap();
    assert_eq!(log.warned(), [("no-bar", 1, 1), ("label-as-tag", 1, 1)]);
}

#[test]
fn refuses_or_skips_bad_lines() {
    for (line, code, mention) in [
        ("| x:inf", Code::InfiniteValue, "\"x\""),
        ("| x:1e200", Code::InfiniteValue, "\"x\""),
        ("|a:1e30 x:1e30", Code::InfiniteValue, "\"x\""),
        ("| x:1abc y", Code::BadValue, "1abc"),
        ("| x:1:2", Code::BadValue, "1:2"),
        ("| x:1,5", Code::BadValue, "1,5"),
        ("| x:−5", Code::BadValue, "−5"),
        ("| x: y:2", Code::BadValue, "no value"),
        ("|:2 x", Code::BadEvent, "namespace"),
        ("|color:red", Code::BadEvent, "space after the bar"),
        ("# a comment", Code::BadEvent, "not an example"),
    ] {
        let text = format!("0 | a\n{line}\n1 | b");
        assert_refused(&text, &single(Simple), code, 2, mention);
        let log = read(&text, &skipping(single(Simple))).unwrap();
        assert_eq!(log.shown(), ["0 ^a:1", "1 ^b:1"]);
        assert_eq!(log.warned(), [("skipped-event", 2, 1)]);
    }
}
