//! What XGBoost's JSON has beyond the standard, or beyond our schema, as plain numbers.

use std::borrow::Cow;

/// Stands for an infinity, and with a minus for NaN too. As a threshold it parts values as they do.
pub const EXTREME: &str = "3.4028235e38";

pub fn standardise(json: &[u8]) -> Cow<'_, [u8]> {
    let replacements: [(&str, [&str; 2]); 5] = [
        ("NaN", ["-", EXTREME]),
        ("Infinity", ["", EXTREME]),
        ("-NaN", ["-", EXTREME]),
        ("true", ["", "1"]),
        ("false", ["", "0"]),
    ];
    let (mut changed, mut copied, mut at) = (Vec::new(), 0, 0);
    while let Some(&byte) = json.get(at) {
        if byte == b'"' {
            at += 1 + string_length(&json[at + 1..]);
        } else if !byte.is_ascii_digit()
            && let Some((token, parts)) =
                replacements.iter().find(|(token, _)| json[at..].starts_with(token.as_bytes()))
        {
            changed.extend(&json[copied..at]);
            changed.extend(parts.iter().flat_map(|part| part.bytes()));
            at += token.len();
            copied = at;
        } else {
            at += 1;
        }
    }
    if copied == 0 {
        return Cow::Borrowed(json);
    }
    changed.extend(&json[copied..]);
    Cow::Owned(changed)
}

/// With its closing quote.
fn string_length(rest: &[u8]) -> usize {
    let mut at = 0;
    while let Some(found) = rest.get(at..).and_then(|rest| memchr::memchr2(b'"', b'\\', rest)) {
        if rest[at + found] == b'"' {
            return at + found + 1;
        }
        at += found + 2;
    }
    rest.len()
}
