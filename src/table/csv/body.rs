//! Passes a file's rows of data to the table builder.

use super::layout::Layout;
use super::plain;
use super::records::{Cursor, Field, MAX_RECORD_BYTES, Records};
use crate::error::{Code, Error, Place, Result, Warning, plural};
use crate::table::builder::Origin;
use crate::table::words::trim;
use crate::table::{Cell, Places, ReadOptions, Table, TableBuilder, read_number};

/// Rows that were left out for one reason.
#[derive(Clone, Copy, Default)]
struct Skipped {
    count: usize,
    first_line: Option<usize>,
}

impl Skipped {
    fn add(&mut self, line: usize) {
        self.count += 1;
        self.first_line.get_or_insert(line);
    }

    fn warning(self, code: &str, noun: &str) -> Option<Warning> {
        let line = self.first_line?;
        let message = format!("Left out {}, first on line {line}.", plural(self.count, noun));
        Some(Warning::new(code, message).at(Place::Line(line)).counting(self.count))
    }
}

pub(super) struct Body {
    pub layout: Layout,
    builder: TableBuilder,
    rows: usize,
    places: Places,
    empty_rows: Skipped,
    /// Only those above a row of data shift the rows, which matters when matching predictions.
    empty_rows_above_data: Skipped,
    repeated_headers: Skipped,
    scratch: String,
    /// Where each field of some rows without quotes starts, and then the row after them.
    starts: Vec<usize>,
}

impl Body {
    pub fn new(options: ReadOptions, layout: Layout) -> Result<Self> {
        Ok(Self {
            builder: TableBuilder::new(options, layout.names.clone())?,
            layout,
            rows: 0,
            places: Places::default(),
            empty_rows: Skipped::default(),
            empty_rows_above_data: Skipped::default(),
            repeated_headers: Skipped::default(),
            scratch: String::new(),
            starts: Vec::new(),
        })
    }

    /// Takes every whole record.
    pub fn read(&mut self, records: &mut Records) -> Result<()> {
        loop {
            self.read_plain_rows(records.text, &mut records.next)?;
            let Some(line) = records.read()? else { return Ok(()) };
            let fields = records.fields.as_slice();
            if fields.iter().all(Field::is_blank) {
                if fields.len() == self.layout.width {
                    self.empty_rows.add(line);
                }
            } else if self.repeats_header(fields) {
                self.repeated_headers.add(line);
            } else {
                self.push_row(fields, line)?;
            }
        }
    }

    /// Takes rows for as long as they have no quotes and the right width, and are plainly data.
    fn read_plain_rows(&mut self, text: &str, at: &mut Cursor) -> Result<()> {
        let Layout { width, delimiter, ref names, .. } = self.layout;
        let (starts, mut rows, mut start) = (&mut self.starts, 0, at.offset);
        starts.clear();
        starts.push(start);
        while width == names.len() && plain::split(text.as_bytes(), start, delimiter, width, starts)
        {
            let (first, next) =
                (trim(&text[start..starts[rows * width + 1] - 1]), starts[starts.len() - 1]);
            if first.is_empty()
                || first.trim_start_matches('\u{feff}') == names[0]
                || next - start > MAX_RECORD_BYTES
            {
                break;
            }
            (rows, start) = (rows + 1, next);
        }
        if rows > 0 {
            let pushed = self.builder.push_rows(text, &starts[..=rows * width]);
            pushed.map_err(|(row, error)| error.at(Place::Line(at.line + row)))?;
            (at.line..at.line + rows).for_each(|line| self.count_row(line));
            *at = Cursor { offset: start, line: at.line + rows };
        }
        Ok(())
    }

    /// Makes room for the whole file, of which this share has been read.
    pub fn expect_rest(&mut self, share: f64) {
        const MARGIN: f64 = 1.03;
        self.builder.expect_rows((self.rows as f64 / share * MARGIN) as usize);
    }

    pub fn finish(self) -> Result<Table> {
        let Layout { delimiter, has_header, mut warnings, .. } = self.layout;
        warnings.extend(self.empty_rows_above_data.warning("empty-rows", "empty row"));
        warnings.extend(self.repeated_headers.warning("repeated-header", "repeated header"));
        let (delimiter, places) = (Some(delimiter), self.places);
        self.builder.finish_from(Origin { delimiter, lacks_header: !has_header, places, warnings })
    }

    /// Files that were joined end to end have this. A second file may bring its byte-order mark.
    /// A row of numbers is data even if it matches the names.
    fn repeats_header(&mut self, fields: &[Field]) -> bool {
        let names = &self.layout.names;
        let is_same = |(field, name): (&Field, &String)| {
            trim(field.text(&mut self.scratch)).trim_start_matches('\u{feff}') == name
        };
        names.len() > 1
            && fields.len() >= names.len()
            && fields.iter().zip(names).all(is_same)
            && !names.iter().all(|name| name.is_empty() || read_number(name).is_some())
    }

    fn push_row(&mut self, fields: &[Field], line: usize) -> Result<()> {
        let columns = self.layout.names.len();
        if fields.len() != self.layout.width || !fields[columns..].iter().all(Field::is_blank) {
            return Err(self.ragged_row(fields.len(), line));
        }
        for (column, field) in fields[..columns].iter().enumerate() {
            let cell = Cell::Text(field.text(&mut self.scratch));
            self.builder.push(column, cell).map_err(|error| error.at(Place::Line(line)))?;
        }
        self.count_row(line);
        Ok(())
    }

    fn count_row(&mut self, line: usize) {
        self.places.record(self.rows, line);
        self.rows += 1;
        self.empty_rows_above_data = self.empty_rows;
    }

    fn ragged_row(&self, found: usize, line: usize) -> Error {
        let Layout { width, first_line, .. } = self.layout;
        let expected = if found == width { self.layout.names.len() } else { width };
        let delimiter = char::from(self.layout.delimiter);
        let advice = if found > expected {
            format!("Put quotes around any cell that holds {delimiter:?}.")
        } else {
            "Complete the row, or remove it.".to_owned()
        };
        let other_causes = if self.rows < 10 {
            format!(
                " If the table does not start on line {first_line}, set `skipLines`; if \
                 {delimiter:?} does not separate its cells, set `delimiter`."
            )
        } else {
            String::new()
        };
        let found = plural(found, "cell");
        let message =
            format!("Line {line} has {found} in place of {expected}. {advice}{other_causes}");
        Error::new(Code::RaggedRow, message).at(Place::Line(line))
    }
}
