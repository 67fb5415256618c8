//! Counting the thresholds that each of many values has reached.

use wide::{bytemuck::cast, f32x4, i32x4};

/// The values that are ranked at once.
pub const STRIP: usize = 16;

/// Up to so many thresholds, comparing a strip with each is faster than searching.
const FEW: usize = 31;

pub enum BinSearch {
    Short(Vec<f32>),
    /// A search tree from index 1, in which `i` has the children `2i` and `2i + 1`. NaN fills it up,
    /// since no value reaches that.
    Tall(Vec<f32>),
}

impl BinSearch {
    /// `thresholds` rise.
    pub fn new(thresholds: &[f32]) -> Self {
        if thresholds.len() <= FEW {
            return Self::Short(thresholds.to_vec());
        }
        let size = (thresholds.len() + 1).next_power_of_two();
        let mut tree = vec![f32::NAN; size];
        for (place, &threshold) in (size + 1..).zip(thresholds) {
            tree[place >> (place.trailing_zeros() + 1)] = threshold;
        }
        Self::Tall(tree)
    }

    /// For each value, how many thresholds are at or below it. NaN has none.
    #[inline(always)]
    pub fn ranks(&self, values: &[f32; STRIP]) -> [i32; STRIP] {
        match self {
            Self::Short(thresholds) => count(thresholds, values),
            Self::Tall(tree) => search(tree, values),
        }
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

/// Eight searches advance together, so that one's loads hide the others' waits.
#[inline(always)]
fn search(tree: &[f32], values: &[f32; STRIP]) -> [i32; STRIP] {
    let mut ranks = [0; STRIP];
    let Some(mask) = tree.len().checked_sub(1) else { return ranks };
    for (ranks, values) in ranks.as_chunks_mut::<8>().0.iter_mut().zip(values.as_chunks::<8>().0) {
        let mut nodes = [1; 8];
        for _ in 0..tree.len().trailing_zeros() {
            for (node, &value) in nodes.iter_mut().zip(values) {
                *node = 2 * *node + usize::from(value >= tree[*node & mask]);
            }
        }
        ranks.iter_mut().zip(nodes).for_each(|(rank, node)| *rank = (node & mask) as i32);
    }
    ranks
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_are_plain_counts() {
        for length in (0..70).chain([127, 128, 255, 256, 1000]) {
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
