//! From a table and options to a model.

use std::sync::Arc;

use serde_json::{Value, json};
use sherwood::base::string_enum::StringEnum;
use sherwood::model::{Classes, Model, Objective};
use sherwood::table::{ColumnType, Table, Values};
use sherwood::{Code, Warning};

use crate::support::{aimed_at, predict_table, read, simulated, train, train_with};

fn predict(model: &Model, csv: &str) -> Vec<f32> {
    predict_table(model, Arc::new(read(csv))).unwrap().values
}

/// Many of these tables' features are their targets, and `survey.rs` tests what is said of that.
fn codes(warnings: &[Warning]) -> Vec<&str> {
    warnings
        .iter()
        .map(|warning| warning.code.name())
        .filter(|&code| code != "target-leak")
        .collect()
}

/// A file whose target `y` runs through these cells, beside a feature `x`.
fn with_targets(cells: &[&str]) -> String {
    let rows = (0..60).map(|row| format!("{},{}\n", row % cells.len(), cells[row % cells.len()]));
    format!("x,y\n{}", rows.collect::<String>())
}

#[test]
fn the_target_chooses_the_objective_and_sorts_the_classes() {
    let numbers = |numbers: &[f64]| Some(Classes::Numbers(numbers.to_vec()));
    let texts =
        |texts: &[&str]| Some(Classes::Texts(texts.iter().map(|&text| text.into()).collect()));
    let cases = [
        (&["0.5", "2", "9"][..], json!({}), Objective::SquaredError, None, &[][..]),
        (&["1", "2", "3"], json!({}), Objective::SquaredError, None, &["few-target-values"]),
        (&["1", "2", "3"], json!({"task": "regression"}), Objective::SquaredError, None, &[]),
        (
            &["10", "9", "-1"],
            json!({"task": "classification"}),
            Objective::Softprob,
            numbers(&[-1.0, 9.0, 10.0]),
            &[],
        ),
        (&["0.7", "0.1"], json!({}), Objective::Logistic, numbers(&[0.1, 0.7]), &[]),
        (&["0", "1"], json!({"task": "regression"}), Objective::SquaredError, None, &[]),
        (
            &["0", "0.3", "1"],
            json!({"objective": "binary:logistic"}),
            Objective::Logistic,
            numbers(&[0.0, 1.0]),
            &[],
        ),
        (&["b", "a"], json!({}), Objective::Logistic, texts(&["a", "b"]), &[]),
        (&["é", "b", "Z"], json!({}), Objective::Softprob, texts(&["Z", "b", "é"]), &[]),
    ];
    for (cells, mut options, objective, classes, warned) in cases {
        options["target"] = "y".into();
        let (model, warnings) = train(&with_targets(cells), options).unwrap();
        assert_eq!(
            (model.objective, model.classes, &codes(&warnings)[..]),
            (objective, classes, warned)
        );
    }
}

