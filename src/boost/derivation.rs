//! Choosing derived features: those that explain what an additive model leaves over.

use super::additive::Additive;
use super::dataset::Dataset;
use super::margins::Margins;
use super::screening::{bin_among, quantile_edges};
use crate::base::compact::SortShort;
use crate::base::error::Result;
use crate::base::parallel;
use crate::base::task::Pace;
use crate::model::Params;
use crate::model::features::derived::{Derived, Operation};
use crate::tree::{Gradient, Sums, Tree};

const MAX_OPERANDS: usize = 20;
const MAX_DERIVED: usize = 16;

/// How many of the first pass's best are tried again after each choice.
const SHORTLIST: usize = 64;

const SAMPLE_ROWS: usize = 8192;
const MAX_OUTPUTS: usize = 8;
const BINS: usize = 8;

/// In standard deviations beyond chance.
const MIN_STRENGTH: f64 = 3.0;

/// The dataset with more features after its own. Only its training rows decide which.
pub async fn with_derived(
    data: &Dataset,
    additive: &Additive,
    params: &Params,
    pace: &Pace,
) -> Result<Dataset> {
    let operands = operands(data, additive, params);
    let rows = data.labels.values.len();
    let columns = data.map_columns(operands.iter().copied(), |it| it.cells.into_dense(rows))?;
    let stride = data.labels.training_rows.div_ceil(SAMPLE_ROWS);
    let sample = |all: &Vec<f32>| {
        Vec::from_iter(all[..data.labels.training_rows].iter().step_by(stride).copied())
    };
    let samples: Vec<Vec<f32>> = columns.iter().map(sample).collect();
    let mut residuals = Residuals::of(data, additive, params, stride);

    // Here the operands are positions in `operands`.
    let median = |at: usize| quantile_edges(&samples[at], 2).first().copied().unwrap_or(0.0);
    let (medians, mut ranked) = (Vec::from_iter((0..operands.len()).map(median)), Vec::new());
    for a in 0..operands.len() {
        let of_pair = |b: usize| {
            let plain = [Operation::Difference, Operation::Ratio, Operation::Sum]
                .map(|it| Derived(it, a, b, 0.0, 0.0));
            let products = [
                Derived(Operation::Product, a, b, 0.0, 0.0),
                Derived(Operation::Product, a, b, medians[a], medians[b]),
            ];
            plain.into_iter().chain(products)
        };
        let candidates: Vec<Derived> = (a + 1..operands.len()).flat_map(of_pair).collect();
        ranked.extend(parallel::map(candidates.iter(), |&it| {
            (residuals.strength(&bins(it, &samples)), it)
        }));
        pace.pause(0, 1).await;
    }
    ranked.sort_short_by(|a, b| b.0.total_cmp(&a.0));
    let mut shortlist: Vec<_> =
        ranked.iter().take(SHORTLIST).map(|it| (it.1, bins(it.1, &samples))).collect();

    let mut data = data.clone();
    let original = data.features.len();
    while data.features.len() < original + MAX_DERIVED {
        let strengths = shortlist.iter().map(|it| residuals.strength(&it.1)).enumerate();
        let best = strengths.filter(|it| it.1 > MIN_STRENGTH).max_by(|a, b| a.1.total_cmp(&b.1));
        let Some((Derived(operation, a, b, left, right), bins)) =
            best.map(|it| shortlist.remove(it.0))
        else {
            break;
        };
        let derived = Derived(operation, operands[a], operands[b], left, right);
        let feature = derived.feature(&data.features).expect("its operands are measured");
        if data.features.iter().all(|it| it.name != feature.name) {
            residuals.explain(&bins);
            data.computed.push(
                columns[a].iter().zip(&columns[b]).map(|(&a, &b)| derived.of(a, b)).collect(),
            );
            data.features.push(feature);
        }
        pace.pause(0, 1).await;
    }
    Ok(data)
}

/// The numbers with the largest effects. A feature made from a constrained one could break its trend.
fn operands(data: &Dataset, additive: &Additive, params: &Params) -> Vec<usize> {
    let (mut gains, trends) = (vec![0.0; data.features.len()], params.trends(&data.features));
    additive
        .model
        .trees
        .iter()
        .flat_map(Tree::branches)
        .for_each(|(_, it)| gains[it.feature] += it.gain);
    let is_free =
        |&at: &usize| data.features[at].is_measured() && trends[at] == 0 && !data.is_set_aside(at);
    let mut operands: Vec<usize> = (0..gains.len()).filter(is_free).collect();
    operands.sort_short_by(|&a, &b| gains[b].total_cmp(&gains[a]));
    operands.truncate(MAX_OPERANDS);
    operands.sort_short_by_key(|&at| at);
    operands
}

#[inline(never)]
fn bins(derived: Derived, samples: &[Vec<f32>]) -> Vec<u8> {
    let pairs = samples[derived.1].iter().zip(&samples[derived.2]);
    let values: Vec<f32> = pairs.map(|(&a, &b)| derived.of(a, b)).collect();
    let edges = quantile_edges(&values, BINS);
    values.iter().map(|&value| bin_among(&edges, value) as u8).collect()
}

/// For each of some outputs, the gradients of the sampled rows.
struct Residuals(Vec<Vec<Gradient>>);

impl Residuals {
    fn of(data: &Dataset, additive: &Additive, params: &Params, stride: usize) -> Self {
        let margins = Margins::new(params.objective.link(), additive.margins.clone());
        let of_output = |output| {
            let mut gradients = vec![Gradient::default(); data.labels.training_rows];
            margins.gradients(params.loss(), output, &data.labels, params, &mut gradients);
            gradients.into_iter().step_by(stride).collect()
        };
        Self((0..data.outputs).step_by(data.outputs.div_ceil(MAX_OUTPUTS)).map(of_output).collect())
    }

    /// How far the bins' sums are from 0. Each is measured by its own rows' squares, so that a few
    /// large errors prove nothing.
    #[inline(never)]
    fn strength(&self, bins: &[u8]) -> f64 {
        let (mut spread, mut freedom) = (0.0, 0.0);
        for gradients in &self.0 {
            let mut moments = [[0.0; 2]; BINS + 1];
            for (gradient, &bin) in gradients.iter().zip(bins) {
                let (g, moments) = (f64::from(gradient.g), &mut moments[usize::from(bin)]);
                *moments = [moments[0] + g, moments[1] + g * g];
            }
            for [sum, squares] in moments.into_iter().filter(|it| it[1] > 0.0) {
                (spread, freedom) = (spread + sum * sum / squares, freedom + 1.0);
            }
        }
        if freedom > 0.0 { (spread - freedom) / (2.0 * freedom).sqrt() } else { 0.0 }
    }

    /// Takes a Newton step in each bin.
    fn explain(&mut self, bins: &[u8]) {
        for gradients in &mut self.0 {
            let mut sums = [Sums::default(); BINS + 1];
            gradients.iter().zip(bins).for_each(|(&it, &bin)| sums[usize::from(bin)] += it.into());
            for (gradient, &bin) in gradients.iter_mut().zip(bins).filter(|it| it.0.h > 0.0) {
                let Sums { g, h } = sums[usize::from(bin)];
                gradient.g -= gradient.h * (g / h) as f32;
            }
        }
    }
}
