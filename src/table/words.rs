//! Words with a meaning of their own: the ways to write missing, true and false.

const MISSING: [&str; 15] = [
    "",
    "?",
    "na",
    "n/a",
    "n.a.",
    "#n/a",
    "#na",
    "<na>",
    "nan",
    "-nan",
    "null",
    "(null)",
    "#null!",
    "\\n",
    "undefined",
];

/// Sodium and a name, which differ from `NA` and `NaN` only in case.
const LOOKALIKES: [&str; 2] = ["Na", "Nan"];

/// These say "no value" beside numbers, but can be real answers beside other labels.
const MISSING_AMONG_NUMBERS: [&str; 11] =
    ["none", "nil", "missing", "na", "nan", ".", "..", "-", "--", "–", "—"];

fn is_among(words: &[&str], text: &str) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(text))
}

/// Whether text means missing in any column, by default.
pub fn is_missing_word(text: &str) -> bool {
    let text = trim(text);
    is_among(&MISSING, text) && !LOOKALIKES.contains(&text)
}

/// Whether text means missing in a column of numbers, by default: also `None`, `-` and their kin.
pub fn is_missing_number(text: &str) -> bool {
    is_missing_word(text) || is_among(&MISSING_AMONG_NUMBERS, trim(text))
}

/// `true`, `false`, `yes` or `no`, in any case.
pub fn read_boolean(text: &str) -> Option<bool> {
    let text = trim(text);
    let is_true = is_among(&["true", "yes"], text);
    (is_true || is_among(&["false", "no"], text)).then_some(is_true)
}

/// [`str::trim`], without decoding characters in the usual case of no padding.
#[inline]
pub(super) fn trim(text: &str) -> &str {
    let is_solid = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_graphic);
    let bytes = text.as_bytes();
    if is_solid(bytes.first()) && is_solid(bytes.last()) { text } else { text.trim() }
}
