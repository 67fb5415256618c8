//! Hands a file to the reader of its format.

use super::libsvm::{LibsvmReader, looks_like_libsvm};
use super::options::Format;
use crate::base::error::Result;
use crate::base::text::Decoder;
use crate::table::{CsvReader, ReadOptions, Table};

/// How much of a file decides its format.
const HEAD_BYTES: usize = 1 << 16;

pub(super) enum Reader {
    Csv(Box<CsvReader>),
    Libsvm(Box<LibsvmReader>),
}

/// Takes a file in chunks of any size. It is of no more use after an error.
pub struct TableReader {
    options: ReadOptions,
    /// The start of a file whose format is still open.
    head: Option<Vec<u8>>,
    pub(super) reader: Reader,
}

impl TableReader {
    pub fn new(options: ReadOptions) -> Result<Self> {
        let is_open = options.format.is_none() && options.delimiter.is_none();
        let reader = Reader::new(options.format.unwrap_or(Format::Csv), &options)?;
        Ok(Self { options, head: is_open.then(Vec::new), reader })
    }

    pub fn push(&mut self, mut bytes: &[u8]) -> Result<()> {
        if let Some(head) = &mut self.head {
            head.extend(
                bytes.split_off(..bytes.len().min(HEAD_BYTES - head.len())).unwrap_or_default(),
            );
            if bytes.is_empty() {
                return Ok(());
            }
            self.settle(false)?;
        }
        self.reader.push(bytes)
    }

    pub fn finish(mut self) -> Result<Table> {
        self.settle(true)?;
        match self.reader {
            Reader::Csv(reader) => reader.finish(),
            Reader::Libsvm(reader) => reader.finish(),
        }
    }

    pub(super) fn settle(&mut self, is_whole: bool) -> Result<()> {
        let Some(head) = self.head.take() else { return Ok(()) };
        let mut text = String::new();
        Decoder::default().decode(&head, is_whole, &mut text);
        if looks_like_libsvm(&text, is_whole) {
            self.reader = Reader::new(Format::Libsvm, &self.options)?;
        }
        self.reader.push(&head)
    }
}

impl Reader {
    fn new(format: Format, options: &ReadOptions) -> Result<Self> {
        Ok(match format {
            Format::Libsvm => Self::Libsvm(Box::new(LibsvmReader::new(options)?)),
            _ => Self::Csv(Box::new(CsvReader::new(options.clone())?)),
        })
    }

    fn push(&mut self, bytes: &[u8]) -> Result<()> {
        match self {
            Self::Csv(reader) => reader.push(bytes),
            Self::Libsvm(reader) => reader.push(bytes, false),
        }
    }
}
