//! Sorting and collecting in little code. A standard sort is compiled anew for each use, and so is
//! the one inside `collect` for a B-tree. Each use adds 2 or 3 KB to a download.

use std::cmp::Ordering;

use wide::bytemuck::cast_slice_mut;

pub trait CollectTree: Iterator + Sized {
    /// Collects into a `BTreeMap` or a `BTreeSet`, one item at a time.
    fn collect_tree<Tree: Default + Extend<Self::Item>>(self) -> Tree {
        let mut tree = Tree::default();
        tree.extend(self);
        tree
    }
}

impl<Items: Iterator> CollectTree for Items {}

/// Sorts rows by their keys, and leaves ties in their order.
pub fn sort_rows(rows: &mut Vec<u32>, keys: &[u32]) {
    let pack = |(at, &row): (u64, &u32)| u64::from(keys[row as usize]) << 32 | at;
    let mut packed: Vec<u64> = (0..).zip(&*rows).map(pack).collect();
    packed.sort_unstable();
    *rows = packed.iter().map(|&it| rows[it as u32 as usize]).collect();
}

/// Sorts in the order of `total_cmp`, with the code that sorts integers.
pub trait SortFloats {
    fn sort_ascending(&mut self);
}

macro_rules! sort_floats {
    ($($float:ty: $bits:ty, $signed:ty);*) => {$(
        impl SortFloats for [$float] {
            #[inline(never)]
            fn sort_ascending(&mut self) {
                // A negative number has all of its bits flipped, and any other only its sign.
                let flips = |sign: $bits| (sign as $signed >> (<$bits>::BITS - 1)) as $bits | !(<$bits>::MAX >> 1);
                let keys: &mut [$bits] = cast_slice_mut(self);
                keys.iter_mut().for_each(|bits| *bits ^= flips(*bits));
                keys.sort_unstable();
                keys.iter_mut().for_each(|key| *key ^= flips(!*key));
            }
        }
    )*};
}

sort_floats!(f32: u32, i32; f64: u64, i64);

/// A stable sort, for a list of columns or of labels. Rows are too many for it.
pub trait SortShort<T> {
    fn sort_short_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn sort_short_by_key<Key: Ord>(&mut self, key: impl Fn(&T) -> Key) {
        self.sort_short_by(|a, b| key(a).cmp(&key(b)));
    }
}

impl<T> SortShort<T> for [T] {
    fn sort_short_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        for (a, b) in sorting_swaps(self.len(), &|a, b| compare(&self[a], &self[b])) {
            self.swap(a, b);
        }
    }
}

#[inline(never)]
fn sorting_swaps(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<(usize, usize)> {
    let mut sources: Vec<usize> = (0..count).collect();
    sources.sort_unstable_by(|&a, &b| compare(a, b).then(a.cmp(&b)));
    let mut swaps = Vec::new();
    // Follows each cycle of the permutation once.
    for start in 0..count {
        let mut at = start;
        loop {
            let source = std::mem::replace(&mut sources[at], at);
            if source == start || source == at {
                break;
            }
            swaps.push((at, source));
            at = source;
        }
    }
    swaps
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floats_sort_in_their_total_order() {
        let sizes = [1.5, f64::NAN, 0.0, 1e-40, f64::INFINITY, 3e30, 1.5, 1e-310];
        let mut wide = [sizes, sizes.map(|it| -it)].concat();
        let mut narrow = Vec::from_iter(wide.iter().map(|&it| it as f32));
        let (mut expected, mut expected_narrow) = (wide.clone(), narrow.clone());
        expected.sort_by(f64::total_cmp);
        expected_narrow.sort_by(f32::total_cmp);
        wide.sort_ascending();
        narrow.sort_ascending();
        assert_eq!(cast_slice_mut::<_, u64>(&mut wide), cast_slice_mut::<_, u64>(&mut expected));
        assert_eq!(
            cast_slice_mut::<_, u32>(&mut narrow),
            cast_slice_mut::<_, u32>(&mut expected_narrow)
        );
    }

    #[test]
    fn it_sorts_as_the_standard_stable_sort_does() {
        for count in 0..200_usize {
            let mut ours: Vec<_> =
                (0..count).map(|at| ((at * at + count) * 7919 % 23, at)).collect();
            let mut expected = ours.clone();
            expected.sort_by_key(|it| it.0);
            ours.sort_short_by_key(|it| it.0);
            assert_eq!(ours, expected);

            let keys: Vec<u32> = (0..count as u32).map(|at| at * at % 7).collect();
            let mut rows: Vec<u32> = (0..count as u32).rev().collect();
            let mut expected = rows.clone();
            expected.sort_by_key(|&row| keys[row as usize]);
            sort_rows(&mut rows, &keys);
            assert_eq!(rows, expected);
        }
    }
}
