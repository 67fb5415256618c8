//! Files as people save them.

use sherwood::base::error::Place;

use super::*;

const CLEAN: &str = "name: 'ann' 'bo'; size: 1.5 2; age: 30 41";

#[test]
fn every_dialect_gives_the_clean_table() {
    for file in [
        "name,size,age\nann,1.5,30\nbo,2,41",
        "name,size,age\r\nann,1.5,30\r\nbo,2,41\r\n",
        "name,size,age\rann,1.5,30\rbo,2,41\r",
        "\u{feff}name\tsize\tage\nann\t1.5\t30\nbo\t2\t41\n",
        "name|size|age\nann|1.5|30\nbo|2|41\n",
        "name;size;age\nann;1,5;30\nbo;2,0;41\n",
        "sep=:\nname:size:age\nann:1.5:30\nbo:2:41\n",
        "\"name\",\"size\",\"age\"\n\"ann\",\"1,5\",\"30\"\n\"bo\",\"2\",\"41\"\n",
        " name , size, age\n \"ann\" ,\u{a0}1.5, 30\nbo\t, 2 , \"41\"\n",
        "\n\nname,size,age\n\nann,1.5,30\n  \nbo,2,41\n,,\n\n",
        ",name,,size,age,\n,ann,,1.5,30,\n,bo,,2,41,\n",
        "name,size,age\nann,1.5,30,\nbo,2,41,\n",
        "name,size,age,\nann,1.5,30\nbo,2,41\n",
    ] {
        let table = read(file);
        assert_eq!(contents(&table), CLEAN, "{file:?}");
        assert_eq!(table.warnings(), [], "{file:?}");
    }
}

#[test]
fn rows_that_are_left_out_get_a_warning() {
    for (file, code) in [
        ("Pupils\nname,size,age\nann,1.5,30\nbo,2,41\n", "title-rows"),
        ("Pupils,,\n,,\nname,size,age\nann,1.5,30\nbo,2,41\n", "title-rows"),
        ("Pupils, 2024\n\nname;size;age\nann;1,5;30\nbo;2,0;41\n", "title-rows"),
        ("# by a, b, c, d\nname,size,age\nann,1.5,30\nbo,2,41\n", "title-rows"),
        ("name,size,age\nann,1.5,30\n,,\nbo,2,41\n", "empty-rows"),
        ("name,size,age\nann,1.5,30\n\u{feff}name,size,age\nbo,2,41\n", "repeated-header"),
    ] {
        let table = read(file);
        assert_eq!(contents(&table), CLEAN, "{file:?}");
        assert_eq!(warning_codes(&table), [code], "{file:?}");
    }
}

#[test]
fn years_may_name_columns_below_a_title() {
    let table = read("Sales,,\nsize,2023,2024\n1.5,7,8\n2,9,10\n");
    assert_eq!(contents(&table), "size: 1.5 2; 2023: 7 9; 2024: 8 10");
}

