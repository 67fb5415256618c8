//! Long calls, run a slice of time at once so that their worker can hear a cancel in between.

use std::sync::Arc;

use wasm_bindgen::prelude::*;

use super::convert::{bytes_to_js, options_from_json, to_js};
use super::models::{pack, unpack};
use super::shards::Shard;
use super::tables::Table;
use crate::base::error::Result;
use crate::boost;
use crate::boost::{CrossValidator, Fit, FoldChoice, TrainOptions, Trainer};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(thread_local_v2, js_name = performance)]
    static CLOCK: web_sys::Performance;
}

/// Repeats `step` until it returns true or the time is up. The loop runs on a pool thread, so the
/// pool is woken once for the slice, and not for each parallel part of each step.
pub fn run_slice(milliseconds: f64, mut step: impl FnMut() -> Result<bool> + Send) -> Result<()> {
    rayon::scope(|_| {
        let now = || CLOCK.with(web_sys::Performance::now);
        let deadline = now() + milliseconds;
        while !step()? && now() < deadline {}
        Ok(())
    })
}

#[wasm_bindgen]
pub struct Labelled(pub(super) boost::Labelled);

#[wasm_bindgen]
impl Labelled {
    /// Takes over the `target` and `weight` handles.
    #[wasm_bindgen(constructor)]
    pub fn new(table: &Table, target: Option<Table>, weight: Option<Table>) -> Labelled {
        let (target, weight) = (target.map(|table| table.0), weight.map(|table| table.0));
        Self(boost::Labelled {
            table: Arc::clone(&table.0),
            target,
            weight,
            rows: None,
            pooling: None,
        })
    }
}

fn train_options(options: &str, from: Option<Vec<u8>>) -> Result<TrainOptions> {
    let from = from.map(|packed| Arc::new(unpack(&packed)));
    Ok(TrainOptions { from, ..TrainOptions::parse(&options_from_json(options)?)? })
}

enum Run {
    Once(Box<Trainer>),
    Folds(Box<CrossValidator>),
}

#[wasm_bindgen]
pub struct Training {
    run: Run,
    /// The most workers that may share the columns, and whether they do however small the table is.
    team: (usize, bool),
}

#[wasm_bindgen]
impl Training {
    #[wasm_bindgen(constructor)]
    pub fn new(
        input: Labelled,
        validation: Option<Labelled>,
        options: &str,
        from: Option<Vec<u8>>,
    ) -> Result<Training> {
        let (validation, options) =
            (validation.as_ref().map(|it| &it.0), train_options(options, from)?);
        let trainer = Trainer::new(&input.0, validation, &options)?;
        Ok(Self { run: Run::Once(Box::new(trainer)), team: (1, false) })
    }

    /// The folds are the `labels`, or those in the `column`, or else `count` of its own.
    #[wasm_bindgen(js_name = crossValidate)]
    pub fn cross_validate(
        input: Labelled,
        count: usize,
        column: Option<String>,
        labels: Option<Table>,
        options: &str,
        from: Option<Vec<u8>>,
    ) -> Result<Training> {
        let given = labels.map(|it| FoldChoice::Labels(it.0)).or(column.map(FoldChoice::Column));
        let folds = given.unwrap_or(FoldChoice::Count(count));
        let validator = CrossValidator::new(&input.0, train_options(options, from)?, folds)?;
        Ok(Self { run: Run::Folds(Box::new(validator)), team: (1, false) })
    }

    #[wasm_bindgen(js_name = allowTeam)]
    pub fn allow_team(&mut self, workers: usize, insists: bool) {
        self.team = (workers, insists);
    }

    #[wasm_bindgen(js_name = isDone)]
    pub fn is_done(&self) -> bool {
        match &self.run {
            Run::Once(trainer) => trainer.is_done(),
            Run::Folds(validator) => validator.is_done(),
        }
    }

    /// Returns the rounds that finished. It stops before each fit, which a team may take over.
    pub fn advance(&mut self, milliseconds: f64) -> Result<JsValue> {
        let mut rounds = Vec::new();
        run_slice(milliseconds, || {
            rounds.extend(match &mut self.run {
                Run::Once(trainer) => trainer.step()?,
                Run::Folds(validator) => validator.step()?,
            });
            Ok(self.is_done() || self.waiting_fit().is_some())
        })?;
        Ok(to_js(&rounds))
    }

    /// The bytes that a fit will take, if one is about to start.
    pub fn need(&mut self) -> f64 {
        self.waiting_fit().map_or(0.0, |it| it.need() as f64)
    }

    /// How many workers should take over now, or 0.
    #[wasm_bindgen(js_name = teamSize)]
    pub fn team_size(&mut self) -> usize {
        let (most, insists) = self.team;
        match self.waiting_fit() {
            Some(_) if insists => most,
            Some(fit) => {
                Some(fit.worthwhile_workers().min(most)).filter(|&size| size > 1).unwrap_or(0)
            }
            None => 0,
        }
    }

    pub fn owners(&mut self, workers: usize) -> Vec<u32> {
        self.waiting_fit().map(|fit| fit.owners(workers)).unwrap_or_default()
    }

    pub fn header(&mut self) -> Vec<u8> {
        self.waiting_fit().map(Fit::shard_header).unwrap_or_default()
    }

    pub fn column(&mut self, feature: usize) -> Vec<u8> {
        self.waiting_fit().map(|fit| fit.shard_column(feature)).unwrap_or_default()
    }

    pub fn accept(&mut self, shard: Shard) {
        if let Some(fit) = self.waiting_fit() {
            fit.accept(shard.0);
        }
    }

    /// The packed model, or cross-validation's result and predictions.
    pub fn finish(self) -> Result<Vec<JsValue>> {
        Ok(match self.run {
            Run::Once(trainer) => vec![bytes_to_js(&pack(&trainer.finish()?))],
            Run::Folds(validator) => {
                let result = validator.finish()?;
                vec![
                    to_js(&result),
                    js_sys::Float32Array::from(result.predictions.as_slice()).into(),
                ]
            }
        })
    }

    fn waiting_fit(&mut self) -> Option<&mut Fit> {
        match &mut self.run {
            Run::Once(trainer) => trainer.waiting_fit(),
            Run::Folds(validator) => validator.waiting_fit(),
        }
    }
}
