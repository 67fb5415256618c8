//! Limits on which columns may meet on the way from a tree's root to a leaf.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Labelled, TrainOptions};
use crate::base::compact::CollectTree;
use crate::base::error::{Result, plural};
use crate::base::options::{bad_parameter, parse_json};
use crate::model::Feature;
use crate::tree::Growth;

/// The default has no limits.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Interactions {
    /// For each feature, a number that it shares with the others of its column.
    pub columns: Vec<u32>,
    /// Sets of columns that may meet, each in rising order.
    groups: Vec<Vec<u32>>,
}

impl Interactions {
    pub fn new(groups: &[Vec<String>], features: &[Feature]) -> Self {
        let numbers: BTreeMap<&str, u32> =
            features.iter().map(|it| it.name.as_str()).zip(0..).collect_tree();
        let number = |names: &Vec<String>| {
            let mut group: Vec<u32> =
                names.iter().filter_map(|it| numbers.get(it.as_str())).copied().collect();
            group.sort_unstable();
            group
        };
        Self {
            columns: features.iter().map(|it| numbers[it.name.as_str()]).collect(),
            groups: groups.iter().map(number).collect(),
        }
    }

    /// A node may split again on the columns of the splits above it, and on those of any group that has
    /// them all.
    pub fn narrow(&self, growth: &Growth, node: usize, allowed: &mut [bool]) {
        let path = growth.features_above(node);
        if path.is_empty() {
            return;
        }
        let above = || path.iter().map(|&feature| self.columns[feature]);
        let has_all = |group: &&Vec<u32>| above().all(|it| group.binary_search(&it).is_ok());
        let mut is_open = vec![false; self.columns.len()];
        for column in above().chain(self.groups.iter().filter(has_all).flatten().copied()) {
            is_open[column as usize] = true;
        }
        allowed.iter_mut().zip(&self.columns).for_each(|(it, &own)| *it &= is_open[own as usize]);
    }

    /// The groups by name. A position counts among `columns`, as it would in XGBoost's frame.
    pub fn read(given: &Value, input: &Labelled, columns: &[&str]) -> Result<Vec<Vec<String>>> {
        let refuse = || {
            bad_parameter(format!(
                "interactionConstraints must be groups of columns, as in [['age', 'plan'], ['city']], not {given}."
            ))
        };
        let parsed = given.as_str().map(parse_json).transpose().map_err(|_| refuse())?;
        let name = |item: &Value| match (item.as_str(), item.as_u64()) {
            (Some(name), _) => {
                input.table.require(name, "interactionConstraints").map(|_| name.to_owned())
            }
            (_, Some(at)) => {
                let found = usize::try_from(at).ok().and_then(|at| columns.get(at));
                found.map(|&it| it.to_owned()).ok_or_else(|| {
                    bad_parameter(format!(
                        "interactionConstraints has the position {at}, but there are {} to learn from. Name them instead.",
                        plural(columns.len(), "column")
                    ))
                })
            }
            _ => Err(refuse()),
        };
        let group = |it: &Value| it.as_array().ok_or_else(refuse)?.iter().map(name).collect();
        parsed.as_ref().unwrap_or(given).as_array().ok_or_else(refuse)?.iter().map(group).collect()
    }
}

impl TrainOptions {
    /// Gives the parameters the constraints by name, once it is known which columns are learned from.
    pub(super) fn name_interactions(&mut self, input: &Labelled) -> Result<()> {
        let Some(given) = self.interaction_constraints.as_ref().filter(|&it| it != "") else {
            return Ok(());
        };
        let is_role = |name: &String| self.role_columns().any(|it| it == name);
        let own = || {
            let names = input.table.columns().iter().map(|it| &it.name);
            names.filter(|it| !is_role(it) && !self.ignores(it)).cloned().collect()
        };
        let names: Vec<String> = self.from.as_ref().map_or_else(own, |it| it.column_names());
        let columns = Vec::from_iter(names.iter().map(String::as_str));
        self.params.interaction_constraints =
            Some(Some(Interactions::read(given, input, &columns)?));
        Ok(())
    }
}
