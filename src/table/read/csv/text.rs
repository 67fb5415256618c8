//! What a cell's text says about the kind of row that it is in.

use crate::table::infer::number::Spelling;
use crate::table::{DateText, is_missing_number};

/// How notes open, in lower case. A colon or the cell's end follows.
#[rustfmt::skip]
const NOTE_WORDS: [&str; 17] = [
    "source", "sources", "data source", "note", "notes", "footnote", "footnotes", "legend",
    "last updated", "quelle", "fuente", "fonte", "bron", "källa", "nota", "notas", "hinweis",
];

/// Also a limit, such as `<3`.
pub(crate) fn is_number(cell: &str) -> bool {
    Spelling::read(cell.trim_start_matches(['<', '>', '≤', '≥', '=', ' ']), None).is_some()
}

pub(crate) fn is_word(cell: &str) -> bool {
    !is_number(cell) && !is_missing_number(cell)
}

/// A number or a date.
pub(crate) fn is_value(cell: &str) -> bool {
    is_number(cell) || DateText::read(cell).is_some()
}

pub(crate) fn as_year(cell: &str) -> Option<i32> {
    cell.parse().ok().filter(|year| (1800..2200).contains(year))
}

/// Years are the numbers that often name columns.
pub(crate) fn is_name(cell: &str) -> bool {
    !is_number(cell) || as_year(cell).is_some()
}

/// Several words, which no value that was cut short looks like.
pub(crate) fn is_prose(cell: &str) -> bool {
    cell.contains([' ', ':'])
        && cell.chars().filter(|it| it.is_alphabetic()).nth(3).is_some()
        && !is_value(cell)
}

/// Unlike `#id`, `#ff0000` and `#N/A`, these are hardly ever names or data.
pub(crate) fn is_comment(text: &str) -> bool {
    let rest = text.trim_start_matches('#');
    match text.len() - rest.len() {
        0 => text.starts_with("// ") || text.starts_with("% "),
        1 => rest.is_empty() || rest.starts_with(' '),
        _ => rest.starts_with(|next: char| next == ' ' || next.is_alphabetic()),
    }
}

pub(crate) fn opens_note(cell: &str) -> bool {
    let opens_with = |word: &&str| {
        cell.split_at_checked(word.len()).is_some_and(|(start, rest)| {
            start.eq_ignore_ascii_case(word)
                && (rest.is_empty() || rest.trim_start().starts_with(':'))
        })
    };
    // Database shells close with the count, as in `(3 rows)`.
    let is_count = cell.starts_with('(') && cell.contains(" row");
    is_count || cell.starts_with('©') || cell.starts_with("* ") || NOTE_WORDS.iter().any(opens_with)
}

/// A line drawn under a header or above a total.
pub(crate) fn is_rule(cell: &str) -> bool {
    cell.len() > 2 && cell.bytes().all(|byte| b"-=_+: ".contains(&byte))
}
