//! 95% intervals by the delta method, with each cluster's influence summed before it is squared.

use crate::boost::validation::dense_ranks;
use crate::model::assessment::MetricName;

/// Clusters beyond this many are pooled, which keeps the variance unbiased and the sums small.
const MAX_CLUSTERS: usize = 1 << 14;

/// No end of an interval is further than this factor from its value.
const MAX_RATIO: f64 = 100.0;

/// One wild row would otherwise leave 2 degrees of freedom, and an interval that says nothing.
const MIN_FREEDOM: f64 = 4.0;

/// The ways in which rows depend on each other. Rows that have none are their own clusters.
pub struct Clusters {
    rows: usize,
    /// Each row's cluster, and how many clusters there are.
    groupings: Vec<(Vec<u16>, usize)>,
}

/// A metric's value, and how much of its error comes from each cluster of each grouping.
#[derive(Clone)]
pub struct Estimate {
    pub value: f64,
    sums: Vec<Vec<f64>>,
}

#[derive(Clone, Copy)]
pub struct StandardError {
    pub size: f64,
    pub degrees_of_freedom: f64,
}

impl Clusters {
    pub fn new<'a>(rows: usize, groupings: impl Iterator<Item = &'a [u32]>) -> Self {
        let pooled = |ranks: &mut dyn Iterator<Item = usize>, count: usize| {
            (ranks.map(|rank| (rank % MAX_CLUSTERS) as u16).collect(), count.min(MAX_CLUSTERS))
        };
        let number = |keys: &[u32]| {
            let (levels, ranks) = dense_ranks(&Vec::from_iter(keys.iter().map(|&it| it.into())));
            pooled(&mut ranks.into_iter().map(|rank| rank as usize), levels.len())
        };
        let mut groupings: Vec<_> = groupings.map(number).collect();
        if groupings.is_empty() {
            groupings.push(pooled(&mut (0..rows), rows));
        }
        Self { rows, groupings }
    }

    /// How many hold a chosen row, in the grouping where they are fewest.
    pub fn count(&self, is_chosen: impl Fn(usize) -> bool) -> usize {
        let of = |(keys, count): &(Vec<u16>, usize)| {
            let mut is_held = vec![false; *count];
            (0..self.rows)
                .filter(|&row| is_chosen(row))
                .for_each(|row| is_held[keys[row] as usize] = true);
            is_held.into_iter().filter(|&it| it).count()
        };
        self.groupings.iter().map(of).min().unwrap_or(0)
    }

    /// `influence` is how far each row moves the value.
    pub fn estimate(&self, value: f64, influence: impl Fn(usize) -> f64) -> Estimate {
        let mut sums: Vec<Vec<f64>> = self.groupings.iter().map(|it| vec![0.0; it.1]).collect();
        for row in 0..self.rows {
            let influence = influence(row);
            for (sums, (keys, _)) in sums.iter_mut().zip(&self.groupings) {
                sums[keys[row] as usize] += influence;
            }
        }
        Estimate { value, sums }
    }
}

impl Estimate {
    /// The estimate of a function of it, from that function's value and slope.
    pub fn mapped(mut self, value: f64, slope: f64) -> Self {
        self.sums.iter_mut().flatten().for_each(|sum| *sum *= slope);
        Self { value, ..self }
    }

    pub fn plus(mut self, factor: f64, other: &Self) -> Self {
        let both = self.sums.iter_mut().flatten().zip(other.sums.iter().flatten());
        both.for_each(|(own, its)| *own += factor * its);
        Self { value: self.value + factor * other.value, ..self }
    }

