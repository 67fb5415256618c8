//! Weighing members by their predictions for held-out rows. The weights need not sum to 1, and so
//! they also calibrate the model, as a temperature would.

use super::booster::Labels;
use super::labelled::Examples;
use super::linear::{add_scaled, dot};
use super::margins::Margins;
use super::row_info::RowInfo;
use crate::model::Params;
use crate::model::objective::Link;
use crate::tree::Gradient;

/// The most margins of one member that are looked at.
const MAX_MARGINS: usize = 1 << 17;

/// Of the prior: one over the variance of each weight about an equal share, and of their sum about 1.
const WEIGHT_PRECISION: f64 = 30.0;
const SUM_PRECISION: f64 = 20.0;

const NEWTON_STEPS: usize = 8;
const SWEEPS: usize = 200;

/// Some rows, with the base margins of the models that did not see them and each member's margins, row by row.
pub struct OutOfFold<'a> {
    pub examples: &'a Examples,
    pub base: Vec<f32>,
    pub margins: Vec<&'a [f32]>,
}

/// Margins by output and then by row.
type ByOutput = Vec<Vec<f32>>;

pub struct Blender<'a> {
    params: &'a Params,
    labels: Labels,
    base: ByOutput,
    /// What each member adds to the base. With classes, the base itself comes last.
    directions: Vec<ByOutput>,
    members: usize,
}

impl<'a> Blender<'a> {
    pub fn new(parts: &[OutOfFold], params: &'a Params, positive: f32) -> Self {
        let (outputs, members) = (parts[0].base.len(), parts[0].margins.len());
        let all =
            parts.iter().flat_map(|part| (0..part.examples.rows.len()).map(move |row| (part, row)));
        let rows: Vec<_> =
            all.clone().step_by((all.count() * outputs).div_ceil(MAX_MARGINS)).collect();
        let gather = |of: &dyn Fn(&OutOfFold, usize, usize) -> f32| -> ByOutput {
            (0..outputs)
                .map(|output| rows.iter().map(|&(part, row)| of(part, row, output)).collect())
                .collect()
        };
        let start = |part: &OutOfFold, row, output: usize| {
            part.base[output] + part.examples.info.offset(row)
        };
        let base = gather(&start);
        let direction = |member: usize| {
            gather(&|part, row, output| {
                part.margins[member][row * outputs + output] - start(part, row, output)
            })
        };
        let mut directions: Vec<ByOutput> = (0..members).map(direction).collect();
        directions.extend(
            params.objective.classifies().then(|| gather(&|part, _, output| part.base[output])),
        );
        let weight = |&(part, row): &(&OutOfFold, usize)| {
            part.examples.weights.as_ref().map_or(1.0, |it| it[row])
        };
        let mut info = RowInfo::default();
        for own in rows.chunk_by(|a, b| std::ptr::eq(a.0, b.0)) {
            info.extend(&own[0].0.examples.info, &Vec::from_iter(own.iter().map(|it| it.1 as u32)));
        }
        let labels = Labels {
            info,
            is_automatic: true,
            weights: Some(rows.iter().map(weight).collect()),
            positive,
            ..Labels::unweighted(
                rows.iter().map(|&(part, row)| part.examples.labels[row]).collect(),
                rows.len(),
            )
        };
        Self { params, labels, base, directions, members }
    }

    /// Each member's weight, and last that of the base. A member that would weigh less than
    /// `min_share` of them all is not worth its trees, and gets none.
    pub fn weights(&self, min_share: f64) -> Vec<f32> {
        let mut is_used = vec![true; self.members];
        loop {
            let mut weights = self.solve(&is_used);
            let used = || (0..self.members).filter(|&at| is_used[at]);
            let total: f64 = used().map(|at| weights[at]).sum();
            match used().min_by(|&a, &b| weights[a].total_cmp(&weights[b])) {
                Some(least) if used().count() > 1 && weights[least] <= min_share * total => {
                    is_used[least] = false
                }
                last => {
                    // A model with no signal still has trees to show, and ranks its rows.
                    last.inspect(|&at| weights[at] = weights[at].max(0.01));
                    weights.resize(self.members + 1, 0.0);
                    return weights.into_iter().map(|it| it as f32).collect();
                }
            }
        }
    }

