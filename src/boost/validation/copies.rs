//! Finding rows that are copies of each other.

use super::sort_key;
use crate::base::parallel;
use crate::base::random::{Draws, Purpose};
use crate::table::{Column, Values};
use crate::tree::BLOCK_ROWS;

/// With fewer different rows, there is nothing to split.
const MIN_DISTINCT_ROWS: usize = 12;

/// Hashes each row, and each row of a table whose columns are shuffled apart. The second shows how
/// often fresh rows would repeat by chance.
pub struct RowHashes {
    real: Vec<u64>,
    shuffled: Vec<u64>,
    columns: usize,
}

impl RowHashes {
    pub fn new(labels: &[f32]) -> Self {
        let real: Vec<u64> = labels.iter().map(|&label| mix(0, label.into())).collect();
        Self { shuffled: real.clone(), real, columns: 0 }
    }

    pub fn add(&mut self, column: &Column, rows: &[u32]) {
        self.columns += 1;
        let draws = Draws::new(0, Purpose::Copies, self.columns);
        let salt = draws.bits(0);
        if let Values::Sparse { rows: stored, numbers, .. } = &column.values {
            for (index, (row, &number)) in stored.iter().zip(numbers).enumerate() {
                let Ok(at) = rows.binary_search(row) else { continue };
                let elsewhere = (draws.bits(index) % rows.len() as u64) as usize;
                self.real[at] = self.real[at].wrapping_add(mix(salt, number.into()));
                let shuffled = &mut self.shuffled[elsewhere];
                *shuffled = shuffled.wrapping_add(mix(salt, number.into()));
            }
            return;
        }
        let mut cells = vec![0; rows.len()];
        parallel::for_each(
            cells.chunks_mut(BLOCK_ROWS).zip(rows.chunks(BLOCK_ROWS)),
            |(cells, rows)| {
                cells
                    .iter_mut()
                    .zip(rows)
                    .for_each(|(cell, &row)| *cell = mix(salt, sort_key(column, row as usize)));
            },
        );
        let blocks = self.real.chunks_mut(BLOCK_ROWS).zip(self.shuffled.chunks_mut(BLOCK_ROWS));
        parallel::for_each(blocks.enumerate(), |(block, (real, shuffled))| {
            for (at, (real, shuffled)) in (block * BLOCK_ROWS..).zip(real.iter_mut().zip(shuffled))
            {
                let elsewhere = (((draws.bits(at) >> 32) * cells.len() as u64) >> 32) as usize;
                *real = real.wrapping_add(cells[at]);
                *shuffled = shuffled.wrapping_add(cells[elsewhere]);
            }
        });
    }

    /// Whether no more columns can change the answer.
    pub fn are_distinct(&self) -> bool {
        repeated_rows(&sorted(&self.real)) == 0
    }

    /// A number for each row that its copies share, unless rows repeat about as often by chance.
    pub fn copies(&self) -> Option<Vec<u32>> {
        let mut hashes = sorted(&self.real);
        let repeated = repeated_rows(&hashes);
        hashes.dedup();
        let number = |hash: &u64| hashes.partition_point(|it| it < hash) as u32;
        (hashes.len() >= MIN_DISTINCT_ROWS
            && repeated > 0
            && repeated > 2 * repeated_rows(&sorted(&self.shuffled)))
        .then(|| self.real.iter().map(number).collect())
    }
}

pub fn mix(salt: u64, value: f64) -> u64 {
    let bits = if value.is_nan() { u64::MAX } else { (value + 0.0).to_bits() };
    Draws::from_bits(salt ^ bits).bits(0)
}

fn sorted(hashes: &[u64]) -> Vec<u64> {
    let mut hashes = hashes.to_vec();
    hashes.sort_unstable();
    hashes
}

fn repeated_rows(sorted: &[u64]) -> usize {
    sorted.chunk_by(|a, b| a == b).map(<[u64]>::len).filter(|&size| size > 1).sum()
}
