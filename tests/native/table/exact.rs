//! Numbers come back as they went in.

use sherwood::table::{Cell, SparseBuilder, TableBuilder, write_line};

use super::*;
use crate::support::Random;

/// Beyond the spellings that a column keeps, so that both ways of storing a cell are taken.
const ROWS: usize = 6000;

fn numbers(column: &Column) -> Vec<f64> {
    (0..column.len()).map(|row| column.exact(row)).collect()
}

fn exported(column: &Column) -> String {
    let mut csv = String::new();
    for row in 0..column.len() {
        write_line(&mut csv, &[column], &[], Some(row));
        csv.push('\n');
    }
    csv
}

fn bare_file(texts: &[String]) -> String {
    format!("x,one\n{},1\n", texts.join(",1\n"))
}

#[test]
fn every_kind_of_number_is_exact_and_takes_no_more_room_than_it_needs() {
    type Spell = fn(&mut Random, usize) -> String;
    let kinds: [(&str, usize, Spell); 10] = [
        ("counts", 4, |random, _| random.below(16_000_000).to_string()),
        ("prices", 4, |random, _| format!("{:.2}", random.uniform() * 9e4)),
        ("floats", 4, |random, _| (random.uniform() as f32 * 3.0).to_string()),
        ("widened floats", 4, |random, _| f64::from(random.uniform() as f32 - 0.5).to_string()),
        ("accounts", 8, |_, row| (100_000_001 + row).to_string()),
        ("amounts", 8, |random, _| format!("{:.2}", random.uniform() * 1e9)),
        ("doubles", 8, |random, _| (random.uniform() / 3.0 - 0.1).to_string()),
        ("long decimals", 8, |random, _| format!("{:.15}", random.uniform() * 8000.0 / 3.0)),
        ("a late long one", 8, |_, row| {
            format!("{row}.{}", if row == ROWS - 9 { 123_456_789 } else { 5 })
        }),
        ("p-values", 32, |random, _| format!("{}e-{}", random.uniform(), random.below(300))),
    ];
    for (kind, bytes, spell) in kinds {
        let mut random = Random(13);
        let texts: Vec<String> = (0..ROWS).map(|row| spell(&mut random, row)).collect();
        let expected: Vec<f64> = texts.iter().map(|text| text.parse().unwrap()).collect();
        let mut builder = TableBuilder::new(options("{}"), vec!["x".into()]).unwrap();
        builder.push_numbers(0, expected.iter().copied()).unwrap();
        let mut sparse = SparseBuilder::with_columns(1).unwrap();
        sparse.push_rows(&Vec::from_iter(1..=ROWS as u32), &[0; ROWS], &expected).unwrap();
        let dense = [read(bare_file(&texts)), read(column_file(&texts)), builder.finish().unwrap()];
        for table in dense.iter().chain([&sparse.finish(None).unwrap()]) {
            let column = &table.columns()[0];
            assert!(numbers(column) == expected && column.is_sound(), "{kind}");
            assert_eq!(numbers(&column.take(&[5990, 3])), [expected[5990], expected[3]], "{kind}");
            let again =
                exported(column).lines().map(|it| it.parse().unwrap()).collect::<Vec<f64>>();
            assert!(again == expected, "{kind}");
            let summary = column.summary(4);
            assert_eq!(summary.max, expected.iter().copied().reduce(f64::max), "{kind}");
        }
        for table in &dense {
            assert!(table.columns()[0].bytes() <= bytes * ROWS + 200, "{kind}");
        }
        assert_eq!(numbers(&read(bare_file(&texts[..9])).columns()[0]), expected[..9], "{kind}");
    }
}

#[test]
fn a_total_that_is_left_out_takes_only_its_own_digits() {
    let file = "name,x\na,100000001\nb,100000003\nSubtotal,200000004\nc,300000007\nd,1e-300\n";
    let table = read_with(file, r#"{"types": {"x": "number"}}"#).unwrap();
    assert_eq!(numbers(&table.columns()[1]), [100_000_001.0, 100_000_003.0, 300_000_007.0, 1e-300]);
}

#[test]
fn signs_and_marks_lose_no_digit() {
    let table = read(column_file(["12.3%", "$20,240,101.07", "(100000001)", "0.1"]));
    assert_eq!(numbers(&table.columns()[0]), [0.123, 20_240_101.07, -100_000_001.0, 0.1]);
}

#[test]
fn an_array_of_floats_keeps_its_long_whole_numbers() {
    let mut builder = TableBuilder::new(options("{}"), vec!["a".into(), "b".into()]).unwrap();
    builder.push_floats(0, 2, &[0.1, 123_456_792.0, 0.7, 1.0], 2).unwrap();
    let table = builder.finish().unwrap();
    let first = Vec::from_iter(table.columns().iter().map(|column| column.cell(0)));
    assert_eq!(first, [Cell::Number(0.1), Cell::Number(123_456_792.0)]);
}

#[test]
fn an_export_has_the_text_that_a_value_leaves_out() {
    for (given, expected) in
        [("1|<3|oops|NA|None|2.50", "1|<3|oops|||2.5|"), ("Lyon|LYON|NA|Lyon", "Lyon|LYON||Lyon|")]
    {
        let table = read(column_file(given.split('|')));
        assert_eq!(exported(&table.columns()[0]).replace('\n', "|"), expected);
    }
}

#[test]
fn only_numbers_that_floats_would_merge_get_an_offset() {
    let resolution = |value: &mut dyn FnMut(f64) -> f64| {
        Column::of_numbers("x", (0..ROWS).map(|row| value(row as f64))).resolution
    };
    let mut random = Random(5);
    assert!(!resolution(&mut |_| random.uniform() / 3.0).is_coarse());
    assert!(!resolution(&mut |row| 1.7e9 + row * 86_401.0).is_coarse());
    assert!(!resolution(&mut |row| [0.3, 0.1 + 0.2, 0.7][row as usize % 3]).is_coarse());
    for step in [1.0, 0.001] {
        let found = resolution(&mut |row| 1.7e9 + row * step);
        assert_eq!((found.offset, found.merged), (1.7e9 + 3000.0 * step, None));
    }
    let apart = resolution(&mut |row| (row / 2.0).floor() * 1e9 + row % 2.0);
    assert_eq!(apart.merged.map(|[low, high]| high - low), Some(1.0));
}
