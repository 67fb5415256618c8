//! Turning values into ranks of one byte among the thresholds that they will be compared with.

use wide::{bytemuck::cast, i8x16, i16x8, i32x8};

use crate::sketch::{from_key, to_key};
use crate::tree::{Ladder, STRIP};

/// The strips in a block of rows.
pub(super) const STRIPS: usize = 8;

/// The thresholds on one ruler, whose ranks then fit a byte.
const MARKS: usize = 255;

/// A block's values in one slot.
pub(super) type Values = [[f32; STRIP]; STRIPS];

/// A block's ranks on one ruler, from -128.
pub(super) type Ranks = [i8x16; STRIPS];

/// A row passes if its rank on a ruler is above a given one.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Test {
    pub ruler: u32,
    pub above: i8,
}

impl Test {
    pub const NEVER: Self = Self { ruler: 0, above: i8::MAX };
}

pub(super) struct Rulers {
    /// Every threshold's key, in rising order, and its test.
    keys: Vec<u64>,
    tests: Vec<Test>,
    /// Each ruler's slot and thresholds. A slot with many thresholds has several rulers.
    ladders: Vec<(usize, Ladder)>,
}

fn key(slot: u32, threshold: f32) -> u64 {
    u64::from(slot) << 32 | u64::from(to_key(threshold))
}

impl Rulers {
    pub fn new(thresholds: impl Iterator<Item = (u32, f32)>) -> Self {
        let mut keys: Vec<u64> = thresholds.map(|(slot, it)| key(slot, it)).collect();
        keys.sort_unstable();
        keys.dedup();
        // The first ruler has no marks, so that there always is one.
        let (mut tests, mut ladders) = (Vec::new(), vec![(0, Ladder::new(&[]))]);
        for marks in keys.chunk_by(|a, b| a >> 32 == b >> 32).flat_map(|slot| slot.chunks(MARKS)) {
            let ruler = ladders.len() as u32;
            tests.extend((i8::MIN..i8::MAX).take(marks.len()).map(|above| Test { ruler, above }));
            let thresholds: Vec<f32> = marks.iter().map(|&key| from_key(key as u32)).collect();
            ladders.push(((marks[0] >> 32) as usize, Ladder::new(&thresholds)));
        }
        Self { keys, tests, ladders }
    }

    /// Whether a value has reached one of the thresholds that these were made from.
    pub fn test(&self, slot: u32, threshold: f32) -> Test {
        self.tests[self.keys.partition_point(|&it| it < key(slot, threshold))]
    }

    /// The ranks of the first `strips` strips on every ruler.
    #[inline(never)]
    pub fn measure(&self, slots: &[Values], strips: usize) -> Vec<Ranks> {
        let mut all = vec![[i8x16::ZERO; STRIPS]; self.ladders.len()];
        for (ranks, (slot, ladder)) in all.iter_mut().zip(&self.ladders) {
            for (ranks, values) in ranks.iter_mut().zip(&slots[*slot][..strips]) {
                let [front, back]: [i32x8; 2] = cast(ladder.ranks(values));
                let narrow = |half| i16x8::from_i32x8_saturate(half) - i16x8::splat(128);
                *ranks = i8x16::from_i16x16_saturate(cast([narrow(front), narrow(back)]));
            }
        }
        all
    }
}
