//! Columns that flatter a model: identifiers, and those that give the target away.

use super::dataset::Dataset;
use super::random::{Draws, Purpose};
use super::{Encoding, Feature};
use crate::error::{Warning, quote};
use crate::tree::Cells;

/// With fewer rows, either could be chance.
const LEAST_ROWS: usize = 30;
const SAMPLE_ROWS: usize = 2048;

/// How much of the target a column must explain by itself.
const LEAK: f64 = 0.975;

pub struct Advisor {
    training_rows: usize,
    /// Training rows in a random order, with their class or their target's rank among them.
    sample: Vec<(usize, f32)>,
    classes: Option<usize>,
    /// How far apart the targets of two rows of the sample are, on average.
    usual_distance: f64,
}

impl Advisor {
    pub fn new(data: &Dataset) -> Self {
        let labels = &data.labels.values[..data.labels.training_rows];
        let classes = data.classes.as_ref().map(|it| it.count()).filter(|_| data.is_indexed);
        Self::of_labels(labels, classes)
    }

    /// With `classes`, the labels are their indices.
    pub fn of_labels(labels: &[f32], classes: Option<usize>) -> Self {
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
        let mut advisor =
            Self { training_rows: labels.len(), sample, classes, usual_distance: 0.0 };
        advisor.usual_distance = advisor.distance(&advisor.sample);
        advisor
    }

    pub fn inspect(&self, feature: &Feature, cells: &Cells) -> Option<Warning> {
        let Cells::Dense(values) = cells else { return None };
        let name = quote(&feature.name);
        let (code, message) = if self.training_rows < LEAST_ROWS {
            return None;
        } else if self.identifies(feature, &values[..self.training_rows]) {
            let message = format!(
                "Column {name} looks like an identifier, as it differs in nearly every row. What trees \
                 learn from one rarely holds for new rows. Leave it out with ignore: [{name}]."
            );
            ("identifier-column", message)
        } else if self.leaks(values) {
            let message = format!(
                "Column {name} gives the target almost exactly by itself, so it may leak it. If it is \
                 not known when you predict, the score is too good: leave it out with ignore: [{name}]."
            );
            ("target-leak", message)
        } else {
            return None;
        };
        Some(Warning::new(code, message).in_column(&feature.name))
    }

    fn identifies(&self, feature: &Feature, values: &[f32]) -> bool {
        match &feature.encoding {
            Encoding::Levels(levels) => return levels.len() as f64 > 0.9 * values.len() as f64,
            Encoding::Number if values.iter().all(|value| value.fract() == 0.0) => {}
            _ => return false,
        }
        let distinct = |mut values: Vec<f32>| {
            values.sort_unstable_by(f32::total_cmp);
            values.dedup();
            values
        };
        if distinct(self.sample.iter().map(|&(row, _)| values[row]).collect()).len() * 100
            < self.sample.len() * 98
        {
            return false;
        }
        let sorted = distinct(values.to_vec());
        // Measurements that crowd a range so would repeat by chance.
        let is_a_count =
            f64::from(sorted[sorted.len() - 1] - sorted[0]) < 4.0 * values.len() as f64;
        sorted.len() as f64 >= 0.98 * values.len() as f64
            && (is_a_count || is_named_like_a_key(&feature.name))
    }

    /// Rows that are neighbours by a column have like targets only if it tells the target.
    pub fn leaks(&self, values: &[f32]) -> bool {
        let key = |(position, &(row, _)): (usize, &(usize, f32))| {
            let value = if values[row].is_nan() { f32::INFINITY } else { values[row] };
            u64::from(crate::sketch::to_key(value)) << 32 | position as u64
        };
        let mut keys: Vec<u64> = self.sample.iter().enumerate().map(key).collect();
        keys.sort_unstable();
        let ordered: Vec<_> =
            keys.into_iter().map(|key| self.sample[key as u32 as usize]).collect();
        // Even a copy of the target changes class between one class and the next.
        let unavoidable = self.classes.map_or(0.0, |classes| (classes - 1) as f64);
        let usual = self.usual_distance - unavoidable;
        usual >= 10.0 && self.distance(&ordered) - unavoidable <= (1.0 - LEAK) * usual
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

fn is_named_like_a_key(name: &str) -> bool {
    let mut words = name.split(|c: char| !c.is_alphanumeric());
    let is_key =
        |word: &str| ["id", "uid", "key", "index"].iter().any(|key| word.eq_ignore_ascii_case(key));
    name.ends_with("Id") || name.ends_with("ID") || words.any(is_key)
}
