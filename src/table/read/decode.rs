//! Turns bytes into text whose lines all end in `\n`, and refuses what is no table's text.

use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8};

use super::options::bad_option;
use crate::base::error::{Code, Error, Place, Result};

const SIGNATURES: [(&[u8], &str); 9] = [
    (b"PK\x03\x04", "an Excel workbook or a zip archive"),
    (b"\xd0\xcf\x11\xe0", "an Excel workbook in the old xls format or with a password"),
    (b"FEA1\0", "a Feather file of version 1"),
    (b"PAR1\x15", "a Parquet file"),
    (b"ARROW1\0", "an Arrow file"),
    (b"SQLite format 3\0", "an SQLite database"),
    (b"%PDF-", "a PDF document"),
    (b"\x1f\x8b", "a gzip archive"),
    (b"\x28\xb5\x2f\xfd", "a Zstandard archive"),
];

/// Why the text stops early.
pub(crate) enum Fault {
    Malformed(&'static Encoding),
    Nul,
}

impl Fault {
    pub fn at_line(self, line: usize) -> Error {
        let error = match self {
            Fault::Malformed(encoding) => {
                let message = format!(
                    "Line {line} is not valid {}. Set `encoding` to the file's own, such as \
                     'windows-1252', or save the file as UTF-8.",
                    encoding.name()
                );
                Error::new(Code::BadEncoding, message)
            }
            Fault::Nul => {
                let message = format!(
                    "Line {line} has a NUL byte, so this is not CSV text. If the file is UTF-16, \
                     set `encoding` to 'utf-16le' or 'utf-16be'."
                );
                Error::new(Code::MalformedFile, message)
            }
        };
        error.at(Place::Line(line))
    }
}

pub(crate) struct TextDecoder {
    decoder: Decoder,
    decoded: String,
    /// The last block ended in `\r`, so a `\n` now is part of the same line end.
    after_return: bool,
}

impl TextDecoder {
    pub fn new(label: Option<&str>) -> Result<Self> {
        let encoding = label.map_or(Ok(UTF_8), |label| {
            Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
                bad_option("encoding", "a WHATWG label such as 'utf-8' or 'windows-1252'", label)
            })
        })?;
        Ok(Self { decoder: encoding.new_decoder(), decoded: String::new(), after_return: false })
    }

    /// Adds the text of a block to `text`, as far as the first fault.
    pub fn decode(&mut self, block: &[u8], is_last: bool, text: &mut String) -> Option<Fault> {
        let room = self.decoder.max_utf8_buffer_length_without_replacement(block.len());
        self.decoded.clear();
        self.decoded.reserve(room.expect("a block is small"));
        let (result, _) =
            self.decoder.decode_to_string_without_replacement(block, &mut self.decoded, is_last);
        let nul = memchr::memchr(0, self.decoded.as_bytes());
        let mut rest = &self.decoded[..nul.unwrap_or(self.decoded.len())];
        while !rest.is_empty() {
            if self.after_return {
                rest = rest.strip_prefix('\n').unwrap_or(rest);
            }
            let end = memchr::memchr(b'\r', rest.as_bytes());
            self.after_return = end.is_some();
            text.push_str(&rest[..end.unwrap_or(rest.len())]);
            let Some(end) = end else { break };
            text.push('\n');
            rest = &rest[end + 1..];
        }
        match result {
            _ if nul.is_some() => Some(Fault::Nul),
            DecoderResult::InputEmpty => None,
            _ => Some(Fault::Malformed(self.decoder.encoding())),
        }
    }
}

/// Refuses a file by its first bytes.
pub(crate) fn refuse_binary_formats(start: &[u8]) -> Result<()> {
    match SIGNATURES.iter().find(|(signature, _)| start.starts_with(signature)) {
        Some((_, format)) => Err(not_csv(format)),
        None => Ok(()),
    }
}

/// Refuses a file by its first text.
pub(crate) fn refuse_text_formats(start: &str) -> Result<()> {
    let start = start.trim_start();
    let opens = |bracket, next: &[char]| {
        start.strip_prefix(bracket).is_some_and(|rest: &str| rest.trim_start().starts_with(next))
    };
    let has_tag = |tag: &str| start.get(..tag.len()).is_some_and(|it| it.eq_ignore_ascii_case(tag));
    if opens('{', &['"', '}']) || opens('[', &['{', '[', '"', ']']) {
        let message = "This looks like JSON, not CSV or TSV. Set `format` to 'json', and `encoding` \
                       too if the file is not UTF-8.";
        Err(Error::new(Code::MalformedFile, message))
    } else if ["<!doctype", "<html", "<?xml", "<table"].into_iter().any(has_tag) {
        Err(not_csv("a web page or XML"))
    } else {
        Ok(())
    }
}

fn not_csv(format: &str) -> Error {
    let message = format!("This looks like {format}, not CSV or TSV. Save the table as CSV.");
    Error::new(Code::MalformedFile, message)
}
