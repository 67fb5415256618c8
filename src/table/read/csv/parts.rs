//! Reads delimited text a part at a time, and keeps the text of each row.

use std::ops::Range;

use super::CsvReader;
use super::body::Body;
use super::layout::Layout;
use super::records::{Cursor, Records, is_aligned};
use crate::base::error::{Place, Result};
use crate::table::{ReadOptions, Table, TableOptions, write_quoted};

/// Some rows as their file has them.
pub struct RowTexts {
    pub delimiter: char,
    /// With a name for every cell of a row.
    pub header: String,
    text: String,
    /// Where each row is, without its line end, and how many of its last cells it lacks.
    rows: Vec<(Range<usize>, usize)>,
}

impl RowTexts {
    pub fn bytes(&self) -> usize {
        self.text.len()
    }

    pub fn write(&self, out: &mut String, row: usize) {
        let (span, lacking) = &self.rows[row];
        out.push_str(&self.text[span.clone()]);
        (0..*lacking).for_each(|_| out.push(self.delimiter));
    }
}

/// What all parts of a file share.
pub(crate) struct Heading {
    layout: Layout,
    header: String,
}

impl CsvReader {
    /// How much text waits to be read, in a reader that was opened in parts.
    pub(crate) fn waiting_bytes(&self) -> usize {
        self.text.len()
    }

    /// Reads the rows that wait, and gives where they end. They go on waiting, so that they can be
    /// read again with other options.
    pub(crate) fn read_part(
        &mut self,
        heading: &mut Option<Heading>,
        cells: TableOptions,
        is_last: bool,
    ) -> Result<(Option<Table>, Cursor)> {
        self.failure.clone().map_or(Ok(()), Err)?;
        if is_last {
            let block = std::mem::take(&mut self.block);
            self.decode_block(&block, true)?;
        }
        let is_first = heading.is_none();
        if is_first && let Some(layout) = self.find_heading(is_last)? {
            let header = self.header_text(&layout);
            self.advance(layout.body);
            *heading = Some(Heading { layout, header });
        }
        let start = Cursor { offset: 0, line: self.line };
        let Some(Heading { layout, .. }) = heading else { return Ok((None, start)) };
        let mut body = Body::new(ReadOptions { cells, ..self.options.clone() }, layout.clone())?;
        let mut records = self.records(layout, start, is_last);
        body.read(&mut records)?;
        let held_line = if is_last { None } else { body.leave_open() };
        let end = held_line.map_or(records.next, |line| self.seek(start, line));
        let table = body.has_rows().then(|| body.finish(self.lacks_line_end)).transpose()?;
        Ok((table, end))
    }

    /// Lets go of the text up to `end`. It gives that of the table's rows, if cells can be added to them.
    pub(crate) fn end_part(
        &mut self,
        heading: &mut Heading,
        table: Option<&Table>,
        end: Cursor,
    ) -> Result<Option<RowTexts>> {
        let Heading { layout, header } = heading;
        let is_plain = !is_aligned(layout.delimiter) && !self.options.typed;
        let (mut at, mut rows) = (Cursor { offset: 0, line: self.line }, Vec::new());
        for place in table
            .into_iter()
            .filter(|_| is_plain)
            .flat_map(|it| (0..it.rows()).map(|row| it.place(row)))
        {
            let Place::Line(line) = place else { unreachable!("a file's rows have lines") };
            let start = self.seek(at, line);
            let cells;
            (at, cells) = self.measure(layout, start)?;
            rows.push((start.offset..at.offset - 1, layout.width.saturating_sub(cells)));
        }
        if table.is_some() {
            layout.warnings.clear();
        }
        let rest = self.text.split_off(end.offset);
        let text = std::mem::replace(&mut self.text, rest);
        self.line = end.line;
        let (delimiter, header) = (char::from(layout.delimiter), header.clone());
        Ok(is_plain.then_some(RowTexts { delimiter, header, text, rows }))
    }

    fn records(&self, layout: &Layout, start: Cursor, is_last: bool) -> Records<'_> {
        let mut records = Records::new(&self.text, start.line, layout.delimiter, is_last);
        (records.next, records.width) = (start, layout.width);
        records
    }

    fn seek(&self, mut at: Cursor, line: usize) -> Cursor {
        while at.line < line {
            let length = memchr::memchr(b'\n', &self.text.as_bytes()[at.offset..]);
            at = Cursor {
                offset: at.offset + length.expect("the line was read") + 1,
                line: at.line + 1,
            };
        }
        at
    }

    /// Where a record that has been read ends, and how many cells it has.
    #[inline(never)]
    fn measure(&self, layout: &Layout, start: Cursor) -> Result<(Cursor, usize)> {
        let end = self.seek(start, start.line + 1);
        let line = &self.text.as_bytes()[start.offset..end.offset];
        if memchr::memchr(b'"', line).is_none() {
            return Ok((end, 1 + memchr::memchr_iter(layout.delimiter, line).count()));
        }
        let mut records = self.records(layout, start, self.text.ends_with('\n'));
        records.read()?;
        Ok((records.next, records.fields.len()))
    }

    /// The file's own line, if that alone names the columns.
    fn header_text(&self, layout: &Layout) -> String {
        let start = self.seek(Cursor { offset: 0, line: self.line }, layout.first_line);
        let mut records = self.records(layout, start, self.text.ends_with('\n'));
        let is_own = records.read().is_ok_and(|it| it.is_some())
            && records.fields.iter().map(|it| it.to_trimmed()).eq(layout.names.iter().cloned());
        let (mut header, delimiter) = (String::new(), char::from(layout.delimiter));
        if is_own && layout.has_header {
            header.push_str(&self.text[start.offset..records.next.offset - 1]);
        } else {
            for (at, name) in layout.names.iter().enumerate() {
                header.extend((at > 0).then_some(delimiter));
                write_quoted(
                    &mut header,
                    &if layout.has_header { name.clone() } else { format!("f{at}") },
                    delimiter,
                );
            }
        }
        header.extend((layout.names.len()..layout.width).map(|_| delimiter));
        header
    }
}
