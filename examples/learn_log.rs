//! Learns natively from a VW log, prints a summary, and writes the learner to a file if one is named.
//!
//! `cargo run --release --example learn_log -- FILE '--cb_explore_adf -q UA' [MODEL]`

use std::error::Error;

use sherwood::bandit::{Config, LearnControls, Learner, Run};

fn main() -> Result<(), Box<dyn Error>> {
    let [_, path, options, model_path @ ..] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("Usage: learn_log FILE VW_OPTIONS [MODEL]".into());
    };
    let learner = Learner::new(Config::parse(options)?)?;
    let run = Run::new(learner, LearnControls { predictions: true, ..LearnControls::default() })?;
    let (model, summary) = run.over(&std::fs::read(path)?)?;
    println!("{}", serde_json::to_string(&summary)?);
    Ok(model_path.iter().try_for_each(|path| std::fs::write(path, &model))?)
}
