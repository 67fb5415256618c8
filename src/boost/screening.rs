//! Ranking features by what each tells by itself, where there are too many to try them all.

use super::booster::Labels;
use super::dataset::Dataset;
use crate::base::compact::{SortFloats, SortShort};
use crate::base::error::Result;
use crate::base::task::Pace;
use crate::tree::{Cells, RawColumn};

/// Few bins find a rise or a fall as surely as a line would, and a bend too.
const BINS: usize = 4;
const SAMPLE: usize = 128;

/// Trees try at least so many dense features, and at least one for each row.
const MIN_FEATURES: usize = 500;

/// The `count` strongest of some features, in rising order.
pub async fn strongest(
    data: &Dataset,
    features: Vec<usize>,
    count: usize,
    pace: &Pace,
) -> Result<Vec<usize>> {
    if features.len() <= count {
        return Ok(features);
    }
    let (target, mut ranked) = (Target::of(data), Vec::new());
    let cells: usize = features.iter().map(|&at| data.cell_count(at) + SAMPLE).sum();
    for features in features.chunks(features.len().div_ceil((cells >> 20).max(1))) {
        ranked.extend(
            data.map_columns(features.iter().copied(), |it| (target.strength(&it), it.feature))?,
        );
        pace.pause(0, 1).await;
    }
    ranked.sort_short_by(|a, b| b.0.total_cmp(&a.0));
    let mut kept: Vec<usize> = ranked[..count].iter().map(|it| it.1).collect();
    kept.sort_short_by_key(|&at| at);
    Ok(kept)
}

pub fn features_to_keep(dense: usize, rows: usize) -> usize {
    let enough = rows.max(MIN_FEATURES);
    if dense > 2 * enough { enough } else { dense }
}

/// Where dense features far outnumber the rows, most of what trees would find in the weak is chance.
pub async fn set_weak_aside(data: &mut Dataset, pace: &Pace) -> Result<()> {
    let (rows, all) = (data.labels.values.len(), data.features.len());
    let is_dense = |&at: &usize| data.cell_count(at) == rows;
    let dense: Vec<usize> = (0..all).filter(is_dense).collect();
    let count = features_to_keep(dense.len(), data.labels.training_rows);
    if count < dense.len() {
        let mut set_aside = vec![false; all];
        dense.iter().for_each(|&at| set_aside[at] = true);
        strongest(data, dense, count, pace).await?.into_iter().for_each(|at| set_aside[at] = false);
        data.set_aside = set_aside;
    }
    Ok(())
}

/// Some sample quantiles, which part values into `bins` bins.
pub fn quantile_edges(values: &[f32], bins: usize) -> Vec<f32> {
    let stride = values.len().div_ceil(SAMPLE).max(1);
    let mut sample: Vec<f32> =
        values.iter().step_by(stride).copied().filter(|it| !it.is_nan()).collect();
    sample.sort_ascending();
    (1..bins).filter_map(|at| sample.get(at * sample.len() / bins).copied()).collect()
}

/// A gap's bin comes after the last.
#[inline(always)]
pub fn bin_among(edges: &[f32], value: f32) -> usize {
    // In a column of two values, the edges may all be the higher one.
    let passed = |(at, &edge): (usize, &f32)| {
        usize::from(
            value > edge || (at == 0 && value == edge && edges[0] == edges[edges.len() - 1]),
        )
    };
    if value.is_nan() { edges.len() + 1 } else { edges.iter().enumerate().map(passed).sum() }
}

/// For each class, or for the one amount: its sum over the training rows, and the variance of a row.
struct Target<'a> {
    labels: &'a Labels,
    has_classes: bool,
    moments: Vec<(f64, f64)>,
}

impl<'a> Target<'a> {
    fn of(data: &'a Dataset) -> Self {
        let (labels, has_classes) = (&data.labels, data.outputs > 1);
        let mut target = Self { labels, has_classes, moments: vec![(0.0, 0.0); data.outputs] };
        let rows = labels.training_rows as f64;
        for row in 0..labels.training_rows {
            let (output, value) = target.entry(row);
            let (sum, squares) = target.moments[output];
            target.moments[output] = (sum + value, squares + value * value);
        }
        target.moments.iter_mut().for_each(|it| it.1 = it.1 / rows - (it.0 / rows) * (it.0 / rows));
        target
    }

    /// An amount counts from the first row's, which keeps its squares exact.
    fn entry(&self, row: usize) -> (usize, f64) {
        let (label, first) = (self.labels.values[row], self.labels.values[0]);
        if self.has_classes {
            (label as usize, 1.0)
        } else {
            (0, f64::from(label) - f64::from(first))
        }
    }

    /// How far the bins' means spread beyond chance, in standard deviations.
    #[inline(never)]
    fn strength(&self, column: &RawColumn) -> f64 {
        let (training, outputs) = (self.labels.training_rows, self.moments.len());
        let (values, rows) = match &column.cells {
            Cells::Dense(values) => (&values[..training], None),
            Cells::Sparse { rows, values } => {
                (&values[..rows.partition_point(|&it| (it as usize) < training)], Some(rows))
            }
        };
        let present = (0..values.len()).filter(|&at| !values[at].is_nan());
        let edges = quantile_edges(&Vec::from_iter(present.clone().map(|at| values[at])), BINS);
        let bins = column.levels.map_or(BINS, |levels| levels.clamp(1, (1 << 20) / outputs + 1));
        let (mut counts, mut sums) = (vec![0.0; bins + 1], vec![0.0; (bins + 1) * outputs]);
        // Every row starts as a gap.
        counts[bins] = training as f64;
        sums[bins * outputs..].iter_mut().zip(&self.moments).for_each(|(sum, it)| *sum = it.0);
        for at in present {
            let bin = column
                .levels
                .map_or_else(|| bin_among(&edges, values[at]), |_| values[at] as usize % bins);
            let (output, value) = self.entry(rows.map_or(at, |rows| rows[at] as usize));
            for (bin, sign) in [(bin, 1.0), (bins, -1.0)] {
                counts[bin] += sign;
                sums[bin * outputs + output] += sign * value;
            }
        }
        let (mut spread, mut freedom) = (0.0, -(outputs as f64));
        for (&count, sums) in counts.iter().zip(sums.chunks(outputs)).filter(|it| *it.0 > 0.0) {
            for (sum, &(total, variance)) in
                sums.iter().zip(&self.moments).filter(|it| it.1.1 > 0.0)
            {
                let excess = sum - count * total / training as f64;
                spread += excess * excess / (count * variance);
            }
            freedom += outputs as f64;
        }
        if freedom > 0.0 { (spread - freedom) / (2.0 * freedom).sqrt() } else { f64::MIN }
    }
}
