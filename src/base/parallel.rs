//! Sharing items among threads, which each take the next one when they are free. Rayon's iterators
//! would add about 1 KB to a download for each use.

use std::sync::{Mutex, PoisonError};

/// Items should be large enough to be worth a lock.
pub fn for_each<Items>(items: Items, work: impl Fn(Items::Item) + Sync)
where
    Items: ExactSizeIterator + Send,
{
    let (count, queue) = (items.len(), Mutex::new(items));
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    share(count, &|| {
        while let Some(item) = next() {
            work(item);
        }
    });
}

/// The results are in the items' order.
pub fn map<Items, Out: Send>(items: Items, work: impl Fn(Items::Item) -> Out + Sync) -> Vec<Out>
where
    Items: ExactSizeIterator + Send,
{
    let mut results = Vec::new();
    results.resize_with(items.len(), || None);
    for_each(items.zip(&mut results), |(item, result)| *result = Some(work(item)));
    results.into_iter().map(|it| it.expect("every item was taken")).collect()
}

#[inline(never)]
fn share(items: usize, worker: &(dyn Fn() + Sync)) {
    match if items > 1 { items.min(rayon::current_num_threads()) } else { 1 } {
        1 => worker(),
        threads => {
            _ = rayon::join(|| share(threads / 2, worker), || share(threads - threads / 2, worker))
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_item_is_taken_once_and_results_keep_their_order() {
        for threads in [1, 2, 5] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            for count in [0, 1, 2, 1000] {
                let nested = |at: usize| super::map(0..at % 4, |it| it + at);
                let expected: Vec<Vec<usize>> =
                    (0..count).map(|at| (at..at + at % 4).collect()).collect();
                assert_eq!(pool.install(|| super::map(0..count, nested)), expected);
            }
        }
    }
}
