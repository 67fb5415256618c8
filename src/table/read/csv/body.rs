//! Passes a file's rows of data to the table builder.

use super::ahead::{self, PlainRows};
use super::layout::Layout;
use super::notes::{self, HeldRow, Role};
use super::records::{Cursor, Field, Records, is_aligned};
use super::sample::is_void;

use crate::base::error::{Code, Error, Place, Result, Warning, WarningCode, plural};
use crate::table::infer::words::trim;
use crate::table::read::builder::Origin;
use crate::table::{Cell, Places, ReadOptions, Table, TableBuilder, read_number};

/// No footer is longer.
const MAX_HELD_ROWS: usize = 1000;
/// So early in a file, a fault may be in what was made of its layout.
const FEW_ROWS: usize = 10;

/// Rows of one unusual kind.
#[derive(Clone, Copy, Default)]
struct Tally {
    count: usize,
    first_line: Option<usize>,
}

impl Tally {
    fn add(&mut self, line: usize) {
        self.count += 1;
        self.first_line.get_or_insert(line);
    }

    fn warning(self, code: WarningCode, verb: &str, noun: &str) -> Option<Warning> {
        let line = self.first_line?;
        let message = format!("{verb} {}, first on line {line}.", plural(self.count, noun));
        Some(Warning::new(code, message).at(Place::Line(line)).counting(self.count))
    }
}

pub(crate) struct Body {
    pub layout: Layout,
    builder: TableBuilder,
    rows: usize,
    places: Places,
    empty_rows: Tally,
    /// Only those above a row of data shift the rows, which matters when matching predictions.
    empty_rows_above_data: Tally,
    repeated_headers: Tally,
    notes: Tally,
    short_rows: Tally,
    /// The cells and line of the last row of data, if it is short.
    last_short_row: Option<(usize, usize)>,
    /// The footer, unless more data follows.
    held: Vec<HeldRow>,
    /// Runs of blank lines.
    gaps: usize,
    follows_gap: bool,
    is_typed: bool,
    scratch: String,
}

impl Body {
    pub fn new(options: ReadOptions, layout: Layout) -> Result<Self> {
        Ok(Self {
            is_typed: options.typed,
            builder: TableBuilder::new(options, layout.names.clone())?,
            layout,
            rows: 0,
            places: Places::default(),
            empty_rows: Tally::default(),
            empty_rows_above_data: Tally::default(),
            repeated_headers: Tally::default(),
            notes: Tally::default(),
            short_rows: Tally::default(),
            last_short_row: None,
            held: Vec::new(),
            gaps: 0,
            follows_gap: false,
            scratch: String::new(),
        })
    }

    /// Takes every whole record.
    #[inline(never)]
    pub fn read(&mut self, records: &mut Records) -> Result<()> {
        let plain = match !self.is_typed && self.layout.width == self.layout.names.len() {
            true => ahead::read(records.text, records.next.offset, &self.layout, &self.builder),
            false => Vec::new(),
        };
        let mut ahead = &plain[..];
        loop {
            if !self.follows_gap && self.held.is_empty() {
                self.take_plain_rows(records.text, &mut ahead, &mut records.next)?;
            }
            let Some(line) = records.read()? else { return Ok(()) };
            let fields = records.fields.as_slice();
            if is_void(fields) {
                self.gaps += usize::from(!std::mem::replace(&mut self.follows_gap, true));
                let underlines = self.rows == 0 && !fields.iter().all(Field::is_blank);
                if fields.len() == self.layout.width && !underlines {
                    self.empty_rows.add(line);
                }
            } else if self.repeats_heading(fields) {
                self.repeated_headers.add(line);
            } else {
                self.take(fields, line)?;
            }
        }
    }

    /// Takes plain rows for as long as they follow each other. `ahead` loses those that lie behind.
    fn take_plain_rows(
        &mut self,
        text: &str,
        ahead: &mut &[PlainRows],
        at: &mut Cursor,
    ) -> Result<()> {
        while let [first, rest @ ..] = ahead
            && first.start(first.len()) <= at.offset
        {
            *ahead = rest;
        }
        let Some(skipped) = ahead.first().and_then(|it| it.row_at(at.offset)) else {
            return Ok(());
        };
        let adjoin = |pair: &[PlainRows]| pair[0].start(pair[0].len()) == pair[1].start(0);
        let taken = &ahead[..1 + ahead.windows(2).take_while(|pair| adjoin(pair)).count()];
        let rows = taken.iter().map(PlainRows::len).sum::<usize>() - skipped;
        let pushed = self.builder.push_rows(text, taken, skipped);
        pushed.map_err(|(row, error)| error.at(Place::Line(at.line + row)))?;
        self.count_row(at.line);
        self.rows += rows - 1;
        let last = &taken[taken.len() - 1];
        *at = Cursor { offset: last.start(last.len()), line: at.line + rows };
        Ok(())
    }

    /// Makes room for the whole file, of which this share has been read.
    pub fn expect_rest(&mut self, share: f64) {
        const MARGIN: f64 = 1.03;
        self.builder.expect_rows((self.rows as f64 / share * MARGIN) as usize);
    }

    pub fn has_rows(&self) -> bool {
        self.rows > 0
    }

    /// For a part that more of the file follows. Gives the first line of the rows that may be a footer.
    pub fn leave_open(&mut self) -> Option<usize> {
        self.last_short_row = None;
        self.held.drain(..).next().map(|row| row.line)
    }

