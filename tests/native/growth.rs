//! What the ways of growing trees promise, on simulated rows.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde_json::{Value, json};
use sherwood::boost::TrainOptions;
use sherwood::model::{Model, Predictor};
use sherwood::table::{Cell, Values};
use sherwood::tree::Rule;

use crate::support::{
    Random, aimed_at, predict_table, read, simulated, train, train_on, train_with,
};

fn merged(mut options: Value, more: &Value) -> Value {
    options.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    options
}

fn variants() -> [Value; 7] {
    [
        json!({}),
        json!({"treeMethod": "exact", "gamma": 0.5}),
        json!({"maxLeaves": 11, "growPolicy": "lossguide", "maxDepth": 0, "catSmoothing": 1}),
        json!({"subsample": 0.7, "colsampleBylevel": 0.7, "colsampleBynode": 0.6}),
        json!({"objective": "reg:absoluteerror", "weight": "weight", "treeMethod": "exact", "gamma": 4}),
        json!({"objective": "reg:quantileerror", "quantileAlpha": 0.8, "evalMetric": "rmse"}),
        json!({"objective": "count:poisson", "maxDeltaStep": 0.2}),
    ]
}

#[test]
fn predictions_never_go_against_a_constraint() {
    let (csv, mut random) = (simulated(600, 1), Random(3));
    for variant in variants() {
        // The truth rises with both, so the second constraint has to fight the data.
        let options =
            merged(json!({"rounds": 20, "monotoneConstraints": {"a": 1, "b": -1}}), &variant);
        let predictor = Predictor::new(&train(&csv, aimed_at("amount", options)).unwrap().0);
        let mut rises = 0;
        for _ in 0..2000 {
            let (a, b, kind) =
                (random.uniform(), random.uniform() * 20.0, format!("k{}", random.below(7)));
            let at = |a, b| {
                predictor.row(&[Cell::Number(a), Cell::Number(b), Cell::Text(&kind)]).unwrap()[0]
            };
            assert!(at(a + 0.05, b) >= at(a, b) && at(a, b + 1.0) <= at(a, b), "{variant}");
            rises += usize::from(at(a + 0.05, b) > at(a, b));
        }
        assert!(rises > 500, "{variant}");
    }
}

#[test]
fn training_in_two_parts_gives_the_trees_of_one() {
    let csv = simulated(500, 2);
    for (target, variant) in
        variants().map(|it| ("amount", it)).into_iter().chain([("grade", json!({}))])
    {
        let run = |rounds: usize| {
            train(&csv, aimed_at(target, merged(json!({"rounds": rounds}), &variant))).unwrap().0
        };
        let (whole, from) = (run(7), Some(Arc::new(Model::load(&run(3).save()).unwrap())));
        let weight = variant["weight"].as_str().map(str::to_owned);
        let options = TrainOptions { from, weight, ..TrainOptions::fixed(json!({"rounds": 4})) };
        let continued = train_on(read(&csv), None, &options).unwrap();
        assert_eq!(
            Model { report: None, ..continued },
            Model { report: None, ..whole },
            "{variant}"
        );
    }
}

#[test]
fn every_row_ends_in_the_leaf_that_prediction_finds_at_any_thread_count() {
    let (csv, held) = (simulated(40_000, 3), simulated(500, 4));
    let Values::Numbers(truth) = read(&held).columns()[4].values.clone() else { panic!() };
    for variant in variants() {
        let options =
            aimed_at("amount", merged(json!({"rounds": 2, "evalMetric": "rmse"}), &variant));
        let on = |threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| train_with(&csv, Some(&held), options.clone()).unwrap())
        };
        let model = on(1);
        assert_eq!(model, on(5), "{variant}");
        if variant["weight"].is_null() {
            let values = predict_table(&model, Arc::new(read(&held))).unwrap().values;
            let squares: f64 =
                values.iter().zip(&truth).map(|(p, y)| f64::from(p - y).powi(2)).sum();
            assert!(
                ((squares / 500.0).sqrt() - model.report.unwrap().validation[1]).abs() < 1e-6,
                "{variant}"
            );
        }
    }
}

#[test]
fn a_refit_is_the_kept_rounds_on_every_row() {
    let csv = simulated(400, 7);
    let run = |options| train(&csv, aimed_at("amount", options)).unwrap().0;
    let (refitted, first) =
        (run(json!({"validation": 0.2, "refit": true})), run(json!({"refit": false})));
    assert_eq!((&refitted.report, refitted.rounds()), (&first.report, first.rounds()));
    for model in [refitted, run(json!({"earlyStoppingRounds": 30}))] {
        let same_settings = merged(json!(model.params), &json!({"earlyStoppingRounds": null}));
        assert_eq!(model.trees, run(same_settings).trees);
    }
    assert_eq!(run(json!({"validation": 0.2})).trees, first.trees);
}

