//! How alike the rows that share a group, or a stretch of time, are.

use super::UNRANKED;
use crate::base::compact::sort_rows;

/// Each row is paired with at most this many others, so that large groups cost no more.
const MAX_PARTNERS: usize = 12;

pub type Pair = (u32, u32);

/// The intraclass correlation, from pairs of rows.
#[derive(Clone, Copy, Debug, Default)]
pub struct Dependence {
    pub correlation: f64,
    /// How many standard errors it lies above 0.
    pub z: f64,
}

/// Pairs of rows whose keys are `apart` from each other, and that share no `known` group.
pub fn pairs(keys: &[u32], apart: u32, known: &[Vec<u32>]) -> Vec<Pair> {
    let mut order: Vec<u32> =
        (0..keys.len() as u32).filter(|&row| keys[row as usize] != UNRANKED).collect();
    // Within a key the order is scrambled, as neighbours in the file often share a known group.
    let scrambled: Vec<u32> =
        (0..keys.len() as u32).map(|row| row.wrapping_mul(0x9E37_79B9)).collect();
    sort_rows(&mut order, &scrambled);
    sort_rows(&mut order, keys);
    let mut pairs = Vec::new();
    for (at, &row) in order.iter().enumerate() {
        let (later, wanted) = (&order[at + 1..], keys[row as usize] + apart);
        let first = later.partition_point(|&other| keys[other as usize] < wanted);
        let partners = later[first..].iter().take(MAX_PARTNERS);
        pairs.extend(
            partners
                .take_while(|&&other| keys[other as usize] == wanted)
                .filter(|&&other| known.iter().all(|it| it[row as usize] != it[other as usize]))
                .map(|&other| (row, other)),
        );
    }
    pairs
}

impl Dependence {
    /// Each of `series` has a value for each row, and would have a mean of 0 but for the dependence.
    pub fn of(series: &[Vec<f32>], pairs: &[Pair], known: &[Vec<u32>]) -> Self {
        let product = |a: u32, b: u32| -> f64 {
            series.iter().map(|it| f64::from(it[a as usize]) * f64::from(it[b as usize])).sum()
        };
        let products: Vec<f64> = pairs.iter().map(|&(a, b)| product(a, b)).collect();
        let scale: f64 = pairs.iter().map(|&(a, b)| product(a, a).midpoint(product(b, b))).sum();
        // All pairs between the same two known groups rise and fall together.
        let variance_under = |groups: &Vec<u32>| {
            let key = |&(a, b): &Pair| {
                let (a, b) = (groups[a as usize], groups[b as usize]);
                (a.min(b), a.max(b))
            };
            let (lesser, greater): (Vec<u32>, Vec<u32>) = pairs.iter().map(key).unzip();
            let mut order = Vec::from_iter(0..pairs.len() as u32);
            sort_rows(&mut order, &greater);
            sort_rows(&mut order, &lesser);
            let key = |at: u32| (lesser[at as usize], greater[at as usize]);
            let alike = order.chunk_by(|&a, &b| key(a) == key(b));
            let sums = alike.map(|it| it.iter().map(|&at| products[at as usize]).sum());
            sums.map(|sum: f64| sum * sum).sum()
        };
        let independent = products.iter().map(|it| it * it).sum();
        let variance = known.iter().map(variance_under).fold(independent, f64::max);
        let sum: f64 = products.iter().sum();
        match variance > 0.0 {
            true => Self { correlation: sum / scale, z: sum / variance.sqrt() },
            false => Self::default(),
        }
    }
}

/// The share of the rows that are in some pair.
pub fn paired_share(pairs: &[Pair], rows: usize) -> f64 {
    let mut is_paired = vec![false; rows];
    pairs.iter().flat_map(|&(a, b)| [a, b]).for_each(|row| is_paired[row as usize] = true);
    is_paired.iter().filter(|&&it| it).count() as f64 / rows.max(1) as f64
}
