use proptest::prelude::*;
use sherwood::table::{Civil, ColumnType, DAY_MS, DateText};

use super::*;
use crate::support::seeded;

/// 2024-03-05, a Tuesday.
const DAY: f64 = 19_787.0 * DAY_MS;

fn moments(table: &Table) -> Vec<f64> {
    assert_eq!(table.columns()[0].kind, ColumnType::Date);
    (0..table.rows()).map(|row| table.columns()[0].moment(row)).collect()
}

#[test]
fn the_usual_spellings_give_one_moment() {
    let days = [
        "2024-03-05",
        "2024/3/5",
        "2024.03.05",
        "5 March 2024",
        "05-Mar-24",
        "5-MAR-2024",
        "Mar 5, 2024",
        "March 5th, 2024",
        "Tue, 05 Mar 2024",
        "2024-Mar-05",
    ];
    assert_eq!(moments(&read(column_file(days))), [DAY; 10]);
    let times = [
        "2024-03-05T14:30:00Z",
        "2024-03-05 14:30",
        "2024-03-05 14:30:00.000 UTC",
        "2024-03-05T16:30:00+02:00",
        "2024-03-05 09:30:00-05",
        "2024-03-06T00:00+0930",
        "March 5, 2024 at 2:30 PM",
        "Tue Mar 05 2024 15:30:00 GMT+0100 (Central European Standard Time)",
    ];
    assert_eq!(moments(&read(column_file(times))), [DAY + 14.5 * 3_600_000.0; 8]);
    assert_eq!(
        moments(&read(column_file(["2024-03-05 12:00 am", "2024-03", "Mar 2024"]))),
        [DAY, DAY - 4.0 * DAY_MS, DAY - 4.0 * DAY_MS]
    );
    assert_eq!(
        moments(&read_with(column_file([20_240_305]), r#"{"types": {"x": "date"}}"#).unwrap()),
        [DAY]
    );
}

#[test]
fn the_order_of_day_and_month_is_proven_or_asked_for() {
    assert_eq!(moments(&read(column_file(["05/03/2024", "25/03/2024"])))[0], DAY);
    assert_eq!(moments(&read(column_file(["3/5/24", "3/25/24"])))[0], DAY);
    assert_eq!(moments(&read(column_file(["03.03.2024"]))), [DAY - 2.0 * DAY_MS]);
    let doubtful = column_file(["03/03/2024", "05/03/2024"]);
    assert_fails(
        read_with(&doubtful, "{}"),
        Code::AmbiguousInput,
        Some(3),
        "`dateOrder` to 'dmy' or 'mdy'",
    );
    assert_eq!(moments(&read_with(&doubtful, r#"{"dateOrder": "dmy"}"#).unwrap())[1], DAY);
    assert_eq!(
        read_with(&doubtful, r#"{"types": {"x": "category"}}"#).unwrap().columns()[0].kind,
        ColumnType::Category
    );
    assert_fails(
        read_with(column_file(["24-03-05"]), "{}"),
        Code::AmbiguousInput,
        Some(2),
        "'dmy' or 'ymd'",
    );
    let mixed = column_file(["25/03/2024", "03/25/2024"]);
    assert_fails(read_with(&mixed, "{}"), Code::BadValue, Some(3), "mixes orders");
    assert_fails(
        read_with(&mixed, r#"{"dateOrder": "mdy"}"#),
        Code::BadValue,
        Some(2),
        "given order. Set `dateOrder`",
    );
}

#[test]
fn lookalikes_stay_labels_and_strays_are_reported() {
    for cells in [
        ["1.2.10", "1.3.11"],
        ["May", "March"],
        ["2023-02-29", "2023-13-01"],
        ["12:30", "13:45"],
        ["10-12", "11-15"],
    ] {
        assert_eq!(read(column_file(cells)).columns()[0].kind, ColumnType::Category, "{cells:?}");
    }
    let file = column_file(["2024-03-05", "-", "", "soon", "2024-03-06"]);
    let table = read(&file);
    assert_eq!(
        (warning_codes(&table), table.warnings()[0].line, table.columns()[0].missing()),
        (vec!["stray-words"], Some(5), 3)
    );
    assert_fails(
        read_with(&file, r#"{"types": {"x": "date"}}"#),
        Code::BadValue,
        Some(5),
        "\"soon\"",
    );
    assert_eq!(
        Civil::of(DAY + DAY_MS / 4.0),
        Civil { year: 2024, month: 3, day: 5, day_of_year: 65, weekday: 2, hour: 6.0 }
    );
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn the_calendar_goes_both_ways(days in -719_162..2_932_897i64) {
        let Civil { year, month, day, .. } = Civil::of(days as f64 * DAY_MS);
        let read = DateText::read(&format!("{year:04}-{month:02}-{day:02}")).and_then(DateText::certain);
        assert_eq!(read, Some(days as f64 * DAY_MS));
    }

    #[test]
    fn no_text_upsets_the_reader(text in "([0-9]{1,9}|[-/.:, T+é]|mar|pm|Z| \\(|\\)){1,12}") {
        assert!(DateText::read(&text).and_then(DateText::certain).is_none_or(f64::is_finite));
    }
}

#[test]
fn two_digit_years_stay_together() {
    for (given, expected) in [
        (&[58, 66, 71, 95][..], &[1958, 1966, 1971, 1995][..]),
        (&[31, 45, 66, 71, 3], &[1931, 1945, 1966, 1971, 2003]),
        (&[52, 58], &[1952, 1958]),
        (&[95, 24, 55], &[1995, 2024, 2055]),
        (&[24, 45, 66], &[2024, 2045, 2066]),
    ] {
        let table = read(column_file(given.iter().map(|year| format!("19 Sep {year:02}"))));
        let year = |row| sherwood::table::Civil::of(table.columns()[0].moment(row)).year;
        assert_eq!(Vec::from_iter((0..given.len()).map(year)), expected);
    }
}