#[test]
fn bad_options_are_refused_by_name() {
    let cases = [
        (json!({"maxDept": 3}), Code::UnknownParameter, "\"maxDepth\""),
        (json!({"max_dept": 3}), Code::UnknownParameter, "\"max_depth\""),
        (json!({"lamda": 3}), Code::UnknownParameter, "\"lambda\""),
        (json!({"eta": 0}), Code::BadParameter, "eta must be"),
        (json!({"maxDepth": 2.5}), Code::BadParameter, "whole number"),
        (json!({"subsample": 80}), Code::BadParameter, "at most 1"),
        (json!({"rounds": "many"}), Code::BadParameter, "'auto'"),
        (json!({"eta": 0.1, "learning_rate": 0.2}), Code::BadParameter, "one option"),
        (json!({"tree_method": "approx"}), Code::BadParameter, "tree_method"),
        (json!({"num_parallel_tree": 0}), Code::BadParameter, "arallel"),
        (json!({"scale_pos_weight": 3}), Code::BadParameter, "binary:logistic"),
        (json!({"quantileAlpha": 0.5}), Code::BadParameter, "reg:quantileerror"),
        (json!({"quantileAlpha": [0.5, 90]}), Code::BadParameter, "below 1"),
        (json!({"monotoneConstraints": {"kind": 1}}), Code::BadParameter, "no column of numbers"),
        (json!({"monotoneConstraints": {"A": 1}}), Code::UnknownColumn, "Did you mean \"a\""),
        (json!({"monotoneConstraints": {"a": 2}}), Code::BadParameter, "1, -1 or 0"),
        (json!({"monotone_constraints": "(1,0)"}), Code::BadParameter, "3 columns"),
        (json!({"objective": "rank:ndcg"}), Code::BadParameter, "which query"),
        (json!({"objective": "binary:hinge"}), Code::BadParameter, "binary:hinge"),
        (json!({"objective": "binary:logistic"}), Code::BadTarget, "has 3"),
        (
            json!({"objective": "multi:softprob", "task": "regression"}),
            Code::BadParameter,
            "disagree",
        ),
        (json!({"num_class": 4}), Code::BadParameter, "3 classes"),
        (json!({"task": "regression"}), Code::BadTarget, "needs numbers"),
        (json!({"evalMetric": "auc"}), Code::BadParameter, "mlogloss"),
        (json!({"rounds": 5, "earlyStoppingRounds": 2}), Code::BadParameter, "validation"),
        (json!({"validation": 0.001}), Code::BadParameter, "too few"),
        (json!({"weight": "wieght"}), Code::UnknownColumn, "\"weight\""),
        (json!({"weight": "kind"}), Code::BadValue, "line"),
        (json!({"weight": "b"}), Code::BadValue, "missing at line"),
    ];
    let csv = simulated(100, 1);
    for (options, code, mention) in cases {
        let error = train(&csv, aimed_at("grade", options)).unwrap_err();
        assert!(error.code == code && error.message.contains(mention), "{error:?}");
    }
}

#[test]
fn bad_data_is_refused_with_its_place() {
    let cases = [
        ("x,y\n1,5\n2,5\n", json!({}), Code::ConstantTarget, None),
        ("x,y\n1,\n2,\n", json!({}), Code::BadTarget, None),
        ("y\n1\n2\n", json!({}), Code::NoFeatures, None),
        ("x,y,w\n1,1,1\n2,2,-1\n", json!({"weight": "w"}), Code::BadValue, Some(3)),
        ("x,y,w\n1,1,0\n2,2,0\n", json!({"weight": "w"}), Code::BadTarget, None),
        ("x,y,w\n1,1,1\n2,2,0\n", json!({"weight": "w"}), Code::ConstantTarget, None),
        ("x,y\n1,0\n\n2,1.5\n", json!({"objective": "reg:logistic"}), Code::BadTarget, Some(4)),
        ("x,y\n1,0\n2,-1\n", json!({"objective": "count:poisson"}), Code::BadTarget, Some(3)),
        ("x,y\n1,0\n2,1\n", json!({"objective": "reg:gamma"}), Code::BadTarget, Some(2)),
        ("x,y\n1,0\n2,1\n", json!({"objective": "reg:quantileerror"}), Code::BadParameter, None),
        ("x,y\n1,2024-01-01\n2,2024-01-02\n", json!({}), Code::BadTarget, None),
        ("x,y\n1,1e9\n2,1000000001\n3,1000000002\n", json!({}), Code::ConstantTarget, None),
        ("x,y\n1,3e38\n2,-3e38\n3,1\n", json!({}), Code::Diverged, None),
        ("x,y\n1,3\n2,8\n3,1\n", json!({"eta": 1e9}), Code::Diverged, None),
    ];
    for (csv, mut options, code, line) in cases {
        options["target"] = "y".into();
        let error = train(csv, options).unwrap_err();
        assert_eq!((error.code, error.line), (code, line), "{error}");
    }
}

