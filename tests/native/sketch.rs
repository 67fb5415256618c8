//! The sketch's promises, held against exact ranks.

use proptest::prelude::*;
use sherwood::sketch::{QuantileSketch, QuantileStream, Summary};

use crate::support::{Random, seeded};

type Pairs = Vec<(f64, f64)>;

/// Allows for rounding in sums of weights, as a share of their total.
const SLACK: f64 = 1e-9;

fn data(most: usize) -> impl Strategy<Value = Pairs> {
    (1..most, 0..6, 0..3, any::<u64>()).prop_map(|(count, shape, weighting, seed)| {
        let mut random = Random(seed);
        let pair = |index: usize| {
            let (u, v) = (random.uniform(), random.uniform());
            let value = match shape {
                0 => index as f64,
                1 => -(index as f64),
                2 => 7.0,
                3 => (std::f64::consts::PI * (u - 0.5)).tan().powi(3),
                4 => (1.0 / (u + 0.001)).floor(),
                _ => u,
            };
            let weight = match weighting {
                0 => 1.0,
                1 => 1.0 / (v + 1e-4).powi(2),
                _ => (v + 0.01) / count as f64,
            };
            (value, weight)
        };
        (0..count).map(pair).collect()
    })
}

fn sorted(pairs: &[(f64, f64)]) -> Pairs {
    let mut pairs = pairs.to_vec();
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    pairs
}

fn exact(pairs: &[(f64, f64)]) -> Summary {
    Summary::from_sorted(sorted(pairs))
}

