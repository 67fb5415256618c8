use std::cell::OnceCell;

use serde::Serialize;
use wasm_bindgen::prelude::*;

use super::convert::{OwnedCell, to_js};
use crate::boost::{self, Classes, ModelColumn, Objective, Params, Predictor, Report};
use crate::error::Result;

#[wasm_bindgen]
pub struct Model {
    model: boost::Model,
    predictor: OnceCell<Predictor>,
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
}

/// The quick form in which a model passes between two instances of one build.
pub fn pack(model: &boost::Model) -> Vec<u8> {
    postcard::to_allocvec(model).expect("a model has a postcard form")
}

pub fn unpack(bytes: &[u8]) -> boost::Model {
    postcard::from_bytes(bytes).expect("the bytes come from `pack`")
}

impl From<boost::Model> for Model {
    fn from(model: boost::Model) -> Self {
        Self { model, predictor: OnceCell::new() }
    }
}

#[wasm_bindgen]
impl Model {
    pub fn load(bytes: &[u8]) -> Result<Model> {
        boost::Model::load(bytes).map(Self::from)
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
        to_js(&self.model.caveats())
    }

    pub fn importance(&self) -> JsValue {
        to_js(&self.model.importance())
    }

    pub fn unpack(bytes: &[u8]) -> Model {
        Self { model: unpack(bytes), predictor: OnceCell::new() }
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
        })
    }

    /// As JSON, since thousands of categories' names cross far faster as one string.
    pub fn tree(&self, index: usize) -> String {
        serde_json::to_string(&self.model.describe_tree(index)).expect("a tree has a JSON form")
    }

    #[wasm_bindgen(js_name = predictRow)]
    pub fn predict_row(&self, cells: &js_sys::Array) -> Result<Vec<f32>> {
        OwnedCell::with_all(cells, |cells| self.predictor().row(cells))
    }

    #[wasm_bindgen(js_name = explainRow)]
    pub fn explain_row(&self, cells: &js_sys::Array) -> Result<Vec<f32>> {
        OwnedCell::with_all(cells, |cells| self.predictor().explain(&self.model, cells))
    }

    pub fn paths(&self, cells: &js_sys::Array) -> Result<JsValue> {
        OwnedCell::with_all(cells, |cells| self.predictor().paths(cells)).map(|paths| to_js(&paths))
    }

    fn predictor(&self) -> &Predictor {
        self.predictor.get_or_init(|| Predictor::new(&self.model))
    }
}
