//! Which century a column's two-digit years are in.

use std::collections::BTreeSet;

use crate::base::compact::CollectTree;
use crate::table::{Civil, DateOrder, DateText, USUAL_FIRST_YEAR};

/// Years that are no further apart than this belong together.
const MAX_GAP: i64 = 10;

/// A column of only two-digit years from here up is taken to be of the past.
const MIN_PAST_YEAR: i64 = 40;

/// The first of the hundred years that they stand for, if it is not the usual one, which would put
/// those born in 66 a century after those born in 71.
pub(crate) fn first_year(levels: &[String], moments: &[f64], order: DateOrder) -> Option<i64> {
    let year_of = |moment: f64| Civil::of(moment).year;
    let dated = || levels.iter().zip(moments).filter(|it| !it.1.is_nan());
    if !dated().any(|(_, &moment)| year_of(moment) >= 2000 + MIN_PAST_YEAR) {
        return None;
    }
    let is_short = |&(level, &moment): &(&String, &f64)| {
        DateText::read_from(level, USUAL_FIRST_YEAR - 400).and_then(|it| it.under(order))
            != Some(moment)
    };
    let years: BTreeSet<i64> =
        dated().filter(is_short).map(|it| year_of(*it.1) % 100).collect_tree();
    let pivot = USUAL_FIRST_YEAR % 100;
    let (before, after) = (*years.range(..pivot).next_back()?, years.range(pivot..).next());
    let are_past = *years.first()? >= MIN_PAST_YEAR;
    if !are_past && after.is_none_or(|after| after - before > MAX_GAP) {
        return None;
    }
    // The century turns in the middle of the widest gap, or with no gap, at 1930 as in Excel.
    let earlier =
        Vec::from_iter([-1].into_iter().chain(years.range(..pivot).copied()).chain(after.copied()));
    let widest = earlier.windows(2).rev().max_by_key(|pair| pair[1] - pair[0])?;
    Some(if widest[1] - widest[0] > 1 { 1901 + (widest[0] + widest[1]) / 2 } else { 1930 })
}
