//! What cells mean, and which type a column gets.

use sherwood::table::{ColumnType, is_missing_word, read_boolean, read_number};

use super::*;

fn first_column(table: &Table) -> String {
    cells(&table.columns()[0])
}

/// More distinct numbers than a column keeps spellings for.
fn measurements() -> impl Iterator<Item = String> {
    (0..10_000).map(|index| format!("{index}.50"))
}

#[test]
fn reads_each_kind_of_column() {
    for (given, expected) in [
        ("1|-2.50|+3|.5|5.|1e3|−4|１２", "1 -2.5 3 0.5 5 1000 -4 12"),
        ("1||NA|n/a|NULL|NaN|?|#N/A|None|-", "1 _ _ _ _ _ _ _ _ _"),
        ("None|Mild|NA|-|Na", "'None' 'Mild' _ '-' 'Na'"),
        ("1,234|12,345,678.5|1,23,456", "1234 12345678 123456"),
        ("1.234|1,5|1.234,5|2,500", "1234 1.5 1234.5 2.5"),
        ("1 234|1'234.5|1\u{202f}000", "1234 1234.5 1000"),
        ("12.5%|7 %|-100%", "0.125 0.07 -1"),
        ("$1,200.50|-$3|$-4|($5)|6 $", "1200.5 -3 -4 -5 6"),
        ("1.50|2|007", "'1.50' '2' '007'"),
        ("1234567890123456|1234567890123457", "'1234567890123456' '1234567890123457'"),
        ("0.5|10000000000000000", "0.5 10000000000000000"),
        ("Yes|No|Yes", "'Yes' 'No' 'Yes'"),
        ("Yes|no|NO", "'yes' 'no' 'no'"),
        ("<3|5|> 100|≤2|>=1,000.5", "3 5 100 2 1000.5"),
        ("<30|>30|<30", "'<30' '>30' '<30'"),
        ("<18|18-25|>65", "'<18' '18-25' '>65'"),
        ("7712A|12E45|22000|22001", "'7712A' '12E45' '22000' '22001'"),
        ("12E3|22000", "12000 22000"),
        ("NA|ZA|BW|", "'NA' 'ZA' 'BW' _"),
        ("NA|CA|NY", "_ 'CA' 'NY'"),
        ("2024-01-31|1/2|12:30", "'2024-01-31' '1/2' '12:30'"),
        ("inf|sup|max", "'inf' 'sup' 'max'"),
    ] {
        assert_eq!(first_column(&read(column_file(given.split('|')))), expected, "{given}");
    }
}

#[test]
fn a_doubtful_number_follows_the_rest_of_the_file() {
    assert_eq!(contents(&read("a;b\n1,234;0,5\n")), "a: 1.234; b: 0.5");
    assert_eq!(contents(&read("a;b\n1.234;0,5\n")), "a: 1234; b: 0.5");
    assert_eq!(contents(&read("a;b\n1,234;0.5\n")), "a: 1234; b: 0.5");
    assert_eq!(contents(&read("a,b\n\"1,234\",1.234\n")), "a: 1234; b: 1.234");
    assert_eq!(contents(&read("a\tb\n1.234\t1\n")), "a: 1.234; b: 1");
}

