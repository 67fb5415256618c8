//! Experiments of every small and odd shape give a result or a clear error.

use std::sync::Arc;

use sherwood::base::options::Options;
use sherwood::base::task::Task;
use sherwood::model::Model;
use sherwood::policy::{Candidate, Chooser, Log, Policy, assign, find, log_from_table, uplift};
use sherwood::table::Cell;

use crate::support::{Random, read};

/// The columns are a number, a label with gaps and rare levels, and a cost.
fn experiment(random: &mut Random, rows: usize, actions: usize, ignored: &str) -> Option<Arc<Log>> {
    let scale = random.pick(&[0.0, 1e-30, 1.0, 1.0, 1e30]);
    let row = |at: usize| {
        let (x, action) = (random.below(50), random.below(actions));
        let kind = ["", "a", "b", ["c", "d", "e"][at % 3]][random.below(3) + usize::from(at < 9)];
        let reward = scale * (random.below(3) + usize::from(x < 20) * action * 4) as f64;
        format!("{x},{kind},{},{action},{reward}\n", 1 + random.below(3))
    };
    let table =
        Arc::new(read(&format!("x,kind,price,a,r\n{}", String::from_iter((0..rows).map(row)))));
    let options = format!(
        r#"{{"action": "a", "reward": "r", "probability": "uniform", "ignore": [{ignored}]}}"#
    );
    let options = Options::from_json(&options).unwrap();
    Task::new(|pace| log_from_table(table, options, pace)).finish().ok().map(Arc::new)
}

fn experiments() -> impl Iterator<Item = Arc<Log>> {
    let mut random = Random(18);
    (0..36).filter_map(move |case| {
        let rows = [2, 7, 21, 70, 200, 600][case % 6];
        let ignored = random.pick(&["", "", r#""kind""#, r#""x", "kind", "price""#]);
        experiment(&mut random, rows, 2 + case / 6 % 3, ignored)
    })
}

fn baseline(log: &Log) -> Candidate {
    Candidate::Action(log.actions.label(0))
}

#[test]
fn the_model_of_gains_is_finite_and_survives_its_file() {
    let mut learned = 0;
    for log in experiments() {
        let options = Options::from_json(r#"{"segments": ["x", "kind"]}"#).unwrap();
        let work = |pace| uplift(Arc::clone(&log), options, baseline(&log), pace);
        let (report, model) = Task::new(work).finish().unwrap();
        assert!(report.effects.iter().all(|it| it.mean.low <= it.mean.value));
        assert!(report.qini.curve.iter().all(|it| it.gain.low <= it.gain.value));
        let predict = |model: &Model| {
            let table = Arc::clone(&log.contexts);
            Task::new(|pace| async move { model.predict(table, &pace).await })
                .finish()
                .unwrap()
                .values
        };
        let gains = predict(&model);
        assert_eq!(gains.len(), log.decisions.len() * report.actions.len());
        assert!(gains.iter().all(|it| it.is_finite()));
        assert_eq!(predict(&Model::load(&model.save()).unwrap()), gains);
        learned += usize::from(model.outputs() > 1 && model.rounds() > 1);
    }
    assert!(learned > 0);
}

#[test]
fn a_budget_holds_and_a_row_gets_what_its_table_does() {
    let mut treated = 0;
    for (case, log) in experiments().filter(|it| it.decisions.len() >= 20).enumerate() {
        let (json, limit) = [
            (r#"{"budget": {"share": 0.3}}"#, 0.3),
            (r#"{"budget": {"cost": 0.5}, "actionCosts": "price"}"#, 0.5),
            (r#"{"budget": {"share": 0}, "holdout": 0.9}"#, 0.0),
        ][case % 3];
        let work =
            |pace| find(Arc::clone(&log), Options::from_json(json).unwrap(), baseline(&log), pace);
        let found = Task::new(work).finish().unwrap();
        let used = found.report.budget.unwrap();
        let spent = if case % 3 == 1 { used.cost } else { used.share };
        assert!(spent <= limit + 1e-12, "{case}: {spent}");
        treated += usize::from(used.share > 0.0);

        let (policy, table) = (Policy::load(&found.boosted.save()).unwrap(), &log.contexts);
        let work = |pace| assign(policy.clone(), Arc::clone(table), Default::default(), pace);
        let (actions, names) = (Task::new(work).finish().unwrap(), policy.columns());
        let offered = Vec::from_iter((0..log.actions.count()).map(|it| log.actions.label(it)));
        let chooser = Chooser::new(policy);
        for (row, &action) in actions.iter().enumerate() {
            let cell = |name: &String| table.columns()[table.position(name).unwrap()].cell(row);
            let cells: Vec<Cell> = names.iter().map(cell).collect();
            let choose = |draw| chooser.choose_for_row(&cells, &offered, draw).unwrap() as u32;
            assert!([0.0, 1.0].map(choose).contains(&action), "{case}, row {row}");
        }
    }
    assert!(treated > 3);
}
