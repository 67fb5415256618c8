//! Reading tables from files and from memory.

use sherwood::table::{CsvReader, ReadOptions, Values};

#[test]
fn reads_numbers() {
    let mut reader = CsvReader::new(ReadOptions::default()).unwrap();
    reader.push(b"a,b\n1.5,x\n2,y\n").unwrap();
    assert_eq!(reader.finish().unwrap().columns()[0].values, Values::Numbers(vec![1.5, 2.0]));
}