    /// `lacks_line_end` is of the file's last line.
    pub fn finish(mut self, lacks_line_end: bool) -> Result<Table> {
        let is_always_short = self.short_rows.count == self.rows && self.rows > 1;
        if let Some((found, line)) = self.last_short_row
            && (self.short_rows.count == 1
                || (lacks_line_end && self.held.is_empty() && !is_always_short))
        {
            let advice = "The file may be cut off. If it is whole, complete the row or remove it.";
            return Err(self.ragged_row(found, line, advice));
        }
        self.held.iter().for_each(|row| self.notes.add(row.line));
        let Layout { delimiter, has_header, mut warnings, .. } = self.layout;
        let left_out = |rows: Tally, code, noun| rows.warning(code, "Left out", noun);
        warnings.extend(left_out(self.empty_rows_above_data, WarningCode::EmptyRows, "empty row"));
        warnings.extend(left_out(
            self.repeated_headers,
            WarningCode::RepeatedHeader,
            "repeated header",
        ));
        warnings.extend(left_out(self.notes, WarningCode::NoteRows, "note"));
        let verb = "The last cells are missing in";
        warnings.extend(self.short_rows.warning(WarningCode::ShortRows, verb, "short row"));
        let (delimiter, places) = (Some(delimiter), self.places);
        self.builder.finish_from(Origin { delimiter, lacks_header: !has_header, places, warnings })
    }

    /// A row that may be a note waits, since only what follows shows whether the table has ended.
    fn take(&mut self, fields: &[Field], line: usize) -> Result<()> {
        // A blank line says nothing in a file that has one after each row.
        let is_set_apart = std::mem::take(&mut self.follows_gap) && self.gaps <= self.rows / 2 + 1;
        let role = notes::role(fields, &self.layout, is_set_apart, !self.held.is_empty());
        if role == Role::Comment {
            self.notes.add(line);
            return Ok(());
        }
        if role == Role::Data || self.held.len() == MAX_HELD_ROWS {
            for row in std::mem::take(&mut self.held) {
                let fields: Vec<Field> = row.fields().collect();
                match row.role {
                    Role::Note => self.notes.add(row.line),
                    _ => self.push_row(&fields, row.line)?,
                }
            }
        }
        if role == Role::Data {
            return self.push_row(fields, line);
        }
        self.held.push(HeldRow::new(fields, line, role));
        Ok(())
    }

    /// Reports and files that were joined end to end have this. A second file may bring its
    /// byte-order mark. A row of numbers is data even if it matches the names.
    fn repeats_heading(&mut self, fields: &[Field]) -> bool {
        let Self { layout, scratch, .. } = self;
        let mut is_repeat = |cells: &Vec<String>| {
            let is_same = |(field, cell): (&Field, &String)| {
                trim(field.text(scratch)).trim_start_matches('\u{feff}').eq_ignore_ascii_case(cell)
            };
            fields.iter().zip(cells).all(is_same)
                && fields.iter().skip(cells.len()).all(Field::is_blank)
                && cells.iter().skip(fields.len()).all(String::is_empty)
                && !cells.iter().all(|cell| cell.is_empty() || read_number(cell).is_some())
        };
        layout.width > 1 && layout.heading.iter().any(&mut is_repeat)
    }

    fn push_row(&mut self, fields: &[Field], line: usize) -> Result<()> {
        let columns = self.layout.names.len();
        self.check_width(fields, line)?;
        for column in 0..columns {
            let cell = match fields.get(column) {
                None => Cell::Missing,
                Some(field) if self.is_typed && !field.is_quoted => {
                    fast_float2::parse(field.raw_text()).map_or(Cell::Missing, Cell::Number)
                }
                Some(field) => Cell::Text(field.text(&mut self.scratch)),
            };
            self.builder.push(column, cell).map_err(|error| error.at(Place::Line(line)))?;
        }
        self.count_row(line);
        if fields.len() < columns {
            self.short_rows.add(line);
            self.last_short_row = Some((fields.len(), line));
        }
        Ok(())
    }

    /// A row may leave out its last cells, if those that it has are plainly in their places.
    fn check_width(&self, fields: &[Field], line: usize) -> Result<()> {
        let Layout { width, delimiter, ref names, .. } = self.layout;
        let found = fields.len();
        if found > width || !fields.iter().skip(names.len()).all(Field::is_blank) {
            let advice = format!("Put quotes around any cell that holds {}.", self.delimiter());
            return Err(self.ragged_row(found, line, &advice));
        }
        if found >= names.len() {
            return Ok(());
        }
        if let Some((before, its_line)) = self.last_short_row
            && before + found == width + 1
            && self.short_rows.count == 1
            && self.rows > FEW_ROWS
        {
            let advice = "Put quotes around any cell that holds a line break.";
            return Err(self.ragged_row(before, its_line, advice));
        }
        // Between spaces, nothing shows which cell is the empty one.
        if is_aligned(delimiter) || !notes::fits(fields, &self.layout) {
            return Err(self.ragged_row(found, line, "Complete the row, or remove it."));
        }
        Ok(())
    }

    fn count_row(&mut self, line: usize) {
        self.places.record(self.rows, line);
        self.rows += 1;
        self.empty_rows_above_data = self.empty_rows;
        self.last_short_row = None;
    }

    fn delimiter(&self) -> String {
        match self.layout.delimiter {
            delimiter if is_aligned(delimiter) => "white space".to_owned(),
            delimiter => format!("{:?}", char::from(delimiter)),
        }
    }

    fn ragged_row(&self, found: usize, line: usize, advice: &str) -> Error {
        let Layout { width, first_line, .. } = self.layout;
        let expected = if found == width { self.layout.names.len() } else { width };
        let other_causes = if self.rows < FEW_ROWS {
            format!(
                " If the table does not start on line {first_line}, set `skipLines`; if {} does \
                 not separate its cells, set `delimiter`.",
                self.delimiter()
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