#[test]
fn rows_with_no_target_are_left_out_and_counted() {
    let (clean, options) = (with_targets(&["a", "b"]), json!({"target": "y", "rounds": 3}));
    let (model, warnings) = train(&format!("{clean}0,\n1,NA\n"), options.clone()).unwrap();
    assert_eq!(
        (codes(&warnings), warnings[0].count, warnings[0].line),
        (vec!["missing-target"], Some(2), Some(62))
    );
    let (same, warnings) = train(&clean, options).unwrap();
    assert_eq!(Model { warnings, ..model }, same);
}

#[test]
fn a_number_of_rounds_brings_xgboosts_defaults_and_every_row() {
    let csv = simulated(200, 2);
    let (model, _) =
        train(&csv, aimed_at("flag", json!({"n_estimators": 7, "max_depth": null}))).unwrap();
    let (params, report) = (model.params.unwrap(), model.report.unwrap());
    assert_eq!(
        (params.rounds, params.eta, params.max_depth, params.early_stopping_rounds),
        (7, 0.3, 6, None)
    );
    assert_eq!((model.trees.len(), report.train_rows, report.validation_rows), (7, 200, 0));
}

#[test]
fn auto_keeps_the_round_that_is_best_over_its_folds() {
    let (model, _) = train(&simulated(1000, 3), aimed_at("grade", json!({"eta": 0.2}))).unwrap();
    let (params, report) = (model.params.unwrap(), model.report.unwrap());
    let best = report.validation.iter().copied().fold(f64::MAX, f64::min);
    assert_eq!((report.train_rows, report.validation_rows), (750, 250));
    assert_eq!(
        (report.validation[params.rounds - 1], model.trees.len()),
        (best, params.rounds * 3)
    );
    assert!(report.validation.len() > params.rounds && model.assessment.unwrap().rows == 1000);
}

#[test]
fn auto_stops_early_on_a_share_and_keeps_the_best_round() {
    let options = aimed_at("grade", json!({"eta": 0.2, "validation": 0.2}));
    let (model, _) = train(&simulated(1000, 3), options).unwrap();
    let (params, report) = (model.params.unwrap(), model.report.unwrap());
    let best = report.validation.iter().copied().fold(f64::MAX, f64::min);
    assert_eq!((params.eta, report.train_rows, report.validation_rows), (0.2, 800, 200));
    assert_eq!(report.validation[params.rounds - 1], best);
    assert_eq!(
        (report.validation.len(), model.trees.len()),
        (params.rounds + 30, params.rounds * 3)
    );
    assert!(best < report.validation[0] && report.validation[0] < report.baseline);
}

#[test]
fn a_class_of_one_row_stays_in_training() {
    let csv = format!("{}9,rare\n", with_targets(&["a", "b"]));
    for seed in 0..20 {
        let (model, _) =
            train(&csv, json!({"target": "y", "seed": seed, "rounds": 1, "validation": 0.9}))
                .unwrap();
        assert!(model.base_score[2] > model.base_score[0] - 3.0, "{:?}", model.base_score);
    }
}

#[test]
fn tiny_tables_say_what_they_could_not_do() {
    let (_, warnings) = train("x,y\n1,a\n2,b\n3,a\n", json!({"target": "y"})).unwrap();
    assert_eq!(codes(&warnings), ["no-validation", "no-splits"]);
}

#[test]
fn a_validation_table_scores_as_its_predictions_do_and_changes_no_tree() {
    let (csv, held) = (simulated(800, 4), simulated(300, 5).replace("k3", "unseen"));
    let options = aimed_at("amount", json!({"rounds": 15, "subsample": 0.7}));
    let model = train_with(&csv, Some(&held), options.clone()).unwrap();
    assert_eq!(codes(&model.warnings), ["unseen-category"]);
    assert_eq!(model.trees, train(&csv, options).unwrap().0.trees);

    let report = model.report.as_ref().unwrap();
    for (csv, reported) in [(&csv, report.train[14]), (&held, report.validation[14])] {
        let Values::Numbers(truth) = read(csv).columns()[4].values.clone() else { panic!() };
        let errors =
            predict(&model, csv).into_iter().zip(&truth).map(|(p, y)| f64::from(p - y).powi(2));
        assert!(((errors.sum::<f64>() / truth.len() as f64).sqrt() - reported).abs() < 1e-7);
    }
}

