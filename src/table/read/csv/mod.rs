//! Reads delimited text as it streams in.

mod ahead;
mod body;
mod header;
mod layout;
mod notes;
mod parts;
mod plain;
mod records;
mod sample;
mod text;

use super::decode;
use super::options::Format;
use crate::base::error::{Code, Error, Place, Result, Warning, WarningCode, plural, quote};
use crate::base::options::bad_parameter;
use crate::base::text::Decoder;
use crate::table::{ReadOptions, Table};
pub(crate) use ahead::PlainRows;
use body::Body;
use layout::Layout;
pub(crate) use parts::{Heading, RowTexts};
use records::{Cursor, MAX_RECORD_BYTES, Records};
use sample::{SAMPLE_ROWS, Sample};

/// Bytes are handled in blocks of this size, so the caller's chunks cannot change the outcome.
const BLOCK_BYTES: usize = 1 << 16;
/// Blocks wait until there is up to this much text, so that threads have enough to share.
const BATCH_BYTES: u64 = 1 << 19;
/// With long rows, this much text is enough of a sample.
const SAMPLE_BYTES: usize = 1 << 20;
/// After this share of a file, its columns get their final size. Growing step by step leaves holes
/// in memory that wasm never gives back.
const FORETELLING_SHARE: f64 = 1.0 / 16.0;

/// Takes a CSV or TSV file in chunks of any size. After an error it gives only that error.
pub struct CsvReader {
    options: ReadOptions,
    delimiter: Option<u8>,
    decoder: Decoder,
    block: Vec<u8>,
    bytes_read: u64,
    /// Decoded and not yet read. It starts at the start of `line`, unless that is being skipped.
    text: String,
    line: usize,
    /// How long `text` must be before another try, so that a long row is not scanned per block.
    awaited_length: usize,
    /// How many comments were dropped before the sample, and the line of the first.
    comments: (usize, usize),
    lacks_line_end: bool,
    /// `None` until the layout is known.
    body: Option<Body>,
    failure: Option<Error>,
}

impl CsvReader {
    pub fn new(options: ReadOptions) -> Result<Self> {
        let delimiter = options.delimiter.as_deref().map(|text| {
            let expected = "one ASCII character other than a quote or a line end";
            as_delimiter(text).ok_or_else(|| {
                bad_parameter(format!("`delimiter` must be {expected}, not {}.", quote(text)))
                    .advising("delimiter", "Leave it out to have it detected.")
            })
        });
        Ok(Self {
            delimiter: delimiter
                .transpose()?
                .or((options.format == Some(Format::Tsv)).then_some(b'\t')),
            decoder: Decoder::default(),
            awaited_length: if options.in_parts { usize::MAX } else { 0 },
            options,
            block: Vec::new(),
            bytes_read: 0,
            text: String::new(),
            line: 1,
            comments: (0, 0),
            lacks_line_end: false,
            body: None,
            failure: None,
        })
    }

    pub fn push(&mut self, mut chunk: &[u8]) -> Result<()> {
        while !chunk.is_empty() && self.failure.is_none() {
            let (taken, rest) = chunk.split_at(chunk.len().min(BLOCK_BYTES - self.block.len()));
            chunk = rest;
            if taken.len() == BLOCK_BYTES {
                self.failure = self.read_block(taken, false).err();
                continue;
            }
            self.block.extend_from_slice(taken);
            if self.block.len() == BLOCK_BYTES {
                self.failure = self.read_waiting(false).err();
            }
        }
        self.failure.clone().map_or(Ok(()), Err)
    }

    pub fn finish(mut self) -> Result<Table> {
        self.failure.take().map_or_else(|| self.read_waiting(true), Err)?;
        let Some(body) = self.body else {
            return Err(match self.options.skip_lines {
                Some(1..) => Error::new(
                    Code::EmptyInput,
                    "The file has nothing after the lines that are passed over.",
                )
                .advising("skipLines", "Lower `skipLines`."),
                _ => Error::new(Code::EmptyInput, "The file is empty."),
            });
        };
        body.finish(self.lacks_line_end)
    }

    fn read_waiting(&mut self, is_last: bool) -> Result<()> {
        let mut block = std::mem::take(&mut self.block);
        let result = self.read_block(&block, is_last);
        block.clear();
        self.block = block;
        result
    }

    fn decode_block(&mut self, block: &[u8], is_last: bool) -> Result<()> {
        if self.bytes_read == 0 {
            decode::refuse_binary_formats(block)?;
        }
        let (text, encoding) = ((&mut self.text, self.line), self.options.encoding.as_deref());
        decode::decode(&mut self.decoder, (block, is_last), text, encoding)?;
        self.bytes_read += block.len() as u64;
        if is_last && !self.text.ends_with('\n') {
            self.lacks_line_end = !self.text.is_empty();
            self.text.push('\n');
        }
        Ok(())
    }

    fn read_block(&mut self, block: &[u8], is_last: bool) -> Result<()> {
        self.decode_block(block, is_last)?;
        if is_last || self.text.len() >= self.awaited_length {
            self.read_text(is_last)?;
            // The first batches are small, since each is read by what the earlier ones showed.
            let batch = (self.bytes_read / 4).min(BATCH_BYTES) as usize;
            self.awaited_length = (self.text.len() * 2).clamp(batch, MAX_RECORD_BYTES + 1);
        }
        Ok(())
    }

