//! The fast grower against a slow, obvious one that has no bins, blocks, subtraction or threads.

use proptest::prelude::*;
use sherwood::tree::*;

use crate::support::{Random, seeded};

struct Column {
    values: Vec<f32>,
    /// A number's thresholds, or else a category's count of levels.
    kind: Result<Vec<f32>, usize>,
}

fn goes_left(rule: &Rule, missing_left: bool, value: f32) -> bool {
    match rule {
        _ if value.is_nan() => missing_left,
        Rule::Below(threshold) => value < *threshold,
        Rule::Among(codes) => !codes.contains(&(value as u32)),
    }
}

struct Oracle<'a> {
    columns: &'a [Column],
    allowed: &'a [bool],
    gradients: &'a [Gradient],
    params: &'a TreeParams,
}

fn grow(grower: &mut Grower, gradients: &[Gradient], margins: &mut [f32]) -> Tree {
    while grower.is_growing() {
        let splits = grower.propose(gradients, &|_, _, _| None);
        grower.decide(splits);
        grower.route();
    }
    grower.finish(margins, None)
}

impl Oracle<'_> {
    fn sum(&self, rows: impl Iterator<Item = usize>) -> Sums {
        rows.fold(Sums::default(), |sum, row| sum + self.gradients[row].into())
    }

    fn score(&self, sums: Sums) -> f64 {
        (sums.g.abs() - self.params.alpha).max(0.0).powi(2) / (sums.h + self.params.lambda)
    }

    /// In the order that XGBoost meets them.
    fn candidates(&self, column: &Column, rows: &[usize]) -> Vec<(Rule, bool)> {
        match &column.kind {
            Ok(thresholds) => {
                let rising = thresholds.iter().map(|&cut| (Rule::Below(cut), false));
                rising.chain(thresholds.iter().rev().map(|&cut| (Rule::Below(cut), true))).collect()
            }
            &Err(levels) if levels < self.params.max_cat_to_onehot => (0..levels as u32)
                .flat_map(|code| [true, false].map(|left| (Rule::Among(vec![code]), left)))
                .collect(),
            &Err(levels) => {
                let rows_of = |code| {
                    rows.iter().copied().filter(move |&row| column.values[row] == code as f32)
                };
                let weights: Vec<f32> =
                    (0..levels).map(|code| self.params.weight(self.sum(rows_of(code)))).collect();
                let mut order: Vec<u32> = (0..levels as u32).collect();
                order.sort_by(|&a, &b| weights[a as usize].total_cmp(&weights[b as usize]));
                let lowest = |count: usize| {
                    let mut codes = order[..count].to_vec();
                    codes.sort();
                    Rule::Among(codes)
                };
                let takes = 1..self.params.max_cat_threshold.min(levels);
                let from_low = takes.clone().map(|take| (lowest(take), true));
                from_low.chain(takes.map(|take| (lowest(levels - take), false))).collect()
            }
        }
    }

    fn check(&self, tree: &Tree, id: usize, depth: usize, rows: &[usize]) {
        let (node, total) = (&tree.nodes[id], self.sum(rows.iter().copied()));
        assert_eq!((node.rows, node.cover), (Some(rows.len() as u32), total.h as f32));
        let mut best: Option<(f32, usize, Rule, bool)> = None;
        for (feature, column) in self.columns.iter().enumerate() {
            if !self.allowed[feature] || depth == self.params.max_depth {
                continue;
            }
            for (rule, missing_left) in self.candidates(column, rows) {
                let is_left = |&row: &usize| goes_left(&rule, missing_left, column.values[row]);
                let left = self.sum(rows.iter().copied().filter(is_left));
                let gain = (self.score(left) + self.score(total - left) - self.score(total)) as f32;
                let lighter = left.h.min(total.h - left.h);
                let to_beat = best.as_ref().map_or(1e-6, |best| best.0);
                if lighter > 0.0 && lighter >= self.params.min_child_weight && gain > to_beat {
                    best = Some((gain, feature, rule, missing_left));
                }
            }
        }
        let found = node.branch.clone().map(|b| (b.gain, b.feature, b.rule, b.missing_left));
        assert_eq!(found, best.filter(|best| best.0 >= self.params.gamma), "node {id}");
        let Some(branch) = &node.branch else {
            return assert_eq!(node.value, self.params.weight(total) * self.params.eta);
        };
        let values = &self.columns[branch.feature].values;
        let (left, right): (Vec<usize>, Vec<usize>) = rows
            .iter()
            .partition(|&&row| goes_left(&branch.rule, branch.missing_left, values[row]));
        self.check(tree, branch.left, depth + 1, &left);
        self.check(tree, branch.left + 1, depth + 1, &right);
    }
}

