//! A feature as a block of a design: a weight for each level, or a smooth curve over fine bins.

use super::{Basis, Block, Codes, TermKind};
use crate::base::compact::SortFloats;
use crate::base::error::Result;
use crate::base::task::Pace;
use crate::boost::dataset::Dataset;
use crate::boost::screening::strongest;
use crate::tree::RawColumn;

const MAX_FEATURES: usize = 256;

/// Of one feature, over all outputs.
const MAX_WEIGHTS: usize = 1 << 20;

/// Half of the bins' edges are quantiles, and half are evenly spaced.
const EDGES: usize = 127;

/// With so few values, each is a bin.
const MAX_DISCRETE: usize = 32;

const MAX_SAMPLE: usize = 8192;
const MAX_WAVES: usize = 8;

/// The bins of one feature. The last code is that of a gap.
pub struct Steps {
    pub feature: usize,
    /// `None` for a category.
    pub thresholds: Option<Vec<f32>>,
}

/// The features among `wanted` that vary, or the strongest of too many.
pub async fn tabulate(
    data: &Dataset,
    wanted: impl Fn(usize) -> bool,
    pace: &Pace,
) -> Result<(Vec<Steps>, Vec<Block>)> {
    let rows = data.labels.values.len();
    let fits = |at: usize| {
        data.features[at].categories().map_or(0, <[String]>::len) * data.outputs <= MAX_WEIGHTS
    };
    let all =
        (0..data.features.len()).filter(|&at| wanted(at) && fits(at) && !data.is_set_aside(at));
    let features = strongest(data, all.collect(), MAX_FEATURES, pace).await?;
    pace.reserve("Training", (2 * rows * features.len() + 32 * rows * data.outputs) as f64).await;
    let mut found = Vec::new();
    for features in features.chunks(((1 << 20) / rows).max(2)) {
        let each = data.map_columns(features.iter().copied(), |it| of_column(it, data))?;
        found.extend(each.into_iter().flatten());
        pace.pause(0, 1).await;
    }
    Ok(found.into_iter().unzip())
}

fn of_column(column: RawColumn, data: &Dataset) -> Option<(Steps, Block)> {
    let RawColumn { feature, levels, cells } = column;
    let values = cells.into_dense(data.labels.values.len());
    if let Some(levels) = levels {
        let codes = values.iter().map(|&it| if it.is_nan() { levels as u32 } else { it as u32 });
        let codes = match levels {
            ..256 => Codes::Bytes(codes.map(|code| code as u8).collect()),
            _ => Codes::Wide(codes.collect()),
        };
        let groups = vec![(TermKind::Level, levels + 1)];
        let block = Block { codes, code_count: levels + 1, basis: Basis::Identity, groups };
        return Some((Steps { feature, thresholds: None }, block));
    }
    let training = &values[..data.labels.training_rows];
    let thresholds = thresholds(training)?;
    let code = |&value: &f32| match value.is_nan() {
        true => thresholds.len() as u8 + 1,
        false => thresholds.partition_point(|&it| it <= value) as u8,
    };
    let codes: Vec<u8> = values.iter().map(code).collect();
    let (lines, curves) = functions(training, &codes, &thresholds);
    let groups = vec![(TermKind::Line, lines.len()), (TermKind::Curve, curves.len())];
    let (code_count, basis) = (thresholds.len() + 2, Basis::Dense([lines, curves].concat()));
    let block = Block { codes: Codes::Bytes(codes), code_count, basis, groups };
    (block.len() > 0).then_some((Steps { feature, thresholds: Some(thresholds) }, block))
}