#[test]
fn a_validation_class_that_training_lacks_is_an_error() {
    let held = "x,y\n0,a\n1,c\n";
    let error =
        train_with(&with_targets(&["a", "b"]), Some(held), json!({"target": "y"})).err().unwrap();
    assert!(error.line == Some(3) && error.message.contains("validation table"), "{error}");
}

#[test]
fn a_weight_counts_as_repeating_the_row() {
    let csv = simulated(200, 6);
    let copies = |line: &str| {
        format!("{line}\n").repeat(line.split(',').nth(3).unwrap().parse().unwrap_or(1))
    };
    let repeated: String = csv.lines().map(copies).collect();
    let (weighted, _) =
        train(&csv, aimed_at("amount", json!({"rounds": 2, "maxDepth": 3, "weight": "weight"})))
            .unwrap();
    let (plain, _) =
        train(&repeated, aimed_at("amount", json!({"rounds": 2, "maxDepth": 3}))).unwrap();
    assert!(
        predict(&weighted, &csv)
            .iter()
            .zip(predict(&plain, &csv))
            .all(|(a, b)| (a - b).abs() < 1e-5)
    );
}

#[test]
fn sampling_takes_its_share_and_follows_the_seed() {
    let csv = simulated(4000, 7);
    let sampled = |seed| {
        let options =
            json!({"rounds": 30, "subsample": 0.25, "colsampleBytree": 0.34, "seed": seed});
        train(&csv, aimed_at("amount", options)).unwrap().0.trees
    };
    let mut used = [0; 3];
    for tree in sampled(1) {
        assert!((880..1120).contains(&tree.nodes[0].rows.unwrap()));
        let feature = tree.branches().next().unwrap().1.feature;
        assert!(tree.branches().all(|(_, branch)| branch.feature == feature));
        used[feature] += 1;
    }
    assert!(used.iter().all(|&count| count >= 4), "{used:?}");
    assert!(sampled(1) == sampled(1) && sampled(1) != sampled(2));
}

#[test]
fn model_bytes_do_not_depend_on_the_thread_count() {
    let csv = simulated(50_000, 8);
    for target in ["amount", "flag", "grade"] {
        let options: Value =
            json!({"rounds": 3, "validation": 0.2, "subsample": 0.9, "weight": "weight"});
        let [one, two, five] = [1, 2, 5].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| train(&csv, aimed_at(target, options.clone())).unwrap().0.save())
        });
        assert!(one == two && one == five, "{target}");
    }
}

#[test]
fn unlimited_depth_on_a_wide_table_fits_its_rows() {
    // So wide that the histograms of one level pass the budget for keeping them.
    let mut random = crate::support::Random(9);
    let mut csv: String = (0..3000).map(|column| format!("c{column},")).collect::<String>() + "y\n";
    for row in 0..128 {
        csv.extend(
            (0..3000)
                .map(|bit| format!("{},", if bit < 7 { row >> bit & 1 } else { random.below(2) })),
        );
        csv += &format!("{row}.5\n");
    }
    let options = json!({"target": "y", "rounds": 1, "eta": 1, "lambda": 0, "maxDepth": 0});
    let (model, _) = train(&csv, options).unwrap();
    assert_eq!(predict(&model, &csv), (0..128).map(|row| row as f32 + 0.5).collect::<Vec<_>>());
}

/// A model that predicts each of these labels' position.
fn ranking(labels: &[&str]) -> Model {
    let rows =
        (0..60).map(|row| format!("{},{}\n", labels[row % labels.len()], row % labels.len()));
    let options = json!({"target": "y", "rounds": 1, "eta": 1, "lambda": 0, "task": "regression"});
    train(&format!("x,y\n{}", rows.collect::<String>()), options).unwrap().0
}

