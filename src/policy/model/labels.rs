//! When a cell is the label that a policy tree asks for. Its JavaScript and SQL follow these rules.

use crate::table::{Notation, label_key, read_boolean, read_truth, without_zero_fraction};

/// Equal for labels that differ only in case, spacing or Unicode form, or that spell the same truth.
pub(crate) fn fold(text: &str) -> String {
    let text = label_key(text, false);
    match read_boolean(&text) {
        Some(truth) => u8::from(truth).to_string(),
        None => text,
    }
}

pub(crate) fn is_like(text: &str, label: &str, notation: &Notation) -> bool {
    match notation.is_yes_no {
        true => read_truth(text) == read_truth(label),
        false => fold(text) == fold(label),
    }
}

/// For a column in which case matters. A database may still hold `true` and `false` as 1 and 0.
pub(crate) fn is_exactly(text: &str, label: &str) -> bool {
    let (text, label) = (text.trim(), label.trim());
    match read_boolean(label) {
        Some(truth) => {
            let is_literal = ["true", "false"].iter().any(|it| it.eq_ignore_ascii_case(label));
            text.eq_ignore_ascii_case(label)
                || (is_literal && without_zero_fraction(text) == if truth { "1" } else { "0" })
        }
        None => text == label || without_zero_fraction(text) == label,
    }
}
