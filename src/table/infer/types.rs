//! Decides a column's type from all of its cells, so that their order cannot matter.

use super::cells::{Cells, Meaning, Packed, Unpacked};
use super::decimal::{Convention, Example};
use super::number::{Mark, strip_limit};
use super::{anomalies, date_inference, labels};
use crate::base::error::{Code, Error, Result, Warning, WarningCode, plural, quote};
use crate::table::read::options::CellRules;
use crate::table::{
    Column, ColumnType, Places, Spellings, Values, Variants, read_boolean, read_truth,
};

/// Up to one cell in this many can be a stray in a column of numbers.
pub(crate) const CELLS_PER_STRAY: usize = 20;

/// The cells of one meaning.
#[derive(Clone, Copy, Default)]
struct Tally {
    count: usize,
    /// `(row, code)`.
    first: Option<(usize, usize)>,
}

/// How many cells of each meaning a column has.
pub(crate) struct Census {
    /// By [`Meaning`].
    tallies: [Tally; 8],
    /// Numbers such as `<3`.
    limits: Tally,
    /// Cells that spell a number, codes included.
    numbers: usize,
    /// Beside fractions, a long integer is a large amount and no identifier.
    has_fractions: bool,
}

impl Census {
    #[inline(never)]
    pub fn take(cells: &Cells) -> Self {
        let (mut tallies, mut limits) = ([Tally::default(); 8], Tally::default());
        let is_limit: Vec<bool> =
            (0..cells.meanings.len()).map(|code| is_limit(cells, code)).collect();
        let mut numbers = cells.packed.iter().filter(|cell| cell.is_number()).count();
        let add = |tally: &mut Tally, row, code| {
            tally.count += 1;
            tally.first.get_or_insert((row, code));
        };
        Packed::for_each_code(&cells.packed, |row, code| {
            add(&mut tallies[cells.meanings[code] as usize], row, code);
            if is_limit[code] {
                add(&mut limits, row, code);
            }
        });
        for meaning in [
            Meaning::Number,
            Meaning::Doubtful,
            Meaning::LeadingZero,
            Meaning::LongInteger,
            Meaning::Exponent,
        ] {
            numbers += tallies[meaning as usize].count;
        }
        Self { tallies, limits, numbers, has_fractions: cells.evidence.has_fractions }
    }

    fn count(&self, meaning: Meaning) -> usize {
        self.tallies[meaning as usize].count
    }

    fn first(&self, meaning: Meaning, cells: &Cells) -> Option<Example> {
        let (row, code) = self.tallies[meaning as usize].first?;
        Some(Example { row, text: cells.text(code).to_owned() })
    }

    /// The kind of cell that makes this a column of labels, if any does.
    fn label_cause(&self) -> Option<Meaning> {
        let words = self.count(Meaning::Word);
        let is_lone_stray = words == 1 && self.numbers > 1;
        let has_codes = words > 0 && self.count(Meaning::Exponent) > 0 && !self.has_fractions;
        if (words * (CELLS_PER_STRAY - 1) > self.numbers && !is_lone_stray) || has_codes {
            Some(Meaning::Word)
        } else if self.count(Meaning::LeadingZero) > 0 {
            Some(Meaning::LeadingZero)
        } else if self.count(Meaning::LongInteger) > 0 && !self.has_fractions {
            Some(Meaning::LongInteger)
        } else {
            let has_only_these = self.numbers == 0 && self.count(Meaning::MissingOrLabel) > 0;
            has_only_these.then_some(Meaning::MissingOrLabel)
        }
    }

    pub fn suggests_numbers(&self) -> bool {
        // Limits alone, such as `<30` and `>30`, are the names of ranges.
        self.label_cause().is_none() && (self.limits.count == 0 || self.limits.count < self.numbers)
    }

    pub fn is_all_missing(&self) -> bool {
        self.numbers + self.count(Meaning::Word) + self.count(Meaning::MissingOrLabel) == 0
    }
}

/// A column that has been read to its end.
pub(crate) struct Surveyed {
    pub cells: Cells,
    pub census: Census,
    is_yes_no: bool,
}

impl Surveyed {
    pub fn new(cells: Cells) -> Self {
        Self { census: Census::take(&cells), is_yes_no: is_yes_no(&cells), cells }
    }

