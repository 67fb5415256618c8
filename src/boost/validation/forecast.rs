//! What scoring on later rows needs: stretches of time, and the last value that was known.

use super::profile::Profile;
use super::series::find_series;
use super::{Fold, Keyed, UNRANKED, sort_key};
use crate::base::compact::sort_rows;
use crate::boost::problem::Problem;

/// Each row's stretch of time: at most `count` of about equal size, numbered from 0 with no gaps.
pub fn periods(times: &[u32], count: usize) -> Vec<u32> {
    let mut sorted = times.to_vec();
    sorted.sort_unstable();
    let mut starts: Vec<u32> = (0..count).map(|it| sorted[it * sorted.len() / count]).collect();
    starts.dedup();
    times.iter().map(|time| starts.partition_point(|start| start <= time) as u32 - 1).collect()
}

/// The targets' past.
pub struct History {
    times: Vec<u32>,
    /// Which series each row belongs to, as each shop's in a table of shops by days.
    series: Vec<u32>,
    /// Each row's previous target, where a column tells it to the model too.
    previous: Option<Vec<f32>>,
}

impl History {
    pub fn new(problem: &Problem, profiles: &[Profile], time: &Keyed) -> Self {
        let times = time.keys.clone();
        let series = find_series(problem, profiles, time).unwrap_or_else(|| vec![0; times.len()]);
        let mut order: Vec<u32> = (0..times.len() as u32).collect();
        sort_rows(&mut order, &times);
        sort_rows(&mut order, &series);
        let order: Vec<usize> = order.into_iter().map(|at| at as usize).collect();
        let mut previous = vec![f32::NAN; times.len()];
        for pair in order.windows(2).filter(|pair| series[pair[0]] == series[pair[1]]) {
            previous[pair[1]] = problem.labels[pair[0]];
        }
        let is_lag = |profile: &&Profile| {
            let column = problem.input.whole_column(profile.position);
            let tried = (0..times.len()).step_by(times.len() / 200 + 1);
            let (mut equal, mut known) = (0, 0);
            for at in tried.filter(|&at| !previous[at].is_nan()) {
                let (cell, wanted) =
                    (sort_key(&column, problem.rows[at] as usize), f64::from(previous[at]));
                equal += usize::from((cell - wanted).abs() <= 1e-4 * wanted.abs());
                known += 1;
            }
            10 * equal > 9 * known
        };
        let has_lag =
            profiles.iter().filter(|it| problem.may_learn_from(&it.name)).any(|it| is_lag(&it));
        Self { previous: has_lag.then_some(previous), times, series }
    }

    /// For each scored row, the last target of its series that the fold's model could know.
    pub fn last_values(&self, problem: &Problem, fold: &Fold) -> Vec<f32> {
        let count = self.series.iter().max().map_or(0, |&max| max as usize + 1);
        let (mut each, mut overall) = (vec![Latest::default(); count], Latest::default());
        for at in fold.train.iter().map(|&at| at as usize).filter(|&at| self.times[at] != UNRANKED)
        {
            each[self.series[at] as usize].see(self.times[at], problem.labels[at]);
            overall.see(self.times[at], problem.labels[at]);
        }
        let last = |&at: &u32| {
            let own = each[self.series[at as usize] as usize];
            let Latest { sum, rows, label, .. } = if own.rows > 0.0 { own } else { overall };
            let previous =
                self.previous.as_ref().map(|it| it[at as usize]).filter(|it| !it.is_nan());
            let is_class = problem.class_count().is_some();
            previous.unwrap_or(if is_class { label } else { (sum / rows.max(1.0)) as f32 })
        };
        fold.test.iter().map(last).collect()
    }
}

/// The targets at the latest time so far.
#[derive(Clone, Copy, Default)]
struct Latest {
    time: u32,
    sum: f64,
    rows: f64,
    label: f32,
}

impl Latest {
    fn see(&mut self, time: u32, label: f32) {
        if time > self.time {
            *self = Self { time, ..Self::default() };
        }
        if time == self.time {
            *self = Self { time, sum: self.sum + f64::from(label), rows: self.rows + 1.0, label };
        }
    }
}
