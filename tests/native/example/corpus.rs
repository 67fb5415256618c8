//! VW's own test logs, from the folder that `SHERWOOD_CORPUS` names.

use serde::Deserialize;

use super::*;

#[derive(Deserialize)]
struct Run {
    file: String,
    options: String,
    examples: usize,
}

#[test]
#[ignore = "needs SHERWOOD_CORPUS"]
fn every_run_has_vws_count_of_examples() {
    let folder = std::env::var_os("SHERWOOD_CORPUS").unwrap();
    let load =
        |name: &str| std::fs::read(std::path::Path::new(&folder).join("vw").join(name)).unwrap();
    for run in serde_json::from_slice::<Vec<Run>>(&load("runs.json")).unwrap() {
        let has = |option| run.options.contains(option);
        let labels = [("--eval", Evaluation), ("--csoaa", CostSensitive), ("--cb", Bandit)];
        let formats = [("--json", Format::Json), ("--dsjson", Format::Dsjson)];
        let options = ParseOptions {
            label: labels.into_iter().find(|it| has(it.0)).map_or(Simple, |it| it.1),
            format: formats.into_iter().find(|it| has(it.0)).map(|it| it.1),
            multiline: has("_adf"),
            ..ParseOptions::default()
        };
        let count = read(load(&run.file), &options).map(|log| log.events.len());
        assert_eq!(count, Ok(run.examples), "{} {}", run.file, run.options);
    }
}
