//! What is particular to models of quantiles.

use std::collections::BTreeMap;

use crate::base::compact::SortShort;
use crate::model::{Model, Strings};

impl Model {
    /// The quantiles that the outputs aim at, if they do.
    pub fn quantiles(&self) -> Option<Vec<f64>> {
        self.setting("quantile_alpha").filter(|alphas| alphas.len() == self.outputs())
    }

    /// The output that stands for the prediction: of quantiles, the one nearest the median.
    pub fn central_output(&self) -> usize {
        let off_centre = |(_, alpha): &(usize, f64)| ((alpha - 0.5).abs() * 1e6).round() as u64;
        let alphas = self.quantiles().into_iter().flatten().enumerate();
        alphas.min_by_key(off_centre).map_or(0, |(output, _)| output)
    }

    /// The outputs from the lowest quantile up. None are listed if they are not to be sorted.
    pub(crate) fn quantile_order(&self) -> Vec<usize> {
        let alphas = self.quantiles().filter(|_| self.sorts_quantiles).unwrap_or_default();
        let mut order: Vec<usize> = (0..alphas.len()).collect();
        order.sort_short_by(|&a, &b| alphas[a].total_cmp(&alphas[b]));
        order
    }
}

/// Writes them into the objective's settings.
pub fn set_quantiles(settings: &mut BTreeMap<String, Strings>, alphas: impl Iterator<Item = f64>) {
    let alphas: Vec<String> = alphas.map(|alpha| alpha.to_string()).collect();
    for text in settings.values_mut().filter_map(|object| object.get_mut("quantile_alpha")) {
        *text = format!("[{}]", alphas.join(","));
    }
}

/// Sorts one row's quantiles, which never makes their loss worse.
pub fn uncross(values: &mut [f32], order: &[usize]) {
    for next in 1..order.len() {
        for pair in order[..=next].windows(2).rev() {
            if values[pair[0]] <= values[pair[1]] {
                break;
            }
            values.swap(pair[0], pair[1]);
        }
    }
}
