//! Turns a column's cells into sorted levels and their codes.

use std::collections::BTreeSet;

use super::cells::{Cells, Meaning, Packed};
use super::folding::{Counted, fold};
use super::words::are_region_codes;
use crate::base::compact::CollectTree;
use crate::base::error::{Code, Error, Result, quote};
use crate::table::column::dictionary::Dictionary;
use crate::table::read::options::CellRules;
use crate::table::{Column, ColumnType, MISSING_CODE, Values, Variants};

pub(crate) fn into_column(mut cells: Cells, rules: &CellRules) -> Result<Column> {
    cells.spell_numbers()?;
    keep_namibia(&mut cells, rules);
    let counts = cells.counts();
    let present: Vec<usize> =
        (0..counts.len()).filter(|&code| cells.meanings[code] != Meaning::Missing).collect();
    // A number and its text have a code each, and are one spelling.
    let (mut distinct, mut spellings) = (Dictionary::default(), Vec::<Counted>::new());
    let mut by_code = vec![MISSING_CODE; counts.len()];
    for &code in &present {
        let at = distinct.intern(cells.text(code));
        spellings.resize(distinct.len(), (cells.text(code), 0));
        spellings[at].1 += counts[code];
        by_code[code] = at as u32;
    }
    let filled = spellings.iter().map(|it| it.1).sum();
    let kind = cells.given_type.unwrap_or_else(|| detect_kind(spellings.len(), filled));

    let (mut labels, mut is_case_sensitive) = (distinct, false);
    if kind == ColumnType::Category {
        let shown;
        (shown, is_case_sensitive) = fold(&spellings);
        labels = Dictionary::default();
        let merged: Vec<u32> = shown.into_iter().map(|it| labels.intern(it) as u32).collect();
        present.iter().for_each(|&code| by_code[code] = merged[by_code[code] as usize]);
    }
    drop(spellings);
    if kind == ColumnType::Category && labels.len() > Column::MAX_LEVELS {
        let message = format!(
            "Column {} has {} distinct labels, and a category can have {}.",
            quote(&cells.name),
            labels.len(),
            Column::MAX_LEVELS
        );
        return Err(Error::new(Code::TooLarge, message)
            .in_column(&cells.name)
            .advising("types=text", "Make it text in `types`."));
    }
    let variants = Variants::keep(&cells, rules, false, |code| {
        by_code[code] != MISSING_CODE && labels.text(by_code[code] as usize) != cells.text(code)
    });
    let Cells { name, packed, dictionary, .. } = cells;
    drop(dictionary);
    let levels = sort_levels(&labels, &mut by_code);
    let mut codes = Packed::into_levels(packed, &by_code);
    codes.shrink_to_fit();
    let mut column =
        Column { variants, ..Column::new(name, kind, Values::Labels { codes, levels }) };
    column.notation.is_case_sensitive = is_case_sensitive;
    Ok(column)
}

pub(crate) fn detect_kind(levels: usize, present: usize) -> ColumnType {
    let hardly_repeats =
        present >= Column::MIN_TEXT_CELLS && levels as u64 * 10 > present as u64 * 9;
    if levels > Column::MAX_LEVELS || hardly_repeats {
        ColumnType::Text
    } else {
        ColumnType::Category
    }
}

/// Among the codes of countries or continents, `NA` is one more.
fn keep_namibia(cells: &mut Cells, rules: &CellRules) {
    let codes = || 0..cells.meanings.len();
    let Some(na) = codes().find(|&code| cells.text(code) == "NA") else { return };
    let others = codes().filter(|&code| cells.meanings[code] != Meaning::Missing);
    let others: BTreeSet<&str> = others.map(|code| cells.text(code)).take(300).collect_tree();
    if rules.keeps_usual_words && are_region_codes(&others) {
        cells.meanings[na] = Meaning::Word;
    }
}

/// Sorts the labels, and renumbers `codes` to match.
pub(crate) fn sort_levels(labels: &Dictionary, codes: &mut [u32]) -> Vec<String> {
    let mut order: Vec<usize> = (0..labels.len()).collect();
    order.sort_unstable_by_key(|&code| labels.text(code));
    let mut ranks = vec![0; order.len()];
    for (rank, &code) in order.iter().enumerate() {
        ranks[code] = rank as u32;
    }
    for code in codes.iter_mut().filter(|code| **code != MISSING_CODE) {
        *code = ranks[*code as usize];
    }
    order.into_iter().map(|code| labels.text(code).to_owned()).collect()
}
