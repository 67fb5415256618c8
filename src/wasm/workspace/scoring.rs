//! A model at work on a table. The package can call each method of [`Scoring`] by its name.

use std::sync::Arc;

use js_sys::{Float32Array, Uint32Array};
use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use super::jobs::Job;
use super::tables::Table;
use super::training::Labelled;
use super::{Typed, typed};
use crate::base::error::{Result, Warning};
use crate::base::options::{Cancellable, Options};
use crate::boost::assess::{AssessOptions, ErrorOptions, analyse_errors, assess};
use crate::boost::{self, NodeStatsOptions};
use crate::model::assessment::Assessment;
use crate::model::drift::DriftOptions;
use crate::model::explain::{DependenceOptions, RankOptions, ReasonOptions};
use crate::model::{self, PredictOptions};
use crate::wasm::convert::untyped;
use crate::wasm::models::Model;

#[wasm_bindgen]
pub struct Scoring {
    model: Arc<model::Model>,
    input: boost::Labelled,
}

/// @internal
#[derive(Serialize, Tsify)]
struct Outputs {
    values: Typed<Float32Array>,
    low: Option<Typed<Float32Array>>,
    high: Option<Typed<Float32Array>>,
    warnings: Vec<Warning>,
}

/// A table's SHAP values in one flat array, on the scale of margins, such as log-odds.
#[derive(Serialize, Tsify)]
struct Explanations {
    /// For each row and each output: each column's SHAP value, and then the bias.
    values: Typed<Float32Array>,
    rows: usize,
    /// How many margins a row has. Each takes `columns.length + 1` values.
    outputs: usize,
    /// The model's columns, in the order of the values.
    columns: Vec<String>,
    warnings: Vec<Warning>,
}

/// A table as the trees see it, which XGBoost can score.
#[derive(Serialize, Tsify)]
struct FeatureMatrix {
    /// Row by row. A category is its code, and a gap is NaN.
    values: Typed<Float32Array>,
    rows: usize,
    /// The features' names, for XGBoost's `feature_names`.
    columns: Vec<String>,
    /// For XGBoost's `feature_types`.
    #[tsify(type = "('float' | 'c')[]")]
    types: Vec<&'static str>,
    warnings: Vec<Warning>,
}

/// Where a table's rows end up, in one flat array of `rows` times `trees` node indices.
#[derive(Serialize, Tsify)]
struct Leaves {
    /// For each row, its leaf's index in each tree.
    values: Typed<Uint32Array>,
    rows: usize,
    trees: usize,
    warnings: Vec<Warning>,
}

/// What `ws.assess` gives.
#[derive(Serialize, Tsify)]
struct TableAssessment {
    #[serde(flatten)]
    assessment: Assessment,
    warnings: Vec<Warning>,
}

#[wasm_bindgen]
impl Scoring {
    #[wasm_bindgen(constructor)]
    pub fn new(model: &Model, input: Labelled) -> Scoring {
        Self { model: Arc::clone(&model.model), input: input.0 }
    }

    #[wasm_bindgen(unchecked_return_type = "JobOf<Outputs>")]
    pub fn predict(self, options: &str) -> Result<Job> {
        let (model, table) = (self.model, self.input.table);
        let wants_margins = PredictOptions::from_json(options)?.margin;
        Ok(Job::converting(
            move |pace| async move {
                let found = model.predict_checked(Arc::clone(&table), wants_margins, &pace).await?;
                if wants_margins {
                    return Ok((found, None));
                }
                let ranges = model.ranges_around(&found.values, table, &pace).await?;
                Ok((found, ranges))
            },
            |(found, ranges)| {
                let ends =
                    |side: usize| Some(Vec::from_iter(ranges.as_ref()?.iter().map(|it| it[side])));
                let [low, high] = [0, 1].map(|side| ends(side).map(|it| typed(&it)));
                untyped(&Outputs {
                    values: typed(&found.values),
                    low,
                    high,
                    warnings: found.warnings,
                })
            },
        ))
    }

    #[wasm_bindgen(unchecked_return_type = "JobOf<Drift>")]
    pub fn drift(self, options: &str, reference: Option<Table>) -> Result<Job> {
        DriftOptions::from_json(options)?;
        let (Self { model, input }, reference) = (self, reference.map(|it| it.0));
        Ok(Job::new(|pace| async move { model.drift(input.table, reference, &pace).await }))
    }

