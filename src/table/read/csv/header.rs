//! Whether a row names the columns, and whether the rows below it add to the names.

use super::sample::Row;
use super::text::{as_year, is_name, is_number, is_word};
use crate::base::compact::SortShort;
use crate::base::error::{Code, Error, Place, Result, quote};
use crate::table::is_missing_word;

/// With fewer rows, labels need not recur.
const MIN_ROWS_TO_RECUR: usize = 8;

pub(crate) fn cells_at(column: usize, rows: &[Row]) -> impl Iterator<Item = &str> {
    rows.iter().filter_map(move |row| row.cells.get(column)).map(String::as_str)
}

fn has_numbers(column: usize, rows: &[Row]) -> bool {
    let count = |is_kind: fn(&str) -> bool| cells_at(column, rows).filter(|it| is_kind(it)).count();
    count(is_number) > count(is_word)
}

/// A word above numbers is the surest sign of a header.
fn has_word_above_numbers(row: &Row, below: &[Row]) -> bool {
    row.cells.iter().enumerate().any(|(column, cell)| is_word(cell) && has_numbers(column, below))
}

/// The row's only numbers are years in order, and those below them are of another kind.
fn has_years_as_names(row: &Row, below: &[Row]) -> bool {
    let numbers = row.cells.iter().enumerate().filter(|(_, cell)| is_number(cell));
    let years = numbers.map(|(column, cell)| Some((column, as_year(cell)?)));
    let Some(years) = years.collect::<Option<Vec<_>>>() else { return false };
    let steps: Vec<i32> = years.windows(2).map(|pair| pair[1].1 - pair[0].1).collect();
    let cells = || years.iter().flat_map(|&(column, _)| cells_at(column, below));
    let is_rising = |row: &Row| {
        let year = |&(column, _): &(usize, i32)| as_year(row.cells.get(column)?);
        years.iter().map(year).is_sorted_by(|one, next| one.is_some() && one < next)
    };
    match steps[..] {
        [] => cells().any(is_number) && cells().all(|cell| cell.parse::<i64>().is_err()),
        [1, 1, ..] => !below.iter().all(is_rising),
        _ => {
            let is_ordered = steps.iter().all(|&it| it >= 0) || steps.iter().all(|&it| it <= 0);
            let repeats = years[1..].iter().any(|it| it.1 == years[0].1) && years.len() > 3;
            (is_ordered || repeats) && cells().filter_map(as_year).count() * 4 < cells().count()
        }
    }
}

pub(crate) fn is_clear_header(row: &Row, below: &[Row]) -> bool {
    row.cells.iter().all(|cell| is_name(cell))
        && (has_word_above_numbers(row, below) || has_years_as_names(row, below))
}

pub(crate) fn is_header(first: &Row, below: &[Row]) -> Result<bool> {
    if has_word_above_numbers(first, below) || has_years_as_names(first, below) {
        return Ok(true);
    }
    let others = || below.iter().filter(|row| row.cells != first.cells);
    let recurs =
        |(column, cell): (usize, &String)| others().any(|row| row.cells.get(column) == Some(cell));
    let words = || first.cells.iter().enumerate().filter(|(_, cell)| is_word(cell));
    let numbers = || first.cells.iter().filter(|cell| is_number(cell));
    let Some(number) = numbers().next() else {
        // A lone word can recur by chance. With no words, the row is all missing.
        let is_like_data = words().count() != 1 && words().all(recurs);
        return if is_like_data { Err(header_in_doubt(first, &first.cells[0])) } else { Ok(true) };
    };
    // pandas names columns 0, 1, 2 when it has nothing better.
    let counts_from_zero = numbers().count() > 2
        && numbers().enumerate().all(|(index, cell)| *cell == index.to_string());
    if !counts_from_zero && (words().next().is_none() || words().any(recurs)) {
        return Ok(false);
    }
    // A number above words is a name, and so are its neighbours.
    let is_above_words = |(column, cell): (usize, &String)| {
        is_number(cell)
            && cells_at(column, below).all(|it| !is_number(it))
            && cells_at(column, below).any(is_word)
    };
    if first.cells.iter().enumerate().any(is_above_words) {
        return Ok(true);
    }
    Err(header_in_doubt(first, number))
}