fn batch<T: std::fmt::Display>(cells: impl IntoIterator<Item = T>) -> Arc<Table> {
    let rows: String = cells.into_iter().map(|cell| format!("{cell},0\n")).collect();
    let table = read(&format!("x,y\n{rows}"));
    assert_eq!(table.columns()[0].kind, ColumnType::Number);
    Arc::new(table)
}

#[test]
fn labels_that_were_read_as_numbers_keep_their_levels() {
    for labels in [
        &["None", "1", "2", "3+", ""][..],
        &["1", "2", "A", "B", ""],
        &["3.10", "3.9", "4", "3.1", "beta"],
        &["20240101", "20240105", "$5", "5", "x"],
    ] {
        let prediction = predict_table(&ranking(labels), batch(&labels[..3])).unwrap();
        assert_eq!(
            (prediction.values, prediction.warnings),
            (vec![0.0, 1.0, 2.0], vec![]),
            "{labels:?}"
        );
    }
    let model = ranking(&["1", "3.1", "A", "B", ""]);
    let sherwood::model::Predictions { values, warnings } =
        predict_table(&model, batch(["1", "3.10", "C", ""])).unwrap();
    assert_eq!((values, warnings[0].count), (vec![0.0, 4.0, 4.0, 4.0], Some(2)));
}

#[test]
fn labels_that_reading_as_numbers_has_lost_are_refused() {
    let model = ranking(&["3.1", "3.10", "beta", "7", "20240100", "20240101"]);
    let forgetting =
        |last: &str| batch((0..5000).map(|row| format!("{row}.50")).chain([last.to_owned()]));
    for (table, line) in
        [(batch(["7", "3.1", "3.10"]), 3), (batch(["3.10", "3.1"]), 2), (forgetting("3.10"), 5002)]
    {
        let error = predict_table(&model, table).err().unwrap();
        assert_eq!((error.code, error.line), (Code::AmbiguousInput, Some(line)));
        assert!(error.message.contains("types"));
    }
    for (last, expected) in [("7", 3.0), ("beta", 2.0), ("20240101", 5.0)] {
        assert_eq!(predict_table(&model, forgetting(last)).unwrap().values[5000], expected);
    }
    // Neither spelling is a level, so their merging does not matter.
    assert!(predict_table(&model, batch(["5.1", "5.10"])).is_ok());
}

#[test]
fn a_validation_target_that_was_read_as_numbers_keeps_its_classes() {
    let csv = with_targets(&["1", "2", "A", "B"]);
    let with = |held| train_with(&csv, Some(held), json!({"target": "y", "rounds": 1}));
    let model = with("x,y\n0,1\n1,2\n2,A\n").unwrap();
    let warnings = model.warnings.clone();
    assert_eq!((model.report.unwrap().validation_rows, codes(&warnings)), (3, vec![]));
    assert_eq!(with("x,y\n0,1\n1,2\n2,C\n").err().unwrap().line, Some(4));
}

#[test]
fn the_word_behind_a_missing_number_changes_no_tree() {
    let with = |gap: &str| {
        let csv = format!("{}{gap},5\n", with_targets(&["1", "2", "7"]));
        train(&csv, json!({"target": "y", "rounds": 3})).unwrap().0
    };
    assert!(with("").save() == with("None").save() && with("").trees == with("oops").trees);
    assert_eq!(with("oops").features[0].notation.missing, ["oops"]);
}

#[test]
fn a_level_that_did_not_train_counts_as_missing() {
    let rows = "a,0,1\nb,50,1\n,100,1\n".repeat(20);
    let csv = format!("x,y,w\n{rows}unlabelled,,1\nweightless,7,0\n");
    let (model, _) = train(&csv, json!({"target": "y", "weight": "w", "rounds": 9})).unwrap();
    assert_eq!(model.features[0].categories().unwrap(), ["a", "b"]);
    let values = predict(&model, &csv);
    assert_eq!(values[60..], [values[2]; 2]);

    let rows: String = (0..50).map(|row| format!("k{row},{row}\n")).collect();
    let (model, _) =
        train(&format!("x,y\n{rows}"), json!({"target": "y", "refit": false})).unwrap();
    assert_eq!(model.features[0].categories().unwrap().len(), 40);
}