/// Checks every entry, every gap and the quantiles against ranks counted from the data itself.
fn assert_holds(summary: &Summary, pairs: &[(f64, f64)], error: f64) {
    let pairs = sorted(pairs);
    let mut sums = vec![0.0];
    pairs.iter().for_each(|pair| sums.push(sums[sums.len() - 1] + pair.1));
    let total = sums[pairs.len()];
    let below = |value: f64| sums[pairs.partition_point(|pair| pair.0 < value)] / total;
    let through = |value: f64| sums[pairs.partition_point(|pair| pair.0 <= value)] / total;

    let bound = summary.error_bound();
    assert!(bound <= error + SLACK, "{bound} > {error}");
    assert!((summary.total_weight() / total - 1.0).abs() < SLACK);
    assert_eq!((summary.min(), summary.max()), (Some(pairs[0].0), Some(pairs[pairs.len() - 1].0)));
    for entry in summary.entries() {
        let (low, high) = (below(entry.value), through(entry.value));
        assert!(entry.min_rank / total <= low + SLACK && high <= entry.max_rank / total + SLACK);
        assert!(entry.weight / total <= high - low + SLACK);
        assert!((entry.max_rank - entry.min_rank - entry.weight) / total <= bound + SLACK);
    }
    for pair in summary.entries().windows(2) {
        assert!(pair[0].value < pair[1].value);
        assert!(below(pair[1].value) - through(pair[0].value) <= bound + SLACK);
    }
    let quantiles = summary.quantiles(40);
    assert_eq!(
        (quantiles.len(), Some(quantiles[0]), Some(quantiles[40])),
        (41, summary.min(), summary.max())
    );
    for (k, &value) in quantiles.iter().enumerate() {
        let (rank, margin) = (k as f64 / 40.0, bound / 2.0 + SLACK);
        assert!(below(value) - margin <= rank && rank <= through(value) + margin, "quantile {k}");
    }
    // Apart from its heaviest value, a bin holds about its share.
    let boundaries = summary.boundaries(16);
    assert!(boundaries.len() <= 16 && boundaries.is_sorted_by(|a, b| a < b));
    assert_eq!(Some(boundaries[0]), summary.min());
    for (bin, &edge) in boundaries.iter().enumerate() {
        let end = boundaries.get(bin + 1).map_or(f64::INFINITY, |&next| next);
        let inside = summary.entries().iter().filter(|entry| (edge..end).contains(&entry.value));
        let heaviest = inside.map(|entry| entry.weight / total).fold(0.0, f64::max);
        assert!(
            below(end) - below(edge) - heaviest <= 1.5 / 16.0 + 2.0 * bound + SLACK,
            "bin {bin}"
        );
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_sorted_buffer_is_summarised_exactly(pairs in data(2000)) {
        assert_holds(&exact(&pairs), &pairs, 0.0);
    }

    #[test]
    fn compressing_adds_no_more_than_it_says(
        pairs in data(3000),
        steps in prop::collection::vec((1..300usize, prop_oneof![Just(0.0), 0.0..0.1]), 1..4),
    ) {
        let mut summary = exact(&pairs);
        for (size, min_error) in steps {
            let allowed = summary.error_bound() + f64::max(1.0 / size as f64, min_error);
            summary.compress(size, min_error);
            assert!(summary.entries().len() <= size + 1);
            assert_holds(&summary, &pairs, allowed);
        }
    }

    #[test]
    fn merging_in_any_order_keeps_the_worse_error(
        parts in prop::collection::vec((data(600), 2..200usize), 2..8),
        seed: u64,
    ) {
        let mut random = Random(seed);
        let compressed = |(pairs, size): (Pairs, usize)| {
            let mut summary = exact(&pairs);
            summary.compress(size, 0.0);
            (summary, pairs)
        };
        let mut parts: Vec<_> = parts.into_iter().map(compressed).collect();
        while parts.len() > 1 {
            let (a, a_pairs) = parts.swap_remove(random.below(parts.len()));
            let (b, b_pairs) = parts.swap_remove(random.below(parts.len()));
            let (merged, pairs) = (a.merge(&b), [a_pairs, b_pairs].concat());
            assert_eq!(merged, b.merge(&a));
            assert_holds(&merged, &pairs, a.error_bound().max(b.error_bound()));
            parts.push((merged, pairs));
        }
    }

    #[test]
    fn a_stream_keeps_its_error(pairs in data(30_000), error in 0.005..0.5) {
        let mut stream = QuantileStream::new(error);
        pairs.iter().for_each(|&(value, weight)| stream.add(value, weight));
        assert_holds(&stream.summary(), &pairs, error);
    }
}

#[test]
fn a_stream_grows_with_the_logarithm_of_its_count() {
    let (mut stream, mut random) = (QuantileStream::new(0.05), Random(1));
    let mut peaks = [0; 23];
    for count in 1..1u32 << 22 {
        stream.add(random.uniform(), 1.0);
        let doubling = count.ilog2() as usize;
        peaks[doubling] = peaks[doubling].max(stream.stored());
    }
    // Each doubling adds one level, and a level's size is tied to the error, not to the count.
    assert!(peaks[10..22].windows(2).all(|pair| pair[1] <= pair[0] + 1100), "{peaks:?}");
    assert!(peaks[21] < 8000, "{peaks:?}");
    assert!(stream.summary().error_bound() <= 0.05);
}

#[test]
fn nothing_gives_nothing() {
    let mut stream = QuantileStream::new(0.01);
    stream.add(f64::NAN, 1.0);
    stream.add(1.0, 0.0);
    let empty = stream.summary();
    assert_eq!((empty.min(), empty.total_weight(), empty.error_bound()), (None, 0.0, 0.0));
    assert!(empty.quantiles(4).is_empty() && empty.boundaries(4).is_empty());
    assert_eq!(empty.merge(&exact(&[(1.0, 2.0)])), exact(&[(1.0, 2.0)]));
}

#[test]
fn even_values_get_even_bins_and_a_heavy_one_takes_just_one() {
    let counting = (1..=90).map(|value| (f64::from(value), 1.0));
    assert_eq!(Summary::from_sorted(counting.clone()).boundaries(3), [1.0, 31.0, 61.0]);
    let mostly_zero = Summary::from_sorted([(0.0, 1e6)].into_iter().chain(counting));
    assert_eq!(mostly_zero.boundaries(4), [0.0, 1.0, 31.0, 61.0]);
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn merged_sketches_keep_the_error_through_saving(pairs in data(30_000), parts in 1..200usize, seed: u64) {
        let (error, mut random) = (0.02, Random(seed));
        let sketch_of = |part: &[(f64, f64)]| {
            let (values, weights): (Vec<f64>, Vec<f64>) = part.iter().copied().unzip();
            let mut sketch = QuantileSketch::new(error).unwrap();
            sketch.add(&values, Some(&weights)).unwrap();
            QuantileSketch::load(&sketch.save()).unwrap()
        };
        let mut sketches: Vec<_> = pairs.chunks(pairs.len().div_ceil(parts)).map(sketch_of).collect();
        while sketches.len() > 1 {
            let other = sketches.swap_remove(random.below(sketches.len()));
            let into = random.below(sketches.len());
            sketches[into].merge(&other).unwrap();
        }
        let (summary, total) = (sketches[0].summary(), sketches[0].total_weight());
        let bound = summary.error_bound();
        assert!(bound <= error && sketches[0].count() == pairs.len() as f64);
        let share = |keep: &dyn Fn(f64) -> bool| pairs.iter().filter(|it| keep(it.0)).map(|it| it.1).sum::<f64>() / total;
        for wanted in [0.0, 0.01, 0.3, 0.5, 0.99, 1.0] {
            let value = summary.quantile(wanted).unwrap();
            let (below, through) = (share(&|it| it < value), share(&|it| it <= value));
            assert!(below - bound / 2.0 - SLACK <= wanted && wanted <= through + bound / 2.0 + SLACK);
            let probe = random.pick(&pairs).0;
            assert!((summary.rank(probe).unwrap() - share(&|it| it <= probe)).abs() <= bound / 2.0 + SLACK);
        }
    }
}
