//! Each refusal names its cause and its place.

use super::*;

#[test]
fn bad_files_are_refused() {
    let cases: &[(&[u8], Code, Option<usize>, &str)] = &[
        (b"", Code::EmptyInput, None, "empty"),
        (b"\xef\xbb\xbf \n,,\n", Code::EmptyInput, None, "empty"),
        (b"a,b\n", Code::EmptyInput, None, "no rows"),
        (b"a,b\n1,2\n\n3\n", Code::RaggedRow, Some(4), "1 cell in place of 2"),
        (b"a,b\r1,2\r3,4,\r", Code::RaggedRow, Some(3), "3 cells in place of 2"),
        (b"a,b\n1,2,3\n4,5,6\n", Code::RaggedRow, Some(2), "3 cells in place of 2"),
        (b"a,b\n1,2\n3,\"x\n4,5\n", Code::MalformedFile, Some(3), "not closed"),
        (b"a,b\n1,\"x\n2,y\n3,\"z\n", Code::MalformedFile, Some(2), "not closed"),
        (b"a;\"b\n1;2\n", Code::MalformedFile, Some(1), "not closed"),
        (b"a,b\r\n1,2\r\n\xe9,3\r\n", Code::BadEncoding, Some(3), "`encoding`"),
        (b"a,b\n1,\xc3", Code::BadEncoding, Some(2), "`encoding`"),
        (b"a\0,\0b\0", Code::MalformedFile, Some(1), "utf-16le"),
        (b"PK\x03\x04\x14\0", Code::MalformedFile, None, "Excel"),
        (b"PAR1\x15\x04", Code::MalformedFile, None, "Parquet"),
        (b"[\n {\"a\": 1}\n]", Code::MalformedFile, None, "JSON"),
        (b"{\"a\":1,\"b\":2}\n{\"a\":3,\"b\":4}\n", Code::MalformedFile, None, "JSON"),
        (b"<!DOCTYPE html>\n<p>Not found", Code::MalformedFile, None, "web page"),
        (b"a,b\n1,2\n3,-Inf\n", Code::InfiniteValue, Some(3), "`missing`"),
        (b"a,b\n1,2\n3,1e39\n", Code::InfiniteValue, Some(3), "\"b\""),
    ];
    for &(bytes, code, line, mention) in cases {
        assert_fails(read_with(bytes, "{}"), code, line, mention);
    }
}

#[test]
fn bad_options_are_refused() {
    for (json, code, line, mention) in [
        (r#"{"delimiter": "::"}"#, Code::BadParameter, None, "`delimiter`"),
        (r#"{"delimiter": "\""}"#, Code::BadParameter, None, "`delimiter`"),
        (r#"{"decimal": "comma"}"#, Code::BadParameter, None, "decimal must be"),
        (r#"{"skipLines": 9}"#, Code::EmptyInput, None, "`skipLines`"),
        (r#"{"types": {"prise": "text"}}"#, Code::UnknownColumn, None, "mean \"price\""),
        (r#"{"types": {"price": "number"}}"#, Code::BadValue, Some(3), "\"ask\""),
    ] {
        assert_fails(read_with("price,b\n1,2\nask,4\n", json), code, line, mention);
    }
}

#[test]
fn lines_are_counted_across_blocks() {
    // Five bytes a row, so that some block ends between a `\r` and its `\n`.
    let rows = "a,b\r\n".to_owned() + &"1,2\r\n".repeat(70_000);
    for (end, code) in [(&b"3\r\n"[..], Code::RaggedRow), (b"\xff", Code::BadEncoding)] {
        assert_fails(read_with([rows.as_bytes(), end].concat(), "{}"), code, Some(70_002), "70002");
    }
}

#[test]
fn limits_are_enforced() {
    for delimiter in [",", "\t"] {
        let wide = format!("x{delimiter}").repeat(Table::MAX_COLUMNS) + "x\n";
        assert_fails(read_with(wide, "{}"), Code::TooLarge, Some(1), "100000 columns");
    }
    let endless = "a,b\n1,\"".to_owned() + &"some text\n".repeat(1_700_000);
    assert_fails(read_with(endless, "{}"), Code::TooLarge, Some(2), "16 MB");

    let ids = column_file((0..=Column::MAX_LEVELS).map(|id| format!("k{id}")));
    assert_fails(read_with(ids, r#"{"types": {"x": "category"}}"#), Code::TooLarge, None, "65535");
}

#[test]
fn the_widest_table_is_read() {
    let row = |cell| vec![cell; Table::MAX_COLUMNS].join(",") + "\n";
    let table = read(row("x") + &row("1"));
    assert_eq!(table.columns().last().unwrap().name, "x_100000");
}

#[test]
fn a_failed_reader_stays_failed() {
    let mut reader = CsvReader::new(ReadOptions::default()).unwrap();
    let error = reader.push(&[0; 1 << 17]).unwrap_err();
    assert_eq!(reader.push(b"a,b\n1,2\n"), Err(error.clone()));
    assert_eq!(reader.finish(), Err(error));
}
