use sherwood::table::TableReader;

use super::*;
use crate::support::Random;

fn read_chunks(bytes: &[u8], size: usize, json: &str) -> Result<Table> {
    let mut reader = TableReader::new(options(json))?;
    bytes.chunks(size).try_for_each(|chunk| reader.push(chunk))?;
    reader.finish()
}

fn read_any(text: &str) -> Result<Table> {
    read_chunks(text.as_bytes(), 3, "{}")
}

#[test]
fn indices_stay_as_written_and_only_absent_values_are_missing() {
    let expected = "label: 1 -1 0; f0: _ _ _; f1: 0 _ _; f2: 2.5 -1000 _";
    for text in [
        "1 1:0 2:2.5\n-1 2:-1e3\n0\n",
        "\u{feff}# note\r\n+1\t2:2.5  1:0 # why\r\n\r\n-1 2:-1e3 1:nan\r\n0",
    ] {
        assert_eq!(contents(&read_any(text).unwrap()), expected);
    }
    let table = read_any("1:0.5 qid:7 0:3\n0:2 qid:7 0:4\n").unwrap();
    assert_eq!(
        (contents(&table).as_str(), warning_codes(&table)),
        ("label: 1 0; weight: 0.5 2; qid: 7 7; f0: 3 4", vec![])
    );
    assert_eq!(
        contents(&read_chunks(b"1 0\n0 1\n", 9, r#"{"format": "libsvm"}"#).unwrap()),
        "label: 1 0; f0: 1 _; f1: _ 1"
    );
    assert_eq!(contents(&read_any("x\n1\n2\n").unwrap()), "x: 1 2");
}

#[test]
fn faults_name_their_line() {
    let cases = [
        ("0 1:2 1:3", Code::BadValue, "twice"),
        ("0 1:x", Code::MalformedFile, "\"1:x\""),
        ("0 -1:2", Code::MalformedFile, "index:value"),
        ("0 4", Code::MalformedFile, "index:value"),
        ("0 1:1e39", Code::InfiniteValue, "index 1"),
        ("0 4000000000:1", Code::TooLarge, "limit"),
        ("yes 1:1", Code::BadValue, "label \"yes\""),
        ("2:1 3:1", Code::MalformedFile, "weight"),
    ];
    for (line, code, mention) in cases {
        assert_fails(read_any(&format!("1 1:1\n\n{line}\n")), code, Some(3), mention);
    }
}

#[test]
fn a_damaged_file_gives_one_outcome_in_chunks_of_any_size() {
    let (clean, mut random) =
        ("1:2 qid:1 3:0.5 17:-2e1 # a\r\n0:1 1:4\n".repeat(4).into_bytes(), Random(8));
    for _ in 0..2000 {
        let mut bytes = clean.clone();
        for _ in 0..=random.below(3) {
            bytes[random.below(clean.len())] = random.pick(b"09:-e#\n\r \0\xff");
        }
        let outcome = |size| {
            read_chunks(&bytes, size, r#"{"format": "libsvm"}"#).map(|table| contents(&table)).ok()
        };
        assert_eq!(outcome(1 + random.below(9)), outcome(1000));
    }
}