#[test]
fn a_row_of_units_is_left_out_unless_the_header_is_stated() {
    let file = "a,b\nmm,kg\n1,2\n3,4\n5,6\n";
    assert_eq!(contents(&read(file)), "a: 1 3 5; b: 2 4 6");
    assert_eq!(warning_codes(&read(file)), ["units-row"]);
    assert_eq!(read_with(file, r#"{"header": true}"#).unwrap().rows(), 4);
    assert_eq!(read("a,b\nNA,-\n1,2\n3,4\n5,6\n").rows(), 4);
}

#[test]
fn an_unclear_title_asks_for_skip_lines() {
    let file = "Pets\nname,kind\nrex,dog\ntom,cat\n";
    assert_fails(read_with(file, "{}"), Code::RaggedRow, Some(2), "skipLines");
    let table = read_with(file, r#"{"skipLines": 1}"#).unwrap();
    assert_eq!(contents(&table), "name: 'rex' 'tom'; kind: 'dog' 'cat'");
    assert_eq!(table.place(0), Place::Line(3));
}

#[test]
fn skips_more_lines_than_a_block_holds() {
    let file = "an \"odd, note\n".repeat(20_000) + "a,b\n1,2\n";
    let table = read_with(file, r#"{"skipLines": 20000}"#).unwrap();
    assert_eq!((contents(&table).as_str(), table.place(0)), ("a: 1; b: 2", Place::Line(20_002)));
}

#[test]
fn a_first_row_of_data_is_kept() {
    for (file, expected) in [
        ("1,2.5\n3,4\n", "f0: 1 3; f1: 2.5 4"),
        ("1,5;2,5\n3,5;4,5\n", "f0: 1.5 3.5; f1: 2.5 4.5"),
        ("a,1\nb,2\na,1\na,3\n", "f0: 'a' 'b' 'a' 'a'; f1: 1 2 1 3"),
    ] {
        assert_eq!(contents(&read(file)), expected);
        assert_eq!(warning_codes(&read(file)), ["no-header"]);
    }
}

#[test]
fn a_first_row_in_doubt_asks_for_header() {
    for file in ["land,2019\nfr,1\n", "0,1,2\n5,6,7\n", "NA,NA\n1,2\n", "a,x\nb,x\na,y\n"] {
        assert_fails(read_with(file, "{}"), Code::AmbiguousInput, Some(1), "`header`");
    }
    let with = |json| contents(&read_with("land,2019\nfr,1\n", json).unwrap());
    assert_eq!(with(r#"{"header": true}"#), "land: 'fr'; 2019: 1");
    assert_eq!(with(r#"{"header": false}"#), "f0: 'land' 'fr'; f1: 2019 1");
}

#[test]
fn names_are_made_distinct() {
    let table = read(",a,a,a_2,f0,a\n1,2,3,4,5,6\n");
    assert_eq!(contents(&table), "f0_2: 1; a: 2; a_3: 3; a_2: 4; f0: 5; a_4: 6");
    assert_eq!(table.warnings()[0].count, Some(3));
}

#[test]
fn other_delimiters_inside_cells_do_not_mislead() {
    assert_eq!(contents(&read("id,tags\n1,a;b;c\n2,d;e;f\n")), "id: 1 2; tags: 'a;b;c' 'd;e;f'");
    assert_eq!(contents(&read("id\tlist\n1\ta,b,c\n2\td,e,f\n")), "id: 1 2; list: 'a,b,c' 'd,e,f'");
}

#[test]
fn reads_a_single_column() {
    assert_eq!(contents(&read("x\n1\n2\n")), "x: 1 2");
    assert_fails(read_with("x\n1,5\n2,5\n", "{}"), Code::RaggedRow, Some(2), "`delimiter`");
    assert_eq!(contents(&read_with("x\n1,5\n", r#"{"delimiter": ";"}"#).unwrap()), "x: 1.5");
    assert_eq!(warning_codes(&read("\"a,b\"\n\"1,x\"\n\"3,y\"\n")), ["single-column"]);
}

#[test]
fn quotes_hold_anything_and_rows_know_their_lines() {
    let table = read("a,b\r\n\"x,\r\n\"\"y\"\"\",1\r\n\r\n5\" nail,2\r\n\"Al\" Y,3\r\n");
    assert_eq!(cells(&table.columns()[0]), "'x,\n\"y\"' '5\" nail' '\"Al\" Y'");
    assert_eq!([0, 1, 2].map(|row| table.place(row)), [2, 5, 6].map(Place::Line));
}

#[test]
fn decodes_by_byte_order_mark() {
    let units = || "\u{feff}a\tb\r\né\t1\r\n".encode_utf16();
    let little: Vec<u8> = units().flat_map(u16::to_le_bytes).collect();
    let big: Vec<u8> = units().flat_map(u16::to_be_bytes).collect();
    for (bytes, json) in [
        (&little[..], "{}"),
        (&big, r#"{"encoding": "latin1"}"#),
        ("\u{feff}a,b\né,1\n".as_bytes(), r#"{"encoding": "windows-1252"}"#),
    ] {
        assert_eq!(contents(&read_with(bytes, json).unwrap()), "a: 'é'; b: 1");
    }
}
