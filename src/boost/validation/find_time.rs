//! Finding the column whose order makes a random split flatter a model.

use super::dependence::{Dependence, Pair, pairs};
use super::find_groups::known_groups;
use super::pilot::Pilot;
use super::profile::Profile;
use super::series::{find_series, serial_dependence};
use super::{Fold, Keyed, Strata, Structure, UNRANKED, dense_ranks, names, pick, sort_key};
use crate::base::compact::{SortFloats, SortShort, sort_rows};
use crate::base::error::Result;
use crate::boost::problem::Problem;
use crate::table::ColumnType;

pub const MAX_PILOTS: usize = 3;

/// What a column's order does to the target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Order {
    Irrelevant,
    /// The table was sorted by its target before its rows were numbered.
    SortedByTarget,
    /// The target is a smooth function of it, with no noise.
    Formula,
    /// With the share of the error on later rows that a random split would hide.
    Time(f64),
}

/// The columns that could be a time, the likeliest first.
pub fn time_candidates<'a>(profiles: &'a [Profile], structure: &Structure) -> Vec<&'a Profile> {
    let rank = |profile: &Profile| {
        let Profile { name, kind, tally, .. } = profile;
        let is_named = names::suggests_time(name);
        let is_regular = tally.is_consecutive && tally.is_balanced;
        let is_group = structure.groups.iter().any(|it| it.column == *name);
        match kind {
            _ if profile.is_sparse || tally.missing_share > 0.25 => None,
            ColumnType::Date if tally.is_sorted && tally.levels >= 5 => Some(0),
            _ if names::suggests_origin(name) => None,
            _ if is_named && !parts_of_year(profile, profiles).is_empty() => Some(1),
            ColumnType::Date if tally.levels >= 3 => Some(0),
            _ if is_named && tally.could_be_years() && (3..5).contains(&tally.levels) => Some(3),
            _ if tally.levels < 5 => None,
            ColumnType::Category | ColumnType::Text => profile.has_periods.then_some(1),
            _ if names::suggests_quantity(name) => None,
            _ if is_named && (profile.is_running || tally.could_be_timestamps()) => Some(1),
            _ if is_named && !tally.could_start_over() && (tally.is_sorted || is_regular) => {
                Some(2)
            }
            _ if tally.could_be_years() && (is_named || tally.is_sorted || is_regular) => Some(3),
            _ if profile.is_running => Some(4),
            _ if names::suggests_entity(name) || names::suggests_category(name) => None,
            _ if tally.look_like_timestamps() => Some(4),
            _ if is_regular
                && (tally.is_sorted || is_group || tally.could_be_timestamps())
                && tally.levels >= 20 =>
            {
                Some(5)
            }
            _ => None,
        }
    };
    let mut ranked: Vec<_> = profiles.iter().filter_map(|it| Some((rank(it)?, it))).collect();
    ranked.sort_short_by_key(|&(rank, profile)| (rank, usize::MAX - profile.tally.levels));
    ranked.into_iter().map(|(_, profile)| profile).collect()
}

/// The columns that count months, days and so on within a column of years, the coarsest first.
fn parts_of_year<'a>(years: &Profile, profiles: &'a [Profile]) -> Vec<&'a Profile> {
    let is_count = |it: &&Profile| {
        it.kind == ColumnType::Number
            && it.tally.are_whole
            && it.range.is_some_and(|it| it[1] <= 366.0)
    };
    let part = |size: usize| {
        profiles.iter().filter(is_count).find(|it| names::part_of_year(&it.name) == Some(size))
    };
    let are_years = years.kind == ColumnType::Number && years.tally.could_be_years();
    match part(1).or(part(0)).filter(|_| are_years) {
        Some(first) => [Some(first), part(2), part(2).and(part(3))].into_iter().flatten().collect(),
        None => Vec::new(),
    }
}

/// Each row's rank in time.
pub fn times_of(problem: &Problem, profile: &Profile, profiles: &[Profile]) -> Keyed {
    let mut moments = vec![0.0; problem.rows.len()];
    for part in [profile].into_iter().chain(parts_of_year(profile, profiles)) {
        let column = problem.input.whole_column(part.position);
        for (moment, &row) in moments.iter_mut().zip(&problem.rows) {
            *moment = *moment * 400.0 + sort_key(&column, row as usize);
        }
    }
    Keyed { column: profile.name.clone(), keys: dense_ranks(&moments).1 }
}

