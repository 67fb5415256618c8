use std::cell::OnceCell;
use std::sync::Arc;

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::convert::{OwnedCell, all_to_js, plain_to_js, to_js};
use crate::base::error::{Result, Warning};
use crate::base::options::{Options, choose};
use crate::model::assessment::Assessment;
use crate::model::explain::{Importance, TreePath};
use crate::model::{
    self, Classes, LoadOptions, ModelColumn, Objective, Params, Predictor, RowPrediction,
    SurvivalCurve, Threshold, TrainingReport, WordEffect,
};

#[wasm_bindgen]
pub struct Model {
    pub(crate) model: Arc<model::Model>,
    predictor: OnceCell<Predictor>,
    /// What loading it warned of.
    load_warnings: Vec<Warning>,
}

/// @internal
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ModelFacts {
    #[tsify(type = "Objective | ScoredObjective")]
    objective: Objective,
    target: Option<String>,
    classes: Option<Classes>,
    columns: Vec<ModelColumn>,
    derived: Vec<String>,
    outputs: usize,
    rounds: usize,
    tree_count: usize,
    positive: Option<usize>,
    quantiles: Option<Vec<f64>>,
    central_output: usize,
    interval: Option<f64>,
    #[tsify(type = "[number, number]", optional)]
    threshold: Option<Threshold>,
    warnings: Vec<Warning>,
    targets: Vec<ModelColumn>,
    offset: Option<String>,
    survival: Option<SurvivalCurve>,
}

/// @internal
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct TrainingFacts {
    /// The columns of the query, the event and the upper bound.
    #[tsify(type = "[string?, string?, string?]")]
    roles: [Option<String>; 3],
    best_iteration: Option<usize>,
    params: Option<Params>,
    training: Option<TrainingReport>,
    assessment: Option<Assessment>,
}

impl From<Arc<model::Model>> for Model {
    fn from(model: Arc<model::Model>) -> Self {
        Self { model, predictor: OnceCell::new(), load_warnings: Vec::new() }
    }
}

#[wasm_bindgen]
impl Model {
    pub fn load(bytes: &[u8], options: &str) -> Result<Model> {
        let (model, load_warnings) =
            model::Model::load_with(bytes, &LoadOptions::from_json(options)?)?;
        Ok(Self { load_warnings, ..Arc::new(model).into() })
    }

    pub fn save(&self, as_ubjson: bool) -> Vec<u8> {
        if as_ubjson { self.model.save_ubjson() } else { self.model.save() }
    }

    pub fn importance(&self, by: &str) -> Result<Vec<Ts<Importance>>> {
        Ok(all_to_js(&self.model.importance(choose("The measure of importance", by)?)))
    }

    pub fn unpack(bytes: &[u8]) -> Model {
        Arc::new(model::Model::unpack(bytes)).into()
    }

    pub fn pack(&self) -> Vec<u8> {
        self.model.pack()
    }

    /// Only for one that has just been unpacked. With no `class`, it has none.
    #[wasm_bindgen(js_name = setThreshold)]
    pub fn set_threshold(&mut self, class: Option<usize>, probability: f64) {
        let model = Arc::get_mut(&mut self.model).expect("the model is new");
        model.threshold = class.map(|class| (class, probability));
    }

    /// Likewise.
    #[wasm_bindgen(js_name = setTimes)]
    pub fn set_times(&mut self, times: Vec<f64>) {
        if let Some(curve) = &mut Arc::get_mut(&mut self.model).expect("the model is new").survival
        {
            curve.times = times;
        }
    }

    pub fn facts(&self) -> Ts<ModelFacts> {
        let model = &self.model;
        plain_to_js(&ModelFacts {
            objective: model.objective,
            target: model.target.clone(),
            classes: model.classes.clone(),
            columns: ModelColumn::all_of(&model.features),
            derived: model
                .features
                .iter()
                .filter(|it| it.derived().is_some())
                .map(|it| it.name.clone())
                .collect(),
            outputs: model.outputs(),
            rounds: model.rounds(),
            tree_count: model.trees.len(),
            positive: model.positive_class(),
            quantiles: model.quantiles(),
            central_output: model.central_output(),
            interval: model.interval.as_ref().map(|it| it.level),
            threshold: model.threshold,
            warnings: [&model.warnings[..], &self.load_warnings].concat(),
            targets: ModelColumn::all_of(&model.targets),
            offset: model.offset.map(|at| model.features[at].name.clone()),
            survival: model.survival.clone(),
        })
    }

    #[wasm_bindgen(js_name = trainingFacts)]
    pub fn training_facts(&self) -> Ts<TrainingFacts> {
        let model::Model { params, report, assessment, .. } = &*self.model;
        let (params, training, assessment) = (params.clone(), report.clone(), assessment.clone());
        let name = |own: &[model::Feature]| own.first().map(|it| it.name.clone());
        to_js(&TrainingFacts {
            roles: [
                self.model.query.clone(),
                name(&self.model.event),
                name(&self.model.upper_bound),
            ],
            best_iteration: self.model.best_iteration(),
            params,
            training,
            assessment,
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
    #[wasm_bindgen(js_name = rowWarnings, unchecked_return_type = "Warning[]")]
    pub fn row_warnings(&self, cells: &js_sys::Array) -> Result<Vec<Ts<Warning>>> {
        Ok(self.describe_row(cells)?.warnings.iter().map(plain_to_js).collect())
    }

    /// The SHAP values, and then the value of each formula.
    #[wasm_bindgen(js_name = explainRow)]
    pub fn explain_row(&self, cells: &js_sys::Array) -> Result<Vec<f32>> {
        OwnedCell::with_all(cells, |cells| {
            let mut values = self.predictor().explain(&self.model, cells)?;
            for feature in 0..self.model.features.len() {
                if let Some(value) = self.predictor().formula_value(cells, feature)? {
                    values.push(value as f32);
                }
            }
            Ok(values)
        })
    }

    #[wasm_bindgen(js_name = wordEffects)]
    pub fn word_effects(&self, cells: &js_sys::Array) -> Result<Vec<Ts<WordEffect>>> {
        OwnedCell::with_all(cells, |cells| {
            Ok(self.predictor().word_effects(&self.model, cells).iter().map(plain_to_js).collect())
        })
    }

    pub fn paths(&self, cells: &js_sys::Array) -> Result<Vec<Ts<TreePath>>> {
        Ok(all_to_js(&OwnedCell::with_all(cells, |cells| self.predictor().paths(cells))?))
    }

    fn describe_row(&self, cells: &js_sys::Array) -> Result<RowPrediction> {
        OwnedCell::with_all(cells, |cells| self.predictor().describe_row(&self.model, cells))
    }

    fn predictor(&self) -> &Predictor {
        self.predictor.get_or_init(|| Predictor::new(&self.model))
    }
}
