//! Real files, from the folder that `SHERWOOD_CORPUS` names.

use sherwood::table::ColumnType;
use sherwood::table::ColumnType::{Category, Date, Number};

use super::*;

fn read_corpus(path: &str) -> Table {
    let folder = std::env::var_os("SHERWOOD_CORPUS").unwrap();
    read(std::fs::read(std::path::Path::new(&folder).join(path)).unwrap())
}

fn kinds(table: &Table) -> Vec<ColumnType> {
    table.columns().iter().map(|column| column.kind).collect()
}

#[test]
#[ignore = "needs SHERWOOD_CORPUS"]
fn reads_penguins() {
    let table = read_corpus("tables/penguins.csv");
    assert_eq!((table.rows(), table.warnings()), (344, &[][..]));
    assert_eq!(
        kinds(&table),
        [Category, Category, Number, Number, Number, Number, Category, Number]
    );
    let missing: Vec<usize> = table.columns().iter().map(Column::missing).collect();
    assert_eq!(missing, [0, 0, 2, 2, 2, 2, 11, 0]);
}

#[test]
#[ignore = "needs SHERWOOD_CORPUS"]
fn reads_diamonds() {
    let table = read_corpus("tables/diamonds.csv");
    assert_eq!((table.rows(), table.warnings()), (53_940, &[][..]));
    let Values::Numbers(prices) = &table.columns()[6].values else { panic!("price is a number") };
    assert_eq!(prices.iter().map(|&price| f64::from(price)).sum::<f64>(), 212_135_217.0);
}

#[test]
#[ignore = "needs SHERWOOD_CORPUS"]
fn reads_a_log_saved_by_pandas() {
    let table = read_corpus("obd/bts-men.csv");
    assert_eq!((table.rows(), warning_codes(&table)), (10_000, vec!["renamed-columns"]));
    assert_eq!(kinds(&table)[..7], [Number, Date, Number, Number, Number, Number, Category]);
}
