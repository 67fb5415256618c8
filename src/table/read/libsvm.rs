//! Reads LIBSVM text as it streams in: `label[:weight] [qid:n] index:value …`.

use std::mem::take;

use super::decode::decode;
use crate::base::error::{Code, Error, Place, Result, quote};
use crate::base::text::Decoder;
use crate::table::{Column, Implied, Places, ReadOptions, Roles, SparseBuilder, Table};

const MAX_LINE_BYTES: usize = 16 << 20;

/// A double holds every whole number below this.
const MAX_QUERY: f64 = 9e15;

pub(crate) struct LibsvmReader {
    decoder: Decoder,
    encoding: Option<String>,
    /// Decoded and not yet read, from the start of `line`.
    text: String,
    line: usize,
    skipped_lines: usize,
    features: SparseBuilder,
    values: usize,
    labels: Vec<f64>,
    weights: Vec<f64>,
    /// Whether indices have values, as the first one has or has not.
    has_values: Option<bool>,
    /// As far as the last row that had one, with NaN for a row that had none.
    queries: Vec<f64>,
    places: Places,
}

/// Whether the start of a file is plainly LIBSVM.
pub(crate) fn looks_like_libsvm(head: &str, is_whole: bool) -> bool {
    let whole_words =
        if is_whole { head } else { head.trim_end_matches(|c: char| !c.is_whitespace()) };
    let is_pair = |word: &str| {
        word.split_once(':').is_some_and(|(index, value)| {
            (index == "qid" || index.parse::<u64>().is_ok()) && number(value).is_some()
        })
    };
    // The first row with features decides, so that a fault further down is reported as LIBSVM's.
    for line in whole_words.split(['\n', '\r']) {
        let mut words = words_of(line).peekable();
        let Some(label) = words.next() else { continue };
        if !label.split(':').all(|part| number(part).is_some()) {
            return false;
        }
        if words.peek().is_some() {
            return words.all(is_pair);
        }
    }
    false
}

fn words_of(line: &str) -> impl Iterator<Item = &str> {
    line.split_once('#').map_or(line, |(data, _)| data).split_ascii_whitespace()
}

fn number(text: &str) -> Option<f64> {
    fast_float2::parse(text).ok()
}

impl LibsvmReader {
    pub fn new(options: &ReadOptions) -> Result<Self> {
        let unsuited = [
            ("types", !options.cells.types.is_empty()),
            ("missing", options.cells.missing.is_some()),
            ("decimal", options.cells.decimal.is_some()),
            ("delimiter", options.delimiter.is_some()),
            ("header", options.header.is_some()),
        ];
        if let Some((option, _)) = unsuited.iter().find(|(_, is_given)| *is_given) {
            let finding = format!("`{option}` does not apply to a LIBSVM file.");
            return Err(Error::new(Code::BadParameter, finding).advising(option, "Leave it out."));
        }
        Ok(Self {
            decoder: Decoder::default(),
            encoding: options.encoding.clone(),
            text: String::new(),
            line: 1,
            skipped_lines: options.skip_lines.unwrap_or(0),
            features: SparseBuilder::default(),
            values: 0,
            labels: Vec::new(),
            weights: Vec::new(),
            has_values: None,
            queries: Vec::new(),
            places: Places::default(),
        })
    }

