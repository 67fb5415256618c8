//! Tests that run natively and, through `wasm-pack test`, as wasm in browsers.

use std::sync::Arc;

use sherwood::Code;
use sherwood::base::options::Options;
use sherwood::base::task::Task;
use sherwood::boost::{TrainOptions, train};
use sherwood::model::Model;
use sherwood::sketch::Summary;
use sherwood::table::{CsvReader, ReadOptions, Table};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

const ROWS: &[u8] = include_bytes!("formats/model-v1/rows.csv");
const STORED: &[u8] = include_bytes!("formats/model-v1/model.json");
const OPTIONS: &str = include_str!("formats/model-v1/options.json");
/// What XGBoost 3.2.0 predicts from the stored model.
const EXPECTED: &str = include_str!("formats/model-v1/predictions.json");

fn read(bytes: &[u8]) -> sherwood::Result<Table> {
    let mut reader = CsvReader::new(ReadOptions::default())?;
    bytes.chunks(100).try_for_each(|chunk| reader.push(chunk))?;
    reader.finish()
}

#[test]
fn summaries_merge_entry_by_entry() {
    let a = Summary::from_sorted([(1.0, 3.0), (4.0, 2.0)]);
    let b = Summary::from_sorted([(3.0, 1.0), (4.0, 1.0)]);
    let fields = |summary: &Summary| -> Vec<[f64; 4]> {
        summary.entries().iter().map(|e| [e.value, e.weight, e.min_rank, e.max_rank]).collect()
    };
    assert_eq!(fields(&a), [[1.0, 3.0, 0.0, 3.0], [4.0, 2.0, 3.0, 5.0]]);
    assert_eq!(fields(&b), [[3.0, 1.0, 0.0, 1.0], [4.0, 1.0, 1.0, 2.0]]);
    assert_eq!(
        fields(&a.merge(&b)),
        [[1.0, 3.0, 0.0, 3.0], [3.0, 1.0, 3.0, 4.0], [4.0, 3.0, 4.0, 7.0]]
    );
}

#[test]
fn a_version_1_model_opens_whole() {
    let model = Model::load(STORED).unwrap();
    let (model, table) = (&model, Arc::new(read(ROWS).unwrap()));
    let values =
        Task::new(|pace| async move { model.predict(table, &pace).await }).finish().unwrap().values;
    let expected: Vec<f32> = serde_json::from_str(EXPECTED).unwrap();
    assert_eq!(values.len(), expected.len());
    assert!(values.iter().zip(expected).all(|(ours, theirs)| (ours - theirs).abs() < 1e-6));
    assert_eq!(serde_json::to_string(&model.classes).unwrap(), r#"{"texts":["high","low","mid"]}"#);
    assert_eq!(
        (model.target.as_deref(), model.params.as_ref().unwrap().subsample),
        (Some("grade"), 0.9)
    );
    assert_eq!(model.report.as_ref().unwrap().validation_rows, 24);
    assert!(model.trees.iter().all(|tree| tree.nodes[0].rows.is_some()));
}

#[test]
fn training_gives_the_same_trees_on_every_platform() {
    let (input, options) = (read(ROWS).unwrap().into(), TrainOptions::from_json(OPTIONS).unwrap());
    let model = Task::new(|pace| async move { train(&input, None, &options, &pace).await })
        .finish()
        .unwrap();
    let stored = Model::load(STORED).unwrap();
    assert_eq!(
        (model.trees, model.base_score, model.report),
        (stored.trees, stored.base_score, stored.report)
    );
}

#[test]
fn a_ragged_row_names_its_line() {
    let error = read(b"a,b\n1,2\n3,4,5\n6,7\n").unwrap_err();
    assert_eq!((error.code, error.line), (Code::RaggedRow, Some(3)));
}