    /// The most likely weights from 0 up, under a prior of equal ones that sum to 1.
    fn solve(&self, is_used: &[bool]) -> Vec<f64> {
        let count = is_used.iter().filter(|&&it| it).count() as f64;
        let mut even: Vec<f64> =
            is_used.iter().map(|&it| f64::from(u8::from(it)) / count).collect();
        even.resize(self.directions.len(), 0.0);
        let mut weights = even.clone();
        let steps = if self.params.has_likelihood() { NEWTON_STEPS } else { 0 };
        let prior = |a: usize, b: usize| match a.max(b) < self.members {
            true => SUM_PRECISION + if a == b { WEIGHT_PRECISION } else { 0.0 },
            false => {
                if a == b {
                    SUM_PRECISION
                } else {
                    0.0
                }
            }
        };
        for _ in 0..steps {
            let (slopes, curvatures) = self.derivatives(&weights);
            let mut next = weights.clone();
            for at in (0..SWEEPS)
                .flat_map(|_| 0..even.len())
                .filter(|&at| is_used.get(at) != Some(&false))
            {
                let pull = |other: usize| {
                    curvatures[at][other] * (next[other] - weights[other])
                        + prior(at, other) * (next[other] - even[other])
                };
                let slope = slopes[at] + (0..even.len()).map(pull).sum::<f64>();
                let low = if at < self.members { 0.0 } else { -1.0 };
                next[at] =
                    (next[at] - slope / (curvatures[at][at] + prior(at, at))).clamp(low, 3.0);
            }
            let has_settled = next.iter().zip(&weights).all(|(a, b)| (a - b).abs() < 0.003);
            if next.iter().all(|it| it.is_finite()) {
                weights = next;
            }
            if has_settled {
                break;
            }
        }
        weights
    }

    /// Of the negative log likelihood, by the weights.
    fn derivatives(&self, weights: &[f64]) -> (Vec<f64>, Vec<Vec<f64>>) {
        let (mut sums, link, count) =
            (self.base.clone(), self.params.objective.link(), weights.len());
        for (direction, &weight) in self.directions.iter().zip(weights) {
            sums.iter_mut().zip(direction).for_each(|(sums, it)| add_scaled(sums, weight, it));
        }
        let (margins, rows) = (Margins::new(link, sums), self.labels.values.len());
        let (mut slopes, mut curvatures) = (vec![0.0; count], vec![vec![0.0; count]; count]);
        let (mut pairs, mut squares, mut hessian) = (vec![Gradient::default(); rows], 0.0, 0.0);
        for output in 0..self.base.len() {
            margins.gradients(self.params.loss(), output, &self.labels, self.params, &mut pairs);
            let (g, h): (Vec<f32>, Vec<f32>) = pairs.iter().map(|it| (it.g, it.h)).unzip();
            (squares, hessian) = (squares + dot(&g, &g), hessian + dot(&h, &vec![1.0; rows]));
            for (at, direction) in self.directions.iter().enumerate() {
                slopes[at] += dot(&g, &direction[output]);
                let bent: Vec<f32> = h.iter().zip(&direction[output]).map(|(a, b)| a * b).collect();
                let others = curvatures[at].iter_mut().zip(&self.directions);
                others.for_each(|(sum, other)| *sum += dot(&bent, &other[output]));
            }
        }
        // For amounts, the noise's variance is measured. For classes it is known, but for the rows' weights.
        let dispersion = match link {
            Link::Logit | Link::Softmax if self.params.objective.classifies() => {
                self.labels.sum(&|_| 1.0) / rows as f64
            }
            _ => squares / hessian,
        };
        slopes.iter_mut().chain(curvatures.iter_mut().flatten()).for_each(|it| *it /= dispersion);
        (slopes, curvatures)
    }
}
