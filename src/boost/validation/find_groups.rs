//! Finding the columns whose repeats are entities, such as customers, with effects of their own.
//!
//! Two things must hold. New values must be likely in new data, which sets an entity apart from a
//! plain category. And rows with one value must be alike beyond what the other columns explain.

use super::copies::mix;
use super::dependence::{Dependence, paired_share, pairs};
use super::pilot::{Pilot, SAMPLE_ROWS};
use super::profile::{Profile, Tally};
use super::{Keyed, Strata, Structure, UNRANKED, dense_ranks, names, pick, sort_key};
use crate::base::compact::SortShort;
use crate::base::error::Result;
use crate::base::random::{Draws, Purpose};
use crate::base::task::Pace;
use crate::boost::problem::Problem;
use crate::table::{Column, ColumnType, Values, read_number};

const MAX_PILOTS: usize = 5;
const MAX_GROUPINGS: usize = 3;

/// A sample of a large table takes about this many rows of each group that it takes.
const SAMPLED_GROUP_SIZE: f64 = 8.0;

struct Candidate<'a> {
    profile: &'a Profile,
    pilot: Pilot,
    /// In the pilot's rows.
    keys: Vec<u32>,
    is_named: bool,
    /// Whether it is an entity only if its rows resemble each other in the other columns.
    needs_similarity: bool,
    /// How much of the target it explains by itself.
    strength: f64,
}

/// Adds them to `structure`. `features` are what pilot models may learn from.
pub async fn find_groups(
    problem: &Problem,
    profiles: &[Profile],
    features: &[&Profile],
    structure: &mut Structure,
    pace: &Pace,
) -> Result<Vec<f64>> {
    let time = structure.time.as_ref().map(|time| time.column.clone());
    let mut candidates = Vec::new();
    for profile in
        profiles.iter().filter(|it| could_be_entity(it) && Some(&it.name) != time.as_ref())
    {
        candidates.extend(Candidate::screen(problem, profile, structure));
        candidates.sort_short_by(|a, b| b.priority().total_cmp(&a.priority()));
        candidates.truncate(MAX_PILOTS);
        pace.pause(0, 1).await;
    }
    let mut effects = Vec::new();
    for mut candidate in candidates {
        for feature in features {
            candidate.pilot.add_column(problem, feature.position, feature.kind);
        }
        if let Some(effect) = candidate.effect(structure)?
            && structure.groups.len() < MAX_GROUPINGS
        {
            let column = problem.input.whole_column(candidate.profile.position);
            structure.groups.push(Keyed::groups(&column, &problem.rows));
            if structure.unplaced.is_none() && candidate.hides_in_blanks() {
                let is_blank = |&row: &u32| sort_key(&column, row as usize).is_nan();
                structure.unplaced = Some(problem.rows.iter().map(is_blank).collect());
            }
            effects.push(effect);
        }
        pace.pause(0, 1).await;
    }
    Ok(effects)
}

fn could_be_entity(profile: &Profile) -> bool {
    let Profile { name, kind, tally, .. } = profile;
    let holds_names = match kind {
        ColumnType::Category | ColumnType::Text => true,
        // Decimals that repeat, such as a weight that was measured once, may mark an entity too.
        ColumnType::Number => {
            !tally.could_be_years() && (tally.are_whole || 2 * tally.levels <= tally.rows)
        }
        ColumnType::Date => false,
    };
    let is_named = is_named(profile);
    // One customer, or "guest", may have most of the rows. Among amounts, such a value is a 0.
    let max_top_share = match (is_named || *kind != ColumnType::Number, is_named) {
        (true, _) if tally.levels >= 40 => 0.8,
        (_, true) => 0.5,
        _ => 0.2,
    };
    (holds_names || (is_named && tally.are_whole && *kind != ColumnType::Date))
        && !profile.is_sparse
        && !names::suggests_category(name)
 && (is_named || *kind != ColumnType::Number || !tally.is_balanced || !names::suggests_quantity(name))
 && !profile.has_periods
        && (is_named || !names::suggests_time(name))
        && tally.levels >= if is_named { 6 } else { 10 }
        && tally.top_share <= max_top_share
        // In a sample of a large table, small groups show no repeats.
        && (tally.levels < tally.rows || profile.is_sampled)
}

fn is_named(Profile { name, tally, .. }: &Profile) -> bool {
    names::suggests_entity(name) && (tally.levels >= 20 || names::names_an_entity(name))
}

/// A category may, such as ages that were typed so.
fn holds_numbers(column: &Column) -> bool {
    match &column.values {
        Values::Labels { levels, .. } => levels.iter().all(|it| read_number(it).is_some()),
        _ => true,
    }
}

