//! The named features of a log's events, as columns. In such a log an absent feature is 0.

use std::collections::BTreeMap;

use crate::table::{Column, ColumnType, MISSING_CODE, Values};
use crate::vw::{Example, FeatureName};

/// Trees take this many of the commonest.
pub const MAX_COLUMNS: usize = 256;
/// Of all columns together: 512 MB.
const MAX_CELLS: usize = 1 << 27;
/// Names that first come after this many are rare, and are passed over.
const MAX_NAMES: usize = 1 << 20;

/// A value with this share of the rows is worth a column, even among ids.
const MIN_COMMON_SHARE: f64 = 0.01;

/// Each `(row, value)` of a feature.
pub type Entries = Vec<(u32, f32)>;

#[derive(Default)]
pub struct FeatureStore {
    by_name: BTreeMap<String, Entries>,
    /// The rows where a number is written as 0, which may be a user's.
    zeros: BTreeMap<String, Vec<u32>>,
    name: String,
}

/// The namespaces of an app's context and actions go without saying.
fn is_plain(namespace: &str) -> bool {
    ["", "U", "A"].contains(&namespace)
}

pub(crate) fn write_name(text: &mut String, FeatureName { namespace, name }: &FeatureName) {
    if !is_plain(namespace) {
        text.extend([namespace, "."]);
    }
    text.push_str(name);
}

/// `colour^red` and `colour=red` are a level of `colour`.
pub(crate) fn split_level(name: &str) -> Option<(&str, &str)> {
    name.split_once(['^', '=']).filter(|(column, _)| !column.is_empty())
}

/// The category or the namespace of which a feature is one value.
pub(crate) fn family(feature: &str) -> Option<&str> {
    split_level(feature).or_else(|| feature.split_once('.')).map(|parts| parts.0)
}

pub(crate) fn features(line: &Example) -> impl Iterator<Item = (&FeatureName, f32)> {
    line.groups()
        .iter()
        .flat_map(|group| group.names.iter().zip(group.features.iter().map(|it| it.value)))
}

/// What an action is called, and all of its features as text. Its name is its own `id`, or else its
/// only nested one, or else that text.
pub fn identify(line: &Example) -> (String, String) {
    let (mut words, mut own_ids, mut nested_ids) = (Vec::new(), Vec::new(), Vec::new());
    for (FeatureName { namespace, name }, value) in features(line) {
        let ids = if is_plain(namespace) { &mut own_ids } else { &mut nested_ids };
        match split_level(name) {
            Some(("id", id)) if value != 0.0 => ids.push(id.to_owned()),
            None if name == "id" => ids.push(value.to_string()),
            _ => {}
        }
        let word = name.replacen('^', "=", 1);
        if value != 0.0 {
            words.push(if value == 1.0 { word } else { format!("{word}:{value}") });
        }
    }
    words.sort_unstable();
    let whole = words.join(" ");
    match (&own_ids[..], &nested_ids[..]) {
        ([id], _) | ([], [id]) => (id.clone(), whole),
        _ => (whole.clone(), whole),
    }
}

impl FeatureStore {
    pub fn add(&mut self, row: usize, line: &Example) {
        for (feature, value) in features(line) {
            self.name.clear();
            write_name(&mut self.name, feature);
            if value == 0.0 {
                append(&mut self.zeros, &self.name, row as u32);
            } else {
                append(&mut self.by_name, &self.name, (row as u32, value));
            }
        }
    }

    pub fn add_level(&mut self, row: usize, column: &str, level: &str) {
        append(&mut self.by_name, &format!("{column}={level}"), (row as u32, 1.0));
    }

    pub fn entries(&self) -> impl Iterator<Item = (&str, &Entries)> {
        self.by_name.iter().map(|(name, entries)| (name.as_str(), entries))
    }

    /// A feature's entries, with those where it is 0.
    pub fn mentions(&self, name: &str) -> impl Iterator<Item = (u32, f32)> {
        let zeros = self.zeros.get(name).into_iter().flatten().map(|&row| (row, 0.0));
        zeros.chain(self.by_name.get(name).into_iter().flatten().copied())
    }

