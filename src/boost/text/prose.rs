//! Which columns look like prose, and whose rare labels may therefore be personal.

use super::corpus::{MIN_ROWS, labels_of, level_counts};
use crate::boost::dataset::KeptLabels;
use crate::boost::problem::Problem;
use crate::boost::validation::{Survey, suggests_key};
use crate::model::features::terms::{digits_in, is_address, is_unspaced};
use crate::table::{Column, ColumnType};

/// With fewer labels, each can be learned by itself, and too few are left to try the words on.
const MIN_LABELS: usize = 20;

const SAMPLE_LABELS: usize = 500;

/// Of a column's labels.
const MIN_SHARE: f64 = 0.3;

/// Gives the places among the survey's profiles of the columns whose words are worth trying.
pub fn find_prose(problem: &Problem, survey: &mut Survey) -> Vec<usize> {
    let (options, mut found) = (&problem.options, Vec::new());
    for (at, profile) in survey.profiles.iter().enumerate() {
        let place = survey.columns.binary_search_by_key(&profile.position, |it| it.position);
        let category = place.ok().map(|at| &mut survey.columns[at]);
        let is_labels = matches!(profile.kind, ColumnType::Text | ColumnType::Category);
        // With a number of rounds, a category is what it is in XGBoost.
        let is_plain = category.is_some()
            && (options.params.rounds.is_some() || profile.tally.levels < MIN_LABELS);
        if !is_labels
            || is_plain
            || options.from.is_some()
            || !problem.may_learn_from(&profile.name)
        {
            continue;
        }
        let (column, is_kept) =
            (problem.input.whole_column(profile.position), options.keeps(&profile.name));
        let [has_words, has_phrases, has_addresses] =
            shape(&column).map(|share| share >= MIN_SHARE);
        let is_prose = if category.is_some() { has_phrases } else { has_words };
        if let Some(source) = category.filter(|_| (is_prose || has_addresses) && !is_kept)
            && let Some(min_rows) =
                min_label_rows(&level_counts(&column, &problem.rows), has_addresses)
        {
            source.labels = KeptLabels::Common(min_rows);
        }
        let reads_words = options.text.unwrap_or(!options.lists_constraints());
        if is_prose && reads_words && (is_kept || !suggests_key(&profile.name)) {
            found.push(at);
        }
    }
    found
}

/// The shares of a column's labels that have a word, that have several, and that are an address.
fn shape(column: &Column) -> [f64; 3] {
    let levels = labels_of(column).1;
    let sample = levels.iter().step_by(levels.len().div_ceil(SAMPLE_LABELS).max(1));
    let mut shares = [0.0; 3];
    for label in sample.clone() {
        let chunks = || label.split([' ', '\n', ',', ';', '|']).take(50);
        let is_word = |it: &&str| {
            let letters = it.chars().filter(|&it| it.is_ascii_alphabetic() || it >= 'À');
            letters.count() >= 2 && digits_in(it) == 0 && !is_address(it)
        };
        let words = chunks().filter(is_word).count();
        // Thai and its neighbours have no spaces either.
        let is_dense = |it: &char| is_unspaced(*it) || ('\u{e00}'..='\u{17ff}').contains(it);
        let is_unspaced = label.chars().filter(is_dense).count() >= 4;
        let marks = [
            words > 0 || is_unspaced,
            words > 1 || is_unspaced,
            words == 0 && chunks().any(is_address),
        ];
        shares.iter_mut().zip(marks).for_each(|(share, mark)| *share += f64::from(u8::from(mark)));
    }
    shares.map(|count| count / sample.len().max(1) as f64)
}

/// The rows that a label needs to be kept, if any has too few. Typed text has a long tail of labels that
/// occur once. Where most come a few times, they name the rows' groups, and new rows will have them too.
fn min_label_rows(counts: &[u32], are_addresses: bool) -> Option<u32> {
    let rows_in = |low, high| counts.iter().filter(|it| (low..high).contains(*it)).sum::<u32>();
    let (once, few) = (rows_in(1, 2), rows_in(2, MIN_ROWS));
    let name_groups =
        !are_addresses && 2 * once <= few && once + few >= counts.iter().sum::<u32>() / 20;
    Some(if name_groups { 2 } else { MIN_ROWS }).filter(|&min_rows| rows_in(1, min_rows) > 0)
}
