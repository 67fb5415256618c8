//! Which spellings are one label: those that differ in case, spacing or Unicode form.

use std::cmp::Reverse;

use super::words::{read_truth, truth_of_word};
use crate::base::compact::SortShort;
use crate::base::text::decompose;
use crate::table::column::dictionary::Dictionary;
use crate::table::{read_boolean, without_zero_fraction};

/// Slips of the hand are fewer than one cell in this many.
const CELLS_PER_SLIP: usize = 5;

/// With fewer labels, odd capitals may be those of names such as `PhD`.
const MIN_SCRAMBLED_LABELS: usize = 10;

/// What all spellings of a label have in common.
pub fn label_key(label: &str, is_case_sensitive: bool) -> String {
    let is_invisible = |c: char| matches!(c, '\u{ad}' | '\u{200b}' | '\u{2060}' | '\u{feff}');
    // Compatibility forms would make 10² into 102.
    let is_raised = |c: char| matches!(c, '²' | '³' | '¹' | '\u{2070}'..='\u{209f}');
    let mut plain = String::with_capacity(label.len());
    for part in label.split_inclusive(is_raised) {
        let (body, raised) = part.split_at(part.trim_end_matches(is_raised).len());
        plain.extend(decompose(body).chars().filter(|&c| !is_invisible(c)).chain(raised.chars()));
    }
    if !is_case_sensitive {
        plain = plain.to_lowercase();
        if !plain.is_ascii() {
            plain = plain.replace('ß', "ss").replace('ς', "σ");
            let mut last = ' ';
            plain.retain(|it| (std::mem::replace(&mut last, it), it) != ('i', '\u{307}'));
        }
    }
    without_zero_fraction(&plain.split_whitespace().collect::<Vec<_>>().join(" ")).to_owned()
}

/// A spelling, and how many cells have it.
pub(crate) type Counted<'a> = (&'a str, usize);

/// For each spelling the label that it is shown as, and whether case matters among them.
pub(crate) fn fold<'a>(spellings: &[Counted<'a>]) -> (Vec<&'a str>, bool) {
    if let Some(labels) = fold_yes_and_no(spellings) {
        return (labels, false);
    }
    let mut groups = group(spellings, false);
    let is_case_sensitive = case_matters(spellings, &groups);
    if is_case_sensitive {
        groups = group(spellings, true);
    }
    let mut labels = vec![""; spellings.len()];
    for members in groups {
        members.iter().for_each(|&at| labels[at] = spellings[members[0]].0);
    }
    (labels, is_case_sensitive)
}

/// The positions of each label's spellings, the commonest first.
fn group(spellings: &[Counted], is_case_sensitive: bool) -> Vec<Vec<usize>> {
    let (mut keys, mut groups) = (Dictionary::default(), Vec::<Vec<usize>>::new());
    for (at, (text, _)) in spellings.iter().enumerate() {
        let group = keys.intern(&label_key(text, is_case_sensitive));
        groups.resize(keys.len(), Vec::new());
        groups[group].push(at);
    }
    for group in groups.iter_mut().filter(|it| it.len() > 1) {
        group.sort_short_by_key(|&at| preference(spellings[at]));
    }
    groups
}

/// Ties go to the shorter, and then to `Lyon` before `lyon` and `LYON`.
fn preference((text, cells): Counted<'_>) -> impl Ord {
    let inner_capitals = text.chars().skip(1).filter(|c| c.is_uppercase()).count();
    (Reverse(cells), text.len(), inner_capitals, text)
}

