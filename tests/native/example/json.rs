use super::*;

const RECORD: &str = r#"{"_label_cost":-1,"_label_probability":0.5,"_label_Action":2,"_labelIndex":1,"a":[2,1],"c":{"U":{"u":1},"_multi":[{"x":1},{"y":2}]},"p":[0.5,0.5],"o":[{"v":[1]}]}"#;

fn record_with(member: &str) -> String {
    format!("{},{member}}}", &RECORD[..RECORD.len() - 1])
}

#[test]
fn reads_each_kind_of_member() {
    for (line, expected) in [
        (r#"{"_label":1,"x":2,"z":0,"t":true,"f":false,"n":null}"#, "1 ^x:2 ^t:1"),
        (r#"{"c":"a b:c|d","_text":"p q","_tag":"id","_no":[1]}"#, "'id ^ca_b_c_d:1 ^p:1 ^q:1"),
        (r#"{"top":1,"a":{"x":1,"b":{"y":1}}}"#, "b^y:1 a^x:1 ^top:1"),
        (r#"{"v":[1,0,null,2],"o":[{"p":1},{"q":1}]}"#, "v^[0]:1 v^[2]:2 o^p:1 o^q:1"),
        (r#"{"_label":{"Label":2,"Weight":3},"\u00e9":1}"#, "2 3 ^é:1"),
    ] {
        assert_eq!(show(&parse(line, &single(Simple))), expected);
    }
    assert_eq!(show(&parse(r#"{"_label":3}"#, &single(Multiclass))), "3");
    let label = r#"{"_label":{"Action":2,"Cost":1,"Probability":0.5}}"#;
    assert_eq!(show(&parse(label, &single(Bandit))), "2:1:0.5");
}

#[test]
fn strings_hash_as_their_text_forms() {
    let text = |line: &str| features(&parse(line, &single(Simple)));
    for value in ["red", &"long".repeat(100)] {
        let json = format!(r#"{{"a":{{"c":"dark {value}"}}}}"#);
        assert_eq!(text(&json), text(&format!("|a cdark_{value}")));
        let chained = parse(&json, &ParseOptions { chain_hash: true, ..single(Simple) });
        assert_eq!(features(&chained), text(&format!("|a c:dark_{value}")));
    }
}

#[test]
fn a_decimal_in_quotes_is_a_category_with_a_warning() {
    let log = read(r#"{"x":"1.5","id":"7"}"#, &single(Simple)).unwrap();
    assert_eq!(log.shown(), ["^x1.5:1 ^id7:1"]);
    assert_eq!(log.warned(), [("number-as-text", 1, 1)]);
}

#[test]
fn reads_dsjson_and_counts_what_it_skips() {
    let lines = [
        r#"{"EventId":"1","ActionTaken":true}"#.to_owned(),
        record_with(r#""pdrop":0.25"#),
        record_with(r#""pdrop":1"#),
        record_with(r#""_skipLearn":true"#),
        RECORD.replace("[2,1]", "[]"),
    ];
    let log = read(lines.join("\n"), &multiline()).unwrap();
    assert_eq!(log.shown(), ["shared U^u:1 / ^x:1 / 2:-1:0.5 ^y:2"]);
    assert_eq!((log.events[0].line, log.events[0].drop_probability), (2, 0.25));
    let codes = [
        ("not-an-event", 1, 1),
        ("always-dropped", 3, 1),
        ("skip-learn", 4, 1),
        ("no-ranking", 5, 1),
    ];
    assert_eq!(log.warned(), codes);
    assert_eq!(log.sample.as_ref(), Some(&lines[1]));
    assert!(!parse(&lines[3], &multiline()).is_labelled());
}

#[test]
fn refuses_or_skips_bad_records() {
    let deep = format!(r#""o":{}"#, "[".repeat(100_000));
    for (line, code, mention) in [
        (RECORD[..60].to_owned(), Code::BadEvent, "malformed"),
        ("checkpoint".to_owned(), Code::BadEvent, "malformed"),
        (RECORD.repeat(2), Code::BadEvent, "malformed"),
        (record_with(&deep), Code::BadEvent, "recursion limit"),
        (record_with(r#""pdrop":2"#), Code::BadEvent, "pdrop"),
        (RECORD.replace(":-1", ":NaN"), Code::BadEvent, "NaN"),
        (RECORD.replace(":-1", r#":"NaN""#), Code::BadLabel, "cost"),
        (RECORD.replace(r#"Index":1"#, r#"Index":2"#), Code::BadLabel, "2 actions"),
        (RECORD.replace(r#""_labelIndex":1,"#, ""), Code::BadLabel, "_labelIndex"),
        (RECORD.replace("_label_cost", "_label_cots"), Code::BadLabel, "_label_cots"),
        (RECORD.replace(r#""x":1"#, r#""_label":"0:1:1""#), Code::BadEvent, "second cost"),
        (RECORD.replace(r#""x":1"#, r#""x":["a"]"#), Code::BadEvent, "array \"x\""),
        (RECORD.replace(r#""x":1"#, r#""x":1e39"#), Code::InfiniteValue, "\"x\""),
        (RECORD.replace(r#""x":1"#, r#""_multi":[]"#), Code::BadEvent, "only one"),
    ] {
        let text = format!("{RECORD}\n{line}\n{RECORD}");
        assert_refused(&text, &multiline(), code, 2, mention);
        let log = read(&text, &skipping(multiline())).unwrap();
        assert_eq!((log.events.len(), log.warned()), (2, vec![("skipped-event", 2, 1)]));
    }
}

#[test]
fn a_given_format_is_checked() {
    let given = |format| ParseOptions { format: Some(format), ..skipping(multiline()) };
    assert_refused(RECORD, &given(Format::Text), Code::WrongFormat, 1, "this is DSJSON");
    assert_refused("|a x", &given(Format::Json), Code::WrongFormat, 1, "this is VW text");
    assert_refused(r#"{"_multi":[{}]}"#, &given(Format::Dsjson), Code::WrongFormat, 1, "--json");
    assert_eq!(read(RECORD, &given(Format::Json)).unwrap().warned(), [("dsjson-as-json", 1, 1)]);
    assert_refused(RECORD, &single(Bandit), Code::WrongFormat, 1, "--cb_explore_adf");
    assert_refused(r#"{"x":1}"#, &multiline(), Code::WrongFormat, 1, "_multi");
}
