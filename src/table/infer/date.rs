//! Dates and times in their usual spellings, as milliseconds since 1970.
//!
//! A time with a zone becomes UTC. One without is taken as it is written.

use crate::base::math::parse_float;
use crate::base::string_enum::string_enum;

pub const DAY_MS: f64 = 86_400_000.0;

/// Where two-digit years begin unless a column shows otherwise, as in POSIX.
pub const USUAL_FIRST_YEAR: i64 = 1969;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

string_enum! {
    /// How to read a date such as 01/02/03: day, month or year first.
    pub enum DateOrder {
        Dmy = "dmy",
        Mdy = "mdy",
        Ymd = "ymd",
    }
}

impl DateOrder {
    pub const ALL: [Self; 3] = [Self::Dmy, Self::Mdy, Self::Ymd];
}

/// The moment that a text stands for under each order. There is one under at least one.
#[derive(Clone, Copy)]
pub struct DateText([Option<f64>; 3]);

#[derive(Clone, Copy)]
enum Field {
    Number { value: i64, digits: usize },
    Month(i64),
}

impl DateText {
    pub fn read(text: &str) -> Option<Self> {
        Self::read_from(text, USUAL_FIRST_YEAR)
    }

    /// A two-digit year is one of the hundred from `first_year` on.
    pub fn read_from(text: &str, first_year: i64) -> Option<Self> {
        // JavaScript ends a date with its zone's name in brackets.
        let text = text
            .split_once('(')
            .filter(|_| text.ends_with(')'))
            .and_then(|it| it.0.strip_suffix(' '))
            .unwrap_or(text);
        if !(6..=48).contains(&text.len()) || !text.is_ascii() {
            return None;
        }
        let text = text.trim().to_ascii_lowercase();
        let (day, time) = match text.find(':') {
            Some(colon) => {
                let day = text[..colon].trim_end_matches(|c: char| c.is_ascii_digit());
                let time = read_time(&text[day.len()..])?;
                let day = day.strip_suffix(['t', ' '])?;
                (day.strip_suffix(" at").unwrap_or(day), time)
            }
            None => (text.as_str(), 0.0),
        };
        let moments = read_day(day, first_year)?.map(|days| Some(days? as f64 * DAY_MS + time));
        moments.iter().any(Option::is_some).then_some(Self(moments))
    }

    pub fn under(self, order: DateOrder) -> Option<f64> {
        self.0[order as usize]
    }

    /// The moment, if every order that can read the text agrees on it.
    pub fn certain(self) -> Option<f64> {
        let mut moments = self.0.into_iter().flatten();
        moments.next().filter(|&first| moments.all(|other| other == first))
    }

    pub fn depends_on_order(self) -> bool {
        self.0 != [self.0[0]; 3]
    }
}

/// Days since 1970 under each order.
fn read_day(text: &str, first_year: i64) -> Option<[Option<i64>; 3]> {
    use Field::{Month, Number};
    let mut words =
        text.split([' ', ',', '/', '.', '-']).filter(|word| !word.is_empty()).peekable();
    words.next_if(|word| abbreviates(word, &WEEKDAYS).is_some());
    let fields: Vec<Field> = words.take(4).map(read_field).collect::<Option<_>>()?;
    let separator =
        ['/', '.', '-'].into_iter().find(|&mark| text.matches(mark).count() + 1 == fields.len());
    let in_full = |year: i64, digits| {
        if digits == 4 { year } else { first_year + (year - first_year).rem_euclid(100) }
    };
    let (year, month, day) = match fields[..] {
        [Number { value, digits: 8 }] => (value / 10_000, value / 100 % 100, value % 100),
        [Number { value: year, digits: 4 }, Number { value: month, digits: 2 }]
            if separator == Some('-') =>
        {
            (year, month, 1)
        }
        [Month(month), Number { value: year, digits: 4 }] => (year, month, 1),
        [Number { value: year, digits: 4 }, Month(month), Number { value: day, digits: ..=2 }] => {
            (year, month, day)
        }
        [
            Number { value: day, digits: ..=2 },
            Month(month),
            Number { value, digits: digits @ (2 | 4) },
        ]
        | [
            Month(month),
            Number { value: day, digits: ..=2 },
            Number { value, digits: digits @ (2 | 4) },
        ] => (in_full(value, digits), month, day),
        [
            Number { value: a, digits: first },
            Number { value: b, digits: second @ ..=2 },
            Number { value: c, digits: last },
        ] if separator.is_some() => {
            let is_padded = [first, second, last] == [2; 3];
            match (first, last) {
                (4, ..=2) => (a, b, c),
                // Without a slash or padding, 1.2.10 is more likely a version.
                (..=2, 2 | 4) if last == 4 || is_padded || separator == Some('/') => {
                    let year = in_full(c, last);
                    let year_first = days_since_1970(in_full(a, 2), b, c).filter(|_| is_padded);
                    return Some([
                        days_since_1970(year, b, a),
                        days_since_1970(year, a, b),
                        year_first,
                    ]);
                }
                _ => return None,
            }
        }
        _ => return None,
    };
    Some([days_since_1970(year, month, day); 3])
}

