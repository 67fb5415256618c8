//! Harnesses for saved files. Whatever loads is then used, and saved and loaded again.

use sherwood::bandit::{Config, LearnControls, Learner, Run};
use sherwood::base::task::Task;
use sherwood::model::{Model, ModelColumn, Predictor};
use sherwood::policy::evaluate;
use sherwood::policy::{Candidate, Chooser, Policy};
use sherwood::sketch::QuantileSketch;
use sherwood::snapshot::{SnapshotReader, Value};
use sherwood::table::Cell;
use sherwood::vw::{Event, WarningCounter, parse_event};

pub const EVENTS: [&str; 4] = [
    "shared |U x\n0:1:0.5 |A a0 b\n|A a1:2",
    "1 |U x y |A z:2",
    "1:1:0.5 |U x |A z",
    "1:0 2:1 |U x |A z",
];

/// Corrects the closing checksum, so that a mutation reaches the code behind it.
fn reseal(file: &[u8]) -> Vec<u8> {
    match file.split_last_chunk::<4>() {
        Some((body, _)) if file.starts_with(b"SHWD") => {
            [body, &crc32fast::hash(body).to_le_bytes()].concat()
        }
        _ => file.to_vec(),
    }
}

fn rows(columns: usize) -> [Vec<Cell<'static>>; 3] {
    [Cell::Missing, Cell::Number(1.0), Cell::Text("2024-01-02")].map(|cell| vec![cell; columns])
}

pub fn tree_model(file: &[u8]) -> bool {
    let Ok(model) = Model::load(file) else { return false };
    let predictor = Predictor::new(&model);
    for row in rows(ModelColumn::all_of(&model.features).len()) {
        if let Ok(values) = predictor.row(&row) {
            assert!(!values.is_empty() && predictor.paths(&row).is_ok());
            let _ = (predictor.explain(&model, &row), predictor.word_effects(&model, &row));
        }
    }
    let _ = (
        model.importance(sherwood::model::explain::ImportanceMeasure::Gain),
        model.load_warnings(),
        model.best_iteration(),
    );
    assert!((0..model.trees.len()).all(|tree| model.describe_tree(tree).is_some()));
    assert_eq!(Model::load(&model.save_ubjson()).unwrap().trees.len(), model.trees.len());
    true
}

/// Our file, VW's file, an option string or an options object.
pub fn learner(input: &[u8]) -> bool {
    let config = match std::str::from_utf8(input) {
        Ok(text) if text.starts_with('-') => Config::parse(text),
        Ok(text) if text.starts_with('{') => match serde_json::from_str(text) {
            Ok(object) => Config::from_object(&object, None),
            Err(_) => return false,
        },
        _ => return Learner::load(&reseal(input)).map(use_learner).is_ok(),
    };
    // Filling a large table would take all the time, and find nothing.
    config.is_ok_and(|config| config.bits > 12 || Learner::new(config).map(use_learner).is_ok())
}

fn use_learner(mut learner: Learner) {
    for text in EVENTS {
        let (mut event, options) = (Event::default(), learner.event_options(false));
        if parse_event(text, &options, &mut event, &mut WarningCounter::default()).is_ok()
            && learner.process(&event, true).is_ok()
            && learner.config().is_bandit()
        {
            let chances = learner.prediction();
            assert!(chances.iter().all(|chance| (0.0..=1.0001).contains(chance)), "{chances:?}");
        }
    }
    if learner.config().bits <= 12 {
        let _ = (learner.top_weights(2), learner.save(), learner.save_for_vw());
        let _ = Run::new(learner, LearnControls::default());
    }
}

/// A sketch, a policy or a workspace.
pub fn stored(file: &[u8]) -> bool {
    let file = reseal(file);
    QuantileSketch::load(&file).map(use_sketch).is_ok()
        || Policy::load(&file).map(use_policy).is_ok()
        || restore(file).is_ok()
}

/// Corrects each frame's checksum first.
fn restore(mut file: Vec<u8>) -> sherwood::Result<()> {
    let (mut at, mut checksum) = (b"sherwood workspace\0\x01".len(), crc32fast::Hasher::new());
    while let Some((length, rest)) = file.get_mut(at..).and_then(|it| it.split_first_chunk_mut())
        && let Some((body, rest)) = rest.split_at_mut_checked(u32::from_le_bytes(*length) as usize)
        && let Some(sum) = rest.first_chunk_mut()
    {
        checksum.update(body);
        *sum = checksum.clone().finalize().to_le_bytes();
        at += body.len() + 8;
    }
    let mut reader = SnapshotReader::default();
    reader.push(&file)?;
    for value in reader.finish()?.values {
        match value {
            Value::Table(table) => {
                for column in table.columns() {
                    let _ = column.summary(4);
                    (0..table.rows().min(99))
                        .for_each(|row| _ = (column.cell(row), table.place(row)));
                }
            }
            Value::Log(log) => {
                let judge =
                    |pace| evaluate(log, Candidate::Uniform, None, Default::default(), pace);
                let _ = Task::new(judge).finish();
            }
            _ => {}
        }
    }
    Ok(())
}

fn use_sketch(mut sketch: QuantileSketch) {
    let _ = (sketch.merge(&sketch.clone()), sketch.add(&[0.5; 300], None));
    let summary = sketch.summary();
    assert!(summary.quantile(0.1) <= summary.quantile(0.9));
    let _ = (summary.rank(1.0), summary.quantiles(4), summary.boundaries(4), sketch.save());
}

fn use_policy(policy: Policy) {
    assert_eq!(Policy::load(&policy.save()).unwrap().needs_offers(), policy.needs_offers());
    let (columns, chooser) = (policy.columns().len(), Chooser::new(policy));
    for row in rows(columns) {
        let _ = chooser.choose_for_row(&row, &["a".to_owned(), "b".to_owned()], 0.5);
    }
    let _ = chooser
        .choose_for_event(r#"{"U": {"x": 1, "k": "a"}, "_multi": [{"A": {"id": "a"}}]}"#, 0.5);
}
