//! One feature's effect as a tree, with as few leaves as follow it closely.

use std::ops::Range;

use crate::base::compact::SortShort;
use crate::boost::linear::Steps;
use crate::model::Feature;
use crate::tree::{Branch, Node, Rule, Tree};

const MAX_DEPTH: usize = 8;

/// The slices are by code.
pub struct Effect<'a> {
    pub steps: &'a Steps,
    pub feature: &'a Feature,
    pub counts: &'a [f32],
    pub hessians: &'a [f32],
}

/// A bin or a level, or the stand-in for new levels.
struct Item {
    code: usize,
    value: f64,
    weight: f64,
}

/// `values` are by code, and become what the tree gives.
pub fn step_tree(effect: Effect, values: &mut Vec<f32>, min_gain: f64) -> Tree {
    let (items, gap) = (effect.items(values), effect.counts.len() - 1);
    values.resize(values.len().max(gap + 2), 0.0);
    // Sums of the weights, and of the weighted values, before each item.
    let mut sums = vec![[0.0; 2]];
    for Item { value, weight, .. } in &items {
        let [weights, total] = sums[sums.len() - 1];
        sums.push([weights + weight, total + weight * value]);
    }
    let mean = |span: &Range<usize>| {
        let [weight, total] = [0, 1].map(|at| sums[span.end][at] - sums[span.start][at]);
        (weight, total / weight)
    };
    let gain = |span: &Range<usize>, cut: usize| {
        let ((a, left), (b, right)) = (mean(&(span.start..cut)), mean(&(cut..span.end)));
        a * b / (a + b) * (left - right) * (left - right)
    };
    let best_cut = |span: &Range<usize>| {
        let better = |best: Option<(f64, usize)>, cut| {
            Some((gain(span, cut), cut))
                .filter(|it| it.0 > best.map_or(min_gain, |it| it.0))
                .or(best)
        };
        (span.start + 1..span.end).fold(None, better)
    };
    let parts_gaps = effect.steps.thresholds.is_some() && items[0].code == gap;
    let (mut spans, mut nodes) = (vec![(0..items.len(), 0)], Vec::new());
    while let Some((span, depth)) = spans.get(nodes.len()).cloned() {
        let ((cover, value), own) = (mean(&span), &items[span.clone()]);
        let cut = match nodes.is_empty() && parts_gaps {
            true => {
                let is_worthy = gain(&span, 1) > min_gain || best_cut(&(1..span.end)).is_some();
                is_worthy.then(|| (gain(&span, 1), 1))
            }
            false => best_cut(&span).filter(|_| depth < MAX_DEPTH),
        };
        let branch = cut.map(|(gain, cut)| {
            let (rule, missing_left, is_swapped) = effect.rule(own.split_at(cut - span.start));
            let mut children = [(span.start..cut, depth + 1), (cut..span.end, depth + 1)];
            children.rotate_left(usize::from(is_swapped));
            let (feature, left) = (effect.steps.feature, spans.len());
            spans.extend(children);
            Branch { feature, rule, missing_left, gain: (gain as f32).min(f32::MAX), left }
        });
        own.iter().for_each(|item| values[item.code] = value as f32);
        let rows = own.iter().filter_map(|it| effect.counts.get(it.code)).sum::<f32>() as u32;
        nodes.push(Node { branch, value: value as f32, cover: cover as f32, rows: Some(rows) });
    }
    let tree = Tree { nodes };
    values[gap] = tree.leaf_value(|_| f32::NAN);
    tree
}

impl Effect<'_> {
    /// Bins in order after any gaps, or levels in the order of their effects.
    fn items(&self, values: &[f32]) -> Vec<Item> {
        let (gap, values) = (self.counts.len() - 1, &values[..self.counts.len()]);
        let total = |of: &[f32]| of.iter().map(|&it| f64::from(it)).sum::<f64>();
        let usual = total(self.hessians) / total(self.counts);
        // Rows that the model is sure of have no hessian, and yet new ones like them may be wrong.
        let item = |code: usize| {
            let of = |all: &[f32]| f64::from(all.get(code).copied().unwrap_or(0.0));
            let weight = of(self.hessians) + 0.1 * usual * (of(self.counts) + 0.5);
            Item { code, value: of(values), weight }
        };
        if self.steps.thresholds.is_some() {
            return (self.counts[gap] > 0.0)
                .then_some(gap)
                .into_iter()
                .chain(0..gap)
                .map(item)
                .collect();
        }
        let mut items: Vec<Item> =
            (0..=gap + usize::from(self.feature.has_unseen_code)).map(item).collect();
        items.sort_short_by(|a, b| a.value.total_cmp(&b.value));
        items
    }

    /// The rule that parts two runs of items, where gaps go, and whether the first run goes right.
    fn rule(&self, (first, second): (&[Item], &[Item])) -> (Rule, bool, bool) {
        let gap = self.counts.len() - 1;
        if let Some(thresholds) = &self.steps.thresholds {
            // Effects have a mean of 0, so a first gap goes towards that.
            let nearest =
                |items: &[Item]| items.iter().map(|it| it.value.abs()).fold(f64::MAX, f64::min);
            return match second[0].code {
                0 => (Rule::Below(f32::MIN), true, false),
                bin => (Rule::Below(thresholds[bin - 1]), nearest(first) < nearest(second), false),
            };
        }
        let codes = |items: &[Item]| {
            // In the model, new levels have the code after the last, and gaps have none.
            let listed = items.iter().filter(|it| it.code != gap).map(|it| it.code.min(gap) as u32);
            let mut codes: Vec<u32> = listed.collect();
            codes.sort_unstable();
            codes
        };
        let (a, b) = (codes(first), codes(second));
        // The shorter list is the one to store, but XGBoost cannot store an empty one.
        let is_swapped = b.is_empty() || (!a.is_empty() && a.len() < b.len());
        let (listed, right) = if is_swapped { (a, first) } else { (b, second) };
        (Rule::Among(listed), right.iter().all(|it| it.code != gap), is_swapped)
    }
}
