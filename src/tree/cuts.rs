//! Where a numeric column is cut into bins.

use super::{BinSearch, STRIP};
use crate::sketch::{QuantileStream, Summary};

/// The most bins whose codes, with one for missing values, fit 16 bits.
const MAX_BINS: usize = u16::MAX as usize;

#[derive(Clone, Debug, PartialEq)]
pub struct Cuts {
    /// Bin `i` holds the values below `thresholds[i]` that no earlier bin holds. The last bin's
    /// threshold parts present from missing; it is left out if no float lies above the values.
    pub thresholds: Vec<f32>,
    pub bins: usize,
    /// No value lies below this, so it too parts present from missing.
    floor: f32,
}

impl Cuts {
    /// Cuts from the first `training_rows` values; the rest are only held out.
    pub fn sketch(
        values: &[f32],
        training_rows: usize,
        weights: Option<&[f32]>,
        max_bin: usize,
    ) -> Self {
        let training = &values[..training_rows];
        // Giving up one bin in 256 keeps the missing code within a byte.
        let byte_is_full = max_bin == 256 && training.iter().any(|value| value.is_nan());
        let max_bin = if byte_is_full { 255 } else { max_bin.min(MAX_BINS) };

        let summary = summarise(training, weights, 0.5 / max_bin.max(256) as f64);
        let edges = summary.boundaries(max_bin);
        let mut thresholds: Vec<f32> = edges.iter().skip(1).map(|&edge| edge as f32).collect();
        let bins = thresholds.len() + 1;
        let mut floor = f32::MIN;
        if let Some((min, max)) = summary.min().zip(summary.max()) {
            let (min, max) = (min as f32, max as f32);
            // The outer edges are XGBoost's, widened to hold the rows that are only held out.
            let (least, most) = values.iter().fold((min, max), |(min, max), &value| {
                (if value < min { value } else { min }, if value > max { value } else { max })
            });
            floor = (min - (min.abs() + 1e-5)).min(least).max(f32::MIN);
            let ceiling = (max + (max.abs() + 1e-5)).min(f32::MAX).max(most.next_up());
            thresholds.extend(ceiling.is_finite().then_some(ceiling));
        }
        Self { thresholds, bins, floor }
    }

    /// Moves each threshold between bins to half way from the highest training value below it.
    pub fn centre(&mut self, training: &[f32]) {
        let mut highest = vec![f32::MIN; self.bins];
        for &value in training.iter().filter(|it| !it.is_nan()) {
            let bin = self.bin(value).min(self.bins - 1);
            highest[bin] = highest[bin].max(value);
        }
        for (threshold, below) in self.thresholds[..self.bins - 1].iter_mut().zip(highest) {
            if below > f32::MIN {
                *threshold = below.midpoint(*threshold).max(below.next_up());
            }
        }
    }

    pub(super) fn lower_edge(&self, bin: usize) -> f32 {
        bin.checked_sub(1).map_or(self.floor, |before| self.thresholds[before])
    }

    /// The bin that holds a value, or that a threshold begins.
    pub(super) fn bin(&self, value: f32) -> usize {
        self.thresholds.partition_point(|&cut| cut <= value)
    }

    /// Each value's bin, with `self.bins` for a missing one.
    pub fn assign(&self, values: &[f32], codes: &mut [u16]) {
        let search = BinSearch::new(&self.thresholds[..self.bins - 1]);
        for (values, codes) in values.chunks(STRIP).zip(codes.chunks_mut(STRIP)) {
            let padded = || std::array::from_fn(|lane| *values.get(lane).unwrap_or(&0.0));
            let strip = values.first_chunk().copied().unwrap_or_else(padded);
            for (code, (rank, value)) in
                codes.iter_mut().zip(search.ranks(&strip).iter().zip(strip))
            {
                *code = if value.is_nan() { self.bins as u16 } else { *rank as u16 };
            }
        }
    }
}

fn summarise(values: &[f32], weights: Option<&[f32]>, error: f64) -> Summary {
    let mut stream = QuantileStream::new(error);
    if let Some(weights) = weights {
        for (&value, &weight) in values.iter().zip(weights) {
            stream.add(value.into(), weight.into());
        }
        return stream.summary();
    }
    stream.add_floats(values);
    stream.summary()
}
