//! Tables built from cells.

use sherwood::table::{Cell, TableBuilder};

use super::*;

fn build(columns: &[&[Cell]], json: &str) -> Result<Table> {
    let names = ["a", "b"].iter().take(columns.len()).map(|&name| name.to_owned()).collect();
    let mut builder = TableBuilder::new(options(json), names)?;
    for (index, column) in columns.iter().enumerate() {
        column.iter().try_for_each(|&cell| builder.push(index, cell))?;
    }
    builder.finish()
}

#[test]
fn cells_are_typed_like_those_of_a_file() {
    let numbers = [Cell::Number(1.5), Cell::Text(" 2 "), Cell::Number(f64::NAN), Cell::Missing];
    let labels =
        [Cell::Number(0.123456789), Cell::Text("007"), Cell::Number(-0.0), Cell::Text("0")];
    let table = build(&[&numbers, &labels], "{}").unwrap();
    assert_eq!(contents(&table), "a: 1.5 2 _ _; b: '0.123456789' '007' '0' '0'");
}

#[test]
fn a_number_is_never_read_again_as_text() {
    let column = [Cell::Number(1.234), Cell::Text("0,5"), Cell::Number(1e16)];
    let table = build(&[&column], r#"{"decimal": ","}"#).unwrap();
    assert_eq!(contents(&table), "a: 1.234 0.5 10000000000000000");
}

#[test]
fn typed_arrays_follow_the_options() {
    let values = || (0..10_000).map(|index| f64::from(index) / 3.0);
    let options = options(r#"{"types": {"b": "category"}, "missing": ["0"]}"#);
    let mut builder = TableBuilder::new(options, vec!["a".into(), "b".into()]).unwrap();
    builder.push_numbers(0, values()).unwrap();
    builder.push_numbers(1, values()).unwrap();
    let table = builder.finish().unwrap();
    assert!(cells(&table.columns()[0]).starts_with("_ 0.33333334 0.6666667 1 "));
    assert!(cells(&table.columns()[1]).starts_with("_ '0.3333333333333333' "));
}

#[test]
fn bad_data_is_refused() {
    let one = Cell::Number(1.0);
    assert_fails(build(&[], "{}"), Code::EmptyInput, None, "no columns");
    assert_fails(build(&[&[]], "{}"), Code::EmptyInput, None, "no rows");
    assert_fails(build(&[&[one], &[one, one]], "{}"), Code::RaggedRow, None, "2 values");
    for value in [f64::INFINITY, -1e39] {
        let result = build(&[&[one, Cell::Number(value)]], "{}");
        let error = assert_fails(result, Code::InfiniteValue, None, "row index 1");
        assert_eq!((error.row, error.column.as_deref()), (Some(1), Some("a")));
    }
}
