//! Seeded properties of the reader.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use sherwood::table::{Cell, TableBuilder};

use super::*;
use crate::fuzzing::inputs::assert_sound;

#[rustfmt::skip]
const PIECES: &[&str] = &[
    ",", ";", "\t", "|", "\n", "\r", "\r\n", "\"", "\"\"", " ", "\u{a0}", "\u{feff}", "sep=", "#",
    "0", "1", "234", ".", "-", "e", "%", "€", "(", ")", "１", "é", "NA", "None", "inf", "yes", "x",
];
const OPTIONS: &[&str] = &[
    "{}",
    r#"{"header": false, "decimal": ","}"#,
    r#"{"header": true, "delimiter": " ", "missing": ["1"]}"#,
    r#"{"skipLines": 1}"#,
];

fn config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

fn soup(pieces: usize) -> impl Strategy<Value = String> {
    vec(select(PIECES), 0..pieces).prop_map(|pieces| pieces.concat())
}

/// Numbers without a leading zero, of one to twenty digits.
fn decimal() -> impl Strategy<Value = String> {
    let fraction = vec(select(&b"00123456789"[..]), 0..12);
    (any::<bool>(), 0..1_000_000_000u32, 0..10u32, fraction).prop_map(
        |(minus, whole, cut, rest)| {
            let (sign, point) =
                (if minus { "-" } else { "" }, if rest.is_empty() { "" } else { "." });
            format!("{sign}{}{point}{}", whole / 10u32.pow(cut), String::from_utf8(rest).unwrap())
        },
    )
}

fn quoted_labels(labels: impl Iterator<Item = String>) -> String {
    labels.map(|label| format!("'{label}'")).collect::<Vec<_>>().join(" ")
}

proptest! {
    #![proptest_config(config(24))]

    #[test]
    fn written_cells_come_back_whatever_the_chunks(
        labels in vec(soup(6), 1..9),
        delimiter in select(&[",", ";", "\t", "|"][..]),
        line_end in select(&["\n", "\r\n", "\r"][..]),
        sizes in vec(prop_oneof![1..4usize, 1..100_000usize], 1..5),
    ) {
        // Enough rows to cross several of the reader's blocks.
        let labels = || labels.iter().cycle().take(12_000).map(|label| format!("«{label}»"));
        let mut file = format!("label{delimiter}row{line_end}");
        for (row, label) in labels().enumerate() {
            file += &format!("\"{}\"{delimiter}{row}{line_end}", label.replace('"', "\"\""));
        }
        let mut reader = CsvReader::new(ReadOptions::default()).unwrap();
        let (mut rest, mut sizes) = (file.as_bytes(), sizes.iter().cycle());
        while !rest.is_empty() {
            reader.push(rest.split_off(..rest.len().min(*sizes.next().unwrap())).unwrap()).unwrap();
        }
        let table = reader.finish().unwrap();
        let expected = labels().map(|label| label.replace("\r\n", "\n").replace('\r', "\n"));
        let column = &table.columns()[0];
        let own = |row| column.written(row).map_or(column.cell(row), Cell::Text);
        prop_assert!((0..table.rows()).map(own).eq(Vec::from_iter(expected).iter().map(|it| Cell::Text(it))));
        prop_assert!(table == read(&file));
    }
}

proptest! {
    #![proptest_config(config(3000))]

    #[test]
    fn numbers_round_as_doubles_do_and_keep_their_spelling(numbers in vec(decimal(), 1..20)) {
        let file = column_file(&numbers);
        let doubles = || numbers.iter().map(|number| number.parse::<f64>().unwrap());
        let expected = Values::Numbers(doubles().map(|value| value as f32).collect());
        for json in ["{}", r#"{"types": {"x": "number"}}"#] {
            let table = read_with(&file, json).unwrap();
            prop_assert_eq!(&table.columns()[0].values, &expected);
        }
        let as_text = r#"{"types": {"x": "text"}}"#;
        let table = read_with(&file, as_text).unwrap();
        prop_assert_eq!(cells(&table.columns()[0]), quoted_labels(numbers.iter().cloned()));

        let mut builder = TableBuilder::new(options(as_text), vec!["x".into()]).unwrap();
        doubles().try_for_each(|value| builder.push(0, Cell::Number(value))).unwrap();
        let expected = quoted_labels(doubles().map(|value| (value + 0.0).to_string()));
        prop_assert_eq!(cells(&builder.finish().unwrap().columns()[0]), expected);
    }

    #[test]
    fn mutated_files_give_a_sound_table_or_an_error(
        start in select(&["", "Title\n\na;b\n1,5;x\n2;\"y\nz\"\n", "a,b,c\n1,2.5,no\n3,NA,yes\n"][..]),
        insertions in vec((any::<Index>(), soup(12)), 0..4),
        overwrite in proptest::option::weighted(0.2, any::<(Index, u8)>()),
        json in select(OPTIONS),
    ) {
        let mut file = start.as_bytes().to_vec();
        for (at, text) in insertions {
            let at = at.index(file.len() + 1);
            file.splice(at..at, text.bytes());
        }
        if let Some((at, byte)) = overwrite.filter(|_| !file.is_empty()) {
            *at.get_mut(&mut file) = byte;
        }
        if let Ok(table) = read_with(&file, json) {
            assert_sound(&table);
        }
    }
}