fn read_field(word: &str) -> Option<Field> {
    let digits =
        ["st", "nd", "rd", "th"].iter().find_map(|end| word.strip_suffix(end)).unwrap_or(word);
    match whole(digits, 1..=8) {
        Some(value) => Some(Field::Number { value, digits: digits.len() }),
        None => abbreviates(word, &MONTHS).map(|index| Field::Month(index as i64 + 1)),
    }
}

fn abbreviates(word: &str, names: &[&str]) -> Option<usize> {
    names.iter().position(|name| word.len() >= 3 && name.starts_with(word))
}

fn whole(text: &str, digits: std::ops::RangeInclusive<usize>) -> Option<i64> {
    let is_plain = digits.contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit());
    is_plain.then(|| text.parse().ok())?
}

/// Milliseconds from midnight, less the zone's offset.
fn read_time(text: &str) -> Option<f64> {
    let end = text.find(|c: char| !c.is_ascii_digit() && !":.,".contains(c)).unwrap_or(text.len());
    let mut clock = text[..end].splitn(3, ':');
    let (mut hour, minute) = (whole(clock.next()?, 1..=2)?, whole(clock.next()?, 2..=2)?);
    let second: f64 = clock.next().map_or(Some(0.0), |it| parse_float(it.replace(',', ".")))?;

    let mut rest = text[end..].trim_start();
    for (mark, hours) in [("am", 0), ("a.m.", 0), ("pm", 12), ("p.m.", 12)] {
        if let Some(after) = rest.strip_prefix(mark).filter(|_| (1..=12).contains(&hour)) {
            (hour, rest) = (hour % 12 + hours, after.trim_start());
        }
    }
    let zone = ["z", "utc", "gmt"].iter().find_map(|name| rest.strip_prefix(name)).unwrap_or(rest);
    let offset = match zone.split_at_checked(1) {
        None => 0,
        Some((sign @ ("+" | "-"), digits)) => {
            let digits = digits.replace(':', "");
            let number = whole(&digits, 1..=4)? * if digits.len() <= 2 { 100 } else { 1 };
            (number / 100 * 60 + number % 100) * if sign == "-" { -1 } else { 1 }
        }
        Some(_) => return None,
    };
    let is_valid = hour < 24 && minute < 60 && second < 61.0 && offset.abs() <= 18 * 60;
    is_valid.then(|| ((hour * 60 + minute - offset) * 60_000) as f64 + (second * 1000.0).round())
}

fn month_length(year: i64, month: i64) -> i64 {
    let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    match month {
        2 => 28 + i64::from(is_leap),
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

fn first_day_of(year: i64) -> i64 {
    let leap_days = |years: i64| years / 4 - years / 100 + years / 400;
    (year - 1970) * 365 + leap_days(year - 1) - leap_days(1969)
}

fn days_since_1970(year: i64, month: i64, day: i64) -> Option<i64> {
    let exists =
        year >= 1 && (1..=12).contains(&month) && (1..=month_length(year, month)).contains(&day);
    exists.then(|| {
        first_day_of(year)
            + (1..month).map(|earlier| month_length(year, earlier)).sum::<i64>()
            + day
            - 1
    })
}

/// A moment on the calendar. Everything but the hour counts from 1, and weeks start on Monday.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Civil {
    pub year: i64,
    pub month: i64,
    pub day: i64,
    pub day_of_year: i64,
    pub weekday: i64,
    /// With its fraction.
    pub hour: f64,
}

impl Civil {
    pub fn of(moment: f64) -> Self {
        let days = (moment / DAY_MS).floor() as i64;
        let latest = 1971 + (days as f64 / 365.2425).floor() as i64;
        let year =
            (latest - 2..=latest).rfind(|&year| first_day_of(year) <= days).unwrap_or(latest);
        let day_of_year = days - first_day_of(year) + 1;
        let (mut month, mut day) = (1, day_of_year);
        while month < 12 && day > month_length(year, month) {
            day -= month_length(year, month);
            month += 1;
        }
        let hour = (moment - days as f64 * DAY_MS) / 3_600_000.0;
        Self { year, month, day, day_of_year, weekday: (days + 3).rem_euclid(7) + 1, hour }
    }
}
