//! The series of a panel, such as each shop's sales by day.

use super::copies::mix;
use super::dependence::{Dependence, Pair};
use super::pilot::{SAMPLE_ROWS, centred_ranks};
use super::profile::Profile;
use super::{Keyed, UNRANKED, dense_ranks, sort_key};
use crate::base::compact::SortShort;
use crate::boost::problem::Problem;
use crate::table::ColumnType;

/// How many columns are tried as the name of a row's series, or as a part of it.
const MAX_COLUMNS: usize = 6;

/// Each row's series. Up to three columns name it, and tell apart the rows of one time.
pub fn find_series(problem: &Problem, profiles: &[Profile], time: &Keyed) -> Option<Vec<u32>> {
    let (rows, times) = (time.keys.len(), time.count().max(1));
    let could_name = |it: &&Profile| {
        (it.kind == ColumnType::Category || (it.kind == ColumnType::Number && it.tally.are_whole))
            && 2 * rows >= 3 * times
            && it.name != time.column
            && (2..it.tally.rows).contains(&it.tally.levels)
    };
    let mut columns: Vec<&Profile> = profiles.iter().filter(could_name).collect();
    let fit = |it: &Profile| (it.kind != ColumnType::Category, it.tally.levels);
    columns.sort_short_by_key(|it| fit(it));
    let singles = columns.iter().filter(|it| it.tally.levels >= (rows / times).min(1000));
    let mut choices: Vec<Vec<&Profile>> = singles.take(MAX_COLUMNS).map(|&it| vec![it]).collect();
    choices.sort_short_by_key(|it| it[0].tally.levels);
    columns.truncate(MAX_COLUMNS);
    for size in [2, 3] {
        let subsets = (0u32..1 << columns.len()).filter(|set| set.count_ones() == size);
        let members = |set: u32| (0..).zip(&columns).filter(move |it| set >> it.0 & 1 == 1);
        choices.extend(subsets.map(|set| members(set).map(|it| *it.1).collect()));
    }

    // Every row of some of the times.
    let stride = (rows / SAMPLE_ROWS + 1) as u32;
    let is_tried = |&at: &usize| time.keys[at] != UNRANKED && time.keys[at].is_multiple_of(stride);
    let tried: Vec<usize> = (0..rows).filter(is_tried).take(4 * SAMPLE_ROWS).collect();
    let tells_apart = |choice: &Vec<&Profile>| {
        let own = hashes(problem, choice, tried.iter().copied());
        let mut cells = Vec::from_iter(own.into_iter().zip(tried.iter().map(|&at| time.keys[at])));
        cells.sort_unstable();
        cells.dedup();
        let series = cells.chunk_by(|a, b| a.0 == b.0).count();
        // Any few columns tell rows apart, but only those of a panel come again and again.
        50 * cells.len() >= 49 * tried.len() && (choice.len() == 1 || series <= 2 * rows / times)
    };
    let all = hashes(problem, &choices.into_iter().find(tells_apart)?, 0..rows);
    Some(dense_ranks(&Vec::from_iter(all.into_iter().map(|it| (it >> 11) as f64))).1)
}

fn hashes(
    problem: &Problem,
    columns: &[&Profile],
    positions: impl Iterator<Item = usize> + Clone,
) -> Vec<u64> {
    let mut hashes = vec![0; positions.clone().count()];
    for profile in columns {
        let column = problem.input.whole_column(profile.position);
        for (hash, at) in hashes.iter_mut().zip(positions.clone()) {
            *hash = mix(*hash, sort_key(&column, problem.rows[at] as usize));
        }
    }
    hashes
}

/// How far each target follows the one before it in its series, beyond the series' own level.
pub fn serial_dependence(problem: &Problem, series: &[u32], times: &[u32]) -> Dependence {
    let stride = (times.len() / (4 * SAMPLE_ROWS) + 1) as u32;
    let is_taken = |&at: &usize| times[at] != UNRANKED && series[at].is_multiple_of(stride);
    let mut order: Vec<usize> = (0..times.len()).filter(is_taken).collect();
    order.sort_short_by_key(|&at| (series[at], times[at]));
    let ranks = centred_ranks(&Vec::from_iter(order.iter().map(|&at| problem.labels[at])));
    let (mut deviations, mut pairs): (Vec<f32>, Vec<Pair>) = Default::default();
    for run in order.chunk_by(|&a, &b| series[a] == series[b]) {
        let start = deviations.len();
        let own = &ranks[start..start + run.len()];
        let mean = own.iter().sum::<f32>() / own.len() as f32;
        deviations.extend(own.iter().map(|rank| rank - mean));
        pairs.extend((start as u32 + 1..deviations.len() as u32).map(|row| (row - 1, row)));
    }
    Dependence::of(&[deviations], &pairs, &[])
}