/// A space before a quote sends its row the general way, so the same cells take both ways.
#[test]
fn rows_without_quotes_read_as_quoted_ones_do() {
    let mut random = crate::support::Random(754);
    let digits = |random: &mut crate::support::Random, most: usize| -> String {
        (0..=random.below(most)).map(|_| random.pick(&['0', '0', '1', '5', '7', '9'])).collect()
    };
    for trial in 0..300 {
        let mut cell = |column: usize| match column {
            0 => format!("{}{}", random.pick(&["", "-"]), random.below(100_000_000)),
            1 => format!("{}.{}", random.below(2000) as i64 - 1000, digits(&mut random, 22)),
            // Next to half way between two floats, where rounding twice would show.
            2 => {
                let low = random.uniform() as f32 * 100.0;
                let middle = f64::from(low).midpoint(low.next_up().into());
                format!("{:.1$}", middle, 14 + random.below(4))
            }
            _ => (0..random.below(4))
                .map(|_| random.pick(&["-", ".", "0", "12", " ", "é"]))
                .collect(),
        };
        let rows: Vec<Vec<String>> = (0..150).map(|_| (0..4).map(&mut cell).collect()).collect();
        let options = [
            r#"{"types": {"d": "category"}}"#,
            r#"{"types": {"b": "number", "c": "number", "d": "category"}}"#,
            r#"{"types": {"a": "category", "b": "category", "d": "category"}}"#,
        ][trial % 3];
        let [bare, quoted, padded] =
            [("", ""), ("\"", "\""), (" \"", "\"")].map(|(open, close)| {
                let line =
                    |row: &Vec<String>| format!("{open}{}{close},{}\n", row[0], row[1..].join(","));
                let text = format!("a,b,c,d\n{}", rows.iter().map(line).collect::<String>());
                let table = super::read_with(text, options).unwrap();
                format!("{:?}", (table.columns(), table.warnings()))
            });
        assert_eq!(bare, quoted);
        assert_eq!(bare, padded);
    }
}

#[test]
fn quotes_read_alike_both_ways_wherever_they_fall() {
    #[rustfmt::skip]
    const CELLS: &[&str] = &[
        "", "_", "\"\"", "\"_\"", "\"_,_\"", "\",\"", "\" é_ \"", "\"1.5\"", "\"_\"\"_\"", "\"_\" ",
        "_\"_", "_\"", "\"_\"_", "_\"_\"", "\"_\n_\"",
    ];
    let mut random = crate::support::Random(4180);
    for trial in 0..60 {
        let kinds = &CELLS[..if trial % 2 == 0 { 8 } else { CELLS.len() }];
        let mut cell = |_| random.pick(kinds).replace('_', &"w".repeat(1 + random.below(70)));
        let rows: Vec<String> =
            (0..200).map(|_| (0..4).map(&mut cell).collect::<Vec<_>>().join(",")).collect();
        let [plain, padded] = ["", " "].map(|padding| {
            let line = |(at, row)| format!("{at},{row},{padding}\"end\"\n");
            let body: String = rows.iter().enumerate().map(line).collect();
            let options = r#"{"types": {"a": "text", "b": "text", "c": "text", "d": "text"}}"#;
            let table = super::read_with(format!("row,a,b,c,d,e\n{body}"), options).unwrap();
            assert_eq!(table.rows(), rows.len());
            format!("{:?}", (table.columns(), table.warnings()))
        });
        assert_eq!(plain, padded);
    }
}

/// Threads read rows ahead by what their columns held some way back, which later cells may change.
#[test]
fn a_long_file_reads_alike_ahead_and_a_cell_at_a_time() {
    let mut random = crate::support::Random(2180);
    let mut row = |at: usize| {
        let amount = random.uniform() * 10f64.powi(random.below(5) as i32) - 50.0;
        let note = random.pick(&["north", "\"south\"", "", "NA", "a rather long label"]);
        let cells = [
            format!("{amount:.4}"),
            format!("{:.1$}", amount, if at == 30_000 { 12 } else { 1 }),
            if at < 20_000 { random.below(99).to_string() } else { format!("{amount:.2}") },
            if at == 35_000 { "many".to_owned() } else { random.below(7).to_string() },
            // The line inside these quotes looks like a row.
            if at % 5003 == 9 { "\"x\n1,2,3,4,5,6\n\"".to_owned() } else { note.to_owned() },
        ];
        (cells.join(","), if at % 7001 == 3 { "\n" } else { "" })
    };
    let rows: Vec<_> = (0..40_000).map(&mut row).collect();
    let read_padded = |padding: &str, threads: usize| {
        let line = |(cells, gap): &(String, &str)| format!("{cells},{padding}\"end\"\n{gap}");
        let text = format!("a,b,c,d,e,f\n{}", rows.iter().map(line).collect::<String>());
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let table = pool.install(|| read(&text));
        assert_eq!(table.rows(), rows.len());
        format!("{table:?}")
    };
    let slowly = read_padded(" ", 1);
    assert!([1, 3].map(|threads| read_padded("", threads)).iter().all(|it| *it == slowly));
}