    /// The variances under several groupings add up. Where a few clusters carry one, it is itself
    /// uncertain, and so has few degrees of freedom (Satterthwaite).
    pub fn standard_error(&self) -> StandardError {
        let (mut variance, mut unsteadiness) = (0.0, 0.0);
        for sums in &self.sums {
            let count = sums.len() as f64;
            if sums.len() < 2 {
                return StandardError { size: f64::INFINITY, degrees_of_freedom: 1.0 };
            }
            let squares: f64 = sums.iter().map(|it| it * it).sum();
            let fourths: f64 = sums.iter().map(|it| it * it * it * it).sum();
            let own = squares * count / (count - 1.0);
            variance += own;
            let by_tails =
                ((fourths - squares * squares / count) / 2.0).min(own * own / MIN_FREEDOM);
            unsteadiness += (own * own / (count - 1.0)).max(by_tails);
        }
        let freedom = if unsteadiness > 0.0 { variance * variance / unsteadiness } else { 1e9 };
        StandardError { size: variance.sqrt(), degrees_of_freedom: freedom }
    }
}

impl StandardError {
    /// Half the width of a symmetric interval.
    pub fn margin(self) -> f64 {
        self.size * student(self.degrees_of_freedom)
    }
}

/// Student's 97.5% quantile, to within 1%, as a series in one over the degrees of freedom.
fn student(degrees_of_freedom: f64) -> f64 {
    let series = [1.4, 1.59, 2.556, 2.823, 2.372, 1.96];
    series.iter().fold(0.0, |sum, term| sum / degrees_of_freedom.max(1.0) + term)
}

/// `units` is about how many independent cases a share is a share of.
pub fn interval(name: MetricName, value: f64, error: StandardError, units: f64) -> [f64; 2] {
    if name.is_share() {
        // Wilson's interval. One more case keeps a perfect score from seeming certain.
        let shrunk = (value * units + 1.0) / (units + 2.0);
        let variance = error.size * error.size + 1.0 / (units * units);
        let t = student(error.degrees_of_freedom);
        let weight = (t * t * variance / (shrunk * (1.0 - shrunk))).min(MAX_RATIO);
        let centre = (value + weight / 2.0) / (1.0 + weight);
        let reach =
            (weight * value * (1.0 - value) + weight * weight / 4.0).sqrt() / (1.0 + weight);
        return [(centre - reach).clamp(0.0, value), (centre + reach).clamp(value, 1.0)];
    }
    // A loss is skewed, and nearer to normal by its logarithm.
    let loss = if name == MetricName::R2 { 1.0 - value } else { value };
    let ratio = libm::exp(error.margin() / loss).min(MAX_RATIO);
    // Rows that were all classed right may be followed by one that is confidently wrong.
    let unseen = if name == MetricName::Logloss { (3.0 / units - loss).max(0.0) } else { 0.0 };
    let [low, high] = [loss / ratio, loss * ratio + 2.0 * unseen];
    // R² is against these rows' own mean, which fits them better than it will fit new ones.
    let edge = (1.0 - 2.5 / units).max(0.0);
    if name == MetricName::R2 { [1.0 - high, 1.0 - low * edge] } else { [low, high] }
}

/// Where the score of one more stretch of time will lie, from those of some of `units` rows each.
pub fn next_period(name: MetricName, scores: &[f64], units: f64) -> Option<[f64; 2]> {
    let to_normal = |&score: &f64| match name {
        _ if name.is_share() => libm::log((score * units + 1.0) / ((1.0 - score) * units + 1.0)),
        MetricName::R2 => libm::log(1.0 - score),
        _ => libm::log(score),
    };
    let back = |value: f64| match name {
        _ if name.is_share() => 1.0 / (1.0 + libm::exp(-value)),
        MetricName::R2 => 1.0 - libm::exp(value),
        _ => libm::exp(value),
    };
    let values: Vec<f64> = scores.iter().map(to_normal).filter(|it| it.is_finite()).collect();
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let variance = values.iter().map(|it| (it - mean) * (it - mean)).sum::<f64>() / (count - 1.0);
    let reach =
        (student(count - 1.0) * (variance * (1.0 + 1.0 / count)).sqrt()).min(libm::log(MAX_RATIO));
    let [a, b] = [back(mean - reach), back(mean + reach)];
    (values.len() >= 3).then_some([a.min(b), a.max(b)])
}
