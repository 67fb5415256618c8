//! Trains natively on a CSV file, and writes the model to standard output.
//!
//! `cargo run --release --example train_csv -- FILE '{"target": "price"}' > model.json`

use std::error::Error;
use std::io::Write;
use std::process::ExitCode;

use sherwood::base::options::Options;
use sherwood::base::task::Task;
use sherwood::boost::{self, TrainOptions};
use sherwood::table::{CsvReader, ReadOptions};

fn main() -> ExitCode {
    train().map_or_else(
        |error| {
            eprintln!("{error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn train() -> Result<(), Box<dyn Error>> {
    let [_, path, options] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("Usage: train_csv FILE OPTIONS_JSON".into());
    };
    let options = TrainOptions::from_json(options)?;
    let mut reader = CsvReader::new(ReadOptions::default())?;
    reader.push(&std::fs::read(path)?)?;
    let table = reader.finish()?;
    table.warnings().iter().for_each(|warning| eprintln!("Warning: {}", warning.message));

    let input = table.into();
    let model = Task::new(|pace| async move { boost::train(&input, None, &options, &pace).await })
        .finish()?;
    model.warnings.iter().for_each(|warning| eprintln!("Warning: {}", warning.message));
    Ok(std::io::stdout().write_all(&model.save())?)
}