/// A row with no number that is plainly not like the rows below: units, or a survey's questions.
pub(crate) fn is_units(row: &Row, below: &[Row]) -> bool {
    let cells = || row.cells.iter().enumerate().filter(|(_, cell)| !is_missing_word(cell));
    let recurs = |column, cell: &str| cells_at(column, below).any(|it| it == cell);
    if below.len() < 3 || cells().any(|(column, cell)| is_number(cell) || recurs(column, cell)) {
        return false;
    }
    let is_above_numbers = |&(column, _): &(usize, &String)| has_numbers(column, below);
    let is_above_choices = |&(column, _): &(usize, &String)| {
        let is_chosen_twice = |cell| cells_at(column, below).filter(|&it| it == cell).count() > 1;
        below.len() >= MIN_ROWS_TO_RECUR && cells_at(column, below).all(is_chosen_twice)
    };
    let is_bracketed = |(_, cell): (usize, &String)| cell.starts_with(['(', '[']);
    // A dash is the unit of a pure number.
    if row.filled < row.cells.len() && cells().all(|(_, cell)| cell == "-") {
        return cells().filter(is_above_numbers).count() > 1;
    }
    if !has_word_above_numbers(row, below) {
        return lacks_a_number(row, below) && cells().filter(is_above_choices).count() > 1;
    }
    cells().filter(is_above_numbers).count() > 1 || cells().all(is_bracketed)
}

/// Whether the row is empty in a column that otherwise always has a number.
fn lacks_a_number(row: &Row, below: &[Row]) -> bool {
    let is_hole = |(column, cell): (usize, &String)| {
        cell.is_empty() && !below.is_empty() && cells_at(column, below).all(is_number)
    };
    row.cells.iter().enumerate().any(is_hole)
}

fn has_repeats(row: &Row) -> bool {
    let mut names: Vec<&String> = row.cells.iter().filter(|cell| !cell.is_empty()).collect();
    names.sort_short_by(Ord::cmp);
    names.windows(2).any(|pair| pair[0] == pair[1])
}

/// Whether `top` names groups of columns, and `second` the columns in them.
pub(crate) fn is_split_header(top: &Row, second: &Row, below: &[Row]) -> bool {
    if top.cells.len() > second.cells.len()
        || !top.cells.iter().chain(&second.cells).all(|cell| is_name(cell))
    {
        return false;
    }
    let has_spans = (0..second.cells.len())
        .skip_while(|&column| top.cell(column).is_empty())
        .any(|column| top.cell(column).is_empty() && !second.cell(column).is_empty());
    let has_gaps = (0..top.cells.len())
        .any(|column| !top.cell(column).is_empty() && second.cell(column).is_empty());
    let is_like_title = top.filled * 2 <= second.filled && !has_gaps && !has_repeats(second);
    let is_names = is_clear_header(second, below)
        || (has_spans && second.filled > 1 && lacks_a_number(second, below));
    top.filled > 1 && (has_spans || has_repeats(top)) && !is_like_title && is_names
}

/// A group's name reaches to the right, as far as the next one or a column with no name.
pub(crate) fn join(top: &Row, second: &Row) -> Vec<String> {
    let mut group = "";
    let name = |(column, own): (usize, &String)| {
        if !top.cell(column).is_empty() || own.is_empty() {
            group = top.cell(column);
        }
        let name =
            if group == own { own.clone() } else { format!("{group} {own}").trim().to_owned() };
        if own.is_empty() || group == own {
            group = "";
        }
        name
    };
    second.cells.iter().enumerate().map(name).collect()
}

/// pandas writes the names of an index on a row of their own, below two rows that name none.
pub(crate) fn names_only_the_rest(row: &Row, names: &[String]) -> bool {
    let is_rest = |(cell, name): (&String, &String)| cell.is_empty() != name.is_empty();
    row.cells.iter().zip(names).all(is_rest) && row.cells.iter().all(|cell| !is_number(cell))
}

/// R writes no name above its row names. Cells with a stray delimiter must not pass for them.
pub(crate) fn has_row_names(header: &Row, below: &[Row]) -> bool {
    let width = header.cells.len() + 1;
    let is_row_name = |(index, row): (usize, &Row)| {
        let name = &row.cells[0];
        let is_set_off = is_word(name) || *name == (index + 1).to_string();
        row.cells.len() == width
            && below[..index].iter().all(|earlier| earlier.cells[0] != *name)
            && (row.opens_with_quote || (is_set_off && width > 2 && !row.has_padding))
    };
    header.filled == header.cells.len()
        && header.cells.iter().all(|cell| is_name(cell))
        && below.iter().enumerate().all(is_row_name)
        && cells_at(width - 1, below).any(|cell| !cell.is_empty())
        && below.first().is_some_and(|first| !is_clear_header(first, &below[1..]))
}

fn header_in_doubt(first: &Row, cell: &str) -> Error {
    let line = first.start.line;
    let message = format!("Line {line} may hold column names or data, such as {}.", quote(cell));
    Error::new(Code::AmbiguousInput, message)
        .at(Place::Line(line))
        .advising("header", "Set `header` to true or false.")
}
