//! A table's text, and the refusal of what is none.

use crate::base::error::{Code, Error, Place, Result};
use crate::base::text::Decoder;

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

/// Adds a block's text to `text`, whose first line is line `line` of the file.
pub(crate) fn decode(
    decoder: &mut Decoder,
    (block, is_last): (&[u8], bool),
    (text, line): (&mut String, usize),
    encoding: Option<&str>,
) -> Result<()> {
    let start = text.len();
    let fault = decoder.decode(block, is_last, text);
    let Some(nul) = memchr::memchr(0, &text.as_bytes()[start..]) else { return Ok(()) };
    let line = line + text[..start + nul].matches('\n').count();
    let error = if fault == Some(start + nul) {
        let name = if decoder.is_utf16() { "UTF-16" } else { encoding.unwrap_or("UTF-8") };
        Error::new(Code::BadEncoding, format!("Line {line} is not valid {name}.")).advising(
            "encoding",
            "Set `encoding` to the file's own, such as 'windows-1252', or save the file as UTF-8.",
        )
    } else {
        let finding = format!("Line {line} has a NUL byte, so this is not CSV text.");
        Error::new(Code::MalformedFile, finding).advising(
            "encoding",
            "If the file is UTF-16, set `encoding` to 'utf-16le' or 'utf-16be'.",
        )
    };
    Err(error.at(Place::Line(line)))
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
        let advice = "Set `format` to 'json', and `encoding` too if the file is not UTF-8.";
        Err(Error::new(Code::MalformedFile, "This looks like JSON, not CSV or TSV.")
            .advising("format=json encoding", advice))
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
