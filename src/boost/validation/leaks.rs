//! Whether a column gives the target away.

use crate::boost::random::{Draws, Purpose};
use crate::sketch::to_key;

const SAMPLE_ROWS: usize = 2048;

/// How much of the target a column must explain by itself.
pub const LEAK: f64 = 0.975;

pub struct LeakTest {
    /// Rows in a random order, with their class or their target's rank among them.
    sample: Vec<(usize, f32)>,
    classes: Option<usize>,
    /// How far apart the targets of two rows of the sample are, on average.
    usual_distance: f64,
}

impl LeakTest {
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
        rows.sort_unstable_by_key(|&row| draws.within(0).bits(row));

        let mut sorted: Vec<f32> = rows.iter().map(|&row| labels[row]).collect();
        sorted.sort_unstable_by(f32::total_cmp);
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
        self.association(|row| values[row].into()) >= LEAK
    }

    /// The share of the target that a column explains. Rows that are neighbours by the column have
    /// like targets only if it tells the target.
    pub fn association(&self, value_of: impl Fn(usize) -> f64) -> f64 {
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
        if usual < 10.0 { 0.0 } else { 1.0 - (self.distance(&ordered) - unavoidable) / usual }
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
