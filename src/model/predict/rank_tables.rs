//! Turning values into ranks of one byte among the thresholds that they will be compared with.

use wide::{bytemuck::cast, i8x16, i16x8, i32x8};

use crate::sketch::{from_key, to_key};
use crate::tree::{BinSearch, STRIP};

/// The strips in a block of rows.
pub(crate) const STRIPS: usize = 8;

/// The thresholds on one rank table, whose ranks then fit a byte.
const MARKS: usize = 255;

/// A block's values in one slot.
pub(crate) type Values = [[f32; STRIP]; STRIPS];

/// A block's ranks on one rank table, from -128.
pub(crate) type Ranks = [i8x16; STRIPS];

/// A row passes if its rank on a rank table is above a given one.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Test {
    pub rank_table: u32,
    pub above: i8,
}

impl Test {
    pub const NEVER: Self = Self { rank_table: 0, above: i8::MAX };
}

pub(crate) struct RankTables {
    /// Every threshold's key, in rising order, and its test.
    keys: Vec<u64>,
    tests: Vec<Test>,
    /// Each rank table's slot and thresholds. A slot with many thresholds has several rank tables.
    searches: Vec<(usize, BinSearch)>,
}

fn key(slot: u32, threshold: f32) -> u64 {
    u64::from(slot) << 32 | u64::from(to_key(threshold))
}

impl RankTables {
    pub fn new(thresholds: impl Iterator<Item = (u32, f32)>) -> Self {
        let mut keys: Vec<u64> = thresholds.map(|(slot, it)| key(slot, it)).collect();
        keys.sort_unstable();
        keys.dedup();
        // The first rank table has no marks, so that there always is one.
        let (mut tests, mut searches) = (Vec::new(), vec![(0, BinSearch::new(&[]))]);
        for marks in keys.chunk_by(|a, b| a >> 32 == b >> 32).flat_map(|slot| slot.chunks(MARKS)) {
            let rank_table = searches.len() as u32;
            tests.extend(
                (i8::MIN..i8::MAX).take(marks.len()).map(|above| Test { rank_table, above }),
            );
            let thresholds: Vec<f32> = marks.iter().map(|&key| from_key(key as u32)).collect();
            searches.push(((marks[0] >> 32) as usize, BinSearch::new(&thresholds)));
        }
        Self { keys, tests, searches }
    }

    /// Whether a value has reached one of the thresholds that these were made from.
    pub fn test(&self, slot: u32, threshold: f32) -> Test {
        self.tests[self.keys.partition_point(|&it| it < key(slot, threshold))]
    }

    /// The ranks of the first `strips` strips on every rank table.
    #[inline(never)]
    pub fn measure(&self, slots: &[Values], strips: usize) -> Vec<Ranks> {
        let mut all = vec![[i8x16::ZERO; STRIPS]; self.searches.len()];
        for (ranks, (slot, search)) in all.iter_mut().zip(&self.searches) {
            for (ranks, values) in ranks.iter_mut().zip(&slots[*slot][..strips]) {
                let [front, back]: [i32x8; 2] = cast(search.ranks(values));
                let narrow = |half| i16x8::from_i32x8_saturate(half) - i16x8::splat(128);
                *ranks = i8x16::from_i16x16_saturate(cast([narrow(front), narrow(back)]));
            }
        }
        all
    }
}