#[test]
fn a_doubtful_number_with_no_evidence_asks_for_decimal() {
    for file in ["a;b\n7;1\n1,234;2\n", "a;b\n7;1\n1.234;2\n", "a;b\n1.5;1\n1,5;2\n"] {
        assert_fails(read_with(file, "{}"), Code::AmbiguousInput, Some(3), "`decimal`");
    }
    let with = |json| first_column(&read_with("a;b\n1,234;2\n", json).unwrap());
    assert_eq!(with(r#"{"decimal": ","}"#), "1.234");
    assert_eq!(with(r#"{"decimal": "."}"#), "1234");
}

#[test]
fn the_last_cell_can_settle_the_decimal_mark() {
    let thousands = (1000..20_000).map(|value| format!("{}.{:03}", value / 1000, value % 1000));
    let table = read(column_file(thousands.chain(["0,5".to_owned()])));
    let expected = (1000..20_000).map(|value| value as f32).chain([0.5]).collect();
    assert_eq!(table.columns()[0].values, Values::Numbers(expected));
}

#[test]
fn a_stray_word_is_reported_wherever_it_comes() {
    for row in [0, 5000, 9999] {
        let mut given: Vec<String> = measurements().collect();
        given[row] = "oops".to_owned();
        let table = read(column_file(given));
        let (column, warning) = (&table.columns()[0], &table.warnings()[0]);
        assert_eq!((column.kind, column.missing()), (ColumnType::Number, 1));
        assert_eq!((warning.line, warning.count), (Some(row + 2), Some(1)));
        assert!(warning.message.contains("\"oops\""));
    }
}

#[test]
fn more_than_a_twentieth_of_words_makes_labels() {
    let with_words =
        |words| read(column_file((0..100).map(|row| if row < words { "many" } else { "1" })));
    assert_eq!(warning_codes(&with_words(5)), ["stray-words"]);
    assert_eq!(warning_codes(&with_words(6)), ["mixed-column"]);
    assert_eq!(with_words(6).columns()[0].kind, ColumnType::Category);
    assert_eq!(with_words(60).warnings(), []);
}

#[test]
fn a_late_code_recovers_the_spellings_or_asks_for_types() {
    let late = ["007".to_owned()];
    let table = read(column_file((0..10_000).map(|id| id.to_string()).chain(late.clone())));
    assert!(first_column(&table).ends_with("'9998' '9999' '007'"));
    assert_eq!(warning_codes(&table), ["mixed-column"]);

    let file = column_file(measurements().chain(late));
    let error = assert_fails(read_with(&file, "{}"), Code::LateTypeChange, Some(10_002), "`types`");
    assert_eq!(error.column.as_deref(), Some("x"));
    let with = |json| first_column(&read_with(&file, json).unwrap());
    assert!(with(r#"{"types": {"x": "text"}}"#).ends_with("'9999.50' '007'"));
    assert!(with(r#"{"types": {"x": "number"}}"#).ends_with("9999.5 7"));
}

#[test]
fn labels_that_hardly_repeat_are_text() {
    let kind = |rows: usize, levels: usize| {
        read(column_file((0..rows).map(|row| format!("k{}", row % levels)))).columns()[0].kind
    };
    assert_eq!(kind(99, 99), ColumnType::Category);
    assert_eq!(kind(100, 90), ColumnType::Category);
    assert_eq!(kind(100, 91), ColumnType::Text);
    assert_eq!(kind(80_000, Column::MAX_LEVELS), ColumnType::Category);
    assert_eq!(kind(80_000, Column::MAX_LEVELS + 1), ColumnType::Text);
    assert_eq!(read(column_file(["", "NA"])).columns()[0].kind, ColumnType::Number);
}

#[test]
fn levels_are_sorted_by_code_point() {
    let levels = ["10", "9", "B", "a", "é"].map(String::from).to_vec();
    let table = read(column_file(["é", "9", "a", "10", "B"]));
    assert_eq!(table.columns()[0].values, Values::Labels { codes: vec![4, 1, 3, 0, 2], levels });
}

#[test]
fn missing_replaces_the_default_words() {
    let file = "a,b\nNA,0.5\nUS,-999.0\n,inf\nnone,1.234\n";
    let table = read_with(file, r#"{"missing": ["-999", "inf", "none", "1.234"]}"#).unwrap();
    assert_eq!(contents(&table), "a: 'NA' 'US' _ _; b: 0.5 _ _ _");
}

#[test]
fn listing_a_code_for_missing_keeps_the_usual_words_where_they_are_no_labels() {
    let file = "n,kind\n1,a\n-999,NA\nNA,b\n-,-999\nNone,?\n2,a\n";
    for (list, expected) in [
        ("[-999]", "n: 1 _ _ _ _ 2; kind: 'a' _ 'b' _ _ 'a'"),
        (r#"["?", -999]"#, "n: 1 _ _ _ _ 2; kind: 'a' 'NA' 'b' _ _ 'a'"),
        ("[]", "n: '1' '-999' 'NA' '-' 'None' '2'; kind: 'a' 'NA' 'b' '-999' '?' 'a'"),
    ] {
        let table = read_with(file, &format!(r#"{{"missing": {list}}}"#)).unwrap();
        assert_eq!(contents(&table), expected, "{list}");
    }
}

#[test]
fn likely_slips_are_pointed_out() {
    for (given, code) in [
        (["Good", "Fair", "good."], "similar-labels"),
        (["north", "south", "Total"], "total-row"),
        (["1", "2", "<3"], "limit-values"),
        (["$1", "$2", "€3"], "mixed-units"),
    ] {
        let table = read(column_file(given));
        assert_eq!((warning_codes(&table), table.warnings()[0].line), (vec![code], Some(4)));
    }
}

#[test]
fn reads_single_values() {
    let numbers = [" 1.234 ", "39,1", "007", "7%", "$1,200.5"].map(read_number);
    assert_eq!(numbers, [1.234, 39.1, 7.0, 0.07, 1200.5].map(Some));
    for text in ["", "1,234", "inf", "NaN", "0x10", "1.2.3", "--1", "1e", "$", "12,34,5"] {
        assert_eq!(read_number(text), None, "{text}");
    }
    assert_eq!([" ", "n/A", "None", "0"].map(is_missing_word), [true, true, false, false]);
    assert_eq!(["YES", "False", "1"].map(read_boolean), [Some(true), Some(false), None]);
}

#[test]
fn a_missing_number_matches_under_either_decimal_mark() {
    for json in [r#"{"missing": [-9.5]}"#, r#"{"missing": [-9.5], "decimal": ","}"#] {
        assert_eq!(first_column(&read_with("a;b\n-9,50;1\n2;1\n", json).unwrap()), "_ 2");
    }
}
