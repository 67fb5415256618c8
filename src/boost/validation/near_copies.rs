//! Finding rows that nearly repeat each other, as a patient's do when no column names the patient.
//!
//! Around such a row lie a few very close neighbours and then a gap. They count as its copies if
//! their targets are much more like its own than those just beyond the gap are.

use super::profile::Profile;
use super::sort_key;
use crate::base::compact::SortFloats;
use crate::base::random::{Draws, Purpose};
use crate::base::task::Pace;
use crate::boost::problem::Problem;
use crate::table::ColumnType;

const MAX_COLUMNS: usize = 8;
const NEIGHBOURS: usize = 24;

/// How many rows' neighbours are looked at: first to rule most tables out, and then in all.
const PROBES: [usize; 2] = [12, 96];

/// Among evenly spread rows, `k * ln(d[k + 1] / d[k])` is exponential for the `k`th distance `d`,
/// with a mean of one over the dimension. A gap is this many means.
const MIN_GAP: f32 = 6.0;

/// The share of the target's variance that the close neighbours tell beyond the next ones.
const MIN_EFFECT: f64 = 0.25;

/// Rows are compared within blocks of near ones, which are drawn anew in each pass.
const BLOCK_ROWS: usize = 256;
const PASSES: usize = 4;

/// Each row's measurements, in units of their columns' interquartile ranges.
struct Points {
    columns: Vec<Vec<f32>>,
}

/// The rows on each side of a gap, nearest first, with their squared distances.
struct Cluster {
    row: usize,
    inside: Vec<(f32, u32)>,
    outside: Vec<(f32, u32)>,
}

/// A number for each row that its near copies share.
pub async fn find_near_copies(
    problem: &Problem,
    features: &[&Profile],
    pace: &Pace,
) -> Option<Vec<u32>> {
    let (points, rows) = (Points::of(problem, features)?, problem.rows.len());
    let draws = Draws::new(0, Purpose::Copies, 0);
    let mut clusters = Vec::new();
    for probe in 0..PROBES[1] {
        if probe == PROBES[0] && clusters.len() < 2 {
            return None;
        }
        clusters.extend(points.cluster_at((draws.bits(probe) % rows as u64) as usize));
        pace.pause(0, 1).await;
    }
    if 3 * clusters.len() < PROBES[1] || effect(problem, &clusters) < MIN_EFFECT {
        return None;
    }
    let mut reaches = Vec::from_iter(clusters.iter().filter_map(|it| Some(it.inside.last()?.0)));
    reaches.sort_ascending();
    // Too long a reach chains the clusters into one, and leaves nothing to split.
    for shrink in [1.0, 0.7, 0.5, 0.3] {
        let keys = points.link(reaches[reaches.len() / 2] * shrink, pace).await;
        let mut sizes = vec![0; rows];
        keys.iter().for_each(|&key| sizes[key as usize] += 1);
        if sizes.iter().all(|&size| 5 * size <= rows) {
            return Some(keys);
        }
    }
    None
}

fn effect(problem: &Problem, clusters: &[Cluster]) -> f64 {
    let labels = &problem.labels;
    let apart = |a: usize, b: usize| match problem.class_count() {
        Some(_) => f64::from(labels[a] != labels[b]),
        None => (f64::from(labels[a]) - f64::from(labels[b])).powi(2),
    };
    let mean = |row: usize, others: &[(f32, u32)]| {
        others.iter().map(|it| apart(row, it.1 as usize)).sum::<f64>() / others.len() as f64
    };
    let (mut gain, mut spread) = (0.0, 0.0);
    for Cluster { row, inside, outside } in clusters {
        let strangers = (0..labels.len()).step_by(labels.len() / 200 + 1);
        spread += strangers.clone().map(|it| apart(*row, it)).sum::<f64>() / strangers.len() as f64;
        gain += mean(*row, outside) - mean(*row, inside);
    }
    if spread > 0.0 { gain / spread } else { 0.0 }
}

