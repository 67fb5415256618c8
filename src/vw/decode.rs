//! Turns bytes into text whose lines all end in `\n`.

use encoding_rs::{Decoder, DecoderResult, UTF_8};

/// Stands for bytes that are not text, so that they spoil their own event and no other.
pub(super) const FAULT: u8 = 0;

pub(crate) struct TextDecoder {
    decoder: Decoder,
    decoded: String,
    line_ends: LineEnds,
}

impl TextDecoder {
    pub fn new() -> Self {
        let decoder = UTF_8.new_decoder();
        Self { decoder, decoded: String::new(), line_ends: LineEnds::default() }
    }

    pub fn decode(&mut self, mut bytes: &[u8], is_last: bool, text: &mut String) {
        self.decoded.reserve(1 << 14);
        loop {
            self.decoded.clear();
            let (result, read) = self.decoder.decode_to_string_without_replacement(
                bytes,
                &mut self.decoded,
                is_last,
            );
            bytes = &bytes[read..];
            if let DecoderResult::Malformed(..) = result {
                self.decoded.push(char::from(FAULT));
            }
            self.line_ends.copy(&self.decoded, text);
            if result == DecoderResult::InputEmpty {
                return;
            }
        }
    }
}

/// Any run of `\r` before `\n` is one line end, and so is each other `\r`.
#[derive(Default)]
pub(super) struct LineEnds {
    returns: usize,
}

impl LineEnds {
    pub fn copy(&mut self, mut from: &str, to: &mut String) {
        while !from.is_empty() {
            let end = memchr::memchr(b'\r', from.as_bytes()).unwrap_or(from.len());
            if end == 0 {
                self.returns += 1;
                from = &from[1..];
                continue;
            }
            let returns = std::mem::take(&mut self.returns);
            if !from.starts_with('\n') {
                to.extend(std::iter::repeat_n('\n', returns));
            }
            to.push_str(&from[..end]);
            from = &from[end..];
        }
    }
}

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
