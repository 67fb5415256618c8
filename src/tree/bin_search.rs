//! Counting the thresholds that each of many values has reached.

use wide::{bytemuck::cast, f32x4, i8x16, i16x16, i32x4};

use crate::base::unrolled;

/// The values that are ranked at once.
pub const STRIP: usize = 16;

/// Up to so many thresholds, comparing a strip with each is faster than searching.
const FEW: usize = 31;

/// The thresholds that one value is compared with at once.
const FAN_OUT: usize = 16;

/// A B-tree, in which each level has the last threshold of every full node of the one below.
pub struct BinSearch {
    top: Vec<f32>,
    /// From the bottom up. NaN fills the last node of each, since no value reaches that.
    levels: Vec<Vec<[f32; FAN_OUT]>>,
}

impl BinSearch {
    /// `thresholds` rise.
    pub fn new(thresholds: &[f32]) -> Self {
        let (mut top, mut levels) = (thresholds.to_vec(), Vec::new());
        while top.len() > FEW {
            let mut nodes = vec![[f32::NAN; FAN_OUT]; top.len() / FAN_OUT + 1];
            nodes.as_flattened_mut()[..top.len()].copy_from_slice(&top);
            top = nodes[..nodes.len() - 1].iter().map(|node| node[FAN_OUT - 1]).collect();
            levels.push(nodes);
        }
        Self { top, levels }
    }

    /// For each value, how many thresholds are at or below it. NaN has none.
    #[inline(never)]
    pub fn ranks(&self, values: &[f32; STRIP]) -> [i32; STRIP] {
        let mut ranks = count(&self.top, values);
        for nodes in self.levels.iter().rev() {
            unrolled::update(
                &mut ranks,
                values,
                #[inline(always)]
                |rank, value| {
                    *rank = FAN_OUT as i32 * *rank + count_in(&nodes[*rank as usize], value);
                },
            );
        }
        ranks
    }
}

#[inline(always)]
fn count(thresholds: &[f32], values: &[f32; STRIP]) -> [i32; STRIP] {
    let (values, mut counts): ([f32x4; 4], _) = (cast(*values), [i32x4::ZERO; 4]);
    for &threshold in thresholds {
        for (count, values) in counts.iter_mut().zip(values) {
            *count -= cast::<_, i32x4>(values.simd_ge(f32x4::splat(threshold)));
        }
    }
    cast(counts)
}

#[inline(always)]
fn count_in(node: &[f32; FAN_OUT], value: f32) -> i32 {
    let reached = cast::<_, [f32x4; 4]>(*node).map(|four| f32x4::splat(value).simd_ge(four));
    // Narrowing keeps a lane that is all ones or all zeros as it is.
    let halves = cast::<_, [i16x16; 2]>(reached).map(i8x16::from_i16x16_saturate);
    i8x16::from_i16x16_saturate(cast(halves)).to_bitmask().count_ones() as i32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_are_plain_counts() {
        for length in (0..70).chain([127, 128, 255, 256, 511, 512, 513, 1000]) {
            let thresholds: Vec<f32> = (0..length).map(|step| step as f32 - 3.0).collect();
            let halves = (-10..2 * length + 10).map(|half| half as f32 / 2.0);
            let odd = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, -0.0];
            let values: Vec<f32> = odd.into_iter().chain(halves).collect();
            let search = BinSearch::new(&thresholds);
            for strip in values.array_windows::<STRIP>() {
                let reached = |value| thresholds.iter().filter(|&&it| value >= it).count() as i32;
                assert_eq!(search.ranks(strip), strip.map(reached), "{length} thresholds");
            }
        }
    }
}