/// Grows two trees in a row from random data and settings, and checks both and every row's margin.
fn grow_and_check(seed: u64, rows: usize, features: usize, distinct: &[usize]) {
    let mut random = Random(seed);
    let training = rows - random.pick(&[0, rows / 5]);
    let mut binned = Vec::new();
    let column = |feature| {
        let (count, gaps) = (random.pick(distinct), random.pick(&[0.0, 0.0, 0.2, 0.2, 0.95, 1.0]));
        let cell = |_| if random.uniform() < gaps { f32::NAN } else { random.below(count) as f32 };
        let values: Vec<f32> = (0..rows).map(cell).collect();
        if random.uniform() < 0.35 {
            binned.push(Prepared::Binned(BinnedColumn::categories(feature, &values, count)));
            return Column { values, kind: Err(count) };
        }
        let max_bin = random.pick(&[4, 256, 400]);
        let kind = Ok(Cuts::sketch(&values, training, None, max_bin).thresholds);
        // Where few values are present, this takes the search over sorted columns.
        let (stored, present) =
            (0..).zip(values.iter().copied()).filter(|(_, value)| !value.is_nan()).unzip();
        let raw = RawColumn {
            feature,
            levels: None,
            cells: Cells::Sparse { rows: stored, values: present },
        };
        binned.push(raw.prepare(Binning {
            centres: false,
            rows,
            training_rows: training,
            weights: None,
            max_bin: Some(max_bin),
        }));
        Column { values, kind }
    };
    let columns: Vec<Column> = (0..features).map(column).collect();
    let params = TreeParams {
        eta: 0.3,
        min_gain: 1e-6,
        lambda: random.pick(&[0.0, 1.0, 20.0]),
        alpha: random.pick(&[0.0, 0.7]),
        gamma: random.pick(&[0.0, 0.0, 2.0]),
        min_child_weight: random.pick(&[0.0, 1.0, 6.0]),
        max_depth: random.pick(&[1, 3, 5]),
        max_cat_to_onehot: random.pick(&[4, 10]),
        max_cat_threshold: random.pick(&[1, 3, 64]),
        ..TreeParams::default()
    };
    let mut grower = Grower::new(binned, rows, params.clone());
    for skip_every in [usize::MAX, 3] {
        let pair =
            |_| Gradient { g: (random.uniform() - 0.4) as f32 * 3.0, h: random.uniform() as f32 };
        let mut gradients: Vec<Gradient> = (0..training).map(pair).collect();
        assert!(round_to_grid(&mut gradients));
        let allowed: Vec<bool> = (0..features).map(|_| random.uniform() < 0.8).collect();
        let draws = sherwood::base::random::Draws::from_bits(0);
        let sample = sherwood::tree::RowSample { draws, share: 1.0 - 1.0 / skip_every as f64 };
        grower.start(&gradients, Some(sample), allowed.clone(), draws);
        let mut margins = vec![0.0; rows];
        let tree = grow(&mut grower, &gradients, &mut margins);

        let learners: Vec<usize> = (0..training).filter(|&row| sample.has(row)).collect();
        Oracle { columns: &columns, allowed: &allowed, gradients: &gradients, params: &params }
            .check(&tree, 0, 0, &learners);
        for (row, margin) in margins.into_iter().enumerate() {
            let mut node = &tree.nodes[0];
            while let Some(b) = &node.branch {
                let is_left = goes_left(&b.rule, b.missing_left, columns[b.feature].values[row]);
                node = &tree.nodes[b.left + usize::from(!is_left)];
            }
            assert_eq!(margin, node.value, "row {row}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn trees_equal_the_oracle(seed: u64, rows in 2..900usize, features in 1..20usize) {
        grow_and_check(seed, rows, features, &[1, 2, 3, 9, 40, 256, 300]);
    }

    #[test]
    fn sums_are_the_same_in_any_order(seed: u64, scale in -30..30i32) {
        let mut random = Random(seed);
        let mut draw = || ((random.uniform() - 0.3).powi(9) * 10f64.powi(scale)) as f32;
        let before: Vec<Gradient> = (0..3000).map(|_| Gradient { g: draw(), h: draw().abs() }).collect();
        let mut after = before.clone();
        assert!(round_to_grid(&mut after));
        let add = |sum: Sums, &gradient: &Gradient| sum + gradient.into();
        assert_eq!(after.iter().fold(Sums::default(), add), after.iter().rfold(Sums::default(), add));
        let largest = before.iter().map(|pair| pair.g.abs()).fold(0.0, f32::max);
        assert!(before.iter().zip(&after).all(|(a, b)| (a.g - b.g).abs() <= largest * 1e-11));
    }

    #[test]
    fn a_value_lies_below_its_threshold_and_no_earlier_one(
        values in prop::collection::vec(prop_oneof![-5f32..5.0, prop::num::f32::NORMAL, Just(-0.0), Just(f32::MAX)], 1..700),
        max_bin in 2..400usize,
    ) {
        let cuts = Cuts::sketch(&values, values.len().div_ceil(2), None, max_bin);
        assert!(cuts.bins <= max_bin && cuts.thresholds.is_sorted_by(|a, b| a < b));
        let mut codes = vec![0; values.len()];
        cuts.assign(&values, &mut codes);
        for (value, code) in values.into_iter().zip(codes) {
            assert_eq!(usize::from(code), cuts.thresholds.iter().filter(|&&cut| cut <= value).count());
        }
    }
}

#[test]
fn several_blocks_on_several_threads_equal_the_oracle() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(5).build().unwrap();
    for seed in 0..6 {
        pool.install(|| grow_and_check(seed, 3 * BLOCK_ROWS + seed as usize % 2, 5, &[2, 7]));
    }
}

#[test]
fn missing_values_take_one_of_256_bins() {
    let mut values: Vec<f32> = (0..5000).map(|value| value as f32).collect();
    assert_eq!(Cuts::sketch(&values, 5000, None, 256).bins, 256);
    values[7] = f32::NAN;
    assert_eq!(Cuts::sketch(&values, 5000, None, 256).bins, 255);
}

#[test]
fn weights_move_the_cuts() {
    let values: Vec<f32> = (0..100).map(|value| value as f32).collect();
    let weights: Vec<f32> = (0..100).map(|row| if row < 20 { 4.0 } else { 1.0 }).collect();
    assert_eq!(Cuts::sketch(&values, 100, None, 2).thresholds[0], 50.0);
    assert_eq!(Cuts::sketch(&values, 100, Some(&weights), 2).thresholds[0], 20.0);
}