/// Quantiles part the crowded values, and even steps keep a straight line straight in the tails.
fn thresholds(training: &[f32]) -> Option<Vec<f32>> {
    let present = || training.iter().copied().filter(|it| !it.is_nan());
    let (min, max) = (present().reduce(f32::min)?, present().reduce(f32::max)?);
    let stride = present().count().div_ceil(MAX_SAMPLE);
    let mut sorted: Vec<f32> = present().step_by(stride).chain([min, max]).collect();
    sorted.sort_ascending();
    let middle = |pair: &[f32]| {
        (pair[0] < pair[1]).then(|| pair[0].midpoint(pair[1]).max(pair[0].next_up()))
    };
    let mut edges: Vec<f32> = sorted.windows(2).filter_map(middle).collect();
    if edges.len() >= MAX_DISCRETE {
        let quantile = |at: usize| sorted[at * sorted.len() / (EDGES + 1)];
        let after = |at: usize| edges.get(edges.partition_point(|&it| it <= quantile(at))).copied();
        let even = |at: usize| {
            let share = at as f64 / (EDGES + 1) as f64;
            (f64::from(min) * (1.0 - share) + f64::from(max) * share) as f32
        };
        edges = (1..=EDGES).filter_map(after).chain((1..=EDGES).map(even)).collect();
        edges.sort_ascending();
        edges.dedup();
    }
    Some(edges)
}

/// The cosine of pi times `x`, from 0 up, by its series. The library's would add 3 KB for huge angles.
fn cos_pi(x: f64) -> f64 {
    let angle = std::f64::consts::PI * (x - 2.0 * (x / 2.0).floor() - 1.0);
    -(1..=8).rev().fold(1.0, |rest, k| 1.0 - rest * angle * angle / f64::from(2 * k * (2 * k - 1)))
}

/// The value itself and whether it is missing; then cosines, which weigh less the faster they wave.
/// Each has a mean of 0, and all but the gap's own are 0 at a gap.
fn functions(training: &[f32], codes: &[u8], thresholds: &[f32]) -> (Vec<Vec<f32>>, Vec<Vec<f32>>) {
    let bins = thresholds.len() + 1;
    let (mut counts, mut sums) = (vec![0.0; bins + 1], vec![0.0; bins + 1]);
    for (&value, &code) in training.iter().zip(codes) {
        counts[usize::from(code)] += 1.0;
        sums[usize::from(code)] += f64::from(value);
    }
    let (gaps, present) = (counts[bins], training.len() as f64 - counts[bins]);
    let centre = |bin: usize| match counts[bin] > 0.0 {
        true => sums[bin] / counts[bin],
        false => f64::from(thresholds[bin.max(1) - 1].midpoint(thresholds[bin.min(bins - 2)])),
    };
    let centres: Vec<f64> = (0..bins).map(centre).collect();
    let mean = |of: &dyn Fn(usize) -> f64| {
        (0..bins).map(|bin| counts[bin] * of(bin)).sum::<f64>() / present
    };
    let standardised = |values: &[f64], size: f64| -> Vec<f32> {
        let middle = mean(&|bin| values[bin]);
        let spread = mean(&|bin| (values[bin] - middle) * (values[bin] - middle)).sqrt();
        let value =
            |it: &f64| if spread > 0.0 { ((it - middle) * size / spread) as f32 } else { 0.0 };
        values.iter().map(value).chain([0.0]).collect()
    };
    let distinct = counts[..bins].iter().filter(|&&count| count > 0.0).count();
    let mut lines = Vec::from_iter((distinct > 1).then(|| standardised(&centres, 1.0)));
    if gaps > 0.0 {
        let share = (gaps / training.len() as f64) as f32;
        lines.push((0..=bins).map(|bin| 2.0 * (f32::from(bin == bins) - share)).collect());
    }
    // Ranks alone would flatten the tails, and values alone would crowd the middle.
    let mut below = 0.0;
    let place = |bin: usize| {
        below += counts[bin];
        let by_value = (centres[bin] - centres[0]) / (centres[bins - 1] - centres[0]);
        by_value.midpoint((below - counts[bin] / 2.0) / present)
    };
    let places: Vec<f64> = (0..bins).map(place).collect();
    let wave = |count: usize| {
        let angle = |place: &f64| cos_pi(count as f64 * place);
        standardised(
            &Vec::from_iter(places.iter().map(angle)),
            0.4 / (count as f64 * (count as f64).sqrt()),
        )
    };
    let waves = if distinct > 2 { MAX_WAVES.min(distinct - 1) } else { 0 };
    (lines, (1..=waves).map(wave).collect())
}
