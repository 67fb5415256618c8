use std::cell::OnceCell;

use serde::Serialize;
use wasm_bindgen::prelude::*;

use super::convert::{OwnedCell, to_js};
use crate::base::error::{Result, Warning};
use crate::model;
use crate::model::assessment::Assessment;
use crate::model::{Classes, ModelColumn, Objective, Params, Predictor, Report, RowPrediction};

#[wasm_bindgen]
pub struct Model {
    model: model::Model,
    predictor: OnceCell<Predictor>,
    /// Says so if loading left later rounds out.
    stopped: Option<Warning>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Facts<'a> {
    objective: Objective,
    target: &'a Option<String>,
    classes: &'a Option<Classes>,
    columns: Vec<ModelColumn>,
    outputs: usize,
    rounds: usize,
    best_iteration: Option<usize>,
    tree_count: usize,
    params: &'a Option<Params>,
    training: &'a Option<Report>,
    positive: Option<usize>,
    central_output: usize,
    interval: Option<f64>,
    assessment: &'a Option<Assessment>,
    warnings: &'a [Warning],
}

/// The quick form in which a model passes between two instances of one build.
pub fn pack(model: &model::Model) -> Vec<u8> {
    let assessment = serde_json::to_vec(&model.assessment).expect("an assessment has a JSON form");
    postcard::to_allocvec(&(model, assessment)).expect("a model has a postcard form")
}

pub fn unpack(bytes: &[u8]) -> model::Model {
    let (model, assessment): (_, &[u8]) = postcard::from_bytes(bytes).expect("`pack` wrote it");
    model::Model {
        assessment: serde_json::from_slice(assessment).expect("`pack` wrote it"),
        ..model
    }
}

impl From<model::Model> for Model {
    fn from(model: model::Model) -> Self {
        Self { model, predictor: OnceCell::new(), stopped: None }
    }
}

#[wasm_bindgen]
impl Model {
    pub fn load(bytes: &[u8], stops_at_best: bool) -> Result<Model> {
        if !stops_at_best {
            return model::Model::load(bytes).map(Self::from);
        }
        let (model, stopped) = model::Model::load_to_best(bytes)?;
        Ok(Self { stopped, ..model.into() })
    }

    pub fn save(&self, as_ubjson: bool) -> Vec<u8> {
        if as_ubjson { self.model.save_ubjson() } else { self.model.save() }
    }

    pub fn truncate(&mut self, rounds: usize) -> Result<()> {
        self.predictor.take();
        self.model.truncate(rounds)
    }

    #[wasm_bindgen(js_name = bestIteration)]
    pub fn best_iteration(&self) -> Option<usize> {
        self.model.best_iteration()
    }

    pub fn caveats(&self) -> JsValue {
        to_js(&[self.stopped.as_slice(), &self.model.caveats()].concat())
    }

    pub fn importance(&self) -> JsValue {
        to_js(&self.model.importance())
    }

    pub fn unpack(bytes: &[u8]) -> Model {
        unpack(bytes).into()
    }

    pub fn pack(&self) -> Vec<u8> {
        pack(&self.model)
    }

    pub fn facts(&self) -> JsValue {
        let model = &self.model;
        to_js(&Facts {
            objective: model.objective,
            target: &model.target,
            classes: &model.classes,
            columns: ModelColumn::all_of(&model.features),
            outputs: model.outputs(),
            rounds: model.rounds(),
            best_iteration: model.best_iteration(),
            tree_count: model.trees.len(),
            params: &model.params,
            training: &model.report,
            positive: model.positive_class(),
            central_output: model.central_output(),
            interval: model.interval.as_ref().map(|it| it.level),
            assessment: &model.assessment,
            warnings: &model.warnings,
        })
    }

    /// As JSON, since thousands of categories' names cross far faster as one string.
    pub fn tree(&self, index: usize) -> String {
        serde_json::to_string(&self.model.describe_tree(index)).expect("a tree has a JSON form")
    }

    /// The outputs, then the interval's ends if there is one, and last how many warnings there are.
    #[wasm_bindgen(js_name = predictRow)]
    pub fn predict_row(&self, cells: &js_sys::Array) -> Result<Vec<f32>> {
        let RowPrediction { mut values, interval, warnings } = self.describe_row(cells)?;
        values.extend(interval.into_iter().flatten().chain([warnings.len() as f32]));
        Ok(values)
    }

    /// Apart from the prediction, since most rows have none and objects are slow to make.
    #[wasm_bindgen(js_name = rowWarnings)]
    pub fn row_warnings(&self, cells: &js_sys::Array) -> Result<JsValue> {
        Ok(to_js(&self.describe_row(cells)?.warnings))
    }

    #[wasm_bindgen(js_name = explainRow)]
    pub fn explain_row(&self, cells: &js_sys::Array) -> Result<Vec<f32>> {
        OwnedCell::with_all(cells, |cells| self.predictor().explain(&self.model, cells))
    }

    pub fn paths(&self, cells: &js_sys::Array) -> Result<JsValue> {
        OwnedCell::with_all(cells, |cells| self.predictor().paths(cells)).map(|paths| to_js(&paths))
    }

    fn describe_row(&self, cells: &js_sys::Array) -> Result<RowPrediction> {
        OwnedCell::with_all(cells, |cells| self.predictor().describe_row(&self.model, cells))
    }

    fn predictor(&self) -> &Predictor {
        self.predictor.get_or_init(|| Predictor::new(&self.model))
    }
}
