//! A stable sort for short lists. The standard one is compiled anew for each use, which adds over
//! 1 KB to a download each time.

use std::cmp::Ordering;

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
    fn it_sorts_as_the_standard_stable_sort_does() {
        for count in 0..200_usize {
            let mut ours: Vec<_> =
                (0..count).map(|at| ((at * at + count) * 7919 % 23, at)).collect();
            let mut expected = ours.clone();
            expected.sort_by_key(|it| it.0);
            ours.sort_short_by_key(|it| it.0);
            assert_eq!(ours, expected);
        }
    }
}