/// `pilot` has the features, and may have the column itself.
pub fn test_order(
    problem: &Problem,
    (profile, time): (&Profile, &Keyed),
    profiles: &[Profile],
    pilot: &Pilot,
    structure: &Structure,
) -> Result<Order> {
    let times = pick(&time.keys, &pilot.positions);
    let mut order: Vec<u32> =
        (0..times.len() as u32).filter(|&row| times[row as usize] != UNRANKED).collect();
    sort_rows(&mut order, &times);
    let known = known_groups(structure, pilot);
    let says_time = profile.kind == ColumnType::Date
        || profile.has_periods
        || names::suggests_time(&profile.name)
        || (profile.tally.could_be_years() && !profile.is_running);

    let target = pick(&pick(&problem.labels, &pilot.positions), &order);
    // A file may also be sorted in parts, which leaves runs of one value.
    let ties = target.windows(2).filter(|it| it[0] == it[1]).count();
    let is_in_runs = names::suggests_key(&profile.name) && 2 * ties > target.len();
    if !says_time && (is_in_runs || is_sorted(&target, problem.class_count())) {
        let is_formula = problem.class_count().is_none() && is_smooth(&problem.labels, profile);
        return Ok(if is_formula { Order::Formula } else { Order::SortedByTarget });
    }

    let sampled = structure.of_rows(&pilot.positions);
    let strata = Strata { labels: &pilot.responses[0], classes: None, seed: 0 };
    let mixed: Vec<Fold> = sampled.folds(strata, 2, 0).iter().collect();
    if !says_time {
        // Files are often sorted by some column or put together in batches, and then numbered.
        let are_strangers =
            |&(a, b): &Pair| known.iter().all(|it| it[a as usize] != it[b as usize]);
        let neighbours: Vec<Pair> =
            order.windows(2).map(|it| (it[0], it[1])).filter(are_strangers).collect();
        let least = if names::suggests_key(&profile.name) { 0.8 } else { 0.4 };
        let raw = Dependence::of(&pilot.responses, &neighbours, &known);
        if raw.correlation < least / 2.0 || raw.z < 3.0 {
            return Ok(Order::Irrelevant);
        }
        let residuals = pilot.residuals(&mixed, &[profile.position])?;
        let left = Dependence::of(&residuals, &neighbours, &known).correlation;
        let is_sorted_by_other = (pilot.others(profile.position))
            .any(|(values, levels)| is_sorted(&pick(values, &order), levels));
        if left < 0.75 * least && (raw.correlation < least || is_sorted_by_other) {
            return Ok(Order::Irrelevant);
        }
    }

    let in_sample = Some(Keyed { column: profile.name.clone(), keys: times.clone() });
    let forward: Vec<Fold> =
        Structure { time: in_sample, ..Structure::default() }.folds(strata, 2, 2).iter().collect();
    let later: Vec<u32> = forward.iter().flat_map(|fold| fold.test.clone()).collect();
    let ahead = pilot.residuals(&forward, &[profile.position])?;
    let drift = Dependence::of(&ahead, &pairs(&blocks(&times, &later), 0, &known), &known);
    if drift.correlation >= 0.1 && drift.z >= 3.5 {
        return Ok(Order::Time(drift.correlation));
    }
    // The series of a panel may each drift their own way.
    if let Some(series) = find_series(problem, profiles, time) {
        let drift = serial_dependence(problem, &series, &time.keys);
        if drift.correlation >= 0.25 && drift.z >= 4.0 {
            return Ok(Order::Time(drift.correlation));
        }
    }
    // The target's level holds, but what predicts it may still change.
    let (hidden, z) = compare(&ahead, &pilot.residuals(&mixed, &[])?, &later, known.first());
    Ok(if hidden >= 0.15 && z >= 4.0 { Order::Time(hidden) } else { Order::Irrelevant })
}

/// Whether nearly every step goes one way, or each category comes in about one run.
fn is_sorted(values: &[f32], categories: Option<usize>) -> bool {
    let rises = values.windows(2).filter(|it| it[1] > it[0]).count();
    let falls = values.windows(2).filter(|it| it[1] < it[0]).count();
    match categories {
        Some(count) => (1..count + 1).contains(&(rises + falls)) && 2 * count <= values.len(),
        None => rises + falls > 0 && 20 * rises.min(falls) <= rises + falls,
    }
}

/// Whether each step is close to the one before, as those between sorted draws never are.
fn is_smooth(target: &[f32], profile: &Profile) -> bool {
    let mut sorted = target.to_vec();
    sorted.sort_ascending();
    let steps: Vec<f64> = sorted.windows(2).map(|it| f64::from(it[1] - it[0])).collect();
    let changes: f64 = steps.windows(2).map(|it| (it[1] - it[0]).abs()).sum();
    !names::suggests_key(&profile.name) && changes < 0.3 * steps.iter().sum::<f64>()
}

/// Short stretches of time among the `later` rows, which never part rows of one time.
fn blocks(times: &[u32], later: &[u32]) -> Vec<u32> {
    let mut order = later.to_vec();
    sort_rows(&mut order, times);
    let size = (order.len().isqrt() / 3).max(5);
    let (mut blocks, mut block, mut filled) = (vec![UNRANKED; times.len()], 0, 0);
    for tied in order.chunk_by(|&a, &b| times[a as usize] == times[b as usize]) {
        tied.iter().for_each(|&row| blocks[row as usize] = block);
        filled += tied.len();
        if filled >= size {
            (block, filled) = (block + 1, 0);
        }
    }
    blocks
}

/// The share of the first squared error that the second lacks, and its size in standard errors.
fn compare(
    first: &[Vec<f32>],
    second: &[Vec<f32>],
    rows: &[u32],
    groups: Option<&Vec<u32>>,
) -> (f64, f64) {
    let loss = |series: &[Vec<f32>], row: u32| -> f64 {
        series.iter().map(|it| f64::from(it[row as usize] * it[row as usize])).sum()
    };
    let gain = |&row: &u32| {
        (groups.map_or(row, |it| it[row as usize]), loss(first, row) - loss(second, row))
    };
    let mut gains: Vec<(u32, f64)> = rows.iter().map(gain).collect();
    gains.sort_short_by_key(|it| it.0);
    let sums: Vec<f64> =
        gains.chunk_by(|a, b| a.0 == b.0).map(|it| it.iter().map(|it| it.1).sum()).collect();
    let (gain, squares): (f64, f64) = (sums.iter().sum(), sums.iter().map(|it| it * it).sum());
    (gain / rows.iter().map(|&row| loss(first, row)).sum::<f64>(), gain / squares.sqrt())
}