#[test]
fn a_target_that_rounds_to_a_constant_names_the_precision() {
    let message =
        |cells| train(&with_targets(cells), json!({"target": "y"})).unwrap_err().to_string();
    assert!(message(&["1700000000", "1700000001", "1700000049"]).contains("precision"));
    assert!(!message(&["1700000000"]).contains("precision"));
}

#[test]
fn auc_needs_both_classes_in_validation() {
    let options = json!({"target": "y", "evalMetric": "auc"});
    let with = |held| train_with(&with_targets(&["a", "b"]), Some(held), options.clone()).err();
    for held in ["x,y\n0,a\n1,a\n", "x,y\n0,b\n1,b\n"] {
        assert!(with(held).unwrap().message.contains("only one"));
    }
    assert_eq!(with("x,y\n0,a\n1,b\n"), None);
}

#[test]
fn a_target_on_a_tiny_scale_is_pointed_out() {
    for (scale, warned) in [(1e-6, &["tiny-target"][..]), (1e-4, &[])] {
        let rows: String = (0..1000).map(|x| format!("{x}.5,{}\n", f64::from(x) * scale)).collect();
        let options = json!({"target": "y", "rounds": 1});
        assert_eq!(codes(&train(&format!("x,y\n{rows}"), options).unwrap().1), warned);
    }
}

#[test]
fn automatic_training_does_not_depend_on_the_scale_of_the_weights_or_the_target() {
    let fitted = |weight: f64, scale: f64| {
        let line = |row: u32| {
            let (x, noise) = (f64::from(row * 37 % 101), f64::from(row * 53 % 17));
            format!("{x},{},{}\n", weight * f64::from(1 + row % 3), (x + noise) * scale / 128.0)
        };
        let csv = format!("x,w,y\n{}", (0..400).map(line).collect::<String>());
        let (model, _) = train(&csv, json!({"target": "y", "weight": "w"})).unwrap();
        Vec::from_iter(predict(&model, &csv).into_iter().map(|it| f64::from(it) / scale))
    };
    let usual = fitted(1.0, 1.0);
    for (weight, scale) in [(1.0 / 1024.0, 1.0), (1024.0, 1.0), (1.0, 1.0 / 8192.0)] {
        assert!(fitted(weight, scale).iter().zip(&usual).all(|(a, b)| (a - b).abs() < 1e-5));
    }
}

#[test]
fn a_gap_or_a_new_category_in_a_column_that_had_no_gaps_is_neutral() {
    let line = |row: u32| {
        let (x, kind) = (f64::from(row * 37 % 101) / 100.0, row % 7);
        format!("{x},k{kind},{}\n", 100.0 * x * x + 10.0 * f64::from(kind))
    };
    let csv = format!("x,kind,y\n{}", (0..700).map(line).collect::<String>());
    let (model, _) = train(&csv, json!({"target": "y"})).unwrap();
    // The means of the two terms are 33.5 and 30.
    let found = predict(&model, "x,kind\n,k0\n0,new\n1,\n");
    for (found, expected) in found.into_iter().zip([33.5, 30.0, 130.0]) {
        assert!((found - expected).abs() < 6.0, "{found} for {expected}");
    }
}

#[test]
fn both_spellings_of_a_limit_on_leaves_train_one_model() {
    let trees = |options| train(&simulated(300, 1), aimed_at("amount", options)).unwrap().0.trees;
    assert_eq!(
        trees(json!({"rounds": 3, "maxLeaves": 6})),
        trees(json!({"rounds": 3, "max_leaves": 6}))
    );
}
