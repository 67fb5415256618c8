//! Column names: making them distinct, and helping with a wrong one.

use super::column::dictionary::Dictionary;
use crate::base::error::{Warning, WarningCode, closest, plural, quote};

/// Names each unnamed column `f` and its index, and numbers repeats as `x_2`, `x_3` and so on.
pub(super) fn make_distinct(given: &[String]) -> Vec<String> {
    // Every given name is taken first, so that no made-up one displaces it.
    let mut taken = Dictionary::default();
    let codes: Vec<usize> = given.iter().map(|name| taken.intern(name)).collect();
    let mut uses = vec![0; taken.len()];
    let mut claim = |name: &str| taken.len() == taken.intern(name);
    let mut names = Vec::with_capacity(given.len());
    for (index, (name, code)) in given.iter().zip(codes).enumerate() {
        let mut attempt = if name.is_empty() { 0 } else { uses[code] };
        let stem = if name.is_empty() { format!("f{index}") } else { name.clone() };
        names.push(loop {
            attempt += 1;
            let candidate = if attempt == 1 { stem.clone() } else { format!("{stem}_{attempt}") };
            if candidate == *name || claim(&candidate) {
                break candidate;
            }
        });
        uses[code] = attempt;
    }
    names
}

/// One warning for all the `(given, distinct)` pairs of names that differ.
pub(super) fn explain_changes<'a>(
    names: impl Iterator<Item = (&'a str, &'a str)>,
) -> Option<Warning> {
    let mut changes = names.filter(|(given, distinct)| given != distinct);
    let (given, distinct) = changes.next()?;
    let count = 1 + changes.count();
    let message = format!(
        "{} had an empty or repeated name and got a new one, first {} for {}.",
        plural(count, "column"),
        quote(distinct),
        quote(given)
    );
    Some(Warning::new(WarningCode::RenamedColumns, message).in_column(distinct).counting(count))
}

/// A sentence for someone who asked for a column that is not among `names`.
pub(super) fn hint<'a>(wanted: &str, names: impl Iterator<Item = &'a str> + Clone) -> String {
    const LISTED: usize = 12;
    match closest(wanted, names.clone()) {
        Some(close) => format!("Did you mean {}?", quote(close)),
        None => {
            let rest = if names.clone().nth(LISTED).is_some() { ", …" } else { "" };
            let listed: Vec<String> = names.take(LISTED).map(quote).collect();
            format!("Its columns are {}{rest}.", listed.join(", "))
        }
    }
}
