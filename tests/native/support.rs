use std::sync::Arc;

use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;
use sherwood::base::options::Options;
use sherwood::base::task::Task;
use sherwood::boost::{self, Labelled, TrainOptions};
use sherwood::model::{Model, Predictions};
use sherwood::table::{CsvReader, ReadOptions, Table};
use sherwood::{Result, Warning};

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2016), failure_persistence: None, ..Config::default() }
}

pub struct Random(pub u64);

impl Random {
    /// In [0, 1).
    pub fn uniform(&mut self) -> f64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn below(&mut self, count: usize) -> usize {
        (self.uniform() * count as f64) as usize
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}

pub fn read(csv: &str) -> Table {
    let mut reader = CsvReader::new(ReadOptions::default()).unwrap();
    reader.push(csv.as_bytes()).unwrap();
    reader.finish().unwrap()
}

pub fn train_on(table: Table, validation: Option<Table>, options: &TrainOptions) -> Result<Model> {
    let (input, validation) = (table.into(), validation.map(Labelled::from));
    Task::new(|pace| async move { boost::train(&input, validation.as_ref(), options, &pace).await })
        .finish()
}

pub fn train_with(csv: &str, validation: Option<&str>, options: Value) -> Result<Model> {
    train_on(read(csv), validation.map(read), &TrainOptions::from_value(&options)?)
}

pub fn predict_table(model: &Model, table: Arc<Table>) -> Result<Predictions> {
    Task::new(|pace| async move { model.predict(table, &pace).await }).finish()
}

pub fn train(csv: &str, options: Value) -> Result<(Model, Vec<Warning>)> {
    let model = train_with(csv, None, options)?;
    let warnings = model.warnings.clone();
    Ok((model, warnings))
}

/// Simulated rows with the features `a`, `b` (with gaps) and `kind`, a `weight`, and the targets
/// `amount`, `flag` and `grade`.
pub fn simulated(rows: usize, seed: u64) -> String {
    let mut random = Random(seed);
    let mut csv = "a,b,kind,weight,amount,flag,grade\n".to_owned();
    for _ in 0..rows {
        let (a, b, kind) = (random.uniform(), random.below(20), random.below(7));
        let is_gap = random.uniform() < 0.1;
        let from_b = if is_gap { 1.5 } else { b as f64 / 20.0 };
        let amount = 2.0 * a + from_b + (kind % 3) as f64 / 2.0 + random.uniform();
        let b = if is_gap { String::new() } else { b.to_string() };
        let flag = if amount > 2.5 { "yes" } else { "no" };
        let grade = ["low", "mid", "high"][(amount / 1.6).min(2.0) as usize];
        csv += &format!("{a:.4},{b},k{kind},{},{amount:.3},{flag},{grade}\n", 1 + random.below(3));
    }
    csv
}

/// `options`, with one of the simulated targets and without the others or the weight as features.
pub fn aimed_at(target: &str, mut options: Value) -> Value {
    options["target"] = target.into();
    options["ignore"] = ["amount", "flag", "grade", "weight"].as_slice().into();
    options
}