/// In a column that says only yes and no, `false`, `No`, `n` and `0` are one label.
fn fold_yes_and_no<'a>(spellings: &[Counted<'a>]) -> Option<Vec<&'a str>> {
    let truths: Vec<bool> = spellings.iter().map(|it| read_truth(it.0)).collect::<Option<_>>()?;
    let with =
        |truth| spellings.iter().zip(&truths).filter(move |it| *it.1 == truth).map(|it| *it.0);
    // Letters alone may stand for other things, unless they make a pair.
    let has_only =
        |pair: &str| spellings.iter().all(|it| pair.contains(&it.0.to_ascii_lowercase()));
    let has_word = spellings.iter().any(|it| read_boolean(it.0).is_some());
    if !has_word && !has_only("y n") && !has_only("t f") {
        return None;
    }
    let commonest = |truth| {
        let rank = |&it: &Counted<'a>| (truth_of_word(it.0).is_none(), preference(it));
        with(truth).min_by_key(rank).map(|it| it.0)
    };
    let mut pair = [false, true].map(commonest);
    // Classes are sorted, and the probability of the second should stay that of yes.
    if spellings.len() > 2 && pair[1].is_some() && pair[0] > pair[1] {
        let says_true = pair[1].is_some_and(|it| it.starts_with(['t', 'T']));
        pair = if says_true { ["false", "true"] } else { ["no", "yes"] }.map(Some);
    }
    truths.into_iter().map(|truth| pair[usize::from(truth)]).collect()
}

/// It does among ids such as `aX3k`, and where codes such as `a` and `A` are both common.
fn case_matters(spellings: &[Counted], groups: &[Vec<usize>]) -> bool {
    let text = |at: usize| spellings[at].0;
    let scrambled = groups.iter().filter(|members| is_scrambled(text(members[0]))).count();
    if groups.len() >= MIN_SCRAMBLED_LABELS && 3 * scrambled > groups.len() {
        return true;
    }
    let is_sex = |members: &Vec<usize>| ["m", "M", "f", "F"].contains(&text(members[0]));
    if groups.len() == 2 && groups.iter().all(is_sex) {
        return false;
    }
    let (mut codes, mut words, mut cells, mut other_cells) = (0, 0, 0, 0);
    for members in groups.iter().filter(|members| members.len() > 1) {
        let usual = label_key(text(members[0]), true);
        let others = members.iter().filter(|&&at| label_key(text(at), true) != usual);
        let others: usize = others.map(|&at| spellings[at].1).sum();
        if others > 0 && is_code(&Vec::from_iter(members.iter().map(|&at| text(at)))) {
            codes += 1;
            cells += members.iter().map(|&at| spellings[at].1).sum::<usize>();
            other_cells += others;
        } else {
            words += usize::from(others > 0);
        }
    }
    codes > words && other_cells * CELLS_PER_SLIP >= cells
}

/// Whether these spellings of one key look like codes, and not like a word.
fn is_code(texts: &[&str]) -> bool {
    let letters = texts[0].chars().filter(|c| c.is_alphabetic()).count();
    let is_mixed = |it: &&str| it.contains(char::is_uppercase) && it.contains(char::is_lowercase);
    let has_digit = texts[0].contains(|c: char| c.is_ascii_digit());
    read_boolean(texts[0]).is_none()
        && (letters == 1
            || (letters == 2 && texts.iter().any(is_mixed))
            || (has_digit && letters <= 4 && !texts[0].contains(' '))
            || texts.iter().filter(|it| is_scrambled(it)).count() > 1)
}

/// Whether it has capitals where no word or name has them.
fn is_scrambled(text: &str) -> bool {
    let letters: Vec<char> = text.chars().filter(|c| c.is_alphabetic()).collect();
    let rises =
        letters.windows(2).filter(|it| it[0].is_lowercase() && it[1].is_uppercase()).count();
    let lower = letters.iter().filter(|c| c.is_lowercase()).count();
    let has_inner_capital = letters.iter().skip(1).any(|c| c.is_uppercase());
    // `McDonald` and `iPhone` have some three small letters for each capital.
    !text.contains([' ', '-', '_', '.', '/'])
        && lower > 0
        && has_inner_capital
        && (3 * lower < 2 * letters.len() || 4 * rises > letters.len())
}