    fn read_text(&mut self, is_last: bool) -> Result<()> {
        if self.body.is_none()
            && let Some(layout) = self.find_heading(is_last)?
        {
            self.advance(layout.body);
            self.body = Some(Body::new(self.options.clone(), layout)?);
        }
        if let Some(body) = &mut self.body {
            let mut records = Records::new(&self.text, self.line, body.layout.delimiter, is_last);
            records.width = body.layout.width;
            body.read(&mut records)?;
            let is_sampled = |total: &mut f64| self.bytes_read as f64 >= *total * FORETELLING_SHARE;
            if let Some(total) = self.options.expected_bytes.take_if(is_sampled) {
                body.expect_rest(self.bytes_read as f64 / total);
            }
            self.advance(records.next);
        }
        Ok(())
    }

    fn find_heading(&mut self, is_last: bool) -> Result<Option<Layout>> {
        self.skip_lines();
        self.skip_comments();
        let mut layout = self.find_layout(is_last)?;
        layout.iter_mut().for_each(|it| self.explain_comments(it));
        Ok(layout)
    }

    /// Drops what comes before the table for certain: skipped lines, blank ones and Excel's `sep=`.
    fn skip_lines(&mut self) {
        let last_skipped = self.options.skip_lines.unwrap_or(0);
        let mut at = Cursor { offset: 0, line: self.line };
        for line in self.text.split_inclusive('\n') {
            let is_whole = line.ends_with('\n');
            let declared = declared_delimiter(line).filter(|_| is_whole);
            if at.line > last_skipped && declared.is_none() && !(is_whole && line.trim().is_empty())
            {
                break;
            }
            self.delimiter = self.delimiter.or(declared);
            at = Cursor { offset: at.offset + line.len(), line: at.line + usize::from(is_whole) };
        }
        self.advance(at);
    }

    /// Drops the comments that open a file, whose commas and quotes would mislead. The last one
    /// stays, since it may be the header.
    fn skip_comments(&mut self) {
        if self.options.skip_lines.is_some() {
            return;
        }
        let is_comment = |line: &&str| {
            let padding = |c: char| c.is_whitespace() || c == ',' || c == ';';
            line.ends_with('\n') && text::is_comment(line.trim_end_matches(padding))
        };
        let mut lengths: Vec<usize> =
            self.text.split_inclusive('\n').take_while(is_comment).map(str::len).collect();
        lengths.pop();
        let (count, line) = self.comments;
        self.comments = (count + lengths.len(), if count == 0 { self.line } else { line });
        self.advance(Cursor { offset: lengths.iter().sum(), line: self.line + lengths.len() });
    }

    fn explain_comments(&self, layout: &mut Layout) {
        let (comments @ 1.., line) = self.comments else { return };
        let titles = layout.warnings.extract_if(.., |it| it.code == WarningCode::TitleRows).next();
        let count = comments + titles.and_then(|it| it.count).unwrap_or(0);
        let message = format!(
            "The table starts on line {}. Passed over {} of comments or titles above it.",
            layout.first_line,
            plural(count, "row")
        );
        let warning = Warning::new(WarningCode::TitleRows, message)
            .at(Place::Line(line))
            .counting(count)
            .advising("skipLines", "Set `skipLines` if it starts elsewhere.");
        layout.warnings.insert(0, warning);
    }

    /// `None` while there is too little text to tell.
    fn find_layout(&mut self, is_last: bool) -> Result<Option<Layout>> {
        decode::refuse_text_formats(&self.text)?;
        let sample = match self.delimiter {
            Some(delimiter) => Sample::take(&self.text, self.line, delimiter, is_last),
            None => Sample::detect(&self.text, self.line, is_last),
        };
        let rows_needed = if self.text.len() < SAMPLE_BYTES { SAMPLE_ROWS } else { 3 };
        let is_final = is_last || sample.error.is_some() || self.text.len() > MAX_RECORD_BYTES;
        if sample.rows.is_empty() {
            // All the rows so far are bare delimiters, and they must not pile up.
            self.advance(sample.end);
            return sample.error.map_or(Ok(None), Err);
        }
        if sample.rows.len() < rows_needed && !is_final {
            return Ok(None);
        }
        let may_skip_titles = self.options.skip_lines.is_none();
        Layout::find(&sample, self.options.header, may_skip_titles).map(Some)
    }

    fn advance(&mut self, to: Cursor) {
        self.text.drain(..to.offset);
        self.line = to.line;
    }
}

fn as_delimiter(text: &str) -> Option<u8> {
    match *text.as_bytes() {
        [byte] if !b"\"\r\n\0".contains(&byte) => Some(byte),
        _ => None,
    }
}

/// The delimiter of a line such as `sep=;`, which a spreadsheet may have quoted or padded.
fn declared_delimiter(line: &str) -> Option<u8> {
    let (key, rest) = line.trim_start_matches('"').split_at_checked("sep=".len())?;
    let (delimiter, padding) = rest.split_at_checked(1)?;
    let is_padding = |c: char| c.is_whitespace() || c == '"' || delimiter.starts_with(c);
    as_delimiter(delimiter)
        .filter(|_| key.eq_ignore_ascii_case("sep=") && padding.chars().all(is_padding))
}
