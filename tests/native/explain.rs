//! SHAP against the definition of Shapley values, over every subset of the features, and a table's
//! predictions against plain walks.

use std::sync::Arc;

use proptest::prelude::*;
use sherwood::model::{Feature, Model, Predictor};
use sherwood::table::Cell;
use sherwood::tree::{Branch, Node, Rule, Tree};

use crate::support::{Random, predict_table, read, seeded};

/// The more `lopsided`, the longer its paths, which then repeat features. Some leaves have no cover.
fn random_tree(random: &mut Random, features: usize, splits: usize, lopsided: f64) -> Tree {
    let leaf = |random: &mut Random| {
        let cover = random.pick(&[0.0, 1.0, 3.0, 0.01, 500.0]);
        Node { branch: None, value: random.uniform() as f32 - 0.5, cover, rows: None }
    };
    let mut nodes = vec![leaf(random)];
    for _ in 0..splits {
        let leaves: Vec<usize> =
            (0..nodes.len()).filter(|&id| nodes[id].branch.is_none()).collect();
        let id = if random.uniform() < lopsided {
            leaves[leaves.len() - 1]
        } else {
            random.pick(&leaves)
        };
        let (feature, rule) = (random.below(features), Rule::Below(random.uniform() as f32));
        nodes[id].branch =
            Some(Branch { feature, rule, missing_left: id % 2 == 0, gain: 1.0, left: nodes.len() });
        nodes.extend([leaf(random), leaf(random)]);
    }
    for id in (0..nodes.len()).rev() {
        if let Some(left) = nodes[id].branch.as_ref().map(|branch| branch.left) {
            nodes[id].cover = nodes[left].cover + nodes[left + 1].cover;
        }
    }
    Tree { nodes }
}

/// The tree's mean output when only the features in `known` follow the row.
fn expected(tree: &Tree, id: usize, row: &[f32], known: usize) -> f64 {
    let Some(branch) = &tree.nodes[id].branch else { return tree.nodes[id].value.into() };
    let is_known = known >> branch.feature & 1 == 1;
    let share = if is_known {
        branch.goes_left(row[branch.feature]).into()
    } else {
        tree.left_share(branch)
    };
    share * expected(tree, branch.left, row, known)
        + (1.0 - share) * expected(tree, branch.left + 1, row, known)
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn shap_values_are_shapley_values(seed: u64, count in 1..13usize, splits in 0..40usize) {
        let mut random = Random(seed);
        let trees = vec![random_tree(&mut random, count, splits, 0.85), random_tree(&mut random, count, 3, 0.85)];
        let features = (0..count).map(|index| Feature::new(&format!("f{index}"), None)).collect();
        let model = Model { base_score: vec![0.25], features, trees, tree_outputs: vec![0, 0], ..Model::default() };
        let row: Vec<f32> = (0..count).map(|_| if random.uniform() < 0.1 { f32::NAN } else { random.uniform().sqrt() as f32 }).collect();
        let cells: Vec<Cell> = row.iter().map(|&value| Cell::Number(value.into())).collect();
        let ours = Predictor::new(&model).explain(&model, &cells).unwrap();

        let worth: Vec<f64> = (0..1 << count).map(|known| model.trees.iter().map(|tree| expected(tree, 0, &row, known)).sum()).collect();
        let factorial = |n: usize| (1..=n).product::<usize>() as f64;
        for (feature, &ours) in ours[..count].iter().enumerate() {
            let term = |known: usize| {
                let size = known.count_ones() as usize;
                factorial(size) * factorial(count - size - 1) / factorial(count) * (worth[known | 1 << feature] - worth[known])
            };
            let exact: f64 = (0..1 << count).filter(|known| known >> feature & 1 == 0).map(term).sum();
            assert!((f64::from(ours) - exact).abs() < 1e-7, "feature {feature}: {ours} against {exact}");
        }
        assert!((f64::from(ours[count]) - 0.25 - worth[0]).abs() < 1e-7);
    }

    #[test]
    fn a_table_is_predicted_as_its_rows_are_walked(seed: u64, rows in 1..300usize, splits in 0..400usize, more in 0..200usize) {
        let mut random = Random(seed);
        let mut trees = [0.0, 0.85].map(|lopsided| random_tree(&mut random, 3, splits, lopsided)).to_vec();
        // Past about a hundred of these, a feature's thresholds take three levels to search.
        trees.extend((0..more).map(|_| random_tree(&mut random, 3, 20, 0.0)));
        for branch in trees.iter_mut().flat_map(|it| &mut it.nodes).filter_map(|it| it.branch.as_mut()) {
            // Sets that are empty, have runs and gaps, or are too large for a mask.
            let (codes, share) = random.pick(&[(0, 0.0), (9, 0.5), (40, 0.8), (400, 0.8)]);
            if random.uniform() < 0.2 {
                branch.rule = Rule::Among((0..codes).filter(|_| random.uniform() < share).collect());
            }
        }
        let features = ["a", "b", "c"].map(|name| Feature::new(name, None)).to_vec();
        let model = Model { base_score: vec![0.25], features, tree_outputs: vec![0; trees.len()], trees, ..Model::default() };
        // Values that equal a threshold, or are missing, are where the two could part.
        let mut choices = vec![f32::NAN, f32::NAN, -1.0, 2.0];
        choices.extend(model.trees.iter().step_by(20).flat_map(|tree| tree.branches().take(15)).map(|(_, branch)| match branch.rule {
            Rule::Below(threshold) => threshold,
            Rule::Among(ref codes) => codes.get(codes.len() / 2).map_or(-0.5, |&it| it as f32 + random.pick(&[0.0, 0.5, 1.0])),
        }));
        let rows: Vec<[f32; 3]> = (0..rows).map(|_| [(); 3].map(|()| random.pick(&choices))).collect();
        let csv: String = rows.iter().map(|[a, b, c]| format!("{a},{b},{c},1\n")).collect();
        let table = Arc::new(read(&format!("a,b,c,one\n{csv}")));
        let walk = |row: &[f32; 3]| {
            let leaf = |tree: &Tree| tree.nodes[tree.path(|feature| row[feature]).last().unwrap()].value;
            model.trees.iter().fold(0.25, |sum, tree| sum + leaf(tree))
        };
        let walked: Vec<f32> = rows.iter().map(walk).collect();
        assert_eq!(predict_table(&model, table).unwrap().values, walked);
    }
}
