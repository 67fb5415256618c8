//! Labels that are probably slips. They may be meant, so they are pointed out and left as they are.

use super::number::narrow;
use crate::base::error::{Warning, WarningCode, quote};
use crate::table::column::dictionary::Dictionary;
use crate::table::{Column, ColumnType, Places, Values};

/// In shorter codes, such as `a` and `A`, case often carries meaning.
const MIN_WORD_BYTES: usize = 3;

pub(crate) fn find(column: &Column, places: &Places) -> Vec<Warning> {
    let Values::Labels { codes, levels } = &column.values else { return Vec::new() };
    let name = quote(&column.name);
    let first_row = |level: usize| codes.iter().position(|&code| code as usize == level);
    let mut warnings = Vec::new();

    if column.kind == ColumnType::Category
        && let Some((one, other)) = similar_levels(levels)
        && let Some(row) = first_row(one).max(first_row(other))
    {
        let (one, other, place) = (quote(&levels[one]), quote(&levels[other]), places.of(row));
        let message = format!(
            "Column {name} has both {one} and {other} (from {place}), which count as different \
             labels. Spell them alike if they are one."
        );
        warnings.push(
            Warning::new(WarningCode::SimilarLabels, message).at(place).in_column(&column.name),
        );
    }

    if let [_, .., last] = codes[..]
        && let Some(label) = levels.get(last as usize)
        && ["total", "totals", "grand total", "sum"].contains(&simplify(label).as_str())
        && first_row(last as usize) == Some(codes.len() - 1)
    {
        let (label, place) = (quote(label), places.of(codes.len() - 1));
        let message = format!(
            "The last row, at {place}, has {label} in column {name}. It is read as data; remove \
             it if it sums up the others."
        );
        warnings
            .push(Warning::new(WarningCode::TotalRow, message).at(place).in_column(&column.name));
    }
    warnings
}

fn simplify(label: &str) -> String {
    label.trim_end_matches(['.', ':']).chars().map(narrow).flat_map(char::to_lowercase).collect()
}

/// The first two levels that differ only in a final stop, or in case where that seems to matter.
fn similar_levels(levels: &[String]) -> Option<(usize, usize)> {
    let mut simplified = Dictionary::default();
    let mut first_levels = Vec::new();
    for (level, label) in levels.iter().enumerate() {
        if label.len() >= MIN_WORD_BYTES {
            match first_levels.get(simplified.intern(&simplify(label))) {
                Some(&earlier) => return Some((earlier, level)),
                None => first_levels.push(level),
            }
        }
    }
    None
}
