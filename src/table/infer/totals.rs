//! Takes out the rows of a report that are called a total and do sum other rows.

use super::cells::{Cells, Meaning, Packed, Unpacked};
use super::number::Mark;
use crate::base::compact::SortShort;
use crate::base::error::{Place, Warning, WarningCode, plural, quote};
use crate::table::Places;

#[rustfmt::skip]
const WORDS: [&str; 25] = [
    "total", "totals", "subtotal", "subtotals", "sum", "all", "overall", "totale", "totaal",
    "totalt", "totaux", "ensemble", "summe", "summa", "suma", "gesamt", "insgesamt",
    "zwischensumme", "gesamtergebnis", "итого", "всего", "合計", "合计", "总计", "小計",
];
const MAX_LABEL_BYTES: usize = 80;
/// How far off a sum may be, and how far where rounding explains it.
const TOLERANCE: f64 = 2e-3;
const MAX_TOLERANCE: f64 = 0.015;
/// How many other totals a total may reach over, unless it reaches the table's end.
const MAX_REACH: usize = 64;

/// A row whose label says that it is a total.
struct Candidate {
    row: usize,
    /// The column and code of that label.
    label: (usize, usize),
    numbers: usize,
    /// How many of its numbers are sums of several rows, and how many repeat a single row.
    sums: usize,
    copies: usize,
    /// It is the first or last row, and sums all the others, whatever they are called.
    is_grand: bool,
}

pub(crate) fn remove(columns: &mut [Cells], places: &mut Places) -> Option<Warning> {
    // Machines that share out the columns could not agree on the rows.
    if columns.iter().any(|cells| cells.is_elsewhere) {
        return None;
    }
    let mut candidates = find_candidates(columns);
    if candidates.is_empty() {
        return None;
    }
    for cells in columns.iter() {
        check_sums(cells, &mut candidates);
    }
    // Means, rates and years stand beside the sums. Where "Total" is a name in many rows, a few
    // of them are sums by chance.
    let is_sum =
        |it: &Candidate| it.sums > 0 && (it.sums * 4 >= it.numbers || is_last(it, columns));
    let is_proved = |it: &Candidate| is_sum(it) || (it.copies > 0 && it.copies * 2 >= it.numbers);
    let mut tallies = vec![(0, 0, false); columns.len()];
    for it in &candidates {
        let (all, proved, has_sum) = &mut tallies[it.label.0];
        (*all, *proved) = (*all + 1, *proved + usize::from(is_proved(it)));
        *has_sum |= is_sum(it);
    }
    candidates.retain(|it| {
        let (all, proved, has_sum) = tallies[it.label.0];
        // "All" may be an answer beside "some", and then must be a sum wherever it stands.
        let is_plain = !columns[it.label.0].text(it.label.1).eq_ignore_ascii_case("all");
        let needed = if is_plain { all + usize::from(all > 2) } else { 2 * all };
        (it.is_grand && (is_plain || all == 1))
            || (is_proved(it) && has_sum && proved * 2 >= needed)
    });
    let Candidate { row, label: (column, code), .. } = *candidates.first()?;
    let (place, count) = (places.of(row), candidates.len());
    let message = format!(
        "Left out {} whose numbers are sums of other rows, first {} at {place}.",
        plural(count, "row"),
        quote(columns[column].text(code))
    );
    let warning =
        Warning::new(WarningCode::TotalRow, message).at(place).in_column(&columns[column].name);
    let rows: Vec<usize> = candidates.iter().map(|it| it.row).collect();
    *places = places.without(&rows);
    columns.iter_mut().for_each(|cells| remove_rows(cells, &rows));
    Some(warning.counting(count))
}

fn is_last(candidate: &Candidate, columns: &[Cells]) -> bool {
    candidate.row + 1 == columns[0].packed.len()
}

fn says_total(label: &str) -> bool {
    if label.len() > MAX_LABEL_BYTES {
        return false;
    }
    let is_total = |word: &str| match word.is_ascii() {
        true => WORDS.iter().any(|it| it.eq_ignore_ascii_case(word)),
        false => WORDS.contains(&word.to_lowercase().as_str()),
    };
    let mut words = label.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.next().is_some_and(is_total) || words.next_back().is_some_and(is_total)
}

/// In the order of their rows.
fn find_candidates(columns: &[Cells]) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    for (column, cells) in columns.iter().enumerate() {
        let is_total = |(code, meaning): (usize, &Meaning)| {
            *meaning == Meaning::Word && says_total(cells.text(code))
        };
        let by_code: Vec<bool> = cells.meanings.iter().enumerate().map(is_total).collect();
        if !by_code.contains(&true) {
            continue;
        }
        for (row, cell) in cells.packed.iter().enumerate() {
            if let Some(code) = code_of(*cell).filter(|&code| by_code[code]) {
                let label = (column, code);
                candidates.push(Candidate {
                    row,
                    label,
                    numbers: 0,
                    sums: 0,
                    copies: 0,
                    is_grand: false,
                });
            }
        }
    }
    candidates.sort_short_by_key(|it| it.row);
    candidates.dedup_by_key(|it| it.row);
    candidates
}