    pub fn push(&mut self, bytes: &[u8], is_last: bool) -> Result<()> {
        let mut text = take(&mut self.text);
        let before = text.len();
        decode(
            &mut self.decoder,
            (bytes, is_last),
            (&mut text, self.line),
            self.encoding.as_deref(),
        )?;
        let whole = if is_last {
            text.len()
        } else {
            text[before..].rfind('\n').map_or(0, |end| before + end + 1)
        };
        for line in text[..whole].lines() {
            if self.line > self.skipped_lines {
                self.read_line(line)?;
            }
            self.line += 1;
        }
        self.text = text;
        self.text.drain(..whole);
        if self.text.len() > MAX_LINE_BYTES {
            return Err(self.refuse(Code::TooLarge, "is over the limit of 16 MB"));
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Table> {
        self.push(&[], true)?;
        if self.labels.is_empty() {
            return Err(Error::new(Code::EmptyInput, "The file is empty."));
        }
        Ok(self.take_table())
    }

    /// How many labels and values it holds.
    pub fn cells(&self) -> usize {
        self.labels.len() + self.values
    }

    /// The rows so far, which it then forgets.
    pub fn take_part(&mut self, is_last: bool) -> Result<Option<Table>> {
        self.push(&[], is_last)?;
        Ok((!self.labels.is_empty()).then(|| self.take_table()))
    }

    fn take_table(&mut self) -> Table {
        self.values = 0;
        let weight = (!self.weights.is_empty())
            .then(|| Column::of_numbers("weight", take(&mut self.weights)));
        let roles = Roles {
            target: Some("label".to_owned()),
            weight: weight.as_ref().map(|it| it.name.clone()),
        };
        let queries = (!self.queries.is_empty()).then(|| {
            self.queries.resize(self.labels.len(), f64::NAN);
            Column::of_numbers(Table::QUERY_COLUMN, take(&mut self.queries))
        });
        let labels = Column::of_numbers("label", take(&mut self.labels));
        let columns = std::iter::once(labels).chain(weight).chain(queries);
        let table =
            Table::new(columns.chain(take(&mut self.features).into_columns(Vec::new())).collect());
        Table { roles, places: take(&mut self.places), implied: Implied::Numbered, ..table }
    }

    fn read_line(&mut self, line: &str) -> Result<()> {
        let mut words = words_of(line);
        let Some(head) = words.next() else { return Ok(()) };
        let finite = |text: &str, role: &str| {
            let value = number(text).filter(|&value| !(value as f32).is_infinite());
            value.ok_or_else(|| {
                self.refuse(
                    Code::BadValue,
                    &format!("has the {role} {}, which is no finite number", quote(text)),
                )
            })
        };
        let (label, weight) = match head.split_once(':') {
            Some((label, weight)) => (finite(label, "label")?, Some(finite(weight, "weight")?)),
            None => (finite(head, "label")?, None),
        };
        if !self.labels.is_empty() && weight.is_some() == self.weights.is_empty() {
            let problem = "differs from the first in having a weight. Give every row a label, and all or none a weight";
            return Err(self.refuse(Code::MalformedFile, problem));
        }
        let place = Place::Line(self.line);
        for word in words {
            let (index, value) =
                word.split_once(':').map_or((word, None), |(index, value)| (index, Some(value)));
            if index == "qid" {
                let id = value.and_then(number).filter(|it| it.abs() < MAX_QUERY);
                let Some(id) = id.filter(|_| self.queries.len() <= self.labels.len()) else {
                    let problem =
                        format!("has {}. Give a row one qid of up to 15 digits", quote(word));
                    return Err(self.refuse(Code::MalformedFile, &problem));
                };
                self.queries.resize(self.labels.len(), f64::NAN);
                self.queries.push(id);
                continue;
            }
            let is_like_the_first =
                *self.has_values.get_or_insert(value.is_some()) == value.is_some();
            match (index.parse::<u32>(), value.map_or(Some(1.0), number)) {
                (Ok(index), Some(value)) if is_like_the_first => {
                    self.values += 1;
                    self.features.push(index as usize, value, place)?
                }
                _ => {
                    let problem =
                        format!("has {}. Write every feature as index:value", quote(word));
                    return Err(self.refuse(Code::MalformedFile, &problem));
                }
            }
        }
        self.places.record(self.labels.len(), self.line);
        self.labels.push(label);
        self.weights.extend(weight);
        self.features.end_row();
        Ok(())
    }

    fn refuse(&self, code: Code, problem: &str) -> Error {
        Error::new(code, format!("Line {} {problem}.", self.line)).at(Place::Line(self.line))
    }
}
