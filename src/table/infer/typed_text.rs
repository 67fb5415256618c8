//! A column that its file calls text. It becomes numbers only if that loses nothing, which only
//! all of its cells can show, so they wait here.

use super::cells::Cells;
use super::labels::detect_kind;
use super::number::{Mark, Spelling};
use super::words::trim;
use crate::base::compact::SortShort;
use crate::base::error::{Result, Warning, WarningCode, quote};
use crate::table::column::dictionary::Dictionary;
use crate::table::read::options::CellRules;
use crate::table::{Cell, Places};

/// With more distinct texts than this, those so far decide.
const MAX_WAITING_TEXTS: usize = 1 << 20;
const MAX_WAITING_BYTES: usize = 1 << 26;
const MAX_VERSIONS: usize = 50;

#[derive(Default)]
pub(crate) struct TypedText {
    is_waiting: bool,
    texts: Dictionary,
    codes: Vec<u32>,
    /// The row of a cell that kept a column of mostly numbers as labels, and what it showed.
    loss: Option<(usize, String)>,
}

impl TypedText {
    pub fn new(is_waiting: bool) -> Self {
        Self { is_waiting, ..Self::default() }
    }

    pub fn is_waiting(&self) -> bool {
        self.is_waiting
    }

    pub fn waiting_cells(&self) -> usize {
        self.codes.len()
    }

    /// False if the cell is to go to its column, which then has all the earlier ones.
    #[inline]
    pub fn holds(&mut self, cell: Cell, cells: &mut Cells, rules: &CellRules) -> Result<bool> {
        let text = match cell {
            _ if !self.is_waiting => return Ok(false),
            Cell::Text(text) => trim(text),
            // A column with real numbers is not text.
            Cell::Number(value) if !value.is_nan() => {
                return self.release(cells, rules).map(|()| false);
            }
            _ => "",
        };
        self.codes.push(self.texts.intern(text) as u32);
        if self.texts.len() > MAX_WAITING_TEXTS || self.texts.bytes() > MAX_WAITING_BYTES {
            self.settle(cells, rules)?;
        }
        Ok(true)
    }

    pub fn finish(
        &mut self,
        cells: &mut Cells,
        rules: &CellRules,
        places: &Places,
    ) -> Result<Option<Warning>> {
        if self.is_waiting {
            self.settle(cells, rules)?;
        }
        Ok(self.loss.take().map(|(row, loss)| {
            let (name, place) = (&cells.name, places.of(row));
            let message = format!(
                "Column {} is text that looks like numbers, but has {loss} at {place}, so it stays \
                 labels.",
                quote(name)
            );
            let advice = "To read numbers, set `types`, and list any words in `missing`.";
            Warning::new(WarningCode::MixedColumn, message)
                .at(place)
                .in_column(name)
                .advising("types=number missing", advice)
        }))
    }

    fn settle(&mut self, cells: &mut Cells, rules: &CellRules) -> Result<()> {
        let mut counts = vec![0; self.texts.len()];
        self.codes.iter().for_each(|&code| counts[code as usize] += 1);
        let (mut numbers, mut words, mut first_word) = (Vec::new(), 0, None);
        for (code, count) in counts.iter().enumerate() {
            let text = self.texts.text(code);
            if text.is_empty() || rules.is_missing(text) || rules.is_missing_among_numbers(text) {
                continue;
            }
            let is_finite = |it: &Spelling| it.certain_value().is_none_or(|it| it.abs() < 1e38);
            match Spelling::read(text, rules.decimal).filter(is_finite) {
                Some(number) => numbers.push((number, code)),
                None => (words, first_word) = (words + count, first_word.or(Some(code))),
            }
        }
        let count: usize = numbers.iter().map(|&(_, code)| counts[code]).sum();
        let has_codes = numbers.iter().any(|(number, _)| number.is_code());
        let show = |code| quote(self.texts.text(code));
        let loss = first_word.map(|code| (code, show(code))).or_else(|| {
            let texts = || numbers.iter().map(|&(_, code)| (self.texts.text(code), code));
            if let Some((_, code)) = texts().find(|it| is_code_like(it.0)) {
                return Some((code, show(code)));
            }
            let (one, other) = find_clash(&numbers).or_else(|| find_versions(texts()))?;
            Some((other, format!("both {} and {}", show(one), show(other))))
        });
        if count > words && (loss.is_some() || has_codes) {
            cells.given_type = Some(detect_kind(self.texts.len(), count + words));
            self.loss = loss.filter(|_| !has_codes).and_then(|(code, loss)| {
                Some((self.codes.iter().position(|&it| it as usize == code)?, loss))
            });
        }
        // The order of the cells must not make their column forget spellings.
        if cells.given_type.is_some() || words > 0 {
            *cells = Cells::new(std::mem::take(&mut cells.name), cells.given_type, usize::MAX);
        }
        self.release(cells, rules)
    }

    fn release(&mut self, cells: &mut Cells, rules: &CellRules) -> Result<()> {
        self.is_waiting = false;
        let (texts, codes) = (std::mem::take(&mut self.texts), std::mem::take(&mut self.codes));
        codes.into_iter().try_for_each(|code| cells.push_text(texts.text(code as usize), rules))
    }
}

/// A telephone number such as `+4420794601`, or a product code such as `12E4`.
fn is_code_like(text: &str) -> bool {
    let are_digits = |text: &str| text.bytes().all(|it| it.is_ascii_digit());
    text.strip_prefix('+').is_some_and(|rest| rest.len() > 6 && are_digits(rest))
        || text.split_once('E').is_some_and(|(a, b)| a.len() > 1 && are_digits(a) && are_digits(b))
}

/// Among a few texts, such as `3.9` and `3.10`. Amounts have either no closing zeros, or all as many places.
fn find_versions<'a>(
    texts: impl ExactSizeIterator<Item = (&'a str, usize)> + Clone,
) -> Option<(usize, usize)> {
    let places = |text: &str| text.split_once('.').map_or(0, |it| it.1.len());
    let (long, padded) = texts.clone().find(|it| places(it.0) > 1 && it.0.ends_with('0'))?;
    let (_, short) = texts.clone().find(|it| (1..places(long)).contains(&places(it.0)))?;
    (texts.len() <= MAX_VERSIONS).then_some((short, padded))
}

/// The codes of two texts that are the same number, or that need different decimal marks.
fn find_clash(numbers: &[(Spelling, usize)]) -> Option<(usize, usize)> {
    let proof = |mark| numbers.iter().find(|(it, _)| it.proves() == Some(mark)).map(|it| it.1);
    let mark = match (proof(Mark::Point), proof(Mark::Comma)) {
        (Some(point), Some(comma)) => return Some((point.min(comma), point.max(comma))),
        (_, Some(_)) => Mark::Comma,
        _ => Mark::Point,
    };
    let key = |&(it, code): &(Spelling, usize)| Some(((it.value(mark)? + 0.0).to_bits(), code));
    let mut values: Vec<(u64, usize)> = numbers.iter().filter_map(key).collect();
    values.sort_short_by(Ord::cmp);
    let clashes = values.windows(2).filter(|pair| pair[0].0 == pair[1].0);
    clashes.map(|pair| (pair[0].1, pair[1].1)).min()
}