#[test]
fn a_weak_split_survives_pruning_under_a_strong_one() {
    let rows =
        (0..41).map(|row| format!("{},{},{}\n", row % 2, row / 2 % 2, (row ^ (row / 2)) % 2 * 10));
    let csv = format!("a,b,y\n{}", rows.collect::<String>());
    let nodes = |method, gamma| {
        let options = json!({"target": "y", "task": "regression", "rounds": 1, "treeMethod": method, "gamma": gamma});
        train(&csv, options).unwrap().0.trees[0].nodes.len()
    };
    assert_eq!([nodes("hist", 50), nodes("exact", 50), nodes("exact", 5000)], [1, 7, 1]);
}

#[test]
fn exact_thresholds_part_neighbouring_and_extreme_floats() {
    let csv = "x,y\n16777216,0\n16777218,9\n3.4e38,20\n3.3e38,31\n-3.4e38,45\n,60\n";
    let options = json!({"target": "y", "rounds": 1, "eta": 1, "lambda": 0, "treeMethod": "exact"});
    let model = Model::load(&train(csv, options).unwrap().0.save()).unwrap();
    let values = predict_table(&model, Arc::new(read(csv))).unwrap().values;
    assert_eq!(values, [0.0, 9.0, 20.0, 31.0, 45.0, 60.0]);
}

#[test]
fn levels_and_nodes_draw_their_own_columns() {
    let mut random = Random(6);
    let row = |_| {
        let cells: Vec<usize> = (0..8).map(|_| random.below(50)).collect();
        format!(
            "{},{}\n",
            cells.iter().map(usize::to_string).collect::<Vec<_>>().join(","),
            cells.iter().sum::<usize>()
        )
    };
    let csv = format!("a,b,c,d,e,f,g,h,y\n{}", (0..2000).map(row).collect::<String>());
    // The most columns at one depth of a tree, and in a whole tree.
    let widths = |sampling: Value| {
        let (model, _) =
            train(&csv, merged(json!({"target": "y", "rounds": 10}), &sampling)).unwrap();
        let columns = |depths: std::ops::Range<usize>| {
            let of_tree = |tree: &sherwood::tree::Tree| {
                let within = tree.branches().filter(|&(id, _)| depths.contains(&tree.depths()[id]));
                within.map(|(_, branch)| branch.feature).collect::<BTreeSet<_>>().len()
            };
            model.trees.iter().map(of_tree).max().unwrap()
        };
        (columns(5..6), columns(0..6))
    };
    assert_eq!(widths(json!({"colsampleBytree": 0.5, "colsampleBylevel": 0.5})), (2, 4));
    assert_eq!(widths(json!({"colsampleBylevel": 0.5, "colsampleBynode": 0.25})), (4, 8));
    assert_eq!(widths(json!({"colsampleBynode": 0.125})), (8, 8));
}

#[test]
fn thousands_of_levels_help_where_they_matter_and_cost_nothing_where_they_do_not() {
    let rows = |count: usize, seed| {
        let mut random = Random(seed);
        let row = |_| {
            let (x, real, noise) = (random.uniform(), random.below(2000), random.below(2000));
            let effect = (real * 7919 % 2000) as f64 / 2000.0;
            format!("{x:.3},r{real},n{noise},{:.3}\n", x + effect + 2.0 * random.uniform())
        };
        format!("x,real,noise,y\n{}", (0..count).map(row).collect::<String>())
    };
    let (csv, held) = (rows(30_000, 1), rows(10_000, 2));
    let run = |more: Value| {
        let model = train_with(&csv, Some(&held), merged(json!({"target": "y"}), &more)).unwrap();
        (model.report.as_ref().unwrap().validation[model.rounds() - 1], model)
    };
    let (neither, _) = run(json!({"ignore": ["real", "noise"]}));
    let (with_noise, _) = run(json!({"ignore": ["real"]}));
    let (with_both, model) = run(json!({}));
    let (unsmoothed, _) = run(json!({"catSmoothing": 0}));
    assert!(with_noise < neither * 1.002, "{with_noise} against {neither}");
    // With 15 rows a level the best possible is 0.592, and with the levels unknown 0.645.
    assert!(
        with_both < 0.592f64.midpoint(0.645) && with_both < unsmoothed,
        "{with_both} against {unsmoothed}"
    );
    let lists = model.trees.iter().flat_map(|tree| tree.branches());
    assert!(lists.into_iter().all(|(_, branch)| branch.rule != Rule::Among(Vec::new())));
}
