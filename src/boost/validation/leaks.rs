//! Whether a column gives the target away.

use super::profile::Profile;
use super::{Structure, pick, sort_key};
use crate::base::compact::sort_rows;
use crate::base::compact::{SortFloats, SortShort};
use crate::base::random::{Draws, Purpose};
use crate::boost::problem::Problem;
use crate::sketch::to_key;

const SAMPLE_ROWS: usize = 2048;

/// How much of the target a column must explain by itself.
const LEAK: f64 = 0.975;

/// Under a time, a leak must also show in this many rows that lie far apart.
const DISTANT_ROWS: usize = 40;

/// Rows of one group, or of nearby times, are neighbours by many an honest column.
pub(super) fn leaks(problem: &Problem, profile: &Profile, structure: &Structure) -> bool {
    if profile.association < LEAK || structure.is_random() {
        return profile.association >= LEAK;
    }
    let mut positions = problem.all_positions();
    if let Some(groups) = structure.groups.first().filter(|it| it.count() >= DISTANT_ROWS / 2) {
        let mut is_taken = vec![false; groups.count()];
        positions.retain(|&at| {
            !std::mem::replace(&mut is_taken[groups.keys[at as usize] as usize], true)
        });
    }
    if let Some(time) = &structure.time {
        sort_rows(&mut positions, &time.keys);
        positions =
            positions.iter().copied().step_by(positions.len().div_ceil(DISTANT_ROWS)).collect();
    }
    let (column, rows) =
        (problem.input.whole_column(profile.position), pick(&problem.rows, &positions));
    let test = LeakTest::new(&pick(&problem.labels, &positions), problem.class_count());
    test.association(|at| sort_key(&column, rows[at] as usize)).is_none_or(|share| share >= 0.95)
}

pub struct LeakTest {
    /// Rows in a random order, with their class or their target's rank among them.
    sample: Vec<(usize, f32)>,
    classes: Option<usize>,
    /// How far apart the targets of two rows of the sample are, on average.
    usual_distance: f64,
}

impl LeakTest {
    pub fn is_leak(association: f64) -> bool {
        association >= LEAK
    }

    /// With `classes`, the labels are their indices.
    pub fn new(labels: &[f32], classes: Option<usize>) -> Self {
        let stratum = |row: usize| classes.map_or(0, |_| labels[row] as usize);
        let mut sizes = vec![0.0; classes.unwrap_or(1)];
        (0..labels.len()).for_each(|row| sizes[stratum(row)] += 1.0);
        // Classes get equal shares, or a rare one would hardly be in it.
        let (quota, draws) =
            ((SAMPLE_ROWS / sizes.len()) as f64, Draws::new(0, Purpose::Advice, 0));
        let mut rows: Vec<usize> = (0..labels.len())
            .filter(|&row| draws.uniform(row) * sizes[stratum(row)] < quota)
            .collect();
        rows.sort_short_by_key(|&row| draws.within(0).bits(row));

        let mut sorted: Vec<f32> = rows.iter().map(|&row| labels[row]).collect();
        sorted.sort_ascending();
        let rank = |label: f32| {
            (sorted.partition_point(|&it| it < label) + sorted.partition_point(|&it| it <= label))
                as f32
        };
        let place =
            |row: usize| (row, if classes.is_some() { labels[row] } else { rank(labels[row]) });
        let sample: Vec<_> = rows.into_iter().map(place).collect();
        let mut test = Self { sample, classes, usual_distance: 0.0 };
        test.usual_distance = test.distance(&test.sample);
        test
    }

    pub fn leaks(&self, values: &[f32]) -> bool {
        self.association(|row| values[row].into()).is_some_and(|share| share >= LEAK)
    }

    /// The share of the target that a column explains, if the rows can tell. Rows that are neighbours by the column have
    /// like targets only if it tells the target.
    pub fn association(&self, value_of: impl Fn(usize) -> f64) -> Option<f64> {
        let key = |(position, &(row, _)): (usize, &(usize, f32))| {
            let value = Some(value_of(row) as f32).filter(|it| !it.is_nan());
            u64::from(to_key(value.unwrap_or(f32::INFINITY))) << 32 | position as u64
        };
        let mut keys: Vec<u64> = self.sample.iter().enumerate().map(key).collect();
        keys.sort_unstable();
        let ordered: Vec<_> =
            keys.into_iter().map(|key| self.sample[key as u32 as usize]).collect();
        // Even a copy of the target changes class between one class and the next.
        let unavoidable = self.classes.map_or(0.0, |classes| (classes - 1) as f64);
        let usual = self.usual_distance - unavoidable;
        (usual >= 10.0).then(|| 1.0 - (self.distance(&ordered) - unavoidable) / usual)
    }

    fn distance(&self, rows: &[(usize, f32)]) -> f64 {
        let apart = |pair: &[(usize, f32)]| {
            let difference = f64::from(pair[0].1 - pair[1].1);
            if self.classes.is_some() {
                f64::from(difference != 0.0)
            } else {
                difference * difference
            }
        };
        rows.windows(2).map(apart).sum()
    }
}
