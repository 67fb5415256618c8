//! The lines of a log's text.

/// Files that were joined have byte-order marks inside.
pub(super) fn trim_start(line: &str) -> &str {
    line.trim_start_matches(|letter: char| letter.is_whitespace() || letter == '\u{feff}')
}

pub(super) fn is_blank(line: &str) -> bool {
    trim_start(line).is_empty()
}

pub(super) fn lines(text: &str) -> impl Iterator<Item = &str> {
    let mut start = 0;
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]);
    ends.map(move |end| &text[std::mem::replace(&mut start, end + 1)..end])
}