    /// The families of flags that are ids, each with its number of values. No row has two of a
    /// family's values, and they are too many for a category, or hardly repeat.
    pub fn identifiers(&self) -> BTreeMap<&str, usize> {
        let mut families: BTreeMap<&str, Vec<(&str, &Entries)>> = BTreeMap::new();
        for (name, entries) in self.entries() {
            family(name)
                .into_iter()
                .for_each(|it| families.entry(it).or_default().push((name, entries)));
        }
        families.retain(|_, members| {
            let rows: usize = members.iter().map(|it| it.1.len()).sum();
            let are_many = members.len() > Column::MAX_LEVELS
                || (rows >= Column::MIN_TEXT_CELLS && 2 * members.len() > rows);
            are_many && !is_category(members) && are_exclusive_flags(members)
        });
        families.into_iter().map(|(name, members)| (name, members.len())).collect()
    }

    /// The commonest columns, in order of name, and how many others there were.
    pub fn to_columns(&self, prefix: &str, rows: usize) -> (Vec<Column>, usize) {
        let mut groups: BTreeMap<&str, Vec<(&str, &Entries)>> = BTreeMap::new();
        let (identifiers, mut passed_over) = (self.identifiers(), 0);
        for (name, entries) in &self.by_name {
            let is_rare = (entries.len() as f64) < MIN_COMMON_SHARE * rows as f64 + 2.0;
            if is_rare && family(name).is_some_and(|it| identifiers.contains_key(it)) {
                passed_over += 1;
                continue;
            }
            let column = split_level(name).map_or(name.as_str(), |parts| parts.0);
            groups.entry(column).or_default().push((name, entries));
        }
        // A group that is no category gives a column of numbers for each member.
        let mut plans = Vec::new();
        for (column, members) in &groups {
            if is_category(members) {
                plans.push((*column, members.as_slice(), true));
            } else {
                plans.extend(members.chunks(1).map(|member| (member[0].0, member, false)));
            }
        }
        let count =
            |members: &[(&str, &Entries)]| members.iter().map(|it| it.1.len()).sum::<usize>();
        let mut order: Vec<u64> = plans
            .iter()
            .zip(0..)
            .map(|(plan, at)| u64::from(!(count(plan.1) as u32)) << 32 | at)
            .collect();
        order.sort_unstable();
        order.truncate(MAX_COLUMNS.min(MAX_CELLS / rows.max(1)));
        order.iter_mut().for_each(|key| *key &= u64::from(u32::MAX));
        order.sort_unstable();
        let build = |&at: &u64| {
            let (name, members, is_category) = plans[at as usize];
            let name = format!("{prefix}{name}");
            if is_category {
                labels(&name, members, rows)
            } else {
                numbers(name, members[0].1, rows)
            }
        };
        (order.iter().map(build).collect(), passed_over + plans.len() - order.len())
    }
}

fn append<T>(lists: &mut BTreeMap<String, Vec<T>>, name: &str, item: T) {
    if let Some(list) = lists.get_mut(name) {
        list.push(item);
    } else if lists.len() < MAX_NAMES {
        lists.insert(name.to_owned(), vec![item]);
    }
}

/// Whether no row has two of the members, and each has a level and the value 1.
fn is_category(members: &[(&str, &Entries)]) -> bool {
    members.len() <= Column::MAX_LEVELS
        && members.iter().all(|it| split_level(it.0).is_some())
        && are_exclusive_flags(members)
}

fn are_exclusive_flags(members: &[(&str, &Entries)]) -> bool {
    let entries = || members.iter().flat_map(|member| member.1);
    entries().all(|entry| entry.1 == 1.0) && {
        let mut rows: Vec<u32> = entries().map(|entry| entry.0).collect();
        rows.sort_unstable();
        rows.is_sorted_by(|a, b| a < b)
    }
}

fn labels(name: &str, members: &[(&str, &Entries)], rows: usize) -> Column {
    let mut codes = vec![MISSING_CODE; rows];
    members.iter().zip(0..).for_each(|(member, code)| {
        member.1.iter().for_each(|entry| codes[entry.0 as usize] = code)
    });
    let levels =
        members.iter().filter_map(|member| split_level(member.0)).map(|parts| parts.1.to_owned());
    Column::of_labels(name, codes, levels.collect())
}

fn numbers(name: String, entries: &Entries, rows: usize) -> Column {
    let mut numbers = vec![0.0; rows];
    for &(row, value) in entries {
        numbers[row as usize] = (numbers[row as usize] + value).clamp(f32::MIN, f32::MAX);
    }
    Column::new(name, ColumnType::Number, Values::Numbers(numbers))
}