    fn holds_numbers(&self) -> bool {
        match self.cells.given_type {
            Some(kind) => kind == ColumnType::Number,
            None => self.census.suggests_numbers() && !self.is_yes_no,
        }
    }

    pub fn proves(&self, mark: Mark) -> bool {
        self.holds_numbers() && self.cells.evidence.has(mark)
    }

    pub fn writes_commas(&self) -> bool {
        self.holds_numbers() && self.cells.evidence.has_commas
    }

    pub fn into_column(
        self,
        convention: &Convention,
        rules: &CellRules,
        places: &Places,
        warnings: &mut Vec<Warning>,
    ) -> Result<Column> {
        if !self.holds_numbers() {
            warnings.extend(self.explain_labels(places)?);
            let given_type = self.cells.given_type;
            let mut column = labels::into_column(self.cells, rules)?;
            if matches!(given_type, None | Some(ColumnType::Date)) {
                warnings.extend(date_inference::recognise(&mut column, rules.date_order, places)?);
            }
            warnings.extend(anomalies::find(&column, places));
            return Ok(column);
        }
        warnings.extend(self.explain_strays(places)?);
        warnings.extend(self.explain_units(places));
        warnings.extend(self.explain_limits(places));
        let Self { cells, census, .. } = self;
        let doubtful = census.first(Meaning::Doubtful, &cells);
        let is_guess = doubtful.is_some() && convention.is_guess() && !cells.has_given_fractions;
        let has_wholes =
            census.count(Meaning::Doubtful) < census.numbers && !cells.has_given_fractions;
        let mark = convention.mark(&cells.name, &cells.evidence, doubtful, has_wholes, places)?;
        let decimal = convention.lasting_mark(&cells.evidence);
        let mut column = into_numbers(cells, rules, (mark, is_guess), places)?;
        column.notation.decimal = decimal;
        Ok(column)
    }

    /// Speaks up where a column of labels could be taken for one of numbers.
    fn explain_labels(&self, places: &Places) -> Result<Option<Warning>> {
        let cause = self
            .census
            .label_cause()
            .filter(|_| self.cells.given_type.is_none() && !self.is_yes_no);
        let Some(cause) = cause else { return Ok(None) };
        let Some(first) = self.census.first(cause, &self.cells) else { return Ok(None) };
        let (name, place) = (&self.cells.name, places.of(first.row));
        let count = self.census.count(cause);
        let (noun, is_surprising) = match cause {
            Meaning::Word => ("word", count < self.census.numbers),
            _ => ("code", count * CELLS_PER_STRAY <= self.census.numbers),
        };
        let found = format!(
            "Column {} has {} among its numbers, first {} at {place}",
            quote(name),
            plural(count, noun),
            quote(&first.text)
        );
        if self.cells.drops_spellings {
            let message = format!("{found}, and the numbers before were not kept as text.");
            let error = Error::new(Code::LateTypeChange, message).at(place).in_column(name);
            return Err(error
                .advising("types", "Say in `types` whether it is a number, a category or text."));
        }
        let message = format!("{found}, so it is read as labels.");
        let advice = "To read numbers, set `types`, and list any words in `missing`.";
        let warning = Warning::new(WarningCode::MixedColumn, message)
            .at(place)
            .in_column(name)
            .advising("types=number missing", advice);
        Ok(is_surprising.then(|| warning.counting(count)))
    }

    fn explain_strays(&self, places: &Places) -> Result<Option<Warning>> {
        let Some(first) = self.census.first(Meaning::Word, &self.cells) else { return Ok(None) };
        let (name, place, word) = (&self.cells.name, places.of(first.row), quote(&first.text));
        if self.cells.given_type.is_some() {
            let message =
                format!("Column {} must hold numbers, but has {word} at {place}.", quote(name));
            return Err(Error::new(Code::BadValue, message)
                .at(place)
                .in_column(name)
                .advising("missing", "Correct it, or list it in `missing`."));
        }
        let count = self.census.count(Meaning::Word);
        let message = format!(
            "Column {} has {} among its numbers, first {word} at {place}. Such cells are read as \
             missing.",
            quote(name),
            plural(count, "word")
        );
        let warning = Warning::new(WarningCode::StrayWords, message)
            .at(place)
            .in_column(name)
            .counting(count);
        Ok(Some(warning.advising("types=category", "If the column holds labels, set `types`.")))
    }

