//! Isotonic regression, by pooling adjacent violators.

/// Makes `values` rise under a `trend` of 1, and fall under -1, by the least weighted change.
pub fn constrain(values: &mut [f32], weights: &[f32], trend: i8) {
    if trend == 0 {
        return;
    }
    // Each has its mean, its weight and its end.
    let mut pools: Vec<(f64, f64, usize)> = Vec::new();
    for (end, (&value, &weight)) in (1..).zip(values.iter().zip(weights)) {
        let (mut mean, mut weight) = (f64::from(value), f64::from(weight).max(1e-30));
        while let Some(last) = pools.pop_if(|last| f64::from(trend) * (last.0 - mean) > 0.0) {
            mean = (last.0 * last.1 + mean * weight) / (last.1 + weight);
            weight += last.1;
        }
        pools.push((mean, weight, end));
    }
    for (mean, _, end) in pools.into_iter().rev() {
        values[..end].fill(mean as f32);
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn violators_take_their_weighted_mean() {
        let mut values = [1.0, 4.0, 0.0, 5.0];
        super::constrain(&mut values, &[1.0, 3.0, 1.0, 1.0], 1);
        assert_eq!(values, [1.0, 3.0, 3.0, 5.0]);
        super::constrain(&mut values, &[1.0; 4], -1);
        assert_eq!(values, [3.0; 4]);
    }
}
