//! Whole logs: their lines, encodings, layouts and limits.

use super::*;

const EVENTS: &str = "shared |U é\n|A a\n|A b\n\nshared |U v\n0:1:0.5 |A a\n|A b\n";

#[test]
fn reads_events_however_the_file_was_saved() {
    let expected = read(EVENTS, &multiline()).unwrap();
    assert_eq!(expected.shown()[1], "shared U^v:1 / 0:1:0.5 A^a:1 / A^b:1");
    assert_eq!((expected.events[1].line, expected.events.len()), (5, 2));
    assert_eq!(expected.sample.as_deref(), Some("shared |U v\n0:1:0.5 |A a\n|A b"));
    let utf16 = format!("\u{feff}{EVENTS}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        EVENTS.replace('\n', "\r\n"),
        EVENTS.replace('\n', "\r\r\n"),
        EVENTS.replace('\n', "\r"),
        EVENTS.replace("\n\n", "\n \t\n"),
        EVENTS.replace("shared", "\u{feff}shared"),
        EVENTS.replace("shared ", "shared\u{a0}"),
        EVENTS.trim_end().to_owned(),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        for size in [1, 1000] {
            let log = read_in_chunks(&bytes, size, &multiline()).unwrap();
            assert_eq!((&log.events, log.warned()), (&expected.events, vec![]));
        }
    }
}

#[test]
fn bytes_that_are_not_text_spoil_only_their_event() {
    let bytes = b"1 | a\n2 | caf\xe9\n3 | c";
    assert_refused(bytes, &single(Simple), Code::BadEncoding, 2, "UTF-8");
    assert_eq!(read(bytes, &skipping(single(Simple))).unwrap().shown(), ["1 ^a:1", "3 ^c:1"]);
}

#[test]
fn notices_misplaced_empty_lines() {
    assert_refused(EVENTS.replace("\n\n", "\n"), &multiline(), Code::BadEvent, 4, "empty line");
    assert_refused("0:1:0.5 |a\n0:1:0.5 |b", &multiline(), Code::BadEvent, 2, "second cost");
    let log = read("shared | u\n\n| a\n\n| a\n|", &multiline()).unwrap();
    assert_eq!(log.warned(), [("no-actions", 1, 1), ("lone-action", 3, 1), ("only-bars", 6, 1)]);
}

#[test]
fn refuses_a_log_of_the_other_layout_even_when_skipping() {
    for count in [2, 3, 200_000] {
        let text = "1:2:0.5 | a\n".repeat(count);
        assert_refused(text, &skipping(multiline()), Code::WrongFormat, 1, "--cb_explore ");
    }
    assert_refused("1 | a\n0 | b\n1 | c\n", &multiline(), Code::WrongFormat, 1, "each line");
    for text in [EVENTS, "0:1:0.5 | a\n| b\n\n| a\n0:1:0.5 | b"] {
        assert_refused(text, &skipping(single(Bandit)), Code::WrongFormat, 1, "--cb_explore_adf");
    }
    let spaced = "1:1:0.5 | a\n\n2:1:0.5 | b\n\n| c";
    assert_eq!(read(spaced, &single(Bandit)).unwrap().events.len(), 3);
}

#[test]
fn refuses_what_is_no_log() {
    for (text, mention) in [
        ("age,name\n1,a", "CSV"),
        ("1\t2\n3\t4", "CSV"),
        ("age|name|city\n1|a|b", "CSV"),
        ("[{\"x\":1}]", "JSON array"),
        ("{\n\"x\": 1\n}", "one line"),
        ("<!doctype html>", "web page"),
    ] {
        assert_refused(text, &skipping(single(Simple)), Code::WrongFormat, 1, mention);
        assert!(sniff(text.as_bytes()).unwrap_err().message.contains(mention));
    }
    assert_eq!(sniff(b"Dear reader\nhello").unwrap_err().code, Code::WrongFormat);
    assert_eq!(sniff(b"\x1f\x8b\x08\0").unwrap_err().code, Code::BadEncoding);
    assert_eq!(sniff(b" \n").unwrap_err().code, Code::EmptyInput);
}

#[test]
fn events_have_limits() {
    let long = format!("| a\n| {}", "x".repeat(17 << 20));
    assert_refused(long, &single(Simple), Code::TooLarge, 2, "16 MB");
    assert_refused("| a\n".repeat(100_001), &multiline(), Code::TooLarge, 1, "100000 lines");
    let actions = format!(r#"{{"_multi":[{}{{}}]}}"#, "{},".repeat(100_000));
    assert_refused(actions, &multiline(), Code::TooLarge, 1, "actions at most");
}

#[test]
fn sniffs_the_kind_of_log() {
    for (head, format, label, multiline, max_action) in [
        ("1 | a\n-1 2 | b\n0.", Format::Text, Simple, false, 0),
        ("1:0 4:2 | a\n1:0 2:1 | b", Format::Text, CostSensitive, false, 4),
        ("1:0:0.5 | a\n| b\n3:1:0.5 | b\n17", Format::Text, Bandit, false, 3),
        ("5 1:0:0.5 | a", Format::Text, Evaluation, false, 5),
        (EVENTS, Format::Text, Bandit, true, 0),
        ("| a\n0:1:0.5 | b", Format::Text, Bandit, true, 0),
        ("{\"_label\":1}\n{\"_la", Format::Json, Simple, false, 0),
        (r#"{"_label":"2:1:0.5"}"#, Format::Json, Bandit, false, 2),
        (r#"{"c":{"x":1},"_multi":[{}]}"#, Format::Json, Bandit, true, 0),
        (r#"{"a":[1],"c":{"_multi":[{}]}}"#, Format::Dsjson, Bandit, true, 0),
    ] {
        let expected = Sniffed { format, label, multiline, max_action };
        assert_eq!(sniff(head.as_bytes()), Ok(expected), "{head}");
    }
}