    fn explain_limits(&self, places: &Places) -> Option<Warning> {
        let Tally { count, first } = self.census.limits;
        let (name, (row, code)) = (&self.cells.name, first?);
        let place = places.of(row);
        let message = format!(
            "Column {} has {} among its numbers, first {} at {place}. Each is read as the number \
             at that limit.",
            quote(name),
            plural(count, "limit"),
            quote(self.cells.text(code))
        );
        Some(
            Warning::new(WarningCode::LimitValues, message)
                .at(place)
                .in_column(name)
                .counting(count),
        )
    }

    fn explain_units(&self, places: &Places) -> Option<Warning> {
        let other = self.cells.evidence.other_unit.as_ref()?;
        let (name, place) = (&self.cells.name, places.of(other.row));
        let message = format!(
            "Column {} changes its unit with {} at {place}. The amounts are not converted.",
            quote(name),
            quote(&other.text)
        );
        Some(Warning::new(WarningCode::MixedUnits, message).at(place).in_column(name))
    }
}

fn is_limit(cells: &Cells, code: usize) -> bool {
    matches!(cells.meanings[code], Meaning::Number | Meaning::Doubtful)
        && strip_limit(cells.text(code)).is_some()
}

/// Whether it has words such as `yes`, and besides them only 0 and 1.
fn is_yes_no(cells: &Cells) -> bool {
    let present =
        (0..cells.meanings.len()).filter(|&code| cells.meanings[code] != Meaning::Missing);
    let texts = present.map(|code| cells.text(code));
    let is_other =
        |cell: &Packed| matches!(cell.unpack(), Unpacked::Number(it) if it != 0.0 && it != 1.0);
    texts.clone().all(|text| read_truth(text).is_some())
        && texts.clone().any(|text| read_boolean(text).is_some())
        && cells.remainders.is_none()
        && !cells.packed.iter().any(is_other)
}

fn into_numbers(
    mut cells: Cells,
    rules: &CellRules,
    (mark, is_guess): (Mark, bool),
    places: &Places,
) -> Result<Column> {
    let value_of = |(code, meaning): (usize, &Meaning)| match meaning {
        Meaning::Missing | Meaning::MissingOrLabel | Meaning::Word => f64::NAN,
        _ => cells.value(code, mark).unwrap_or(f64::NAN),
    };
    let values: Vec<f64> = cells.meanings.iter().enumerate().map(value_of).collect();
    let mut by_code: Vec<f32> = values.iter().map(|&value| value as f32).collect();
    if let Some(code) = by_code.iter().position(|value| value.is_infinite()) {
        return Err(infinite_value(&cells, code, places));
    }
    cells.keep_digits(&values)?;
    let variants = Variants::keep(&cells, rules, is_guess, |code| {
        let is_in_doubt = is_guess && cells.meanings[code] == Meaning::Doubtful;
        is_limit(&cells, code)
            || (is_in_doubt && (values[code].fract() == 0.0 || cells.text(code).contains(',')))
    });
    let spellings = Spellings::keep(&cells, &mut by_code);
    let mut numbers = Packed::into_floats(cells.packed, &by_code);
    numbers.shrink_to_fit();
    let plain = Column::new(cells.name, ColumnType::Number, Values::Numbers(numbers));
    let mut column = Column { spellings, variants, remainders: cells.remainders, ..plain };
    column.measure_resolution();
    Ok(column)
}

fn infinite_value(cells: &Cells, code: usize, places: &Places) -> Error {
    let row = (cells.packed.iter())
        .position(|cell| matches!(cell.unpack(), Unpacked::Code(found) if found == code));
    let place = places.of(row.unwrap_or_default());
    let message = format!(
        "Column {} has {} at {place}, which is infinite or beyond ±3.4e38.",
        quote(&cells.name),
        quote(cells.text(code))
    );
    Error::new(Code::InfiniteValue, message)
        .at(place)
        .in_column(&cells.name)
        .advising("missing", "Correct it, or list it in `missing`.")
}