    #[wasm_bindgen(unchecked_return_type = "JobOf<FeatureMatrix>")]
    pub fn features(self, options: &str) -> Result<Job> {
        Cancellable::from_json(options)?;
        let (model, table) = (self.model, self.input.table);
        Ok(Job::converting(
            |pace| async move { Ok((table.rows(), model.feature_matrix(table, &pace).await?, model)) },
            |(rows, found, model)| {
                let (values, warnings) = (typed(&found.values), found.warnings);
                let (columns, types) = (model.feature_names(), model.feature_types());
                untyped(&FeatureMatrix { values, rows, columns, types, warnings })
            },
        ))
    }

    #[wasm_bindgen(unchecked_return_type = "JobOf<Leaves>")]
    pub fn leaves(self, options: &str) -> Result<Job> {
        Cancellable::from_json(options)?;
        let (model, table) = (self.model, self.input.table);
        Ok(Job::converting(
            |pace| async move {
                Ok((table.rows(), model.trees.len(), model.leaves(table, &pace).await?))
            },
            |(rows, trees, (leaves, warnings))| {
                untyped(&Leaves { values: typed(&leaves), rows, trees, warnings })
            },
        ))
    }

    #[wasm_bindgen(unchecked_return_type = "JobOf<Explanations>")]
    pub fn explain(self, options: &str) -> Result<Job> {
        Cancellable::from_json(options)?;
        let (model, table) = (self.model, self.input.table);
        Ok(Job::converting(
            |pace| async move { Ok((table.rows(), model.explain(table, true, &pace).await?, model)) },
            |(rows, found, model)| {
                let (values, warnings) = (typed(&found.values), found.warnings);
                let (outputs, columns) = (model.outputs(), model.column_names());
                untyped(&Explanations { values, rows, outputs, columns, warnings })
            },
        ))
    }

    #[wasm_bindgen(unchecked_return_type = "JobOf<ShapImportance[]>")]
    pub fn importance(self, options: &str) -> Result<Job> {
        Cancellable::from_json(options)?;
        Ok(Job::new(
            |pace| async move { self.model.shap_importance(self.input.table, &pace).await },
        ))
    }

    #[wasm_bindgen(js_name = partialDependence, unchecked_return_type = "JobOf<Dependence>")]
    pub fn partial_dependence(self, options: &str) -> Result<Job> {
        let (Self { model, input }, options) = (self, DependenceOptions::from_json(options)?);
        Ok(Job::new(
            |pace| async move { model.partial_dependence(input.table, options, &pace).await },
        ))
    }

    #[wasm_bindgen(js_name = nodeStats, unchecked_return_type = "JobOf<NodeStats[]>")]
    pub fn node_stats(self, options: &str) -> Result<Job> {
        let (Self { model, input }, options) = (self, NodeStatsOptions::from_json(options)?);
        Ok(Job::new(|pace| async move { boost::node_stats(&model, &input, options, &pace).await }))
    }

    #[wasm_bindgen(unchecked_return_type = "JobOf<ErrorAnalysis>")]
    pub fn errors(self, options: &str) -> Result<Job> {
        let (Self { model, input }, options) = (self, ErrorOptions::from_json(options)?);
        Ok(Job::new(|pace| async move { analyse_errors(&model, &input, options, &pace).await }))
    }

    #[wasm_bindgen(unchecked_return_type = "JobOf<Uint32Array>")]
    pub fn rank(self, options: &str) -> Result<Job> {
        let (Self { model, input }, options) = (self, RankOptions::from_json(options)?);
        Ok(Job::converting(
            |pace| async move { model.rank(input.table, &options, &pace).await },
            |rows| Uint32Array::from(&rows[..]).into(),
        ))
    }

    #[wasm_bindgen(unchecked_return_type = "JobOf<Reason[][]>")]
    pub fn reasons(self, options: &str) -> Result<Job> {
        let (Self { model, input }, options) = (self, ReasonOptions::from_json(options)?);
        Ok(Job::new(|pace| async move { model.reasons(input.table, options, &pace).await }))
    }

    #[wasm_bindgen(unchecked_return_type = "JobOf<TableAssessment>")]
    pub fn assess(self, options: &str) -> Result<Job> {
        let (Self { model, input }, options) = (self, AssessOptions::from_json(options)?);
        Ok(Job::new(|pace| async move {
            let (assessment, warnings) = assess(&model, &input, options, &pace).await?;
            Ok(TableAssessment { assessment, warnings })
        }))
    }
}
