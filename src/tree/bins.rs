//! Columns as bin codes: by column for routing rows, and in row-wise tiles for histograms.

use super::bitmap_partition::CodeSet;
use super::route::Router;
use super::{Branch, Cuts, Rule};
use crate::base::parallel;

/// The most columns in a tile. Their histograms then fit a 32 KB cache together.
pub(super) const TILE_WIDTH: usize = 8;

pub(super) type TileRow = [u8; TILE_WIDTH];

#[derive(Debug)]
pub enum Codes {
    Bytes(Vec<u8>),
    Wide(Vec<u16>),
}

#[derive(Debug)]
pub struct BinnedColumn {
    /// The model's feature. A matrix may hold any subset of them.
    pub(super) feature: usize,
    /// `None` for categories, whose bins are their codes.
    pub(super) cuts: Option<Cuts>,
    /// The number of bins for present values, and so the code of a missing one.
    pub(super) bins: usize,
    /// The number of codes in use, the missing one included if any row has it.
    pub(super) slots: usize,
    pub(super) codes: Codes,
}

impl BinnedColumn {
    pub fn numbers(feature: usize, values: &[f32], cuts: Cuts) -> Self {
        let mut codes = vec![0; values.len()];
        cuts.assign(values, &mut codes);
        Self::new(feature, cuts.bins, Some(cuts), codes)
    }

    /// `values` are codes below `levels`, or NaN.
    pub fn categories(feature: usize, values: &[f32], levels: usize) -> Self {
        let code = |&value: &f32| if value.is_nan() { levels as u16 } else { value as u16 };
        Self::new(feature, levels, None, values.iter().map(code).collect())
    }

    fn new(feature: usize, bins: usize, cuts: Option<Cuts>, codes: Vec<u16>) -> Self {
        let slots = bins + usize::from(codes.contains(&(bins as u16)));
        let codes = if slots <= 256 {
            Codes::Bytes(codes.iter().map(|&code| code as u8).collect())
        } else {
            Codes::Wide(codes)
        };
        Self { feature, cuts, bins, slots, codes }
    }
}

/// Columns whose histograms are filled in one pass over the rows.
#[derive(Debug)]
pub(super) struct Group {
    /// Positions in the matrix, in rising order.
    pub columns: Vec<usize>,
    /// Empty for a wide column, which is a group by itself.
    pub tile: Vec<TileRow>,
}

#[derive(Debug)]
pub struct BinnedMatrix {
    pub(super) columns: Vec<BinnedColumn>,
    pub(super) groups: Vec<Group>,
}

impl BinnedMatrix {
    /// `columns` are in rising order of feature.
    pub fn new(columns: Vec<BinnedColumn>) -> Self {
        let mut narrow = Vec::new();
        let mut wide = Vec::new();
        for (position, column) in columns.iter().enumerate() {
            match &column.codes {
                Codes::Bytes(bytes) => narrow.push((position, bytes.as_slice())),
                Codes::Wide(_) => wide.push(Group { columns: vec![position], tile: Vec::new() }),
            }
        }
        // Tiles of nearly equal width make equal tasks.
        let tiles = narrow.len().div_ceil(TILE_WIDTH);
        let edge = |tile: usize| tile * narrow.len() / tiles;
        let mut groups: Vec<Group> =
            parallel::map(0..tiles, |i| interleave(&narrow[edge(i)..edge(i + 1)]));
        groups.append(&mut wide);
        Self { columns, groups }
    }

    /// How a branch sends rows to its children, if this matrix holds its column.
    pub(super) fn router(&self, branch: &Branch) -> Option<Router<'_>> {
        let position = self.columns.binary_search_by_key(&branch.feature, |c| c.feature).ok()?;
        let column = &self.columns[position];
        let (left, right) = (!branch.missing_left, branch.missing_left);
        let mut deviates = vec![left; (column.bins + 1).max(256)];
        match &branch.rule {
            Rule::Below(threshold) => deviates[column.cuts.as_ref()?.bin(*threshold)..].fill(right),
            Rule::Among(codes) => codes.iter().for_each(|&code| deviates[code as usize] = right),
        }
        deviates[column.bins] = false;
        Some(match &column.codes {
            Codes::Bytes(codes) => Router::Bytes { codes, deviating: CodeSet::new(&deviates) },
            Codes::Wide(codes) => Router::Wide { codes, deviates },
        })
    }
}

fn interleave(columns: &[(usize, &[u8])]) -> Group {
    const CACHED_ROWS: usize = 2048;
    let mut tile = vec![[0; TILE_WIDTH]; columns[0].1.len()];
    parallel::for_each(tile.chunks_mut(CACHED_ROWS).enumerate(), |(chunk, rows)| {
        for (lane, (_, bytes)) in (0..TILE_WIDTH).zip(columns) {
            rows.iter_mut()
                .zip(&bytes[chunk * CACHED_ROWS..])
                .for_each(|(row, &it)| row[lane] = it);
        }
    });
    Group { columns: columns.iter().map(|&(position, _)| position).collect(), tile }
}
