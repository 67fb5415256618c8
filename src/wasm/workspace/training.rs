use std::sync::Arc;

use js_sys::{Float32Array, Uint8Array};
use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use super::jobs::Job;
use super::tables::Table;
use super::{Typed, typed};
use crate::base::error::Result;
use crate::base::options::Options;
use crate::boost::{self, CrossValidation, FoldChoice, TrainOptions, TuneOptions};
use crate::model::{Classes, Model};
use crate::wasm::convert::untyped;

#[wasm_bindgen]
pub struct Labelled(pub(super) boost::Labelled);

/// @internal
#[derive(Serialize, Tsify)]
struct CrossValidated {
    #[tsify(type = "FoldResults")]
    results: CrossValidation,
    classes: Option<Classes>,
    values: Typed<Float32Array>,
}

/// @internal
#[derive(Serialize, Tsify)]
struct PackedTuning {
    packed: Typed<Uint8Array>,
    /// The JSON of `TrialResults`.
    results: String,
}

fn unpack(packed: Option<Vec<u8>>) -> Option<Arc<Model>> {
    packed.map(|packed| Arc::new(Model::unpack(&packed)))
}

fn read_options(json: &str, from: Option<Vec<u8>>) -> Result<TrainOptions> {
    Ok(TrainOptions { from: unpack(from), ..TrainOptions::from_json(json)? })
}

#[wasm_bindgen]
impl Labelled {
    /// Takes over the `target` and `weight` handles.
    #[wasm_bindgen(constructor)]
    pub fn new(table: &Table, target: Option<Table>, weight: Option<Table>) -> Labelled {
        let (target, weight) = (target.map(|table| table.0), weight.map(|table| table.0));
        let table = Arc::clone(&table.0);
        Self(boost::Labelled { table, target, weight, rows: None, pooling: None })
    }

    /// Gives the packed model.
    #[wasm_bindgen(unchecked_return_type = "JobOf<Uint8Array>")]
    pub fn train(
        self,
        validation: Option<Labelled>,
        options: &str,
        from: Option<Vec<u8>>,
    ) -> Result<Job> {
        let (validation, options) = (validation.map(|it| it.0), read_options(options, from)?);
        Ok(Job::converting(
            |pace| async move { boost::train(&self.0, validation.as_ref(), &options, &pace).await },
            |model| Uint8Array::from(&model.pack()[..]).into(),
        ))
    }

    #[wasm_bindgen(unchecked_return_type = "JobOf<PackedTuning>")]
    pub fn tune(
        self,
        validation: Option<Labelled>,
        options: &str,
        from: Option<Vec<u8>>,
    ) -> Result<Job> {
        let (validation, mut options) =
            (validation.map(|it| it.0), TuneOptions::from_json(options)?);
        options.train.from = unpack(from);
        Ok(Job::converting(
            |pace| async move { boost::tune(&self.0, validation.as_ref(), &options, &pace).await },
            |(model, results)| {
                let results = serde_json::to_string(&results).expect("trials have a JSON form");
                untyped(&PackedTuning { packed: typed(&model.pack()), results })
            },
        ))
    }

    /// The folds are the `labels`, or those in the `column`, or else `count` of its own.
    #[wasm_bindgen(js_name = crossValidate, unchecked_return_type = "JobOf<CrossValidated>")]
    pub fn cross_validate(
        self,
        count: usize,
        column: Option<String>,
        labels: Option<Table>,
        options: &str,
        from: Option<Vec<u8>>,
    ) -> Result<Job> {
        let given = labels.map(|it| FoldChoice::Labels(it.0)).or(column.map(FoldChoice::Column));
        let (folds, options) =
            (given.unwrap_or(FoldChoice::Count(count)), read_options(options, from)?);
        Ok(Job::converting(
            |pace| async move { boost::cross_validate(&self.0, options, folds, &pace).await },
            |mut results| {
                let (classes, values) = (results.classes.take(), typed(&results.predictions));
                untyped(&CrossValidated { results, classes, values })
            },
        ))
    }
}