impl<'a> Candidate<'a> {
    /// The tests that need no model.
    fn screen(problem: &Problem, profile: &'a Profile, structure: &Structure) -> Option<Self> {
        let column = problem.input.whole_column(profile.position);
        let (positions, share_of_groups) = sample_groups(&column, &problem.rows, &profile.tally);
        let value = |&at: &u32| sort_key(&column, problem.rows[at as usize] as usize);
        let values: Vec<f64> = positions.iter().map(value).collect();
        let (tally, keys) = (Tally::of(&values), dense_ranks(&values).1);
        let groups = tally.levels as f64 / share_of_groups;
        let size = problem.rows.len() as f64 / groups;
        let is_named = is_named(profile);
        let is_even = tally.top_share * tally.levels as f64 <= 2.2;
        // A panel lists each entity's rows together, and about as many for each.
        let is_whole = profile.kind != ColumnType::Number || profile.tally.are_whole;
        let is_panel =
            is_whole && tally.is_contiguous && tally.is_balanced && groups >= size.min(30.0);
        let are_many = (groups >= 60.0 && groups >= size)
            || (groups >= 20.0 && groups >= size * if is_even { 2.0 } else { 4.0 });
        if tally.levels == tally.rows || !(is_named || groups >= 20.0 || tally.is_balanced) {
            return None;
        }

        let pilot = Pilot::new(problem, positions);
        let known = known_groups(structure, &pilot);
        let alike = pairs(&keys, 0, &known);
        let raw = Dependence::of(&pilot.responses, &alike, &known);
        // A quantity's effect carries over to the next value, and an id's does not.
        let is_smooth = holds_numbers(&column) && {
            let next = Dependence::of(&pilot.responses, &pairs(&keys, 1, &known), &known);
            next.correlation > 0.4 * raw.correlation
        };
        let is_worth_a_pilot = match profile.kind {
            // Its ids may well have been handed out in the order of the outcome.
            _ if is_panel || (is_named && names::suggests_key(&profile.name)) => true,
            ColumnType::Number if is_named => !is_smooth || raw.z < 2.0 || tally.is_balanced,
            ColumnType::Number => !is_smooth && raw.z >= 2.0,
            _ => is_named || (!is_smooth && (are_many || raw.z >= 2.0)),
        };
        is_worth_a_pilot.then(|| Self {
            profile,
            strength: raw.correlation * paired_share(&alike, keys.len()),
            pilot,
            keys,
            is_named,
            needs_similarity: !(is_named
                || is_panel
                || (are_many && is_whole && tally.top_share <= 0.2)),
        })
    }

    fn priority(&self) -> f64 {
        self.strength + if self.is_named { 0.5 } else { 0.0 }
    }

    /// The share of the error on new groups that their rows have in common, if it matters.
    fn effect(&self, structure: &Structure) -> Result<Option<f64>> {
        let Self { profile, pilot, keys, .. } = self;
        let known = known_groups(structure, pilot);
        let alike = pairs(keys, 0, &known);
        // Every row of a known group repeats that group's age or size, which is no second entity.
        let is_attribute = !self.is_named && profile.kind == ColumnType::Number && {
            let own = self.own_groups();
            structure.of_rows(&pilot.positions).groups.iter().any(|it| it.is_within(&own))
                && !profile.tally.is_balanced
        };
        if alike.is_empty()
            || is_attribute
            || (self.needs_similarity && pilot.similarity(&alike, profile.position) < 0.5)
        {
            return Ok(None);
        }
        let by_candidate = Structure { groups: vec![self.own_groups()], ..Structure::default() };
        let strata = Strata { labels: &pilot.responses[0], classes: None, seed: 0 };
        let folds: Vec<_> = by_candidate.folds(strata, 2, 0).iter().collect();
        let may_be_quantity = profile.kind == ColumnType::Number && !self.is_named;
        let without = if may_be_quantity { &[][..] } else { &[profile.position] };
        let found = Dependence::of(&pilot.residuals(&folds, without)?, &alike, &known);
        let effect = found.correlation * paired_share(&alike, keys.len());
        let (min_effect, min_z) = if self.is_named { (0.02, 2.5) } else { (0.1, 4.0) };
        Ok((effect >= min_effect && found.z >= min_z).then_some(effect))
    }

    /// Whether a model could tell from the other columns which group a row with a blank is of.
    fn hides_in_blanks(&self) -> bool {
        let Self { profile, pilot, keys, .. } = self;
        let share = profile.tally.missing_share;
        share > 0.0
            && share <= 0.5
            && pilot.similarity(&pairs(keys, 0, &[]), profile.position) >= 0.5
    }

    fn own_groups(&self) -> Keyed {
        let own = |(row, &key): (u32, &u32)| match key {
            UNRANKED => self.keys.len() as u32 + row,
            key => key,
        };
        Keyed { column: self.profile.name.clone(), keys: (0..).zip(&self.keys).map(own).collect() }
    }
}

/// The groups and copies found so far, in a pilot's rows.
pub fn known_groups(structure: &Structure, pilot: &Pilot) -> Vec<Vec<u32>> {
    let all = structure.groups.iter().map(|it| &it.keys).chain(&structure.copies);
    all.map(|keys| pick(keys, &pilot.positions)).collect()
}

/// Some rows of some of the groups, and the share of the groups that were taken.
fn sample_groups(column: &Column, rows: &[u32], tally: &Tally) -> (Vec<u32>, f64) {
    let share = SAMPLE_ROWS as f64 / rows.len() as f64;
    let size = tally.chance_of_a_tie * rows.len() as f64;
    let of_groups = (share * (size / SAMPLED_GROUP_SIZE).max(1.0)).min(1.0);
    let draws = Draws::new(0, Purpose::Survey, 1);
    let is_taken = |&at: &u32| {
        let value = sort_key(column, rows[at as usize] as usize);
        let chance = if value.is_nan() { share } else { share / of_groups };
        (value.is_nan() || mix(0, value) as f64 <= of_groups * u64::MAX as f64)
            && draws.uniform(at as usize) < chance
    };
    ((0..rows.len() as u32).filter(is_taken).take(2 * SAMPLE_ROWS).collect(), of_groups)
}
