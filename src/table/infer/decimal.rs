//! Settles whether `1,234` is a thousand and more or a little over one.

use super::number::{Mark, Spelling};
use crate::base::error::{Code, Error, Result, quote};
use crate::table::Places;

/// A cell to show in a message.
#[derive(Clone)]
pub(crate) struct Example {
    pub row: usize,
    pub text: String,
}

/// The first cells of a column that show how its numbers are written.
#[derive(Default)]
pub(crate) struct Evidence {
    /// By [`Mark`].
    marks: [Option<Example>; 2],
    /// Whether any number is written with a decimal or thousands mark.
    pub has_fractions: bool,
    pub has_commas: bool,
    first_unit: Option<char>,
    /// The first number with another currency or percent sign than `first_unit`.
    pub other_unit: Option<Example>,
}

impl Evidence {
    pub fn note(&mut self, number: &Spelling, text: &str, row: usize) {
        let example = || Example { row, text: text.to_owned() };
        self.has_fractions = self.has_fractions || text.contains(['.', ',']);
        self.has_commas = self.has_commas || text.contains(',');
        if let Some(mark) = number.proves() {
            self.marks[mark as usize].get_or_insert_with(example);
        }
        if number.unit.is_some_and(|unit| unit != *self.first_unit.get_or_insert(unit)) {
            self.other_unit.get_or_insert_with(example);
        }
    }

    #[inline]
    pub fn has(&self, mark: Mark) -> bool {
        self.marks[mark as usize].is_some()
    }
}

/// What the table as a whole says of its decimal mark.
pub(crate) struct Convention {
    pub given: Option<Mark>,
    pub delimiter: Option<u8>,
    /// Whether any column of numbers proves this mark.
    pub has_points: bool,
    pub has_commas: bool,
    /// Whether any number is written with a comma, of either meaning.
    pub writes_commas: bool,
}

impl Convention {
    /// Whether nothing but the delimiter, or custom, speaks for a mark.
    pub fn is_guess(&self) -> bool {
        self.given.is_none() && !self.has_points && !self.has_commas
    }

    /// The mark to read new cells by. With no comma in any number, `1,234` stays in doubt.
    pub fn lasting_mark(&self, evidence: &Evidence) -> Option<Mark> {
        let own = [Mark::Point, Mark::Comma].into_iter().find(|&mark| evidence.has(mark));
        let shared = match (self.has_points, self.has_commas) {
            (true, true) => None,
            (_, has_commas) => Some(if has_commas { Mark::Comma } else { Mark::Point }),
        };
        self.given.or(own.or(shared).filter(|_| self.writes_commas))
    }

    /// The mark of one column. `doubtful` is its first number that the mark would change, and
    /// `has_wholes` says whether others are written with no mark.
    pub fn mark(
        &self,
        column: &str,
        evidence: &Evidence,
        doubtful: Option<Example>,
        has_wholes: bool,
        places: &Places,
    ) -> Result<Mark> {
        let ambiguous = |row, cause: String| {
            let message = format!("Column {} has {cause}.", quote(column));
            let advice = "Set `decimal` to '.' or ',', or set `types` if the column holds labels.";
            Error::new(Code::AmbiguousInput, message)
                .at(places.of(row))
                .in_column(column)
                .advising("decimal types=category", advice)
        };
        let show = |cell: &Example| format!("{} at {}", quote(&cell.text), places.of(cell.row));
        match (self.given, &evidence.marks, doubtful) {
            (Some(mark), ..) => Ok(mark),
            (_, [Some(point), Some(comma)], _) => {
                let cause = format!("both decimal marks: {} and {}", show(point), show(comma));
                Err(ambiguous(point.row.max(comma.row), cause))
            }
            (_, [None, Some(_)], _) => Ok(Mark::Comma),
            (_, [Some(_), None], _) | (.., None) => Ok(Mark::Point),
            (.., Some(cell)) => {
                self.mark_without_evidence(&cell.text, has_wholes).ok_or_else(|| {
                    let cause = format!("{}, which may have decimals or thousands", show(&cell));
                    ambiguous(cell.row, cause)
                })
            }
        }
    }

    fn mark_without_evidence(&self, doubtful: &str, has_wholes: bool) -> Option<Mark> {
        match (self.has_points, self.has_commas, self.delimiter) {
            // Commas between cells speak for the point: with decimal commas, few would choose them.
            (false, true, Some(b',')) => None,
            (true, false, _) | (_, _, Some(b',')) => Some(Mark::Point),
            (false, true, _) => Some(Mark::Comma),
            (true, true, _) | (_, _, Some(b';')) => None,
            // Beside `790`, a file's `6.611` may well be thousands.
            (false, false, Some(_)) if has_wholes => None,
            (false, false, _) => doubtful.contains('.').then_some(Mark::Point),
        }
    }
}