impl Points {
    fn of(problem: &Problem, features: &[&Profile]) -> Option<Self> {
        let is_measurement = |it: &&&Profile| {
            it.kind == ColumnType::Number
                && it.tally.levels >= (it.tally.rows / 2).min(100)
                && it.tally.top_share < 0.1
                && it.tally.missing_share < 0.05
        };
        let scaled = |profile: &&Profile| {
            let column = problem.input.whole_column(profile.position);
            let value = |&row: &u32| sort_key(&column, row as usize);
            let some = problem.rows.iter().step_by(problem.rows.len() / 200 + 1).map(value);
            let mut some: Vec<f64> = some.filter(|it| !it.is_nan()).collect();
            some.sort_ascending();
            let quartile = |which: usize| some.get(some.len() * which / 4).copied();
            let (middle, width) = (quartile(2)?, quartile(3)? - quartile(1)?);
            let scale = |it: f64| {
                if it.is_nan() { 0.0 } else { ((it - middle) / width).clamp(-1e6, 1e6) as f32 }
            };
            (width > 0.0).then(|| problem.rows.iter().map(value).map(scale).collect())
        };
        let measurements = features.iter().filter(is_measurement).take(MAX_COLUMNS);
        let columns: Vec<Vec<f32>> = measurements.filter_map(scaled).collect();
        (columns.len() > 1 && problem.rows.len() > 2 * NEIGHBOURS).then_some(Self { columns })
    }

    fn cluster_at(&self, row: usize) -> Option<Cluster> {
        let mut distances = vec![0.0; self.columns[0].len()];
        for column in &self.columns {
            let own = column[row];
            distances.iter_mut().zip(column).for_each(|(sum, it)| *sum += (it - own) * (it - own));
        }
        distances[row] = f32::INFINITY;
        let mut nearest = vec![(f32::INFINITY, 0); NEIGHBOURS];
        for (other, &distance) in (0..).zip(&distances) {
            if distance < nearest[NEIGHBOURS - 1].0 {
                nearest.pop();
                nearest.insert(nearest.partition_point(|it| it.0 <= distance), (distance, other));
            }
        }
        let step = |(pair, k): (&[(f32, u32)], u8)| {
            f32::from(k) * libm::logf(pair[1].0.max(1e-12) / pair[0].0.max(1e-12)) / 2.0
        };
        let steps: Vec<f32> = nearest.windows(2).zip(1..).map(step).collect();
        let mut sorted = steps.clone();
        sorted.sort_ascending();
        let mean =
            (sorted[NEIGHBOURS / 2] / std::f32::consts::LN_2).max(1.0 / self.columns.len() as f32);
        let size = 1 + steps.iter().position(|&step| step > MIN_GAP * mean)?;
        let outside = nearest.split_off(size);
        Some(Cluster { row, inside: nearest, outside })
    }

    /// Joins each row to those within a squared distance, and to its nearest if that is not much further.
    async fn link(&self, reach: f32, pace: &Pace) -> Vec<u32> {
        let rows = self.columns[0].len() as u32;
        let (mut sets, mut nearest) = (
            DisjointSets(Vec::from_iter(0..rows)),
            Vec::from_iter((0..rows).map(|row| (4.0 * reach, row))),
        );
        let mut order = sets.0.clone();
        for pass in 1..=PASSES {
            let draws = Draws::new(1, Purpose::Copies, pass);
            let (mut blocks, mut cuts) = (vec![&mut order[..]], 0);
            while let Some(block) = blocks.pop() {
                if block.len() > BLOCK_ROWS {
                    cuts += 2;
                    let column =
                        &self.columns[(draws.bits(cuts) % self.columns.len() as u64) as usize];
                    let cut = (block.len() as f64 * (0.3 + 0.4 * draws.uniform(cuts + 1))) as usize;
                    let key = |&row: &u32| (column[row as usize], row);
                    block.select_nth_unstable_by(cut, |a, b| {
                        key(a).0.total_cmp(&key(b).0).then(a.cmp(b))
                    });
                    blocks.extend(<[_; 2]>::from(block.split_at_mut(cut)));
                    continue;
                }
                for (at, &a) in block.iter().enumerate() {
                    for &b in &block[..at] {
                        let distance = self.distance(a, b);
                        if distance <= reach {
                            sets.join(a, b);
                        }
                        for (own, other) in [(a, b), (b, a)] {
                            if (distance, other) < nearest[own as usize] {
                                nearest[own as usize] = (distance, other);
                            }
                        }
                    }
                }
                pace.pause(0, 1).await;
            }
        }
        (0..).zip(nearest).for_each(|(row, (_, other))| sets.join(row, other));
        (0..rows).map(|row| sets.root(row)).collect()
    }

    fn distance(&self, a: u32, b: u32) -> f32 {
        self.columns.iter().map(|it| it[a as usize] - it[b as usize]).map(|it| it * it).sum()
    }
}

/// Each row's parent. A set's root is its first row.
struct DisjointSets(Vec<u32>);

impl DisjointSets {
    fn root(&mut self, mut row: u32) -> u32 {
        while self.0[row as usize] != row {
            self.0[row as usize] = self.0[self.0[row as usize] as usize];
            row = self.0[row as usize];
        }
        row
    }

    fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b) as usize] = a.min(b);
    }
}
