//! Which spellings are one label.

use super::*;

fn levels(given: &str, json: &str) -> String {
    let table = read_with(column_file(given.split('|')), json).unwrap();
    let Values::Labels { levels, .. } = &table.columns()[0].values else { panic!("{given}") };
    levels.join("|")
}

#[test]
fn spellings_of_one_label_become_the_commonest() {
    for (given, expected) in [
        ("LYON|Lyon|lyon|Lyon|Paris", "Lyon|Paris"),
        ("LYON|lyon|Lyon", "Lyon"),
        ("lyon|lyon|Lyon", "lyon"),
        ("New  York|New York|new\u{a0}york|New York\u{200b}", "New York"),
        ("Orle\u{301}ans|Orléans|ORLÉANS|Orleans", "Orleans|Orléans"),
        ("Ｔｏｋｙｏ|Tokyo|ｶﾞｽ|ガス", "Tokyo|ガス"),
        ("Straße|STRASSE|İzmir|izmir|İzmir", "Straße|İzmir"),
        ("McDonald|MCDONALD|Mcdonald|McDonald|iPhone|IPhone|iPhone", "McDonald|iPhone"),
        ("US|us|FR|fr|US|FR", "FR|US"),
        ("M|m|F|f|M|F", "F|M"),
        ("A|A|A|A|A|A|a|B|B|B", "A|B"),
        ("1|1.0|a|b", "1|a|b"),
        ("false|no|0|No|No|yes|1|true|yes", "No|yes"),
        ("Y|y|N|n|Y|N", "N|Y"),
        (&format!("{}no", "0|1|".repeat(30)), "no|yes"),
    ] {
        assert_eq!(levels(given, "{}"), expected, "{given}");
    }
}

#[test]
fn labels_stay_apart_where_the_difference_means_something() {
    for given in [
        "A|B|a|b",
        "AA|Aa|aa",
        "MW|kW|mW",
        "Ab3X|aB3x|zz9Q",
        "AB12|CD34|ab12|cd34",
        "AABB|AaBB|AaBb|aabb",
        "102|10²|x",
        "3.1|3.10|x|y",
        "F|N|T",
    ] {
        assert_eq!(levels(given, "{}"), given);
    }
    assert_eq!(levels("LYON|Lyon", r#"{"types": {"x": "text"}}"#), "LYON|Lyon");
}
