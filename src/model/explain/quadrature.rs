//! Gauss-Legendre points on 0..1, with which a weighted sum integrates a polynomial exactly.

/// From 0 to pi, by its series. A library's would add 3 KB to a download, for the sake of large angles.
fn cosine(angle: f64) -> f64 {
    let factor = |k: u32| angle * angle / f64::from(2 * k * (2 * k - 1));
    (1..=14).rev().fold(1.0, |rest, k| 1.0 - factor(k) * rest)
}

/// `(point, weight)` pairs, exact up to degree `2 * count - 1`.
pub fn gauss_legendre(count: usize) -> Vec<(f64, f64)> {
    let n = count as f64;
    let point = |index: usize| {
        let mut x = cosine(std::f64::consts::PI * (index as f64 + 0.75) / (n + 0.5));
        let mut slope = 0.0;
        // Newton's method doubles the digits each time, from a guess that has two.
        for _ in 0..6 {
            let recur = |(p, before): (f64, f64), k: f64| {
                (((2.0 * k - 1.0) * x * p - (k - 1.0) * before) / k, p)
            };
            let (p, before) = (1..=count).map(|k| k as f64).fold((1.0, 0.0), recur);
            slope = n * (x * p - before) / (x * x - 1.0);
            x -= p / slope;
        }
        ((1.0 - x) / 2.0, 1.0 / ((1.0 - x * x) * slope * slope))
    };
    (0..count).map(point).collect()
}
