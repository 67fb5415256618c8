//! Deciding that a column of labels holds dates, and in which order. That is never a guess.

use serde::{Deserialize, Serialize};

use super::century;
use super::types::CELLS_PER_STRAY;
use crate::base::error::{Code, Error, Result, Warning, WarningCode, plural, quote};
use crate::table::{
    Column, ColumnType, DateOrder, DateText, MISSING_CODE, Places, Values, is_missing_number,
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Dates {
    /// For each level, milliseconds since 1970, or NaN if it is no date.
    pub moments: Vec<f64>,
    /// The order that the cells needed, if they needed one.
    pub order: Option<DateOrder>,
}

impl PartialEq for Dates {
    fn eq(&self, other: &Self) -> bool {
        let bits = |moment: &f64| moment.to_bits();
        self.order == other.order
            && self.moments.iter().map(bits).eq(other.moments.iter().map(bits))
    }
}

/// Makes the column one of dates if its cells are, or insists on it if its type says so already.
pub(crate) fn recognise(
    column: &mut Column,
    given: Option<DateOrder>,
    places: &Places,
) -> Result<Option<Warning>> {
    let Values::Labels { codes, levels } = &column.values else { return Ok(None) };
    let is_demanded = column.kind == ColumnType::Date;
    let cells = count_levels(codes, levels.len());
    let present: usize = cells.iter().sum();

    let (mut texts, mut strays) = (Vec::new(), 0);
    for (level, cells) in levels.iter().zip(cells) {
        // Eight digits are a date only where the user says so.
        let text = DateText::read(level).filter(|_| is_demanded || level.parse::<u32>().is_err());
        strays += if text.is_none() && !is_missing_number(level) { cells } else { 0 };
        if strays > (present / CELLS_PER_STRAY).max(usize::from(present > 2)) && !is_demanded {
            return Ok(None);
        }
        texts.push(text);
    }
    if texts.iter().all(Option::is_none) && !is_demanded {
        return Ok(None);
    }

    let name = quote(&column.name);
    // The first cell whose level passes a test, as a message shows it.
    let first = |test: &dyn Fn(usize) -> bool| {
        // Most tests fail on every level, and then the rows need no look.
        (0..levels.len()).find(|&level| test(level))?;
        let row = codes.iter().position(|&code| code != MISSING_CODE && test(code as usize))?;
        let place = places.of(row);
        Some((format!("{} at {place}", quote(&levels[codes[row] as usize])), place))
    };
    let first_date =
        |test: &dyn Fn(DateText) -> bool| first(&|level| texts[level].is_some_and(test));
    let refuse = |code, place, finding: String, options, advice: &str| {
        Err(Error::new(code, finding).at(place).in_column(&column.name).advising(options, advice))
    };

    let stray = (strays > 0)
        .then(|| first(&|level| texts[level].is_none() && !is_missing_number(&levels[level])))
        .flatten();
    if let Some((cell, place)) = stray.as_ref().filter(|_| is_demanded) {
        let message = format!("Column {name} must hold dates, but has {cell}.");
        return refuse(
            Code::BadValue,
            *place,
            message,
            "missing",
            "Correct it, or list it in `missing`.",
        );
    }
    let fits = |&order: &DateOrder| texts.iter().flatten().all(|text| text.under(order).is_some());
    let orders: Vec<DateOrder> = DateOrder::ALL
        .into_iter()
        .filter(|&order| given.is_none_or(|it| it == order))
        .filter(fits)
        .collect();
    let misfit = |order| first_date(&|text| text.under(order).is_none());
    let Some(&order) = orders.first() else {
        let (cell, place) =
            misfit(given.unwrap_or(DateOrder::Dmy)).expect("a cell rules the order out");
        let (finding, options, advice) = match misfit(DateOrder::Mdy).filter(|_| given.is_none()) {
            Some((other, _)) => (
                format!("Column {name} mixes orders of day and month: it has {cell} and {other}."),
                "types=category",
                "Write its dates one way, or set `types` to read it as labels.",
            ),
            None => (
                format!("Column {name} has {cell}, which is no date in the given order."),
                "dateOrder",
                "Set `dateOrder` to another.",
            ),
        };
        return refuse(Code::BadValue, place, finding, options, advice);
    };
    let is_doubtful =
        |text: DateText| orders.iter().any(|&other| text.under(other) != text.under(order));
    if let Some((cell, place)) = (orders.len() > 1).then(|| first_date(&is_doubtful)).flatten() {
        let choices: Vec<String> = orders.iter().map(|order| format!("'{order}'")).collect();
        let message = format!(
            "Column {name} has dates such as {cell}, and none shows which part is the day."
        );
        let advice = format!(
            "Set `dateOrder` to {}, or `types` to read it as labels.",
            choices.join(" or ")
        );
        return refuse(Code::AmbiguousInput, place, message, "dateOrder types=category", &advice);
    }

    let warning = stray.map(|(cell, place)| {
        let message = format!(
            "Column {name} has {} among its dates, first {cell}. Such cells are read as missing.",
            plural(strays, "other text")
        );
        Warning::new(WarningCode::StrayWords, message)
            .at(place)
            .in_column(&column.name)
            .counting(strays)
    });
    let is_settled =
        orders.len() == 1 && texts.iter().flatten().any(|text| text.depends_on_order());
    let moments = texts.iter().map(|text| text.and_then(|it| it.under(order)).unwrap_or(f64::NAN));
    let mut moments: Vec<f64> = moments.collect();
    column.notation.first_year = century::first_year(levels, &moments, order).map(|it| it as i16);
    if let Some(first_year) = column.notation.first_year {
        for (moment, level) in moments.iter_mut().zip(levels).filter(|it| !it.0.is_nan()) {
            *moment = DateText::read_from(level, first_year.into())
                .and_then(|it| it.under(order))
                .unwrap_or(*moment);
        }
    }
    column.dates = Some(Dates { moments, order: is_settled.then_some(order) });
    column.kind = ColumnType::Date;
    Ok(warning)
}

#[inline(never)]
fn count_levels(codes: &[u32], levels: usize) -> Vec<usize> {
    let mut cells = vec![0; levels];
    codes.iter().filter(|&&code| code != MISSING_CODE).for_each(|&code| cells[code as usize] += 1);
    cells
}