fn code_of(cell: Packed) -> Option<usize> {
    if let Unpacked::Code(code) = cell.unpack() { Some(code) } else { None }
}

/// Each cell's number, or NaN.
fn numbers(cells: &Cells) -> impl Iterator<Item = f64> {
    let mark = if cells.evidence.has(Mark::Comma) { Mark::Comma } else { Mark::Point };
    let value = |(code, meaning): (usize, &Meaning)| match meaning {
        Meaning::Number | Meaning::Doubtful => cells.value(code, mark).unwrap_or(f64::NAN),
        _ => f64::NAN,
    };
    let by_code: Vec<f64> = cells.meanings.iter().enumerate().map(value).collect();
    cells.packed.iter().map(move |cell| match cell.unpack() {
        Unpacked::Number(number) => number.into(),
        Unpacked::Code(code) => by_code[code],
        Unpacked::Missing => f64::NAN,
    })
}

/// The unit that the numbers were rounded to, such as 0.1.
fn last_place(cells: &Cells) -> f64 {
    let fits = |place: f64| {
        numbers(cells).all(|it| (it / place - (it / place).round()).abs() < 0.01 || it.is_nan())
    };
    [1.0, 0.1, 0.01].into_iter().find(|&it| fits(it)).unwrap_or(0.001)
}

/// A total sums the other rows from itself up or down to another total, or to the table's end.
fn check_sums(cells: &Cells, candidates: &mut [Candidate]) {
    // The sum and count of the ordinary numbers above the start, each candidate and the end.
    let (mut marks, mut running, mut values) = (vec![(0.0, 0)], (0.0, 0usize), Vec::new());
    for (row, value) in numbers(cells).enumerate() {
        if candidates.get(values.len()).is_some_and(|it| it.row == row) {
            marks.push(running);
            values.push(value);
        } else if value.is_finite() {
            running = (running.0 + value, running.1 + 1);
        }
    }
    marks.push(running);
    let (place, has_debits) = (last_place(cells), numbers(cells).any(|it| it < 0.0));
    let whole = running.0 + values.iter().filter(|value| value.is_finite()).sum::<f64>();
    for ((at, candidate), value) in (1usize..).zip(candidates).zip(values) {
        let is_at_end = candidate.row == 0 || candidate.row + 1 == cells.packed.len();
        if !value.is_finite() || (value == 0.0 && !(is_at_end && has_debits)) {
            continue;
        }
        // Published figures are rounded, each by itself.
        let slack = |rows: usize| {
            let rounding = if is_at_end { place * rows as f64 / 2.0 } else { 0.0 };
            rounding.clamp(TOLERANCE * value.abs(), MAX_TOLERANCE * value.abs()).max(place * 1e-3)
        };
        let near = at.saturating_sub(MAX_REACH)..marks.len().min(at + MAX_REACH);
        let rows_summed = |other: usize| {
            let (above, below) = (marks[at.min(other)], marks[at.max(other)]);
            let is_sum = (below.0 - above.0 - value).abs() <= slack(below.1 - above.1);
            is_sum.then_some(below.1 - above.1)
        };
        let rows = near.chain([0, marks.len() - 1]).filter_map(rows_summed).max();
        let is_half = (whole - 2.0 * value).abs() <= slack(running.1);
        candidate.is_grand |= is_at_end && is_half && running.1 > 1;
        candidate.numbers += 1;
        candidate.sums += usize::from(rows > Some(1));
        candidate.copies += usize::from(rows == Some(1));
    }
}

/// Also retires the texts that only those rows had, which would otherwise be levels.
fn remove_rows(cells: &mut Cells, rows: &[usize]) {
    cells.remainders.iter_mut().for_each(|remainders| remainders.remove(rows));
    let (mut row, mut rows) = (0, rows.iter().peekable());
    cells.packed.retain(|_| {
        row += 1;
        rows.next_if_eq(&&(row - 1)).is_none()
    });
    let mut meanings = vec![Meaning::Missing; cells.meanings.len()];
    for code in cells.packed.iter().copied().filter_map(code_of) {
        meanings[code] = cells.meanings[code];
    }
    cells.meanings = meanings;
}

impl Places {
    /// The places once these rows, which are in order, are gone.
    fn without(&self, rows: &[usize]) -> Self {
        let starts = self.jumps.iter().map(|&(row, _)| row).chain(rows.iter().map(|row| row + 1));
        let mut starts: Vec<usize> = starts.filter(|it| rows.binary_search(it).is_err()).collect();
        starts.sort_short_by(Ord::cmp);
        let mut places = Self::default();
        for row in starts {
            if let Place::Line(line) = self.of(row) {
                places.record(row - rows.partition_point(|&gone| gone < row), line);
            }
        }
        places
    }
}
