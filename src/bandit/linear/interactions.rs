//! Which groups of features are crossed with which.

use std::collections::BTreeSet;

use crate::base::error::{Code, Error, Result};

/// Stands for any group from the default one, a space, to `~`.
const WILDCARD: u8 = b':';
/// The most groups in one interaction.
pub const MAX_ORDER: usize = 16;
const MAX_INTERACTIONS: usize = 200_000;

/// An interaction as the user wrote it, perhaps with wildcards.
#[derive(Clone, Debug, PartialEq)]
pub struct Pattern(pub Vec<u8>);

/// The bytes of a list of groups, in which `\x20` is a space.
pub fn read_groups(text: &str) -> Vec<u8> {
    let (mut groups, mut rest) = (Vec::new(), text.as_bytes());
    while let [first, tail @ ..] = rest {
        let digits = rest.strip_prefix(b"\\x").and_then(|rest| str::from_utf8(rest.get(..2)?).ok());
        let escaped = digits.and_then(|digits| u8::from_str_radix(digits, 16).ok());
        groups.push(escaped.unwrap_or(*first));
        rest = if escaped.is_some() { &rest[4..] } else { tail };
    }
    groups
}

pub fn write_groups(groups: &[u8]) -> String {
    let write = |&id: &u8| match id {
        _ if id.is_ascii_alphanumeric() => char::from(id).to_string(),
        _ => format!("\\x{id:02x}"),
    };
    groups.iter().map(write).collect()
}

impl Pattern {
    pub fn is_satisfied_by(&self, seen: &[bool]) -> bool {
        self.0.iter().all(|&id| {
            if id == WILDCARD { seen[32..127].contains(&true) } else { seen[usize::from(id)] }
        })
    }

    /// Appends what the pattern stands for, given the groups that occur.
    fn expand(&self, seen: &[u8], all: &mut Vec<Vec<u8>>) -> Result<()> {
        let pattern = gather_repeats(&self.0);
        let mut wildcards: Vec<usize> =
            (0..pattern.len()).filter(|&at| pattern[at] == WILDCARD).collect();
        // VW fills two wildcards from the left, and more from the right. The order changes the slots.
        if wildcards.len() > 2 {
            wildcards.reverse();
        }
        let mut partial = vec![(pattern, 0)];
        for position in wildcards {
            if all.len() + partial.len() * seen.len() > MAX_INTERACTIONS {
                let message = format!(
                    "The wildcards make over {MAX_INTERACTIONS} interactions. Name the namespaces."
                );
                return Err(Error::new(Code::TooLarge, message));
            }
            // Wildcards take their groups in rising order, so that each combination comes once.
            let extend = |(groups, first): (Vec<u8>, usize)| {
                (first..seen.len()).map(move |choice| {
                    let mut groups = groups.clone();
                    groups[position] = seen[choice];
                    (groups, choice)
                })
            };
            partial = partial.into_iter().flat_map(extend).collect();
        }
        all.extend(partial.into_iter().map(|(groups, _)| groups));
        Ok(())
    }
}

/// The interactions in the order that VW sums them, with each set of groups once.
pub fn compile(patterns: &[Pattern], seen: &[bool]) -> Result<Vec<Vec<u8>>> {
    let seen: Vec<u8> = (32..127).filter(|&id| seen[usize::from(id)]).collect();
    let mut all = Vec::new();
    for pattern in patterns {
        pattern.expand(&seen, &mut all)?;
    }
    all.sort_by(|a, b| a.len().cmp(&b.len()).then_with(|| a.cmp(b)));
    let mut known = BTreeSet::new();
    Ok(all
        .iter()
        .filter(|groups| known.insert(sorted(groups)))
        .map(|groups| gather_repeats(groups))
        .collect())
}

fn sorted(groups: &[u8]) -> Vec<u8> {
    let mut sorted = groups.to_vec();
    sorted.sort_unstable();
    sorted
}

/// Sorts a list that repeats a group: only as neighbours do its features pair up just once.
fn gather_repeats(groups: &[u8]) -> Vec<u8> {
    let sorted = sorted(groups);
    if sorted.windows(2).any(|pair| pair[0] == pair[1]) { sorted } else { groups.to_vec() }
}
