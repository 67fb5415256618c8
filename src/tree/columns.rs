//! From a feature's values to the storage that its splits are searched in.

use serde::{Deserialize, Serialize};

use super::search::KEPT_BYTES;
use super::sorted::SortedColumn;
use super::{BinnedColumn, Cuts, TreeParams};

/// With a value in at least one row in this many, a sparse column is faster as bins for every row.
const ROWS_PER_DENSE_VALUE: usize = 16;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Cells {
    /// NaN is missing.
    Dense(Vec<f32>),
    /// The rising rows that have a value, and those values.
    Sparse { rows: Vec<u32>, values: Vec<f32> },
}

impl Cells {
    pub fn into_dense(self, count: usize) -> Vec<f32> {
        match self {
            Self::Dense(values) => values,
            Self::Sparse { rows, values } => {
                let mut dense = vec![f32::NAN; count];
                rows.into_iter().zip(values).for_each(|(row, value)| dense[row as usize] = value);
                dense
            }
        }
    }
}

/// One feature in every row of a run, training rows first.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RawColumn {
    pub feature: usize,
    /// For a category, how many codes it has.
    pub levels: Option<usize>,
    pub cells: Cells,
}

/// What the columns of one run share.
#[derive(Clone, Copy)]
pub struct Binning<'a> {
    pub rows: usize,
    pub training_rows: usize,
    pub weights: Option<&'a [f32]>,
    /// `None` keeps every value apart, for the exact search.
    pub max_bin: Option<usize>,
    /// Whether thresholds lie half way between values. In XGBoost they lie at the higher one.
    pub centres: bool,
}

impl Binning<'_> {
    /// About how many bytes it takes to grow trees on columns that store so many values each.
    pub fn need(&self, columns: impl Iterator<Item = usize>, params: &TreeParams) -> u64 {
        let rows = self.rows as u64;
        let (mut storage, mut slots) = (0, 0);
        for stored in columns {
            match self.max_bin.filter(|_| stored >= self.rows / ROWS_PER_DENSE_VALUE) {
                Some(bins) => (storage, slots) = (storage + 2 * rows, slots + bins.max(256) as u64),
                None => storage += 16 * stored as u64,
            }
        }
        let nodes = (1 << params.max_depth.min(20) >> 1).min(rows / 2).max(1);
        let histograms = (16 * slots * nodes).min(KEPT_BYTES as u64 + 16 * slots);
        // Gradients twice over, and the rows' order.
        storage + histograms + 22 * rows
    }
}

pub enum Prepared {
    Binned(BinnedColumn),
    Sorted(SortedColumn),
}

impl RawColumn {
    pub fn prepare(self, binning: Binning) -> Prepared {
        let Self { feature, levels, cells } = self;
        let Binning { rows: count, training_rows, weights, max_bin, centres } = binning;
        let is_dense =
            |rows: &[u32]| levels.is_some() || rows.len() >= (count / ROWS_PER_DENSE_VALUE).max(1);
        let cells = match &cells {
            Cells::Sparse { rows, .. } if is_dense(rows) => Cells::Dense(cells.into_dense(count)),
            _ => cells,
        };
        match (&cells, levels, max_bin) {
            (Cells::Dense(codes), Some(levels), _) => {
                Prepared::Binned(BinnedColumn::categories(feature, codes, levels))
            }
            (Cells::Dense(values), None, Some(max_bin)) => {
                let mut cuts = Cuts::sketch(values, training_rows, weights, max_bin);
                if centres {
                    cuts.centre(&values[..training_rows]);
                }
                Prepared::Binned(BinnedColumn::numbers(feature, values, cuts))
            }
            (Cells::Sparse { rows, values }, _, Some(max_bin)) => {
                let cuts = sparse_cuts(rows, values, binning, max_bin);
                Prepared::Sorted(SortedColumn::new(feature, cells, training_rows, Some(cuts)))
            }
            (_, _, None) => {
                Prepared::Sorted(SortedColumn::new(feature, cells, training_rows, None))
            }
        }
    }
}

/// The cuts that the column would get if it were dense.
fn sparse_cuts(rows: &[u32], values: &[f32], binning: Binning, max_bin: usize) -> Cuts {
    let training = rows.partition_point(|&row| (row as usize) < binning.training_rows);
    // One gap stands for all of them.
    let gaps = usize::from(training < binning.training_rows);
    let values = [&[f32::NAN][..gaps], values].concat();
    let weights: Option<Vec<f32>> = binning.weights.map(|weights| {
        std::iter::repeat_n(1.0, gaps)
            .chain(rows.iter().map(|&row| weights[row as usize]))
            .collect()
    });
    Cuts::sketch(&values, gaps + training, weights.as_deref(), max_bin)
}
