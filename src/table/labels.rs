//! Turns a column's cells into sorted levels and their codes.

use std::fmt::Write;

use super::cells::{Cells, Meaning, Unpacked};
use super::dictionary::Dictionary;
use super::{Column, ColumnType, MISSING_CODE, Values, read_boolean};
use crate::error::{Code, Error, Result, quote};

pub(super) fn into_column(mut cells: Cells) -> Result<Column> {
    let packed = std::mem::take(&mut cells.packed);
    let folds_case = has_booleans_in_several_cases(&cells);
    let mut labels = Dictionary::default();
    let by_code: Vec<u32> = (cells.meanings.iter().enumerate())
        .map(|(code, &meaning)| match cells.text(code) {
            _ if meaning == Meaning::Missing => MISSING_CODE,
            text if folds_case && read_boolean(text).is_some() => {
                labels.intern(&text.to_ascii_lowercase()) as u32
            }
            text => labels.intern(text) as u32,
        })
        .collect();
    let Cells { name, given_type, dictionary, .. } = cells;
    drop(dictionary);

    let mut spelling = String::new();
    let mut codes: Vec<u32> = (packed.into_iter())
        .map(|cell| match cell.unpack() {
            Unpacked::Code(code) => by_code[code],
            Unpacked::Missing => MISSING_CODE,
            Unpacked::Number(number) => {
                spelling.clear();
                write!(spelling, "{number}").expect("a string takes any text");
                labels.intern(&spelling) as u32
            }
        })
        .collect();
    codes.shrink_to_fit();

    let present = codes.iter().filter(|&&code| code != MISSING_CODE).count();
    let kind = given_type.unwrap_or_else(|| detect_kind(labels.len(), present));
    if kind == ColumnType::Category && labels.len() > Column::MAX_LEVELS {
        let message = format!(
            "Column {} has {} distinct labels, and a category can have {}. Make it text in `types`.",
            quote(&name),
            labels.len(),
            Column::MAX_LEVELS
        );
        return Err(Error::new(Code::TooLarge, message).in_column(&name));
    }
    let levels = sort_levels(&labels, &mut codes);
    Ok(Column::new(name, kind, Values::Labels { codes, levels }))
}

pub(super) fn detect_kind(levels: usize, present: usize) -> ColumnType {
    let hardly_repeats =
        present >= Column::MIN_TEXT_CELLS && levels as u64 * 10 > present as u64 * 9;
    if levels > Column::MAX_LEVELS || hardly_repeats {
        ColumnType::Text
    } else {
        ColumnType::Category
    }
}

/// If so, all of them go to lower case, which keeps `no` before `yes` in the order of classes.
fn has_booleans_in_several_cases(cells: &Cells) -> bool {
    let texts = (0..cells.meanings.len()).map(|code| cells.text(code));
    let booleans: Vec<&str> = texts.filter(|text| read_boolean(text).is_some()).collect();
    (booleans.iter().enumerate())
        .any(|(at, one)| booleans[..at].iter().any(|other| one.eq_ignore_ascii_case(other)))
}

/// Sorts the labels, and renumbers `codes` to match.
pub(super) fn sort_levels(labels: &Dictionary, codes: &mut [u32]) -> Vec<String> {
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
